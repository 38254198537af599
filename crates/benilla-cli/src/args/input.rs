//! What is drawn: the demo, a lone file, a unit or a map.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Result;
use benilla::{
    Scene,
    data::{Assets, DoodadSetChoice, Error, Files, Name, Subject, SubjectOptions},
};
use benilla_viewer::LoadedScene;

use super::{UnitOptions, open_data, require_map, skin::put_on_skin, unit::UnitStanceOptions};
use crate::console;

#[derive(clap::Args)]
pub struct InputOptions {
    /// An .adt, .m2 or .wmo on disk, or its name inside --data [default: the demo]
    #[arg(conflicts_with = "map")]
    file: Option<PathBuf>,
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A map of --data, by name or id. `benilla maps` lists them
    #[arg(long, value_name = "NAME", requires = "data", conflicts_with_all = ["unit", "object"])]
    map: Option<String>,
    /// The doodad set that a .wmo shows besides set 0, by number or name. `benilla info` lists them
    #[arg(long, value_name = "N|NAME")]
    doodad_set: Option<DoodadSetChoice>,
    /// The skin of an .m2 or a --display: a number or a name that `benilla info` lists, or textures'
    /// files with commas between them. For a --character, a number is its skin colour
    #[arg(long, value_name = "SKIN", conflicts_with = "map")]
    skin: Option<String>,
    #[command(flatten)]
    unit: UnitOptions,
    #[command(flatten)]
    stance: UnitStanceOptions,
}

/// A file that the command line names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputFile {
    OnDisk(PathBuf),
    /// A name inside `--data`.
    InGame(Name),
}

impl InputFile {
    /// A file on disk comes before one of the game with the same name.
    pub fn new(file: &Path, has_data: bool) -> Self {
        match file.to_str() {
            Some(name) if has_data && !file.exists() => Self::InGame(name.into()),
            _ => Self::OnDisk(file.to_owned()),
        }
    }

    /// Files among which this one is found, with what it names, and its name there.
    pub fn among(&self, data: &Files) -> (Files, Name) {
        match self {
            Self::InGame(name) => (data.clone(), name.clone()),
            Self::OnDisk(path) => {
                (data.beside(path), path.file_name().unwrap_or_default().as_encoded_bytes().into())
            }
        }
    }
}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InGame(name) => name.fmt(f),
            Self::OnDisk(path) => path.display().fmt(f),
        }
    }
}

impl InputOptions {
    /// The file as it was typed.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Opens `--data`, if it is given.
    pub fn open_data(&self) -> Result<Option<Files>> {
        self.data.as_deref().map(open_data).transpose()
    }

    /// Loads what the options name.
    pub fn open(&self) -> Result<LoadedScene> {
        if self.doodad_set.is_some() && self.file.is_none() {
            return Err(console::usage("--doodad-set is for a .wmo file"));
        }
        let file = self.file().map(|file| InputFile::new(file, self.data.is_some()));
        self.open_with(file.as_ref(), self.open_data()?)
    }

    /// Like [`Self::open`], with these in place of the options' own file and `--data`.
    pub fn open_with(&self, file: Option<&InputFile>, files: Option<Files>) -> Result<LoadedScene> {
        let mut loaded = match (file, files) {
            (Some(file), files) => self.open_file(file, &files.unwrap_or_default())?,
            (None, Some(files)) if self.unit.names_unit() => self.open_unit(&files)?,
            (None, Some(files)) if let Some(display) = self.unit.object => {
                LoadedScene::game_object(&files, display)?
            }
            (None, Some(files)) => {
                LoadedScene::map(&files, require_map(&files, self.map.as_deref())?)?
            }
            (None, None) => LoadedScene::demo()?,
        };
        if let Some(skin) = self.skin.as_deref().filter(|_| self.skin_color().is_none()) {
            let id = loaded.skinned_model();
            let (Some(id), Some((files, name))) = (id, &loaded.model_file) else {
                return Err(console::usage("--skin is for an .m2, a --display or a --character"));
            };
            put_on_skin(&mut loaded.scene, id, name, files, skin, &mut loaded.report)?;
        }
        Ok(loaded)
    }

    /// Brings the items of a unit, if that is what was loaded, in line with the sequence it plays.
    pub fn follow_playback(&self, loaded: &mut LoadedScene) -> Result<()> {
        Ok(loaded.follow_playback(self.stance.sheath)?)
    }

    fn open_unit(&self, files: &Files) -> Result<LoadedScene> {
        let assets = Assets::new(files);
        let mut scene = Scene::new();
        let mut unit = self.unit.add(&mut scene, &assets, self.skin_color())?;
        self.stance.apply(&mut unit, &mut scene, &assets)?;
        Ok(LoadedScene::of_unit(scene, unit, files, assets.report())?)
    }

    /// The number that `--skin` gives to a `--character`.
    fn skin_color(&self) -> Option<u32> {
        self.skin.as_deref()?.parse().ok().filter(|_| self.unit.names_character())
    }

    fn open_file(&self, file: &InputFile, files: &Files) -> Result<LoadedScene> {
        let options = SubjectOptions { doodad_set: self.doodad_set.clone() };
        let mut scene = Scene::new();
        let subject = match file {
            InputFile::InGame(name) => Subject::from_files_with(&mut scene, name, files, &options),
            InputFile::OnDisk(path) => Subject::from_disk_with(&mut scene, path, files, &options),
        };
        if let Err(error @ Error::NotABuilding { .. }) = subject {
            return Err(console::usage(format!("--doodad-set: {error}")));
        }
        let (files, name) = file.among(files);
        Ok(LoadedScene::of_subject(scene, subject?, files, name))
    }
}
