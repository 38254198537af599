//! Queries of one placed building, through the trees that all its placements share.

use crate::bounds::Bounds;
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
    let area = area.transformed(&placed.inverse);
    found.clear();
    data.group_tree().visit_near(area, |group_index| {
        let group_index = group_index as usize;
        if !data.extents[group_index].mesh.touches(area) {
            return;
        }
        let group = &data.desc.groups[group_index];
        data.triangle_tree(group_index).visit_near(area, |first_index| {
            if group.triangle_bounds(first_index).touches(area) {
                found.push(FoundTriangle { group_index, first_index });
            }
        });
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

/// The triangles of a building that a ray can hit.
#[derive(Clone, Copy, Debug)]
pub(super) enum TriangleSet {
    Drawn,
    Solid,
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
    let offset = placed.transform.translation.into();
    let slab_ray = ray.in_model(offset, &placed.inverse, data.outer_bounds);
    data.group_tree().cast(&slab_ray, far, |group_index, far| {
        let group_index = group_index as usize;
        let bounds = match set {
            TriangleSet::Drawn => data.extents[group_index].mesh,
            TriangleSet::Solid => data.extents[group_index].outer,
        };
        if bounds.is_empty() || slab_ray.entry(bounds, *far).is_none() {
            return;
        }
        let tree = match set {
            TriangleSet::Drawn => data.triangle_tree(group_index),
            TriangleSet::Solid => data.solid_tree(group_index),
        };
        tree.cast(&slab_ray, far, |first_index, far| {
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
