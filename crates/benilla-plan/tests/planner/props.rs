//! Things to put in scenes, and strategies for them.

use std::ops::Range;

use benilla_frame::Size;
use benilla_math::grid::ChunkId;
use benilla_scene::low_level::Scene;
use benilla_scene::{
    Batch, Building, BuildingDesc, Camera, Chunk, Group, GroupBatch, GroupVertex, Layer, Lens,
    Model, ModelDesc, Show, Texture, Vertex, View, Weights,
};
use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;

/// Where four tiles meet, at city coordinates.
pub const CENTER: Vec3 = vec3(-9066.667, -533.333, 0.0);

/// The corners of an octahedron, and its outward triangles.
pub const CORNERS: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
const FACES: [u32; 24] = [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5];

pub fn texture(seed: u8) -> Texture {
    Texture::from_fn(Size::new(4, 4), |x, y| [seed, 60 * x as u8, 60 * y as u8, 200])
}

pub fn gem_desc(seed: u8) -> ModelDesc {
    ModelDesc {
        vertices: CORNERS.map(|at| Vertex::new(at, at, at.truncate())).into(),
        indices: FACES.into(),
        batches: vec![Batch::new(0..24, texture(seed))],
        ..ModelDesc::default()
    }
}

pub fn gem(seed: u8) -> Model {
    Model::new(gem_desc(seed)).unwrap()
}

pub fn hut() -> Building {
    let vertex =
        |at: Vec3| GroupVertex { position: at, normal: at, uv: at.truncate(), color: [255; 4] };
    let group = Group {
        vertices: CORNERS.map(vertex).into(),
        indices: FACES.into(),
        batches: vec![GroupBatch::new(0..24, texture(90))],
        ..Group::default()
    };
    Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap()
}

/// The chunks up to `radius` chunks from [`CENTER`].
pub fn chunks(radius: i32) -> impl Iterator<Item = ChunkId> + Clone {
    let side = move |middle: i32| (middle - radius..middle + radius).map(|at| at as u32);
    side(49 * 16)
        .flat_map(move |row| side(33 * 16).filter_map(move |column| ChunkId::new(column, row)))
}

pub fn hill(at: ChunkId, steepness: f32) -> Chunk {
    let height = |at: glam::DVec2| steepness * ((at.x / 37.0).sin() + (at.y / 23.0).cos()) as f32;
    Chunk::from_surface(at, height)
}

/// A hill with two layers and a shadow, which all depend on `seed`.
pub fn painted(at: ChunkId, seed: u8) -> Chunk {
    let weights = Weights::nibbles(|x, y| (((x + y) as u8 / 4) ^ seed) % 16);
    Chunk {
        layers: vec![Layer::new(texture(seed), Weights::Full), Layer::new(texture(!seed), weights)],
        shadow: Some(Box::new([seed; 512])),
        ..hill(at, 3.0)
    }
}

pub fn land(radius: i32, chunk: impl Fn(ChunkId) -> Chunk) -> Scene {
    let mut scene = Scene::new();
    chunks(radius).for_each(|at| scene.set_chunk(at, chunk(at)).unwrap());
    scene
}

/// A small view with no sky or fog.
pub fn plain(camera: Camera) -> View {
    View {
        show: Show { sky: false, fog: false, ..Show::default() },
        ..View::new(camera, Size::new(96, 64))
    }
}

/// Sees everything within 200 yards of [`CENTER`].
pub fn from_above() -> View {
    plain(Camera::top_down((CENTER + Vec3::Z * 1000.0).as_dvec3(), 420.0))
}

pub fn vector(range: Range<f32>) -> impl Strategy<Value = Vec3> + Clone {
    [range.clone(), range.clone(), range].prop_map(Vec3::from)
}

/// A point near the ground, within `radius` of [`CENTER`].
pub fn spot(radius: f32) -> impl Strategy<Value = Vec3> + Clone {
    vector(-1.0..1.0).prop_map(move |at| CENTER + at * Vec2::splat(radius).extend(20.0))
}

pub fn camera() -> impl Strategy<Value = Camera> {
    let lens = prop_oneof![
        3 => (5f32..150.0, 0.05f32..5.0).prop_map(|(fov, near)| Lens::Perspective { fov, near }),
        1 => (5f32..300.0).prop_map(|height| Lens::Orthographic { height }),
    ];
    let forward = vector(-1.0..1.0).prop_filter("a direction", |it| it.length() > 0.1);
    (spot(150.0), forward, vector(-1.0..1.0), lens, 20f32..400.0).prop_map(
        |(eye, forward, up, lens, far_clip)| Camera {
            eye: eye.as_dvec3(),
            forward,
            up,
            lens,
            far_clip,
        },
    )
}
