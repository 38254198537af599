//! What is drawn: the demo, a lone file, a unit or a map.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Result;
use benilla::{
    InstanceId, Outline, Scene,
    data::{
        AnimationTable, Assets, DoodadSetChoice, Error, Files, Name, Report, Subject,
        SubjectOptions, Unit, World,
        demo::{Demo, Figure},
    },
    glam::{Affine3A, Vec3},
};

use super::{
    Fit, Framing, Moment, UnitOptions, open_data, require_map, skin::put_on_skin,
    unit::UnitStanceOptions,
};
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

/// A scene, and where it came from.
pub struct LoadedScene {
    pub scene: Scene,
    pub content: Content,
    /// The warnings and errors of loading, so far.
    pub report: Report,
    /// How much of a lone model's motion must fit in the picture.
    pub fit: Fit,
    /// The creature or the character that the content is.
    pub unit: Option<Unit>,
    /// Where the file of a lone model or a unit is found, and its name there.
    pub model_file: Option<(Files, Name)>,
}

/// What a scene was loaded from.
pub enum Content {
    Demo {
        camera: benilla::Camera,
        figure: Figure,
    },
    /// A lone file, a game object, or the instance of a unit that stands on the ground.
    File(Subject),
    /// A map, none of whose tiles is in the scene at first.
    Map(Box<World>),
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
        let mut scene = Scene::new();
        let mut report = Report::default();
        let mut unit = None;
        let mut model_file = None;
        let mut content = match (file, files) {
            (Some(file), files) => {
                let files = files.unwrap_or_default();
                model_file = Some(file.among(&files));
                Content::File(self.open_file(&mut scene, file, &files)?)
            }
            (None, Some(files)) if self.unit.names_unit() => {
                let (added, subject) = self.add_unit(&mut scene, &files)?;
                model_file = Some((files, added.outfit().model.clone()));
                unit = Some(added);
                Content::File(subject)
            }
            (None, Some(files)) if let Some(display) = self.unit.object => {
                let assets = Assets::new(&files);
                let name = assets.unit_tables().game_object(display)?;
                require_file(&files, &name)?;
                model_file = Some((files, name));
                Content::File(Subject::game_object(
                    &mut scene,
                    &assets,
                    display,
                    Affine3A::IDENTITY,
                )?)
            }
            (None, Some(files)) => {
                let map = require_map(&files, self.map.as_deref())?;
                Content::Map(Box::new(World::open(&files, map, &mut scene)?))
            }
            (None, None) => {
                let demo = Demo::new(0)?;
                scene = demo.scene;
                Content::Demo { camera: demo.camera, figure: demo.figure }
            }
        };
        if let Content::File(subject) = &mut content {
            report = std::mem::take(&mut subject.report);
        }
        let mut loaded =
            LoadedScene { scene, content, report, fit: Fit::Sequence, unit, model_file };
        if let Some(skin) = self.skin.as_deref().filter(|_| self.skin_color().is_none()) {
            let id = loaded.unit.as_ref().map(Unit::body).or(loaded.lone_model());
            let (Some(id), Some((files, name))) = (id, &loaded.model_file) else {
                return Err(console::usage("--skin is for an .m2, a --display or a --character"));
            };
            put_on_skin(&mut loaded.scene, id, name, files, skin, &mut loaded.report)?;
        }
        Ok(loaded)
    }

    /// Brings the items of a unit, if that is what was loaded, in line with the sequence it plays.
    pub fn follow_playback(&self, loaded: &mut LoadedScene) -> Result<()> {
        let Some(unit) = &mut loaded.unit else { return Ok(()) };
        self.stance.follow_playback(unit, &mut loaded.scene)
    }

    fn add_unit(&self, scene: &mut Scene, files: &Files) -> Result<(Unit, Subject)> {
        let assets = Assets::new(files);
        let mut unit = self.unit.add(scene, &assets, self.skin_color())?;
        require_file(files, &unit.outfit().model)?;
        self.stance.apply(&mut unit, scene, &assets)?;
        let outline = Outline::of_instance(scene, unit.root(), scene.time(), Vec3::NEG_X)?;
        let subject = Subject {
            bounds: outline.bounds(),
            instances: vec![unit.root()],
            report: assets.report(),
            ..Subject::default()
        };
        Ok((unit, subject))
    }

    /// The number that `--skin` gives to a `--character`.
    fn skin_color(&self) -> Option<u32> {
        self.skin.as_deref()?.parse().ok().filter(|_| self.unit.names_character())
    }

    fn open_file(&self, scene: &mut Scene, file: &InputFile, files: &Files) -> Result<Subject> {
        let options = SubjectOptions { doodad_set: self.doodad_set.clone() };
        let subject = match file {
            InputFile::InGame(name) => Subject::from_files_with(scene, name, files, &options),
            InputFile::OnDisk(path) => Subject::from_disk_with(scene, path, files, &options),
        };
        match subject {
            Err(error @ Error::NotABuilding { .. }) => {
                Err(console::usage(format!("--doodad-set: {error}")))
            }
            subject => Ok(subject?),
        }
    }
}

/// Fails if the subject itself is missing, since a picture of its stand-in would be of no use.
fn require_file(files: &Files, name: &Name) -> Result<()> {
    if !files.contains(name)? {
        files.require(name)?;
    }
    Ok(())
}

impl LoadedScene {
    /// The instance of a lone M2, or the one that a unit stands on the ground with.
    pub fn lone_model(&self) -> Option<InstanceId> {
        match &self.content {
            Content::File(file) if file.tile.is_none() && file.buildings.is_empty() => {
                file.instances.first().copied()
            }
            _ => None,
        }
    }

    /// The table of animations among the model's files, or else the built-in one.
    pub fn animation_table(&self) -> Result<AnimationTable> {
        match &self.model_file {
            Some((files, _)) => Ok(AnimationTable::open(files)?),
            None => Ok(AnimationTable::default()),
        }
    }

    /// What a camera must hold to show a file or a unit, and from which side.
    pub fn framing(&self) -> Result<Option<Framing>> {
        let bounds = match &self.content {
            Content::File(file) => file.bounds,
            Content::Map(world) if let Some(bounds) = world.building() => bounds,
            Content::Map(_) | Content::Demo { .. } => return Ok(None),
        };
        Ok(Some(match self.lone_model() {
            Some(id) => Framing::of_model(&self.scene, id, self.fit)?,
            None if self.scene.tiles().next().is_some() => Framing::of_tile(&self.scene, bounds),
            None => Framing::of_building(&self.scene),
        }))
    }

    /// Makes a lone model play Stand if it shows in that, or else a sequence in which it does.
    pub fn play_visible_sequence(&mut self) -> Result<()> {
        let Some(id) = self.lone_model() else { return Ok(()) };
        if let Some(moment) = Moment::in_any_sequence(&self.scene.instance(id)?.model) {
            self.scene
                .edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        }
        Ok(())
    }

    /// Changes which tiles of a map are in the scene. Other content is always there whole.
    pub fn load_tiles(&mut self, load: impl FnOnce(&mut World, &mut Scene) -> Report) {
        if let Content::Map(world) = &mut self.content {
            let Report { warnings, errors } = load(world, &mut self.scene);
            self.report.warnings.extend(warnings);
            self.report.errors.extend(errors);
        }
    }
}
