//! The plain data of a ribbon.

use benilla_frame::Wrap;
use benilla_math::model::BlendMode;
use benilla_math::ribbon::RibbonTiming;
use glam::Vec3;

use crate::animation::Track;
use crate::error::Error;
use crate::model::batch::{Material, TextureSlot};
use crate::texture::Texture;
use crate::{check, limits};

/// A strip that trails behind a point of a model, as behind a sword or a missile.
///
/// It is a row of edges, each of which stays in the world where it was laid. So it shows only while
/// its bone or its instance moves, or it has gravity. Its tracks follow the instance's playback.
///
/// ```
/// use benilla_scene::{Model, ModelDesc, Ribbon, Texture, Track};
/// use glam::vec3;
///
/// let trail = Ribbon {
///     color: Track::constant(vec3(1.0, 0.5, 0.0)),
///     life: 0.5,
///     ..Ribbon::new(Texture::solid([255; 4]))
/// };
/// let model = Model::new(ModelDesc { ribbons: vec![trail], ..ModelDesc::default() })?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ribbon {
    /// The bone that carries the ribbon. Edges lie along its y axis.
    pub bone: Option<usize>,
    /// The position of the ribbon's source in model space, at rest.
    pub position: Vec3,
    /// The strip is drawn once for each of these, in order.
    pub layers: Vec<RibbonLayer>,
    /// The present colour of the whole strip, which is white with no keys. A ribbon takes no light.
    pub color: Track<Vec3>,
    /// The present alpha of the whole strip, which is 1 with no keys. A fade along it is the
    /// texture's.
    pub alpha: Track<f32>,
    /// How far a new edge reaches along +y.
    pub above: Track<f32>,
    /// How far a new edge reaches along −y.
    pub below: Track<f32>,
    /// Edges a second. It is rounded up, and lowered to keep within [`limits::RIBBON_EDGES`].
    pub rate: f32,
    /// The seconds for which an edge lasts, from ¼ to [`limits::PARTICLE_SECONDS`].
    pub life: f32,
    /// An edge *rises* by this times the square of its age, as in the game.
    pub gravity: f32,
    /// The number of cells across the texture. 0 counts as 1.
    pub columns: u16,
    /// The number of cells down the texture. 0 counts as 1.
    pub rows: u16,
    /// The cell that shows, by rows from the top left. In it u runs from the source to the strip's
    /// end, and v from below to above.
    pub cell: Track<f32>,
    /// While this track is 0, the ribbon is hidden and lays no edges.
    pub visible: Track<f32>,
}

/// One drawing of a ribbon's strip.
#[derive(Clone, Debug)]
pub struct RibbonLayer {
    /// The texture, unless an appearance fills the `slot`.
    pub texture: Texture,
    /// The slot through which an [`Appearance`](crate::Appearance) can replace the texture.
    pub slot: Option<TextureSlot>,
    /// How the texture wraps along u and along v.
    pub wrap: [Wrap; 2],
    /// The blend mode and the render flags. The layer is unlit, whatever they say.
    pub material: Material,
}

impl RibbonLayer {
    /// An additive, two-sided layer that writes no depth.
    pub fn new(texture: Texture) -> Self {
        let material = Material {
            blend: BlendMode::AlphaAdd,
            two_sided: true,
            no_depth_write: true,
            ..Material::default()
        };
        Self { texture, slot: None, wrap: [Wrap::Clamp; 2], material }
    }
}

impl Ribbon {
    /// A ribbon of [one layer](RibbonLayer::new) at the model's origin. It is half a yard wide, and
    /// lays 30 edges that last a second.
    pub fn new(texture: Texture) -> Self {
        Self {
            bone: None,
            position: Vec3::ZERO,
            layers: vec![RibbonLayer::new(texture)],
            color: Track::default(),
            alpha: Track::default(),
            above: Track::constant(0.25),
            below: Track::constant(0.25),
            rate: 30.0,
            life: 1.0,
            gravity: 0.0,
            columns: 1,
            rows: 1,
            cell: Track::default(),
            visible: Track::default(),
        }
    }

    /// The rate and the life that take effect. A ribbon with too many edges keeps its length, and
    /// has them farther apart.
    pub fn timing(&self) -> RibbonTiming {
        let life = RibbonTiming::new(0.0, self.life.min(limits::PARTICLE_SECONDS)).life();
        // The capacity is rounded up, and has two to spare.
        let highest_rate = ((limits::RIBBON_EDGES - 3) as f32 / life).floor();
        RibbonTiming::new(self.rate.min(highest_rate), life)
    }

    /// Every track but the colour's.
    pub(crate) fn number_tracks(&self) -> [&Track<f32>; 5] {
        [&self.alpha, &self.above, &self.below, &self.cell, &self.visible]
    }

    /// Checks a ribbon of a model that has `bone_count` bones.
    pub(super) fn check(&self, bone_count: usize) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "ribbon", why);
        let is_number = |value: &f32| value.abs() <= limits::COORDINATE;

        check::limit("layers of a ribbon", self.layers.len() as u64, limits::RIBBON_LAYERS as u64)?;
        let has_bone = self.bone.is_none_or(|bone| bone < bone_count);
        require(has_bone, "it is on a bone that its model lacks")?;
        require(limits::is_position(self.position), "it is not at a position")?;
        let has_numbers = [self.rate, self.life, self.gravity].iter().all(is_number);
        require(has_numbers, "its rate, life or gravity is out of bounds")?;
        let has_colors = self.color.values.iter().copied().all(limits::is_position);
        let has_keys = self.number_tracks().iter().all(|track| track.values.iter().all(is_number));
        require(has_colors && has_keys, "a key of one of its tracks is out of bounds")
    }
}
