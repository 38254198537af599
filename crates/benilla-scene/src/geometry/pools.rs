//! Queries of the liquid surfaces in buildings, whose grids are their index.

use benilla_math::grid::CELL_SIZE;
use glam::{DVec3, UVec2, Vec3};

use crate::bounds::Bounds;
use crate::geometry::Geometry;
use crate::geometry::grid_ray::{GridRay, Squares};
use crate::geometry::hit::{Hit, HitTarget};
use crate::geometry::ray::Ray;
use crate::placed_building::{BuildingId, PlacedBuilding};

impl Geometry<'_> {
    /// Visits the triangles of buildings' pools in a box of the world, and perhaps some that are
    /// just outside it, in no particular order. Their corners are offsets from `origin`.
    pub fn visit_pool_triangles(
        &self,
        area: Bounds,
        origin: Vec3,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        self.visit_buildings(area, |_, placed| {
            let data = placed.building.data();
            let in_model = area.transformed(&placed.inverse);
            let translation = Vec3::from(placed.transform.translation) - origin;
            let groups = data.groups_with_pools.iter().map(|&index| &data.desc.groups[index]);
            for pool in groups.filter_map(|group| group.pool.as_ref()) {
                let in_cells = |point: Vec3| (point.truncate() - pool.corner) / CELL_SIZE as f32;
                let near = pool.liquid.triangles_in(in_cells(in_model.min), in_cells(in_model.max));
                for indices in near {
                    let corners = indices.map(|index| pool.point(index));
                    if Bounds::of(corners).touches(in_model) {
                        let turned = corners.map(|point| placed.transform.transform_vector3(point));
                        visit(turned.map(|point| point + translation));
                    }
                }
            }
        });
    }

    /// The nearest accepted hit on a pool.
    pub(super) fn raycast_pools(
        &self,
        ray: &Ray,
        accept: &impl Fn(HitTarget) -> bool,
    ) -> Option<Hit> {
        let mut nearest = None;
        let mut far = ray.far;
        self.top_level.cast(&ray.in_world(), &mut far, |id, far| {
            let Ok(placed) = self.buildings.get(id) else { return };
            for &group in &placed.building.data().groups_with_pools {
                let hit = raycast_pool(id, placed, group, ray, *far);
                if let Some(hit) = hit.filter(|hit| accept(hit.target)) {
                    *far = hit.distance;
                    nearest = Some(hit);
                }
            }
        });
        nearest
    }
}

/// The nearest hit within `far` on the pool of one group.
fn raycast_pool(
    id: BuildingId,
    placed: &PlacedBuilding,
    group: usize,
    ray: &Ray,
    mut far: f32,
) -> Option<Hit> {
    let data = placed.building.data();
    let pool = data.desc.groups[group].pool.as_ref()?;
    let offset = ray.origin() - Vec3::from(placed.transform.translation);
    let origin = placed.inverse.transform_vector3(offset) - pool.corner.extend(0.0);
    let direction = placed.inverse.transform_vector3(ray.direction());
    let cell = DVec3::new(CELL_SIZE, CELL_SIZE, 1.0);
    let grid = GridRay::new(origin.as_dvec3() / cell, direction.as_dvec3() / cell);
    let bounds = data.extents[group].pool;
    let interval = grid.between_heights(ray.interval(), bounds.min.z, bounds.max.z)?;

    let target = HitTarget::Pool { kind: pool.liquid.kind, id, group };
    let cells = Squares { first: UVec2::ZERO, count: pool.liquid.cells.into(), side: 1 };
    let corner = |index| placed.transform.transform_vector3(pool.point(index)) - offset;
    let mut nearest = None;
    grid.walk(interval, cells, &mut far, |cell, _, far| {
        for indices in pool.liquid.triangles_of_cell(cell) {
            let corners = indices.map(corner);
            if let Some(found) = ray.intersect(corners).filter(|it| it.distance <= *far) {
                *far = found.distance;
                nearest = Some(Hit::new(ray, found.distance, corners, target));
            }
        }
    });
    nearest
}
