//! Textures projected straight down onto the ground: the selection ring, the blob shadow and
//! ground effects.

use glam::{Vec2, Vec3, Vec4};

use crate::color::{Rgb8, sat};

/// How steeply a blob shadow fades at the top and the bottom of its box.
pub const SHADOW_FADE_SLOPE: f32 = 6.0;
/// How steeply a ring fades at the top and the bottom of its box. It is whole over the middle quarter.
pub const RING_FADE_SLOPE: f32 = 8.0 / 3.0;

/// A unit's relation to the player, which colours its ring and its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// The ring and the name are red.
    Hostile,
    /// The ring and the name are orange.
    Unfriendly,
    /// The ring and the name are yellow.
    Neutral,
    /// The ring and the name are green.
    Friendly,
    /// The ring and the name are grey.
    Dead,
    /// The ring and the name are blue.
    Player,
    /// The ring and the name are pale blue.
    Party,
    /// The ring and the name are pale green.
    PvpParty,
}

impl Standing {
    /// The colour of the ring and the name.
    pub const fn color(self) -> Rgb8 {
        Rgb8::from_hex(match self {
            Self::Hostile => 0xFF_0000,
            Self::Unfriendly => 0xFF_8000,
            Self::Neutral => 0xFF_FF00,
            Self::Friendly => 0x00_FF00,
            Self::Dead => 0x7F_7F7F,
            Self::Player => 0x60_60FF,
            Self::Party => 0xAA_AAFF,
            Self::PvpParty => 0xAA_FFAA,
        })
    }
}

/// The upright box inside which a decal shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecalBox {
    /// The box's centre.
    pub center: Vec3,
    /// Half the box's size along the texture's u, the texture's v, and z.
    pub half_size: Vec3,
    /// The horizontal unit vector along which v grows. Seen from above, the texture is not mirrored.
    pub v_axis: Vec2,
}

impl DecalBox {
    /// The box of a selection ring around `feet`, with the edge at v = 1 towards the eye.
    pub fn ring(feet: Vec3, half_width: f32, eye: Vec3) -> Self {
        let v_axis = (eye - feet).truncate().normalize_or(Vec2::NEG_X);
        Self { center: feet, half_size: Vec3::new(1.0, 1.0, 2.0) * half_width, v_axis }
    }

    /// The box of a blob shadow, from the corners of the model's Stand box and its facing in radians.
    pub fn blob_shadow(
        origin: Vec3,
        stand_min: Vec3,
        stand_max: Vec3,
        scale: f32,
        facing: f32,
    ) -> Self {
        Self::blob_shadow_towards(origin, stand_min, stand_max, scale, Vec2::from_angle(facing))
    }

    /// As [`Self::blob_shadow`], with the facing as a unit vector.
    #[inline]
    pub fn blob_shadow_towards(
        origin: Vec3,
        stand_min: Vec3,
        stand_max: Vec3,
        scale: f32,
        facing: Vec2,
    ) -> Self {
        let [min, max] =
            [stand_min, stand_max].map(|c| c.clamp(Vec3::splat(-5.0), Vec3::splat(5.0)) * scale);
        let half = (max - min).abs() * 0.5;
        let middle = origin + facing.rotate((min + max).truncate() * 0.5).extend(0.0);
        let extent = facing.abs() * half.x + facing.perp().abs() * half.y;
        Self::between(middle - extent.extend(half.z * 5.0 / 3.0), middle + extent.extend(half.z))
    }

    /// The box of a projected batch, from the corners of its posed bounds.
    pub fn ground_effect(min: Vec3, max: Vec3) -> Self {
        Self::between(min - Vec3::Z * 6.0, max + Vec3::Z * 6.0)
    }

    /// The box between two corners, with the texture's top to the north.
    pub fn between(min: Vec3, max: Vec3) -> Self {
        let half = (max - min) * 0.5;
        Self {
            center: min + half,
            half_size: Vec3::new(half.y, half.x, half.z),
            v_axis: Vec2::NEG_X,
        }
    }

    /// The least and the greatest corner of its axis-aligned bound.
    pub fn bounds(&self) -> [Vec3; 2] {
        let flat =
            self.v_axis.perp().abs() * self.half_size.x + self.v_axis.abs() * self.half_size.y;
        let half = flat.extend(self.half_size.z);
        [self.center - half, self.center + half]
    }

    /// The texture's u and v at `point`, and its height in the box. Inside, each is from 0 to 1.
    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3 {
        let offset = point - self.center;
        let flat = offset.truncate();
        Vec3::new(flat.dot(self.v_axis.perp()), flat.dot(self.v_axis), offset.z) / self.half_size
            * 0.5
            + 0.5
    }
}

/// Whether a [projected](DecalBox::project) point is inside its box.
#[inline]
pub fn is_inside(projected: Vec3) -> bool {
    projected.cmpge(Vec3::ZERO).all() && projected.cmple(Vec3::ONE).all()
}

/// Half the width of a unit's selection ring, from the horizontal size of its Stand box.
///
/// ```
/// use benilla_math::{decal::ring_half_width, glam::vec2};
///
/// approx::assert_relative_eq!(ring_half_width(vec2(0.9134, 1.0805), 1.0), 0.841083, epsilon = 1e-5);
/// ```
pub fn ring_half_width(stand_size: Vec2, scale: f32) -> f32 {
    scale * if stand_size == Vec2::ZERO { 1.2 } else { libm::sqrtf(0.5 * stand_size.length()) }
}

/// A ring's pixel, for the alpha-add blend. `height` runs from 0 to 1 up its box.
#[inline]
pub fn ring(texel: Vec4, color: Vec4, height: f32) -> Vec4 {
    texel * color * Vec3::ONE.extend(end_fade(height, RING_FADE_SLOPE))
}

/// A blob shadow's pixel, for the multiply blend. `alpha` is its owner's.
#[inline]
pub fn blob_shadow(texel: Vec4, alpha: f32, height: f32) -> Vec3 {
    Vec3::ONE.lerp(texel.truncate(), texel.w * end_fade(height, SHADOW_FADE_SLOPE) * alpha)
}

#[inline]
fn end_fade(height: f32, slope: f32) -> f32 {
    sat(slope * height.min(1.0 - height))
}
