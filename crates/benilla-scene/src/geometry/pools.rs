//! Queries of the liquid surfaces in buildings, whose grids are their index.

use benilla_math::grid::CELL_SIZE;
use glam::Vec3;

use crate::bounds::Bounds;
use crate::geometry::Geometry;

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
}
