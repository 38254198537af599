//! Buildings: groups of batches with vertex colours.

mod desc;
mod group;

use std::sync::OnceLock;

pub use self::desc::{BuildingDesc, Group, GroupBatch, GroupVertex, Pool, Reflection};
pub use self::group::GroupBounds;
use self::group::marked;
use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::model::rank;
use crate::shared::Shared;
use crate::{check, limits};

/// A checked building, to be placed any number of times in any scene. Cloning it is cheap.
///
/// ```
/// use benilla_scene::{Building, BuildingDesc, Group, GroupBatch, GroupVertex, Scene, Texture};
/// use glam::{Affine3A, Vec2, Vec3};
///
/// let vertex = |position| GroupVertex { position, normal: Vec3::Z, uv: Vec2::ZERO, color: [255; 4] };
/// let deck = Group {
///     vertices: vec![vertex(Vec3::ZERO), vertex(Vec3::X * 4.0), vertex(Vec3::Y * 4.0)],
///     indices: vec![0, 1, 2],
///     batches: vec![GroupBatch::new(0..3, Texture::solid([160, 120, 80, 255]))],
///     ..Group::default()
/// };
/// let building = Building::new(BuildingDesc { groups: vec![deck], skybox: None })?;
///
/// let mut scene = Scene::new();
/// scene.add_building(building, Affine3A::from_translation(Vec3::Z * 2.0))?;
/// assert_eq!(scene.floor_height(Vec3::new(1.0, 1.0, 10.0)), Some(2.0));
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Building(pub(crate) Shared<BuildingData>);

/// A building's description, and what has been derived from it.
#[derive(Debug)]
pub struct BuildingData {
    /// The description that the building was made from.
    pub desc: BuildingDesc,
    /// The boxes of each group.
    pub extents: Vec<GroupBounds>,
    /// The box around every mesh and pool, in model space.
    pub bounds: Bounds,
    /// A hash of the building's contents, which breaks ties in sorting alike in every run.
    pub rank: u32,
    /// The box around every group's [outer box](GroupBounds::outer).
    pub(crate) outer_bounds: Bounds,
    /// Whether portals decide which groups show. If not, the building is drawn whole.
    pub(crate) is_culled: bool,
    /// Whether the building has a portal, or a group that is not exterior.
    pub(crate) has_rooms: bool,
    /// Whether any exterior group draws something.
    pub(crate) has_shell: bool,
    pub(crate) groups_with_pools: Vec<usize>,
    group_tree: OnceLock<Bvh>,
    /// One for each group.
    triangle_trees: Vec<TriangleTrees>,
}

/// The trees over a group's triangles. Each is built when a query first needs it, and its items are
/// the places of the triangles' first indices.
#[derive(Debug, Default)]
struct TriangleTrees {
    drawn: OnceLock<Bvh>,
    solid: OnceLock<Bvh>,
    stops_camera: OnceLock<Bvh>,
}

impl BuildingData {
    /// The tree over the groups' outer boxes, whose items are the groups' numbers.
    pub(crate) fn group_tree(&self) -> &Bvh {
        self.group_tree.get_or_init(|| {
            let numbered = self.extents.iter().zip(0..);
            Bvh::new(numbered.map(|(group, number)| BvhItem { number, bounds: group.outer }))
        })
    }

    /// The tree over a group's drawn triangles.
    pub(crate) fn drawn_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        let tree = &self.triangle_trees[group_index].drawn;
        tree.get_or_init(|| group.tree_over(group.drawn_triangles()))
    }

    /// The tree over a group's solid triangles.
    pub(crate) fn solid_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        if group.solid.is_empty() {
            return self.drawn_tree(group_index);
        }
        let tree = &self.triangle_trees[group_index].solid;
        tree.get_or_init(|| group.tree_over(marked(&group.solid)))
    }

    /// The tree over those of a group's triangles that stop the camera.
    pub(crate) fn camera_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        if group.stops_camera.is_empty() {
            return self.solid_tree(group_index);
        }
        let tree = &self.triangle_trees[group_index].stops_camera;
        tree.get_or_init(|| group.tree_over(marked(&group.stops_camera)))
    }

    /// Whether the tree over the drawn triangles of each group has been built.
    #[cfg(test)]
    pub(crate) fn built_triangle_trees(&self) -> Vec<bool> {
        self.triangle_trees.iter().map(|trees| trees.drawn.get().is_some()).collect()
    }
}

impl Building {
    /// Checks and measures a building. It needs no scene, so a loader can do it on another thread.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a vertex, a portal, a fog or a pool is malformed, or if an index or a
    /// batch is out of range. [`Error::Limit`] if a group's mesh or pool is too large, or if there
    /// are too many fogs or corners of portals.
    pub fn new(desc: BuildingDesc) -> Result<Self, Error> {
        let groups = &desc.groups;
        let portals = groups.iter().flat_map(|group| &group.portals);
        let corners: usize = portals.map(|portal| portal.corners.len()).sum();
        check::limit("corners of portals", corners as u64, limits::PORTAL_CORNERS as u64)?;
        groups.iter().try_for_each(|group| group.check(groups.len()))?;
        let extents: Vec<_> = desc.groups.iter().map(Group::measure).collect();
        let boxes = || extents.iter().flat_map(|group| [group.mesh, group.pool]);
        let outer_boxes = extents.iter().map(|group| group.outer);
        let has_pool = |&index: &usize| desc.groups[index].pool.is_some();
        Ok(Self(Shared::new(BuildingData {
            bounds: boxes().fold(Bounds::EMPTY, Bounds::union),
            rank: rank(boxes().map(|bounds| bounds.min)),
            groups_with_pools: (0..desc.groups.len()).filter(has_pool).collect(),
            outer_bounds: outer_boxes.fold(Bounds::EMPTY, Bounds::union),
            is_culled: corners > 0 || groups.iter().any(|group| group.enclosed),
            has_rooms: corners > 0 || !groups.iter().all(Group::is_exterior),
            has_shell: groups.iter().any(|group| group.is_exterior() && !group.batches.is_empty()),
            group_tree: OnceLock::new(),
            triangle_trees: groups.iter().map(|_| TriangleTrees::default()).collect(),
            extents,
            desc,
        })))
    }

    /// Gives the building, and so all its clones, a name. A building that has one keeps it.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.0.set_name(name.into());
        self
    }

    /// The name of the file that the building was loaded from, or the one that a host gave it.
    pub fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The description that the building was made from.
    pub fn desc(&self) -> &BuildingDesc {
        &self.0.desc
    }

    /// The box around the building, in model space.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The building's identity, and what was measured when it was made, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<BuildingData> {
        &self.0
    }

    /// Whether another clone of the building exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }
}
