//! Tufts of ground clutter: lit as the ground under them is, and faded out with depth.

use benilla_frame::codes::{FogKind, Space};
use benilla_frame::layout::{TuftRecord, TuftVertex};
use benilla_math::blend::passes_alpha_test;
use benilla_math::clutter;
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::world::WorldInputs;
use crate::resources::BindGroup;
use crate::shader::{FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct ClutterShader<'a> {
    world: WorldInputs<'a>,
    tufts: &'a [TuftRecord],
    vertices: &'a [TuftVertex],
    texture: SampledImage<'a>,
}

varyings! {
    pub struct ClutterVaryings {
        color: Vec3A,
        uv: Vec2,
        depth: f32,
    }
}

impl<'a> ClutterShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>) -> Self {
        let texture = material.texture(0, 1);
        Self { tufts: world.records(4), vertices: world.records(6), world, texture }
    }
}

impl Shader for ClutterShader<'_> {
    type Varyings = ClutterVaryings;

    fn discards(&self) -> bool {
        true
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, ClutterVaryings) {
        let world = &self.world;
        let tuft = &self.tufts[instance as usize];
        let foot = tuft.position - world.camera.origin;
        let sunlight = world.sun.light(tuft.normal);
        let lights = world.chosen_lights(tuft.lights);
        let lit = tuft.lit.max(world.camera.least_lit);

        move |index| {
            let source = &self.vertices[index as usize];
            let position = foot + clutter::vertex_offset(source.position, tuft.facing, tuft.scale);
            let light = sunlight + lights(position, tuft.normal);
            let varyings = ClutterVaryings {
                color: clutter::vertex_color(light, lit).into(),
                uv: source.uv,
                depth: world.depth_of(position),
            };
            (world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<ClutterVaryings>,
    ) -> impl Fn(ClutterVaryings) -> Option<Vec4> {
        let fog = self.world.fog(FogKind::Scene as u32);
        let filter = self.texture.filter(quad.gradient(|at| at.uv), clutter::MIP_BIAS);

        move |at| {
            let texel = filter.sample(at.uv);
            let alpha = texel.w * clutter::fade(at.depth);
            if !passes_alpha_test(alpha, clutter::ALPHA_THRESHOLD) {
                return None;
            }
            let color = texel.truncate() * Vec3::from(at.color);
            Some(fog.apply(color, at.depth).extend(alpha))
        }
    }
}
