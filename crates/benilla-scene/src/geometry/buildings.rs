//! Queries of one placed building, through the trees that all its placements share.

use glam::Vec3;

use crate::bounds::Bounds;
use crate::building::BuildingData;
use crate::geometry::bvh::Bvh;
use crate::geometry::face::{BuildingFace, Face};
use crate::geometry::ray::{Intersection, Ray};
use crate::placed_building::{BuildingId, PlacedBuilding};

/// A triangle that a box query has found. Sorting these puts them in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FoundTriangle {
    group_index: usize,
    first_index: u32,
}

/// Visits the triangles whose boxes touch `area`, as the building draws them: group by group and
/// batch by batch. `found` is working memory.
pub(super) fn visit_faces<'a>(
    id: BuildingId,
    placed: &'a PlacedBuilding,
    area: Bounds,
    found: &mut Vec<FoundTriangle>,
    mut visit: impl FnMut(BuildingFace<'a>),
) {
    let data = placed.building.data();
    found.clear();
    visit_touching(id, placed, TriangleSet::Drawn, area, |face| {
        found.push(FoundTriangle { group_index: face.group_index, first_index: face.first_index });
    });
    found.sort_unstable();

    for in_group in found.chunk_by(|a, b| a.group_index == b.group_index) {
        let group_index = in_group[0].group_index;
        for batch in &data.desc.groups[group_index].batches {
            let start = in_group.partition_point(|found| found.first_index < batch.indices.start);
            let end = in_group.partition_point(|found| found.first_index < batch.indices.end);
            for &FoundTriangle { first_index, .. } in &in_group[start..end] {
                if batch.has_triangle(first_index) {
                    visit(BuildingFace { id, placed, group_index, first_index });
                }
            }
        }
    }
}

/// The triangles of a building that a query looks at.
#[derive(Clone, Copy, Debug)]
pub(super) enum TriangleSet {
    Drawn,
    Solid,
    Camera,
}

impl TriangleSet {
    /// A box around the set's triangles in a group.
    fn bounds(self, data: &BuildingData, group_index: usize) -> Bounds {
        match self {
            Self::Drawn => data.extents[group_index].mesh,
            Self::Solid | Self::Camera => data.extents[group_index].outer,
        }
    }

    fn tree(self, data: &BuildingData, group_index: usize) -> &Bvh {
        match self {
            Self::Drawn => data.drawn_tree(group_index),
            Self::Solid => data.solid_tree(group_index),
            Self::Camera => data.camera_tree(group_index),
        }
    }
}

/// Visits the triangles of `set` whose boxes touch `area`, in no particular order.
pub(super) fn visit_touching<'a>(
    id: BuildingId,
    placed: &'a PlacedBuilding,
    set: TriangleSet,
    area: Bounds,
    mut visit: impl FnMut(BuildingFace<'a>),
) {
    let data = placed.building.data();
    let area = area.transformed(&placed.inverse);
    data.group_tree().visit_near(area, |group_index| {
        let group_index = group_index as usize;
        if !set.bounds(data, group_index).touches(area) {
            return;
        }
        let group = &data.desc.groups[group_index];
        set.tree(data, group_index).visit_near(area, |first_index| {
            if group.triangle_bounds(first_index).touches(area) {
                visit(BuildingFace { id, placed, group_index, first_index });
            }
        });
    });
}

/// Visits the triangles of `set` that `ray` hits within `far`, which `visit` may lower.
pub(super) fn cast<'a>(
    id: BuildingId,
    placed: &'a PlacedBuilding,
    set: TriangleSet,
    ray: &Ray,
    far: &mut f32,
    mut visit: impl FnMut(BuildingFace<'a>, Intersection, &mut f32),
) {
    let data = placed.building.data();
    let offset = ray.origin() - Vec3::from(placed.transform.translation);
    let slab_ray = ray.in_model(offset, &placed.inverse, data.outer_bounds);
    data.group_tree().cast(&slab_ray, far, |group_index, far| {
        let group_index = group_index as usize;
        let bounds = set.bounds(data, group_index);
        if bounds.is_empty() || slab_ray.entry(bounds, *far).is_none() {
            return;
        }
        set.tree(data, group_index).cast(&slab_ray, far, |first_index, far| {
            let face = BuildingFace { id, placed, group_index, first_index };
            let corners = Face::Building(face).corners_from(ray.origin());
            if let Some(intersection) = ray.intersect(corners)
                && intersection.distance <= *far
            {
                visit(face, intersection, far);
            }
        });
    });
}
