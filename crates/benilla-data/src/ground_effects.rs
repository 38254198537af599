//! The two tables that say which clutter grows on each kind of ground.

use benilla_math::clutter::{self, SLOTS};
use benilla_scene::limits::TUFTS_PER_CELL;
use rustc_hash::FxHashMap;

use crate::{
    Error, Files, Name, Result,
    formats::{
        columns::{ground_effect, ground_effect_doodad},
        dbc::Dbc,
    },
    limits,
};

/// What a slot with no doodad holds.
const EMPTY_SLOT: u32 = u32::MAX;

/// The folder that holds every model of clutter.
const MODEL_FOLDER: &str = r"World\NoDXT\Detail\";

/// One slot of a row of `GroundEffectTexture`.
#[derive(Clone, Debug, Default)]
pub(crate) enum DoodadSlot {
    #[default]
    Empty,
    /// The slot names a row that `GroundEffectDoodad` lacks, as some in the game's own table do.
    Unlisted,
    /// The file of the slot's model.
    Model(Name),
}

/// A row of `GroundEffectTexture`, with its slots looked up.
#[derive(Debug)]
pub(crate) struct GroundEffectRow {
    pub slots: [DoodadSlot; SLOTS],
    pub tufts_per_cell: u32,
}

/// `GroundEffectTexture` and `GroundEffectDoodad`.
#[derive(Debug)]
pub(crate) struct GroundEffectTables {
    effects: Dbc,
    doodads: Dbc,
    /// The index of each row of `effects`, by its id.
    effect_rows: FxHashMap<u32, usize>,
    /// The index of each row of `doodads`, by the number that slots name.
    doodad_rows: FxHashMap<u32, usize>,
}

impl GroundEffectTables {
    /// Reads both tables, if both are there.
    pub fn open(files: &Files) -> Result<Option<Self>> {
        let Some(effects) = Dbc::open(files, "GroundEffectTexture")? else { return Ok(None) };
        let Some(doodads) = Dbc::open(files, "GroundEffectDoodad")? else { return Ok(None) };
        let effects = effects.with_columns(ground_effect::COUNT)?;
        let doodads = doodads.with_columns(ground_effect_doodad::COUNT)?;
        Ok(Some(Self {
            effect_rows: index_rows(&effects, 0)?,
            doodad_rows: index_rows(&doodads, ground_effect_doodad::NUMBER)?,
            effects,
            doodads,
        }))
    }

    /// The row of the effect id in a terrain layer, if the table has one.
    pub fn effect(&self, id: u32) -> Result<Option<GroundEffectRow>> {
        let Some(&index) = self.effect_rows.get(&id) else { return Ok(None) };
        let row = self.effects.row(index);
        let tufts_per_cell = clutter::tufts_per_cell(row.u32(ground_effect::TUFTS_PER_CELL));
        let origin = self.effects.origin();
        Error::limit(origin, "tufts in a cell", tufts_per_cell.into(), TUFTS_PER_CELL as usize)?;

        let mut slots: [DoodadSlot; SLOTS] = Default::default();
        for (column, slot) in (ground_effect::SLOTS..).zip(&mut slots) {
            *slot = self.doodad(row.u32(column))?;
        }
        Ok(Some(GroundEffectRow { slots, tufts_per_cell }))
    }

    fn doodad(&self, number: u32) -> Result<DoodadSlot> {
        if number == EMPTY_SLOT {
            return Ok(DoodadSlot::Empty);
        }
        let Some(&index) = self.doodad_rows.get(&number) else { return Ok(DoodadSlot::Unlisted) };
        let listed = self.doodads.row(index).name(ground_effect_doodad::FILE_NAME)?;
        let file = listed.base().with_ending(".m2");
        Ok(DoodadSlot::Model(Name::from(MODEL_FOLDER).sibling(&file)))
    }
}

/// The index of the first row with each value of a column.
fn index_rows(table: &Dbc, column: usize) -> Result<FxHashMap<u32, usize>> {
    table.limit_rows("rows", limits::GROUND_EFFECT_ROWS)?;
    let mut indices = FxHashMap::default();
    for (index, row) in table.rows().enumerate() {
        indices.entry(row.u32(column)).or_insert(index);
    }
    Ok(indices)
}
