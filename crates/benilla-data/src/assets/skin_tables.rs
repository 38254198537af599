//! The skins that the creature tables give to each model.

use rustc_hash::FxHashMap;

use crate::{
    Files, Name, Result,
    formats::{
        columns::{creature_display, creature_model},
        dbc::Dbc,
    },
    limits,
};

/// The file of each of a creature's three skins, where it has one.
pub(super) type SkinSet = [Option<Name>; 3];

/// `CreatureModelData` and `CreatureDisplayInfo`, indexed by model. Unlike
/// [`UnitTables`](crate::UnitTables) it takes them in any layout, since it reads so few columns.
#[derive(Debug)]
pub(super) struct SkinTables {
    display_table: Dbc,
    /// The displays that name a skin, in table order, by their model's name without its folders.
    displays: FxHashMap<Name, Vec<CreatureDisplay>>,
}

/// A row of `CreatureDisplayInfo`.
#[derive(Debug)]
pub(super) struct CreatureDisplay {
    pub model: Name,
    /// The display's index in `CreatureDisplayInfo`.
    pub row: usize,
}

impl SkinTables {
    /// Reads both tables, if both are there.
    pub fn open(files: &Files) -> Result<Option<Self>> {
        let Some(model_table) = Dbc::open(files, "CreatureModelData")? else { return Ok(None) };
        let Some(display_table) = Dbc::open(files, "CreatureDisplayInfo")? else { return Ok(None) };
        model_table.limit_rows("rows", limits::CREATURE_ROWS)?;
        display_table.limit_rows("rows", limits::CREATURE_ROWS)?;

        let mut models = FxHashMap::default();
        for row in model_table.rows() {
            if let Ok(path) = row.name(creature_model::PATH) {
                models.entry(row.id()).or_insert(path.model_file());
            }
        }
        let mut tables = Self { display_table, displays: FxHashMap::default() };
        for row in 0..tables.display_table.rows().len() {
            let model = models.get(&tables.display_table.row(row).u32(creature_display::MODEL));
            if let Some(model) = model
                && tables.skins(row).iter().any(Option::is_some)
            {
                let display = CreatureDisplay { model: model.clone(), row };
                tables.displays.entry(model.base()).or_default().push(display);
            }
        }
        Ok(Some(tables))
    }

    /// The file names of a display's skins.
    pub fn skins(&self, row: usize) -> SkinSet {
        std::array::from_fn(|slot| {
            let name = self.display_table.row(row).name(creature_display::SKINS + slot).ok()?;
            (!name.is_empty()).then(|| name.with_ending(".blp"))
        })
    }

    /// A display's id in `CreatureDisplayInfo`.
    pub fn id(&self, display: &CreatureDisplay) -> u32 {
        self.display_table.row(display.row).id()
    }

    /// The skins of a display, in the folder of `neighbour`.
    pub fn skins_beside(&self, display: &CreatureDisplay, neighbour: &Name) -> SkinSet {
        self.skins(display.row).map(|skin| Some(neighbour.sibling(&skin?)))
    }

    /// The displays of `model` that name a skin, in table order.
    pub fn displays_of(&self, files: &Files, model: &Name) -> Vec<&CreatureDisplay> {
        let Some(namesakes) = self.displays.get(&model.base()) else { return Vec::new() };
        let is_own =
            |it: &&CreatureDisplay| it.model == *model || files.is_lone_folder_of(&it.model);
        let mut displays: Vec<_> = namesakes.iter().filter(is_own).collect();
        if displays.is_empty() {
            // A file that was moved is known by its name alone.
            displays = namesakes.iter().collect();
        }
        displays
    }

    /// The sets of skins that `model` may wear, best first.
    pub fn choices(&self, files: &Files, model: &Name) -> Vec<SkinSet> {
        let displays = self.displays_of(files, model);
        // The skins may lie beside the file, or in the folder that the table gives.
        let beside = displays.iter().map(|display| self.skins_beside(display, model));
        let in_the_game = displays.iter().map(|display| self.skins_beside(display, &display.model));
        beside.chain(in_the_game).collect()
    }
}
