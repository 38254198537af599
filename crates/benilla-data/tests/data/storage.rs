//! A game that is read from a host's own storage, as in a browser.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use benilla_data::{
    DiskStorage, EntryKind, Files, MemoryStorage, Storage, StorageEntry, StorageFile, World,
};
use benilla_math::{
    glam::{vec2, vec3},
    grid::TileId,
};
use benilla_scene::{Camera, Size, low_level::Scene};

use crate::make::{self, Folder, Put, m2::M2, terrain, wmo};
use crate::{assert_fails, heap};

/// The thread and the length of every read so far.
type ReadLog = Arc<Mutex<Vec<(ThreadId, usize)>>>;

struct Logged<T> {
    inner: T,
    log: ReadLog,
}

impl Storage for Logged<MemoryStorage> {
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>> {
        self.inner.list(folder)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>> {
        Ok(Box::new(Logged { inner: self.inner.open(file)?, log: self.log.clone() }))
    }
}

impl<T: Read> Read for Logged<T> {
    /// Gives at most 1000 bytes at a time, as a reader may.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(1000);
        let length = self.inner.read(&mut buffer[..most])?;
        self.log.lock().unwrap().push((thread::current().id(), length));
        Ok(length)
    }
}

impl<T: Seek> Seek for Logged<T> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

/// A copy of a folder, under the name `WoW`.
fn in_memory(folder: &Folder) -> MemoryStorage {
    let mut storage = MemoryStorage::default();
    let mut unlisted = vec![(folder.path(""), PathBuf::from("WoW"))];
    while let Some((on_disk, copy)) = unlisted.pop() {
        for entry in DiskStorage.list(&on_disk).unwrap() {
            let from = on_disk.join(&entry.name);
            let to = copy.join(&entry.name);
            match entry.kind {
                EntryKind::Folder => unlisted.push((from, to)),
                _ => storage.insert(to, std::fs::read(from).unwrap()),
            }
        }
    }
    storage
}

fn logged(folder: &Folder) -> (Files, ReadLog) {
    let log = ReadLog::default();
    let storage = Logged { inner: in_memory(folder), log: log.clone() };
    (Files::open_in(storage, "WoW").unwrap(), log)
}

fn isle() -> (Folder, [TileId; 3]) {
    let folder = Folder::new();
    terrain::write_map(&folder, &[32, 33, 34].map(|column| terrain::Tile::new(column, 32)));
    (folder, [32, 33, 34].map(|column| TileId::new(column, 32).unwrap()))
}

#[test]
fn an_archive_is_read_in_pieces() {
    let noise: Vec<u8> = (0..1_u32 << 20)
        .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8)
        .collect();
    let folder = Folder::new();
    folder.write("Data/loose.txt", "loose");
    folder.pack("Data/model.MPQ", &[("large.bin", &noise), (r"A\small.txt", b"small")]);
    assert!(std::fs::metadata(folder.path("Data/model.MPQ")).unwrap().len() > 500_000);

    let (files, log) = logged(&folder);
    assert_eq!(files.require("a/SMALL.txt").unwrap().bytes(), b"small");
    assert_eq!(files.require("LOOSE.txt").unwrap().bytes(), b"loose");
    let bytes_read: usize = log.lock().unwrap().iter().map(|&(_, length)| length).sum();
    assert!(bytes_read < 4096, "{bytes_read} bytes were read");
    assert_eq!(files.require("large.bin").unwrap().bytes(), noise);
}

#[test]
fn memory_lists_only_what_is_directly_in_a_folder() {
    let mut storage = MemoryStorage::default();
    for path in ["a/b/c", "a/b/d", "a/b.txt", "a-b/e", "a.txt", "ab/f"] {
        storage.insert(path, []);
    }
    let entry = |name: &str, kind| StorageEntry { name: name.into(), kind };
    let expected = [entry("b", EntryKind::Folder), entry("b.txt", EntryKind::File)];
    assert_eq!(storage.list(Path::new("a")).unwrap(), expected);
    assert_fails(Files::open_in(storage, "absent"), &["cannot read absent"]);
}

#[test]
fn a_world_without_threads_reads_only_on_its_callers() {
    let (folder, tiles) = isle();
    let (files, log) = logged(&folder);
    let mut scene = Scene::new();
    let mut world = World::open(&files, "Isle", &mut scene).unwrap().without_threads();

    world.prefetch(tiles);
    assert!(world.load(&mut scene, tiles).errors.is_empty());
    assert_eq!(scene.tiles().count(), 3);
    _ = world.load(&mut scene, []);

    for _ in 0..20 {
        assert!(world.stream(&mut scene, vec2(-99.0, -800.0), 900.0).errors.is_empty());
    }
    assert_eq!(scene.tiles().count(), 3);
    assert!(!world.is_streaming());
    for expected in [2, 1, 0] {
        _ = world.stream(&mut scene, vec2(9000.0, 9000.0), 1.0);
        assert_eq!(scene.tiles().count(), expected);
    }
    assert!(log.lock().unwrap().iter().all(|&(reader, _)| reader == thread::current().id()));
}

/// A storage that notes each file that is opened.
struct Watched(MemoryStorage, Arc<Mutex<Vec<PathBuf>>>);

impl Storage for Watched {
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>> {
        self.0.list(folder)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>> {
        self.1.lock().unwrap().push(file.to_owned());
        self.0.open(file)
    }
}

/// Two tiles far apart. The second has a building of 30 groups with a chair, and a missing lamp.
fn town() -> Folder {
    let mut tiles = [20, 32].map(|column| terrain::Tile::new(column, 32));
    tiles[1].wmos.push(terrain::Placed::wmo("inn.wmo", 1, [-20.0, -20.0, 0.0], 0));
    tiles[1].doodads.push(terrain::Placed::doodad("lamp.mdx", 2, [-50.0, -50.0, 0.0]));
    let folder = Folder::new();
    terrain::write_map(&folder, &tiles);
    folder.write("inn.wmo", wmo::root(&[wmo::EXTERIOR; 30], ""));
    let group = wmo::Group { flags: wmo::EXTERIOR, doodads: vec![0], ..wmo::Group::default() };
    for number in 0..30 {
        folder.write(&format!("inn_{number:03}.wmo"), group.bytes());
    }
    folder.write("wall.blp", make::plain_blp([9, 9, 9, 255]));
    folder.write("chair.m2", M2::triangle("grass.blp").0);
    folder
}

#[test]
fn a_stream_without_threads_reads_a_few_files_a_call_and_each_once() {
    let folder = town();
    let opened = Arc::<Mutex<Vec<PathBuf>>>::default();
    let files = Files::open_in(Watched(in_memory(&folder), opened.clone()), "WoW").unwrap();
    let tile = TileId::new(32, 32).unwrap();
    let open = |scene: &mut Scene| World::open(&files, "Isle", scene).unwrap().without_threads();
    let take_opened = || std::mem::take(&mut *opened.lock().unwrap());

    let mut whole_scene = Scene::new();
    let mut whole = open(&mut whole_scene);
    take_opened();
    let expected_warnings = whole.load(&mut whole_scene, [tile]).warnings;
    let mut expected_files = take_opened();
    assert!(expected_files.len() > 30);

    // The first tile leaves at the start, and a trim drops what only it used.
    let mut scene = Scene::new();
    let mut world = open(&mut scene);
    let mut warnings = world.load(&mut scene, [TileId::new(20, 32).unwrap()]).warnings;
    take_opened();
    let mut read = Vec::new();
    for _ in 0..100 {
        warnings.extend(world.stream(&mut scene, vec2(-99.0, -99.0), 1.0).warnings);
        let in_this_call = take_opened();
        assert!(in_this_call.len() <= 3, "{in_this_call:?}");
        read.extend(in_this_call);
    }
    assert!(!world.is_streaming());

    expected_files.sort();
    read.sort();
    assert_eq!(read, expected_files);
    warnings.sort();
    assert_eq!(warnings, expected_warnings);
    assert_eq!(scene.instances().count(), whole_scene.instances().count());
    let used =
        |world: &World| world.dependencies(tile).unwrap().iter().cloned().collect::<Vec<_>>();
    assert_eq!(used(&world), used(&whole));
}

#[test]
fn a_stream_without_threads_takes_no_memory_for_materials_that_no_batch_can_name() {
    let long_name = "x".repeat(500);
    let root = [
        make::chunk(b"MVER", &make::bytes(&[17_u32])),
        make::chunk(b"MOHD", &vec![0; 64].put(0, 100_000_u32)),
        make::chunk(b"MOTX", long_name.as_bytes()),
        make::chunk(b"MOMT", &vec![0; 64 * 100_000]),
    ];
    let folder = town();
    folder.write("inn.wmo", root.concat());
    let files = Files::open_in(in_memory(&folder), "WoW").unwrap();
    let mut scene = Scene::new();
    let mut world = World::open(&files, "Isle", &mut scene).unwrap().without_threads();
    let (_, peak) = heap::peak(|| {
        for _ in 0..100 {
            _ = world.stream(&mut scene, vec2(-99.0, -99.0), 1.0);
        }
    });
    assert_eq!(scene.buildings().count(), 1);
    // The root has 6 MB, and a copy of the name for each material would take 50 MB.
    assert!(peak < 32 << 20, "{peak} bytes");
}

#[test]
fn a_stream_of_the_view_leaves_out_the_tiles_behind_the_camera() {
    let folder = Folder::new();
    terrain::write_map(&folder, &[31, 32, 33].map(|column| terrain::Tile::new(column, 32)));
    let files = Files::open_in(in_memory(&folder), "WoW").unwrap();
    let mut scene = Scene::new();
    let mut world = World::open(&files, "Isle", &mut scene).unwrap().without_threads();
    // From the middle tile, westwards.
    let camera = Camera::look_at(vec3(-266.0, -266.0, 9.0), vec3(-266.0, 0.0, 9.0));
    for _ in 0..20 {
        _ = world.stream_view(&mut scene, &camera, Size::new(16, 9), 777.0);
    }
    assert!(!world.is_streaming());
    let missing: Vec<_> = world.missing_tiles(vec2(-266.0, -266.0), 777.0).collect();
    assert_eq!(missing, [TileId::new(33, 32).unwrap()]);
}

#[test]
fn short_paths_find_the_textures_that_came_with_a_model() {
    let mut storage = MemoryStorage::default();
    for name in ["Wolf.m2", "Wolf.blp", "Den.wmo", "Den_000.wmo", "Cave_001.wmo"] {
        storage.insert(Path::new("dropped").join(name), []);
    }
    let files = Files::open_in(storage, "dropped").unwrap();
    assert!(!files.contains(r"Creature\Wolf\Wolf.blp").unwrap());
    let files = files.with_short_paths();
    assert!(files.contains(r"Creature\Wolf\Wolf.blp").unwrap());
    assert_eq!(files.to_string(), "dropped");

    let list = benilla_data::list_files(&files).unwrap();
    let subjects: Vec<_> = list.subjects().map(ToString::to_string).collect();
    assert_eq!(subjects, ["Cave_001.wmo", "Den.wmo", "Wolf.m2"]);
}

#[test]
fn dependencies_do_not_depend_on_the_storage() {
    let (folder, tiles) = isle();
    let (files, _) = logged(&folder);
    let mut scene = Scene::new();
    let mut world = World::open(&files, "Isle", &mut scene).unwrap().without_threads();
    _ = world.load(&mut scene, tiles);
    let used = world.dependencies(tiles[1]).unwrap();
    assert!(used.iter().all(|dependency| dependency.is_current(&folder.files())));

    folder.write("grass.blp", make::plain_blp([1, 2, 3, 255]));
    let (changed, _) = logged(&folder);
    assert!(!used.iter().all(|dependency| dependency.is_current(&changed)));
}
