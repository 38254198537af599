//! How far a GPU's result may be from benilla-math's, and why.
//!
//! Vulkan rounds + − × correctly, but may fuse or regroup them. It allows a division 2.5 steps of
//! f32, an inverse square root 2, and `pow` what follows from `exp2(y · log2(x))`. A float's error is
//! taken relative to the larger of its value and the probe's scale, which is 1 unless it says so.

use std::fmt;

use serde::Serialize;

/// The relative step of f32, ε.
pub const STEP: f32 = f32::EPSILON;

/// The most that a probe's error may be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bound {
    pub name: &'static str,
    pub limit: f64,
    pub reason: &'static str,
}

const fn bound(name: &'static str, steps: u32, reason: &'static str) -> Bound {
    Bound { name, limit: steps as f64 * STEP as f64, reason }
}

pub const EXACT: Bound = bound("exact", 0, "integers, comparisons and single roundings");
pub const BORDER: Bound = bound(
    "border",
    0,
    "exact, but either side passes within 4ε of a tie or border, which a division or a fused sum can move",
);
pub const SHORT: Bound = bound("short", 8, "up to 16 roundings of ε/2, a division counting as 5");
pub const LONG: Bound = bound(
    "long",
    32,
    "up to 64 roundings of ε/2: roots, divisions, pow, or a slope of up to 4 after a short chain",
);
pub const POWER: Bound = bound(
    "power",
    8,
    "a cosine's short chain, which the power multiplies, so relative to the exponent",
);
pub const SINE: Bound =
    bound("sine", 8192, "a sine and a cosine, each of which Vulkan lets be off by 2⁻¹¹");

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.limit == 0.0 {
            f.write_str(self.name)
        } else {
            write!(f, "{:.1e} {}", self.limit, self.name)
        }
    }
}
