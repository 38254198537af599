//! The ground clutter of a tile's chunks.

use benilla_math::terrain::MAX_LAYERS;
use benilla_scene::{Clutter, ClutterSet};
use rustc_hash::FxHashMap;

use crate::{Result, formats::adt::Mcnk};

/// Converts the clutter of one tile. A set is loaded when a layer first names it.
pub(super) struct ClutterConverter<Load> {
    load: Load,
    /// The sets that have been asked for so far, by their effect ids.
    sets: FxHashMap<u32, Option<ClutterSet>>,
}

impl<Load: Fn(u32) -> Option<ClutterSet>> ClutterConverter<Load> {
    pub fn new(load: Load) -> Self {
        Self { load, sets: FxHashMap::default() }
    }

    /// The clutter of a chunk, unless none of its layers has a model.
    pub fn clutter(&mut self, mcnk: &Mcnk) -> Result<Option<Clutter>> {
        let mut clutter = Clutter::default();
        let mut set_of_layer = [None; MAX_LAYERS];
        for (layer, set_index) in mcnk.layers()?.iter().zip(&mut set_of_layer) {
            let id = layer.ground_effect;
            if let Some(set) = self.sets.entry(id).or_insert_with(|| (self.load)(id)) {
                *set_index = Some(clutter.sets.len() as u8);
                clutter.sets.push(set.clone());
            }
        }
        if clutter.models().next().is_none() {
            return Ok(None);
        }
        for (row, cells) in clutter.cells.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell =
                    mcnk.header.clutter_layer(row, column).and_then(|layer| set_of_layer[layer]);
            }
        }
        Ok(Some(clutter))
    }
}
