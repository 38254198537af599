//! The Light tables.

use benilla_data::{
    Files, Report, Result, Warning,
    light::{LightTables, Summary, map_id},
};
use benilla_math::{daylight::TimeOfDay, glam::vec3, random::Rng, water::Liquid};
use benilla_scene::sky::{Ambience, Conditions, Daylight};

use crate::{
    assert_fails, assert_says,
    make::{self, Folder, Put},
    outside,
};

const TABLES: [&str; 5] = ["Light", "LightParams", "LightIntBand", "LightFloatBand", "LightSkybox"];

/// Profiles 12, 4 and 30, out of order. Each has its id as the fog's red and, in yards, its end.
pub fn tables(lights: &[[u32; 12]]) -> [Vec<u8>; 5] {
    let band = |id: u32, value| [&[id, 1][..], &[0; 16], &[value], &[0; 15]].concat();
    let each = |row: &dyn Fn(u32) -> Vec<u32>| [12, 4, 30].map(row).concat();
    [
        make::dbc(12, &lights.concat(), b"\0"),
        make::dbc(
            9,
            &each(&|id| {
                vec![id, 0, if id == 4 { 3 } else { 0 }, 0, 0.65_f32.to_bits(), 0, 0, 0, 0]
            }),
            b"\0",
        ),
        make::dbc(34, &each(&|id| band(18 * id - 10, 0xAB00_0000 | id << 16)), b"\0"),
        make::dbc(34, &each(&|id| band(6 * id - 5, (36.0 * id as f32).to_bits())), b"\0"),
        make::dbc(2, &[3, 1], b"\0Sky\\Dead.mdx\0"),
    ]
}

pub fn default_light(id: u32, map: u32, clear: u32) -> [u32; 12] {
    [id, map, 0, 0, 0, 0, 0, clear, 0, 0, 0, 4]
}

fn load(tables: &[Vec<u8>], map: u32) -> Result<(Daylight, Report)> {
    let folder = Folder::new();
    let mut report = Report::default();
    for (name, bytes) in TABLES.iter().zip(tables) {
        folder.write(&format!("dbfilesclient/{name}.dbc"), bytes);
    }
    Ok((LightTables::require(&folder.files())?.daylight(Some(map), &mut report)?, report))
}

fn fog(daylight: &Daylight, at: Conditions) -> ([u8; 3], f32) {
    let summary = Summary::new(daylight, &at, 777.0);
    (summary.fog_color, summary.fog_end)
}

#[test]
fn a_map_takes_its_last_default_light_or_else_light_one() {
    let tables =
        tables(&[default_light(9, 5, 4), default_light(1, 0, 12), default_light(7, 5, 30)]);
    for (map, red) in [(0, 12), (5, 30), (369, 12)] {
        let (daylight, Report { warnings, .. }) = load(&tables, map).unwrap();
        assert_eq!(
            (fog(&daylight, Conditions::default()), warnings),
            (([red, 0, 0], red.into()), vec![])
        );
    }
}

#[test]
fn an_empty_slot_is_the_clear_one_and_only_a_ghost_has_a_skybox() {
    let (daylight, _) = load(&tables(&[default_light(1, 0, 12)]), 0).unwrap();
    assert_eq!(fog(&daylight, Conditions { storm: 1.0, ..Conditions::default() }).1, 12.0);
    let seen =
        |ghost| Summary::new(&daylight, &Conditions { ghost, ..Conditions::default() }, 777.0);
    assert_eq!((seen(false).skybox, seen(true).skybox), (None, Some(r"Sky\Dead.mdx".into())));
    assert_eq!((seen(true).fog_end, seen(true).glow), (4.0, 165.0 / 255.0));
}

#[test]
fn a_zone_is_placed_in_yards_and_only_on_its_own_map() {
    let [x, y, z, inner, outer] =
        [594_000.0, 2880.0, 918_000.0, 3600.0, 10_800.0].map(f32::to_bits);
    let tables = tables(&[default_light(1, 0, 12), [2, 0, x, y, z, inner, outer, 30, 0, 0, 0, 4]]);
    let at = Conditions { eye: vec3(-8433.334, 566.666, 280.0), ..Conditions::default() };
    assert_eq!([0, 1].map(|map| fog(&load(&tables, map).unwrap().0, at).1), [21.0, 12.0]);
}

#[test]
fn rows_that_the_tables_lack_get_the_built_in_day_and_a_warning() {
    let built_in = fog(&Daylight::default(), Conditions::default());
    for (light, table, id) in
        [(default_light(1, 0, 99), "LightParams", 99), (default_light(2, 7, 12), "Light", 1)]
    {
        let (daylight, Report { warnings, .. }) = load(&tables(&[light]), 0).unwrap();
        assert_eq!(fog(&daylight, Conditions::default()), built_in);
        assert_eq!(warnings, [Warning::MissingLight { table, id }]);
    }
}

#[test]
fn a_map_is_known_by_number_by_its_row_or_as_a_continent() {
    let folder = Folder::new();
    folder.write("Map.dbc", make::dbc(2, &[329, 1], b"\0Stratholme\0"));
    let ids = ["17", "stratholme", "KALIMDOR", "Nowhere"]
        .map(|map| map_id(&folder.files(), map).unwrap());
    assert_eq!(ids, [Some(17), Some(329), Some(1), None]);
}

#[test]
fn no_tables_are_no_error_but_half_of_them_are() {
    assert!(LightTables::open(&Folder::new().files()).unwrap().is_none());
    assert_fails(
        load(&tables(&[default_light(1, 0, 12)])[..2], 0),
        &["LightIntBand.dbc is not in"],
    );
}

/// A default light of profile 12, and two zones of profile 30 around the middle of the map.
fn tables_with_zones() -> [Vec<u8>; 5] {
    let [middle, inner, outer] = [614_400.0, 3600.0, 7200.0].map(f32::to_bits);
    let zone = |id| [id, 0, middle, 0, middle, inner, outer, 30, 0, 0, 0, 4];
    tables(&[default_light(1, 0, 12), zone(2), zone(3)])
}

/// Loads [`tables_with_zones`] with one word changed, and checks the one error that it reports.
fn load_damaged(table: usize, offset: usize, value: u32, words: &[&str]) -> Daylight {
    let mut tables = tables_with_zones();
    tables[table] = tables[table].clone().put(offset, value);
    let (daylight, report) = load(&tables, 0).unwrap();
    assert_eq!((report.errors.len(), report.warnings), (1, vec![]));
    assert_says(&report.errors[0], words);
    daylight
}

#[test]
fn a_damaged_row_costs_only_its_profile_and_is_named_with_its_place() {
    let far_away = Conditions { eye: vec3(5000.0, 0.0, 0.0), ..Conditions::default() };
    let in_zones = Conditions { eye: vec3(0.0, 0.0, 0.0), ..Conditions::default() };
    for (table, offset, value, words) in [
        (1, 36, f32::NAN.to_bits(), ["LightParams.dbc", "id 12", "column 4"]),
        (2, 24, 17, ["LightIntBand.dbc", "id 206", "17 keys"]),
        (3, 92, f32::INFINITY.to_bits(), ["LightFloatBand.dbc", "id 67", "column 18"]),
    ] {
        let daylight = load_damaged(table, offset, value, &words);
        assert_eq!(fog(&daylight, far_away), fog(&Daylight::default(), far_away));
        assert_eq!(fog(&daylight, in_zones), ([30, 0, 0], 30.0));
    }
}

#[test]
fn a_damaged_light_or_skybox_costs_only_itself() {
    let words = ["Light.dbc", "a row at byte 68", "column 2 is NaN (id 2)"];
    assert_eq!(load_damaged(0, 76, f32::NAN.to_bits(), &words).zones.len(), 1);

    let daylight = load_damaged(4, 24, 999, &["LightSkybox.dbc", "the strings"]);
    assert_eq!(daylight.zones.len(), 2);
    assert_eq!(daylight.ghost_skybox(), Some(Ambience::DEATH_CLOUDS));
}

#[test]
fn any_cut_or_bad_word_gives_a_daylight_or_an_error_that_names_a_table() {
    let whole =
        tables(&[default_light(1, 0, 12), [2, 0, 1, 1, 1, 0, 0x7F00_0000, 30, 4, 12, 0, 4]]);
    let mut rng = Rng::new(1);
    for _ in 0..400 {
        let mut tables = whole.clone();
        let file = &mut tables[rng.bits() as usize % TABLES.len()];
        let offset = rng.bits() as usize % (file.len() - 3) / 4 * 4;
        match rng.bits() % 4 {
            0 => file.truncate(offset),
            kind => {
                *file =
                    file.clone().put(offset, [0, u32::MAX, rng.bits() as u32][kind as usize - 1])
            }
        }
        match load(&tables, 0) {
            Ok((daylight, _)) => assert!(
                fog(&daylight, Conditions { storm: 0.5, ..Conditions::default() }).1.is_finite()
            ),
            Err(error) => assert!(error.to_string().contains("Light"), "{error}"),
        }
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_tables_give_the_known_values_for_elwynn() {
    let folder = outside("public/dbc");
    let tables = LightTables::require(&Files::open(folder).unwrap()).unwrap();
    let mut report = Report::default();
    let daylight = tables.daylight(Some(0), &mut report).unwrap();
    assert_eq!(report.warnings, []);

    let noon = Conditions {
        eye: vec3(-8949.95, -132.49, 110.0),
        time: TimeOfDay::NOON,
        ..Conditions::default()
    };
    let seen = |at| Summary::new(&daylight, &at, 777.0);
    let clear = seen(noon);
    assert_eq!((clear.fog_color, clear.fog_start, clear.fog_end), ([77, 120, 143], 125.0, 500.0));
    assert_eq!((clear.glow, clear.skybox), (165.0 / 255.0, None));
    let storm = seen(Conditions { storm: 1.0, ..noon });
    assert_eq!((storm.fog_start, storm.fog_end), (-138.888_89, 277.777_77));
    let [magma, slime] = [Liquid::Magma, Liquid::Slime]
        .map(|liquid| seen(Conditions { liquid: Some(liquid), ..noon }));
    assert_eq!((magma.fog_color, magma.fog_start, magma.fog_end), ([200, 52, 0], -54.0, 27.0));
    assert_eq!((slime.fog_color, slime.fog_start, slime.fog_end), ([0, 255, 0], -50.0, 50.0));
    assert_eq!(
        seen(Conditions { ghost: true, ..noon }).skybox.unwrap(),
        r"Environments\Stars\DeathClouds.mdx"
    );
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_layout_of_a_later_client_is_refused_by_name() {
    let folder = outside("public/other-versions");
    assert_fails(
        LightTables::open(&Files::open(folder).unwrap()),
        &["Light.dbc", "15 columns", "1.12"],
    );
}
