//! Loads each model once, with its textures.

use std::{cell::RefCell, sync::Arc};

use benilla_scene::{Model, ModelDesc, Texture};

use super::{
    cache::Cache, cube::cube, reader::ReportingReader, skin::SkinFinder, textures::TextureLoader,
};
use crate::{
    Error, Name, Result, Source, Warning,
    convert::texture::white,
    formats::m2::{M2, Paint},
};

/// The game's stand-in for a model.
const ERROR_CUBE: &str = r"Spells\ErrorCube.m2";

#[derive(Debug)]
pub(super) struct ModelLoader {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    skins: SkinFinder,
    models: Cache<Model>,
    /// Stands in for [`ERROR_CUBE`] where that is missing too.
    cube: Model,
}

impl ModelLoader {
    pub fn new(reader: Arc<ReportingReader>, textures: Arc<TextureLoader>) -> Self {
        Self {
            skins: SkinFinder::new(reader.clone(), textures.clone()),
            models: Cache::default(),
            cube: cube(textures.stand_ins.opaque(&ERROR_CUBE.into())),
            reader,
            textures,
        }
    }

    /// A model, with no warning if it is missing.
    pub fn find(&self, name: &Name) -> Option<Model> {
        let name = name.model_file();
        self.models.get(&name, || self.reader.read(&name, |source| self.load(&name, source)))
    }

    /// What is drawn for an M2 or a WMO that could not be loaded.
    pub fn stand_in(&self, name: &Name) -> Model {
        if let Ok(false) = self.reader.files.contains(name) {
            self.reader.warn(Warning::MissingModel(name.clone()));
        }
        self.find(&ERROR_CUBE.into()).unwrap_or_else(|| self.cube.clone())
    }

    /// Makes the model in `source`, without the cache. Its textures are looked for around `name`.
    pub fn load(&self, name: &Name, source: &Source) -> Result<Model> {
        // The game ships some models as stubs of zero bytes, and draws nothing for them.
        if source.bytes().is_empty() {
            return Model::new(ModelDesc::default()).map_err(Error::refused(source.origin()));
        }
        let m2 = M2::parse(source)?;
        // A model lists a skin once, but a damaged one may list it thousands of times.
        let skins = RefCell::new(Vec::<(Paint, Texture)>::new());
        let model = m2.model(|paint| match paint {
            Paint::Named(texture) if texture.is_empty() => white(),
            Paint::Named(texture) => self.textures.get_for(name, texture),
            Paint::Skin(_) | Paint::Other => {
                let mut skins = skins.borrow_mut();
                if let Some((_, skin)) = skins.iter().find(|(known, _)| known == paint) {
                    return skin.clone();
                }
                let skin = self.skins.texture(name, paint, &m2);
                skins.push((paint.clone(), skin.clone()));
                skin
            }
        })?;
        let model = self.textures.stand_ins.fit_to_model(model);
        let model = model.map_err(Error::refused(source.origin()))?;
        self.reader.warn_not_drawn(m2.not_drawn());
        if let Some(error) = m2.skipped.get() {
            self.reader.warn(Warning::SkippedPart(error.to_string()));
        }
        Ok(model)
    }

    /// Drops the models that nothing else uses.
    pub fn trim(&self) {
        self.models.trim(Model::is_shared);
    }
}
