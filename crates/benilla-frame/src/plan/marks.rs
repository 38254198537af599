//! Puts decals, names and effects on the ladder.

use benilla_math::color::{Rgb8, to_byte};
use benilla_math::decal::{DecalBox, ring_half_width};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{KeyDepth, Offset, Place, Rung, SortKey};
use glam::{Vec2, Vec3};

use super::decals::{self, Decal};
use super::models::instance_key;
use super::painter::{Painter, Sprites};
use super::shot::Shot;
use crate::frame::Depth;
use crate::layout::{DecalLook, Space, SpriteVertex};
use crate::scene::{Standing, art, rank};
use crate::{Bounds, Effect, GroundEffect, Mark, Name, Texture, Wrap};

#[derive(Debug, Default)]
pub(super) struct Marks {
    ring: Option<Texture>,
    shadow: Option<Texture>,
}

/// A model's Stand box, or a point if it has no vertices.
fn stand(owner: &Standing) -> Bounds {
    let bounds = owner.instance.model.stand_bounds();
    if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds }
}

impl Marks {
    pub fn paint(&mut self, shot: &Shot, painter: &mut Painter) {
        let (scene, show) = (shot.scene, shot.view.show);
        for (_, mark) in scene.marks.iter() {
            let owner = match mark.owner().map(|owner| scene.instances.pool.get(owner)) {
                Some(Ok(owner)) if show.models => Some(owner),
                Some(_) => continue,
                None => None,
            };
            match (mark, owner) {
                (Mark::Shadow(_), Some(owner)) if show.shadow => {
                    let own = scene.art.shadow.as_ref();
                    shadow(
                        shot,
                        painter,
                        owner,
                        own.unwrap_or_else(|| self.shadow.get_or_insert_with(art::shadow)),
                    );
                }
                (Mark::Ring(_, color), Some(owner)) => {
                    let own = scene.art.ring.as_ref();
                    ring(
                        shot,
                        painter,
                        owner,
                        *color,
                        own.unwrap_or_else(|| self.ring.get_or_insert_with(art::ring)),
                    );
                }
                (Mark::Shadow(_) | Mark::Ring(..), _) => {}
                (Mark::GroundEffect(GroundEffect { area, texture, color, blend }), _) => {
                    decals::paint(shot, painter, &Decal::effect(*area, texture, *color, *blend));
                }
                (Mark::Name(text), _) => name(shot, painter, text, owner),
                (Mark::Effect(quads), _) => effect(shot, painter, quads, owner),
            }
        }
    }
}

fn shadow(shot: &Shot, painter: &mut Painter, owner: &Standing, texture: &Texture) {
    let (instance, stand) = (&owner.instance, stand(owner));
    let facing = instance.transform.matrix3.x_axis.truncate().to_angle();
    let area =
        DecalBox::blob_shadow(instance.position(), stand.min, stand.max, owner.scale, facing);
    let color = Rgb8::WHITE.with_alpha(to_byte(instance.alpha));
    let decal = Decal { area, texture, color, mode: BlendMode::Multiply, look: DecalLook::Shadow };
    decals::paint(shot, painter, &decal);
}

fn ring(shot: &Shot, painter: &mut Painter, owner: &Standing, color: Rgb8, texture: &Texture) {
    let feet = owner.instance.position();
    let half_width = ring_half_width(stand(owner).half_size().truncate() * 2.0, owner.scale);
    let eye =
        if shot.view.camera.is_parallel() { feet - shot.forward - shot.up } else { shot.origin };
    let (area, color) = (DecalBox::ring(feet, half_width, eye), color.with_alpha(u8::MAX));
    let decal = Decal { area, texture, color, mode: BlendMode::AlphaAdd, look: DecalLook::Ring };
    decals::paint(shot, painter, &decal);
}

fn name(shot: &Shot, painter: &mut Painter, name: &Name, owner: Option<&Standing>) {
    let head = |it: &Standing| it.instance.position() + Vec3::Z * stand(it).max.z * it.scale;
    let size = name.image.size();
    let half = Vec2::new(size.width as f32 / size.height as f32, 1.0) * name.height * 0.5;
    let foot = owner.map_or(Vec3::ZERO, head) + name.position;
    if shot.frustum.sees_sphere(foot, 2.0 * half.length()) {
        let material = painter.material(&name.image, [Wrap::Clamp; 2], 1);
        let depth = if name.floating { Depth::OFF } else { Depth::SOLID };
        let style = Sprites { depth, ..Sprites::new(material, BlendMode::Alpha, Space::World) };
        let key = SortKey::new(Rung::Nameplate, -shot.depth(foot), Offset::NONE, rank([foot]));
        let axes = [shot.right * half.x, shot.up * half.y];
        let center = foot - shot.origin + axes[1];
        painter.sprites(
            key,
            style,
            SpriteVertex::quad(center, axes, [Vec2::ZERO, Vec2::ONE], name.color),
        );
    }
}

fn effect(shot: &Shot, painter: &mut Painter, effect: &Effect, owner: Option<&Standing>) {
    let around = |quad: &crate::Quad| {
        Bounds::around(quad.center, quad.axes[0].length() + quad.axes[1].length())
    };
    let bounds = effect.quads.iter().map(around).fold(Bounds::EMPTY, Bounds::union);
    if !shot.frustum.sees(bounds) {
        return;
    }
    let center = bounds.center();
    let rung = shot.rung(center, (center, bounds.half_size().z));
    let depth = shot.depth(center);
    let key = match owner {
        Some(owner) => instance_key(shot, owner, rung, Place::Effect(KeyDepth::new(depth))),
        None => SortKey::new(rung, -depth, Offset::NONE, rank([bounds.min, bounds.max])),
    };
    let material = painter.material(&effect.texture, [Wrap::Clamp; 2], 1);
    let fog = if effect.unfogged { Fog::NONE } else { shot.fog() };
    let fog = Fog { color: effect.blend.fog_color(fog.color), ..fog };
    let style = Sprites { fog, ..Sprites::new(material, effect.blend, Space::World) };
    let from_camera = |axis: Vec3| shot.right * axis.x + shot.up * axis.y + shot.forward * axis.z;
    let vertices = effect.quads.iter().flat_map(|quad| {
        let axes = if quad.faces_camera { quad.axes.map(from_camera) } else { quad.axes };
        SpriteVertex::quad(quad.center - shot.origin, axes, quad.uv, quad.color)
    });
    painter.sprites(key, style, vertices);
}
