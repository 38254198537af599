//! One tile, model or building by itself.

use std::path::Path;

use benilla_math::{fog::Fog, grid::TileId, model::MAIN_MENU_FOG};
use benilla_scene::low_level::Scene;
use benilla_scene::{
    Appearance, Bounds, BuildingId, Instance, InstanceId, InstanceKind, LightId, Model, Outline,
};
use glam::{Affine3A, Vec3};

use crate::{
    Assets, DoodadSetChoice, Error, Files, MapEntry, Name, PlacedObject, Placement, Report, Result,
    Source,
    assets::Wmo,
    convert::map::MapLayout,
    formats::{
        FileFormat,
        adt::{Adt, AlphaDepth},
        span::FileSpan,
    },
    object::{self, ObjectLimit, ObjectPart, PartHandle},
    world::loaded_tile::{LiquidFrames, LoadedTile},
};

/// What a lone ADT, M2 or WMO has put into a scene.
///
/// A tile lies where its content says, and a model or a building at the origin. Nothing in it
/// fades with distance, so that a camera can frame the whole.
///
/// ```no_run
/// use benilla_data::{Files, Subject};
/// use benilla_scene::low_level::Scene;
///
/// let mut scene = Scene::new();
/// let wolf = Subject::from_disk(&mut scene, "Wolf.m2", &Files::default())?;
/// println!("its centre is at {}", wolf.bounds.center());
/// wolf.remove(&mut scene);
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The box that a camera should frame. It is empty for a model that shows nothing.
    pub bounds: Bounds,
    /// Where an ADT lies.
    pub tile: Option<TileId>,
    /// An M2's one instance, or the doodads of a tile or a building.
    pub instances: Vec<InstanceId>,
    /// A WMO's one building, or those of a tile.
    pub buildings: Vec<BuildingId>,
    /// The lights of those buildings.
    pub lights: Vec<LightId>,
    /// The placements of an ADT, each with its share of those instances and buildings.
    pub objects: Vec<PlacedObject>,
    /// The fog that the game's interface gives a login scene, for [`Scene::model_view`]'s
    /// `overrides.fog`. Files hold none, and only the main menu's is known.
    pub interface_fog: Option<Fog>,
    /// What was missing or damaged among the files that it names.
    pub report: Report,
}

/// How a [`Subject`] is loaded.
///
/// ```no_run
/// use benilla_data::{Files, Subject, SubjectOptions};
/// use benilla_scene::low_level::Scene;
///
/// let options = SubjectOptions { doodad_set: Some("Set_Westfall".into()) };
/// Subject::from_disk_with(&mut Scene::new(), "Inn.wmo", &Files::default(), &options)?;
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SubjectOptions {
    /// The doodad set that a WMO shows besides set 0. [`describe`](crate::describe) lists them.
    pub doodad_set: Option<DoodadSetChoice>,
}

impl Subject {
    /// Loads a file on disk. What it names is looked for beside it, then in `files`, and
    /// then in the folders above it.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is damaged, is past one of the [`limits`](crate::limits),
    /// or is not an ADT, an M2 or a WMO's root. Trouble with a file that it names only goes into
    /// [`Self::report`].
    pub fn from_disk(scene: &mut Scene, path: impl AsRef<Path>, files: &Files) -> Result<Self> {
        Self::from_disk_with(scene, path, files, &SubjectOptions::default())
    }

    /// Loads a file on disk, with options.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::from_disk`] does, and with [`Error::UnknownDoodadSet`] or
    /// [`Error::NotABuilding`] if the file lacks the doodad set. The scene is then unchanged.
    pub fn from_disk_with(
        scene: &mut Scene,
        path: impl AsRef<Path>,
        files: &Files,
        options: &SubjectOptions,
    ) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().as_encoded_bytes().into();
        Self::load(scene, &name, &Source::from_disk(path)?, &files.beside(path), options)
    }

    /// Loads a file by its name in the game.
    ///
    /// # Errors
    ///
    /// Fails if the file is missing, is damaged, is past one of the [`limits`](crate::limits),
    /// or is not an ADT, an M2 or a WMO's root. Trouble with a file that it names only goes into
    /// [`Self::report`].
    pub fn from_files(scene: &mut Scene, name: impl Into<Name>, files: &Files) -> Result<Self> {
        Self::from_files_with(scene, name, files, &SubjectOptions::default())
    }

    /// Loads a file by its name in the game, with options.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::from_files`] does, and with [`Error::UnknownDoodadSet`] or
    /// [`Error::NotABuilding`] if the file lacks the doodad set. The scene is then unchanged.
    pub fn from_files_with(
        scene: &mut Scene,
        name: impl Into<Name>,
        files: &Files,
        options: &SubjectOptions,
    ) -> Result<Self> {
        let name = name.into().model_file();
        Self::load(scene, &name, &files.require(&name)?, files, options)
    }

    /// Places a game object, such as a chest, a door or a ship, by its id in
    /// `GameObjectDisplayInfo`. Objects of one `assets` share their models.
    ///
    /// # Errors
    ///
    /// Fails as [`UnitTables::game_object`](crate::UnitTables::game_object) does, and if a building
    /// is past one of the [`limits`](crate::limits). A missing or damaged file gets a stand-in, and
    /// goes into [`Self::report`] with all else that `assets` has to report.
    pub fn game_object(
        scene: &mut Scene,
        assets: &Assets,
        display: u32,
        transform: Affine3A,
    ) -> Result<Self> {
        let name = assets.unit_tables().game_object(display)?;
        let origin = name.to_string();
        let is_building = name.has_extension("wmo");
        let wmo = if is_building { assets.find_wmo(&name) } else { None };
        let subject = match wmo {
            Some(wmo) => Self::of_building(scene, assets, &origin, &wmo, transform, 0)?,
            None => {
                let model = if is_building { assets.stand_in(&name) } else { assets.model(&name) };
                let appearance = Appearance::base(&model);
                let kind = InstanceKind::GameObject;
                let instance = Instance { appearance, kind, ..Instance::new(model, transform) };
                Self::of_parts(scene, assets, &origin, &[ObjectPart::Doodad(instance)])
            }
        };
        Ok(Self { report: assets.report(), ..subject })
    }

    /// Takes the subject out of the scene again.
    pub fn remove(self, scene: &mut Scene) {
        let doodads = self.instances.into_iter().map(PartHandle::Doodad);
        let buildings = self.buildings.into_iter().map(PartHandle::Building);
        let lights = self.lights.into_iter().map(PartHandle::Light);
        for part in doodads.chain(buildings).chain(lights) {
            part.remove(scene);
        }
        if let Some(tile) = self.tile {
            scene.remove_tile(tile);
        }
    }

    fn load(
        scene: &mut Scene,
        name: &Name,
        source: &Source,
        files: &Files,
        options: &SubjectOptions,
    ) -> Result<Self> {
        let assets = Assets::new(files);
        let origin = source.origin();
        let subject = match FileFormat::of(name, source)? {
            FileFormat::Adt | FileFormat::M2 if options.doodad_set.is_some() => {
                return Err(Error::NotABuilding { file: origin.to_owned() });
            }
            FileFormat::Adt => Self::load_tile(scene, &assets, name, source)?,
            FileFormat::M2 => {
                let instance = assets.lone_instance(name, source)?;
                let effects = effect_bounds(&instance.model);
                let parts = [ObjectPart::Doodad(instance)];
                let is_main_menu = name.base() == Name::from("UI_MainMenu.m2");
                let interface_fog = is_main_menu.then_some(MAIN_MENU_FOG);
                let subject = Self::of_parts(scene, &assets, origin, &parts);
                Self { interface_fog, bounds: subject.bounds.union(effects), ..subject }
            }
            FileFormat::Wmo => {
                let wmo = assets.wmo_from(name, source)?;
                let set = match &options.doodad_set {
                    Some(choice) => choice.find(&wmo.doodad_sets, origin)?,
                    None => 0,
                };
                Self::of_building(scene, &assets, origin, &wmo, Affine3A::IDENTITY, set)?
            }
            other => {
                return Err(FileSpan::new(source).unsupported(other, "an ADT, an M2 or a WMO root"));
            }
        };
        Ok(Self { report: assets.report(), ..subject })
    }

    fn of_building(
        scene: &mut Scene,
        assets: &Assets,
        origin: &str,
        wmo: &Wmo,
        transform: Affine3A,
        doodad_set: usize,
    ) -> Result<Self> {
        let limit = ObjectLimit::new(origin);
        let mut parts = object::wmo_parts(assets, wmo, transform, doodad_set, &limit)?;
        stop_fading(&mut parts);
        LiquidFrames::load(assets, &[], parts.iter()).install(scene);
        Ok(Self::of_parts(scene, assets, origin, &parts))
    }

    fn load_tile(scene: &mut Scene, assets: &Assets, name: &Name, source: &Source) -> Result<Self> {
        let adt = Adt::parse(source)?;
        let id = adt.tile_id()?;
        let depth = alpha_depth(assets, name);
        let LoadedTile { tile, objects, frames } =
            LoadedTile::new(assets, source.origin(), adt, id, depth)?;

        let ground = tile.bounds();
        let mut bounds = ground;
        let parts = objects.iter().flat_map(|object| &object.parts);
        // A building can reach far past the tile, so only its height counts.
        for part in parts.map(ObjectPart::bounds).filter(|part| part.touches(ground)) {
            bounds.max.z = bounds.max.z.max(part.max.z);
        }
        scene.insert_tile(tile);
        frames.install(scene);
        let mut subject = Self { tile: Some(id), ..Self::default() };
        for object in &objects {
            let mut parts = object.parts.clone();
            stop_fading(&mut parts);
            subject.add_object(scene, assets, source.origin(), &object.placement, &parts);
        }
        Ok(Self { bounds, ..subject })
    }

    /// Adds the parts of one placement to a scene, and to the subject.
    pub(crate) fn add_object(
        &mut self,
        scene: &mut Scene,
        assets: &Assets,
        origin: &str,
        placement: &Placement,
        parts: &[ObjectPart],
    ) {
        let added = Self::of_parts(scene, assets, origin, parts);
        self.bounds = self.bounds.union(added.bounds);
        self.instances.extend(&added.instances);
        self.buildings.extend(&added.buildings);
        self.lights.extend(added.lights);
        self.objects.push(PlacedObject {
            placement: placement.clone(),
            tiles: self.tile.into_iter().collect(),
            building: added.buildings.first().copied(),
            instances: added.instances,
        });
    }

    /// Adds parts to a scene. One that the scene refuses is reported, as a fault of `origin`.
    fn of_parts(scene: &mut Scene, assets: &Assets, origin: &str, parts: &[ObjectPart]) -> Self {
        let mut subject = Self::default();
        let mut building = None;
        for part in parts {
            if let ObjectPart::Building(..) = part {
                building = None;
            }
            match assets.or_report(part.add(scene, building).map_err(Error::refused(origin))) {
                Some(PartHandle::Building(id)) => {
                    building = Some(id);
                    subject.buildings.push(id);
                }
                Some(PartHandle::Light(id)) => subject.lights.push(id),
                Some(PartHandle::Doodad(id)) => subject.instances.push(id),
                None => continue,
            }
            subject.bounds = subject.bounds.union(part.bounds());
        }
        subject
    }
}

/// The box around a model that has effects, and around those, through its Stand sequence.
fn effect_bounds(model: &Model) -> Bounds {
    if !model.has_effects() {
        return Bounds::EMPTY;
    }
    let mut bounds = Bounds::EMPTY;
    // Particles outlive the gaps between the sample times, so every fourth time is enough.
    for time in Outline::sample_times(model, None).into_iter().step_by(4) {
        bounds = bounds.union(Outline::of_model(model, None, time, Vec3::NEG_X).bounds());
    }
    bounds
}

fn stop_fading(parts: &mut [ObjectPart]) {
    for part in parts {
        if let ObjectPart::Doodad(doodad) | ObjectPart::Furniture(doodad, _) = part {
            doodad.fades = false;
        }
    }
}

/// The alpha depth in the WDT of the tile `<map>_<column>_<row>.adt`, if that can be found.
fn alpha_depth(assets: &Assets, tile: &Name) -> Option<AlphaDepth> {
    let stem = tile.base().with_ending("");
    let map = stem.bytes().rsplitn(3, |&byte| byte == b'_').nth(2)?;
    let wdt = MapEntry::unlisted(map.into()).file(".wdt");
    Some(assets.read(&wdt, MapLayout::parse)?.alpha_depth)
}
