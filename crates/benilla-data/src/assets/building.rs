//! Loads each building once, from its root and its groups.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use benilla_scene::{Building, BuildingDesc, Group, Model};

use super::{
    cache::Cache, meter::Claim, models::ModelLoader, parallel_read::read_in_parallel,
    reader::ReportingReader, textures::TextureLoader,
};
use crate::{
    Error, Name, Result, Source, Warning,
    convert::building::{
        BuildingDoodad, BuildingLight, GroupConverter, PortalConverter, mesh_elements, parse_group,
    },
    formats::{
        span::{Flaws, RunningLimit},
        wmo::{DoodadSet, WmoGroup, WmoRoot},
    },
    limits,
};

/// A building, with what stands in it. Everything is in model space.
#[derive(Debug)]
pub(crate) struct Wmo {
    pub building: Building,
    pub lights: Vec<BuildingLight>,
    /// The doodads that a group lists, by their index in the root. One that cannot be read is an
    /// error only where its set is shown.
    furniture: BTreeMap<usize, Result<Furniture>>,
    pub doodad_sets: Vec<DoodadSet>,
}

/// A doodad of a building, with the lights that shine on it.
#[derive(Debug)]
pub(crate) struct Furniture {
    pub doodad: BuildingDoodad,
    pub room: RoomLights,
    /// The numbers of the groups that list the doodad.
    pub groups: Arc<[usize]>,
}

/// The lights of a doodad's room, or `None` out of doors.
type RoomLights = Option<Arc<[BuildingLight]>>;

/// A group's file, as it was found.
struct GroupFile {
    name: Name,
    contents: Result<Option<Source>>,
}

/// What the group files of a building hold between them.
struct LoadedGroups {
    groups: Vec<Group>,
    listings: DoodadListings,
}

/// The doodads that groups list, by their index in the root.
#[derive(Default)]
struct DoodadListings(BTreeMap<usize, DoodadListing>);

struct DoodadListing {
    room: RoomLights,
    groups: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct BuildingLoader {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    models: Arc<ModelLoader>,
    buildings: Cache<Arc<Wmo>>,
    uses_threads: AtomicBool,
}

impl BuildingLoader {
    pub fn new(
        reader: Arc<ReportingReader>,
        textures: Arc<TextureLoader>,
        models: Arc<ModelLoader>,
    ) -> Self {
        let uses_threads = AtomicBool::new(true);
        Self { reader, textures, models, buildings: Cache::default(), uses_threads }
    }

    /// Makes every later load read its groups on the thread that asks.
    pub fn turn_threads_off(&self) {
        self.uses_threads.store(false, Ordering::Relaxed);
    }

    /// A building, with no warning if it is missing.
    pub fn find(&self, name: &Name) -> Option<Arc<Wmo>> {
        let load = || self.reader.read(name, |source| self.load(name, source)).map(Arc::new);
        self.buildings.get(name, load)
    }

    /// Whether [`find`](Self::find) has its answer already.
    pub fn has_tried(&self, name: &Name) -> bool {
        self.buildings.contains(name)
    }

    /// Lets the buildings that could not be loaded be tried again.
    pub fn forget_failures(&self) {
        self.buildings.forget_failures();
    }

    /// Forgets the buildings that depend on a file.
    pub fn forget_file(&self, name: &Name) {
        self.buildings.forget_file(name);
    }

    /// Drops the buildings that nothing else uses.
    pub fn trim(&self) {
        self.buildings.trim(|wmo| Arc::strong_count(wmo) > 1 || wmo.building.is_shared());
    }

    /// Makes the building whose root is in `source`, without the cache.
    pub fn load(&self, name: &Name, source: &Source) -> Result<Wmo> {
        let build = |desc| {
            let building = Building::new(desc).map_err(Error::refused(source.origin()));
            building.map(|building| building.named(name.to_string()))
        };
        // The game ships some roots as stubs of zero bytes, and draws nothing for them.
        if source.bytes().is_empty() {
            return Ok(Wmo {
                building: build(BuildingDesc::default())?,
                lights: Vec::new(),
                furniture: BTreeMap::new(),
                doodad_sets: Vec::new(),
            });
        }

        let mut claim = self.reader.meter.claim(source.origin(), source.bytes().len())?;
        let root = WmoRoot::parse(source)?;
        let lights: Vec<_> = root.lights().iter().map(BuildingLight::new).collect();
        let uses_threads = self.uses_threads.load(Ordering::Relaxed);
        let read = |number| self.read_group_file(name, number);
        let LoadedGroups { groups, listings } =
            read_in_parallel(root.group_count(), uses_threads, read, |files| {
                self.load_groups(files, source.origin(), &root, &lights, &mut claim)
            })?;
        // Where no group asks for a skybox, MOSB may hold anything.
        let shows_skybox = groups.iter().any(|group| group.shows_skybox);
        let skybox = if shows_skybox { self.skybox(&root) } else { None };
        let mut furniture = BTreeMap::new();
        for (index, DoodadListing { room, groups }) in listings.0 {
            let doodad = BuildingDoodad::read(&root, index);
            let piece = doodad.map(|doodad| Furniture { doodad, room, groups: groups.into() });
            furniture.insert(index, piece);
        }
        let building = build(BuildingDesc { groups, skybox })?;
        claim.keep_for(building.data().watch());
        Ok(Wmo { building, lights, furniture, doodad_sets: root.doodad_sets() })
    }

    /// A group that is missing or damaged is reported, and an empty one keeps its number. Only a
    /// limit on all groups together is an error, which names the root as `origin`.
    fn load_groups(
        &self,
        files: impl Iterator<Item = GroupFile>,
        origin: &str,
        root: &WmoRoot,
        lights: &[BuildingLight],
        claim: &mut Claim,
    ) -> Result<LoadedGroups> {
        let bytes = RunningLimit::new("bytes in its groups", limits::BUILDING_BYTES);
        let elements = RunningLimit::new("vertices and indices", limits::BUILDING_ELEMENTS);
        let batches = RunningLimit::new("batches", limits::BUILDING_BATCHES);
        let pairs =
            RunningLimit::new("pairs of doodad and light, or vertex and doorway", limits::PAIRS);
        let mut converter = GroupConverter::new(root, &pairs);
        let portals = PortalConverter::new(root, origin);
        let mut loaded = vec![None; root.group_count()];
        let mut listings = DoodadListings::default();
        for (number, GroupFile { name, contents }) in files.enumerate() {
            let Some(contents) = self.reader.or_report(contents) else { continue };
            let Some(source) = contents else {
                self.reader.warn(Warning::MissingGroup(name));
                continue;
            };
            // The game ships some groups as stubs of zero bytes.
            if source.bytes().is_empty() {
                continue;
            }
            bytes.spend(origin, source.bytes().len())?;
            claim.add(origin, source.bytes().len())?;
            let Some(file) = self.reader.or_report(parse_group(&source)) else { continue };
            elements.spend(origin, mesh_elements(&file))?;
            batches.spend(origin, file.batches.len())?;

            if let Some(room) = self.reader.or_report(room_lights(&file, lights, &pairs)) {
                listings.add_group(number, &file, root, &room);
            }
            let flaws = Flaws::default();
            let texture = |texture: &Name| self.textures.get_for(&name, texture);
            let converted = converter.group(number, &file, &flaws, texture);
            if let Some(mut group) = self.reader.or_report(converted) {
                self.textures.stand_ins.fit_to_group(&mut group);
                group.portals = portals.of_group(&file)?;
                loaded[number] = Some(group);
            }
            self.reader.or_report(flaws.check());
        }
        Ok(LoadedGroups { groups: portals.fill_in_lost_groups(loaded)?, listings })
    }

    /// Reads the file of group `number` of the building whose root is called `root`.
    fn read_group_file(&self, root: &Name, number: usize) -> GroupFile {
        let name = group_file(root, number);
        let contents = match self.reader.files.contains(&name) {
            Ok(false) => Ok(None),
            _ => self.reader.source(&name),
        };
        GroupFile { name, contents }
    }

    fn skybox(&self, root: &WmoRoot) -> Option<Model> {
        let name = self.reader.or_report(root.skybox_name()).flatten()?.model_file();
        let skybox = self.models.find(&name);
        if skybox.is_none() {
            self.reader.warn(Warning::MissingSkybox(name));
        }
        skybox
    }

    /// The doodads of set 0 and of `set`. The first that cannot be read is reported.
    pub fn furniture<'a>(&self, wmo: &'a Wmo, set: usize) -> Vec<&'a Furniture> {
        let flaws = Flaws::default();
        let mut shown = Vec::new();
        for (&index, furniture) in &wmo.furniture {
            if wmo.is_in_set(index, 0) || wmo.is_in_set(index, set) {
                shown.extend(flaws.note(furniture.as_ref().map_err(Error::clone)));
            }
        }
        self.reader.or_report(flaws.check());
        shown
    }
}

impl Wmo {
    /// Every doodad that a group lists and a set shows.
    pub fn furniture_of_all_sets(&self) -> impl Iterator<Item = Result<&Furniture, &Error>> {
        let is_shown = |index| self.doodad_sets.iter().any(|set| set.doodads.contains(index));
        self.furniture.iter().filter(move |(index, _)| is_shown(*index)).map(|(_, it)| it.as_ref())
    }

    fn is_in_set(&self, doodad: usize, set: usize) -> bool {
        self.doodad_sets.get(set).is_some_and(|set| set.doodads.contains(&doodad))
    }
}

impl DoodadListings {
    /// Puts each doodad that `file` lists into group `number`, whose lights are `room`.
    ///
    /// One exterior group puts a doodad out of doors, whatever else lists it. Of several rooms, the
    /// first lights it.
    fn add_group(&mut self, number: usize, file: &WmoGroup, root: &WmoRoot, room: &RoomLights) {
        let count = root.doodads().len();
        // Tools that drop doodads leave the groups' references behind.
        for index in file.doodad_references().iter().map(usize::from).filter(|&it| it < count) {
            let new = || DoodadListing { room: room.clone(), groups: Vec::new() };
            let listing = self.0.entry(index).or_insert_with(new);
            if room.is_none() {
                listing.room = None;
            }
            if listing.groups.last() != Some(&number) {
                listing.groups.push(number);
            }
        }
    }
}

/// The name of a group's file, from that of its root.
pub(crate) fn group_file(root: &Name, number: usize) -> Name {
    root.with_ending(&format!("_{number:03}.wmo"))
}

/// The lights that shine on a group's doodads. Each pair of the two counts against `pairs`.
fn room_lights(
    file: &WmoGroup,
    lights: &[BuildingLight],
    pairs: &RunningLimit,
) -> Result<RoomLights> {
    let doodad_count = file.doodad_references().len();
    if !file.is_interior() || doodad_count == 0 {
        return Ok(None);
    }
    let references = file.light_references();
    pairs.spend(references.span.file, references.len().saturating_mul(doodad_count))?;
    let light = |index: u16| lights.get(usize::from(index)).copied();
    Ok(Some(references.iter().filter_map(light).collect()))
}
