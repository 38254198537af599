//! The day, the sky and the weather.

pub mod built_in;
mod daylight;

use std::collections::BTreeMap;

use benilla_math::weather::Quality;

use crate::model::Model;
use crate::texture::Texture;

pub use crate::sky::daylight::{Ambience, Conditions, Daylight};

/// A scene's daylight, and the models and textures that its sky is made of.
///
/// ```
/// use benilla_scene::sky::SkyTexture;
/// use benilla_scene::{Scene, Texture};
///
/// let mut scene = Scene::new();
/// scene.sky.textures.insert(SkyTexture::Sun, Texture::solid([255, 200, 120, 255]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sky {
    /// The light, fog and colours of every place and time.
    pub daylight: Daylight,
    /// The models that the daylight [names](Ambience::ghost_skybox). A ghost whose skybox is not
    /// here sees the ordinary sky, in the death profile's colours.
    pub skyboxes: BTreeMap<String, Model>,
    /// The stars. With none, they are generated from the view's seed.
    pub stars: Option<Model>,
    /// The textures of the discs, the glares and the weather. Each one left out has a generated
    /// stand-in.
    pub textures: BTreeMap<SkyTexture, Texture>,
    /// How many particles the weather has.
    pub quality: Quality,
}

/// A texture of the sky or the weather.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SkyTexture {
    /// The sun's disc.
    Sun,
    /// The white moon's disc.
    WhiteMoon,
    /// The second moon's disc, of which only the alpha shows.
    SecondMoon,
    /// The glare that is added around the sun.
    SunGlare,
    /// The glare that is added around the white moon.
    MoonGlare,
    /// A raindrop's streak. The frame is multiplied by twice its colour, so mid-grey is clear.
    RainDrop,
    /// A raindrop's splash: four rows, each an animation of four frames, blended as a drop is. A
    /// frame shows only the triangle between its lower corners and the middle of its top.
    Splash,
    /// A flake of snow.
    Snowflake,
    /// A puff of the mist in rain and snow. It is multiplied by the fog's colour.
    Mist,
    /// A puff of the mist in a sandstorm.
    SandMist,
}
