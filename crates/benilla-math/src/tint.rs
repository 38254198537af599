//! The colour that multiplies a whole model instance, and the slot that holds it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::color::{Rgb8, sat, sat3};

/// A colour that multiplies a whole model instance.
///
/// It is the word `0xFFRRGGBB`, or 0 for no tint, so that a zeroed table changes no pixel.
///
/// ```
/// use benilla_math::{color::Rgb8, tint::Tint};
///
/// assert_eq!(Tint::new(Rgb8::new(0x8C, 0xB9, 0xFD)).word(), 0xFF8C_B9FD);
/// assert_ne!(Tint::new(Rgb8::BLACK), Tint::NONE);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tint(u32);

/// The alpha byte that marks a word as a real tint.
pub const TINT_MARK: u32 = 0xFF00_0000;

impl Tint {
    /// Leaves the model as it is.
    pub const NONE: Self = Self(0);

    /// Multiplies the model by `color`.
    pub const fn new(color: Rgb8) -> Self {
        Self(color.to_hex() | TINT_MARK)
    }

    /// The tint that spell data stores as the float `0xRRGGBB`. Negative values and NaN give black.
    pub fn from_spell_value(value: f32) -> Self {
        Self(libm::roundf(value) as u32 | TINT_MARK)
    }

    /// The word as the table holds it.
    pub const fn word(self) -> u32 {
        self.0
    }

    /// The factor on each channel.
    #[inline]
    pub const fn to_vec3(self) -> Vec3 {
        if self.0 == 0 { Vec3::ONE } else { Rgb8::from_hex(self.0).to_vec3() }
    }
}

impl From<Rgb8> for Tint {
    fn from(color: Rgb8) -> Self {
        Self::new(color)
    }
}

/// An instance's place in the tint table, which also selects its bone palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RigSlot(u16);

impl RigSlot {
    /// How many slots there are, [`SHARED`](Self::SHARED) included.
    pub const COUNT: usize = 2048;
    /// Slot 0, used by everything without a rig. It is never tinted.
    pub const SHARED: Self = Self(0);

    /// The slot at `index`, or `None` past the table.
    pub const fn new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u16)) } else { None }
    }

    /// The slot's place in the tint table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What multiplies the texel of a lit batch.
///
/// The tint stands in for the material, so it scales the light before the clamp, and spares the
/// emission.
///
/// ```
/// use benilla_math::{glam::Vec3, tint};
///
/// assert_eq!(tint::lit(Vec3::splat(0.5), Vec3::splat(1.6), Vec3::ZERO), Vec3::splat(0.8));
/// ```
#[inline]
pub fn lit(tint: Vec3, light: Vec3, emission: Vec3) -> Vec3 {
    sat3(tint * light + emission)
}

/// How long a fade takes, in milliseconds. A tint itself comes and goes at once.
pub const FADE_MS: f32 = 1000.0;

/// The alpha of a body `elapsed_ms` into a fade. It eases by t³ (unconfirmed).
pub fn fade(from: f32, to: f32, elapsed_ms: f32) -> f32 {
    let t = sat(elapsed_ms / FADE_MS);
    let eased = t * t * t;
    from * (1.0 - eased) + to * eased
}
