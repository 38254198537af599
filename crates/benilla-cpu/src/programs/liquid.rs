//! The surfaces of liquids, on terrain and in buildings.

use benilla_frame::codes::{LiquidLook, Space};
use benilla_frame::layout::{LiquidRecord, LiquidVertex};
use benilla_math::color::{from_byte, from_bytes};
use benilla_math::water::{self, Ramp, WATER_SHININESS};
use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4};

use super::world::{WorldInputs, read_rows};
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct LiquidShader<'a> {
    world: WorldInputs<'a>,
    liquids: &'a [LiquidRecord],
    texture: SampledImage<'a>,
    river: Ramp,
    ocean: Ramp,
}

varyings! {
    pub struct LiquidVaryings {
        /// On terrain, the light; in a building, the water's colour and alpha.
        color: Vec4,
        glint: Vec3A,
        uv: Vec2,
        ramp: f32,
        depth: f32,
        liquid: Flat<u32>,
    }
}

impl<'a> LiquidShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>) -> Self {
        let ramp = |[shallow, deep]: [[u8; 4]; 2], ocean| Ramp { shallow, deep, ocean };
        Self {
            liquids: world.records(5),
            texture: material.texture(0, 1),
            river: ramp(world.environment.river, false),
            ocean: ramp(world.environment.ocean, true),
            world,
        }
    }
}

fn look(liquid: &LiquidRecord) -> LiquidLook {
    use LiquidLook::*;
    [River, Ocean, Opaque, Exterior, Interior][liquid.look as usize]
}

impl Shader for LiquidShader<'_> {
    type Varyings = LiquidVaryings;

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, LiquidVaryings) {
        let world = &self.world;
        let liquid = &self.liquids[instance as usize];
        let vertices = &world.records::<LiquidVertex>(4)[liquid.vertices as usize..];
        let transform = read_rows(&liquid.transform);
        let lights = world.chosen_lights(liquid.lights);

        move |index| {
            let source = &vertices[index as usize];
            let place = UVec2::new(index % liquid.stride, index / liquid.stride).as_ivec2();
            let position = transform.point((liquid.corner + place).as_vec2().extend(source.height));
            let color = match look(liquid) {
                LiquidLook::Interior => liquid.color,
                LiquidLook::Exterior => {
                    water::exterior_color(&world.sun, from_bytes(self.river.deep).truncate())
                }
                _ => world.sun.primary(Vec3::Z, lights(position, Vec3::Z)),
            };
            let varyings = LiquidVaryings {
                color: color.extend(from_byte(self.river.wmo_alpha(source.depth as u8))),
                glint: world.sun.sheen(Vec3::Z, world.to_eye(position), WATER_SHININESS).into(),
                uv: source.uv + Vec2::Y * liquid.flow,
                ramp: source.ramp,
                depth: world.depth_of(position),
                liquid: Flat(instance),
            };
            (world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<LiquidVaryings>,
    ) -> impl Fn(LiquidVaryings) -> Option<Vec4> {
        let liquid = &self.liquids[quad.first().liquid.0 as usize];
        let look = look(liquid);
        let fog = self.world.fog(liquid.fog);
        let filter = self.texture.filter(quad.gradient(|at| at.uv), 0.0);

        move |at| {
            let texel = filter.sample(at.uv);
            let glint = at.glint.into();
            let shade_water =
                |ramp: &Ramp| water::shade(texel, ramp.sample(at.ramp), at.color.truncate(), glint);
            let color = match look {
                LiquidLook::River => shade_water(&self.river),
                LiquidLook::Ocean => shade_water(&self.ocean),
                LiquidLook::Opaque => texel.with_w(1.0),
                LiquidLook::Exterior => water::shade_exterior(texel, at.color, glint),
                LiquidLook::Interior => water::shade_interior(texel, at.color),
            };
            Some(fog.apply(color.truncate(), at.depth).extend(color.w))
        }
    }
}
