//! The batches of models: skinned, lit and tinted at their vertices.

use benilla_frame::codes::{Coordinates, FogKind, NONE};
use benilla_frame::layout::{BatchRecord, InstanceRecord, ItemRecord, ModelVertex, StageRecord};
use benilla_math::blend::passes_alpha_test;
use benilla_math::fog::Fog;
use benilla_math::model::{self, BlendMode, Directional, Lighting, StageOperation};
use benilla_math::tint::{self, Tint};
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::world::{WorldInputs, read_rows};
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};
use crate::texture::SampledImage;

pub struct ModelShader<'a> {
    world: WorldInputs<'a>,
    items: &'a [ItemRecord],
    instances: &'a [InstanceRecord],
    batches: &'a [BatchRecord],
    textures: [SampledImage<'a>; 2],
    keyed: bool,
}

varyings! {
    pub struct ModelVaryings {
        color: Vec3A,
        uv: Vec2,
        second_uv: Vec2,
        depth: f32,
        item: Flat<u32>,
    }
}

impl<'a> ModelShader<'a> {
    pub fn new(world: WorldInputs<'a>, material: BindGroup<'a>, keyed: bool) -> Self {
        let items = world.records(5);
        let instances = world.records(6);
        let batches = world.records(7);
        let textures = [material.texture(0, 1), material.texture(2, 3)];
        Self { world, items, instances, batches, textures, keyed }
    }

    #[inline]
    fn item(&self, index: u32) -> (&ItemRecord, &InstanceRecord, &BatchRecord) {
        let item = &self.items[index as usize];
        (item, &self.instances[item.instance as usize], &self.batches[item.batch as usize])
    }

    /// The ambient and directional light on a normal.
    #[inline]
    fn directional_light(&self, instance: &InstanceRecord, normal: Vec3) -> Vec3 {
        let view_axis = self.world.camera.forward;
        if instance.room == NONE {
            return Lighting::outdoors(&self.world.sun, instance.intensity)
                .light(normal, view_axis);
        }
        let room = &self.world.vectors[instance.room as usize..];
        let lights = room[1..].as_chunks().0[..instance.directionals as usize].iter();
        lights.fold(room[0].truncate(), |sum, [direction, color]: &[Vec4; 2]| {
            let light = Directional { direction: direction.truncate(), color: color.truncate() };
            sum + light.light(normal, view_axis)
        })
    }

    #[inline]
    fn stage_uv(&self, stage: &StageRecord, sets: [Vec2; 2], position: Vec3, normal: Vec3) -> Vec2 {
        if stage.source == Coordinates::Sphere as u32 {
            let ray = self.world.to_view(-self.world.to_eye(position));
            return model::sphere_map(ray, self.world.to_view(normal));
        }
        let uv = sets[usize::from(stage.source == Coordinates::Second as u32)];
        stage.x * uv.x + stage.y * uv.y + stage.offset
    }
}

impl Shader for ModelShader<'_> {
    type Varyings = ModelVaryings;

    fn discards(&self) -> bool {
        self.keyed
    }

    fn vertex(&self, item: u32) -> impl Fn(u32) -> (Vec4, ModelVaryings) {
        let world = &self.world;
        let (_, instance, batch) = self.item(item);
        let vertices = world.records::<ModelVertex>(4);
        let transform = read_rows(&instance.transform);
        let lights = world.chosen_lights(instance.lights);
        let tint = world.records::<Tint>(3)[instance.rig as usize];
        let material = model::material_color(tint, batch.color);
        let emission = world.environment.highlight * instance.highlighted as f32;

        move |index| {
            let ModelVertex { mut position, bones, mut normal, weights, uv } =
                vertices[index as usize];
            if instance.palette != NONE {
                let skin = world.skin(instance.palette, bones, weights);
                position = skin.point(position);
                normal = skin.normal(normal);
            }
            let position = transform.point(position);
            let normal = transform.normal(normal);

            let mut color = material;
            if batch.unlit == 0 {
                let light = self.directional_light(instance, normal) + lights(position, normal);
                color = tint::lit(material, light, emission);
            }
            let varyings = ModelVaryings {
                color: color.into(),
                uv: self.stage_uv(&batch.stages[0], uv, position, normal),
                second_uv: self.stage_uv(&batch.stages[1], uv, position, normal),
                depth: world.depth_of(position),
                item: Flat(item),
            };
            (world.to_clip(instance.space, position), varyings)
        }
    }

    #[inline]
    fn fragment(
        &self,
        quad: &FragmentQuad<ModelVaryings>,
    ) -> impl Fn(ModelVaryings) -> Option<Vec4> {
        let (item, instance, batch) = self.item(quad.first().item.0);
        let mode = BlendMode::ALL[batch.mode as usize];
        let fog = if batch.unfogged == 0 { instance.fog } else { FogKind::Off as u32 };
        let fog = self.world.fog(fog);
        let fog = Fog { color: mode.fog_color(fog.color), ..fog };
        let first = self.textures[0].filter(quad.gradient(|at| at.uv), 0.0);
        let second = (batch.textures == 2)
            .then(|| self.textures[1].filter(quad.gradient(|at| at.second_uv), 0.0));
        let operations = batch.stages.map(|stage| StageOperation::ALL[stage.operation as usize]);

        move |at| {
            let mut color = mode.base_color(at.color.into(), item.alpha);
            color = operations[0].apply(color, first.sample(at.uv), item.alpha);
            if let Some(second) = &second {
                color = operations[1].apply(color, second.sample(at.second_uv), item.alpha);
            }
            // An opaque batch gives full coverage to every pixel that it does not discard.
            let coverage = if mode.is_opaque(item.alpha) { 1.0 } else { color.w };
            (!self.keyed || passes_alpha_test(color.w, item.threshold))
                .then(|| fog.apply(color.truncate(), at.depth).extend(coverage))
        }
    }
}
