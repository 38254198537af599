//! Open game files, and what can be loaded from them.

use std::path::Path;

use benilla::{
    data::{self, Assets, Files, MapEntry, NamePattern, Warning},
    math::unit::Character,
};
use benilla_viewer::LoadedScene;
use wasm_bindgen::prelude::*;

use crate::{
    failure::{Code, Failure, Result},
    storage::{Folder, FolderStorage},
    values::{Sex, from_js, to_js},
};

/// A scene for a stage to show.
#[wasm_bindgen]
pub struct Loaded(pub(crate) LoadedScene);

#[wasm_bindgen]
impl Loaded {
    /// Generates the demo.
    pub fn demo() -> Result<Self> {
        Ok(Self(LoadedScene::demo()?))
    }
}

/// A game folder, its `Data` folder, or loose files.
#[wasm_bindgen]
pub struct GameData {
    files: Files,
    maps: Vec<MapEntry>,
}

#[wasm_bindgen]
impl GameData {
    /// Opens a folder that has something to show. Messages call it `name`.
    #[wasm_bindgen(constructor)]
    pub fn new(folder: Folder, name: &str) -> Result<Self> {
        let root = Path::new(name);
        let mut files = Files::open_in(FolderStorage::new(folder, root), root)?;
        let maps = data::maps(&files)?;
        if maps.is_empty() {
            files = files.with_short_paths();
            if data::list_files(&files)?.subjects().next().is_none() {
                return Err(Failure::new(Code::NotGameData, why_empty(&files)));
            }
        }
        Ok(Self { files, maps })
    }

    /// The maps that are there.
    #[wasm_bindgen(unchecked_return_type = "types.MapEntry[]")]
    pub fn maps(&self) -> JsValue {
        to_js(&self.maps)
    }

    /// The names of the models and the buildings, and of the tiles too if there is no map.
    pub fn models(&self) -> Result<Vec<String>> {
        let list = data::list_files(&self.files)?;
        let tiles = NamePattern::new("*.adt");
        let names = list.subjects().filter(|name| self.maps.is_empty() || !tiles.matches(name));
        Ok(names.map(ToString::to_string).collect())
    }

    /// Opens a map, and loads no tile yet.
    pub fn map(&self, name: JsValue) -> Result<Loaded> {
        Ok(self.with_warnings(LoadedScene::map(&self.files, &from_js::<String>("name", name)?)?))
    }

    /// Loads a model, a building or a tile.
    pub fn model(&self, name: JsValue) -> Result<Loaded> {
        Ok(self.with_warnings(LoadedScene::file(&self.files, from_js::<String>("name", name)?)?))
    }

    /// Loads a creature by its id in CreatureDisplayInfo.
    pub fn display(&self, id: JsValue) -> Result<Loaded> {
        Ok(self.with_warnings(LoadedScene::display(&self.files, from_js("display", id)?)?))
    }

    /// Loads a player's character.
    pub fn character(&self, race: JsValue, sex: JsValue) -> Result<Loaded> {
        let race: String = from_js("race", race)?;
        let Sex(sex) = from_js("sex", sex)?;
        let race = Assets::new(&self.files).unit_tables().race(&race)?;
        Ok(self.with_warnings(LoadedScene::character(&self.files, &Character::new(race, sex))?))
    }
}

impl GameData {
    /// Adds the folder's own warnings, such as of an archive that is not read, to the scene's.
    fn with_warnings(&self, mut loaded: LoadedScene) -> Loaded {
        loaded.report.warnings.extend_from_slice(self.files.warnings());
        Loaded(loaded)
    }
}

fn why_empty(files: &Files) -> String {
    let nothing = || format!("there is no map or model in {}", files.summary());
    files.warnings().first().map_or_else(nothing, Warning::to_string)
}
