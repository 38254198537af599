//! The batches of buildings. They take the sun, and no point lights.

use benilla_frame::codes::Space;
use benilla_frame::layout::{BuildingRecord, BuildingVertex};
use benilla_math::blend::passes_alpha_test;
use benilla_math::color::from_bytes;
use benilla_math::wmo::{self, BlendMode, Surface};
use glam::{Vec2, Vec3A, Vec4};

use super::world::{WorldInputs, rows};
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct BuildingShader<'a> {
    world: WorldInputs<'a>,
    batches: &'a [BuildingRecord],
    texture: SampledImage<'a>,
    keyed: bool,
}

varyings! {
    pub struct BuildingVaryings {
        lit: Vec3A,
        color: Vec4,
        uv: Vec2,
        depth: f32,
        batch: Flat<u32>,
    }
}

impl<'a> BuildingShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>, keyed: bool) -> Self {
        Self { batches: world.records(5), world, texture: material.texture(0, 1), keyed }
    }
}

impl Shader for BuildingShader<'_> {
    type Varyings = BuildingVaryings;

    fn discards(&self) -> bool {
        self.keyed
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, BuildingVaryings) {
        let world = &self.world;
        let batch = &self.batches[instance as usize];
        let vertices = world.records::<BuildingVertex>(4);
        let transform = rows(&batch.transform);
        let sun = if batch.window == 0 { world.sun } else { wmo::window_sun(&world.sun) };
        let surface = Surface::ALL[batch.surface as usize];
        let glow = batch.emissive * world.environment.night_glow;

        move |index| {
            let source = &vertices[index as usize];
            let position = transform.point(source.position);
            let normal = transform.normal(source.normal);
            let color = from_bytes(source.color);
            let light = sun.light(normal);
            let varyings = BuildingVaryings {
                lit: surface.vertex(color.truncate(), light, glow).into(),
                color,
                uv: source.uv,
                depth: world.depth_of(position),
                batch: Flat(instance),
            };
            (world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<BuildingVaryings>,
    ) -> impl Fn(BuildingVaryings) -> Option<Vec4> {
        let batch = &self.batches[quad.first().batch.0 as usize];
        let surface = Surface::ALL[batch.surface as usize];
        let fog = self.world.fog(batch.fog);
        let blends = BlendMode::ALL[batch.mode as usize] > BlendMode::Key;
        let filter = self.texture.filter(quad.gradient(|at| at.uv), self.world.camera.mip_bias);

        move |at| {
            let texel = filter.sample(at.uv);
            (!self.keyed || passes_alpha_test(texel.w, batch.threshold)).then(|| {
                let color = surface.shade(texel.truncate(), at.lit.into(), at.color);
                fog.apply(color, at.depth).extend(if blends { texel.w } else { 1.0 })
            })
        }
    }
}
