//! Particles. Each is one small record, which the vertex stage turns into its quads.

use benilla_frame::codes::{ParticleShape, Space};
use benilla_frame::layout::{ParticleRecord, ParticleStyleRecord, StreakRecord};
use benilla_math::blend::passes_alpha_test;
use benilla_math::color::from_bytes;
use benilla_math::fog::Fog;
use benilla_math::particle::{self, Atlas, QUAD_CORNERS};
use benilla_math::weather::{self, DROP_CORNERS};
use glam::{Vec2, Vec3, Vec4};

use super::world::WorldInputs;
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct ParticleShader<'a> {
    world: WorldInputs<'a>,
    styles: &'a [ParticleStyleRecord],
    heads: &'a [ParticleRecord],
    streaks: &'a [StreakRecord],
    texture: SampledImage<'a>,
}

varyings! {
    pub struct ParticleVaryings {
        color: Vec4,
        uv: Vec2,
        depth: f32,
        style: Flat<u32>,
    }
}

/// One vertex of a particle, before it is lit.
struct ParticleCorner {
    position: Vec3,
    uv: Vec2,
    color: [u8; 4],
}

impl<'a> ParticleShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>) -> Self {
        let styles = world.records(5);
        let heads = world.records(6);
        let streaks = world.records(7);
        Self { world, styles, heads, streaks, texture: material.texture(0, 1) }
    }

    fn head_corner(
        style: &ParticleStyleRecord,
        head: &ParticleRecord,
        index: usize,
    ) -> ParticleCorner {
        let corner = QUAD_CORNERS[index % 6];
        let axes = [style.right, style.up];
        let offset = particle::head_corner(corner, axes, head.half_size, head.angle);
        let uv = Atlas::new(style.columns, style.rows).uv(head.cell, corner);
        ParticleCorner { position: head.position + offset, uv, color: head.color }
    }

    fn tail_corner(
        &self,
        style: &ParticleStyleRecord,
        streak: &StreakRecord,
        index: usize,
    ) -> ParticleCorner {
        let StreakRecord { head, tail, tail_cell } = *streak;
        let corner = QUAD_CORNERS[index % 6];
        let camera = [self.world.camera.right, self.world.camera.up];
        let offset = particle::tail_corner(corner, camera, head.half_size, tail);
        let uv = Atlas::new(style.columns, style.rows).uv(tail_cell, corner);
        ParticleCorner { position: head.position + offset, uv, color: head.color }
    }

    fn drop_corner(
        style: &ParticleStyleRecord,
        drop: &StreakRecord,
        index: usize,
    ) -> ParticleCorner {
        let StreakRecord { head, tail, tail_cell } = *drop;
        let corner = DROP_CORNERS[index % 3];
        let offset = weather::drop_corner(corner, head.position, head.half_size, tail);
        let uv = Atlas::new(style.columns, style.rows).uv(tail_cell, corner);
        ParticleCorner { position: head.position + offset, uv, color: head.color }
    }

    fn corner_at(&self, style: &ParticleStyleRecord, index: usize) -> ParticleCorner {
        if style.shape == ParticleShape::Head as u32 {
            return Self::head_corner(style, &self.heads[index / 6], index);
        }
        if style.shape == ParticleShape::Tail as u32 {
            return self.tail_corner(style, &self.streaks[index / 6], index);
        }
        if style.shape == ParticleShape::Drop as u32 {
            return Self::drop_corner(style, &self.streaks[index / 3], index);
        }
        let streak = &self.streaks[index / 12];
        if index % 12 < 6 {
            return Self::head_corner(style, &streak.head, index);
        }
        self.tail_corner(style, streak, index)
    }
}

impl Shader for ParticleShader<'_> {
    type Varyings = ParticleVaryings;

    fn discards(&self) -> bool {
        true
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, ParticleVaryings) {
        let style = &self.styles[instance as usize];
        let lights = self.world.chosen_lights(style.lights);

        move |index| {
            let ParticleCorner { position, uv, color } = self.corner_at(style, index as usize);
            let light = style.light + lights(position, Vec3::Z);
            let color = particle::lit_color(from_bytes(color), light);
            let depth = self.world.depth_of(position);
            let varyings = ParticleVaryings { color, uv, depth, style: Flat(instance) };
            (self.world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<ParticleVaryings>,
    ) -> impl Fn(ParticleVaryings) -> Option<Vec4> {
        let style = &self.styles[quad.first().style.0 as usize];
        let fog = Fog::from(style.fog);
        let filter = self.texture.filter(quad.gradient(|at| at.uv), 0.0);

        move |at| {
            let color = filter.sample(at.uv) * at.color;
            let coverage = if style.covers == 0 { color.w } else { 1.0 };
            passes_alpha_test(color.w, style.threshold)
                .then(|| fog.apply(color.truncate(), at.depth).extend(coverage))
        }
    }
}
