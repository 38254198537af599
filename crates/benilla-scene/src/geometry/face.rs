//! The triangles that the geometry index answers with.

use benilla_math::grid::{CELL_SIZE, CELLS_PER_CHUNK, ChunkId, HALF_EXTENT};
use benilla_math::terrain::vertex_half_cells;
use benilla_math::water::Liquid as LiquidKind;
use glam::{DVec2, UVec2, Vec3};

use crate::building::{Group, GroupBatch, GroupVertex};
use crate::geometry::ray::Intersection;
use crate::liquid::Liquid;
use crate::placed_building::{BuildingId, PlacedBuilding};
use crate::tile::WeldedChunk;

/// A triangle of a scene, with what it belongs to. Its corners run counter-clockwise.
#[derive(Clone, Copy, Debug)]
pub enum Face<'a> {
    /// A triangle of the ground, or of a liquid on it.
    Terrain(TerrainFace),
    /// A triangle of a placed building.
    Building(BuildingFace<'a>),
}

/// A triangle of a chunk's ground, or of one of its liquids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TerrainFace {
    /// The chunk that has the triangle.
    pub chunk: ChunkId,
    /// The liquid whose surface the triangle is, or `None` for the ground.
    pub liquid: Option<LiquidKind>,
    /// The triangle's corners.
    pub corners: [GridVertex; 3],
}

/// A corner of a [`TerrainFace`], on its chunk's grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridVertex {
    /// Half-cells (east, south) from the chunk's north-west corner.
    pub half_cells: UVec2,
    /// The corner's height in the world, as it is drawn.
    pub height: f32,
}

/// A triangle of one group of a placed building.
#[derive(Clone, Copy, Debug)]
pub struct BuildingFace<'a> {
    /// The handle of the placed building.
    pub id: BuildingId,
    /// The building and its transform.
    pub placed: &'a PlacedBuilding,
    /// The group's place in the building's list.
    pub group_index: usize,
    /// The place of the triangle's first corner in the group's indices.
    pub first_index: u32,
}

/// The nearest triangle along a ray.
#[derive(Clone, Copy, Debug)]
pub struct RayHit<'a> {
    /// The triangle that was hit.
    pub face: Face<'a>,
    /// Where on the ray, and where on the triangle.
    pub intersection: Intersection,
}

impl Face<'_> {
    /// The triangle's corners as offsets from `origin`, which keeps them precise near it.
    #[inline]
    pub fn corners_from(&self, origin: Vec3) -> [Vec3; 3] {
        match self {
            Self::Terrain(face) => face.corners.map(|corner| corner.offset(face.chunk, origin)),
            Self::Building(face) => {
                let transform = &face.placed.transform;
                let origin = origin - Vec3::from(transform.translation);
                face.vertices().map(|vertex| transform.transform_vector3(vertex.position) - origin)
            }
        }
    }
}

impl GridVertex {
    #[inline]
    pub(super) fn of_ground(chunk: &WeldedChunk, index: u16) -> Self {
        Self {
            half_cells: vertex_half_cells(index.into()),
            height: chunk.welded[usize::from(index)],
        }
    }

    #[inline]
    pub(super) fn of_liquid(liquid: &Liquid, index: u32) -> Self {
        Self { half_cells: liquid.place(index) * 2, height: liquid.points[index as usize].height }
    }

    /// Counts half-cells from the map's corner, so that neighbouring chunks agree exactly.
    fn offset(self, chunk: ChunkId, origin: Vec3) -> Vec3 {
        let chunk_corner = UVec2::new(chunk.column(), chunk.row()) * (2 * CELLS_PER_CHUNK);
        let UVec2 { x: east, y: south } = chunk_corner + self.half_cells;
        let point = HALF_EXTENT - DVec2::new(south.into(), east.into()) * (CELL_SIZE / 2.0);
        (point - origin.truncate().as_dvec2()).as_vec2().extend(self.height - origin.z)
    }
}

impl<'a> BuildingFace<'a> {
    /// The group that has the triangle.
    #[inline]
    pub fn group(&self) -> &'a Group {
        &self.placed.building.desc().groups[self.group_index]
    }

    /// The triangle's vertices, in model space.
    #[inline]
    pub fn vertices(&self) -> [&'a GroupVertex; 3] {
        self.group().triangle(self.first_index)
    }

    /// The batches that draw the triangle.
    pub fn batches(&self) -> impl Iterator<Item = &'a GroupBatch> {
        self.group().batches.iter().filter(|batch| batch.has_triangle(self.first_index))
    }
}

/// The kinds of triangle that a query looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceKinds {
    /// The terrain's ground, less its holes.
    pub ground: bool,
    /// The surfaces of the terrain's liquids.
    pub liquids: bool,
    /// Whatever the batches of buildings draw.
    pub buildings: bool,
}

impl FaceKinds {
    /// Every kind of triangle.
    pub const ALL: Self = Self { ground: true, liquids: true, buildings: true };
    /// The triangles of buildings alone.
    pub const BUILDINGS: Self = Self { ground: false, liquids: false, buildings: true };
}
