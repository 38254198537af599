//! Loads the models that grow on each kind of ground.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use benilla_scene::{ClutterSet, Model};

use super::{cache::CachedValue, models::ModelLoader, reader::ReportingReader};
use crate::{
    Name, Warning,
    convert::model::empty_model,
    ground_effects::{DoodadSlot, GroundEffectTables},
};

#[derive(Debug)]
pub(super) struct ClutterLoader {
    reader: Arc<ReportingReader>,
    models: Arc<ModelLoader>,
    tables: CachedValue<Arc<GroundEffectTables>>,
    /// Fills a slot whose model cannot be had. Emptying the slot would move the chunk's other tufts.
    invisible: Model,
    is_off: AtomicBool,
}

impl ClutterLoader {
    pub fn new(reader: Arc<ReportingReader>, models: Arc<ModelLoader>) -> Self {
        Self {
            reader,
            models,
            tables: CachedValue::default(),
            invisible: empty_model(),
            is_off: AtomicBool::new(false),
        }
    }

    /// Makes every later [`set`](Self::set) find nothing, and read no file.
    pub fn turn_off(&self) {
        self.is_off.store(true, Ordering::Relaxed);
    }

    /// Forgets the tables that depend on a file.
    pub fn forget_file(&self, name: &Name) {
        self.tables.forget_file(name);
    }

    /// What grows on a layer with this effect id, if the tables list it.
    pub fn set(&self, effect_id: u32) -> Option<ClutterSet> {
        if self.is_off.load(Ordering::Relaxed) {
            return None;
        }
        let row = self.reader.or_report(self.tables()?.effect(effect_id))??;
        let models = row.slots.map(|slot| match slot {
            DoodadSlot::Empty => None,
            DoodadSlot::Unlisted => Some(self.invisible.clone()),
            DoodadSlot::Model(name) => Some(self.model(name)),
        });
        Some(ClutterSet { models, tufts_per_cell: row.tufts_per_cell })
    }

    fn tables(&self) -> Option<Arc<GroundEffectTables>> {
        let open =
            || self.reader.or_report(GroundEffectTables::open(&self.reader.files))?.map(Arc::new);
        self.tables.get(&(), open)
    }

    fn model(&self, name: Name) -> Model {
        if let Some(model) = self.models.find(&name) {
            return model;
        }
        // A model that is there and damaged has been reported as an error.
        if let Ok(false) = self.reader.files.contains(&name) {
            self.reader.warn(Warning::MissingTuft(name));
        }
        self.invisible.clone()
    }
}
