//! Puts the sky, the weather and the glares on the ladder.

mod bodies;
mod builder;
mod clouds;
mod fall;
mod glare;
mod gradient;
mod interior;
mod landing;
mod mesh;
mod stand_ins;
#[cfg(test)]
mod tests;

use std::time::Duration;

use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{
    Binding, Format, GroupId, ImageDesc, ImageId, Program, Recorder, Region, Sampler, Size, Usage,
    Wrap,
};
use benilla_math::order::{DrawKind, Offset, Rung, SortKey};
use benilla_math::sky::clouds::{SIZE, STRIP_ROWS};
use benilla_math::sky::replaces_sky;
use benilla_scene::{GroupFog, Model, Texture};
use rustc_hash::FxHashMap;

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::models::ModelPainter;
use crate::sky::builder::{SkyBuilder, SkyInputs};
use crate::sky::interior::Eased;
use crate::sky::mesh::{SkyBatch, SkyMaterial};

/// Past this slope at a corner of the picture, a driver's rounding could leave gaps in the gradient.
const WIDEST_COVERED_VIEW: f32 = 10.0;

#[derive(Debug, Default)]
pub(crate) struct SkyPainter {
    /// The scene's time in the last frame.
    time: Option<Duration>,
    room_fog: Eased<GroupFog>,
    skybox: Eased<Model>,
    sketch: Option<SkyBuilder>,
    clouds: Option<(ImageId, GroupId)>,
    stand_ins: FxHashMap<SkyMaterial, Texture>,
}

impl SkyPainter {
    /// Runs before all else: it sets `context.room`, and may dim `context.record`.
    pub fn paint(
        &mut self,
        context: &mut FrameContext,
        builder: &mut FrameBuilder,
        models: &mut ModelPainter,
    ) {
        let FrameContext { scene, view, .. } = *context;
        let last = self.time.replace(scene.time()).filter(|&last| last < scene.time());
        let elapsed = last.map(|last| (scene.time() - last).as_secs_f32());
        context.room = self.room_fog.follow(interior::fog(context), elapsed);
        let mut skybox = self.skybox.follow(interior::skybox(context), elapsed);
        if !view.show.sky || view.camera.is_parallel() {
            return;
        }
        if view.ghost {
            let name = scene.sky.daylight.ghost_skybox();
            skybox = name.and_then(|name| Some((scene.sky.skyboxes.get(name)?.clone(), 1.0)));
        }

        let depth = || {
            scene.liquid_at(context.origin).map_or(0.0, |liquid| liquid.surface - context.origin.z)
        };
        let outputs =
            self.sketch.get_or_insert_with(|| SkyBuilder::new(view.seed)).draw(&SkyInputs {
                scene,
                view,
                record: &context.record,
                elapsed,
                depth_under_liquid: context
                    .submerged
                    .map(|kind| if kind.is_opaque() { f32::INFINITY } else { depth() }),
                indoors: context.floor.is_some_and(|floor| floor.group.interior),
                skybox_weight: skybox.as_ref().map_or(0.0, |(_, weight)| *weight),
            });
        context.record = context.record.dazzled(outputs.look_factor);
        self.paint_mesh(context, builder);
        if let Some((stars, alpha)) = scene.sky.stars.as_ref().zip(outputs.stars) {
            models.paint_sky(context, builder, stars, Rung::Stars, alpha);
        }
        if let Some((model, weight)) = skybox.filter(|_| context.has_sky) {
            models.paint_sky(
                context,
                builder,
                &model,
                Rung::Skybox,
                if replaces_sky(weight) { 1.0 } else { weight },
            );
        }
        if view.camera.half_view(view.size).length() < WIDEST_COVERED_VIEW {
            builder.queue.cover_with(Rung::Gradient);
        }
    }

    fn paint_mesh(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let Some(SkyBuilder { mesh, clouds, .. }) = &mut self.sketch else { return };
        let first = builder.stream.align::<SpriteVertex>();
        builder.stream.bytes.extend_from_slice(bytemuck::cast_slice(&mesh.vertices));
        for (SkyBatch { rung, material_kind, blend, fog, vertices }, place) in
            mesh.runs.iter().zip(0..)
        {
            let material = if *material_kind == SkyMaterial::Clouds {
                let (image, group) =
                    *self.clouds.get_or_insert_with(|| cloud_image(&mut builder.recorder));
                for (row, rgba) in clouds.take_changes() {
                    let size = Size::new(SIZE as u32, STRIP_ROWS as u32);
                    builder.recorder.write_image(
                        image,
                        Region { level: 0, origin: [0, row as u32], size },
                        rgba,
                    );
                    builder.resources.texture_bytes += rgba.len();
                }
                group
            } else {
                let own = if let SkyMaterial::Texture(which) = material_kind {
                    context.scene.sky.textures.get(which)
                } else {
                    None
                };
                let texture = own.unwrap_or_else(|| {
                    self.stand_ins
                        .entry(*material_kind)
                        .or_insert_with(|| stand_ins::texture(*material_kind))
                });
                builder.material(texture, [Wrap::Clamp; 2], 1)
            };
            let (program, space) = match rung {
                Rung::World => (Program::Sprite, Space::World),
                _ => (Program::Sky, Space::Sky),
            };
            let style = SpriteStyle { fog: *fog, ..SpriteStyle::new(material, *blend, space) };
            let mut key = SortKey::new(*rung, 0.0, Offset::NONE, place);
            if *rung == Rung::World {
                key.kind = DrawKind::Weather;
            }
            let elements = first + vertices.start as u32..first + vertices.end as u32;
            builder.triangles(key, style, program, SpriteRecord::default(), elements);
        }
    }
}

fn cloud_image(recorder: &mut Recorder) -> (ImageId, GroupId) {
    let size = Size::new(SIZE as u32, SIZE as u32);
    let id =
        recorder.image(ImageDesc { size, levels: 1, format: Format::Rgba8, usage: Usage::Sampled });
    let (image, sampler) =
        (Binding::Image(id), Binding::Sampler(Sampler { wrap: [Wrap::Clamp; 2], anisotropy: 1 }));
    (id, recorder.group(Program::MATERIAL, &[image, sampler, image, sampler]))
}
