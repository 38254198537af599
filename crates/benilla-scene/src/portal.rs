//! The openings between the groups of a building.

use benilla_math::portal::Opening;
use glam::{Vec3, Vec4};

use crate::error::Error;
use crate::{check, limits};

/// A way out of the group that lists it, through which another group can be seen.
///
/// A portal leads one way. [`BuildingDesc::connect`](crate::BuildingDesc::connect) makes a pair.
///
/// ```
/// use benilla_math::glam::{vec3, vec4};
/// use benilla_scene::Portal;
///
/// let hatch = Portal::new(vec![vec3(0.0, 0.0, 2.0), vec3(1.0, 0.0, 2.0), vec3(0.0, 1.0, 2.0)], 1);
/// assert_eq!(hatch.plane, vec4(0.0, 0.0, 1.0, -2.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    /// The corners of a flat polygon, in model space and in order around it.
    pub corners: Vec<Vec3>,
    /// The polygon's unit normal n and then w, such that n·x + w is positive in the listing group.
    pub plane: Vec4,
    /// The place of the group beyond the portal in the building's list.
    pub beyond: usize,
}

impl Portal {
    /// A portal whose corners run counter-clockwise as seen from the group that lists it.
    pub fn new(corners: Vec<Vec3>, beyond: usize) -> Self {
        let first = corners.first().copied().unwrap_or_default();
        let twice_area = |edge: &[Vec3]| (edge[0] - first).cross(edge[1] - first);
        let normal = corners.windows(2).map(twice_area).sum::<Vec3>().normalize_or_zero();
        Self { corners, plane: normal.extend(-normal.dot(first)), beyond }
    }

    pub(crate) fn opening(&self) -> Opening<'_> {
        Opening { corners: &self.corners, plane: self.plane }
    }

    pub(crate) fn check(&self, group_count: usize) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "portal", why);
        require(self.beyond < group_count, "it leads to a group that the building lacks")?;
        require(self.corners.len() >= 3, "it has fewer than three corners")?;
        let is_placed = self.corners.iter().copied().all(limits::is_position);
        require(is_placed, "a corner is not at a position")?;
        let has_plane = self.plane.is_finite() && self.plane.truncate().is_normalized();
        require(has_plane, "it has no plane with a unit normal")
    }
}
