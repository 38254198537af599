//! Keys with tangents, which only the tracks of cameras have.

use core::ops::{Add, Mul};

use super::track::Key;

/// How a track goes from one [`SplineKey`] to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SplineKind {
    /// In a straight line. The tangents are not used.
    #[default]
    Linear,
    /// Along a cubic Bézier curve, whose two inner control points are the tangents (unconfirmed).
    Bezier,
    /// Along a cubic Hermite curve, whose slopes at its ends are the tangents (unconfirmed).
    Hermite,
}

impl SplineKind {
    /// The weights at `t` of the first value, its out tangent, the second value's in tangent and
    /// the second value.
    fn weights(self, t: f32) -> [f32; 4] {
        let rest = 1.0 - t;
        match self {
            Self::Linear => [rest, 0.0, 0.0, t],
            Self::Bezier => {
                [rest * rest * rest, 3.0 * t * rest * rest, 3.0 * t * t * rest, t * t * t]
            }
            Self::Hermite => {
                let second = t * t * (3.0 - 2.0 * t);
                [1.0 - second, t * rest * rest, -t * t * rest, second]
            }
        }
    }
}

/// A key of a camera's track.
///
/// ```
/// use benilla_math::animation::{Key, SplineKey, SplineKind};
///
/// let eased = |value: f32| SplineKey { kind: SplineKind::Hermite, ..SplineKey::linear(value) };
/// assert_eq!(eased(0.0).mix(eased(32.0), 0.25).value, 5.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SplineKey<T> {
    /// The value at the key's time.
    pub value: T,
    /// Shapes the curve that arrives at the key.
    pub in_tangent: T,
    /// Shapes the curve that leaves the key.
    pub out_tangent: T,
    /// The kind of curve that leaves the key.
    pub kind: SplineKind,
}

impl<T: Default> SplineKey<T> {
    /// A key that is left in a straight line.
    pub fn linear(value: T) -> Self {
        Self { value, ..Self::default() }
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Key for SplineKey<T> {
    /// Only the value is mixed.
    fn mix(self, next: Self, t: f32) -> Self {
        let [first, leaving, arriving, second] = self.kind.weights(t);
        let ends = self.value * first + next.value * second;
        let tangents = self.out_tangent * leaving + next.in_tangent * arriving;
        Self { value: ends + tangents, ..self }
    }
}
