//! Loads each model once, with its textures.

use std::sync::Arc;

use benilla_scene::Model;
use rustc_hash::FxHashMap;

use super::{
    cache::Cache, cube::cube, reader::ReportingReader, skin::SkinFinder, textures::TextureLoader,
};
use crate::{
    Error, Name, Result, Source, Warning,
    convert::{self, model::empty_model, texture::white},
    formats::m2::{M2File, M2Texture, TextureOrigin},
};

/// The game's stand-in for a model.
const ERROR_CUBE: &str = r"Spells\ErrorCube.m2";
/// How deep models are nested: a model, the models that its emitters name, and theirs. Any deeper
/// one is empty.
const LEVELS: usize = 3;

/// What a model has in the slots whose textures it does not name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlotTextures {
    /// The likeliest skins, or stand-ins and a warning.
    Skins,
    /// Stand-ins, with no warning.
    StandIns,
}

#[derive(Debug)]
pub(super) struct ModelLoader {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    pub skins: SkinFinder,
    /// The models of each level of nesting. A model waits only for those of the next level, so
    /// models that name each other neither recurse for ever nor deadlock two threads.
    models: [Cache<Model>; LEVELS],
    /// Models with stand-ins in their slots, for which no skin has been looked for.
    bare_models: Cache<Model>,
    /// Stands in for [`ERROR_CUBE`] where that is missing too.
    cube: Model,
}

impl ModelLoader {
    pub fn new(reader: Arc<ReportingReader>, textures: Arc<TextureLoader>) -> Self {
        Self {
            skins: SkinFinder::new(reader.clone(), textures.clone()),
            models: Default::default(),
            bare_models: Cache::default(),
            cube: cube(textures.stand_ins.opaque(&ERROR_CUBE.into())),
            reader,
            textures,
        }
    }

    /// A model, with no warning if it is missing.
    pub fn find(&self, name: &Name) -> Option<Model> {
        self.find_at(0, name)
    }

    fn find_at(&self, level: usize, name: &Name) -> Option<Model> {
        let Some(models) = self.models.get(level) else {
            return Some(empty_model());
        };
        let name = name.model_file();
        let load = |source: &Source| self.load_at(level, &name, source, SlotTextures::Skins);
        models.get(&name, || self.reader.read(&name, load))
    }

    /// A model whose slots the caller will fill, with no warning if it is missing.
    pub fn find_bare(&self, name: &Name) -> Option<Model> {
        let load = |source: &Source| self.load_with(name, source, SlotTextures::StandIns);
        self.bare_models.get(name, || self.reader.read(name, load))
    }

    /// What is drawn for an M2 or a WMO that could not be loaded.
    pub fn stand_in(&self, name: &Name) -> Model {
        if let Ok(false) = self.reader.files.contains(name) {
            self.reader.warn(Warning::MissingModel(name.clone()));
        }
        self.find(&ERROR_CUBE.into()).unwrap_or_else(|| self.cube.clone())
    }

    /// Makes the model in `source`, without the cache. Its textures are looked for around `name`.
    pub fn load_with(&self, name: &Name, source: &Source, slots: SlotTextures) -> Result<Model> {
        self.load_at(0, name, source, slots)
    }

    fn load_at(
        &self,
        level: usize,
        name: &Name,
        source: &Source,
        slots: SlotTextures,
    ) -> Result<Model> {
        // The game ships some models as stubs of zero bytes, and draws nothing for them.
        if source.bytes().is_empty() {
            return Ok(empty_model().named(name.to_string()));
        }
        let claim = self.reader.meter.claim(source.origin(), source.bytes().len())?;
        let m2 = M2File::parse(source)?;
        // A model lists a skin once, but a damaged one may list it thousands of times.
        let mut skins = FxHashMap::default();
        let load_texture = |listed: &M2Texture| match &listed.origin {
            TextureOrigin::Named(texture) if texture.is_empty() => white(),
            TextureOrigin::Named(texture) => self.textures.get_for(name, texture),
            _ if slots == SlotTextures::StandIns => {
                self.textures.stand_ins.opaque(&format!("{} {}", listed.kind, name.base()).into())
            }
            unnamed => {
                let find = || self.skins.texture(name, unnamed, &m2);
                skins.entry(unnamed.clone()).or_insert_with(find).clone()
            }
        };
        let model =
            convert::model::model(&m2, load_texture, |named| self.find_at(level + 1, named))?;
        let model = self.textures.stand_ins.fit_to_model(model);
        let model = model.map_err(Error::refused(source.origin()))?.named(name.to_string());
        claim.keep_for(model.data().watch());
        if let Err(error) = m2.flaws.check() {
            self.reader.warn(Warning::SkippedPart(error.to_string()));
        }
        Ok(model)
    }

    /// Lets the models that could not be loaded be tried again.
    pub fn forget_failures(&self) {
        self.bare_models.forget_failures();
        self.models.iter().for_each(Cache::forget_failures);
    }

    /// Forgets the models that depend on a file.
    pub fn forget_file(&self, name: &Name) {
        // A model holds those of the levels after its own.
        self.models.iter().rev().for_each(|level| level.forget_file(name));
        self.bare_models.forget_file(name);
    }

    /// Drops the models that nothing else uses.
    pub fn trim(&self) {
        self.bare_models.trim(Model::is_shared);
        for level in &self.models {
            level.trim(Model::is_shared);
        }
    }
}
