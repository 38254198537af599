//! A generated map of 25 tiles, as busy as a zone of the game, and the cameras that look at it.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use benilla::glam::{Affine3A, DVec2, Vec2, Vec3, vec2, vec3};
use benilla::math::grid::{ChunkId, TileId};
use benilla::math::light::PointLight;
use benilla::math::random::Rng;
use benilla::math::terrain::MAP_SIZE;
use benilla::{
    Batch, Camera, Chunk, Instance, Layer, Model, ModelDesc, Scene, Size, Texture, Tile, Vertex,
    Weights,
};
use rayon::prelude::*;

const LATTICE: usize = 256;
const TEXTURE_SIDE: u32 = 256;

/// Value noise from 0 to 1, which repeats every `LATTICE` units.
struct ValueNoise(Vec<f32>);

impl ValueNoise {
    fn at(&self, point: Vec2) -> f32 {
        let cell = point.floor().as_ivec2();
        let t = point - point.floor();
        let t = t * t * (3.0 - 2.0 * t);
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            self.0[(cell.y + y) as usize % LATTICE * LATTICE + (cell.x + x) as usize % LATTICE]
        });
        let near = a + (b - a) * t.x;
        let far = c + (d - c) * t.x;
        near + (far - near) * t.y
    }
}

pub struct Landscape {
    noise: ValueNoise,
    textures: Vec<Texture>,
    rng: Rng,
}

impl Landscape {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let noise = ValueNoise((0..LATTICE * LATTICE).map(|_| rng.unit()).collect());
        let mut texture = |_| {
            let color = vec3(rng.unit(), rng.unit(), rng.unit()) * 130.0 + 40.0;
            Texture::from_fn(Size::new(TEXTURE_SIDE, TEXTURE_SIDE), |x, y| {
                let shade =
                    0.6 + 0.5 * noise.at(vec2(x as f32, y as f32) / 16.0) + 0.2 * rng.unit();
                (color * shade).extend(50.0 * rng.unit()).to_array().map(|part| part as u8)
            })
        };
        Self { textures: (0..8).map(&mut texture).collect(), noise, rng }
    }

    pub fn center() -> Vec2 {
        TileId::new(32, 48).map_or(Vec2::ZERO, |tile| tile.center().as_vec2())
    }

    fn height(&self, at: DVec2) -> f32 {
        let octave = |size: f64, height: f32| self.noise.at((at / size).as_vec2()) * height;
        octave(420.0, 70.0) + octave(130.0, 18.0) + octave(30.0, 2.5)
    }

    /// A base, and up to three layers and a shadow wherever their patches reach the chunk.
    fn chunk(&self, id: ChunkId) -> Chunk {
        let mut chunk = Chunk::from_surface(id, |at| self.height(at));
        let patch = |plane: usize, size: f32, column: usize, row: usize| {
            let at = id.point(vec2(column as f32, row as f32) / MAP_SIZE as f32).as_vec2();
            self.noise.at(at / size + 40.0 * plane as f32)
        };
        let region = self.noise.at(id.center().as_vec2() / 700.0 + 9.0) > 0.5;
        let textures = &self.textures[4 * usize::from(region)..][..4];
        chunk.layers.push(Layer::new(textures[0].clone(), Weights::Full));
        for (plane, size) in [(1, 22.0), (2, 35.0), (3, 60.0)] {
            let weights = Weights::nibbles(|x, y| ((patch(plane, size, x, y) - 0.55) * 75.0) as u8);
            if weights != Weights::nibbles(|_, _| 0) {
                chunk.layers.push(Layer::new(textures[plane].clone(), weights));
            }
        }
        let bit = |texel: usize| u8::from(patch(4, 14.0, texel % MAP_SIZE, texel / MAP_SIZE) > 0.8);
        let shadow = Box::new(std::array::from_fn(|at| (0..8).map(|i| bit(8 * at + i) << i).sum()));
        chunk.shadow = Some(shadow).filter(|bits| bits.iter().any(|&byte| byte != 0));
        chunk
    }

    pub fn scene(&self) -> Result<Scene> {
        let ids: Vec<_> =
            (46..=50).flat_map(|row| (30..=34).flat_map(move |c| TileId::new(c, row))).collect();
        let tiles =
            ids.par_iter().map(|&id| Tile::new(id, id.chunks().map(|at| (at, self.chunk(at)))));
        let mut scene = Scene::new();
        tiles.collect::<Result<Vec<_>, _>>()?.into_iter().for_each(|tile| scene.insert_tile(tile));
        Ok(scene)
    }

    /// Adds `count` level tiles with trees, far to the north of the others.
    pub fn add_unseen_tiles(&mut self, scene: &mut Scene, count: u32) -> Result<()> {
        let tree = self.tree()?;
        for id in (0..count).flat_map(|at| TileId::new(at % 64, at / 64)) {
            scene.insert_tile(Tile::new(id, id.chunks().map(|at| (at, Chunk::flat(0.0))))?);
            for at in id.chunks() {
                let place = Affine3A::from_translation(at.center().as_vec2().extend(0.0));
                scene.add_instance(Instance::new(tree.clone(), place))?;
            }
        }
        Ok(())
    }

    /// A point on the ground, within `radius` of `center`.
    fn spot(&mut self, scene: &Scene, center: Vec2, radius: f32) -> Result<Vec3> {
        let at = center + Vec2::from_angle(TAU * self.rng.unit()) * radius * self.rng.unit().sqrt();
        Ok(at.extend(scene.ground_height(at).context("the map has no ground near its middle")?))
    }

    /// Adds torches until the scene has `count` lights.
    pub fn add_torches(&mut self, scene: &mut Scene, center: Vec2, count: usize) -> Result<()> {
        for _ in scene.lights().count()..count {
            let at = self.spot(scene, center, 400.0)? + Vec3::Z * 3.0;
            scene.add_light(PointLight::new(at, vec3(1.4, 0.87, 0.4)))?;
        }
        Ok(())
    }

    pub fn add_trees(&mut self, scene: &mut Scene, count: usize) -> Result<()> {
        let tree = self.tree()?;
        for _ in 0..count {
            let place = Affine3A::from_translation(self.spot(scene, Self::center(), 900.0)?);
            scene.add_instance(Instance::new(tree.clone(), place))?;
        }
        Ok(())
    }

    /// Three cones of 16 triangles.
    fn tree(&self) -> Result<Model> {
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        for (foot, radius) in [(1.0, 3.0), (4.0, 2.3), (7.0, 1.5)] {
            let tip = vertices.len() as u32;
            vertices.push(Vertex::new(Vec3::Z * (foot + 5.0), Vec3::Z, Vec2::ZERO));
            for side in 0..16 {
                let out = Vec2::from_angle(TAU * side as f32 / 16.0);
                vertices.push(Vertex::new((out * radius).extend(foot), out.extend(0.5), out));
                indices.extend([tip, tip + 1 + side, tip + 1 + (side + 1) % 16]);
            }
        }
        let batches = vec![Batch::new(0..indices.len() as u32, self.textures[0].clone())];
        Ok(Model::new(ModelDesc { vertices, indices, batches, ..ModelDesc::default() })?)
    }

    /// A camera 15 to 35 yards over the ground near `center`, looking 5° to 12° down.
    pub fn camera(&mut self, scene: &Scene, center: Vec2) -> Result<Camera> {
        let eye = self.spot(scene, center, 80.0)? + Vec3::Z * (15.0 + 20.0 * self.rng.unit());
        let fall = (5.0 + 7.0 * self.rng.unit()).to_radians().tan();
        let forward = Vec2::from_angle(TAU * self.rng.unit()).extend(-fall);
        Ok(Camera { forward, ..Camera::look_at(eye, eye + Vec3::X) })
    }
}

/// How far through its sway of ten seconds a camera is, as a point on the unit circle.
fn sway(frame: usize) -> Vec2 {
    Vec2::from_angle(TAU * frame as f32 / 600.0)
}

/// `camera` at a frame of a slow turn, 15° to either side.
pub fn turning(camera: Camera, frame: usize) -> Camera {
    let turn = benilla::glam::Quat::from_rotation_z(15f32.to_radians() * sway(frame).y);
    Camera { forward: turn * camera.forward, ..camera }
}

/// `camera` at a frame of a path that also sways by 20 yards, at about a mount's speed.
pub fn moving(camera: Camera, frame: usize) -> Camera {
    let phase = sway(frame);
    let eye = camera.eye + (vec2(phase.y, 1.0 - phase.x) * 20.0).extend(0.0).as_dvec3();
    Camera { eye, ..turning(camera, frame) }
}
