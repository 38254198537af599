//! A building at its place in a scene.

use benilla_math::grid::CELL_SIZE;
use benilla_math::tint::Tint;
use glam::{Affine3A, DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::building::{Building, Group};
use crate::carried::{Carried, DoodadPlace};
use crate::error::Error;
use crate::instance::InstanceId;
use crate::lights::LightId;
use crate::liquid::InLiquid;
use crate::model::rank;
use crate::slots::{Handle, SceneObject};
use crate::{check, limits};

/// A unit's floor is looked for from this far above its feet, which rounding may put under it.
pub(crate) const STEP_HEIGHT: f32 = 0.5;

/// The handle of a building that is placed in a scene.
pub type BuildingId = Handle<Building>;

impl SceneObject for Building {
    const NAME: &'static str = "building";
    const PLURAL: &'static str = "buildings";
}

/// How an editor colours one placed building. The default changes nothing.
///
/// ```
/// use benilla_math::color::Rgb8;
/// use benilla_scene::BuildingStyle;
///
/// let misplaced = BuildingStyle { tint: Rgb8::new(255, 90, 90).into(), highlighted: true };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildingStyle {
    /// The colour that multiplies the building's light.
    pub tint: Tint,
    /// Whether the view's [highlight](crate::View::highlight) is added to that light.
    pub highlighted: bool,
}

/// A building with its transform, and its boxes in the world.
#[derive(Debug)]
pub struct PlacedBuilding {
    /// The building, which other placements may share.
    pub building: Building,
    /// The transform from model space to the world.
    pub transform: Affine3A,
    /// The transform from the world to model space.
    pub inverse: Affine3A,
    /// The box around the whole building, in the world.
    pub bounds: Bounds,
    /// The box around each group's mesh, in the world.
    pub groups: Vec<Bounds>,
    /// The box around each group's [outer box](crate::low_level::GroupBounds::outer), in the world.
    pub(crate) outer_group_bounds: Vec<Bounds>,
    /// The box around all of those.
    pub(crate) outer_bounds: Bounds,
    /// A hash of the building and its position, which breaks ties in sorting alike in every run.
    pub rank: u32,
    /// The building's tint and highlight.
    pub style: BuildingStyle,
    /// The doodads that the building's last move took along.
    pub(crate) doodads: FxHashMap<InstanceId, Carried<DoodadPlace>>,
    /// The positions of the lights that move with the building. Some may have been removed since.
    pub(crate) lights: FxHashMap<LightId, Carried<Vec3>>,
}

/// The surface of a building that is straight below a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor<'a> {
    /// The group that the floor is part of.
    pub group: &'a Group,
    pub(crate) height: f32,
    /// The baked vertex colour, interpolated.
    pub(crate) color: Vec4,
}

impl PlacedBuilding {
    pub(crate) fn check_transform(transform: &Affine3A) -> Result<(), Error> {
        let is_sound = limits::is_transform(transform) && transform.matrix3.determinant() > 1e-12;
        check::require(is_sound, "building", "its transform is out of bounds, flat or mirrored")
    }

    pub(crate) fn new(building: Building, transform: Affine3A) -> Self {
        let data = building.data();
        let outer = data.extents.iter().map(|group| group.outer.transformed(&transform));
        Self {
            transform,
            inverse: transform.inverse(),
            bounds: data.bounds.transformed(&transform),
            groups: data.extents.iter().map(|group| group.mesh.transformed(&transform)).collect(),
            outer_group_bounds: outer.collect(),
            outer_bounds: data.outer_bounds.transformed(&transform),
            rank: rank([transform.translation.into()]) ^ data.rank,
            style: BuildingStyle::default(),
            doodads: FxHashMap::default(),
            lights: FxHashMap::default(),
            building,
        }
    }

    /// A point of the world in model space, as precise as the building is small.
    pub(crate) fn to_model(&self, point: DVec3) -> Vec3 {
        self.inverse.transform_vector3((point - self.transform.translation.as_dvec3()).as_vec3())
    }

    /// The pool of `group`, if a point of the world is under its surface.
    pub(crate) fn liquid_in(&self, group: &Group, point: Vec3) -> Option<InLiquid> {
        let pool = group.pool.as_ref()?;
        let local = self.inverse.transform_point3(point);
        let height = pool.liquid.surface((local.truncate() - pool.corner) / CELL_SIZE as f32)?;
        let surface = self.transform.transform_point3(local.with_z(height)).z;
        InLiquid::covering(pool.liquid.kind, surface, point)
    }

    /// The first pool that holds a point of the world. A pool goes no deeper than its group.
    pub(crate) fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        let data = self.building.data();
        data.groups_with_pools.iter().find_map(|&index| {
            let bounds = self.groups[index];
            let is_below_group = !bounds.is_empty() && point.z < bounds.min.z;
            if is_below_group { None } else { self.liquid_in(&data.desc.groups[index], point) }
        })
    }
}
