//! What is drawn: the demo, a lone file or a map.

use std::path::{Path, PathBuf};

use anyhow::Result;
use benilla::{
    InstanceId, Scene,
    data::{
        DoodadSetChoice, Error, Files, Report, Subject, SubjectOptions, World,
        demo::{Demo, Figure},
    },
};

use super::{Fit, Moment, open_data, require_map};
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
    #[arg(long, value_name = "NAME", requires = "data")]
    map: Option<String>,
    /// The doodad set that a .wmo shows besides set 0, by number or name. `benilla info` lists them
    #[arg(long, value_name = "N|NAME")]
    doodad_set: Option<DoodadSetChoice>,
}

/// A scene, and where it came from.
pub struct LoadedScene {
    pub scene: Scene,
    pub content: Content,
    /// The warnings and errors of loading, so far.
    pub report: Report,
    /// How much of a lone model's motion must fit in the picture.
    pub fit: Fit,
}

/// What a scene was loaded from.
pub enum Content {
    Demo {
        camera: benilla::Camera,
        figure: Figure,
    },
    File(Subject),
    /// A map, none of whose tiles is in the scene at first.
    Map(Box<World>),
}

impl InputOptions {
    /// Loads what the options name.
    pub fn open(&self) -> Result<LoadedScene> {
        if self.doodad_set.is_some() && self.file.is_none() {
            return Err(console::usage("--doodad-set is for a .wmo file"));
        }
        let files = self.data.as_deref().map(open_data).transpose()?;
        let mut scene = Scene::new();
        let mut report = Report::default();
        let content = match (&self.file, files) {
            (Some(file), files) => {
                let mut subject = self.open_file(&mut scene, file, files)?;
                report = std::mem::take(&mut subject.report);
                Content::File(subject)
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
        Ok(LoadedScene { scene, content, report, fit: Fit::Sequence })
    }

    /// Loads a file on disk, or else the file of that name in `files`.
    fn open_file(&self, scene: &mut Scene, file: &Path, files: Option<Files>) -> Result<Subject> {
        let options = SubjectOptions { doodad_set: self.doodad_set.clone() };
        let subject = match (files, file.to_str()) {
            (Some(files), Some(name)) if !file.exists() => {
                Subject::from_files_with(scene, name, &files, &options)
            }
            (files, _) => {
                Subject::from_disk_with(scene, file, &files.unwrap_or_default(), &options)
            }
        };
        match subject {
            Err(error @ Error::NotABuilding { .. }) => {
                Err(console::usage(format!("--doodad-set: {error}")))
            }
            subject => Ok(subject?),
        }
    }
}

impl LoadedScene {
    /// The instance of a lone M2.
    pub fn lone_model(&self) -> Option<InstanceId> {
        match &self.content {
            Content::File(file) if file.tile.is_none() && file.buildings.is_empty() => {
                file.instances.first().copied()
            }
            _ => None,
        }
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
