//! Buildings: groups of batches with vertex colours.

use std::ops::Range;

use benilla_frame::Wrap;
use benilla_math::color::Rgb8;
use benilla_math::grid::CELL_SIZE;
use benilla_math::water::Liquid as LiquidKind;
use benilla_math::wmo::{BlendMode, Surface};
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::liquid::Liquid;
use crate::model::{Model, check_mesh, rank};
use crate::shared::Shared;
use crate::texture::Texture;
use crate::{check, limits};

/// A building, described as plain data. Its lights and doodads go into the scene by themselves.
#[derive(Clone, Debug, Default)]
pub struct BuildingDesc {
    /// Its rooms and outer parts.
    pub groups: Vec<Group>,
    /// Replaces the sky while the eye is inside, if a group [shows it](Group::shows_skybox).
    pub skybox: Option<Model>,
}

/// A room, or an outer part.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Its vertices.
    pub vertices: Vec<GroupVertex>,
    /// Three to a triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// In drawing order.
    pub batches: Vec<GroupBatch>,
    /// Whether it is a room.
    pub interior: bool,
    /// Whether the building's skybox can be seen from it.
    pub shows_skybox: bool,
    /// Its liquid.
    pub pool: Option<Pool>,
    /// The liquid that fills all of it.
    pub flooded: Option<LiquidKind>,
    /// Its fogs. The last whose sphere holds the eye applies.
    pub fogs: Vec<GroupFog>,
}

/// A vertex of a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupVertex {
    /// In model space.
    pub position: Vec3,
    /// Its normal.
    pub normal: Vec3,
    /// Its texture coordinates.
    pub uv: Vec2,
    /// Its baked RGBA; white if there is none.
    pub color: [u8; 4],
}

/// Some of a group's triangles, and how they are drawn.
#[derive(Clone, Debug)]
pub struct GroupBatch {
    /// Places in the group's indices.
    pub indices: Range<u32>,
    /// Its texture.
    pub texture: Texture,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// How it takes light.
    pub surface: Surface,
    /// How it reaches the frame.
    pub blend: BlendMode,
    /// It takes no fog.
    pub unfogged: bool,
    /// Clockwise faces are drawn too.
    pub two_sided: bool,
    /// In a room, it takes the sun as a window does.
    pub window: bool,
    /// What it adds at night.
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
}

/// The liquid of a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// Its grid, with columns along x and rows along y.
    pub liquid: Liquid,
    /// Where its first corner is, in model space.
    pub corner: Vec2,
    /// The colour of a room's water.
    pub color: Rgb8,
    /// Whether its texture drifts.
    pub flows: bool,
}

impl Pool {
    pub(crate) fn point(&self, point: u32) -> Vec3 {
        let at = self.corner + self.liquid.place(point).as_vec2() * CELL_SIZE as f32;
        at.extend(self.liquid.points[point as usize].height)
    }
}

/// A fog of a building's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupFog {
    /// The middle of where it applies, in model space.
    pub center: Vec3,
    /// How far from there it applies. It may be infinite.
    pub radius: f32,
    /// Its colour.
    pub color: Rgb8,
    /// The depth at which it hides everything.
    pub end: f32,
    /// Where it starts, as a fraction of `end`.
    pub start_fraction: f32,
}

/// A checked building, to be placed any number of times in any scene. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Building(pub(crate) Shared<BuildingData>);

#[derive(Debug)]
pub struct BuildingData {
    pub desc: BuildingDesc,
    /// One for each group.
    pub extents: Vec<GroupBounds>,
    pub bounds: Bounds,
    pub has_pools: bool,
    /// Comes from its contents, so that ties are broken alike in every run.
    pub rank: u32,
}

/// The boxes of a group, in model space.
#[derive(Debug)]
pub struct GroupBounds {
    pub mesh: Bounds,
    pub pool: Bounds,
    pub batches: Vec<Bounds>,
}

impl Group {
    fn check(&self) -> Result<(), Error> {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let batches = self.batches.iter().map(|batch| &batch.indices);
        check_mesh("building", positions, &self.indices, batches)?;
        let finite = |fog: &GroupFog| (fog.end * fog.start_fraction).is_finite();
        check::require(self.fogs.iter().all(finite), "building", "a fog is not finite")?;
        self.pool.iter().try_for_each(|pool| {
            let placed = limits::is_position(pool.corner.extend(0.0));
            check::require(placed, "building", "a pool is not at a position")?;
            pool.liquid.check()
        })
    }

    fn extent(&self) -> GroupBounds {
        let around = |batch| Bounds::of(self.triangles(batch).flatten().map(|at| at.position));
        let batches: Vec<_> = self.batches.iter().map(around).collect();
        let wet =
            |pool: &Pool| Bounds::of(pool.liquid.triangles().flatten().map(|p| pool.point(p)));
        GroupBounds {
            mesh: batches.iter().copied().fold(Bounds::EMPTY, Bounds::union),
            pool: self.pool.as_ref().map_or(Bounds::EMPTY, wet),
            batches,
        }
    }

    pub(crate) fn triangles(
        &self,
        batch: &GroupBatch,
    ) -> impl Iterator<Item = [&GroupVertex; 3]> + use<'_> {
        let indices = &self.indices[batch.indices.start as usize..batch.indices.end as usize];
        indices.as_chunks().0.iter().map(|corners| corners.map(|at| &self.vertices[at as usize]))
    }
}

impl Building {
    /// Checks and measures a building. It needs no scene, so a loader can do it on another thread.
    pub fn new(desc: BuildingDesc) -> Result<Self, Error> {
        desc.groups.iter().try_for_each(Group::check)?;
        let extents: Vec<_> = desc.groups.iter().map(Group::extent).collect();
        let boxes = || extents.iter().flat_map(|extent| [extent.mesh, extent.pool]);
        Ok(Self(Shared::new(BuildingData {
            bounds: boxes().fold(Bounds::EMPTY, Bounds::union),
            has_pools: desc.groups.iter().any(|group| group.pool.is_some()),
            rank: rank(boxes().map(|bounds| bounds.min)),
            extents,
            desc,
        })))
    }

    /// What it was made from.
    pub fn desc(&self) -> &BuildingDesc {
        &self.0.desc
    }

    /// The box around it, in model space.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// Its identity, and what was measured when it was made, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<BuildingData> {
        &self.0
    }

    /// Whether another clone exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }
}
