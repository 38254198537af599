//! Buildings placed in a scene, and what is found in them.

use benilla_math::color::{Rgb8, from_bytes, to_bytes};
use benilla_math::grid::CELL_SIZE;
use benilla_math::model::Receiver;
use glam::{Affine3A, Vec3, Vec4};

use super::model::rank;
use super::pool::{Handle, Object};
use super::{Building, Group, GroupVertex, InLiquid, InstanceLight, Scene};
use crate::{Bounds, Error, limits};

/// A placed building in a scene.
pub type BuildingId = Handle<Building>;

/// How far below a point its floor may be.
const FLOOR_SEARCH: f32 = 1000.0;
/// A unit's floor is looked for from this far above its feet, which rounding may put under it.
const STEP_HEIGHT: f32 = 0.5;

impl Object for Building {
    const NAME: &'static str = "building";
    const PLURAL: &'static str = "buildings";
}

/// A building at a place.
#[derive(Debug)]
pub(crate) struct Site {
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
pub(crate) struct Floor<'a> {
    pub site: &'a Site,
    pub group: &'a Group,
    height: f32,
    color: Vec4,
}

impl Site {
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

    fn floor(&self, point: Vec3) -> Option<Floor<'_>> {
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
                best = Some(Floor { site: self, group, height, color });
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

/// Buildings.
impl Scene {
    /// Places a building. `transform` takes its model space to the world.
    pub fn add_building(
        &mut self,
        building: Building,
        transform: Affine3A,
    ) -> Result<BuildingId, Error> {
        let sane = limits::is_transform(&transform) && transform.matrix3.determinant() > 1e-12;
        Error::require(sane, "building", "its transform is out of bounds, flat or mirrored")?;
        let groups = building.0.extents.iter().map(|extent| extent.mesh.transformed(&transform));
        self.sites.insert(Site {
            inverse: transform.inverse(),
            bounds: building.bounds().transformed(&transform),
            groups: groups.collect(),
            rank: rank([transform.translation.into()]) ^ building.0.rank,
            building,
            transform,
        })
    }

    /// A building, with its transform.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene.
    pub fn building(&self, id: BuildingId) -> Result<(&Building, Affine3A), Error> {
        let site = self.sites.get(id)?;
        Ok((&site.building, site.transform))
    }

    /// Every building, with its transform.
    pub fn buildings(&self) -> impl Iterator<Item = (BuildingId, &Building, Affine3A)> {
        self.sites.iter().map(|(id, site)| (id, &site.building, site.transform))
    }

    /// Removes a building.
    pub fn remove_building(&mut self, id: BuildingId) -> Result<Building, Error> {
        let site = self.sites.remove(id)?;
        self.note_removal();
        Ok(site.building)
    }

    /// The height of the first surface at or below `point`, of terrain or of a building. A hole in
    /// the terrain is no surface.
    pub fn floor_height(&self, point: Vec3) -> Option<f32> {
        self.floor(point).map(|floor| floor.height).or_else(|| self.ground_below(point))
    }

    fn ground_below(&self, point: Vec3) -> Option<f32> {
        self.solid_ground_height(point.truncate()).filter(|&ground| ground <= point.z)
    }

    /// The light of a unit whose feet are at `point`: by the floor, or by the terrain's shadow.
    pub fn unit_light(&self, point: Vec3) -> InstanceLight {
        let receiver = Receiver::Unit;
        match self.floor(point + Vec3::Z * STEP_HEIGHT) {
            Some(floor) if floor.group.interior => {
                let [r, g, b, daylight] = to_bytes(floor.color);
                let (color, lamps) = (Rgb8::new(r, g, b), Default::default());
                InstanceLight::Indoors { color, receiver, daylight, lamps }
            }
            Some(_) => InstanceLight::Outdoors(receiver.intensity(false)),
            None => InstanceLight::Outdoors(receiver.intensity(self.is_shadowed(point.truncate()))),
        }
    }

    /// The building's surface below `point`, unless terrain comes first.
    pub(crate) fn floor(&self, point: Vec3) -> Option<Floor<'_>> {
        let floors = self.sites.iter().filter_map(|(_, site)| site.floor(point));
        let floor = floors.max_by(|a, b| a.height.total_cmp(&b.height))?;
        self.ground_below(point).is_none_or(|ground| ground <= floor.height).then_some(floor)
    }
}
