//! How a map is cut into pixels, pictures and shares.
//!
//! One grid of pixels covers the whole map, counted east and south from its north-west corner.

use std::{collections::BTreeSet, ops::RangeInclusive, str::FromStr};

use benilla::{
    Bounds,
    glam::{DVec2, IVec2, UVec2, ivec2, uvec2},
    math::{
        glow::DOWNSCALE,
        grid::{HALF_EXTENT, TILE_SIZE, TILES_PER_MAP, TileId},
    },
};

/// The zoom at which a picture is one of the game's tiles. At 0 it is the whole map.
pub const MAX_ZOOM: u32 = TILES_PER_MAP.ilog2();
/// Pixels drawn around a picture and thrown away, so that its glow takes in its neighbours.
const GLOW_PADDING: u32 = 32;
/// The longest side that is drawn at once. Every device allows it.
const MAX_FRAME: u32 = 2048;
/// How far past a frame's edge, in yards, a light can stand and still reach into it.
const LIGHT_MARGIN: f64 = 100.0;
/// Rows that are drawn together. More would load each tile less often, and hold more at once.
const BLOCK_ROWS: u32 = 4;
/// Tiles smaller than this many paddings share a frame, which would otherwise be mostly padding.
const SMALL_TILE_PADDINGS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Pixels along the side of a tile.
    pub tile_size: u32,
    padding: u32,
}

/// A part of a tile that is drawn at once.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Where the part starts in its tile.
    pub offset: UVec2,
    pub size: UVec2,
    /// Where the part starts in the frame, which is larger.
    pub inset: UVec2,
    /// The world (x, y) of the frame's middle.
    pub center: DVec2,
}

/// A rectangle of tiles, or of the pictures of any one zoom.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub columns: RangeInclusive<u32>,
    pub rows: RangeInclusive<u32>,
}

impl Grid {
    pub fn new(tile_size: u32, glow: bool) -> Self {
        Self { tile_size, padding: if glow { GLOW_PADDING } else { 0 } }
    }

    pub fn yards_per_pixel(self) -> f64 {
        TILE_SIZE / f64::from(self.tile_size)
    }

    /// The world (x, y) of a point of the grid.
    pub fn world(self, pixel: IVec2) -> DVec2 {
        HALF_EXTENT - ivec2(pixel.y, pixel.x).as_dvec2() * self.yards_per_pixel()
    }

    /// Whether a block is a square of tiles that is drawn as one frame.
    fn shares_frames(self) -> bool {
        self.tile_size < SMALL_TILE_PADDINGS * self.padding
    }

    /// The tiles that are drawn with the same ones loaded as `tile` is, whatever the share.
    pub fn block(self, tile: TileId) -> Area {
        let span = |at: u32, length: u32| at / length * length..=at / length * length + length - 1;
        let columns = if self.shares_frames() { BLOCK_ROWS } else { 1 };
        Area { columns: span(tile.column(), columns), rows: span(tile.row(), BLOCK_ROWS) }
    }

    /// The side of every frame. It has room for a piece wherever that falls on the blur's grid.
    pub fn frame_side(self) -> u32 {
        if self.shares_frames() {
            return BLOCK_ROWS * self.tile_size + 2 * self.padding;
        }
        let piece = self.piece_side();
        let slack =
            if (piece | self.tile_size).is_multiple_of(DOWNSCALE) { 0 } else { DOWNSCALE - 1 };
        (piece + slack).next_multiple_of(DOWNSCALE) + 2 * self.padding
    }

    fn piece_side(self) -> u32 {
        let most = MAX_FRAME - 2 * self.padding - DOWNSCALE;
        self.tile_size.div_ceil(self.tile_size.div_ceil(most))
    }

    /// The pieces of a tile. Their frames start on multiples of the blur's texel.
    pub fn pieces(self, tile: TileId) -> Vec<Piece> {
        let starts = || (0..self.tile_size).step_by(self.piece_side() as usize);
        let piece = |offset: UVec2| {
            let start = uvec2(tile.column(), tile.row()) * self.tile_size + offset;
            let step = if self.shares_frames() { BLOCK_ROWS * self.tile_size } else { DOWNSCALE };
            let inset = start % step + self.padding;
            let middle = start.as_ivec2() - inset.as_ivec2() + (self.frame_side() / 2) as i32;
            let size = (self.tile_size - offset).min(UVec2::splat(self.piece_side()));
            Piece { offset, size, inset, center: self.world(middle) }
        };
        starts().flat_map(|y| starts().map(move |x| uvec2(x, y))).map(piece).collect()
    }

    /// The tiles whose ground, objects or lights can show in the frames of `area`.
    pub fn around(self, area: Area) -> Area {
        let yards = f64::from(self.padding + 2 * DOWNSCALE) * self.yards_per_pixel() + LIGHT_MARGIN;
        let reach = (yards / TILE_SIZE).ceil() as u32;
        let grow =
            |span: RangeInclusive<u32>| span.start().saturating_sub(reach)..=span.end() + reach;
        Area { columns: grow(area.columns), rows: grow(area.rows) }
    }
}

impl Area {
    /// The smallest area that holds these tiles, if there are any.
    pub fn of(tiles: &[TileId]) -> Option<Self> {
        let span = |of: fn(TileId) -> u32| {
            let values = tiles.iter().copied().map(of);
            Some(values.clone().min()?..=values.max()?)
        };
        Some(Self { columns: span(TileId::column)?, rows: span(TileId::row)? })
    }

    pub fn tiles(self) -> impl Iterator<Item = TileId> {
        let row =
            move |row| self.columns.clone().filter_map(move |column| TileId::new(column, row));
        self.rows.flat_map(row)
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> UVec2 {
        uvec2(*self.columns.end(), *self.rows.end()) - self.start() + 1
    }

    /// The first column and row.
    pub fn start(&self) -> UVec2 {
        uvec2(*self.columns.start(), *self.rows.start())
    }
}

/// Orders tiles block by block, so that one block shares most of its surroundings with the next.
fn drawing_order(tile: TileId) -> (u32, u32) {
    (tile.row() / BLOCK_ROWS, tile.column())
}

/// The column and row of each picture of `zoom` that shows any of `tiles`.
pub fn pictures(tiles: &[TileId], zoom: u32) -> BTreeSet<[u32; 2]> {
    let above = |tile: &TileId| [tile.column(), tile.row()].map(|at| at >> (MAX_ZOOM - zoom));
    tiles.iter().map(above).collect()
}

/// The tiles that a box stands on.
pub fn tiles_under(bounds: Bounds) -> Vec<TileId> {
    let min = bounds.min.truncate().as_dvec2();
    let max = bounds.max.truncate().as_dvec2();
    let touches = |corner: DVec2| min.cmplt(corner).all() && max.cmpgt(corner - TILE_SIZE).all();
    TileId::all().filter(|tile| touches(tile.corner())).collect()
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// The name of the shard's note in an export, such as `2-of-8`.
    pub fn file_name(self) -> String {
        format!("{}-of-{}", self.index, self.count)
    }

    /// The shard whose note has this name.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let shard: Self = name.replace("-of-", "/").parse().ok()?;
        (shard.file_name() == name).then_some(shard)
    }

    /// The shard's tiles, which are neighbours, in the order to draw them.
    pub fn share(self, tiles: &[TileId]) -> Vec<TileId> {
        let mut tiles = tiles.to_vec();
        tiles.sort_by_key(|&tile| drawing_order(tile));
        let cut = |at: u32| (tiles.len() as u64 * u64::from(at) / u64::from(self.count)) as usize;
        tiles[cut(self.index - 1)..cut(self.index)].to_vec()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected I/N, with I from 1 to N";
        let (index, count) = text.split_once('/').ok_or(EXPECTED)?;
        let index = index.parse().map_err(|_| EXPECTED)?;
        let count = count.parse().map_err(|_| EXPECTED)?;
        if !(1..=count).contains(&index) {
            return Err(EXPECTED);
        }
        Ok(Self { index, count })
    }
}

#[cfg(test)]
mod tests {
    use benilla::limits::IMAGE_SIDE;

    use super::*;

    #[test]
    fn pieces_cover_their_tile_and_are_padded_on_the_blur_grid_at_every_size() {
        for (size, column) in (16..=IMAGE_SIDE).flat_map(|size| (0..4).map(move |at| (size, at))) {
            let grid = Grid::new(size, true);
            let tile = TileId::new(column, 63 - column).unwrap();
            let pieces = grid.pieces(tile);
            let side = grid.frame_side();
            assert!(side <= MAX_FRAME && side.is_multiple_of(4));
            assert_eq!(pieces.iter().map(|p| p.size.element_product()).sum::<u32>(), size * size);
            for Piece { offset, size: part, inset, .. } in pieces {
                assert!(inset.min_element() >= 32 && (inset + part).max_element() + 32 <= side);
                let start = uvec2(tile.column(), tile.row()) * size + offset;
                assert_eq!(start % 4, inset % 4);
            }
        }
    }

    #[test]
    fn small_tiles_draw_at_most_four_times_their_own_pixels() {
        for size in 16..256 {
            let grid = Grid::new(size, true);
            let tiles: Vec<_> = grid.block(TileId::new(9, 9).unwrap()).tiles().collect();
            let mut frames: Vec<_> =
                tiles.iter().map(|&tile| grid.pieces(tile)[0].center).collect();
            frames.dedup();
            let drawn = frames.len() as u32 * grid.frame_side().pow(2);
            assert!(drawn <= 4 * tiles.len() as u32 * size * size, "at size {size}");
        }
    }

    #[test]
    fn shares_hold_each_tile_once_and_differ_by_one_at_most() {
        let tiles: Vec<_> = TileId::all().step_by(97).collect();
        for count in [1, 2, 7, 43, 100] {
            let shares: Vec<_> =
                (1..=count).map(|index| Shard { index, count }.share(&tiles)).collect();
            assert!(shares.iter().all(|share| share.len() <= tiles.len().div_ceil(count as usize)));
            let mut all = shares.concat();
            all.sort();
            assert_eq!(all, tiles);
        }
    }
}
