//! The laws of the ground's light, layers, shadow and fog.

use anyhow::{Context, Result};
use benilla::data::{Assets, Files};
use benilla::glam::{DVec2, Vec2, Vec3, vec2, vec3};
use benilla::math::color::Rgb8;
use benilla::math::fog::Fog;
use benilla::math::grid::ChunkId;
use benilla::math::light::{PointLight, Sun};
use benilla::math::terrain::{Holes, height_at, vertex_uv};
use benilla::{Camera, Chunk, Layer, Material, Scene, Texture, Weights};

use super::props::*;
use super::{Harness, Sampling::Magnified};

const GREY: [u8; 4] = [200, 200, 200, 0];
const RED: [u8; 4] = [240, 0, 0, 0];
const GREEN: [u8; 4] = [0, 240, 0, 0];
const BLUE: [u8; 4] = [0, 0, 240, 0];
const DIM: Sun = Sun { ambient: Vec3::splat(0.1), ..WHITE_LIGHT };

/// A grey chunk under [`DIM`] and `lights`: lit and clamped at each vertex, then interpolated.
fn lit_at_vertices(chunk: &Chunk, lights: &[PointLight]) -> impl Fn(Vec2) -> Vec3 + use<> {
    let at_vertex: [Vec3; 145] = std::array::from_fn(|vertex| {
        let uv = vertex_uv(vertex as u32);
        let position = vec3(-uv.y * CHUNK_YARDS, -uv.x * CHUNK_YARDS, chunk.heights[vertex]);
        let normal = Vec3::from(chunk.normals[vertex].map(f32::from)).normalize();
        let adds = |light: &PointLight| {
            let (towards, d) = (light.position - position).normalize_and_length();
            light.color * normal.dot(towards).max(0.0) / (0.7 * d + 0.03 * d * d)
        };
        (0.1 + lights.iter().map(adds).sum::<Vec3>()).min(Vec3::ONE) * 200.0
    });
    let channels = [0, 1, 2].map(|channel| at_vertex.map(|color| color[channel]));
    move |point| Vec3::from(channels.each_ref().map(|values| height_at(values, in_chunks(point))))
}

pub fn torch(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground(GREY))?;
    let torch = PointLight::new(spot(0.0, 0.0, 0.3), vec3(1.4, 0.87, 0.4));
    scene.add_light(torch)?;
    let color = lit_at_vertices(&ground(GREY), &[torch]);
    harness
        .compare(&scene, &map_view(1, DIM), Magnified)?
        .everywhere("an over-bright torch falls off linearly from one vertex", |ray| {
            Some(color(ray.level(0.0)))
        });
    Ok(())
}

pub fn steep_chunk(harness: &mut Harness) -> Result<()> {
    // Its heights span 40 yards, so it reaches 40.912 from its anchor.
    let slope = Chunk::from_surface(chunk(0, 0)?, |at| at.x as f32 * 1.2 + 20.0);
    let slope = Chunk { layers: ground(GREY).layers, ..slope };
    let light = |north, west, z, color: Vec3| PointLight::new(spot(north, west, z), color);
    let committed = [
        light(0.0, 0.0, 9.0, Vec3::X * 6.0),
        light(-12.0, 8.0, -4.0, Vec3::Y * 6.0),
        // In the corner of the box: past a sphere's reach, and a flat chunk's.
        light(-39.0, -39.0, 40.0, Vec3::Z * 90.0),
    ];
    let left_out = [
        // Nearer than the third, but outside the box.
        light(-42.0, 0.0, 10.0, Vec3::ONE * 30.0),
        // Fourth from the anchor, but nearer than the third to the top of the slope.
        light(16.0, 16.0, 68.0, Vec3::ONE * 60.0),
    ];
    let color = lit_at_vertices(&slope, &committed);
    let mut scene = scene_of(slope)?;
    for light in left_out.into_iter().chain(committed) {
        scene.add_light(light)?;
    }
    harness
        .compare(&scene, &map_view(1, DIM), Magnified)?
        .everywhere("one light set serves a whole steep chunk", |ray| Some(color(ray.level(0.0))));
    Ok(())
}

/// A BLP2 file of one uncompressed texel.
fn blp([r, g, b, a]: [u8; 4]) -> Vec<u8> {
    let mut words = [0_u32; 37 + 256];
    words[1] = 1;
    words[3] = 1;
    words[4] = 1;
    words[5] = size_of_val(&words) as u32;
    words[21] = 4;
    let mut file: Vec<_> =
        words.into_iter().flat_map(u32::to_le_bytes).chain([b, g, r, a]).collect();
    file[..4].copy_from_slice(b"BLP2");
    file[8..10].copy_from_slice(&[3, 8]);
    file
}

pub fn sheen(harness: &mut Harness) -> Result<()> {
    // Seen from overhead, N·H is 1. A mask of 0.2 makes the sheen add (12.75, 12.75, 10.2).
    let sun = Sun { ambient: vec3(0.8, 0.7, 0.6), specular: vec3(0.25, 0.25, 0.2), ..WHITE_LIGHT };
    let files = Files::default()
        .with("wet.blp", blp([0; 4]))
        .with("wet_s.blp", blp([200, 150, 100, 51]))
        .with("dry.blp", blp([200, 150, 100, 255]));
    let [wet, dry] = ["wet.blp", "dry.blp"].map(|name| Assets::new(&files).layer(&name.into()));
    let north = Weights::nibbles(|_, row| if row < 24 { 15 } else { 0 });
    let layers = vec![Layer::new(wet, Weights::Full), Layer::new(dry, north)];
    let scene = scene_of(Chunk {
        layers,
        shadow: shadow_map(|column, _| column >= 40),
        ..Chunk::flat(0.0)
    })?;
    let lit = spot(0.0, 0.0, 0.0);
    let shadowed = spot(0.0, -9.0, 0.0);
    let matte = spot(9.0, 0.0, 0.0);
    harness
        .compare(&scene, &map_view(1, sun), Magnified)?
        .expect("the sheen is added through its mask", lit, [172.75, 117.75, 70.2])
        .expect("there is no sheen in shadow", shadowed, [112.0, 73.5, 42.0])
        .expect("nor without an _s texture", matte, [160.0, 105.0, 60.0]);

    let mut view = view_down(spot(0.0, 0.0, 300.0), sun);
    view.camera = view.camera.with_fov(6.0);
    view.overrides.fog =
        Some(Fog { color: vec3(77.0, 120.0, 143.0) / 255.0, start: 125.0, end: 500.0 });
    harness
        .compare(&scene, &view, Magnified)?
        .expect("fog covers the sheen", lit, [128.07, 118.8, 104.17])
        .expect("fog covers the shadow", shadowed, [95.67, 95.2, 89.13]);
    Ok(())
}

pub fn shadow(harness: &mut Harness) -> Result<()> {
    let shadow = shadow_map(|_, row| row >= 32);
    let scene = scene_of(Chunk { shadow, ..ground([200, 100, 250, 0]) })?;
    let lit = spot(8.0, 0.0, 0.0);
    let shadowed = spot(-8.0, 0.0, 0.0);
    let mut view = map_view(1, WHITE_LIGHT);
    harness
        .compare(&scene, &view, Magnified)?
        .expect("lit ground keeps its colour", lit, [200.0, 100.0, 250.0])
        .expect("shadow is × 0.7", shadowed, [140.0, 70.0, 175.0]);
    view.show.shadow = false;
    harness.compare(&scene, &view, Magnified)?.expect(
        "it can be turned off",
        shadowed,
        [200.0, 100.0, 250.0],
    );
    Ok(())
}

pub fn weight_borders(harness: &mut Harness) -> Result<()> {
    // Green runs 0 to 15 and back again going east, and blue does so going south.
    let weight =
        |chunk: usize, texel: usize| if chunk == 0 { texel / 4 } else { 15 - texel / 4 } as u8;
    let mut scene = Scene::new();
    for (east, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let layers = vec![
            layer(RED, Weights::Full),
            layer(GREEN, Weights::nibbles(|column, _| weight(east, column))),
            layer(BLUE, Weights::nibbles(|_, row| weight(south, row))),
        ];
        scene.set_chunk(chunk(east as i32, south as i32)?, Chunk { layers, ..Chunk::flat(0.0) })?;
    }
    let filtered = |at: f32| {
        let texel = (at.fract() * 64.0 - 0.5).clamp(0.0, 63.0);
        let [a, b] =
            [texel.floor(), texel.ceil()].map(|n| f32::from(weight(at as usize, n as usize)));
        (a + (b - a) * texel.fract()) / 15.0
    };
    harness.compare(&scene, &map_view(2, WHITE_LIGHT), Magnified)?.within(2.0).everywhere(
        "weights are filtered and clamped, so borders have no seam",
        |ray| {
            let at = in_chunks(ray.level(0.0));
            Some(rgb(RED).lerp(rgb(GREEN), filtered(at.x)).lerp(rgb(BLUE), filtered(at.y)))
        },
    );
    Ok(())
}

pub fn last_row(harness: &mut Harness) -> Result<()> {
    let junk = |column, row| column == 63 || row == 63;
    let weights = Weights::nibbles(|column, row| if junk(column, row) { 15 } else { 5 });
    let layers = vec![layer(RED, Weights::Full), layer(GREEN, weights)];
    let scene = scene_of(Chunk { layers, shadow: shadow_map(junk), ..Chunk::flat(0.0) })?;
    harness
        .compare(&scene, &map_view(1, WHITE_LIGHT), Magnified)?
        .everywhere("junk in row and column 63 never shows", |_| Some(vec3(160.0, 80.0, 0.0)));
    Ok(())
}

pub fn splat(harness: &mut Harness) -> Result<()> {
    let halves = |north: u8, south: u8| {
        Weights::Bytes(Box::new(std::array::from_fn(|at| if at < 2048 { north } else { south })))
    };
    let west = Weights::nibbles(|column, _| if column < 32 { 15 } else { 0 });
    let layers = vec![
        layer(RED, Weights::Full),
        layer(GREEN, halves(128, 0)),
        layer(BLUE, halves(127, 0)),
        layer([10, 20, 30, 0], west),
    ];
    harness
        .compare(
            &scene_of(Chunk { layers, ..Chunk::flat(0.0) })?,
            &map_view(1, WHITE_LIGHT),
            Magnified,
        )?
        .expect("two half-weight layers give ¼, ¼, ½", spot(8.0, -8.0, 0.0), [60.0, 60.5, 119.5])
        .expect("a weight of 15 hides the layers below", spot(8.0, 8.0, 0.0), [10.0, 20.0, 30.0])
        .expect("a weight of 0 hides nothing", spot(-8.0, -8.0, 0.0), rgb(RED));
    Ok(())
}

pub fn holes(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    for bit in 0..16 {
        scene.set_chunk(
            chunk(bit % 4, bit / 4)?,
            Chunk { holes: Holes(1 << bit), ..ground(GREY) },
        )?;
    }
    harness.compare(&scene, &map_view(4, WHITE_LIGHT), Magnified)?.everywhere(
        "each hole bit drops its own 2 × 2 cells",
        |ray| {
            let at = in_chunks(ray.level(0.0));
            Some(rgb(if (at.fract() * 4.0).floor() == at.floor() { BACKGROUND } else { GREY }))
        },
    );
    Ok(())
}

pub fn fog(harness: &mut Harness) -> Result<()> {
    // The ground faces the eye like a wall, and so does a model that lies just above it.
    let mut scene = scene_of(ground(GREY))?;
    let mut view = view_down(spot(0.0, 0.0, 16.0), WHITE_LIGHT);
    view.overrides.fog = Some(Fog { color: Vec3::Z, start: 6.0, end: 26.0 });
    let law = "fog is equal at the centre and the corner of a facing wall";
    harness.compare(&scene, &view, Magnified)?.everywhere(law, |_| Some(vec3(100.0, 100.0, 227.5)));
    let wall = card(20.0, Texture::solid(RED), Material::default());
    scene.add_instance(place(wall, spot(0.0, 0.0, 5.0))?)?;
    harness.compare(&scene, &view, Magnified)?.everywhere(law, |_| Some(vec3(180.0, 0.0, 63.75)));
    Ok(())
}

pub fn far_clip(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    for at in 0..25 {
        scene.set_chunk(chunk(at % 5 - 2, at / 5 - 3)?, ground(GREY))?;
    }
    let camera = Camera::look_at(spot(0.0, 0.0, 9.0), spot(20.0, 7.0, 0.0));
    // In the second view the farthest chunks are wholly in fog, and drawn without textures.
    for (far_clip, fog_end) in [(21.0, 1e6), (70.0, 25.0)] {
        let mut view = plain(
            Camera { far_clip, up: vec3(0.0, 0.2, 1.0), ..camera }.with_fov(50.0),
            SIZE,
            WHITE_LIGHT,
        );
        view.overrides.fog = Some(Fog { color: Vec3::Z, start: 0.0, end: fog_end });
        harness.compare(&scene, &view, Magnified)?.everywhere(
            "the far clip is a plane that cuts triangles",
            |ray| {
                let depth = ray.depth(Vec3::ZERO, Vec3::Z);
                let fogged = rgb(GREY).lerp(Vec3::Z * 255.0, (depth / fog_end).min(1.0));
                let color = if (0.0..far_clip).contains(&depth) { fogged } else { rgb(BACKGROUND) };
                ((depth / far_clip - 1.0).abs() > 0.005).then_some(color)
            },
        );
    }
    Ok(())
}

pub fn far_corner(harness: &mut Harness) -> Result<()> {
    let hills = |at: DVec2| (3.0 * (at.x * 0.21).sin() * (at.y * 0.17).cos()) as f32 + 300.0;
    let mut scene = Scene::new();
    for at in 0..20 * 20 {
        let id = ChunkId::new(1004 + at % 20, 1004 + at / 20).context("off the map")?;
        let mut chunk = Chunk { layers: ground(GREY).layers, ..Chunk::from_surface(id, hills) };
        // As in files, neighbours disagree in the last bits of the heights that they share.
        chunk.heights = chunk.heights.map(|height| height + (at % 3) as f32 * 0.002);
        scene.set_chunk(id, chunk)?;
    }
    // Over the corner that the last four chunks share, over the last four tiles', and over all.
    for (from_edge, height) in [
        (CHUNK_YARDS, 0.7),
        (16.0 * CHUNK_YARDS, 0.7),
        (16.0 * CHUNK_YARDS, 40.0),
        (10.0 * CHUNK_YARDS, 250.0),
    ] {
        let corner = Vec2::splat(from_edge - 512.0 * CHUNK_YARDS);
        let target = corner.extend(hills(corner.as_dvec2()));
        let camera = Camera::look_at(target + vec3(0.13, 0.07, 1.0) * height, target);
        harness
            .compare(&scene, &plain(camera, SIZE, WHITE_LIGHT), Magnified)?
            .everywhere("there are no cracks at the map's far corner", |_| Some(rgb(GREY)));
    }
    Ok(())
}

pub fn no_layers(harness: &mut Harness) -> Result<()> {
    harness
        .compare(&scene_of(Chunk::flat(0.0))?, &map_view(1, LOW_SUN), Magnified)?
        .everywhere("a chunk with no layers is matte white", |_| {
            Some(vec3(0.7, 0.7, 0.65) * 255.0)
        });
    Ok(())
}

pub fn moving_layers(harness: &mut Harness) -> Result<()> {
    let stripes =
        Texture::from_fn(benilla::Size::new(1, 8), |_, y| if y < 4 { RED } else { GREEN });
    // One repeat a second towards +v, which is south.
    let scrolling = Layer { scroll: 0x40 | 7 << 3, ..Layer::new(stripes, Weights::Full) };
    let east = Weights::nibbles(|column, _| if column < 32 { 0 } else { 15 });
    let layers = vec![scrolling, Layer { unlit: true, ..layer(BLUE, east) }];
    let mut scene = scene_of(Chunk { layers, ..Chunk::flat(0.0) })?;
    scene.set_time(std::time::Duration::from_millis(500));
    let at = |uv: Vec2| vec3(-uv.y * CHUNK_YARDS, -uv.x * CHUNK_YARDS, 0.0);
    harness
        .compare(&scene, &map_view(1, Sun { ambient: Vec3::splat(0.5), ..WHITE_LIGHT }), Magnified)?
        .expect("a layer scrolls", at(vec2(0.25, 0.25 / 8.0)), [0.0, 120.0, 0.0])
        .expect("an unlit layer keeps its colour", at(vec2(0.75, 0.5)), rgb(BLUE));
    Ok(())
}

pub fn colors(harness: &mut Harness) -> Result<()> {
    // Red rises to the east and green to the south, in steps that bytes hold exactly.
    let color_at = |uv: Vec2| vec3(14.0 + 240.0 * uv.x, 240.0 * uv.y, 127.0);
    let colors = std::array::from_fn(|vertex| {
        let color = color_at(vertex_uv(vertex as u32));
        Rgb8::new(color.x as u8, color.y as u8, color.z as u8)
    });
    let texel = [100, 160, 80, 0];
    let colored = Chunk { colors: Some(Box::new(colors)), ..ground(texel) };
    let mut scene = scene_of(colored.clone())?;
    // The ambient light is over 1, so it must be clamped before the colours multiply it.
    let view = map_view(1, Sun { ambient: Vec3::splat(1.5), ..WHITE_LIGHT });
    let expected =
        |point: Vec2| (rgb(texel) * color_at(in_chunks(point)) / 127.0).min(Vec3::splat(255.0));
    let law = "a colour multiplies the clamped light by its bytes over 127";
    harness
        .compare(&scene, &view, Magnified)?
        .everywhere(law, |ray| Some(expected(ray.level(0.0))));

    scene.edit_chunk(chunk(0, 0)?, |chunk| chunk.colors = None)?;
    let law = "a chunk loses its colours when they are edited away";
    harness.compare(&scene, &view, Magnified)?.everywhere(law, |_| Some(rgb(texel)));

    // Only the general program draws a texture that is not square.
    let oblong = Texture::from_fn(benilla::Size::new(2, 1), |_, _| texel);
    let layers = vec![Layer::new(oblong, Weights::Full)];
    scene.set_chunk(chunk(0, 0)?, Chunk { layers, ..colored })?;
    let law = "the general program takes colours too";
    harness
        .compare(&scene, &view, Magnified)?
        .everywhere(law, |ray| Some(expected(ray.level(0.0))));
    Ok(())
}
