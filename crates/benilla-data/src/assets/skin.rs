//! The skins of creatures, which their models do not name.

use crate::{
    Files, Name, Result,
    formats::dbc::{Dbc, Row},
};

const MODEL_NAME: usize = 2;
const DISPLAY_MODEL: usize = 1;
const DISPLAY_SKINS: usize = 6;

/// The skin of the first creature that uses `model`, or else a loose file beside it with "skin"
/// in its name.
pub(super) fn find(files: &Files, model: &Name, slot: usize) -> Result<Option<Name>> {
    if let Some(skin) = from_tables(files, model, slot)? {
        return Ok(Some(model.sibling(&skin.with_ending(".blp"))));
    }
    let is_skin = |name: &Name| {
        name.has_extension("blp") && name.to_string().to_ascii_lowercase().contains("skin")
    };
    let skins = files.siblings(model)?.into_iter().filter(is_skin);
    Ok(skins.take(slot + 1).last().map(|skin| model.sibling(&skin)))
}

fn from_tables(files: &Files, model: &Name, slot: usize) -> Result<Option<Name>> {
    let tables =
        Dbc::open(files, "CreatureModelData")?.zip(Dbc::open(files, "CreatureDisplayInfo")?);
    let Some((models, displays)) = tables else { return Ok(None) };
    // A lone file's folders are not the game's.
    let is_model = |row: &Row| {
        row.name(MODEL_NAME).is_ok_and(|name| super::model_file(name).base() == model.base())
    };
    let Some(id) = models.rows().find(is_model).map(|row| row.u32(0)) else { return Ok(None) };
    let display = displays.rows().find(|row| row.u32(DISPLAY_MODEL) == id);
    let skin = display.map(|row| row.name(DISPLAY_SKINS + slot)).transpose()?;
    Ok(skin.filter(|skin| !skin.is_empty()))
}
