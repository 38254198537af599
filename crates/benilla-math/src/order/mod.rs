//! The order of the sky and of translucent draws, and the pull of a decal towards the eye.
//!
//! Draws go in ascending order of key. The key comes in two forms: [`float_key`], for a host that
//! sorts by view z plus a bias, and the exact [`SortKey`]. The two agree on the order of rungs,
//! and within the sky and the water. Among models the float key only approximates the exact one.

mod key;

pub use key::{BatchPlace, DrawKind, KeyDepth, Place, SortKey, StageMapping};

/// The most negative view z that a key tells apart.
pub const FARTHEST_VIEW_Z: f32 = -3000.0;
/// The steps of a [`KeyDepth`] or an [`Offset`] in one yard.
pub const KEY_STEPS: i32 = 1 << 16;

/// A rung of the ladder, which is the order of the sky's and the translucent draws.
///
/// Later rungs cover earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rung {
    /// The night sky.
    Stars,
    /// The sun's disc.
    Sun,
    /// The white moon, which covers the sun where they cross.
    WhiteMoon,
    /// The other moon.
    SecondMoon,
    /// The sky's colours, added to what is behind them.
    Gradient,
    /// The clouds, which cover a setting sun.
    Clouds,
    /// A skybox, which replaces the six rungs before it.
    Skybox,
    /// Translucents across the water plane from the eye.
    FarSide,
    /// Liquid surfaces, in the order of [`Offset::OCEAN`] and those after it.
    Water,
    /// Other translucents, rain and snow.
    World,
    /// The blob shadow under a unit.
    BlobShadow,
    /// Ground effects and the selection ring.
    GroundEffect,
    /// The glare of sun and moon.
    Glare,
    /// Overhead names.
    Nameplate,
}

impl Rung {
    /// Every rung, first drawn first.
    pub const ALL: [Self; 14] = [
        Self::Stars,
        Self::Sun,
        Self::WhiteMoon,
        Self::SecondMoon,
        Self::Gradient,
        Self::Clouds,
        Self::Skybox,
        Self::FarSide,
        Self::Water,
        Self::World,
        Self::BlobShadow,
        Self::GroundEffect,
        Self::Glare,
        Self::Nameplate,
    ];

    /// The number that a host which sorts by view z adds to the view z of a draw on this rung.
    pub const fn bias(self) -> f32 {
        match self {
            Self::Stars => -1_000_000.0,
            Self::Sun => -820_000.0,
            Self::WhiteMoon => -810_000.0,
            Self::SecondMoon => -800_000.0,
            Self::Gradient => -700_000.0,
            Self::Clouds => -600_000.0,
            Self::Skybox => -60_000.0,
            Self::FarSide => -40_000.0,
            Self::Water => -20_000.0,
            Self::World => 0.0,
            Self::BlobShadow => 4096.0,
            Self::GroundEffect => 8192.0,
            Self::Glare => 20_000.0,
            Self::Nameplate => 40_000.0,
        }
    }

    /// Whether draws on this rung go far to near. Sky and water have a fixed order instead.
    pub const fn sorts_by_depth(self) -> bool {
        matches!(self, Self::FarSide) || self as u32 >= Self::World as u32
    }

    /// The rung of a model's translucent batches, or of one emitter.
    pub const fn of_translucent(side: WaterSide, eye_submerged: bool) -> Self {
        if matches!(side, WaterSide::Above) == eye_submerged { Self::FarSide } else { Self::World }
    }

    /// The view z that counts on this rung. NaN counts as 0.
    #[inline]
    fn depth(self, view_z: f32) -> f32 {
        if self.sorts_by_depth() && view_z < 0.0 { view_z.max(FARTHEST_VIEW_Z) } else { 0.0 }
    }
}

/// Which side of a liquid's surface a whole model, or one emitter, belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaterSide {
    /// Dry, or not wholly under.
    Above,
    /// Wholly under.
    Below,
}

impl WaterSide {
    /// The side of a bounding sphere. `surface` is the liquid's height, if the origin is in one.
    pub fn of(center_height: f32, radius: f32, surface: Option<f32>) -> Self {
        if surface.is_some_and(|h| center_height - h < -radius) { Self::Below } else { Self::Above }
    }
}

/// A small change of the [float key](float_key) within a rung.
///
/// No offset, and no sum of them, can carry a draw into another rung.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Offset(i32);

impl Offset {
    /// No offset.
    pub const NONE: Self = Self(0);
    /// A depth-fill twin, which goes before its model's colour batches.
    pub const TWIN: Self = Self(-8 * KEY_STEPS);
    /// The first liquid drawn.
    pub const OCEAN: Self = Self(0);
    /// Rivers and lakes, after the ocean.
    pub const RIVER: Self = Self(KEY_STEPS);
    /// A building's liquid, after rivers.
    pub const WMO_LIQUID: Self = Self(2 * KEY_STEPS);
    /// Wake foam, after every liquid.
    pub const FOAM: Self = Self(3 * KEY_STEPS);

    const LAST_BATCH: Self = Self(9 * KEY_STEPS / 10);
    const MAX: Self = Self(32 * KEY_STEPS + Self::LAST_BATCH.0);

    /// Keeps the batches of one mesh in file order.
    pub fn batch(index: u32) -> Self {
        Self(index.min(1000) as i32 * KEY_STEPS / 1000).min(Self::LAST_BATCH)
    }

    /// Keeps the batches of a skybox in file order, in steps that survive its bias in f32.
    pub fn skybox_batch(index: u32) -> Self {
        Self(index.min(64) as i32 * KEY_STEPS / 64).min(Self::LAST_BATCH)
    }

    /// Puts an effect after its owner, whose farthest translucent batch is `reach` yards from its
    /// origin.
    pub fn effect(reach: f32) -> Self {
        Self(((reach as i32).clamp(0, 31) + 1) * KEY_STEPS)
    }

    /// The offset in [`KEY_STEPS`].
    pub const fn steps(self) -> i32 {
        self.0
    }

    /// The offset in yards.
    pub const fn to_f32(self) -> f32 {
        self.0 as f32 / KEY_STEPS as f32
    }
}

impl core::ops::Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0).clamp(Self::TWIN, Self::MAX)
    }
}

/// The key of a draw for a host that sorts floats. `view_z` is negative in front of the eye.
///
/// Near a bias of 40,000 an f32 swallows the step between two batches; [`SortKey`] does not.
#[inline]
pub fn float_key(rung: Rung, view_z: f32, offset: Offset) -> f32 {
    rung.depth(view_z) + offset.to_f32() + rung.bias()
}

/// The pull of a decal towards the eye, so that it wins against the ground it lies in.
///
/// It has nothing to do with the sort bias, although one pair of numbers happens to be equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RasterBias(u32);

impl RasterBias {
    /// Everything but decals.
    pub const NONE: Self = Self(0);
    /// Ground effects and the selection ring.
    pub const GROUND_EFFECT: Self = Self(8192);
    /// The blob shadow.
    pub const BLOB_SHADOW: Self = Self(32768);

    /// What multiplies reverse-Z depth, or clip z in a vertex program: the bias is in steps of 2⁻²³.
    pub const fn depth_scale(self) -> f32 {
        1.0 + self.0 as f32 * f32::EPSILON
    }
}

// The ladder's invariants.
const _: () = {
    const fn lowest(rung: Rung) -> f32 {
        rung.bias() + FARTHEST_VIEW_Z + Offset::TWIN.to_f32()
    }
    const fn wide(from: Rung, to: Rung) -> bool {
        to.bias() - from.bias() > 1e4
    }

    let mut i = 1;
    while i < Rung::ALL.len() {
        assert!(Rung::ALL[i] as usize == i);
        assert!(Rung::ALL[i - 1].bias() + Offset::MAX.to_f32() < lowest(Rung::ALL[i]));
        i += 1;
    }
    assert!(wide(Rung::Stars, Rung::Sun));
    assert!(wide(Rung::SecondMoon, Rung::Clouds));
    assert!(wide(Rung::Clouds, Rung::FarSide));
    assert!(wide(Rung::FarSide, Rung::Water));
    assert!(lowest(Rung::World) - Rung::Water.bias() > 1e4);
    assert!(wide(Rung::Clouds, Rung::GroundEffect));
    assert!(wide(Rung::GroundEffect, Rung::Glare));
    assert!(wide(Rung::Glare, Rung::Nameplate));
};
