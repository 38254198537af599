//! What several families of probes share.

use super::super::bounds::STEP;
use super::super::probe::Probe;

pub type Probes = Vec<Probe>;

/// Reads a `Sun` and a `PointLight`.
pub const LIGHTS: &str = "
    fn sun() -> Sun { return Sun(v3(), v3(), v3(), v3()); }
    fn point() -> PointLight { return PointLight(v3(), v3(), f()); }";

/// `value`, moved to one side by the rounding distance of numbers as large as `scale`.
pub fn nudged(value: f32, scale: f32, side: f32) -> f32 {
    value + side * 4.0 * STEP * scale.abs()
}
