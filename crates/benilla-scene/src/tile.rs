//! A tile: up to 256 chunks, checked and measured.

use benilla_frame::unique;
use benilla_math::grid::{CELLS_PER_CHUNK, CHUNK_SIZE, CHUNKS_PER_TILE, ChunkId, TileId};
use benilla_math::terrain::{Holes, ROW_STRIDE, VERTICES};
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::check;
use crate::chunk::Chunk;
use crate::error::Error;
use crate::frustum::Frustum;

/// Heights this close on a shared vertex are one height, rounded differently.
const WELD_DISTANCE: f32 = 0.01;

/// Chunks are culled in square blocks of this side first.
const BLOCK: u32 = 4;
const BLOCKS_PER_TILE: u32 = CHUNKS_PER_TILE / BLOCK;

/// The chunks of one tile, ready to go into a scene: an ADT in the game's files. Making one does the
/// costly work, and needs no scene, so a loader can do it on another thread.
///
/// ```
/// use benilla_math::grid::TileId;
/// use benilla_scene::{Chunk, Scene, Tile};
///
/// let id = TileId::new(32, 48).unwrap();
/// let tile = Tile::new(id, id.chunks().map(|at| (at, Chunk::flat(80.0))))?;
/// Scene::new().insert_tile(tile);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Debug)]
pub struct Tile {
    id: TileId,
    pub(crate) identity: u64,
    revision: u64,
    /// By chunk number.
    pub(crate) chunks: Vec<Option<WeldedChunk>>,
    /// By chunk number. They are apart from the large chunks, so that culling reads little memory.
    pub(crate) summaries: Vec<ChunkSummary>,
    /// The box around the ground of each block of chunks.
    blocks: Box<[Bounds; BLOCKS_PER_TILE.pow(2) as usize]>,
    /// The chunks that have liquids, with the box around those.
    pub(crate) wet: Vec<(u8, Bounds)>,
    /// The chunks that have clutter, with the box that their tufts fit in.
    cluttered: Vec<(u8, Bounds)>,
    /// A box around all of those boxes.
    clutter_bounds: Bounds,
    bounds: Bounds,
}

/// A chunk in a tile, with its border joined to its neighbours'.
#[derive(Debug)]
pub struct WeldedChunk {
    /// The chunk as it was given.
    pub chunk: Chunk,
    /// The heights that are drawn: the chunk's own, with a neighbour's on a shared border.
    pub welded: [f32; VERTICES],
}

/// What every frame needs of a chunk.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChunkSummary {
    /// The box around the chunk's ground. It is empty if there is no chunk.
    pub ground: Bounds,
    /// The cells that are left out.
    pub holes: Holes,
    /// Tells a planner which parts it must upload again.
    pub revisions: ChunkRevisions,
}

/// A number for each part of a chunk, which is new whenever that part changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChunkRevisions {
    /// The revision of the heights, normals and colours.
    pub mesh: u64,
    /// The revision of the layers and the shadow.
    pub surface: u64,
    /// The revision of the liquids.
    pub liquids: u64,
    /// The revision of the clutter, and of the holes and the shadow under it.
    pub clutter: u64,
}

impl Tile {
    /// The tile `id` with these chunks, which must all lie in it. Any may be missing.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a chunk lies in another tile or is malformed, and [`Error::Limit`] if
    /// one has over four layers or too much clutter.
    pub fn new(
        id: TileId,
        chunks: impl IntoIterator<Item = (ChunkId, Chunk)>,
    ) -> Result<Self, Error> {
        let mut tile = Self::empty(id);
        for (at, chunk) in chunks {
            check::require(at.tile() == id, "tile", "one of its chunks lies in another tile")?;
            chunk.check()?;
            tile.put(at, chunk);
        }
        for at in id.chunks() {
            if let Some(welded) = weld(at, |other| tile.get(other)) {
                tile.set_welded(at, welded);
            }
        }
        Ok(tile)
    }

    /// The tile's place on the map.
    pub fn id(&self) -> TileId {
        self.id
    }

    /// A box around the tile's ground and liquids.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A number that changes whenever one of the tile's chunks does, and that no other tile has.
    /// A tool can compare it with an earlier one to learn whether there is anything to save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The chunks that the tile has, in map order.
    pub fn chunks(&self) -> impl Iterator<Item = (ChunkId, &Chunk)> {
        self.id.chunks().filter_map(|at| Some((at, &self.get(at)?.chunk)))
    }

    /// A number that no other tile has, and that edits do not change, for a planner.
    #[inline]
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// The chunks by their numbers, with the heights that are drawn, for a planner.
    #[inline]
    pub fn welded_chunks(&self) -> &[Option<WeldedChunk>] {
        &self.chunks
    }

    /// What every frame needs of each chunk, by its number, for a planner.
    #[inline]
    pub fn summaries(&self) -> &[ChunkSummary] {
        &self.summaries
    }

    /// The numbers of the chunks that have liquids, with the box around those, for a planner.
    #[inline]
    pub fn wet_chunks(&self) -> &[(u8, Bounds)] {
        &self.wet
    }

    /// The numbers of the chunks whose tufts may be in `frustum`, with the box that those fit in,
    /// for a planner.
    pub fn visible_clutter(&self, frustum: &Frustum) -> impl Iterator<Item = (u8, Bounds)> {
        let candidates = if frustum.sees(self.clutter_bounds) { &self.cluttered[..] } else { &[] };
        candidates.iter().copied().filter(|&(_, bounds)| frustum.sees(bounds))
    }

    pub(crate) fn empty(id: TileId) -> Self {
        Self {
            id,
            identity: unique(),
            revision: unique(),
            chunks: id.chunks().map(|_| None).collect(),
            summaries: id.chunks().map(|_| ChunkSummary::default()).collect(),
            blocks: Box::default(),
            wet: Vec::new(),
            cluttered: Vec::new(),
            clutter_bounds: Bounds::EMPTY,
            bounds: Bounds::EMPTY,
        }
    }

    /// Visits the chunks whose ground is in view.
    #[inline]
    pub fn visible(&self, frustum: &Frustum, mut visit: impl FnMut(ChunkId, &ChunkSummary)) {
        for (&bounds, block) in self.blocks.iter().zip(0..) {
            if !frustum.sees(bounds) {
                continue;
            }
            let first_row = block / BLOCKS_PER_TILE * BLOCK;
            let first_column = block % BLOCKS_PER_TILE * BLOCK;
            for row in first_row..first_row + BLOCK {
                for column in first_column..first_column + BLOCK {
                    let number = row * CHUNKS_PER_TILE + column;
                    let summary = &self.summaries[number as usize];
                    if frustum.sees(summary.ground) {
                        visit(self.id.chunk(number as u8), summary);
                    }
                }
            }
        }
    }

    pub(crate) fn get(&self, at: ChunkId) -> Option<&WeldedChunk> {
        self.chunks[usize::from(at.number())].as_ref().filter(|_| at.tile() == self.id)
    }

    /// Stores a checked chunk, moving only the revisions of what differs from the one it replaces.
    pub(crate) fn put(&mut self, at: ChunkId, chunk: Chunk) {
        let number = at.number();
        let slot = &mut self.chunks[usize::from(number)];
        if slot.as_ref().is_some_and(|old| old.chunk == chunk) {
            return;
        }
        let new = unique();
        self.revision = new;
        let mut revisions = ChunkRevisions { mesh: new, surface: new, liquids: new, clutter: new };
        let mut welded = chunk.heights;
        if let Some(WeldedChunk { chunk: old, welded: old_welded }) = slot.take() {
            let kept = self.summaries[usize::from(number)].revisions;
            if old.heights == chunk.heights
                && old.normals == chunk.normals
                && old.colors == chunk.colors
            {
                revisions.mesh = kept.mesh;
                welded = old_welded;
            }
            if old.layers == chunk.layers
                && old.shadow == chunk.shadow
                && old.whole_maps == chunk.whole_maps
            {
                revisions.surface = kept.surface;
            }
            if old.liquids == chunk.liquids {
                revisions.liquids = kept.liquids;
            }
            if old.clutter == chunk.clutter
                && old.holes == chunk.holes
                && old.shadow == chunk.shadow
            {
                revisions.clutter = kept.clutter;
            }
            self.wet.retain(|(other, _)| *other != number);
            self.cluttered.retain(|(other, _)| *other != number);
        }
        let ground = box_of_heights(at, chunk.heights.into_iter());
        let liquids =
            box_of_heights(at, chunk.liquids.iter().flat_map(|liquid| liquid.wet_heights()));
        if !liquids.is_empty() {
            self.wet.push((number, liquids));
        }
        if let Some(clutter) = &chunk.clutter {
            let tufts = ground.grown(clutter.reach());
            self.cluttered.push((number, tufts));
            self.clutter_bounds = self.clutter_bounds.union(tufts);
        }
        self.summaries[usize::from(number)] =
            ChunkSummary { ground, holes: chunk.holes, revisions };
        *slot = Some(WeldedChunk { chunk, welded });
        let [row, column] = [at.row(), at.column()].map(|index| index % CHUNKS_PER_TILE / BLOCK);
        let block = &mut self.blocks[(row * BLOCKS_PER_TILE + column) as usize];
        *block = block.union(ground);
        self.bounds = self.bounds.union(ground).union(liquids);
    }

    pub(crate) fn set_welded(&mut self, at: ChunkId, welded: [f32; VERTICES]) {
        let slot = self.chunks[usize::from(at.number())].as_mut();
        if let Some(placed) = slot.filter(|placed| placed.welded != welded) {
            placed.welded = welded;
            self.summaries[usize::from(at.number())].revisions.mesh = unique();
        }
    }
}

/// The box over a chunk that holds these heights.
fn box_of_heights(at: ChunkId, heights: impl Iterator<Item = f32>) -> Bounds {
    let mut low = f32::MAX;
    let mut high = f32::MIN;
    for height in heights {
        low = low.min(height);
        high = high.max(height);
    }
    let corner = at.corner().as_vec2();
    let min: Vec3 = (corner - Vec2::splat(CHUNK_SIZE as f32)).extend(low);
    if low <= high { Bounds { min, max: corner.extend(high) } } else { Bounds::EMPTY }
}

/// The heights to draw for the chunk at `at`, if there is one.
///
/// Files store each chunk's heights relative to a base of its own, so neighbours disagree in the
/// last bits and pinholes open. Each border vertex takes its height from the first chunk, in map
/// order, that shares it.
pub(crate) fn weld<'a>(
    at: ChunkId,
    get: impl Fn(ChunkId) -> Option<&'a WeldedChunk>,
) -> Option<[f32; VERTICES]> {
    const LAST: i32 = CELLS_PER_CHUNK as i32;
    let own = &get(at)?.chunk.heights;
    let mut welded = *own;
    let outer = |row: i32, column: i32| (row * ROW_STRIDE as i32 + column) as usize;
    // The earliest neighbour comes last, and so wins.
    for (south, east) in [(0, -1), (-1, 1), (-1, 0), (-1, -1)] {
        let Some(other) = neighbour(at, south, east).and_then(&get) else { continue };
        // The rows, or the columns, that are shared with a neighbour one step along that axis.
        let shared = |step: i32| (step * LAST).max(0)..=(LAST + step * LAST).min(LAST);
        for row in shared(south) {
            for column in shared(east) {
                let theirs = other.chunk.heights[outer(row - south * LAST, column - east * LAST)];
                if (theirs - own[outer(row, column)]).abs() <= WELD_DISTANCE {
                    welded[outer(row, column)] = theirs;
                }
            }
        }
    }
    Some(welded)
}

/// The chunk so many steps south and east of `at`, unless that is off the map.
pub(crate) fn neighbour(at: ChunkId, south: i32, east: i32) -> Option<ChunkId> {
    ChunkId::new(at.column().checked_add_signed(east)?, at.row().checked_add_signed(south)?)
}
