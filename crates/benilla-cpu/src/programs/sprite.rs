//! Unlit triangles made anew for each frame, glyphs, and decals, which are the ground's own triangles.

use benilla_frame::Program;
use benilla_frame::codes::DecalLook;
use benilla_frame::layout::{GlyphRecord, SpriteRecord, SpriteVertex};
use benilla_math::blend::passes_alpha_test;
use benilla_math::color::from_bytes;
use benilla_math::decal;
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::particle::QUAD_CORNERS;
use glam::{Vec2, Vec4};

use super::world::WorldInputs;
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct SpriteShader<'a> {
    world: WorldInputs<'a>,
    styles: &'a [SpriteRecord],
    texture: SampledImage<'a>,
    program: Program,
}

varyings! {
    pub struct SpriteVaryings {
        color: Vec4,
        uv: Vec2,
        depth: f32,
        height: f32,
        style: Flat<u32>,
    }
}

impl<'a> SpriteShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>, program: Program) -> Self {
        Self { styles: world.records(5), world, texture: material.texture(0, 1), program }
    }
}

fn glyph_vertex(world: &WorldInputs, glyphs: &[GlyphRecord], index: usize) -> SpriteVertex {
    let glyph = &glyphs[index / 6];
    let is_last = QUAD_CORNERS[index % 6].cmpgt(Vec2::ZERO);
    let corner = Vec2::select(is_last, glyph.last_corner, glyph.first_corner);
    let position = glyph.anchor + world.camera.right * corner.x + world.camera.up * corner.y;
    SpriteVertex::new(position, Vec2::select(is_last, glyph.last_uv, glyph.first_uv), glyph.color)
}

impl Shader for SpriteShader<'_> {
    type Varyings = SpriteVaryings;

    fn discards(&self) -> bool {
        self.program != Program::Sky
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, SpriteVaryings) {
        let world = &self.world;
        let style = &self.styles[instance as usize];
        let vertices = world.records::<SpriteVertex>(6);
        let glyphs = world.records::<GlyphRecord>(7);
        let bias = Vec4::Z * (style.bias * world.camera.bias_scale);

        move |index| {
            let SpriteVertex { position, color, uv, height, .. } = match self.program {
                Program::Glyph => glyph_vertex(world, glyphs, index as usize),
                _ => vertices[index as usize],
            };
            let color = from_bytes(color);
            let depth = world.depth_of(position);
            let varyings = SpriteVaryings { color, uv, depth, height, style: Flat(instance) };
            (world.to_clip(style.space, position) + bias, varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<SpriteVaryings>,
    ) -> impl Fn(SpriteVaryings) -> Option<Vec4> {
        let style = &self.styles[quad.first().style.0 as usize];
        let mode = BlendMode::ALL[style.mode as usize];
        let is_decal = self.program == Program::Decal;
        let fog = if is_decal { Fog::NONE } else { style.fog.into() };
        let look = if is_decal { style.look } else { DecalLook::Effect as u32 };
        let filter = self.texture.filter(quad.gradient(|at| at.uv), 0.0);

        move |at| {
            if self.program == Program::Decal && !decal::is_inside(at.uv.extend(at.height)) {
                return None;
            }
            let texel = filter.sample(at.uv);
            if self.program == Program::Sky {
                return Some(BlendMode::Alpha.shade(texel, at.color.truncate(), at.color.w));
            }
            if look == DecalLook::Ring as u32 {
                return Some(decal::ring(texel, at.color, at.height));
            }
            if look == DecalLook::Shadow as u32 {
                return Some(decal::blob_shadow(texel, at.color.w, at.height).extend(1.0));
            }
            let color = mode.shade(texel, at.color.truncate(), at.color.w);
            // An opaque sprite gives full coverage to every pixel that it does not discard.
            let coverage = if mode.is_opaque(at.color.w) { 1.0 } else { color.w };
            passes_alpha_test(color.w, mode.alpha_threshold(at.color.w))
                .then(|| fog.apply(color.truncate(), at.depth).extend(coverage))
        }
    }
}
