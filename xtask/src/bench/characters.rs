//! What it costs to dress a character, from generated tables and textures.

use std::time::Instant;

use anyhow::{Result, ensure};
use benilla::Scene;
use benilla::data::{Assets, Files, Unit};
use benilla::math::unit::{Character, Item, ItemSlot, Race, Sex};
use benilla_test_files::make::{in_memory, units};
use serde_json::{Value, json};

use super::measure::{median, ms};

const ROUNDS: usize = 21;
/// The sides of the skin: the game's, and the largest that a mod may have.
const SKIN_SIDES: [u32; 2] = [256, 2048];

/// The milliseconds of a first character, of one that looks the same, and of a change of gloves.
pub fn run() -> Result<Value> {
    let character = Character::new(Race::HUMAN, Sex::Male)
        .with_item(ItemSlot::Head, 10)
        .with_item(ItemSlot::Shirt, 12)
        .with_item(ItemSlot::Chest, 13)
        .with_item(ItemSlot::Boots, 15)
        .with_item(ItemSlot::MainHand, 17);
    let gloves = Some(Item::new(14));

    let mut report = json!({});
    for side in SKIN_SIDES {
        let files = game_with_skin(side);
        let mut firsts = Vec::new();
        let mut twins = Vec::new();
        let mut changes = Vec::new();
        for _ in 0..ROUNDS {
            // Each round has new assets, so that it finds nothing in a cache.
            let assets = Assets::new(&files);
            let mut scene = Scene::new();
            let mut add = || Ok(Unit::from_character(&mut scene, &assets, &character)?);
            timed(&mut firsts, &mut add)?;
            let mut twin = timed(&mut twins, &mut add)?;
            timed(&mut changes, || {
                Ok(twin.equip(&mut scene, &assets, ItemSlot::Gloves, gloves)?)
            })?;
            ensure!(assets.report().warnings.is_empty(), "a part of the character is missing");
        }
        report[format!("skin_{side}")] = json!({
            "first": median(&firsts),
            "twin": median(&twins),
            "new_gloves": median(&changes),
        });
    }
    Ok(report)
}

fn game_with_skin(side: u32) -> Files {
    let skin = units::mipped_blp([side, side], |_| [200, 150, 100, 255]);
    in_memory(units::game()).with("skin.blp", skin)
}

/// Runs `step`, and adds its milliseconds to `times`.
fn timed<T>(times: &mut Vec<f64>, step: impl FnOnce() -> Result<T>) -> Result<T> {
    let begun = Instant::now();
    let result = step()?;
    times.push(ms(begun.elapsed()));
    Ok(result)
}
