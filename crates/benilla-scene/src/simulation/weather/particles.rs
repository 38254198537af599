//! The particles of the weather, as a planner is given them.

use benilla_math::weather::Kind;
use glam::{Vec3, Vec3A};

/// The particles of the weather that may show in one frame. Positions are offsets from the eye.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Precipitation {
    /// The raindrops that are still falling.
    pub drops: Vec<Raindrop>,
    /// The raindrops that have just landed.
    pub splashes: Vec<Splash>,
    /// The snowflakes, falling or just landed.
    pub flakes: Vec<Speck>,
    /// The grains of sand.
    pub grains: Vec<Speck>,
    /// The puffs of mist, oldest first.
    pub mist: Vec<MistPuff>,
}

impl Precipitation {
    pub(super) fn clear(&mut self) {
        self.drops.clear();
        self.splashes.clear();
        self.flakes.clear();
        self.grains.clear();
        self.mist.clear();
    }
}

/// A falling raindrop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raindrop {
    /// The drop's leading end, as an offset from the eye.
    pub head: Vec3A,
    /// The vector from the drop's head to its trailing end.
    pub tail: Vec3A,
}

/// A raindrop that has just landed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// Where the drop landed, as an offset from the eye.
    pub position: Vec3,
    /// The frame of the texture that the splash shows, counted row by row.
    pub frame: u32,
}

/// A snowflake or a grain of sand: a small square that faces the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speck {
    /// The square's centre, as an offset from the eye.
    pub position: Vec3,
    /// The square's width, in yards.
    pub side: f32,
    /// The square's opacity.
    pub alpha: u8,
}

/// A puff of mist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MistPuff {
    /// The puff's centre, as an offset from the eye.
    pub center: Vec3,
    /// The factor on the puff's opacity as it fades in and out, from 0 to 1.
    pub fade: f32,
    /// The weather that made the puff, which gives its texture.
    pub kind: Kind,
}
