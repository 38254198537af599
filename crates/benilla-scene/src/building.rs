//! Buildings: groups of batches with vertex colours.

use std::ops::Range;
use std::sync::OnceLock;

use benilla_frame::Wrap;
use benilla_math::color::Rgb8;
use benilla_math::grid::CELL_SIZE;
use benilla_math::water::Liquid as LiquidKind;
use benilla_math::wmo::{BlendMode, Surface};
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::liquid::Liquid;
use crate::model::{Model, check_mesh, rank};
use crate::shared::Shared;
use crate::texture::Texture;
use crate::{check, limits};

/// A building, described as plain data. Its lights and doodads go into the scene by themselves.
#[derive(Clone, Debug, Default)]
pub struct BuildingDesc {
    /// The building's rooms and outer parts.
    pub groups: Vec<Group>,
    /// A model that replaces the sky while the eye is inside, if a group [shows it](Group::shows_skybox).
    pub skybox: Option<Model>,
}

/// A part of a building that is culled as one: a room, or an outer part.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The vertices of the group's mesh.
    pub vertices: Vec<GroupVertex>,
    /// Places in `vertices`, three to a triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// The group's batches, in drawing order. Triangles that no batch has are ignored.
    pub batches: Vec<GroupBatch>,
    /// Whether the group is a room.
    pub interior: bool,
    /// Whether the building's skybox can be seen from the group.
    pub shows_skybox: bool,
    /// The group's liquid, if it has a surface.
    pub pool: Option<Pool>,
    /// The liquid that fills the whole group.
    pub flooded: Option<LiquidKind>,
    /// The group's own fogs. The last whose sphere holds the eye applies.
    pub fogs: Vec<GroupFog>,
}

/// A vertex of a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupVertex {
    /// The vertex's position, in model space.
    pub position: Vec3,
    /// The vertex's normal, in model space.
    pub normal: Vec3,
    /// The vertex's texture coordinates.
    pub uv: Vec2,
    /// The vertex's baked RGBA, or white if it has none.
    pub color: [u8; 4],
}

/// Some of a group's triangles, and how they are drawn.
#[derive(Clone, Debug)]
pub struct GroupBatch {
    /// The range of the group's indices that the batch draws.
    pub indices: Range<u32>,
    /// The batch's texture.
    pub texture: Texture,
    /// How the texture repeats along u and v.
    pub wrap: [Wrap; 2],
    /// How the batch is lit.
    pub surface: Surface,
    /// How the batch is blended into the frame.
    pub blend: BlendMode,
    /// Whether fog leaves the batch alone.
    pub unfogged: bool,
    /// Whether clockwise faces are drawn too.
    pub two_sided: bool,
    /// Whether the batch, if it is in a room, takes the sun as a window does.
    pub window: bool,
    /// The colour that the batch adds at night.
    pub night_glow: Rgb8,
}

impl GroupBatch {
    /// An opaque batch of an outer wall.
    pub fn new(indices: Range<u32>, texture: Texture) -> Self {
        Self {
            indices,
            texture,
            wrap: Default::default(),
            surface: Surface::Exterior,
            blend: BlendMode::Opaque,
            unfogged: false,
            two_sided: false,
            window: false,
            night_glow: Rgb8::BLACK,
        }
    }

    /// Whether one of the batch's triangles starts at this place in the group's indices.
    pub(crate) fn has_triangle(&self, first_index: u32) -> bool {
        self.indices.contains(&first_index) && (first_index - self.indices.start).is_multiple_of(3)
    }
}

/// The liquid surface in a building's group.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// The pool's grid, with columns along x and rows along y.
    pub liquid: Liquid,
    /// The (x, y) of the grid's first corner, in model space.
    pub corner: Vec2,
    /// The colour of a room's water.
    pub color: Rgb8,
    /// Whether the liquid's texture drifts.
    pub flows: bool,
}

impl Pool {
    /// A corner of the grid, in model space.
    pub(crate) fn point(&self, index: u32) -> Vec3 {
        let place = self.corner + self.liquid.place(index).as_vec2() * CELL_SIZE as f32;
        place.extend(self.liquid.points[index as usize].height)
    }

    /// The box around the wet cells, in model space.
    fn bounds(&self) -> Bounds {
        Bounds::of(self.liquid.triangles().flatten().map(|index| self.point(index)))
    }
}

/// A fog that applies while the eye is in a sphere inside a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupFog {
    /// The sphere's centre, in model space.
    pub center: Vec3,
    /// The sphere's radius, which may be infinite.
    pub radius: f32,
    /// The fog's colour.
    pub color: Rgb8,
    /// The depth at which the fog hides everything.
    pub end: f32,
    /// The depth at which the fog starts, as a fraction of `end`.
    pub start_fraction: f32,
}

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
    pub(crate) groups_with_pools: Vec<usize>,
    group_tree: OnceLock<Bvh>,
    /// One for each group.
    triangle_trees: Vec<OnceLock<Bvh>>,
}

impl BuildingData {
    /// The tree over the groups' meshes, whose items are the groups' numbers.
    pub(crate) fn group_tree(&self) -> &Bvh {
        self.group_tree.get_or_init(|| {
            let numbered = self.extents.iter().zip(0..);
            Bvh::new(numbered.map(|(group, number)| BvhItem { number, bounds: group.mesh }))
        })
    }

    /// The tree over a group's triangles, whose items are the places of their first indices.
    pub(crate) fn triangle_tree(&self, group_index: usize) -> &Bvh {
        self.triangle_trees[group_index].get_or_init(|| {
            let group = &self.desc.groups[group_index];
            let item = |number| BvhItem { number, bounds: group.triangle_bounds(number) };
            Bvh::new(group.drawn_triangles().into_iter().map(item))
        })
    }

    /// Whether the tree of each group has been built.
    #[cfg(test)]
    pub(crate) fn built_triangle_trees(&self) -> Vec<bool> {
        self.triangle_trees.iter().map(|tree| tree.get().is_some()).collect()
    }
}

/// The boxes of a building's group, in model space.
#[derive(Debug)]
pub struct GroupBounds {
    /// The box around all of the group's batches.
    pub mesh: Bounds,
    /// The box around the group's pool. It is empty if there is none.
    pub pool: Bounds,
    /// The box around each batch.
    pub batches: Vec<Bounds>,
}

impl Group {
    fn check(&self) -> Result<(), Error> {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let batches = self.batches.iter().map(|batch| &batch.indices);
        check_mesh("building", positions, &self.indices, batches)?;
        let is_finite = |fog: &GroupFog| (fog.end * fog.start_fraction).is_finite();
        check::require(self.fogs.iter().all(is_finite), "building", "a fog is not finite")?;
        if let Some(pool) = &self.pool {
            let is_placed = limits::is_position(pool.corner.extend(0.0));
            check::require(is_placed, "building", "a pool is not at a position")?;
            pool.liquid.check()?;
        }
        Ok(())
    }

    fn measure(&self) -> GroupBounds {
        let batches: Vec<_> = self.batches.iter().map(|batch| self.batch_bounds(batch)).collect();
        GroupBounds {
            mesh: batches.iter().copied().fold(Bounds::EMPTY, Bounds::union),
            pool: self.pool.as_ref().map_or(Bounds::EMPTY, Pool::bounds),
            batches,
        }
    }

    fn batch_bounds(&self, batch: &GroupBatch) -> Bounds {
        let indices = &self.indices[batch.indices.start as usize..batch.indices.end as usize];
        Bounds::of(indices.iter().map(|&index| self.vertices[index as usize].position))
    }

    /// The vertices of the triangle that starts at a place in the indices.
    #[inline]
    pub(crate) fn triangle(&self, first_index: u32) -> [&GroupVertex; 3] {
        let indices = &self.indices[first_index as usize..][..3];
        std::array::from_fn(|corner| &self.vertices[indices[corner] as usize])
    }

    #[inline]
    pub(crate) fn triangle_bounds(&self, first_index: u32) -> Bounds {
        Bounds::of(self.triangle(first_index).map(|vertex| vertex.position))
    }

    /// Where each triangle that a batch draws starts in the indices. Batches may overlap, but each
    /// triangle is listed once.
    fn drawn_triangles(&self) -> Vec<u32> {
        let mut ranges: Vec<_> = self.batches.iter().map(|batch| batch.indices.clone()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let mut triangles = Vec::new();
        // Batches share triangles only if their starts are equal modulo 3.
        let mut listed_until = [0; 3];
        for range in ranges {
            let listed_until = &mut listed_until[range.start as usize % 3];
            triangles.extend((range.start.max(*listed_until)..range.end).step_by(3));
            *listed_until = range.end.max(*listed_until);
        }
        triangles
    }
}

impl Building {
    /// Checks and measures a building. It needs no scene, so a loader can do it on another thread.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a vertex, a fog or a pool is malformed, or if an index or a batch is
    /// out of range. [`Error::Limit`] if a group's mesh or pool is too large.
    pub fn new(desc: BuildingDesc) -> Result<Self, Error> {
        desc.groups.iter().try_for_each(Group::check)?;
        let extents: Vec<_> = desc.groups.iter().map(Group::measure).collect();
        let boxes = || extents.iter().flat_map(|group| [group.mesh, group.pool]);
        let has_pool = |&index: &usize| desc.groups[index].pool.is_some();
        Ok(Self(Shared::new(BuildingData {
            bounds: boxes().fold(Bounds::EMPTY, Bounds::union),
            rank: rank(boxes().map(|bounds| bounds.min)),
            groups_with_pools: (0..desc.groups.len()).filter(has_pool).collect(),
            group_tree: OnceLock::new(),
            triangle_trees: desc.groups.iter().map(|_| OnceLock::new()).collect(),
            extents,
            desc,
        })))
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
