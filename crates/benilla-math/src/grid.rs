//! The map's fixed grid of tiles, chunks and cells.
//!
//! Rows run south (towards −x) and columns east (towards −y) at every level. Corners come from
//! integer indices in f64, so that neighbours agree on them exactly.

use glam::{DVec2, Vec2, Vec3};

/// Tiles along one side of a map.
pub const TILES_PER_MAP: u32 = 64;
/// Chunks along one side of a tile.
pub const CHUNKS_PER_TILE: u32 = 16;
/// Chunks along one side of a map.
pub const CHUNKS_PER_MAP: u32 = TILES_PER_MAP * CHUNKS_PER_TILE;
/// Cells along one side of a chunk.
pub const CELLS_PER_CHUNK: u32 = 8;

/// A tile's width in yards.
pub const TILE_SIZE: f64 = 1600.0 / 3.0;
/// A chunk's width in yards.
pub const CHUNK_SIZE: f64 = TILE_SIZE / CHUNKS_PER_TILE as f64;
/// A cell's width in yards.
pub const CELL_SIZE: f64 = CHUNK_SIZE / CELLS_PER_CHUNK as f64;
/// The distance from the map's centre to its edges.
pub const HALF_EXTENT: f64 = TILE_SIZE * (TILES_PER_MAP / 2) as f64;

/// One of a map's 64 × 64 tiles. They order by row, then column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId {
    row: u8,
    column: u8,
}

impl TileId {
    /// The tile of `Map_<column>_<row>.adt`, or `None` off the map.
    pub const fn new(column: u32, row: u32) -> Option<Self> {
        if column < TILES_PER_MAP && row < TILES_PER_MAP {
            Some(Self { row: row as u8, column: column as u8 })
        } else {
            None
        }
    }

    /// The tile under a world (x, y), or `None` off the map.
    pub fn containing(point: DVec2) -> Option<Self> {
        ChunkId::containing(point).map(ChunkId::tile)
    }

    /// Every tile, in the order of [`index`](Self::index).
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..TILES_PER_MAP * TILES_PER_MAP)
            .filter_map(|i| Self::new(i % TILES_PER_MAP, i / TILES_PER_MAP))
    }

    /// The tile's column, which counts east from 0.
    pub const fn column(self) -> u32 {
        self.column as u32
    }

    /// The tile's row, which counts south from 0.
    pub const fn row(self) -> u32 {
        self.row as u32
    }

    /// The tile's entry in a WDT.
    pub const fn index(self) -> usize {
        (TILES_PER_MAP * self.row() + self.column()) as usize
    }

    /// The world (x, y) of the north-west corner, where both are largest.
    pub fn corner(self) -> DVec2 {
        self.chunk(0).corner()
    }

    /// The world (x, y) of the middle.
    pub fn center(self) -> DVec2 {
        self.corner() - TILE_SIZE / 2.0
    }

    /// The chunk numbered `16 · row + column` within this tile.
    pub const fn chunk(self, number: u8) -> ChunkId {
        let side = CHUNKS_PER_TILE as u16;
        ChunkId {
            row: self.row as u16 * side + number as u16 / side,
            column: self.column as u16 * side + number as u16 % side,
        }
    }

    /// The tile's 256 chunks, in file order.
    pub fn chunks(self) -> impl ExactSizeIterator<Item = ChunkId> + Clone {
        (0..=u8::MAX).map(move |number| self.chunk(number))
    }
}

impl core::fmt::Display for TileId {
    /// Writes `column_row`, as in a tile's file name.
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}_{}", self.column, self.row)
    }
}

/// One of a map's 1024 × 1024 chunks. They order by row, then column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId {
    row: u16,
    column: u16,
}

impl ChunkId {
    /// The chunk at these map-wide indices, or `None` off the map.
    pub const fn new(column: u32, row: u32) -> Option<Self> {
        if column < CHUNKS_PER_MAP && row < CHUNKS_PER_MAP {
            Some(Self { row: row as u16, column: column as u16 })
        } else {
            None
        }
    }

    /// The chunk under a world (x, y), or `None` off the map.
    ///
    /// ```
    /// use benilla_math::{glam::dvec2, grid::ChunkId};
    ///
    /// let chunk = ChunkId::containing(dvec2(-8949.95, -132.49)).unwrap();
    /// assert_eq!((chunk.tile().column(), chunk.tile().row(), chunk.number()), (32, 48, 195));
    /// ```
    #[inline]
    pub fn containing(point: DVec2) -> Option<Self> {
        let index = (HALF_EXTENT - point) / CHUNK_SIZE;
        (index.x >= 0.0 && index.y >= 0.0).then(|| Self::new(index.y as u32, index.x as u32))?
    }

    /// The chunk's column, which counts east from the map's edge.
    pub const fn column(self) -> u32 {
        self.column as u32
    }

    /// The chunk's row, which counts south from the map's edge.
    pub const fn row(self) -> u32 {
        self.row as u32
    }

    /// The tile that holds this chunk.
    pub const fn tile(self) -> TileId {
        TileId {
            row: (self.row() / CHUNKS_PER_TILE) as u8,
            column: (self.column() / CHUNKS_PER_TILE) as u8,
        }
    }

    /// `16 · row + column` within its tile.
    pub const fn number(self) -> u8 {
        (self.row() % CHUNKS_PER_TILE * CHUNKS_PER_TILE + self.column() % CHUNKS_PER_TILE) as u8
    }

    /// The world (x, y) of the north-west corner, where both are largest.
    #[inline]
    pub fn corner(self) -> DVec2 {
        self.point(Vec2::ZERO)
    }

    /// The world (x, y) of the middle.
    #[inline]
    pub fn center(self) -> DVec2 {
        self.point(Vec2::splat(0.5))
    }

    /// The world (x, y) at map coordinates `uv`: u runs east and v south, from 0 to 1.
    #[inline]
    pub fn point(self, uv: Vec2) -> DVec2 {
        let index =
            DVec2::new(self.row.into(), self.column.into()) + DVec2::new(uv.y.into(), uv.x.into());
        (f64::from(CHUNKS_PER_MAP / 2) - index) * CHUNK_SIZE
    }

    /// The map coordinates of a world (x, y): the inverse of [`point`](Self::point).
    #[inline]
    pub fn uv(self, point: DVec2) -> Vec2 {
        let offset = ((self.corner() - point) / CHUNK_SIZE).as_vec2();
        Vec2::new(offset.y, offset.x)
    }

    /// The chunk's [`anchor`], given the range of its 145 heights.
    #[inline]
    pub fn anchor(self, lowest: f32, highest: f32) -> Vec3 {
        anchor(self.center().as_vec2(), lowest, highest)
    }
}

/// The centre of the chunk under a world coordinate, on either horizontal axis.
///
/// The grid is symmetric, so a y-up host can snap its own two horizontal axes.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::grid::chunk_center(-132.49), -116.667, epsilon = 1e-3);
/// ```
#[inline]
pub fn chunk_center(coordinate: f32) -> f32 {
    // The half-extent is a whole number of chunks, so adding it would only cost precision.
    (libm::floorf(coordinate / CHUNK_SIZE as f32) + 0.5) * CHUNK_SIZE as f32
}

/// The point from which a chunk chooses its lights: its centre, half-way up its range of heights.
///
/// Take it once per chunk, from a point well `inside`. Border vertices would snap into a neighbour.
#[inline]
pub fn anchor(inside: Vec2, lowest: f32, highest: f32) -> Vec3 {
    Vec3::new(chunk_center(inside.x), chunk_center(inside.y), (lowest + highest) * 0.5)
}
