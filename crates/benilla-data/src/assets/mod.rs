//! Textures, models and buildings by name.

mod building;
mod cache;
mod cube;
mod skin;
mod stand_in;

use std::{
    cell::RefCell,
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use benilla_scene::{LiquidKind, Model, ModelDesc, Size, Texture};
pub(crate) use building::{Furniture, Wmo};
use cache::Cache;
use skin::CreatureTables;
use stand_in::StandIns;

use crate::{
    Error, Feature, Files, Name, Report, Result, Source, Warning,
    formats::{
        m2::{M2, Paint},
        texture::Image,
        white,
    },
};

/// The game's stand-in for a model.
const ERROR_CUBE: &str = r"Spells\ErrorCube.m2";

/// Loads each texture and model once, for any number of threads.
///
/// What is missing or damaged gets a stand-in, and is named once in a [report](Self::report).
#[derive(Debug)]
pub struct Assets {
    files: Files,
    textures: Cache<Texture>,
    /// With alpha 0, for terrain that has no sheen mask.
    matte: Cache<Texture>,
    models: Cache<Model>,
    wmos: Cache<Arc<Wmo>>,
    /// It has one entry, under the empty name.
    creature_tables: Cache<Arc<CreatureTables>>,
    stand_ins: StandIns,
    cube: Model,
    log: Mutex<Log>,
}

#[derive(Debug, Default)]
struct Log {
    pending: Report,
    said: BTreeSet<String>,
}

/// Nothing that is locked here is ever left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Assets {
    /// An empty cache over these files.
    pub fn new(files: &Files) -> Self {
        let stand_ins = StandIns::new();
        Self {
            files: files.clone(),
            textures: Cache::default(),
            matte: Cache::default(),
            models: Cache::default(),
            wmos: Cache::default(),
            cube: cube::cube(stand_ins.opaque(&ERROR_CUBE.into())),
            creature_tables: Cache::default(),
            stand_ins,
            log: Mutex::default(),
        }
    }

    /// Where it looks.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// A texture, or a muted colour that its name decides.
    pub fn texture(&self, name: impl Into<Name>) -> Texture {
        let name = name.into();
        self.find_texture(&name).unwrap_or_else(|| self.miss(&name, self.stand_ins.opaque(&name)))
    }

    /// A texture that the model or building `owner` names. Mods often keep it beside the owner.
    pub(crate) fn texture_of(&self, owner: &Name, name: &Name) -> Texture {
        let beside = || self.find_texture(owner.sibling(&name.base()));
        self.find_texture(name).or_else(beside).unwrap_or_else(|| self.texture(name))
    }

    /// A texture, with no warning if it is missing.
    pub fn find_texture(&self, name: impl Into<Name>) -> Option<Texture> {
        let name = name.into();
        self.textures.get(&name, || self.decode(&name, |_| ()))
    }

    /// A layer of terrain: its `_s` twin, whose alpha is the sheen mask, or else itself with none.
    pub fn layer(&self, name: &Name) -> Texture {
        let dull =
            |level: &mut Vec<u8>| level.as_chunks_mut::<4>().0.iter_mut().for_each(|t| t[3] = 0);
        let matte = || self.matte.get(name, || self.decode(name, dull));
        let found = self.find_texture(name.with_ending("_s.blp")).or_else(matte);
        found.unwrap_or_else(|| self.miss(name, self.stand_ins.matte(name)))
    }

    fn decode(&self, name: &Name, edit: impl FnMut(&mut Vec<u8>)) -> Option<Texture> {
        let image = Image::open(&self.files, name);
        if image.is_err() && self.is_empty_texture(name) {
            self.warn(Warning::EmptyTexture(name.clone()));
            return None;
        }
        let Image { width, height, mut levels, .. } = self.keep(image)??;
        levels.iter_mut().for_each(edit);
        let texture = Texture::with_levels(Size::new(width, height), levels);
        self.keep(texture.map_err(Error::refused(&name.to_string())))
    }

    fn miss(&self, name: &Name, stand_in: Texture) -> Texture {
        // A damaged one is named by its error.
        if !self.has_texture(name) {
            self.warn(Warning::MissingTexture(name.clone()));
        }
        stand_in
    }

    /// Whether each file that a texture's name may mean has zero bytes, or is absent.
    fn is_empty_texture(&self, name: &Name) -> bool {
        [".blp", ".tga"].into_iter().all(|ending| {
            let file = self.files.read(name.with_ending(ending));
            file.is_ok_and(|file| file.is_none_or(|file| file.bytes().is_empty()))
        })
    }

    fn has_texture(&self, name: &Name) -> bool {
        let has = |ending| self.files.contains(name.with_ending(ending)).unwrap_or(true);
        has(".blp") || has(".tga")
    }

    /// The frames of a liquid's texture that are there.
    pub(crate) fn frames(&self, kind: LiquidKind) -> Vec<Texture> {
        let stem = match kind {
            LiquidKind::River => r"river\lake_a",
            LiquidKind::Ocean => r"ocean\ocean_h",
            LiquidKind::Magma => r"lava\lava",
            LiquidKind::Slime => r"slime\slime",
        };
        let name = |number| Name::from(format!(r"XTextures\{stem}.{number}.blp"));
        let names = (1..=benilla_math::water::FRAMES).map(name);
        let frames: Vec<_> = names.map(|name| self.find_texture(&name).ok_or(name)).collect();
        if let Some(name) = frames.iter().find_map(|frame| frame.as_ref().err()) {
            self.warn(Warning::MissingFrame(name.clone()));
        }
        frames.into_iter().flatten().collect()
    }

    /// A model, or a cube. Names that end in `.mdx` or `.mdl` mean `.m2`.
    pub fn model(&self, name: impl Into<Name>) -> Model {
        let name = model_file(name.into());
        self.find_model(&name).unwrap_or_else(|| self.stand_in(&name))
    }

    /// A model, with no warning if it is missing.
    pub fn find_model(&self, name: impl Into<Name>) -> Option<Model> {
        let name = model_file(name.into());
        self.models.get(&name, || self.read(&name, |source| self.model_from(&name, source)))
    }

    pub(crate) fn model_from(&self, name: &Name, source: &Source) -> Result<Model> {
        // The game ships some models as stubs of zero bytes, and draws nothing for them.
        if source.bytes().is_empty() {
            return Model::new(ModelDesc::default()).map_err(Error::refused(source.origin()));
        }
        let m2 = M2::parse(source)?;
        // A model lists a skin once, but a damaged one may list it thousands of times.
        let skins = RefCell::new(Vec::<(Paint, Texture)>::new());
        let model = m2.model(|paint| match paint {
            Paint::Named(texture) if texture.is_empty() => white(),
            Paint::Named(texture) => self.texture_of(name, texture),
            Paint::Skin(_) | Paint::Other => {
                let mut skins = skins.borrow_mut();
                if let Some((_, skin)) = skins.iter().find(|(known, _)| known == paint) {
                    return skin.clone();
                }
                let skin = self.skin(name, paint, &m2);
                skins.push((paint.clone(), skin.clone()));
                skin
            }
        })?;
        let model = self.stand_ins.fit_to_model(model).map_err(Error::refused(source.origin()))?;
        self.skip(m2.not_drawn());
        if let Some(error) = m2.skipped.get() {
            self.warn(Warning::SkippedPart(error.to_string()));
        }
        Ok(model)
    }

    pub(crate) fn find_wmo(&self, name: &Name) -> Option<Arc<Wmo>> {
        self.wmos
            .get(name, || self.read(name, |source| Wmo::load(self, name, source)).map(Arc::new))
    }

    /// What is drawn for an M2 or a WMO that could not be loaded.
    pub(crate) fn stand_in(&self, name: &Name) -> Model {
        if let Ok(false) = self.files.contains(name) {
            self.warn(Warning::MissingModel(name.clone()));
        }
        self.find_model(ERROR_CUBE).unwrap_or_else(|| self.cube.clone())
    }

    /// Parses a file if it is there. A failure goes into the report.
    pub(crate) fn read<T>(
        &self,
        name: &Name,
        parse: impl FnOnce(&Source) -> Result<T>,
    ) -> Option<T> {
        self.keep(parse(&self.keep(self.files.read(name))??))
    }

    /// Lets go of the textures and models that nothing else uses any longer.
    pub fn trim(&self) {
        // Each kind holds those that follow it.
        self.wmos.trim(|wmo| Arc::strong_count(wmo) > 1 || wmo.building.is_shared());
        self.models.trim(Model::is_shared);
        self.textures.trim(Texture::is_shared);
        self.matte.trim(Texture::is_shared);
    }

    /// What has come up since the last call, in an order that threads do not affect. Nothing is
    /// said twice.
    pub fn report(&self) -> Report {
        let mut report = std::mem::take(&mut lock(&self.log).pending);
        report.warnings.sort();
        report.errors.sort_by_cached_key(Error::to_string);
        report
    }

    pub(crate) fn warn(&self, warning: Warning) {
        let mut log = lock(&self.log);
        if log.is_new(&warning) {
            log.pending.warnings.push(warning);
        }
    }

    pub(crate) fn skip(&self, features: Vec<Feature>) {
        features.into_iter().for_each(|feature| self.warn(Warning::NotDrawn(feature)));
    }

    /// Moves an error into the report.
    pub(crate) fn keep<T>(&self, result: Result<T>) -> Option<T> {
        let report = |error| {
            crate::dependencies::note_error();
            let mut log = lock(&self.log);
            if log.is_new(&error) {
                log.pending.errors.push(error);
            }
        };
        result.map_err(report).ok()
    }
}

impl Log {
    fn is_new(&mut self, message: &impl ToString) -> bool {
        self.said.insert(message.to_string().to_ascii_lowercase().replace('/', "\\"))
    }
}

pub(crate) fn model_file(name: Name) -> Name {
    if name.has_extension("mdx") || name.has_extension("mdl") {
        name.with_ending(".m2")
    } else {
        name
    }
}
