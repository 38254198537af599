//! What a map is lit by, and what its sky is made of.

use std::collections::BTreeMap;

use benilla_scene::Model;
use benilla_scene::low_level::Scene;
use benilla_scene::procedural::ghost_sky;
use benilla_scene::sky::{Daylight, SkyTexture};

use crate::{Assets, Error, Report, Warning, light::LightTables};

const TEXTURES: [(SkyTexture, &str); 10] = [
    (SkyTexture::Sun, r"Textures\sunCenter.blp"),
    (SkyTexture::WhiteMoon, r"Textures\moon.blp"),
    (SkyTexture::SecondMoon, r"Textures\moon02.blp"),
    (SkyTexture::SunGlare, r"Textures\sunGlare.blp"),
    (SkyTexture::MoonGlare, r"Textures\moonGlare.blp"),
    (SkyTexture::RainDrop, r"Textures\Weather\RainDrop01.blp"),
    (SkyTexture::Splash, r"Textures\Weather\RainDropSplash01.blp"),
    (SkyTexture::Snowflake, r"Textures\Weather\SnowFlake01.blp"),
    (SkyTexture::Mist, r"Textures\Weather\SnowMist01.blp"),
    (SkyTexture::SandMist, r"Textures\Weather\WeatherMistGrainy01.blp"),
];

/// Gives the scene the daylight and the sky of a map, in place of any earlier one's.
pub(super) fn load(scene: &mut Scene, assets: &Assets, map: Option<u32>) {
    let sky = &mut scene.sky;
    sky.daylight = daylight(assets, map).unwrap_or_default();
    sky.skyboxes = skyboxes(assets, &sky.daylight);
    sky.stars = assets.find_model(r"Environments\Stars\Stars.m2");
    sky.textures.clear();
    for (which, name) in TEXTURES {
        if let Some(texture) = assets.find_texture(name) {
            sky.textures.insert(which, texture);
        }
    }
    scene.art.ring = assets.find_texture(r"Textures\UnitSelectTexture.blp");
    scene.art.shadow = assets.find_texture(r"Textures\ShadowBlob.blp");
    scene.art.ripple = assets.find_texture(r"XTextures\splash\splash.blp");
    scene.art.wake = assets.find_texture(r"XTextures\splash\wake.blp");
}

fn daylight(assets: &Assets, map: Option<u32>) -> Option<Daylight> {
    let Some(tables) = assets.or_report(LightTables::open(assets.files()))? else {
        assets.warn(Warning::MissingLightTables);
        return None;
    };
    let mut report = Report::default();
    let daylight = assets.or_report(tables.daylight(map, &mut report));
    assets.add_report(report);
    daylight
}

/// Every skybox that the daylight names. A generated one stands in for those that are missing.
fn skyboxes(assets: &Assets, daylight: &Daylight) -> BTreeMap<String, Model> {
    let stand_in = std::cell::LazyCell::new(|| {
        assets.or_report(ghost_sky().map_err(Error::refused("the generated skybox")))
    });
    let ambiences = daylight.zones.iter().map(|(_, zone)| zone).chain([&daylight.base]);
    let mut skyboxes = BTreeMap::new();
    for name in ambiences.filter_map(|ambience| ambience.ghost_skybox.as_ref()) {
        if let Some(model) = assets.find_model(name.as_str()).or_else(|| stand_in.clone()) {
            skyboxes.insert(name.clone(), model);
        }
    }
    skyboxes
}
