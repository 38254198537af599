//! What is shown: the demo, a map, a lone file or a unit.

use benilla::{
    Bounds, Camera, InstanceId, Outline, Scene,
    data::{
        AnimationTable, Assets, Files, Name, Report, Subject, Unit, World,
        demo::{Demo, Figure},
    },
    glam::{Affine3A, Vec3},
    math::unit::{Character, ItemSlot, SheathState},
};

use crate::{Error, Fit, Framing, Moment};

/// A scene, and where it came from.
pub struct LoadedScene {
    /// What a renderer draws.
    pub scene: Scene,
    /// What the scene was loaded from.
    pub content: Content,
    /// The warnings and errors of loading, so far. A host takes them out as it shows them.
    pub report: Report,
    /// How much of a lone model's motion must fit in the picture.
    pub fit: Fit,
    /// The creature or the character that the content is.
    pub unit: Option<Unit>,
    /// Where a lone file, or the file of a unit, is found, and its name there.
    pub model_file: Option<(Files, Name)>,
}

/// What a scene was loaded from.
pub enum Content {
    /// The generated valley.
    Demo {
        /// The view that the demo starts with.
        camera: Camera,
        /// The wanderer on the path.
        figure: Figure,
    },
    /// A lone file, a game object, or the instance of a unit that stands on the ground.
    File(Subject),
    /// A map, none of whose tiles is in the scene at first.
    Map(Box<World>),
}

impl LoadedScene {
    /// Wraps a scene that has been filled from `content`.
    pub fn new(scene: Scene, mut content: Content) -> Self {
        let report = match &mut content {
            Content::File(subject) => std::mem::take(&mut subject.report),
            Content::Demo { .. } | Content::Map(_) => Report::default(),
        };
        Self { scene, content, report, fit: Fit::Sequence, unit: None, model_file: None }
    }

    /// Generates the demo.
    ///
    /// # Errors
    ///
    /// As [`Demo::new`].
    pub fn demo() -> Result<Self, Error> {
        let Demo { scene, camera, figure } = Demo::new(0)?;
        Ok(Self::new(scene, Content::Demo { camera, figure }))
    }

    /// Opens a map by its name or its id, and loads no tile yet.
    ///
    /// # Errors
    ///
    /// As [`World::open`].
    pub fn map(files: &Files, map: &str) -> Result<Self, Error> {
        let mut scene = Scene::new();
        let world = World::open(files, map, &mut scene)?;
        Ok(Self::new(scene, Content::Map(Box::new(world))))
    }

    /// Loads an M2, a WMO or an ADT by its name among `files`.
    ///
    /// # Errors
    ///
    /// As [`Subject::from_files`].
    pub fn file(files: &Files, name: impl Into<Name>) -> Result<Self, Error> {
        let name = name.into();
        let mut scene = Scene::new();
        let subject = Subject::from_files(&mut scene, name.clone(), files)?;
        Ok(Self::of_subject(scene, subject, files.clone(), name))
    }

    /// Wraps a scene that holds one subject, whose file has this name among `files`.
    pub fn of_subject(scene: Scene, subject: Subject, files: Files, name: Name) -> Self {
        Self { model_file: Some((files, name)), ..Self::new(scene, Content::File(subject)) }
    }

    /// Loads a game object by its id in GameObjectDisplayInfo.
    ///
    /// # Errors
    ///
    /// If the table lacks the id, or the object's file is missing.
    pub fn game_object(files: &Files, display: u32) -> Result<Self, Error> {
        let assets = Assets::new(files);
        let name = assets.unit_tables().game_object(display)?;
        require_file(files, &name)?;
        let mut scene = Scene::new();
        let subject = Subject::game_object(&mut scene, &assets, display, Affine3A::IDENTITY)?;
        Ok(Self::of_subject(scene, subject, files.clone(), name))
    }

    /// Loads a creature or a dressed NPC by its id in CreatureDisplayInfo, with its weapons out.
    ///
    /// # Errors
    ///
    /// If the tables lack the id, or the model's file is missing.
    pub fn display(files: &Files, display: u32) -> Result<Self, Error> {
        Self::armed_unit(files, |scene, assets| Unit::from_display(scene, assets, display))
    }

    /// Loads a player's character, with its weapons out.
    ///
    /// # Errors
    ///
    /// If the tables lack the race or a look, or the model's file is missing.
    pub fn character(files: &Files, character: &Character) -> Result<Self, Error> {
        Self::armed_unit(files, |scene, assets| Unit::from_character(scene, assets, character))
    }

    fn armed_unit(
        files: &Files,
        add: impl FnOnce(&mut Scene, &Assets) -> benilla::data::Result<Unit>,
    ) -> Result<Self, Error> {
        let assets = Assets::new(files);
        let mut scene = Scene::new();
        let mut unit = add(&mut scene, &assets)?;
        unit.set_sheath(&mut scene, default_sheath(&unit))?;
        Self::of_unit(scene, unit, files, assets.report())
    }

    /// Wraps a scene that holds one unit, which was loaded from `files` with this report.
    ///
    /// # Errors
    ///
    /// If the unit's own model is missing, or the unit is not in the scene.
    pub fn of_unit(scene: Scene, unit: Unit, files: &Files, report: Report) -> Result<Self, Error> {
        let name = unit.outfit().model.clone();
        require_file(files, &name)?;
        let outline = Outline::of_instance(&scene, unit.root(), scene.time(), Vec3::NEG_X)?;
        let subject = Subject {
            bounds: outline.bounds(),
            instances: vec![unit.root()],
            report,
            ..Subject::default()
        };
        Ok(Self { unit: Some(unit), ..Self::of_subject(scene, subject, files.clone(), name) })
    }

    /// The instance of a lone M2, or the one that a unit stands on the ground with.
    pub fn lone_model(&self) -> Option<InstanceId> {
        match &self.content {
            Content::File(file) if file.tile.is_none() && file.buildings.is_empty() => {
                file.instances.first().copied()
            }
            _ => None,
        }
    }

    /// The instance that wears a skin: a lone M2, or a unit's body and not its mount.
    pub fn skinned_model(&self) -> Option<InstanceId> {
        self.unit.as_ref().map(Unit::body).or(self.lone_model())
    }

    /// The table of animations among the model's files, or else the built-in one.
    ///
    /// # Errors
    ///
    /// As [`AnimationTable::open`].
    pub fn animation_table(&self) -> Result<AnimationTable, Error> {
        match &self.model_file {
            Some((files, _)) => Ok(AnimationTable::open(files)?),
            None => Ok(AnimationTable::default()),
        }
    }

    /// The box around a file, a unit, or the one building of a map that has no terrain.
    pub fn subject_bounds(&self) -> Option<Bounds> {
        match &self.content {
            Content::Demo { .. } => None,
            Content::File(file) => Some(file.bounds),
            Content::Map(world) => world.building(),
        }
    }

    /// What a camera must hold to show the [subject](Self::subject_bounds), and from which side.
    ///
    /// # Errors
    ///
    /// If a lone model has been taken out of the scene.
    pub fn framing(&self) -> Result<Option<Framing>, Error> {
        self.subject_bounds().map(|bounds| self.framing_within(bounds)).transpose()
    }

    pub(crate) fn framing_within(&self, bounds: Bounds) -> Result<Framing, Error> {
        Ok(match self.lone_model() {
            Some(id) => Framing::of_model(&self.scene, id, self.fit)?,
            None if self.scene.tiles().next().is_some() => Framing::of_tile(&self.scene, bounds),
            None => Framing::of_building(&self.scene),
        })
    }

    /// Makes a lone model play Stand if it shows in that, or else a sequence in which it does.
    ///
    /// # Errors
    ///
    /// If the model has been taken out of the scene.
    pub fn play_visible_sequence(&mut self) -> Result<(), Error> {
        let Some(id) = self.lone_model() else { return Ok(()) };
        if let Some(moment) = Moment::in_any_sequence(&self.scene.instance(id)?.model) {
            self.scene
                .edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        }
        Ok(())
    }

    /// Has a unit follow the playback that its instance was given. The sequence may stow or draw
    /// the weapons, unless `sheath` says where they are.
    ///
    /// # Errors
    ///
    /// If the unit has been taken out of the scene.
    pub fn follow_playback(&mut self, sheath: Option<SheathState>) -> Result<(), Error> {
        let Some(unit) = &mut self.unit else { return Ok(()) };
        let scene = &mut self.scene;
        let playback = scene.instance(unit.root())?.playback;
        let now = scene.time();
        // Hands that closed only now would still be open in the picture.
        scene.set_time(playback.started);
        unit.set_playback(scene, playback)?;
        if let Some(state) = sheath {
            unit.set_sheath(scene, state)?;
        }
        scene.set_time(now);
        Ok(())
    }

    /// Changes which tiles of a map are in the scene. Other content is always there whole.
    pub fn load_tiles(&mut self, load: impl FnOnce(&mut World, &mut Scene) -> Report) {
        if let Content::Map(world) = &mut self.content {
            let report = load(world, &mut self.scene);
            self.add_report(report);
        }
    }

    pub(crate) fn add_report(&mut self, report: Report) {
        self.report.extend(report);
    }
}

/// The weapons that a unit shows best with: those for melee, or the ranged one if it has no other.
pub fn default_sheath(unit: &Unit) -> SheathState {
    let weapons = unit.equipment().items().map(|(slot, _)| slot).filter(|slot| slot.is_weapon());
    if weapons.eq([ItemSlot::Ranged]) { SheathState::Ranged } else { SheathState::Melee }
}

/// Fails if the subject itself is missing, since a picture of its stand-in would be of no use.
fn require_file(files: &Files, name: &Name) -> Result<(), Error> {
    if !files.contains(name)? {
        // This fails, with an error that says where the file was looked for.
        files.require(name)?;
    }
    Ok(())
}
