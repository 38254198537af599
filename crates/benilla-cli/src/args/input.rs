//! What is drawn: the demo, a lone file or a map.

use std::path::PathBuf;

use anyhow::Result;
use benilla::{
    InstanceId, Scene,
    data::{
        Report, Subject, World,
        demo::{Demo, Figure},
    },
};

use super::{Fit, Moment, open_data, require_map};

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
        let files = self.data.as_deref().map(open_data).transpose()?;
        let mut scene = Scene::new();
        let mut report = Report::default();
        let content = match (&self.file, files) {
            (Some(file), files) => {
                let mut subject = match (files, file.to_str()) {
                    (Some(files), Some(name)) if !file.exists() => {
                        Subject::from_files(&mut scene, name, &files)?
                    }
                    (files, _) => Subject::from_disk(&mut scene, file, &files.unwrap_or_default())?,
                };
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
