//! Buildings placed in a scene, and what is found in them.

use benilla_math::color::from_bytes;
use benilla_math::grid::CELL_SIZE;
use glam::{Affine3A, Vec3, Vec4};

use crate::bounds::Bounds;
use crate::building::{Building, Group, GroupVertex};
use crate::liquid::InLiquid;
use crate::slots::{Handle, SceneObject};

/// A placed building in a scene.
pub type BuildingId = Handle<Building>;

/// How far below a point its floor may be.
const FLOOR_SEARCH: f32 = 1000.0;

impl SceneObject for Building {
    const NAME: &'static str = "building";
    const PLURAL: &'static str = "buildings";
}

/// A building at a place.
#[derive(Debug)]
pub struct PlacedBuilding {
    pub building: Building,
    pub transform: Affine3A,
    pub inverse: Affine3A,
    pub bounds: Bounds,
    /// Of each group's mesh, in the world.
    pub groups: Vec<Bounds>,
    /// Comes from its building and position, so that ties are broken alike in every run.
    pub rank: u32,
}

/// The part of a building that is straight below a point.
#[derive(Clone, Copy, Debug)]
pub struct Floor<'a> {
    pub placed: &'a PlacedBuilding,
    pub group: &'a Group,
    pub(crate) height: f32,
    pub(crate) color: Vec4,
}

impl PlacedBuilding {
    /// Visits the triangles whose boxes touch `area`, which is in the world.
    pub fn triangles<'a>(
        &'a self,
        area: Bounds,
        mut visit: impl FnMut(&'a Group, [&GroupVertex; 3]),
    ) {
        if !self.bounds.touches(area) {
            return;
        }
        let local = area.transformed(&self.inverse);
        let groups = self.building.desc().groups.iter().zip(&self.building.0.extents);
        for (group, extent) in groups.filter(|(_, extent)| extent.mesh.touches(local)) {
            let batches = group.batches.iter().zip(&extent.batches);
            for (batch, _) in batches.filter(|(_, bounds)| bounds.touches(local)) {
                let near = |corners: &[&GroupVertex; 3]| {
                    Bounds::of(corners.map(|corner| corner.position)).touches(local)
                };
                group.triangles(batch).filter(near).for_each(|corners| visit(group, corners));
            }
        }
    }

    pub(crate) fn floor(&self, point: Vec3) -> Option<Floor<'_>> {
        let mut best: Option<Floor> = None;
        let below = Bounds { min: point - Vec3::Z * FLOOR_SEARCH, max: point };
        let from = point - Vec3::from(self.transform.translation);
        self.triangles(below, |group, corners| {
            let [a, b, c] = corners.map(|at| self.transform.transform_vector3(at.position) - from);
            let area = |p: Vec3, q: Vec3| p.truncate().perp_dot(q.truncate());
            let shares = Vec3::new(area(b, c), area(c, a), area(a, b));
            let shares = shares / shares.element_sum();
            let height = point.z + shares.dot(Vec3::new(a.z, b.z, c.z));
            let over = shares.cmpge(Vec3::ZERO).all() && height <= point.z;
            if over && best.is_none_or(|best| height > best.height) {
                let [a, b, c] = corners.map(|corner| from_bytes(corner.color));
                let color = a * shares.x + b * shares.y + c * shares.z;
                best = Some(Floor { placed: self, group, height, color });
            }
        });
        best
    }

    pub fn liquid_in(&self, group: &Group, point: Vec3) -> Option<InLiquid> {
        let (pool, local) = (group.pool.as_ref()?, self.inverse.transform_point3(point));
        let height = pool.liquid.surface((local.truncate() - pool.corner) / CELL_SIZE as f32)?;
        let surface = self.transform.transform_point3(local.with_z(height)).z;
        InLiquid::test(pool.liquid.kind, surface, point)
    }

    /// The pool that holds `point`. A pool goes no deeper than its group.
    pub fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        if !self.building.0.has_pools || !self.bounds.touches(Bounds::around(point, 0.01)) {
            return None;
        }
        let groups = self.building.desc().groups.iter().zip(&self.groups);
        let mut around = groups.filter(|(_, bounds)| bounds.is_empty() || bounds.min.z <= point.z);
        around.find_map(|(group, _)| self.liquid_in(group, point))
    }
}
