//! Takes any bytes through each reader and into a scene, and returns the errors. The property
//! tests and the targets in `fuzz/` both run it; a panic is a fault.

use std::time::Duration;

use benilla_data::{
    AnimationTable, Assets, Error, Files, Report, Source, Subject, Unit, World,
    facts::Facts,
    formats::{FileFormat, mpq::Archive},
    light::LightTables,
};
use benilla_math::glam::{Affine3A, Vec2, Vec3};
use benilla_math::movement::{MoveFlags, Mover};
use benilla_math::unit::{Character, ItemSlot, Race, Sex};
use benilla_math::walk::{Controls, Walker};
use benilla_scene::low_level::{Ray, Scene};
use benilla_scene::sky::Conditions;
use benilla_scene::{Bounds, HitRules, Instance, InstanceId, Size};

use crate::make::{self, Put, units};

/// What is done with a scene and the box around its subject.
pub type Look = fn(&Scene, Bounds);

/// The bytes between two files, in an input that holds several.
pub const SEPARATOR: &[u8] = b"\xFFNEXT\xFF";

/// The names that are tried in an archive.
pub const ARCHIVED: [&str; 5] = ["made", r"a\made zlib", "made bzip2", "made keyed", "(listfile)"];

/// The files of an input to [`tables`], in order.
const TABLES: [&str; 9] = [
    "Map",
    "Light",
    "LightParams",
    "LightIntBand",
    "LightFloatBand",
    "LightSkybox",
    "AnimationData",
    "GroundEffectTexture",
    "GroundEffectDoodad",
];

/// A tile's first chunks. Plain ones make up the 256, so that an input can be small.
pub fn adt(input: &[u8], look: Look) -> Vec<Error> {
    let heights = make::chunk(b"MCVT", &[0; 4 * 145]);
    let normals = make::chunk(b"MCNR", &[0; 3 * 145]);
    // The header has the offsets of those two, which count from the MCNK's tag.
    let header = vec![0; 128].put(20, [136, 136 + heights.len() as u32]);
    let plain = make::chunk(b"MCNK", &[header, heights, normals].concat());
    let whole = [input, &plain.repeat(255)].concat();
    subject("made.adt", &make::clutter::files().with("made.adt", whole), look)
}

/// A model.
pub fn m2(input: &[u8], look: Look) -> Vec<Error> {
    let mut errors = subject("made.m2", &Files::default().with("made.m2", input), look);
    errors.extend(facts(FileFormat::M2, input));
    errors
}

/// A root, and then up to two groups.
pub fn wmo(input: &[u8], look: Look) -> Vec<Error> {
    let files = with_files(input, ["made.wmo", "made_000.wmo", "made_001.wmo"].map(String::from));
    let formats = [FileFormat::Wmo, FileFormat::WmoGroup].into_iter().zip(split(input));
    let described = formats.filter_map(|(format, file)| facts(format, file));
    subject("made.wmo", &files, look).into_iter().chain(described).collect()
}

/// A WDT, and then a WDL.
pub fn map(input: &[u8]) -> Vec<Error> {
    let files =
        with_files(input, ["wdt", "wdl"].map(|kind| format!("World/Maps/made/made.{kind}")));
    let mut scene = Scene::new();
    let mut errors = match World::open(&files, "made", &mut scene) {
        Ok(world) => world.assets().report().errors,
        Err(error) => vec![error],
    };
    scene.horizon_height(Vec2::new(-1.0, -1.0));
    let formats = [FileFormat::Wdt, FileFormat::Wdl].into_iter().zip(split(input));
    errors.extend(formats.filter_map(|(format, file)| facts(format, file)));
    errors
}

/// The table of maps, the five of light, that of animations, and the two of clutter.
pub fn tables(input: &[u8]) -> Vec<Error> {
    let files = with_files(input, TABLES.map(|table| format!("DBFilesClient/{table}.dbc")));
    let mut report = Report::default();
    let mut daylight = || {
        let daylight = LightTables::require(&files)?.daylight(Some(0), &mut report)?;
        for (ghost, storm) in [(false, 0.0), (false, 0.5), (true, 0.0)] {
            daylight.record(&Conditions { ghost, storm, ..Conditions::default() });
        }
        Ok(())
    };
    let failures =
        [benilla_data::maps(&files).err(), daylight().err(), AnimationTable::open(&files).err()];
    report.errors.extend(failures.into_iter().flatten());
    let assets = Assets::new(&files);
    for effect_id in 0..3 {
        assets.clutter_set(effect_id);
    }
    report.errors.extend(assets.report().errors);
    report.errors
}

/// The tables of units, in the order of [`units::TABLES`].
pub fn units(input: &[u8]) -> Vec<Error> {
    let body = units::model(&[(0, 1), (2, 6), (1502, 2), (5, 11)], &units::POINTS).0;
    let files = with_files(input, units::TABLES.map(|table| format!("DBFilesClient/{table}.dbc")));
    let assets = Assets::new(&files.with("Character/Body.m2", body));
    let tables = assets.unit_tables();
    let scene = &mut Scene::new();
    let mut dress = || {
        tables.models()?;
        assets.skins("Character/Body.m2");
        let mut guard = Unit::from_display(scene, &assets, 5)?;
        guard.equip(scene, &assets, ItemSlot::Cloak, Some(16.into()))?;
        guard.set_mount(scene, &assets, Some(3))?;
        guard.remove(scene);
        let tauren = Character::new(Race::TAUREN, Sex::Female).with_item(ItemSlot::MainHand, 17);
        tables.look_choices(tauren.race, tauren.sex)?;
        Unit::from_character(scene, &assets, &tauren)?;
        Subject::game_object(scene, &assets, 1, Affine3A::IDENTITY).map(drop)
    };
    dress().err().into_iter().chain(assets.report().errors).collect()
}

/// A BLP, or else a TGA.
pub fn texture(input: &[u8]) -> Vec<Error> {
    let name = if input.starts_with(b"BL") { "made.blp" } else { "made.tga" };
    let assets = Assets::new(&Files::default().with(name, input));
    assets.texture(name);
    assets.report().errors
}

/// An archive.
pub fn mpq(input: &[u8]) -> Vec<Error> {
    let file = tempfile::NamedTempFile::with_suffix(" made.MPQ").unwrap();
    std::fs::write(&file, input).unwrap();
    let mut errors = match Archive::open(&file) {
        Ok(archive) => ARCHIVED.iter().filter_map(|&name| archive.read(name).err()).collect(),
        Err(error) => vec![error],
    };
    errors.extend(benilla_data::describe(&file).err());
    errors
}

fn split(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let bytes = rest.take()?;
        let is_end = |at: &usize| bytes[*at] == SEPARATOR[0] && bytes[*at..].starts_with(SEPARATOR);
        let end = (0..bytes.len()).find(is_end);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}

fn with_files<const N: usize>(input: &[u8], names: [String; N]) -> Files {
    crate::make::in_memory(names.into_iter().zip(split(input)))
}

fn facts(format: FileFormat, bytes: &[u8]) -> Option<Error> {
    Facts::of(format, Source::new("made", bytes.into())).err()
}

/// Takes an instance through gaits, fallbacks and its upper body, and asks for its events.
fn animate(scene: &mut Scene, id: InstanceId) {
    let flags = MoveFlags::STRAFE_LEFT | MoveFlags::WALK;
    scene.follow_mover(id, &Mover { flags, ..Mover::default() }).unwrap();
    for animation in [2, 9, 4, 1] {
        let since = scene.time();
        scene.play_animation(id, animation).unwrap();
        scene.set_time(since + Duration::from_millis(600));
        scene.animation_events(id, since, &mut Vec::new()).unwrap();
    }
}

/// Hangs a copy of an instance's model on each of its first few attachment points.
fn attach_to_each_point(scene: &mut Scene, id: InstanceId) {
    let model = scene.instance(id).unwrap().model.clone();
    for point in model.desc().attachment_points.iter().take(3) {
        scene.add_instance(Instance::attached(model.clone(), id, point.id)).unwrap();
    }
}

/// Casts rays at a subject, and drops a walker on it.
fn collide(scene: &Scene, subject: Bounds) {
    let start = subject.center().clamp_length_max(1e4) + Vec3::new(0.1, 0.2, 1.0);
    let Some(ray) = Ray::new(start, Vec3::new(0.1, -0.3, -1.0), 0.0..=50.0) else { return };
    for rules in [HitRules::Drawn, HitRules::Mouse, HitRules::Camera, HitRules::WaterWalker] {
        scene.raycast(&ray, rules);
    }
    let mut walker = Walker::new(start.as_dvec3(), 1.0);
    let controls = Controls::holding(MoveFlags::FORWARD);
    scene.walk(&mut walker, controls, Duration::from_millis(400)).unwrap();
    assert!(walker.feet().is_finite());
}

fn subject(name: &str, files: &Files, look: Look) -> Vec<Error> {
    let mut scene = Scene::new();
    let mut subject = match Subject::from_files(&mut scene, name, files) {
        Ok(subject) => subject,
        Err(error) => return vec![error],
    };
    scene.set_time(Duration::from_millis(1234));
    for point in [subject.bounds.center(), subject.bounds.max - 1.0, Vec3::new(3.0, 3.0, 1.0)] {
        scene.liquid_at(point);
        scene.unit_light(point);
    }
    for &id in &subject.instances {
        for index in 0..2 {
            if let Ok(view) = scene.model_view(id, index, Size::new(4, 3)) {
                view.check().unwrap();
            }
        }
    }
    if let Some(&first) = subject.instances.first() {
        attach_to_each_point(&mut scene, first);
    }
    collide(&scene, subject.bounds);
    look(&scene, subject.bounds);
    if let Some(&first) = subject.instances.first() {
        animate(&mut scene, first);
    }
    let errors = std::mem::take(&mut subject.report.errors);
    subject.remove(&mut scene);
    assert_eq!(scene.instances().count() + scene.lights().count() + scene.tiles().count(), 0);
    errors
}
