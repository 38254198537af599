//! Terrain chunks: lit at their vertices, and splatted, shadowed and fogged at their pixels.

use benilla_frame::codes::{FIRST_UNLIT_BIT, FogKind, NONE, PAGE_MAPS, Space};
use benilla_frame::layout::{ChunkRecord, TerrainVertex};
use benilla_math::color::Rgb8;
use benilla_math::light::SHININESS;
use benilla_math::terrain::{self, MAP_SIZE};
use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4};

use super::ground;
use super::world::WorldInputs;
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::{SampledImage, bilinear};

/// With `GENERAL`, layers may scroll or be unlit, and the page holds bytes.
pub struct TerrainShader<'a, const LAYERS: usize, const GENERAL: bool = false> {
    world: WorldInputs<'a>,
    chunks: &'a [ChunkRecord],
    layers: [SampledImage<'a>; LAYERS],
    page: SampledImage<'a>,
}

varyings! {
    pub struct TerrainVaryings {
        primary: Vec3A,
        sheen: Vec3A,
        uv: Vec2,
        depth: f32,
        chunk: Flat<u32>,
    }
}

impl<'a, const LAYERS: usize, const GENERAL: bool> TerrainShader<'a, LAYERS, GENERAL> {
    pub fn new(world: WorldInputs<'a>, textures: BindGroup<'a>) -> Self {
        let layers = std::array::from_fn(|layer| textures.texture(layer, 5));
        Self { chunks: world.records(5), world, layers, page: textures.texture(4, 6) }
    }

    /// The weights of layers 1 to 3, and `lit`.
    #[inline]
    fn sample_map(&self, slot: UVec2, uv: Vec2) -> Vec4 {
        let texels = terrain::clamp_map_uv(uv) * MAP_SIZE as f32 + 0.5;
        let whole = texels.as_uvec2();
        let full_weight = if GENERAL { 255.0 } else { 15.0 };
        let [across, down] = (texels - whole.as_vec2()).to_array().map(Vec4::splat);
        let mut gathered = self.page.gather((slot * MAP_SIZE as u32 + whole).into());
        if !GENERAL {
            gathered =
                gathered.map(|[red, green, ..]| [red >> 4, green >> 4, green & 15, red & 15]);
        }
        bilinear(gathered, across, down) / full_weight
    }
}

impl<const LAYERS: usize, const GENERAL: bool> Shader for TerrainShader<'_, LAYERS, GENERAL> {
    type Varyings = TerrainVaryings;

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, TerrainVaryings) {
        let world = &self.world;
        let chunk = &self.chunks[instance as usize];
        let vertex = ground::vertices(world, chunk);
        let lights = world.chosen_lights(chunk.lights);
        let colors = (chunk.colors != NONE)
            .then(|| &world.records::<TerrainVertex>(4)[chunk.colors as usize..]);
        move |index| {
            let (position, normal) = vertex(index);
            let normal = terrain::normal(normal);
            let mut primary = world.sun.primary(normal, lights(position, normal));
            if let Some(colors) = colors {
                let [red, green, blue, _] = colors[index as usize].bytes;
                primary *= terrain::color_factor(Rgb8::new(red, green, blue));
            }
            let varyings = TerrainVaryings {
                primary: primary.into(),
                sheen: world.sun.sheen(normal, world.to_eye(position), SHININESS).into(),
                uv: terrain::vertex_uv(index),
                depth: world.depth_of(position),
                chunk: Flat(instance),
            };
            (world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<TerrainVaryings>,
    ) -> impl Fn(TerrainVaryings) -> Option<Vec4> {
        let camera = self.world.camera;
        let fog = self.world.fog(FogKind::Scene as u32);
        let chunk = &self.chunks[quad.first().chunk.0 as usize];
        let slot = UVec2::new(chunk.map % PAGE_MAPS, chunk.map / PAGE_MAPS);
        let gradient = quad.gradient(|at| at.uv * camera.tiling);
        let filters = self.layers.each_ref().map(|layer| layer.filter(gradient, camera.mip_bias));

        move |at| {
            let sample = |layer: usize| {
                let mut uv = at.uv * camera.tiling;
                let mut light = Vec4::ONE;
                if GENERAL {
                    let offsets = &self.world.vectors[chunk.scroll as usize..][..2];
                    uv += bytemuck::cast_slice::<Vec4, Vec2>(offsets)[layer];
                    if chunk.layer_flags >> (FIRST_UNLIT_BIT as usize + layer) & 1 == 0 {
                        light = at.primary.extend(1.0);
                    }
                }
                let texel = filters[layer].sample(uv) * light;
                if chunk.layer_flags >> layer & 1 == 1 { texel.with_w(0.0) } else { texel }
            };
            let map = self.sample_map(slot, at.uv);
            let weights = [1.0, map.x, map.y, map.z];

            // A layer that has no weight here, or that a later one hides, is not sampled.
            let base = weights[..LAYERS].iter().rposition(|&weight| weight == 1.0).unwrap_or(0);
            let mut texel = Vec4::ZERO;
            for layer in (base..LAYERS).filter(|&layer| weights[layer] > 0.0) {
                texel = terrain::add_layer(texel, sample(layer), weights[layer]);
            }

            // In the general program, layers have taken their light one by one.
            let primary = if GENERAL { Vec3::ONE } else { at.primary.into() };
            let color =
                terrain::shade(texel, primary, at.sheen.into(), map.w.max(camera.least_lit));
            Some(fog.apply(color, at.depth).extend(1.0))
        }
    }
}
