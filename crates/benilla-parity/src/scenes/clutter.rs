//! The laws of ground clutter. They use one chunk, on which the game's first tuft is known.

use anyhow::{Context, Result};
use benilla::glam::{DVec2, Vec2, Vec3, vec2, vec3};
use benilla::math::fog::Fog;
use benilla::math::grid::ChunkId;
use benilla::math::light::{PointLight, Sun};
use benilla::{
    Camera, Chunk, Clutter, ClutterSet, Liquid, LiquidKind, Material, Model, Scene, Size, Texture,
    View,
};

use super::liquids::{CLEAR_WATER, CLEAR_WATER_ALPHA, lake};
use super::props::*;
use super::{Harness, Sampling, Sampling::Magnified};

/// Where the first tuft of the chunk in row 780 and column 515 stands, at the default density.
const FOOT: Vec2 = vec2(-8944.566, -128.492);
const SCALE: f32 = 0.9038;
const TURN: f32 = 2.4927;
/// A tuft is a level square that is this far above its foot, before it is scaled.
const HEIGHT: f32 = 2.0;
const TEXEL: [u8; 4] = [200, 150, 100, 255];
/// The alpha of a near tuft.
const NEAR_ALPHA: f32 = 252.0 / 255.0;

fn chunk_id() -> Result<ChunkId> {
    ChunkId::new(515, 780).context("the chunk is off the map")
}

/// Black ground with one tuft in its first picked cell. The tuft lies along its own x axis.
fn one_tuft(texture: Texture) -> Result<Chunk> {
    let mut desc = card(0.5, texture, Material::default());
    for vertex in &mut desc.vertices {
        vertex.position += vec3(1.0, 0.0, HEIGHT);
    }
    let sets = vec![ClutterSet::of(Model::new(desc)?, 1)];
    let mut clutter = Clutter { sets, ..Clutter::default() };
    clutter.cells[2][6] = Some(0);
    Ok(Chunk { clutter: Some(clutter), ..ground([0; 4]) })
}

fn scene_with(chunk: Chunk) -> Result<Scene> {
    let mut scene = Scene::new();
    scene.set_chunk(chunk_id()?, chunk)?;
    Ok(scene)
}

/// The point of the tuft that is so far along its x axis, over ground of height 0.
fn on_tuft(along: f32) -> Vec3 {
    (FOOT + Vec2::from_angle(TURN) * along * SCALE).extend(HEIGHT * SCALE)
}

/// Straight down on the tuft from `depth` yards above it, with two yards in view.
fn view_from(depth: f32, sun: Sun) -> View {
    let mut view = view_down(on_tuft(1.0) + Vec3::Z * depth, sun);
    view.camera = view.camera.with_fov(2.0 * (1.0 / depth).atan().to_degrees());
    view
}

pub fn light(harness: &mut Harness) -> Result<()> {
    let chunk = one_tuft(Texture::solid(TEXEL))?;
    let tuft = rgb(TEXEL) * NEAR_ALPHA;
    let middle = on_tuft(1.0);
    let level_light = vec3(0.7, 0.7, 0.65);
    harness
        .compare(&scene_with(chunk.clone())?, &view_from(5.0, LOW_SUN), Magnified)?
        .expect("a tuft is turned, and lit as level ground is", middle, tuft * level_light)
        .expect("it reaches as far as its scale says", on_tuft(1.47), tuft * level_light)
        .expect("and no farther", on_tuft(1.53), Vec3::ZERO);

    // The ground faces the sun, and keeps the normals of level ground.
    let slope = |at: DVec2| -(3f32.sqrt()) * (at.x as f32 - FOOT.x);
    let heights = Chunk::from_surface(chunk_id()?, slope).heights;
    let dim_sun = Sun { diffuse: Vec3::splat(0.5), ..LOW_SUN };
    harness
        .compare(
            &scene_with(Chunk { heights, ..chunk.clone() })?,
            &view_from(5.0, dim_sun),
            Magnified,
        )?
        .expect(
            "it takes the normal of the face under it",
            on_tuft(0.6),
            tuft * vec3(0.8, 0.85, 0.9),
        );

    let mut shaded = scene_with(Chunk { shadow: shadow_map(|_, _| true), ..chunk })?;
    let bright = Sun { ambient: vec3(1.0, 1.25, 2.0), ..WHITE_LIGHT };
    let mut view = view_from(5.0, bright);
    let dimmed = tuft * vec3(192.0, 240.0, 255.0) / 255.0;
    harness.compare(&shaded, &view, Magnified)?.expect(
        "shadow comes before the clamp",
        middle,
        dimmed,
    );

    // Ten yards below a light, its falloff is a tenth.
    shaded.add_light(PointLight::new(middle + Vec3::Z * 10.0, vec3(8.0, 4.0, 0.0)))?;
    view = view_from(5.0, Sun { ambient: Vec3::ZERO, ..WHITE_LIGHT });
    view.show.shadow = false;
    let lamplit = tuft * vec3(0.8, 0.4, 0.0);
    harness.compare(&shaded, &view, Magnified)?.within(2.0).expect(
        "its chunk's lights reach it",
        middle,
        lamplit,
    );
    Ok(())
}

pub fn fade(harness: &mut Harness) -> Result<()> {
    let scene = scene_with(one_tuft(Texture::solid(TEXEL))?)?;
    let middle = on_tuft(1.0);
    for (law, depth, alpha) in [
        ("a tuft fades with depth", 60.0, 144.29),
        ("it still shows at 61 yards", 61.0, 129.66),
        ("and not past 61.113", 61.2, 0.0),
    ] {
        let comparison = harness.compare(&scene, &view_from(depth, WHITE_LIGHT), Magnified)?;
        comparison.expect(law, middle, rgb(TEXEL) * alpha / 255.0);
    }

    let mut view = view_from(10.0, WHITE_LIGHT);
    view.overrides.fog = Some(Fog { color: Vec3::ZERO, start: 0.0, end: 20.0 });
    let fogged = rgb(TEXEL) * NEAR_ALPHA / 2.0;
    harness.compare(&scene, &view, Magnified)?.expect("it takes the fog", middle, fogged);

    // This tuft's back is seen against the background, which is drawn after the opaque world.
    view = view_from(1.0, WHITE_LIGHT);
    view.camera = Camera::look_at(middle - Vec3::Z, middle);
    let half_clear = scene_with(one_tuft(Texture::solid([0, 250, 0, 170]))?)?;
    let blended = rgb(BACKGROUND).lerp(Vec3::Y * 250.0, 170.0 / 255.0 * NEAR_ALPHA);
    harness.compare(&half_clear, &view, Magnified)?.expect(
        "it is two-sided, and blends",
        middle,
        blended,
    );

    for (law, level, water_alpha) in [
        ("water covers a tuft under it", 3.0, CLEAR_WATER_ALPHA),
        ("a tuft writes depth, and so hides the water under it", 1.0, 0.0),
    ] {
        view = view_from(5.0, WHITE_LIGHT);
        let mut flooded = lake(&mut view)?;
        let liquids = vec![Liquid::level(LiquidKind::River, level, 20)];
        flooded.set_chunk(chunk_id()?, Chunk { liquids, ..one_tuft(Texture::solid(TEXEL))? })?;
        let color = (rgb(TEXEL) * NEAR_ALPHA).lerp(CLEAR_WATER, water_alpha);
        harness.compare(&flooded, &view, Magnified)?.within(2.0).expect(law, middle, color);
    }
    Ok(())
}

pub fn mips(harness: &mut Harness) -> Result<()> {
    // The first level is black, and the others are white.
    let level = |index: u32| {
        let texel = if index == 0 { [0, 0, 0, 255] } else { [255; 4] };
        texel.repeat((64usize >> index).pow(2))
    };
    let texture = Texture::with_levels(Size::new(64, 64), (0..7).map(level).collect())?;
    // From here, one pixel covers one texel of the first level.
    let mut view = view_from(5.0, WHITE_LIGHT);
    let half_height = SCALE / 64.0 * SIZE.height as f32 / 2.0;
    view.camera = view.camera.with_fov(2.0 * (half_height / 5.0).atan().to_degrees());
    harness.compare(&scene_with(one_tuft(texture)?)?, &view, Sampling::Mipped)?.within(3.0).expect(
        "the mip bias is a quarter of a level",
        on_tuft(1.0),
        Vec3::splat(252.0 / 4.0),
    );
    Ok(())
}
