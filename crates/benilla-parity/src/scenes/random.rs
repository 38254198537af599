//! Scenes made from a seed, with something of every kind of draw.
//!
//! Each blend rounds as the driver likes, and some multiply the error that is already there. So
//! scenes held to the magnified bound blend nothing but their water. Their cut-outs have sharp
//! alpha, too: where it is nearly level, a filter's rounding moves an outline by whole pixels.

use std::f32::consts::TAU;
use std::time::Duration;

use anyhow::{Context, Result};
use benilla::glam::{Affine3A, DVec2, Quat, Vec2, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::daylight::TimeOfDay;
use benilla::math::fog::Fog;
use benilla::math::grid::ChunkId;
use benilla::math::light::PointLight;
use benilla::math::random::Rng;
use benilla::math::terrain::Holes;
use benilla::math::tint::Tint;
use benilla::math::{model, wmo};
use benilla::{
    Camera, Chunk, Effect, Group, Instance, InstanceLight, Layer, Liquid, LiquidKind, Mark,
    Material, Model, Quad, Scene, Show, Texture, View, Weights,
};

use super::buildings::{add_floor, build};
use super::props::*;
use super::{Harness, Sampling};

/// Chunks along one side of the ground.
const SIDE: u32 = 4;

/// A texture's first level alone, with each texel replaced by `paint(place, texel)`.
fn repaint(texture: &Texture, paint: impl Fn(usize, [u8; 4]) -> [u8; 4]) -> Result<Texture> {
    let texels = texture.levels()[0].as_chunks().0.iter().enumerate();
    let rgba = texels.flat_map(|(at, &texel)| paint(at, texel)).collect();
    Ok(Texture::with_levels(texture.size(), vec![rgba])?)
}

struct SceneGenerator {
    rng: Rng,
    scene: Scene,
    textures: Vec<Texture>,
    middle: Vec2,
    /// Whether anything may blend, or brighten its texel.
    blends: bool,
}

impl SceneGenerator {
    fn below(&mut self, count: usize) -> usize {
        self.rng.range(0.0, count as f32) as usize % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())].clone()
    }

    /// Any blend mode, or one of the first two, which do not blend.
    fn mode<T: Clone>(&mut self, all: &[T]) -> T {
        self.pick(if self.blends { all } else { &all[..2] })
    }

    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.below(256) as u8)
    }

    fn texture(&mut self) -> Texture {
        let at = self.below(self.textures.len());
        self.textures[at].clone()
    }

    /// A texture for a batch, which may be cut out by its alpha.
    fn skin(&mut self) -> Result<Texture> {
        let texture = self.texture();
        if self.blends {
            return Ok(texture);
        }
        repaint(&texture, |at, [r, g, b, _]| [r, g, b, if at % 8 < 5 { 255 } else { 0 }])
    }

    /// A point within `reach` of the middle, and `height` above the ground.
    fn point(&mut self, reach: f32, height: f32) -> Vec3 {
        let at =
            self.middle + Vec2::from_angle(self.rng.range(0.0, TAU)) * self.rng.range(0.0, reach);
        at.extend(self.scene.ground_height(at).unwrap_or(0.0) + height)
    }

    fn turn(&mut self) -> Quat {
        Quat::from_rotation_z(self.rng.range(0.0, TAU))
            * Quat::from_rotation_x(self.rng.range(0.0, 1.2))
    }

    fn add_ground(&mut self) -> Result<()> {
        let [column, row] = [(); 2].map(|()| self.below(1020) as u32);
        let relief = self.rng.range(1.0, 7.0);
        let wave = f64::from(self.rng.range(0.04, 0.12));
        let hills = |at: DVec2| relief * ((at.x * wave).sin() + (at.y * wave * 1.3).cos()) as f32;
        let liquid = self.pick(&[LiquidKind::River, LiquidKind::Ocean, LiquidKind::Magma]);
        for at in 0..SIDE * SIDE {
            let id = ChunkId::new(column + at % SIDE, row + at / SIDE).context("off the map")?;
            let mut chunk = Chunk::from_surface(id, hills);
            for _ in 0..self.below(5) {
                let [a, b] = [(); 2].map(|()| self.rng.range(0.03, 0.2));
                let weight =
                    |x, y| (8.0 + 10.0 * (x as f32 * a).sin() * (y as f32 * b).cos()) as u8;
                chunk.layers.push(Layer::new(self.texture(), Weights::nibbles(weight)));
            }
            let band = 9 + self.below(30);
            chunk.shadow = shadow_map(|x, y| ((x + 2 * y) / band).is_multiple_of(3))
                .filter(|_| !self.one_in(3));
            chunk.holes = Holes(if self.one_in(5) { 1 << self.below(16) } else { 0 });
            let mut liquid = Liquid::level(liquid, -relief, 0);
            for (point, n) in liquid.points.iter_mut().zip(0..) {
                point.depth = n % 9 * 5 + n / 9 * 2;
            }
            chunk.liquids.push(liquid);
            self.scene.set_chunk(id, chunk)?;
            if at == SIDE * (SIDE + 1) / 2 {
                self.middle = id.corner().as_vec2();
            }
        }
        Ok(())
    }

    fn add_model(&mut self) -> Result<()> {
        let material = Material {
            blend: self.mode(&model::BlendMode::ALL),
            unlit: self.one_in(5),
            unfogged: self.one_in(5),
            two_sided: self.one_in(2),
            no_depth_test: self.one_in(12),
            no_depth_write: self.one_in(4),
        };
        let model = Model::new(ball(self.skin()?, material))?;
        for _ in 0..2 {
            let scale = Vec3::splat(self.rng.range(1.0, 3.5));
            let transform = Affine3A::from_scale_rotation_translation(
                scale,
                self.turn(),
                self.point(28.0, 1.0),
            );
            let rig = self.scene.add_rig()?;
            if self.one_in(2) {
                let tint = Tint::new(Rgb8::from(self.bytes()));
                self.scene.set_tint(rig, tint)?;
            }
            if self.one_in(3) {
                let pose = [Affine3A::from_quat(self.turn())];
                self.scene.set_pose(rig, &pose)?;
            }
            let instance = Instance {
                alpha: if self.blends { self.rng.range(0.3, 2.5).min(1.0) } else { 1.0 },
                light: InstanceLight::Outdoors(self.pick(&[0.5, 1.0, 2.5])),
                highlighted: self.one_in(6),
                rig: Some(rig),
                ..Instance::new(model.clone(), transform)
            };
            let id = self.scene.add_instance(instance)?;
            let marks = [Mark::Shadow(id), Mark::Ring(id, Rgb8::from(self.bytes()))];
            if self.blends && self.one_in(2) {
                let mark = self.pick(&marks);
                self.scene.add_mark(mark)?;
            }
        }
        Ok(())
    }

    fn add_building(&mut self) -> Result<()> {
        let mut group = Group::default();
        for storey in 0..2 {
            let center = vec3(4.0, 1.0, 1.5) * storey as f32;
            let batch = add_floor(&mut group, center, 4.0, self.bytes(), self.skin()?);
            let surface = Some(self.pick(&wmo::Surface::ALL));
            batch.surface = surface
                .filter(|&surface| self.blends || surface != wmo::Surface::Baked)
                .unwrap_or_default();
            batch.blend = self.mode(&wmo::BlendMode::ALL);
            batch.two_sided = true;
        }
        let transform = Affine3A::from_rotation_translation(self.turn(), self.point(28.0, 3.0));
        build(&mut self.scene, vec![group], transform)
    }

    fn add_effect(&mut self) -> Result<()> {
        let quads =
            (0..3).map(|_| Quad::billboard(self.point(20.0, 2.0), 3.0, self.bytes())).collect();
        let effect = Effect::new(self.texture(), self.pick(&model::BlendMode::ALL[2..]), quads);
        self.scene.add_mark(effect)?;
        Ok(())
    }

    fn view(&mut self) -> View {
        let eye =
            self.middle + Vec2::from_angle(self.rng.range(0.0, TAU)) * self.rng.range(25.0, 45.0);
        let eye = eye.extend(self.rng.range(22.0, 40.0));
        let camera =
            Camera::look_at(eye, self.point(8.0, 0.0)).with_fov(self.rng.range(35.0, 75.0));
        let mut view = View {
            time: TimeOfDay::from_fraction(self.rng.unit().into()),
            ghost: self.one_in(4),
            show: Show { sky: false, ..Show::default() },
            ..View::new(Camera { far_clip: self.rng.range(70.0, 160.0), ..camera }, SIZE)
        };
        let color = Rgb8::from(self.bytes()).to_vec3();
        view.overrides.fog = Some(Fog {
            color,
            start: self.rng.range(-10.0, 50.0),
            end: self.rng.range(70.0, 300.0),
        });
        view
    }
}

/// The scene that `rng` gives. With [`Sampling::Magnified`] its textures have one level.
pub fn scene(harness: &mut Harness, rng: Rng, sampling: Sampling) -> Result<()> {
    let mipped = sampling == Sampling::Mipped;
    let texture = |n: u32| match mipped {
        true => Ok(waves(32 << (n % 3), n)),
        false => one_level(&waves(8 << (n % 2), n)),
    };
    let textures = (0..9).map(texture).collect::<Result<_>>()?;
    let mut generator =
        SceneGenerator { rng, scene: Scene::new(), textures, middle: Vec2::ZERO, blends: mipped };
    if !mipped {
        // As in the game, water's frames are nearly black and carry the ripple in their alpha.
        let water = repaint(&generator.texture(), |_, [.., alpha]| [4, 4, 4, alpha / 2])?;
        let frames = [water.clone(), water, generator.texture(), generator.texture()];
        generator.scene.art.liquids = frames.map(|frame| vec![frame]);
    }
    generator.add_ground()?;
    for _ in 0..12 {
        let light = PointLight::new(
            generator.point(60.0, 2.0),
            Rgb8::from(generator.bytes()).to_vec3() * 3.0,
        );
        generator.scene.add_light(light)?;
    }
    for _ in 0..2 {
        (0..4).try_for_each(|_| generator.add_model())?;
        generator.add_building()?;
        if mipped {
            generator.add_effect()?;
        }
    }
    let time = Duration::from_secs_f32(generator.rng.range(0.0, 100.0));
    generator.scene.set_time(time);
    let view = View { tiling: if mipped { 8.0 } else { 1.0 }, ..generator.view() };
    harness.compare(&generator.scene, &view, sampling)?.shows_detail();
    Ok(())
}
