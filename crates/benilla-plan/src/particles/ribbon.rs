//! Draws a ribbon's strip, once for each of its layers.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Depth, Pipeline, Program};
use benilla_math::color::{from_byte, to_bytes};
use benilla_math::fog::Fog;
use benilla_math::order::SortKey;
use benilla_scene::RibbonLayer;
use benilla_scene::low_level::LiveRibbon;
use glam::Vec4;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::particles::owner::EffectOwner;
use crate::queue::{DrawItem, cull};

/// Queues a ribbon's layers. They share `key`, and so stay in their order.
pub(super) fn paint(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &EffectOwner,
    key: SortKey,
    live: &LiveRibbon,
) {
    let color = to_bytes(live.color * Vec4::ONE.with_w(owner.alpha));
    let alpha = from_byte(color[3]);
    if alpha == 0.0 || live.ribbon.layers.is_empty() {
        return;
    }
    builder.stats.ribbons += 1;
    let vertex = |(position, uv)| SpriteVertex::new(owner.offset + position, uv, color);
    let elements = builder.stream.extend(live.triangles().map(vertex));
    for layer in &live.ribbon.layers {
        let draw = layer_draw(context, builder, owner, layer, alpha, elements.clone());
        if !layer.material.blend.is_opaque(alpha) {
            builder.queue.ladder(key, draw);
        } else if draw.pipeline.depth == Depth::SOLID {
            builder.queue.solid(draw);
        } else {
            builder.queue.after_sky(key, draw);
        }
    }
}

fn layer_draw(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &EffectOwner,
    layer: &RibbonLayer,
    alpha: f32,
    elements: Range<u32>,
) -> DrawItem {
    let material = layer.material;
    let mode = material.blend;
    let fog = if material.unfogged { Fog::NONE } else { owner.fog };
    let record = builder.stream.push(&SpriteRecord {
        fog: Fog { color: mode.fog_color(fog.color), ..fog }.into(),
        mode: mode as u32,
        space: Space::World as u32,
        ..SpriteRecord::default()
    });
    let replaced = layer.slot.and_then(|slot| owner.instance.appearance.texture(slot));
    let texture = replaced.unwrap_or(&layer.texture);
    DrawItem {
        pipeline: Pipeline {
            program: Program::Sprite,
            blend: mode.blend(alpha),
            depth: Depth { test: !material.no_depth_test, write: !material.no_depth_write },
            cull: cull(material.two_sided),
        },
        material: Some(builder.material(texture, layer.wrap, context.view.anisotropy)),
        space: Space::World,
        indexed: None,
        elements,
        instances: record..record + 1,
    }
}
