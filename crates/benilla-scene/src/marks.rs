//! Decals, names and effects: the small things that a host changes from frame to frame.

use benilla_math::color::Rgb8;
use benilla_math::decal::DecalBox;
use benilla_math::model::BlendMode;
use glam::{Vec2, Vec3};

use crate::instance::InstanceId;
use crate::limits;
use crate::name::Name;
use crate::slots::{Handle, SceneObject};
use crate::texture::Texture;

/// The handle of a [`Mark`] in a scene.
pub type MarkId = Handle<Mark>;

/// A decal, a name or an effect. Marks are unlit, and are drawn among the translucents. One that
/// belongs to an instance follows it, and is not drawn once that is removed.
///
/// ```
/// use benilla_math::{color::Rgb8, glam::Vec3};
/// use benilla_scene::{Name, Scene};
///
/// let mut scene = Scene::new();
/// scene.add_mark(Name::at(Vec3::Z * 3.0, "Goldshire", Rgb8::WHITE))?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// The blob shadow under a unit, as wide as its Stand box. It falls on liquid too.
    Shadow(InstanceId),
    /// The selection ring under a unit, in one of the
    /// [standings' colours](benilla_math::decal::Standing) or any other.
    Ring(InstanceId, Rgb8),
    /// A texture projected down on terrain and buildings.
    GroundEffect(GroundEffect),
    /// Text, or any image, that faces the camera and is hidden by walls.
    Name(Name),
    /// The quads of one emitter.
    Effect(Effect),
}

/// A texture projected down on terrain and buildings.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundEffect {
    /// The box in which the ground takes the texture.
    pub area: DecalBox,
    /// The texture, which is stretched over the box's footprint.
    pub texture: Texture,
    /// The RGBA that multiplies the texture.
    pub color: [u8; 4],
    /// How the effect is blended with the ground.
    pub blend: BlendMode,
}

/// The quads of one emitter. They write no depth, and are drawn in the order given.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The instance that the effect is sorted with. The quads are in world space all the same.
    pub owner: Option<InstanceId>,
    /// The particles, in drawing order.
    pub quads: Vec<Quad>,
    /// The texture of every quad.
    pub texture: Texture,
    /// How the quads are blended with the frame.
    pub blend: BlendMode,
    /// Whether the quads take no fog.
    pub unfogged: bool,
}

impl Effect {
    /// A fogged effect with no owner.
    pub fn new(texture: Texture, blend: BlendMode, quads: Vec<Quad>) -> Self {
        Self { owner: None, quads, texture, blend, unfogged: false }
    }
}

/// One particle of an [`Effect`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// The quad's middle, in the world.
    pub center: Vec3,
    /// The vectors from the quad's middle to its right edge, and to its top.
    pub axes: [Vec3; 2],
    /// Whether `axes` are along the camera's right, up and forward, rather than the world's.
    pub faces_camera: bool,
    /// The texture coordinates of the quad's top left corner, and of its bottom right.
    pub uv: [Vec2; 2],
    /// RGBA that multiplies the texture.
    pub color: [u8; 4],
}

impl Quad {
    /// A square `side` yards wide that faces the camera and shows the whole texture.
    pub fn billboard(center: Vec3, side: f32, color: [u8; 4]) -> Self {
        let axes = [Vec3::X, Vec3::Y].map(|axis| axis * side * 0.5);
        Self { center, axes, faces_camera: true, uv: [Vec2::ZERO, Vec2::ONE], color }
    }
}

impl From<GroundEffect> for Mark {
    fn from(effect: GroundEffect) -> Self {
        Self::GroundEffect(effect)
    }
}

impl From<Name> for Mark {
    fn from(name: Name) -> Self {
        Self::Name(name)
    }
}

impl From<Effect> for Mark {
    fn from(effect: Effect) -> Self {
        Self::Effect(effect)
    }
}

impl SceneObject for Mark {
    const NAME: &'static str = "mark";
    const PLURAL: &'static str = "marks";
}

impl Mark {
    /// The instance that the mark belongs to, if any.
    pub fn owner(&self) -> Option<InstanceId> {
        match self {
            Self::Shadow(owner) | Self::Ring(owner, _) => Some(*owner),
            Self::Name(Name { owner, .. }) | Self::Effect(Effect { owner, .. }) => *owner,
            Self::GroundEffect(_) => None,
        }
    }

    pub(crate) fn is_in_bounds(&self) -> bool {
        let are_positions = |points: &[Vec3]| points.iter().copied().all(limits::is_position);
        match self {
            Self::Shadow(_) | Self::Ring(..) => true,
            Self::GroundEffect(GroundEffect { area, .. }) => {
                are_positions(&[area.center, area.half_size, area.v_axis.extend(0.0)])
            }
            Self::Name(name) => {
                are_positions(&[name.position, Vec3::splat(name.height)]) && name.range >= 0.0
            }
            Self::Effect(Effect { quads, .. }) => {
                quads.iter().all(|quad| are_positions(&[quad.center, quad.axes[0], quad.axes[1]]))
            }
        }
    }
}
