//! The numbers by which a planner and its programs name things to each other.

use glam::Vec2;

/// An index that names nothing.
pub const NONE: u32 = u32::MAX;
/// How many weight maps lie along one side of a page. Slot s is in column s mod this, and row s
/// divided by this.
pub const PAGE_MAPS: u32 = 32;
/// The bit of a chunk's `layer_flags` that says whether its first layer is unlit.
pub const FIRST_UNLIT_BIT: u32 = 4;
/// The bit of a building vertex's `flags` that says it takes the sun as a window does.
pub const WINDOW_FLAG: u32 = 1;
/// The bit of a building vertex's `flags` that says fog leaves it alone.
pub const UNFOGGED_FLAG: u32 = 2;
/// In perspective, the least depth of a vertex either side of the eye, as a share of its distance.
///
/// A driver may divide by depth before it clips, and then loses each triangle that has a vertex in
/// the eye's plane. A level camera has the top of the sky there.
pub const EYE_PLANE_CLEARANCE: f32 = 1.0 / 8192.0;
/// A wireframe or a grid is drawn nearer than its surface by this share of its depth.
pub const WIRE_BIAS: f32 = 1.0 / 1024.0;
/// A wireframe or a grid is sampled this far from a pixel's centre, in pixels. A map has lines exactly
/// between two rows of centres, and rounding would otherwise decide which of them gets the line.
pub const WIRE_NUDGE: Vec2 = Vec2::new(1.0 / 32.0, 3.0 / 32.0);
/// A line that is shorter on the picture than this many of its half widths is an upright square.
pub const SHORTEST_LINE: f32 = 0.01;

/// A part of the depth range, with a projection of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The detailed world.
    World,
    /// Behind the far clip.
    Horizon,
    /// Behind everything.
    Sky,
}

/// Which fog a surface takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FogKind {
    /// The zone's fog.
    Scene,
    /// The zone's fog, moved towards that of the building that the eye is in.
    Interior,
    /// No fog.
    Off,
}

/// How a liquid's pixels are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LiquidLook {
    /// Terrain water on the river's ramp.
    River,
    /// Terrain water on the ocean's ramp.
    Ocean,
    /// The texel alone.
    Opaque,
    /// Water in an exterior group.
    Exterior,
    /// Water in a room.
    Interior,
}

/// How a decal's pixels are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecalLook {
    /// As a model's batch is.
    Effect,
    /// As a selection ring.
    Ring,
    /// As a blob shadow, whose owner's alpha is the vertex's.
    Shadow,
}

/// The triangles that the vertex stage makes of a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleShape {
    /// A square, from a [`ParticleRecord`](crate::layout::ParticleRecord).
    Head,
    /// A streak, from a [`StreakRecord`](crate::layout::StreakRecord).
    Tail,
    /// A square and then a streak, from a [`StreakRecord`](crate::layout::StreakRecord).
    HeadAndTail,
    /// A raindrop's or a splash's triangle, from a [`StreakRecord`](crate::layout::StreakRecord).
    Drop,
}

impl ParticleShape {
    /// How many vertices a particle has.
    pub const fn vertices(self) -> u32 {
        match self {
            Self::Drop => 3,
            Self::Head | Self::Tail => 6,
            Self::HeadAndTail => 12,
        }
    }
}

/// Where a stage takes its texture coordinates from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// The first uv set.
    #[default]
    First,
    /// The second uv set.
    Second,
    /// The reflection of the view in the normal.
    Sphere,
}
