//! Finds the group of a building that a point is in, by what lies straight below it.

use benilla_math::portal::{EYE_REACH, PORTAL_TIE};
use glam::Vec3;

use crate::bounds::Bounds;
use crate::building::Group;
use crate::geometry::ray::Ray;
use crate::placed_building::{BuildingId, PlacedBuilding};
use crate::scene::Scene;

/// The group of a placed building that a point is in.
#[derive(Clone, Copy, Debug)]
pub struct Whereabouts<'a> {
    /// The handle of the placed building.
    pub id: BuildingId,
    /// The building and its transform.
    pub placed: &'a PlacedBuilding,
    /// The group's place in the building's list.
    pub group_index: usize,
    /// If the point is over a portal or in one, the group on that portal's other side.
    pub second_root: Option<usize>,
    /// Yards from the point down to the face or the portal.
    drop: f32,
}

impl<'a> Whereabouts<'a> {
    /// The group that the point is in.
    pub fn group(&self) -> &'a Group {
        &self.placed.building.desc().groups[self.group_index]
    }
}

impl Scene {
    /// The group of the nearest solid face or portal below an eye, unless the terrain comes sooner.
    pub(crate) fn group_of_eye(&self, eye: Vec3) -> Option<Whereabouts<'_>> {
        let floor = self.solid_face_below(eye, EYE_REACH);
        let reach = floor.map_or(EYE_REACH, |floor| floor.drop + PORTAL_TIE);
        let nearest = self.portal_below(eye, reach).or(floor)?;
        self.unless_terrain_is_sooner(eye, nearest)
    }

    /// The group of the nearest solid face within `reach` below a point, unless the terrain comes
    /// sooner.
    pub(crate) fn group_below(&self, point: Vec3, reach: f32) -> Option<Whereabouts<'_>> {
        self.unless_terrain_is_sooner(point, self.solid_face_below(point, reach)?)
    }

    fn unless_terrain_is_sooner<'a>(
        &self,
        point: Vec3,
        found: Whereabouts<'a>,
    ) -> Option<Whereabouts<'a>> {
        let height = point.z - found.drop;
        self.ground_below(point).is_none_or(|ground| ground <= height).then_some(found)
    }

    fn solid_face_below(&self, point: Vec3, reach: f32) -> Option<Whereabouts<'_>> {
        let (face, intersection) = self.geometry().raycast_solid(&Ray::down(point, reach)?)?;
        Some(Whereabouts {
            id: face.id,
            placed: face.placed,
            group_index: face.group_index,
            second_root: None,
            drop: intersection.distance.max(0.0),
        })
    }

    fn portal_below(&self, eye: Vec3, reach: f32) -> Option<Whereabouts<'_>> {
        let column = Bounds { min: eye - Vec3::Z * reach, max: eye }.grown(PORTAL_MARGIN);
        // The trees visit in no particular order, so a tie goes by building and group.
        let order = |found: &Whereabouts| (found.drop, found.id.index(), found.group_index);
        let mut nearest: Option<Whereabouts> = None;
        self.geometry().visit_buildings(column, |id, placed| {
            visit_portals_below(id, placed, eye, column, |found| {
                if found.drop <= reach && nearest.is_none_or(|best| order(&found) < order(&best)) {
                    nearest = Some(found);
                }
            });
        });
        nearest
    }
}

/// An eye may stand in an upright portal while this far outside the box of its group, in yards.
const PORTAL_MARGIN: f32 = 0.125;

/// Visits the portals of a building that are below `eye`, in the groups that touch `column`.
fn visit_portals_below<'a>(
    id: BuildingId,
    placed: &'a PlacedBuilding,
    eye: Vec3,
    column: Bounds,
    mut visit: impl FnMut(Whereabouts<'a>),
) {
    let data = placed.building.data();
    if !data.is_culled {
        return;
    }
    let eye = placed.to_model(eye.as_dvec3());
    let down = placed.inverse.transform_vector3(Vec3::NEG_Z);
    data.group_tree().visit_near(column.transformed(&placed.inverse), |listing| {
        let listing = listing as usize;
        for portal in &data.desc.groups[listing].portals {
            let Some(drop) = portal.opening().hit(eye, down) else { continue };
            let is_beyond = portal.opening().distance(eye) < 0.0;
            let group_index = if is_beyond { portal.beyond } else { listing };
            let other = if is_beyond { listing } else { portal.beyond };
            visit(Whereabouts { id, placed, group_index, second_root: Some(other), drop });
        }
    });
}
