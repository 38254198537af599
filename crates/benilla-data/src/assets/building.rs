//! A WMO, put together from its root and its groups.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use benilla_scene::{Building, BuildingDesc, Model};

use super::{cache::Cache, models::ModelLoader, reader::ReportingReader, textures::TextureLoader};
use crate::{
    Error, Name, Result, Source, Warning,
    formats::{
        span::{Budget, Flaws},
        wmo::{Doodad, GroupFile, Light, Root, SharedCells},
    },
    limits,
};

/// A building, with what stands in it. Everything is in model space.
#[derive(Debug)]
pub(crate) struct Wmo {
    pub building: Building,
    pub lights: Vec<Light>,
    /// Those that a group lists, by their place in the root. One that cannot be read is an error
    /// only where its set is shown.
    furniture: BTreeMap<usize, Result<Furniture>>,
    sets: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct Furniture {
    pub doodad: Doodad,
    /// The lights of its room, or `None` out of doors.
    pub room: Room,
}

type Room = Option<Arc<[Light]>>;

/// Loads each building once.
#[derive(Debug)]
pub(super) struct BuildingLoader {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    models: Arc<ModelLoader>,
    buildings: Cache<Arc<Wmo>>,
}

impl BuildingLoader {
    pub fn new(
        reader: Arc<ReportingReader>,
        textures: Arc<TextureLoader>,
        models: Arc<ModelLoader>,
    ) -> Self {
        Self { reader, textures, models, buildings: Cache::default() }
    }

    /// A building, with no warning if it is missing.
    pub fn find(&self, name: &Name) -> Option<Arc<Wmo>> {
        let load = || self.reader.read(name, |source| self.load(name, source)).map(Arc::new);
        self.buildings.get(name, load)
    }

    /// Drops the buildings that nothing else uses.
    pub fn trim(&self) {
        self.buildings.trim(|wmo| Arc::strong_count(wmo) > 1 || wmo.building.is_shared());
    }

    /// A group that is missing or damaged is reported, and the rest make the building. A root or a
    /// group of zero bytes is one of the game's stubs, and holds nothing.
    pub fn load(&self, name: &Name, source: &Source) -> Result<Wmo> {
        let origin = source.origin();
        let build = |desc| Building::new(desc).map_err(Error::refused(origin));
        if source.bytes().is_empty() {
            let building = build(BuildingDesc::default())?;
            let furniture = BTreeMap::new();
            return Ok(Wmo { building, lights: Vec::new(), furniture, sets: Vec::new() });
        }

        let root = Root::parse(source)?;
        let bytes = Budget::new("bytes in its groups", limits::BUILDING_BYTES);
        let elements = Budget::new("vertices and indices", limits::BUILDING_ELEMENTS);
        let batches = Budget::new("batches", limits::BUILDING_BATCHES);
        let mut groups = Vec::new();
        let mut rooms = BTreeMap::new();
        let mut shared = SharedCells::default();
        for number in 0..root.groups {
            let name = name.with_ending(&format!("_{number:03}.wmo"));
            if let Ok(false) = self.reader.files.contains(&name) {
                self.reader.warn(Warning::MissingGroup(name));
                continue;
            }
            let Some(source) = self.reader.or_report(self.reader.files.read(&name)).flatten()
            else {
                continue;
            };
            if source.bytes().is_empty() {
                continue;
            }
            bytes.spend(origin, source.bytes().len())?;
            let Some(file) = self.reader.or_report(GroupFile::parse(&source)) else { continue };
            elements.spend(origin, file.mesh_elements())?;
            batches.spend(origin, file.batches.len())?;

            self.reader.or_report(note_rooms(&root, &file, source.origin(), &mut rooms));
            let flaws = Flaws::default();
            let texture = |texture: &Name| self.textures.get_for(&name, texture);
            let group = file.into_group(&root, &mut shared, &flaws, texture);
            groups.extend(self.reader.or_report(group));
            self.reader.or_report(flaws.check());
        }

        groups.iter_mut().for_each(|group| self.textures.stand_ins.fit_to_group(group));

        // Where no group asks for a skybox, MOSB may hold anything.
        let is_shown = groups.iter().any(|group| group.shows_skybox);
        let skybox = if is_shown { self.skybox(&root) } else { None };
        let mut furniture = BTreeMap::new();
        for (index, room) in rooms {
            furniture.insert(index, root.doodad(index).map(|doodad| Furniture { doodad, room }));
        }
        let building = build(BuildingDesc { groups, skybox })?;
        Ok(Wmo { building, sets: root.doodad_sets(), lights: root.lights, furniture })
    }

    /// The doodads of set 0 and of `set`. The first that cannot be read is reported.
    pub fn furniture<'a>(&self, wmo: &'a Wmo, set: usize) -> Vec<&'a Furniture> {
        let holds = |set: usize, index| wmo.sets.get(set).is_some_and(|set| set.contains(index));
        let flaws = Flaws::default();
        let mut shown = Vec::new();
        for (index, piece) in &wmo.furniture {
            if holds(0, index) || holds(set, index) {
                shown.extend(flaws.note(piece.as_ref().map_err(Error::clone)));
            }
        }
        self.reader.or_report(flaws.check());
        shown
    }

    fn skybox(&self, root: &Root) -> Option<Model> {
        let name = self.reader.or_report(root.skybox())??.model_file();
        let skybox = self.models.find(&name);
        if skybox.is_none() {
            self.reader.warn(Warning::MissingSkybox(name));
        }
        skybox
    }
}

/// Notes the room of each doodad that a group lists.
///
/// One exterior group puts a doodad out of doors, whatever else lists it. Of several rooms, the
/// first lights it.
fn note_rooms(
    root: &Root,
    group: &GroupFile,
    origin: &str,
    rooms: &mut BTreeMap<usize, Room>,
) -> Result<()> {
    let mut room = None;
    if group.is_interior() && group.doodads().len() > 0 {
        root.pairs.spend(origin, group.lights().len().saturating_mul(group.doodads().len()))?;
        room = Some(group.lights().filter_map(|index| root.lights.get(index).copied()).collect());
    }
    // Tools that drop doodads leave the groups' references behind.
    let count = root.count::<40>(b"MODD");
    for index in group.doodads().filter(|&index| index < count) {
        if room.is_none() || !rooms.contains_key(&index) {
            rooms.insert(index, room.clone());
        }
    }
    Ok(())
}
