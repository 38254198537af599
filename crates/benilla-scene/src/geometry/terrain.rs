//! Finds the terrain's triangles in a box. Its grid is its index.

use benilla_math::grid::{
    CELLS_PER_CHUNK, CHUNK_SIZE, CHUNKS_PER_MAP, CHUNKS_PER_TILE, ChunkId, HALF_EXTENT, TileId,
};
use benilla_math::terrain::cell_triangles;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::bounds::Bounds;
use crate::geometry::face::{FaceKinds, GridVertex, TerrainFace};
use crate::terrain::Terrain;
use crate::tile::{Tile, WeldedChunk};

/// Yards that cover the rounding of positions at the map's edge, and the welding of heights.
const SLACK: f32 = 0.05;

/// Visits at least the triangles that touch `area`: tile by tile, chunk by chunk, and in each
/// chunk the ground before the liquids.
pub(super) fn visit_faces(
    terrain: &Terrain,
    area: Bounds,
    kinds: FaceKinds,
    mut visit: impl FnMut(TerrainFace),
) {
    for (id, welded) in chunks_near(terrain, area, kinds) {
        let in_chunk = to_chunk_space(id, area.grown(SLACK));
        if kinds.ground {
            let visit = |corners| visit(TerrainFace { chunk: id, liquid: None, corners });
            visit_ground(welded, in_chunk, visit);
        }
        let mut visit_if_near = |liquid, corners: [GridVertex; 3]| {
            let points = corners.map(|corner| corner.half_cells.as_vec2().extend(corner.height));
            if Bounds::of(points).touches(in_chunk) {
                visit(TerrainFace { chunk: id, liquid, corners });
            }
        };
        for liquid in welded.chunk.liquids.iter().filter(|_| kinds.liquids) {
            let vertex = |index| GridVertex::of_liquid(liquid, index);
            for indices in liquid.triangles_in(in_chunk.min.xy() / 2.0, in_chunk.max.xy() / 2.0) {
                visit_if_near(Some(liquid.kind), indices.map(vertex));
            }
        }
    }
}

/// Visits at least the triangles of a chunk's ground that touch `area`, a box in the chunk's space.
#[inline]
fn visit_ground(welded: &WeldedChunk, area: Bounds, mut visit: impl FnMut([GridVertex; 3])) {
    let cell_at = |point: Vec3| (point.xy().as_uvec2() / 2).min(UVec2::splat(CELLS_PER_CHUNK - 1));
    for cell in rectangle(cell_at(area.min), cell_at(area.max)) {
        if welded.chunk.holes.contains(cell.y, cell.x) {
            continue;
        }
        // The cell's diagonals divide its triangles, so each holds the points that are farther from
        // the middle in its own direction than across it.
        let middle = (cell * 2 + 1).as_vec2();
        let low = area.min.xy() - middle;
        let high = area.max.xy() - middle;
        let gap = low.max(-high).max(Vec2::ZERO);
        let is_reached = [-low.x >= gap.y, high.y >= gap.x, high.x >= gap.y, -low.y >= gap.x];
        let triangles = cell_triangles(cell.y, cell.x);
        for (&[a, b, c], _) in triangles.iter().zip(is_reached).filter(|(_, reached)| *reached) {
            let vertex = |index| GridVertex::of_ground(welded, index);
            let corners = [vertex(a), vertex(b), vertex(c)];
            let is_below = corners.iter().all(|corner| corner.height < area.min.z);
            let is_above = corners.iter().all(|corner| corner.height > area.max.z);
            if !is_below && !is_above {
                visit(corners);
            }
        }
    }
}

/// The chunks that may have a triangle of `kinds` in `area`, tile by tile and row by row.
fn chunks_near(
    terrain: &Terrain,
    area: Bounds,
    kinds: FaceKinds,
) -> impl Iterator<Item = (ChunkId, &WeldedChunk)> {
    // Columns and rows count against y and x, so the greatest corner is in the first chunk.
    let first = nearest_chunk(area.max);
    let last = nearest_chunk(area.min);
    tiles_between(terrain, first, last)
        .filter(move |tile| tile.bounds().touches(area))
        .flat_map(move |tile| chunks_between(tile, first, last).map(move |id| (tile, id)))
        .filter_map(move |(tile, id)| {
            let welded = tile.get(id)?;
            let ground = tile.summaries()[usize::from(id.number())].ground;
            let has_ground = kinds.ground && ground.touches(area.grown(SLACK));
            let has_liquid = kinds.liquids && !welded.chunk.liquids.is_empty();
            (has_ground || has_liquid).then_some((id, welded))
        })
}

/// The (column, row) of the map's chunk that is nearest to a point.
fn nearest_chunk(point: Vec3) -> UVec2 {
    let place = (HALF_EXTENT - point.yx().as_dvec2()) / CHUNK_SIZE;
    place.as_uvec2().min(UVec2::splat(CHUNKS_PER_MAP - 1))
}

/// At least the tiles that hold a rectangle of chunks, in map order.
fn tiles_between(terrain: &Terrain, first: UVec2, last: UVec2) -> impl Iterator<Item = &Tile> {
    let tile_at = |chunk: UVec2| TileId::new(chunk.x / CHUNKS_PER_TILE, chunk.y / CHUNKS_PER_TILE);
    let tiles = match (tile_at(first), tile_at(last)) {
        (Some(first), Some(last)) if first <= last => terrain.tiles.range(first..=last),
        _ => Default::default(),
    };
    tiles.map(|(_, tile)| tile)
}

/// The part of a rectangle of chunks that lies in `tile`, row by row.
fn chunks_between(tile: &Tile, first: UVec2, last: UVec2) -> impl Iterator<Item = ChunkId> {
    let tile_first = UVec2::new(tile.id().column(), tile.id().row()) * CHUNKS_PER_TILE;
    let tile_last = tile_first + (CHUNKS_PER_TILE - 1);
    let places = rectangle(first.max(tile_first), last.min(tile_last));
    places.filter_map(|place| ChunkId::new(place.x, place.y))
}

/// Every (column, row) from `first` to `last`, row by row.
fn rectangle(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    let row = move |y| (first.x..last.x + 1).map(move |x| UVec2::new(x, y));
    (first.y..last.y + 1).flat_map(row)
}

/// A box of the world as half-cells east, half-cells south and height, from a chunk's corner.
fn to_chunk_space(chunk: ChunkId, area: Bounds) -> Bounds {
    let half_cells = |point: Vec3| chunk.uv(point.xy().as_dvec2()) * (2 * CELLS_PER_CHUNK) as f32;
    Bounds {
        min: half_cells(area.max).extend(area.min.z),
        max: half_cells(area.min).extend(area.max.z),
    }
}
