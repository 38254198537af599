//! Casts a ray at the terrain: across its tiles, then their chunks, then their cells.

use benilla_math::grid::{
    CELL_SIZE, CELLS_PER_CHUNK, CHUNKS_PER_TILE, ChunkId, HALF_EXTENT, TILES_PER_MAP, TileId,
};
use benilla_math::terrain::cell_triangles;
use benilla_math::water::Liquid as LiquidKind;
use glam::{UVec2, Vec3Swizzles};

use crate::geometry::face::{Face, FaceKinds, GridVertex, RayHit, TerrainFace};
use crate::geometry::grid_ray::{GridRay, Interval, Squares};
use crate::geometry::ray::Ray;
use crate::limits;
use crate::terrain::Terrain;
use crate::tile::Tile;

const TILES: Squares = Squares {
    first: UVec2::ZERO,
    count: UVec2::splat(TILES_PER_MAP),
    side: CHUNKS_PER_TILE * CELLS_PER_CHUNK,
};

/// The nearest accepted triangle along `ray`.
pub(super) fn raycast<'a>(
    terrain: &Terrain,
    ray: &Ray,
    kinds: FaceKinds,
    accept: &impl Fn(&Face) -> bool,
) -> Option<RayHit<'a>> {
    if !kinds.ground && !kinds.liquids {
        return None;
    }
    let origin = ray.origin().as_dvec3();
    let direction = ray.direction().as_dvec3();
    let grid = GridRay::new(
        ((HALF_EXTENT - origin.yx()) / CELL_SIZE).extend(origin.z),
        (-direction.yx() / CELL_SIZE).extend(direction.z),
    );
    let whole = grid.between_heights(ray.interval(), -limits::COORDINATE, limits::COORDINATE)?;
    let mut search = TerrainSearch { ray, grid, kinds, accept, nearest: None };
    let mut far = ray.far;
    grid.walk(whole, TILES, &mut far, |place, interval, far| {
        if let Some(tile) = TileId::new(place.x, place.y).and_then(|id| terrain.tiles.get(&id)) {
            search.cross_tile(tile, place, interval, far);
        }
    });
    search.nearest
}

struct TerrainSearch<'a, 'r, F> {
    ray: &'r Ray,
    grid: GridRay,
    kinds: FaceKinds,
    accept: &'r F,
    nearest: Option<RayHit<'a>>,
}

impl<F: Fn(&Face) -> bool> TerrainSearch<'_, '_, F> {
    fn cross_tile(&mut self, tile: &Tile, place: UVec2, interval: Interval, far: &mut f32) {
        let grid = self.grid;
        let bounds = tile.bounds();
        let Some(interval) = grid.between_heights(interval, bounds.min.z, bounds.max.z) else {
            return;
        };
        let count = UVec2::splat(CHUNKS_PER_TILE);
        let chunks = Squares { first: place * count, count, side: CELLS_PER_CHUNK };
        let has_liquids = self.kinds.liquids && !tile.wet_chunks().is_empty();
        grid.walk(interval, chunks, far, |place, interval, far| {
            let Some(id) = ChunkId::new(place.x, place.y) else { return };
            if self.kinds.ground {
                self.cross_ground(tile, id, interval, far);
            }
            if has_liquids {
                self.cross_liquids(tile, id, interval, far);
            }
        });
    }

    fn cross_ground(&mut self, tile: &Tile, id: ChunkId, interval: Interval, far: &mut f32) {
        let grid = self.grid;
        let summary = &tile.summaries()[usize::from(id.number())];
        let ground = summary.ground;
        if let Some(interval) = grid.between_heights(interval, ground.min.z, ground.max.z)
            && let Some(welded) = tile.get(id)
        {
            grid.walk(interval, cells_of(id), far, |place, interval, far| {
                let cell = place % CELLS_PER_CHUNK;
                let triangles = cell_triangles(cell.y, cell.x);
                let [[middle, a, b], _, [_, c, d], _] = triangles;
                let heights = [middle, a, b, c, d].map(|index| welded.welded[usize::from(index)]);
                if self.passes_through(interval, &heights)
                    && !summary.holes.contains(cell.y, cell.x)
                {
                    for indices in triangles {
                        let corners = indices.map(|index| GridVertex::of_ground(welded, index));
                        self.test(id, None, corners, far);
                    }
                }
            });
        }
    }

    fn cross_liquids(&mut self, tile: &Tile, id: ChunkId, interval: Interval, far: &mut f32) {
        let grid = self.grid;
        let Some(welded) = tile.get(id) else { return };
        for liquid in &welded.chunk.liquids {
            grid.walk(interval, cells_of(id), far, |place, interval, far| {
                for indices in liquid.triangles_of_cell(place % CELLS_PER_CHUNK) {
                    let heights = indices.map(|index| liquid.points[index as usize].height);
                    if self.passes_through(interval, &heights) {
                        let corners = indices.map(|index| GridVertex::of_liquid(liquid, index));
                        self.test(id, Some(liquid.kind), corners, far);
                    }
                }
            });
        }
    }

    /// Whether an interval of the ray comes within the range of some heights.
    #[inline]
    fn passes_through(&self, interval: Interval, heights: &[f32]) -> bool {
        let low = heights.iter().copied().fold(f32::MAX, f32::min);
        let high = heights.iter().copied().fold(f32::MIN, f32::max);
        self.grid.between_heights(interval, low, high).is_some()
    }

    fn test(
        &mut self,
        chunk: ChunkId,
        liquid: Option<LiquidKind>,
        corners: [GridVertex; 3],
        far: &mut f32,
    ) {
        let face = Face::Terrain(TerrainFace { chunk, liquid, corners });
        if let Some(intersection) = self.ray.intersect(face.corners_from(self.ray.origin()))
            && intersection.distance <= *far
            && (self.accept)(&face)
        {
            *far = intersection.distance;
            self.nearest = Some(RayHit { face, intersection });
        }
    }
}

fn cells_of(chunk: ChunkId) -> Squares {
    let count = UVec2::splat(CELLS_PER_CHUNK);
    Squares { first: UVec2::new(chunk.column(), chunk.row()) * count, count, side: 1 }
}
