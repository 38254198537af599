//! What a walker asks of its world.

use glam::DVec3;

/// The faces that stop a walker, and the liquid that it may swim in.
pub trait Obstacles {
    /// Visits at least the triangles that touch the box from `min` to `max`. Their corners run
    /// counter-clockwise, as seen from the side on which they stop a walker.
    fn visit_faces(&self, min: DVec3, max: DVec3, visit: impl FnMut([DVec3; 3]));

    /// The yards of liquid above `feet`, if they are in any.
    fn liquid_depth(&self, feet: DVec3) -> Option<f64>;
}

/// A dry world of a few triangles.
impl Obstacles for [[DVec3; 3]] {
    fn visit_faces(&self, min: DVec3, max: DVec3, visit: impl FnMut([DVec3; 3])) {
        let is_near = |&[a, b, c]: &[DVec3; 3]| {
            a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()
        };
        self.iter().copied().filter(is_near).for_each(visit);
    }

    fn liquid_depth(&self, _: DVec3) -> Option<f64> {
        None
    }
}
