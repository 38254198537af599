//! What is drawn: the demo, a lone file or a map.

use std::path::{Path, PathBuf};

use anyhow::Result;
use benilla::{
    InstanceId, Scene,
    data::{
        Files, Report, Subject, World,
        demo::{Demo, Figure},
    },
};

use super::{Hold, Moment};
use crate::{console, maps};

#[derive(clap::Args)]
pub struct Input {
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
pub struct Stage {
    pub scene: Scene,
    pub content: Content,
    /// What loading has had to say so far.
    pub report: Report,
    /// How much of a lone model's motion a camera that frames it holds.
    pub hold: Hold,
}

pub enum Content {
    Demo {
        camera: benilla::Camera,
        figure: Figure,
    },
    File(Subject),
    /// None of its tiles is in the scene at first.
    Map(Box<World>),
}

/// Opens the folder that `--data` names, and warns of archives in it that are not read.
pub fn open_data(folder: &Path) -> Result<Files> {
    let files = Files::open(folder)?;
    files.warnings().iter().for_each(console::warn);
    Ok(files)
}

impl Input {
    pub fn open(&self) -> Result<Stage> {
        let files = self.data.as_deref().map(open_data).transpose()?;
        let (mut scene, mut report) = (Scene::new(), Report::default());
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
                let map = maps::require(&files, self.map.as_deref())?;
                Content::Map(Box::new(World::open(&files, map, &mut scene)?))
            }
            (None, None) => {
                let demo = Demo::new(0)?;
                scene = demo.scene;
                Content::Demo { camera: demo.camera, figure: demo.figure }
            }
        };
        Ok(Stage { scene, content, report, hold: Hold::Sequence })
    }
}

impl Stage {
    /// The instance of a lone M2.
    pub fn lone_model(&self) -> Option<InstanceId> {
        match &self.content {
            Content::File(file) if file.tile.is_none() && file.buildings.is_empty() => {
                file.instances.first().copied()
            }
            _ => None,
        }
    }

    /// Has a lone model play Stand if it shows in that, or else a sequence in which it does.
    pub fn play_visible_sequence(&mut self) -> Result<()> {
        let Some(id) = self.lone_model() else { return Ok(()) };
        if let Some(moment) = Moment::in_any_sequence(&self.scene.instance(id)?.model) {
            self.scene
                .edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        }
        Ok(())
    }

    /// Changes which tiles of a map are in the scene. Other content is always there whole.
    pub fn load(&mut self, load: impl FnOnce(&mut World, &mut Scene) -> Report) {
        if let Content::Map(world) = &mut self.content {
            let Report { warnings, errors } = load(world, &mut self.scene);
            self.report.warnings.extend(warnings);
            self.report.errors.extend(errors);
        }
    }
}
