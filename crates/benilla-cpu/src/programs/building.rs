//! The batches of buildings. They take the sun, and no point lights.

use benilla_frame::codes::{FogKind, Space, UNFOGGED_FLAG, WINDOW_FLAG};
use benilla_frame::layout::{BuildingRecord, BuildingVertex};
use benilla_math::blend::passes_alpha_test;
use benilla_math::color::from_bytes;
use benilla_math::fog::Fog;
use benilla_math::tint::{self, Tint};
use benilla_math::wmo::{self, BlendMode, Gloss, Surface, WMO_SHININESS};
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::world::{WorldInputs, read_rows};
use crate::resources::{BindGroup, SampledArray};
use crate::shader::{Flat, FragmentQuad, Shader, varyings};

pub struct BuildingShader<'a> {
    world: WorldInputs<'a>,
    batches: &'a [BuildingRecord],
    textures: SampledArray<'a>,
    keyed: bool,
}

varyings! {
    pub struct BuildingVaryings {
        lit: Vec3A,
        color: Vec4,
        uv: Vec2,
        depth: f32,
        batch: Flat<BatchCodes>,
    }
}

/// What a triangle takes from its first vertex.
#[derive(Clone, Copy)]
struct BatchCodes {
    /// The index of the draw's record.
    record: u32,
    surface: Surface,
    layer: u8,
    environment_layer: u8,
    unfogged: bool,
}

/// A vertex in the world, with its light.
struct LitVertex {
    position: Vec3,
    normal: Vec3,
    varyings: BuildingVaryings,
}

/// What the pixels of one batch share.
struct BatchStyle {
    surface: Surface,
    fog: Fog,
    /// The threshold of the alpha test, if there is one.
    threshold: Option<f32>,
    blends: bool,
}

impl BatchStyle {
    /// A pixel's colour, unless the alpha test drops it. `add_gloss` changes it before the fog.
    #[inline(always)]
    fn pixel(
        &self,
        texel: Vec4,
        at: &BuildingVaryings,
        add_gloss: impl FnOnce(Vec3) -> Vec3,
    ) -> Option<Vec4> {
        if self.threshold.is_some_and(|threshold| !passes_alpha_test(texel.w, threshold)) {
            return None;
        }
        let color = add_gloss(self.surface.shade(texel.truncate(), at.lit.into(), at.color));
        let alpha = if self.blends { texel.w } else { 1.0 };
        Some(self.fog.apply(color, at.depth).extend(alpha))
    }
}

impl<'a> BuildingShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>, keyed: bool) -> Self {
        Self { batches: world.records(5), world, textures: material.texture_array(0, 1), keyed }
    }

    /// The vertices of a batch, by their indices.
    #[inline]
    fn lit_vertices(&self, instance: u32) -> impl Fn(u32) -> LitVertex {
        let world = &self.world;
        let batch = &self.batches[instance as usize];
        let vertices = world.records::<BuildingVertex>(4);
        let transform = read_rows(&batch.transform);
        let window_sun = wmo::window_sun(&world.sun);
        let is_tinted_or_highlighted = batch.tint != Tint::NONE || batch.highlighted != 0;
        let emission = world.environment.highlight * batch.highlighted as f32;

        move |index| {
            let source = &vertices[index as usize];
            let position = transform.point(source.position);
            let normal = transform.normal(source.normal);
            let [surface, layer, environment_layer, _] = source.material;
            let surface = Surface::ALL[usize::from(surface)];
            let sun = if source.flags & WINDOW_FLAG == 0 { &world.sun } else { &window_sun };
            let glow = from_bytes(source.night_glow).truncate() * world.environment.night_glow;
            let unfogged = source.flags & UNFOGGED_FLAG != 0;
            let mut color = from_bytes(source.color);
            let mut lit = surface.vertex(color.truncate(), sun.light(normal), glow);
            if is_tinted_or_highlighted {
                // A baked batch takes its light from the vertex colour, and a transition from both.
                lit = tint::lit(batch.tint.to_vec3(), lit, emission);
                color = tint::lit(batch.tint.to_vec3(), color.truncate(), emission).extend(color.w);
            }
            let varyings = BuildingVaryings {
                lit: lit.into(),
                color,
                uv: source.uv,
                depth: world.depth_of(position),
                batch: Flat(BatchCodes {
                    record: instance,
                    surface,
                    layer,
                    environment_layer,
                    unfogged,
                }),
            };
            LitVertex { position, normal, varyings }
        }
    }

    #[inline(always)]
    fn style(&self, codes: BatchCodes) -> BatchStyle {
        let batch = &self.batches[codes.record as usize];
        BatchStyle {
            surface: codes.surface,
            fog: self.world.fog(if codes.unfogged { FogKind::Off as u32 } else { batch.fog }),
            threshold: self.keyed.then_some(batch.threshold),
            blends: BlendMode::ALL[batch.mode as usize] > BlendMode::Key,
        }
    }
}

impl Shader for BuildingShader<'_> {
    type Varyings = BuildingVaryings;

    fn discards(&self) -> bool {
        self.keyed
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, BuildingVaryings) {
        let lit_vertex = self.lit_vertices(instance);
        move |index| {
            let LitVertex { position, varyings, .. } = lit_vertex(index);
            (self.world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<BuildingVaryings>,
    ) -> impl Fn(BuildingVaryings) -> Option<Vec4> {
        let codes = quad.first().batch.0;
        let style = self.style(codes);
        let texture = self.textures.layer(codes.layer);
        let filter = texture.filter(quad.gradient(|at| at.uv), self.world.camera.mip_bias);
        move |at| style.pixel(filter.sample(at.uv), &at, |color| color)
    }
}

/// Batches with a highlight or an environment map. They have a shader of their own, so that plain
/// batches interpolate fewer varyings.
pub struct GlossyBuildingShader<'a> {
    plain: BuildingShader<'a>,
    gloss: Gloss,
    environment_maps: Option<SampledArray<'a>>,
}

varyings! {
    pub struct GlossyVaryings {
        plain: BuildingVaryings,
        sheen: Vec3A,
        environment_uv: Vec2,
    }
}

impl<'a> GlossyBuildingShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>, gloss: Gloss, keyed: bool) -> Self {
        let environment_maps = (gloss != Gloss::Specular).then(|| material.texture_array(2, 3));
        Self { plain: BuildingShader::new(world, material, keyed), gloss, environment_maps }
    }
}

impl Shader for GlossyBuildingShader<'_> {
    type Varyings = GlossyVaryings;

    fn discards(&self) -> bool {
        self.plain.keyed
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, GlossyVaryings) {
        let world = &self.plain.world;
        let lit_vertex = self.plain.lit_vertices(instance);
        move |index| {
            let LitVertex { position, normal, varyings } = lit_vertex(index);
            let to_eye = world.to_eye(position);
            let varyings = GlossyVaryings {
                plain: varyings,
                sheen: world.sun.sheen(normal, to_eye, WMO_SHININESS).into(),
                environment_uv: wmo::environment_uv(world.to_view(-to_eye), world.to_view(normal)),
            };
            (world.to_clip(Space::World as u32, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<GlossyVaryings>,
    ) -> impl Fn(GlossyVaryings) -> Option<Vec4> {
        let codes = quad.first().plain.batch.0;
        let style = self.plain.style(codes);
        let bias = self.plain.world.camera.mip_bias;
        let texture = self.plain.textures.layer(codes.layer);
        let filter = texture.filter(quad.gradient(|at| at.plain.uv), bias);
        let environment_map =
            self.environment_maps.as_ref().map(|maps| maps.layer(codes.environment_layer));
        let environment_filter =
            environment_map.map(|map| map.filter(quad.gradient(|at| at.environment_uv), bias));

        move |at| {
            let texel = filter.sample(at.plain.uv);
            let reflected = match &environment_filter {
                Some(filter) => filter.sample(at.environment_uv).truncate(),
                None => at.sheen.into(),
            };
            style.pixel(texel, &at.plain, |color| self.gloss.add(color, texel, reflected))
        }
    }
}
