//! What an M2 batch's blend mode decides, and the colour of its pixels.

use glam::{Vec2, Vec3, Vec4};

use super::StageOperation;
use crate::blend::{Blend, KEY_THRESHOLD};
use crate::color::Rgb8;
use crate::light::reflected_ray;
use crate::tint::Tint;

/// The emission of a hovered or targeted object, unless a host chooses another.
pub const DEFAULT_HIGHLIGHT: Rgb8 = Rgb8::new(64, 64, 64);
/// From this alpha up, a [`BlendMode::Opaque`] or [`BlendMode::Key`] batch is opaque.
pub const OPAQUE_ALPHA: f32 = 0.99999;
/// The grey that [`BlendMode::Multiply2x`] fogs to.
pub const NEUTRAL_GREY: f32 = 128.0 / 255.0;

/// An M2 material's blend mode. As an integer it is the file's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BlendMode {
    /// Ignores the texel's alpha.
    #[default]
    Opaque,
    /// Cut out by the texel's alpha.
    Key,
    /// Ordinary transparency.
    Alpha,
    /// Added to the frame.
    Add,
    /// Added to the frame, weighted by alpha.
    AlphaAdd,
    /// Multiplies the frame.
    Multiply,
    /// Multiplies the frame, twice over, so that grey changes nothing.
    Multiply2x,
}

impl BlendMode {
    /// Every mode, in the file's numbering.
    pub const ALL: [Self; 7] = [
        Self::Opaque,
        Self::Key,
        Self::Alpha,
        Self::Add,
        Self::AlphaAdd,
        Self::Multiply,
        Self::Multiply2x,
    ];

    /// The mode with this number in a file.
    pub fn from_index(index: u32) -> Option<Self> {
        Self::ALL.get(index as usize).copied()
    }

    /// Whether a batch at `alpha` draws with the opaque world, rather than in ladder order.
    #[inline]
    pub fn is_opaque(self, alpha: f32) -> bool {
        matches!(self, Self::Opaque | Self::Key) && alpha >= OPAQUE_ALPHA
    }

    /// The blend of a batch at `alpha`. Depth write follows the material's flag, never this.
    #[inline]
    pub fn blend(self, alpha: f32) -> Blend {
        match self {
            _ if self.is_opaque(alpha) => Blend::Replace,
            Self::Opaque | Self::Key | Self::Alpha => Blend::Alpha,
            Self::Add => Blend::Add,
            Self::AlphaAdd => Blend::AlphaAdd,
            Self::Multiply => Blend::Multiply,
            Self::Multiply2x => Blend::Multiply2x,
        }
    }

    /// The threshold of the [alpha test](crate::blend::passes_alpha_test). A key's falls with
    /// `alpha`, so that a fading tree keeps its outline.
    #[inline]
    pub fn alpha_threshold(self, alpha: f32) -> f32 {
        match self {
            Self::Opaque => 0.0,
            Self::Key => (KEY_THRESHOLD * alpha) as u32 as f32,
            _ => 1.0,
        }
    }

    /// What a batch fogs to: the scene's colour, or the one that makes its blend change nothing.
    #[inline]
    pub fn fog_color(self, scene: Vec3) -> Vec3 {
        match self {
            Self::Opaque | Self::Key | Self::Alpha => scene,
            Self::Add | Self::AlphaAdd => Vec3::ZERO,
            Self::Multiply => Vec3::ONE,
            Self::Multiply2x => Vec3::splat(NEUTRAL_GREY),
        }
    }

    /// Whether the batch multiplies the frame. Such a batch takes neither light nor tint.
    #[inline]
    pub fn multiplies(self) -> bool {
        matches!(self, Self::Multiply | Self::Multiply2x)
    }

    /// The colour and alpha of a pixel before the first texture stage.
    ///
    /// `color` is the interpolated vertex colour: [`tint::lit`](crate::tint::lit) of the
    /// [`material_color`] for a lit batch, and that colour itself for an unlit one.
    #[inline]
    pub fn base_color(self, color: Vec3, alpha: f32) -> Vec4 {
        match self {
            Self::Multiply => Vec3::ONE.extend(alpha),
            Self::Multiply2x => Vec3::splat(0.5).extend(alpha),
            _ => color.extend(alpha),
        }
    }

    /// The operation of each stage in a version 256 model, which names none of its own.
    #[inline]
    pub fn stage_operation(self) -> StageOperation {
        match self {
            Self::Opaque => StageOperation::ModulateColor,
            Self::Multiply | Self::Multiply2x => StageOperation::Fade,
            _ => StageOperation::Modulate,
        }
    }

    /// A pixel of one texture before fog, with its source alpha: the mode's own
    /// [operation](Self::stage_operation) on its [base colour](Self::base_color).
    #[inline]
    pub fn shade(self, texel: Vec4, color: Vec3, alpha: f32) -> Vec4 {
        self.stage_operation().apply(self.base_color(color, alpha), texel, alpha)
    }
}

/// A batch's material: the body tint times its colour track, packed to bytes.
#[inline]
pub fn material_color(tint: Tint, track: Vec3) -> Vec3 {
    Rgb8::from_vec3(tint.to_vec3() * track).to_vec3()
}

/// The coordinates of a sphere-mapped texture, from a position and unit normal in view space.
#[inline]
pub fn sphere_map(position: Vec3, normal: Vec3) -> Vec2 {
    reflected_ray(position, normal).truncate() * 0.5 + 0.5
}
