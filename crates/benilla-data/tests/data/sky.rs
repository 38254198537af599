//! The sky that a map brings with it.

use benilla_data::{Files, World};
use benilla_scene::low_level::Scene;
use benilla_scene::sky::{Daylight, SkyTexture};

use crate::{
    assert_no_errors,
    make::{self, Folder},
    outside,
};

fn map() -> Folder {
    let folder = Folder::new();
    let wdt = [
        make::chunk(b"MVER", &18u32.to_le_bytes()),
        make::chunk(b"MPHD", &[0; 32]),
        make::chunk(b"MAIN", &[0; 8 << 12]),
    ];
    folder.write("World/Maps/Bare/Bare.wdt", wdt.concat());
    folder
}

#[test]
fn a_map_takes_the_sky_assets_that_are_there_and_a_ghost_always_has_a_skybox() {
    let folder = map();
    let mut scene = Scene::new();
    folder.write("textures/MOON.blp", make::plain_blp([1, 2, 3, 255]));
    let report = World::open(&folder.files(), "Bare", &mut scene).unwrap().assets().report();
    assert_no_errors(&report);
    assert_eq!(report.warnings, [benilla_data::Warning::MissingLightTables]);
    assert!(scene.sky.textures.keys().eq(&[SkyTexture::WhiteMoon]));
    assert_eq!(scene.sky.daylight, Daylight::default());
    assert!(scene.sky.skyboxes.contains_key(scene.sky.daylight.ghost_skybox().unwrap()));
}

#[test]
fn a_map_takes_the_textures_of_ripples_wakes_and_mist() {
    let folder = map();
    let mut scene = Scene::new();
    folder.write("XTextures/splash/splash.blp", make::plain_blp([1, 2, 3, 255]));
    World::open(&folder.files(), "Bare", &mut scene).unwrap();
    assert!(scene.art.ripple.is_some() && scene.art.wake.is_none());
    folder.write("XTextures/splash/wake.blp", make::plain_blp([1, 2, 3, 255]));
    for name in ["SnowMist01", "WeatherMistGrainy01"] {
        folder.write(&format!("Textures/Weather/{name}.blp"), make::plain_blp([1, 2, 3, 255]));
    }
    World::open(&folder.files(), "Bare", &mut scene).unwrap();
    assert!(scene.art.wake.is_some());
    assert!(scene.sky.textures.keys().eq(&[SkyTexture::Mist, SkyTexture::SandMist]));
}

#[test]
fn a_damaged_table_or_sky_asset_is_named_and_stood_in_for() {
    let folder = map();
    let mut scene = Scene::new();
    let names =
        ["DBFilesClient/Light.dbc", "Environments/Stars/DeathClouds.m2", "Textures/sunGlare.blp"];
    names.iter().for_each(|name| _ = folder.write(name, "damaged"));
    let report = World::open(&folder.files(), "Bare", &mut scene).unwrap().assets().report();
    let errors = format!("{:?}", report.errors);
    assert!(names.iter().all(|name| errors.contains(name.rsplit('/').next().unwrap())), "{errors}");
    assert_eq!((&scene.sky.daylight, scene.sky.skyboxes.len()), (&Daylight::default(), 1));
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_outside_world_brings_its_daylight_and_all_its_textures_and_the_next_map_drops_them() {
    let data = outside("world");
    let mut scene = Scene::new();
    World::open(&Files::open(data).unwrap(), "Azeroth", &mut scene).unwrap();
    assert_ne!(scene.sky.daylight, Daylight::default());
    // That world has every texture but the mist of sand.
    assert_eq!(scene.sky.textures.len(), 9, "{:?}", scene.sky.textures);
    World::open(&map().files(), "Bare", &mut scene).unwrap();
    assert_eq!((scene.sky.daylight, scene.sky.textures.len()), (Daylight::default(), 0));
}
