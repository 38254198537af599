//! The curve of a spline emitter.

use glam::Vec3;

/// The straight pieces by which a segment's length is measured.
const CHORDS: u8 = 16;

/// Cubic Bézier segments that share their ends, each with a part of [0, 1] that goes by its length.
///
/// ```
/// use benilla_math::glam::Vec3;
/// use benilla_math::particle::Spline;
///
/// let points = [0.0, 1.0, 2.0, 3.0].map(|x| Vec3::X * x);
/// let ends: Vec<f32> = Spline::measure(&points).collect();
/// assert_eq!(Spline { points: &points, ends: &ends }.at(0.5).0, Vec3::X * 1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spline<'a> {
    /// The start, and then two control points and the end of each segment.
    pub points: &'a [Vec3],
    /// What [`Self::measure`] gives for those points.
    pub ends: &'a [f32],
}

impl Spline<'_> {
    /// For each segment, the length of the curve up to its end.
    pub fn measure(points: &[Vec3]) -> impl Iterator<Item = f32> {
        points.array_windows().step_by(3).scan(0.0, |length, segment| {
            let point = |chord: u8| bezier(segment, f32::from(chord) / f32::from(CHORDS)).0;
            for chord in 0..CHORDS {
                *length += point(chord).distance(point(chord + 1));
            }
            Some(*length)
        })
    }

    /// The point a `share` of the way along the curve, and the tangent there, of any length.
    ///
    /// With no whole segment the curve is its first point, or else the origin.
    pub fn at(&self, share: f32) -> (Vec3, Vec3) {
        let wanted = share * self.ends.last().unwrap_or(&0.0);
        let index = self.ends.partition_point(|&end| end < wanted);
        let segment = self.points.array_windows().nth(3 * index);
        let (Some(segment), Some(&end)) = (segment, self.ends.get(index)) else {
            return (self.points.first().copied().unwrap_or_default(), Vec3::ZERO);
        };
        let start = index.checked_sub(1).map_or(0.0, |before| self.ends[before]);
        bezier(segment, if end > start { (wanted - start) / (end - start) } else { 0.0 })
    }
}

/// The point of a segment at parameter `t`, and its tangent.
fn bezier(&[a, b, c, d]: &[Vec3; 4], t: f32) -> (Vec3, Vec3) {
    let middle = b.lerp(c, t);
    let before = a.lerp(b, t).lerp(middle, t);
    let after = middle.lerp(c.lerp(d, t), t);
    (before.lerp(after, t), after - before)
}
