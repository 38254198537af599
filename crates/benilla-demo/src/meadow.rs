//! The grass and flowers, which are the ground clutter of the chunks.

use std::f32::consts::TAU;

use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId};
use benilla_scene::procedural::paint::{mix, rgb};
use benilla_scene::procedural::{GradientNoise, MeshBuilder};
use benilla_scene::{Clutter, ClutterSet, Error, Model, Wrap};
use glam::{Vec2, vec2};

use crate::land::{COTTAGE, Heightfield, path_distance};
use crate::textures;

const TUFTS_PER_CELL: u32 = 20;

/// The indices of the sets in a chunk's clutter.
const PLAIN_GRASS: u8 = 0;
const WITH_DAISIES: u8 = 1;
const WITH_POPPIES: u8 = 2;

/// The kinds of growth that every chunk chooses among.
pub struct Meadow {
    sets: [ClutterSet; 3],
}

impl Meadow {
    pub fn new(noise: &GradientNoise) -> Result<Self, Error> {
        let grass = ClutterSet::of(tuft(noise, None)?, TUFTS_PER_CELL);
        let mut daisies = grass.clone();
        daisies.models[0] = Some(tuft(noise, Some(0xF8F0D0))?);
        let mut poppies = grass.clone();
        poppies.models[0] = Some(tuft(noise, Some(0xE86040))?);
        Ok(Self { sets: [grass, daisies, poppies] })
    }

    /// The clutter of a chunk, unless nothing grows on it.
    pub fn clutter(&self, heightfield: &Heightfield, id: ChunkId) -> Option<Clutter> {
        let mut clutter = Clutter { sets: self.sets.to_vec(), ..Clutter::default() };
        for (row, cells) in clutter.cells.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                let uv = (vec2(column as f32, row as f32) + 0.5) / CELLS_PER_CHUNK as f32;
                *cell = set_at(heightfield, id.point(uv).as_vec2());
            }
        }
        let has_growth = clutter.cells.as_flattened().iter().any(Option::is_some);
        has_growth.then_some(clutter)
    }
}

/// What grows in the cell whose middle is `at`. The shore, rock and trodden earth are bare.
fn set_at(heightfield: &Heightfield, at: Vec2) -> Option<u8> {
    let is_grassy = (1.3..90.0).contains(&heightfield.point(at).z);
    let is_trodden = at.y.abs() < 40.0 && (path_distance(at) < 3.0 || at.distance(COTTAGE) < 9.0);
    if !is_grassy || is_trodden || heightfield.steepness(at) > 0.15 {
        return None;
    }
    Some(match heightfield.land.noise.fractal(at / 9.0, 1) {
        ..-0.1 => WITH_DAISIES,
        0.1.. => WITH_POPPIES,
        _ => PLAIN_GRASS,
    })
}

/// A tuft of grass, with flowers of a colour (`0xRRGGBB`) or with none.
fn tuft(noise: &GradientNoise, flowers: Option<u32>) -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    for turn in 0..3 {
        let right = (Vec2::from_angle(TAU * turn as f32 / 3.0) * 0.45).extend(0.0);
        let up = (right.truncate().perp() * 0.25).extend(0.3);
        mesh.rectangle(up * 0.85, right, up);
    }
    let blades = textures::cutout(64, |uv| {
        let fan = (uv.x - 0.5) / (1.5 - 0.9 * uv.y) * 13.0 + 20.5;
        let top = 0.1 + 0.35 * (fan.floor() * 0.618 % 1.0) + 1.6 * (uv.x - 0.5).powi(2);
        let head = noise.voronoi(uv, [4, 4]);
        let blooms =
            head.offset.length() < 0.24 && (uv - head.offset / 4.0).distance(vec2(0.5, 0.3)) < 0.3;
        match flowers.filter(|_| blooms) {
            Some(petals) => (rgb(petals), true),
            None => {
                let blade =
                    (fan % 1.0 - 0.5).abs() < 0.9 * (uv.y - top) && (fan - 20.5).abs() < 5.5;
                (mix(0xB4C860, 0x486C2C, uv.y), blade)
            }
        }
    });
    mesh.batch(blades?).stage.wrap = [Wrap::Clamp; 2];
    Model::new(mesh.desc)
}
