//! What scenes are built from. Colours are bytes, as floats where a law works with them.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use benilla::glam::{Affine3A, DVec3, Vec2, Vec3, vec2, vec3};
use benilla::math::daylight::Record;
use benilla::math::fog::Fog;
use benilla::math::grid::ChunkId;
use benilla::math::light::Sun;
use benilla::math::model::BlendMode;
use benilla::{
    Batch, Camera, Chunk, Glow, Instance, Layer, Material, Model, ModelDesc, Overrides, Picture,
    Scene, ShadowMap, Show, Size, Texture, Vertex, View, Weights,
};

/// A chunk's width in yards.
pub const CHUNK_YARDS: f32 = 100.0 / 3.0;
/// Yards in a pixel of the map view of one chunk.
pub const PIXEL: f32 = CHUNK_YARDS / 256.0;
/// The quarters of a texture: top left, top right, bottom left and bottom right.
pub const QUARTERS: [[u8; 4]; 4] =
    [[250, 0, 0, 255], [0, 250, 0, 255], [0, 0, 250, 255], [250, 250, 0, 255]];
/// What shows where nothing is drawn.
pub const BACKGROUND: [u8; 4] = [255, 0, 255, 255];
/// The size of a picture in perspective.
pub const SIZE: Size = Size::new(256, 192);

/// A light that leaves every texel as it is.
pub const WHITE_LIGHT: Sun =
    Sun { direction: Vec3::Z, ambient: Vec3::ONE, diffuse: Vec3::ZERO, specular: Vec3::ZERO };

/// A sun 30° above the northern horizon, so that level ground has N·L = ½.
pub const LOW_SUN: Sun = Sun {
    direction: vec3(0.866_025_4, 0.0, 0.5),
    ambient: vec3(0.3, 0.35, 0.4),
    diffuse: vec3(0.8, 0.7, 0.5),
    specular: vec3(1.0, 0.9, 0.8),
};

/// A view under `sun` with no sky, horizon or fog, in which nothing depends on the hour.
pub fn plain(camera: Camera, size: Size, sun: Sun) -> View {
    View {
        show: Show { sky: false, horizon: false, ..Show::default() },
        background: Some(BACKGROUND),
        overrides: Overrides {
            record: Some(Record::default()),
            sun: Some(sun),
            fog: Some(Fog::NONE),
            glow: Some(Glow::default()),
            ..Overrides::default()
        },
        ..View::new(camera, size)
    }
}

/// The map view of `side` × `side` chunks from [`chunk`]`(0, 0)`.
pub fn map_view(side: u32, sun: Sun) -> View {
    let width = f64::from(side) * 100.0 / 3.0;
    let camera = Camera::top_down(DVec3::new(-width / 2.0, -width / 2.0, 500.0), width as f32);
    plain(camera, Size::new(256, 256), sun)
}

/// Straight down from `eye` in perspective, with north up.
pub fn view_down(eye: Vec3, sun: Sun) -> View {
    plain(Camera::look_at(eye, eye - Vec3::Z), SIZE, sun)
}

/// The point at height `z` that lies this many yards from the middle of [`chunk`]`(0, 0)`.
pub fn spot(north: f32, west: f32, z: f32) -> Vec3 {
    vec3(north - CHUNK_YARDS / 2.0, west - CHUNK_YARDS / 2.0, z)
}

/// The middle of place `n` in a grid of 4 × 3, a yard above the ground.
pub fn slot(n: usize) -> Vec3 {
    spot(8.0 - 8.0 * (n / 4) as f32, 12.0 - 8.0 * (n % 4) as f32, 1.0)
}

/// The view of every [`slot`], from 20 yards above them.
pub fn overhead(sun: Sun) -> View {
    view_down(spot(0.0, 0.0, 21.0), sun)
}

/// The chunk this far east and south of the one whose north-west corner is the world's origin.
pub fn chunk(east: i32, south: i32) -> Result<ChunkId> {
    ChunkId::new((512 + east) as u32, (512 + south) as u32).context("the chunk is off the map")
}

/// How many chunks east and south of the world's origin a point is.
pub fn in_chunks(point: Vec2) -> Vec2 {
    -vec2(point.y, point.x) / CHUNK_YARDS
}

/// Level ground at height 0 in one colour, whose alpha is its sheen mask.
pub fn ground(rgba: [u8; 4]) -> Chunk {
    Chunk { layers: vec![layer(rgba, Weights::Full)], ..Chunk::flat(0.0) }
}

/// A scene of one chunk, at [`chunk`]`(0, 0)`.
pub fn scene_of(ground: Chunk) -> Result<Scene> {
    let mut scene = Scene::new();
    scene.set_chunk(chunk(0, 0)?, ground)?;
    Ok(scene)
}

pub fn layer(rgba: [u8; 4], weights: Weights) -> Layer {
    Layer::new(Texture::solid(rgba), weights)
}

/// The shadow map of `shadowed(column, row)`.
pub fn shadow_map(shadowed: impl Fn(usize, usize) -> bool) -> Option<ShadowMap> {
    let byte =
        |at: usize| (0..8).map(|bit| u8::from(shadowed(at % 8 * 8 + bit, at / 8)) << bit).sum();
    Some(Box::new(std::array::from_fn(byte)))
}

/// The colour of a texel, without its alpha.
pub fn rgb([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::from([r, g, b].map(f32::from))
}

/// A repeating texture of soft waves, different in each channel and for each `seed`.
pub fn waves(side: u32, seed: u32) -> Texture {
    Texture::from_fn(Size::new(side, side), |x, y| {
        let at = vec2(x as f32, y as f32) / side as f32;
        [0, 1, 2, 3].map(|channel| {
            let turn = |n: u32| TAU * ((seed * 7 + channel * 3 + n) % 11) as f32 / 11.0;
            let swell = (TAU * at.x + turn(0)).sin() * (TAU * at.y + turn(5)).cos();
            let ripple = (TAU * at.dot(vec2(3.0, (seed % 5) as f32 - 2.0)) + turn(2)).sin();
            (128.0 + 40.0 * turn(9).sin() + 60.0 * swell + 25.0 * ripple) as u8
        })
    })
}

/// A texture of the four [`QUARTERS`], with no mips.
pub fn quartered_texture() -> Result<Texture> {
    let texel = |x, y| QUARTERS[(x / 8 + y / 8 * 2) as usize];
    one_level(&Texture::from_fn(Size::new(16, 16), texel))
}

/// Holds if at least `least` pixels pass `test`.
pub fn count(picture: &Picture, least: usize, test: impl Fn(&[u8]) -> bool) -> Result<(), String> {
    let found = picture.rgba().chunks(4).filter(|pixel| test(pixel)).count();
    (found >= least).then_some(()).ok_or(format!("{found} pixels do, and {least} should"))
}

/// The texture without its mips.
pub fn one_level(texture: &Texture) -> Result<Texture> {
    Ok(Texture::with_levels(texture.size(), texture.levels()[..1].to_vec())?)
}

/// The indices of a square of [`corners`].
pub const SQUARE: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The positions and texture coordinates of a level square that faces up.
pub fn corners(center: Vec3, half: f32) -> [(Vec3, Vec2); 4] {
    [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)]
        .map(|at| (center + at.extend(0.0) * half, (1.0 - vec2(at.y, at.x)) / 2.0))
}

/// A level square that faces up, reaching `half` yards from its origin.
pub fn card(half: f32, texture: Texture, material: Material) -> ModelDesc {
    ModelDesc {
        vertices: corners(Vec3::ZERO, half).map(|(at, uv)| Vertex::new(at, Vec3::Z, uv)).into(),
        indices: SQUARE.into(),
        batches: vec![Batch { material, ..Batch::new(0..6, texture) }],
        ..ModelDesc::default()
    }
}

/// An unlit, two-sided material that writes no depth, so that only order decides what covers it.
pub fn translucent(blend: BlendMode) -> Material {
    Material { blend, unlit: true, two_sided: true, no_depth_write: true, ..Material::default() }
}

/// An instance of a model at a point.
pub fn place(model: ModelDesc, at: Vec3) -> Result<Instance> {
    Ok(Instance::new(Model::new(model)?, Affine3A::from_translation(at)))
}

/// A ball of radius 1, with normals.
pub fn ball(texture: Texture, material: Material) -> ModelDesc {
    const SIDE: u32 = 10;
    let vertex = |at: u32| {
        let uv = vec2((at % (SIDE + 1)) as f32, (at / (SIDE + 1)) as f32) / SIDE as f32;
        let [around, down] = [uv.x * TAU, uv.y * TAU / 2.0].map(Vec2::from_angle);
        let normal = (around * down.y).extend(down.x);
        Vertex::new(normal, normal, uv)
    };
    let cell =
        |at: u32| SQUARE.map(|corner| at + at / SIDE + [0, SIDE + 1, SIDE + 2, 1][corner as usize]);
    ModelDesc {
        vertices: (0..(SIDE + 1).pow(2)).map(vertex).collect(),
        indices: (0..SIDE * SIDE).flat_map(cell).collect(),
        batches: vec![Batch { material, ..Batch::new(0..6 * SIDE * SIDE, texture) }],
        ..ModelDesc::default()
    }
}
