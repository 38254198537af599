//! Puts decals, names and effects on the ladder.

use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::SpriteVertex;
use benilla_frame::{Depth, Wrap};
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::decal::{DecalBox, ring_half_width};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{KeyDepth, Offset, Place, Rung, SortKey};
use benilla_scene::low_level::{PlacedInstance, rank};
use benilla_scene::{Bounds, Effect, GroundEffect, Mark, Name, Texture, art};
use glam::{Vec2, Vec3};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::decals;
use crate::decals::Decal;
use crate::models::order::instance_key;

#[derive(Debug, Default)]
pub(crate) struct MarkPainter {
    ring: Option<Texture>,
    shadow: Option<Texture>,
}

/// A model's Stand box, or a point if it has no vertices.
fn stand(owner: &PlacedInstance) -> Bounds {
    let bounds = owner.instance.model.stand_bounds();
    if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds }
}

impl MarkPainter {
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let (scene, show) = (context.scene, context.view.show);
        for (_, mark) in scene.tables().marks.iter() {
            let owner = match mark.owner().map(|owner| scene.tables().instances.pool.get(owner)) {
                Some(Ok(owner)) if show.models => Some(owner),
                Some(_) => continue,
                None => None,
            };
            match (mark, owner) {
                (Mark::Shadow(_), Some(owner)) if show.shadow => {
                    let own = scene.art.shadow.as_ref();
                    shadow(
                        context,
                        builder,
                        owner,
                        own.unwrap_or_else(|| self.shadow.get_or_insert_with(art::shadow)),
                    );
                }
                (Mark::Ring(_, color), Some(owner)) => {
                    let own = scene.art.ring.as_ref();
                    ring(
                        context,
                        builder,
                        owner,
                        *color,
                        own.unwrap_or_else(|| self.ring.get_or_insert_with(art::ring)),
                    );
                }
                (Mark::Shadow(_) | Mark::Ring(..), _) => {}
                (Mark::GroundEffect(GroundEffect { area, texture, color, blend }), _) => {
                    decals::paint(context, builder, &Decal::effect(*area, texture, *color, *blend));
                }
                (Mark::Name(text), _) => name(context, builder, text, owner),
                (Mark::Effect(quads), _) => effect(context, builder, quads, owner),
            }
        }
    }
}

fn shadow(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &PlacedInstance,
    texture: &Texture,
) {
    let (instance, stand) = (&owner.instance, stand(owner));
    let facing = instance.transform.matrix3.x_axis.truncate().to_angle();
    let area =
        DecalBox::blob_shadow(instance.position(), stand.min, stand.max, owner.scale, facing);
    let color = Rgb8::WHITE.with_alpha(to_byte(instance.alpha));
    let decal = Decal { area, texture, color, mode: BlendMode::Multiply, look: DecalLook::Shadow };
    decals::paint(context, builder, &decal);
}

fn ring(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &PlacedInstance,
    color: Rgb8,
    texture: &Texture,
) {
    let feet = owner.instance.position();
    let half_width = ring_half_width(stand(owner).half_size().truncate() * 2.0, owner.scale);
    let eye = if context.view.camera.is_parallel() {
        feet - context.forward - context.up
    } else {
        context.origin
    };
    let (area, color) = (DecalBox::ring(feet, half_width, eye), color.with_alpha(u8::MAX));
    let decal = Decal { area, texture, color, mode: BlendMode::AlphaAdd, look: DecalLook::Ring };
    decals::paint(context, builder, &decal);
}

fn name(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    name: &Name,
    owner: Option<&PlacedInstance>,
) {
    let head = |it: &PlacedInstance| it.instance.position() + Vec3::Z * stand(it).max.z * it.scale;
    let size = name.image.size();
    let half = Vec2::new(size.width as f32 / size.height as f32, 1.0) * name.height * 0.5;
    let foot = owner.map_or(Vec3::ZERO, head) + name.position;
    if context.frustum.sees_sphere(foot, 2.0 * half.length()) {
        let material = builder.material(&name.image, [Wrap::Clamp; 2], 1);
        let depth = if name.floating { Depth::OFF } else { Depth::SOLID };
        let style =
            SpriteStyle { depth, ..SpriteStyle::new(material, BlendMode::Alpha, Space::World) };
        let key = SortKey::new(Rung::Nameplate, -context.depth(foot), Offset::NONE, rank([foot]));
        let axes = [context.right * half.x, context.up * half.y];
        let center = foot - context.origin + axes[1];
        builder.sprites(
            key,
            style,
            SpriteVertex::quad(center, axes, [Vec2::ZERO, Vec2::ONE], name.color),
        );
    }
}

fn effect(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    effect: &Effect,
    owner: Option<&PlacedInstance>,
) {
    let around = |quad: &benilla_scene::Quad| {
        Bounds::around(quad.center, quad.axes[0].length() + quad.axes[1].length())
    };
    let bounds = effect.quads.iter().map(around).fold(Bounds::EMPTY, Bounds::union);
    if !context.frustum.sees(bounds) {
        return;
    }
    let center = bounds.center();
    let rung = context.rung(center, (center, bounds.half_size().z));
    let depth = context.depth(center);
    let key = match owner {
        Some(owner) => instance_key(context, owner, rung, Place::Effect(KeyDepth::new(depth))),
        None => SortKey::new(rung, -depth, Offset::NONE, rank([bounds.min, bounds.max])),
    };
    let material = builder.material(&effect.texture, [Wrap::Clamp; 2], 1);
    let fog = if effect.unfogged { Fog::NONE } else { context.fog() };
    let fog = Fog { color: effect.blend.fog_color(fog.color), ..fog };
    let style = SpriteStyle { fog, ..SpriteStyle::new(material, effect.blend, Space::World) };
    let from_camera =
        |axis: Vec3| context.right * axis.x + context.up * axis.y + context.forward * axis.z;
    let vertices = effect.quads.iter().flat_map(|quad| {
        let axes = if quad.faces_camera { quad.axes.map(from_camera) } else { quad.axes };
        SpriteVertex::quad(quad.center - context.origin, axes, quad.uv, quad.color)
    });
    builder.sprites(key, style, vertices);
}
