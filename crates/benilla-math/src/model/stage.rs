//! How each texture of an M2 batch changes the colour of a pixel.

use glam::Vec4;

/// What a texture stage does to the colour so far, q, with its texel t.
///
/// As an integer it is the number that a version 257 file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOperation {
    /// q·t, keeping q's alpha.
    ModulateColor,
    /// q·t.
    Modulate,
    /// mix(q, t, t's alpha), keeping q's alpha.
    Decal,
    /// q + t.
    Add,
    /// 2q·t.
    Modulate2x,
    /// mix(q, t, the batch's alpha), keeping q's alpha.
    Fade,
}

impl StageOperation {
    /// Every operation, in the file's numbering.
    pub const ALL: [Self; 6] =
        [Self::ModulateColor, Self::Modulate, Self::Decal, Self::Add, Self::Modulate2x, Self::Fade];

    /// The operation with this number in a file.
    pub fn from_index(index: u32) -> Option<Self> {
        Self::ALL.get(index as usize).copied()
    }

    /// The colour after this stage, clamped to [0, 1]. `alpha` is the batch's.
    ///
    /// ```
    /// use benilla_math::{glam::Vec4, model::StageOperation};
    ///
    /// assert_eq!(StageOperation::Add.apply(Vec4::splat(0.75), Vec4::splat(0.5), 1.0), Vec4::ONE);
    /// ```
    #[inline]
    pub fn apply(self, color: Vec4, texel: Vec4, alpha: f32) -> Vec4 {
        let result = match self {
            Self::ModulateColor => (color * texel).with_w(color.w),
            Self::Modulate => color * texel,
            Self::Decal => color.lerp(texel, texel.w).with_w(color.w),
            Self::Add => color + texel,
            Self::Modulate2x => 2.0 * color * texel,
            Self::Fade => color.lerp(texel, alpha).with_w(color.w),
        };
        result.clamp(Vec4::ZERO, Vec4::ONE)
    }
}
