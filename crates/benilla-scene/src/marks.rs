//! Decals, names and effects: the small things that a host changes from frame to frame.

use benilla_math::color::Rgb8;
use benilla_math::decal::DecalBox;
use benilla_math::model::BlendMode;
use glam::{Vec2, Vec3};

use crate::instance::InstanceId;
use crate::slots::{Handle, SceneObject};
use crate::texture::Texture;
use crate::{lettering, limits};

/// A mark in a scene.
pub type MarkId = Handle<Mark>;

/// Something unlit that is drawn in ladder order. One that belongs to an instance follows it, and
/// is not drawn once that is removed.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// The blot under a unit, as wide as its Stand box. It falls on liquid too.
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
    /// Where it shows.
    pub area: DecalBox,
    /// Stretched over the box.
    pub texture: Texture,
    /// RGBA that multiplies it.
    pub color: [u8; 4],
    /// How it reaches the frame.
    pub blend: BlendMode,
}

/// Text, or any image, that faces the camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The instance over whose head it floats.
    pub owner: Option<InstanceId>,
    /// The middle of its lower edge: from the top of the owner's Stand box, or else in the world.
    pub position: Vec3,
    /// Its height in yards. Its width follows from the image.
    pub height: f32,
    /// The text.
    pub image: Texture,
    /// RGBA that multiplies it.
    pub color: [u8; 4],
    /// Whether it shows through everything and writes no depth, as combat text does.
    pub floating: bool,
}

impl Name {
    /// `text` in the built-in Latin font, over the head of `owner`.
    pub fn over(owner: InstanceId, text: &str, color: Rgb8) -> Self {
        Self { owner: Some(owner), ..Self::at(Vec3::Z * 0.2, text, color) }
    }

    /// `text` in the built-in Latin font, at a place in the world.
    pub fn at(position: Vec3, text: &str, color: Rgb8) -> Self {
        let (image, color) = (lettering::texture(text), color.with_alpha(u8::MAX));
        Self { owner: None, position, height: 0.45, image, color, floating: false }
    }
}

/// The quads of one emitter. They write no depth, and are drawn in the order given.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The instance whose distance orders it among other effects. Its quads are in the world all the same.
    pub owner: Option<InstanceId>,
    /// Its quads.
    pub quads: Vec<Quad>,
    /// Their texture.
    pub texture: Texture,
    /// How they reach the frame.
    pub blend: BlendMode,
    /// They take no fog.
    pub unfogged: bool,
}

impl Effect {
    /// A fogged effect with no owner.
    pub fn new(texture: Texture, blend: BlendMode, quads: Vec<Quad>) -> Self {
        Self { owner: None, quads, texture, blend, unfogged: false }
    }
}

/// One particle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Its middle.
    pub center: Vec3,
    /// From the middle to its right edge, and to its top.
    pub axes: [Vec3; 2],
    /// Whether `axes` are along the camera's right, up and forward, rather than the world's.
    pub faces_camera: bool,
    /// The texture coordinates of its top left corner, and of its bottom right.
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
    pub fn owner(&self) -> Option<InstanceId> {
        match self {
            Self::Shadow(owner) | Self::Ring(owner, _) => Some(*owner),
            Self::Name(Name { owner, .. }) | Self::Effect(Effect { owner, .. }) => *owner,
            Self::GroundEffect(_) => None,
        }
    }

    pub(crate) fn is_in_bounds(&self) -> bool {
        let sane = |points: [Vec3; 3]| points.into_iter().all(limits::is_position);
        match self {
            Self::Shadow(_) | Self::Ring(..) => true,
            Self::GroundEffect(GroundEffect { area, .. }) => {
                sane([area.center, area.half_size, area.v_axis.extend(0.0)])
            }
            Self::Name(name) => sane([name.position, Vec3::splat(name.height), Vec3::ZERO]),
            Self::Effect(Effect { quads, .. }) => {
                quads.iter().all(|quad| sane([quad.center, quad.axes[0], quad.axes[1]]))
            }
        }
    }
}
