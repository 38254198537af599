//! Where the tufts of a chunk stand.

use core::f32::consts::PI;

use glam::Vec2;

use super::generator::ClutterRng;
use crate::grid::{CELLS_PER_CHUNK, ChunkId};

/// The models that one kind of ground chooses among.
pub const SLOTS: usize = 4;
/// The game's default density, which is its lowest detail level. The other two are 32 and 48.
pub const DEFAULT_DENSITY: u16 = 16;
/// The highest density that the game takes.
pub const MAX_DENSITY: u16 = 256;
/// How far a tuft's scale may be from 1.
pub const SCALE_SPREAD: f32 = 0.1;

/// The tufts in a cell for the number that `GroundEffectTexture` stores, in which 0 means 8.
pub const fn tufts_per_cell(stored: u32) -> u32 {
    if stored == 0 { 8 } else { stored }
}

/// The seed of a chunk's generator.
pub const fn seed(chunk: ChunkId) -> u32 {
    (chunk.row() << 16) + chunk.column()
}

/// One of a chunk's 8 × 8 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkCell {
    /// The cell's row, which counts south from 0.
    pub row: u32,
    /// The cell's column, which counts east from 0.
    pub column: u32,
}

/// What grows in a cell each time that it is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellGrowth {
    /// How many tufts are tried.
    pub tufts: u32,
    /// Which slots name a model. A tuft whose slot is empty is left out.
    pub filled_slots: [bool; SLOTS],
}

/// One plant or pebble of a chunk's clutter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuft {
    /// The cell that the tuft stands in.
    pub cell: ChunkCell,
    /// The slot that names the tuft's model.
    pub slot: usize,
    /// The tuft's map coordinates, which [`ChunkId::point`] turns into a position.
    pub uv: Vec2,
    /// The factor on the model's size.
    pub scale: f32,
    /// The model's turn about z, in radians.
    pub turn: f32,
}

/// Draws the next cell that gets tufts.
fn pick(rng: &mut ClutterRng) -> ChunkCell {
    let column = rng.word() % CELLS_PER_CHUNK;
    let row = rng.word() % CELLS_PER_CHUNK;
    ChunkCell { row, column }
}

/// The cells of a chunk that get tufts. There are `density` of them, counting repeats.
pub fn picks(chunk: ChunkId, density: u16) -> impl Iterator<Item = ChunkCell> {
    let mut rng = ClutterRng::new(seed(chunk));
    (0..density).map(move |_| pick(&mut rng))
}

/// Visits each tuft of a chunk, in the game's order.
///
/// `growth` gives `None` for a cell that is excluded, is a hole, or has no ground effect. All
/// tufts draw from one generator, so a change to one cell moves the tufts of later picks.
pub fn scatter(
    chunk: ChunkId,
    density: u16,
    growth: impl Fn(ChunkCell) -> Option<CellGrowth>,
    mut visit: impl FnMut(Tuft),
) {
    // The game makes every pick before it places a tuft.
    let mut rng = ClutterRng::new(seed(chunk));
    for _ in 0..density {
        pick(&mut rng);
    }
    for (pick_number, cell) in picks(chunk, density).enumerate() {
        let Some(growth) = growth(cell) else { continue };
        for tuft_number in 0..growth.tufts as usize {
            let east = cell.column as f32 + (1.0 + rng.signed()) / 2.0;
            let south = cell.row as f32 + (1.0 + rng.signed()) / 2.0;
            let slot = (pick_number + tuft_number) % SLOTS;
            if !growth.filled_slots[slot] {
                continue;
            }
            let scale = 1.0 + SCALE_SPREAD * rng.signed();
            let turn = PI * rng.signed();
            let uv = Vec2::new(east, south) / CELLS_PER_CHUNK as f32;
            visit(Tuft { cell, slot, uv, scale, turn });
        }
    }
}
