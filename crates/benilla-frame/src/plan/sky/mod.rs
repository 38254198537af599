//! Puts the sky, the weather and the glares on the ladder.

mod bodies;
mod clouds;
mod fall;
mod glare;
mod gradient;
mod interior;
mod landing;
mod sheet;
mod sketch;
mod stand_ins;
#[cfg(test)]
mod tests;

use std::time::Duration;

use benilla_math::order::{DrawKind, Offset, Rung, SortKey};
use benilla_math::sky::{
    clouds::{SIZE, STRIP_ROWS},
    replaces_sky,
};
use interior::Eased;
use rustc_hash::FxHashMap;
use sheet::{Ink, Run};
use sketch::{Setting, Sketch};

use super::models::Models;
use super::painter::{Painter, Sprites};
use super::shot::Shot;
use crate::frame::{
    Binding, Format, GroupId, ImageDesc, ImageId, Program, Recorder, Region, Sampler, Usage,
};
use crate::layout::{Space, SpriteRecord, SpriteVertex};
use crate::{GroupFog, Model, Size, Texture, Wrap};

/// Past this slope at a corner of the picture, a driver's rounding could leave gaps in the gradient.
const WIDEST_COVERED_VIEW: f32 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Sky {
    /// The scene's time in the last frame.
    time: Option<Duration>,
    room_fog: Eased<GroupFog>,
    skybox: Eased<Model>,
    sketch: Option<Sketch>,
    clouds: Option<(ImageId, GroupId)>,
    stand_ins: FxHashMap<Ink, Texture>,
}

impl Sky {
    /// Runs before all else: it sets `shot.room`, and may dim `shot.record`.
    pub fn paint(&mut self, shot: &mut Shot, painter: &mut Painter, models: &mut Models) {
        let Shot { scene, view, .. } = *shot;
        let last = self.time.replace(scene.time()).filter(|&last| last < scene.time());
        let elapsed = last.map(|last| (scene.time() - last).as_secs_f32());
        shot.room = self.room_fog.follow(interior::fog(shot), elapsed);
        let mut skybox = self.skybox.follow(interior::skybox(shot), elapsed);
        if !view.show.sky || view.camera.is_parallel() {
            return;
        }
        if view.ghost {
            let name = scene.sky.daylight.ghost_skybox();
            skybox = name.and_then(|name| Some((scene.sky.skyboxes.get(name)?.clone(), 1.0)));
        }

        let depth =
            || scene.liquid_at(shot.origin).map_or(0.0, |liquid| liquid.surface - shot.origin.z);
        let remainder = self.sketch.get_or_insert_with(|| Sketch::new(view.seed)).draw(&Setting {
            scene,
            view,
            record: &shot.record,
            elapsed,
            depth_under_liquid: shot
                .submerged
                .map(|kind| if kind.is_opaque() { f32::INFINITY } else { depth() }),
            indoors: shot.floor.is_some_and(|floor| floor.group.interior),
            skybox_weight: skybox.as_ref().map_or(0.0, |(_, weight)| *weight),
        });
        shot.record = shot.record.dazzled(remainder.look_factor);
        self.paint_sketch(shot, painter);
        if let Some((stars, alpha)) = scene.sky.stars.as_ref().zip(remainder.stars) {
            models.paint_sky(shot, painter, stars, Rung::Stars, alpha);
        }
        if let Some((model, weight)) = skybox.filter(|_| shot.has_sky) {
            models.paint_sky(
                shot,
                painter,
                &model,
                Rung::Skybox,
                if replaces_sky(weight) { 1.0 } else { weight },
            );
        }
        if view.camera.half_view(view.size).length() < WIDEST_COVERED_VIEW {
            painter.queue.cover_with(Rung::Gradient);
        }
    }

    fn paint_sketch(&mut self, shot: &Shot, painter: &mut Painter) {
        let Some(Sketch { sheet, clouds, .. }) = &mut self.sketch else { return };
        let first = painter.stream.align::<SpriteVertex>();
        painter.stream.bytes.extend_from_slice(bytemuck::cast_slice(&sheet.vertices));
        for (Run { rung, ink, blend, fog, vertices }, place) in sheet.runs.iter().zip(0..) {
            let material = if *ink == Ink::Clouds {
                let (image, group) =
                    *self.clouds.get_or_insert_with(|| cloud_image(&mut painter.recorder));
                for (row, rgba) in clouds.take_changes() {
                    let size = Size::new(SIZE as u32, STRIP_ROWS as u32);
                    painter.recorder.write_image(
                        image,
                        Region { level: 0, origin: [0, row as u32], size },
                        rgba,
                    );
                    painter.store.texture_bytes += rgba.len();
                }
                group
            } else {
                let own = if let Ink::Texture(which) = ink {
                    shot.scene.sky.textures.get(which)
                } else {
                    None
                };
                let texture = own.unwrap_or_else(|| {
                    self.stand_ins.entry(*ink).or_insert_with(|| stand_ins::texture(*ink))
                });
                painter.material(texture, [Wrap::Clamp; 2], 1)
            };
            let (program, space) = match rung {
                Rung::World => (Program::Sprite, Space::World),
                _ => (Program::Sky, Space::Sky),
            };
            let style = Sprites { fog: *fog, ..Sprites::new(material, *blend, space) };
            let mut key = SortKey::new(*rung, 0.0, Offset::NONE, place);
            if *rung == Rung::World {
                key.kind = DrawKind::Weather;
            }
            let elements = first + vertices.start as u32..first + vertices.end as u32;
            painter.triangles(key, style, program, SpriteRecord::default(), elements);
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
