//! The laws of water and magma, and of the two sides of a water plane.

use anyhow::Result;
use benilla::glam::{Affine3A, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::daylight::{Record, WaterShade};
use benilla::math::model::BlendMode;
use benilla::{Camera, Chunk, Group, Liquid, LiquidKind, Pool, Scene, Texture, View};

use super::buildings::build;
use super::props::*;
use super::{Harness, Sampling::Magnified};

/// Water of one colour that hides half of what is behind it, under [`WHITE_LIGHT`].
pub const CLEAR_WATER: Vec3 = vec3(0.0, 0.0, 200.0);
/// The alpha of [`CLEAR_WATER`].
pub const CLEAR_WATER_ALPHA: f32 = 127.0 / 255.0;

/// A black chunk under a river of [`CLEAR_WATER`] at height 10, in a view that shows it so.
pub fn lake(view: &mut View) -> Result<Scene> {
    let river = WaterShade { color: [Rgb8::new(0, 0, 200); 2], alpha: [0.5; 2] };
    view.overrides.record = Some(Record { river, ..Record::default() });
    let liquids = vec![Liquid::level(LiquidKind::River, 10.0, 20)];
    let mut scene = scene_of(Chunk { liquids, ..ground([0; 4]) })?;
    scene.art.liquids[LiquidKind::River as usize] = vec![Texture::solid([0; 4])];
    Ok(scene)
}

pub fn looks(harness: &mut Harness) -> Result<()> {
    let part = |kind, depth, columns: std::ops::Range<usize>| Liquid {
        wet: (0..64).map(|cell| cell < 32 && columns.contains(&(cell % 8))).collect(),
        ..Liquid::level(kind, 1.0, depth)
    };
    let liquids = vec![
        part(LiquidKind::River, 21, 0..2),
        part(LiquidKind::Ocean, 255, 2..4),
        part(LiquidKind::Magma, 0, 4..6),
    ];
    let mut scene = scene_of(Chunk { liquids, ..ground([0; 4]) })?;
    let frames = [[4, 4, 4, 51], [4, 4, 4, 51], [250, 90, 10, 0], [20, 200, 30, 0]];
    scene.art.liquids = frames.map(|texel| vec![Texture::solid(texel)]);
    // Three pools of one cell, in the southern half.
    let pool = |n: usize, kind, interior| {
        let Liquid { points, .. } = Liquid::level(kind, 1.0, 86);
        let liquid = Liquid { kind, cells: [1, 1], points: points[..4].into(), wet: vec![true] };
        let corner = slot(n).truncate() - 2.0;
        let color = Rgb8::new(10, 60, 110);
        Group {
            interior,
            pool: Some(Pool { liquid, corner, color, flows: false }),
            ..Group::default()
        }
    };
    let pools = [
        (8, LiquidKind::River, false),
        (9, LiquidKind::River, true),
        (10, LiquidKind::Slime, true),
    ];
    build(
        &mut scene,
        pools.map(|(n, kind, interior)| pool(n, kind, interior)).into(),
        Affine3A::IDENTITY,
    )?;

    let mut view = map_view(1, LOW_SUN);
    let shade =
        WaterShade { color: [Rgb8::new(79, 93, 20), Rgb8::new(51, 82, 85)], alpha: [0.5, 1.0] };
    view.overrides.record = Some(Record { river: shade, ocean: shade, ..Record::default() });
    let light = vec3(0.7, 0.7, 0.65);
    let glint = LOW_SUN.specular * 0.421_875;
    let ocean = light * vec3(45.0, 73.0, 74.0) + 4.0 + (glint + 0.25) * 51.0;
    let outdoors = (light * vec3(51.0, 82.0, 85.0) + 4.0 + glint * 51.0) * 170.0 / 255.0;
    harness
        .compare(&scene, &view, Magnified)?
        .expect("magma is its texel", slot(2), [250.0, 90.0, 10.0])
        .expect("so is slime", slot(10), [20.0, 200.0, 30.0])
        .expect("a dry cell shows the ground", slot(3), Vec3::ZERO)
        .within(2.0)
        .expect("a river, by its ramp", slot(0), vec3(83.77, 97.01, 67.44) * 0.745_098)
        .expect("the deepest ocean is darker and opaque", slot(1), ocean)
        .expect("a building's water outdoors", slot(8), outdoors)
        .expect("and in a room", slot(9), vec3(14.0, 64.0, 114.0) * (170.0 + 51.0) / 255.0);
    Ok(())
}

pub fn sides(harness: &mut Harness) -> Result<()> {
    let mut view = view_down(spot(0.0, 0.0, 20.0), WHITE_LIGHT);
    let mut scene = lake(&mut view)?;
    let under = spot(0.0, 2.0, 7.0);
    let over = spot(0.0, -4.0, 13.0);
    for at in [under, over] {
        let pane = card(1.5, Texture::solid([250, 0, 0, 153]), translucent(BlendMode::Alpha));
        scene.add_instance(place(pane, at)?)?;
    }
    let pane = |behind: Vec3| behind.lerp(Vec3::X * 250.0, 0.6);
    let water = |behind: Vec3| behind.lerp(CLEAR_WATER, CLEAR_WATER_ALPHA);
    harness
        .compare(&scene, &view, Magnified)?
        .within(2.0)
        .expect("from above, water covers a translucent under it", under, water(pane(Vec3::ZERO)))
        .expect("and is covered by one over it", over, pane(water(Vec3::ZERO)));

    let eye = spot(0.0, 0.0, 1.0);
    view.camera = Camera::look_at(eye, eye + Vec3::Z);
    // Under water the frame clears to the fog's colour, which here is black. The glow is its own,
    // so that the haze is the one that being under water brings.
    view.overrides.glow = None;
    let comparison = harness.compare(&scene, &view, Magnified)?;
    let beside = comparison.pixel_of(under + Vec3::Y * 1.55);
    comparison
        .within(2.0)
        .expect(
            "from below, a translucent under the water covers it",
            under,
            pane(water(Vec3::ZERO)),
        )
        .expect("and the water covers one over it", over, water(pane(Vec3::ZERO)))
        .law("under water the picture is hazy", |drawn| {
            let [sharp, hazy] = [&drawn.before, &drawn.after].map(|p| p.pixel(beside.x, beside.y));
            (sharp != hazy).then_some(()).ok_or(format!("beside an outline it stays {sharp:?}"))
        });
    Ok(())
}

/// The layers of later tiles: an ocean that is not at height 0, and slime on terrain.
pub fn raised_ocean(harness: &mut Harness) -> Result<()> {
    let mut slime = Liquid::level(LiquidKind::Slime, 1.0, 0);
    slime.wet[32..].fill(false);
    let ocean = Liquid::level(LiquidKind::Ocean, 30.0, 255);
    let liquids = vec![slime, ocean];
    let mut scene =
        scene_of(Chunk { liquids, ocean_at_any_height: true, ..ground([60, 60, 60, 0]) })?;
    scene.art.liquids[LiquidKind::Slime as usize] = vec![Texture::solid([20, 200, 30, 0])];

    let view = overhead(LOW_SUN);

    harness
        .compare(&scene, &view, Magnified)?
        .expect("slime on terrain is its texel", slot(1), [20.0, 200.0, 30.0])
        .law("an eye below the ocean's own height is in it", |drawn| {
            // Beyond the chunk a submerged eye sees the fog, and a dry one the background.
            let beyond = drawn.before.pixel(0, 0);
            (beyond != Some(BACKGROUND)).then_some(()).ok_or(format!("it sees {beyond:?}"))
        });
    Ok(())
}
