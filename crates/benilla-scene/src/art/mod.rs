//! The textures that the game takes from fixed paths, and generated stand-ins for them.

mod decals;
mod liquids;
mod ripples;
mod sky;
mod square;

use crate::texture::Texture;

pub use self::decals::{ring, shadow};
pub use self::liquids::liquid;
pub use self::ripples::ripple;
pub use self::sky::{sky_texture, star};

/// The textures that the game takes from fixed paths. Each one left empty has a generated
/// stand-in.
///
/// ```
/// use benilla_scene::{Scene, Texture};
///
/// let mut scene = Scene::new();
/// scene.art.ring = Some(Texture::solid([255, 255, 255, 128]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Art {
    /// The 30 frames of each liquid, by [`LiquidKind`](crate::LiquidKind). Fewer are stretched over
    /// the same time.
    pub liquids: [Vec<Texture>; 4],
    /// The texture of the selection ring.
    pub ring: Option<Texture>,
    /// The texture of the blob shadow.
    pub shadow: Option<Texture>,
    /// The texture of the rings around a [`Wader`](crate::Wader). It is added to the water.
    pub ripple: Option<Texture>,
    /// The texture of a wader's wake, with its top ahead.
    pub wake: Option<Texture>,
}
