//! Textures, models and buildings by name.

mod body;
mod building;
mod cache;
mod clutter;
mod cube;
mod dress;
mod meter;
mod models;
mod parallel_read;
mod reader;
mod skin;
mod skin_tables;
mod stand_in;
mod textures;

use std::sync::Arc;

use benilla_scene::{ClutterSet, LiquidKind, Model, Texture};
use body::BodyComposer;
use building::BuildingLoader;
pub(crate) use building::{Furniture, Wmo, group_file};
use cache::CachedValue;
pub(crate) use cache::lock;
use clutter::ClutterLoader;
use models::ModelLoader;
use reader::ReportingReader;
pub use skin::Skin;
use textures::TextureLoader;
pub(crate) use textures::liquid_frame_files;

use crate::{
    AnimationTable, Error, Files, Name, Report, Result, Source, UnitTables, Warning, limits,
};

/// Loads each texture and model once, for any number of threads.
///
/// What is missing or damaged gets a stand-in, and is named once in a [report](Self::report).
///
/// ```
/// use benilla_data::{Assets, Files, Warning};
///
/// # let folder = tempfile::tempdir()?;
/// let assets = Assets::new(&Files::open(folder.path())?);
/// let stand_in = assets.model(r"Creature\Wolf\Wolf.m2");
/// assert!(!stand_in.bounds().is_empty());
/// assert!(matches!(assets.report().warnings[..], [Warning::MissingModel(_)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Assets {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    models: Arc<ModelLoader>,
    buildings: BuildingLoader,
    clutter: ClutterLoader,
    bodies: BodyComposer,
    unit_tables: UnitTables,
    animation_table: CachedValue<Arc<AnimationTable>>,
}

impl Assets {
    /// Makes an empty cache of the textures and models in `files`.
    ///
    /// It holds at most [`limits::ASSET_BYTES`].
    pub fn new(files: &Files) -> Self {
        Self::with_limit(files, limits::ASSET_BYTES)
    }

    /// Makes an empty cache that holds at most `bytes`, counted as for [`limits::ASSET_BYTES`].
    ///
    /// What does not fit gets a stand-in and is reported. It is tried again after a
    /// [`trim`](Self::trim).
    pub fn with_limit(files: &Files, bytes: usize) -> Self {
        let reader = Arc::new(ReportingReader::new(files, bytes));
        let textures = Arc::new(TextureLoader::new(reader.clone()));
        let models = Arc::new(ModelLoader::new(reader.clone(), textures.clone()));
        let buildings = BuildingLoader::new(reader.clone(), textures.clone(), models.clone());
        let clutter = ClutterLoader::new(reader.clone(), models.clone());
        let bodies = BodyComposer::new(reader.clone(), textures.clone());
        Self {
            reader,
            textures,
            models,
            buildings,
            clutter,
            bodies,
            unit_tables: UnitTables::new(files),
            animation_table: CachedValue::default(),
        }
    }

    /// The files that assets are loaded from.
    pub fn files(&self) -> &Files {
        &self.reader.files
    }

    /// The tables of creatures, characters and items in those files.
    pub fn unit_tables(&self) -> &UnitTables {
        &self.unit_tables
    }

    /// Loads a texture. If that fails, returns a muted colour that the name decides.
    pub fn texture(&self, name: impl Into<Name>) -> Texture {
        self.textures.get(&name.into())
    }

    /// Loads a texture, with no stand-in and no warning if it is missing.
    pub fn find_texture(&self, name: impl Into<Name>) -> Option<Texture> {
        self.textures.find(&name.into())
    }

    /// Loads a layer of terrain: its `_s` twin, whose alpha is the sheen mask, or else the texture
    /// itself with no sheen.
    pub fn layer(&self, name: &Name) -> Texture {
        self.textures.terrain_layer(name)
    }

    /// Loads a model. If that fails, returns a cube. Names that end in `.mdx` or `.mdl` mean `.m2`.
    pub fn model(&self, name: impl Into<Name>) -> Model {
        let name = name.into().model_file();
        self.models.find(&name).unwrap_or_else(|| self.models.stand_in(&name))
    }

    /// Loads a model, with no stand-in and no warning if it is missing.
    pub fn find_model(&self, name: impl Into<Name>) -> Option<Model> {
        self.models.find(&name.into())
    }

    /// Loads the ground clutter of a terrain layer's effect id, if the game's tables list it.
    ///
    /// A slot whose model is missing gets a model with nothing to draw, so that the other tufts
    /// stay where the game has them.
    pub fn clutter_set(&self, effect_id: u32) -> Option<ClutterSet> {
        self.clutter.set(effect_id)
    }

    /// Makes [`clutter_set`](Self::clutter_set) find nothing from now on.
    pub(crate) fn turn_clutter_off(&self) {
        self.clutter.turn_off();
    }

    /// Makes every later load read its files on the thread that asks.
    pub(crate) fn turn_threads_off(&self) {
        self.buildings.turn_threads_off();
    }

    /// Drops the textures, models and buildings that nothing else uses any longer.
    pub fn trim(&self) {
        // A building holds models and textures, and a model holds textures.
        self.buildings.trim();
        self.models.trim();
        self.bodies.trim();
        self.textures.trim();
        if self.reader.meter.settle() {
            self.buildings.forget_failures();
            self.models.forget_failures();
            self.bodies.forget_failures();
            self.textures.forget_failures();
        }
    }

    /// Looks for a file again, and forgets all that was made of it. What is in a scene stays.
    pub(crate) fn forget_file(&self, name: &Name) {
        self.reader.forget_file(name);
        // Another thread may be loading, so what a thing holds is forgotten before the thing.
        self.textures.forget_file(name);
        self.bodies.forget_file(name);
        self.models.forget_file(name);
        self.buildings.forget_file(name);
        self.clutter.forget_file(name);
    }

    /// Takes the warnings and errors that have come up since the last call, in an order that
    /// threads do not affect. Nothing is reported twice.
    pub fn report(&self) -> Report {
        self.reader.take_report()
    }

    /// The frames of a liquid's texture that are there.
    pub(crate) fn liquid_frames(&self, kind: LiquidKind) -> Vec<Texture> {
        self.textures.liquid_frames(kind)
    }

    /// Makes the building whose root is in `source`, without the cache.
    pub(crate) fn wmo_from(&self, name: &Name, source: &Source) -> Result<Wmo> {
        self.buildings.load(name, source)
    }

    pub(crate) fn has_tried_wmo(&self, name: &Name) -> bool {
        self.buildings.has_tried(name)
    }

    pub(crate) fn find_wmo(&self, name: &Name) -> Option<Arc<Wmo>> {
        self.buildings.find(name)
    }

    /// The doodads of set 0 and of `set`. The first that cannot be read is reported.
    pub(crate) fn furniture<'a>(&self, wmo: &'a Wmo, set: usize) -> Vec<&'a Furniture> {
        self.buildings.furniture(wmo, set)
    }

    /// Loads a model only to report its troubles. Its skins are left to the units that name them.
    pub(crate) fn check_model(&self, name: &Name) {
        if self.models.find_bare(name).is_none() {
            self.stand_in(name);
        }
    }

    /// What is drawn for an M2 or a WMO that could not be loaded.
    pub(crate) fn stand_in(&self, name: &Name) -> Model {
        self.models.stand_in(name)
    }

    /// Parses a file if it is there. A failure goes into the report.
    pub(crate) fn read<T>(
        &self,
        name: &Name,
        parse: impl FnOnce(&Source) -> Result<T>,
    ) -> Option<T> {
        self.reader.read(name, parse)
    }

    /// Reads a file, or takes the one that has been [read ahead](Self::read_ahead).
    pub(crate) fn require(&self, name: &Name) -> Result<Source> {
        self.reader.source(name)?.map_or_else(|| self.files().require(name), Ok)
    }

    /// Reads a file, lets `look` see it, and keeps it for its next use. Nothing is reported.
    pub(crate) fn read_ahead<T>(&self, name: &Name, look: impl FnOnce(&Source) -> T) -> Option<T> {
        self.reader.read_ahead(name, look)
    }

    /// Drops the files that were read ahead and not used.
    pub(crate) fn forget_read_ahead(&self) {
        self.reader.forget_read_ahead();
    }

    pub(crate) fn warn(&self, warning: Warning) {
        self.reader.warn(warning);
    }

    pub(crate) fn report_error(&self, error: Error) {
        self.reader.report_error(error);
    }

    /// Adds the warnings and errors of another load to the next report.
    pub(crate) fn add_report(&self, report: Report) {
        report.warnings.into_iter().for_each(|warning| self.warn(warning));
        report.errors.into_iter().for_each(|error| self.report_error(error));
    }

    /// Returns the value, or moves the error into the report.
    pub(crate) fn or_report<T>(&self, result: Result<T>) -> Option<T> {
        self.reader.or_report(result)
    }
}
