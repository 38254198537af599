//! Draws the scene's marks: blob shadows, selection rings, ground effects, names and effects.

use std::cell::OnceCell;

use benilla_frame::Wrap;
use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::SpriteVertex;
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::decal::{DecalBox, ring_half_width};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{KeyDepth, Offset, Place, SortKey};
use benilla_scene::low_level::{PlacedInstance, Sight, Sphere, rank, scale_of};
use benilla_scene::{Bounds, Effect, GroundEffect, InstanceId, Mark, Quad, Scene, Texture, art};
use glam::{Affine3A, Vec2, Vec3};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::decals;
use crate::decals::Decal;
use crate::models::{frame_poser, instance_key};
use crate::names::{self, NamePainter};
use crate::shadows::{self, ShadowPainter};

/// Draws marks. It makes the built-in textures when a scene first lacks its own.
#[derive(Debug, Default)]
pub(crate) struct MarkPainter {
    built_in_ring: Option<Texture>,
    built_in_shadow: Option<Texture>,
    shadows: ShadowPainter,
    names: NamePainter,
}

/// The instance that a mark belongs to, as it stands in this frame.
struct MarkOwner<'a> {
    id: InstanceId,
    placed: &'a PlacedInstance,
    /// The top of the owner's chain of attachments.
    root: &'a PlacedInstance,
    to_world: Affine3A,
    scale: f32,
    alpha: f32,
    sight: OnceCell<Sight>,
}

impl<'a> MarkOwner<'a> {
    /// Finds an owner, unless it has been removed or is not shown.
    fn find(context: &FrameContext<'a>, id: InstanceId) -> Option<Self> {
        if !context.view.show.models {
            return None;
        }
        let placed = context.scene.tables().instances.slots.get(id).ok()?;
        let poser = frame_poser(context);
        if poser.is_hidden(&placed.instance) {
            return None;
        }
        let to_world = poser.world_transform(&placed.instance)?;
        Some(Self {
            id,
            placed,
            root: poser.root(placed),
            to_world,
            scale: scale_of(&to_world),
            alpha: poser.alpha(&placed.instance),
            sight: OnceCell::new(),
        })
    }

    /// Whether the portals leave the owner. Among buildings the first call casts a ray, so ask last.
    fn is_in_sight(&self, context: &FrameContext) -> bool {
        let find = || context.visibility.place_of(context.scene, &self.root.instance).sight;
        *self.sight.get_or_init(find) != Sight::Hidden
    }

    fn shadow<'t>(&self, texture: &'t Texture) -> Decal<'t> {
        let Bounds { min, max } = self.stand_bounds();
        let facing = self.to_world.matrix3.x_axis.truncate().normalize_or(Vec2::X);
        let area = DecalBox::blob_shadow_towards(self.feet(), min, max, self.scale, facing);
        shadows::shadow(area, Rgb8::WHITE.with_alpha(to_byte(self.alpha)), texture)
    }

    fn feet(&self) -> Vec3 {
        self.to_world.translation.into()
    }

    fn head(&self) -> Vec3 {
        self.feet() + Vec3::Z * self.stand_bounds().max.z * self.scale
    }

    /// The Stand box of the owner's model, or a point if the model has no vertices.
    fn stand_bounds(&self) -> Bounds {
        let bounds = self.placed.instance.model.stand_bounds();
        if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds }
    }
}

impl MarkPainter {
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let scene = context.scene;
        let mut shadow_texture = None;
        let mut owner: Option<MarkOwner> = None;
        for (id, mark) in scene.tables().marks.iter() {
            // The marks of one owner are usually neighbours.
            if mark.owner() != owner.as_ref().map(|owner| owner.id) {
                owner = mark.owner().and_then(|id| MarkOwner::find(context, id));
            }
            if mark.owner().is_some() && owner.is_none() {
                continue;
            }
            let owner = owner.as_ref();
            let is_in_sight = || owner.is_none_or(|owner| owner.is_in_sight(context));
            match (mark, owner) {
                (Mark::Shadow(_), Some(owner)) if context.view.show.shadow => {
                    let texture = shadow_texture.get_or_insert_with(|| self.shadow_texture(scene));
                    let shadow = owner.shadow(texture);
                    if shadow.may_show(context) && is_in_sight() {
                        self.shadows.add(context, &shadow);
                    }
                }
                (Mark::Ring(_, color), Some(owner)) if is_in_sight() => {
                    let texture = match &scene.art.ring {
                        Some(texture) => texture,
                        None => self.built_in_ring.get_or_insert_with(art::ring),
                    };
                    paint_ring(context, builder, owner, *color, texture);
                }
                (Mark::GroundEffect(GroundEffect { area, texture, color, blend }), _) => {
                    decals::paint(context, builder, &Decal::effect(*area, texture, *color, *blend));
                }
                (Mark::Name(name), owner) => {
                    let bottom = owner.map_or(Vec3::ZERO, MarkOwner::head) + name.position;
                    if names::may_show(context, name, bottom) && is_in_sight() {
                        self.names.add(context, id, bottom);
                    }
                }
                (Mark::Effect(effect), owner) if is_in_sight() => {
                    paint_effect(context, builder, effect, owner)
                }
                (Mark::Shadow(_) | Mark::Ring(..) | Mark::Effect(_), _) => {}
            }
        }
        if let Some(texture) = shadow_texture {
            self.shadows.paint(context, builder, &texture);
        }
        self.names.paint(context, builder);
    }

    fn shadow_texture(&mut self, scene: &Scene) -> Texture {
        match &scene.art.shadow {
            Some(texture) => texture.clone(),
            None => self.built_in_shadow.get_or_insert_with(art::shadow).clone(),
        }
    }
}

fn paint_ring(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &MarkOwner,
    color: Rgb8,
    texture: &Texture,
) {
    let feet = owner.feet();
    let footprint = owner.stand_bounds().half_size().truncate() * 2.0;
    // The ring turns towards the eye. A parallel view has no eye, so a point behind stands in.
    let eye = if context.view.camera.is_parallel() {
        feet - context.forward - context.up
    } else {
        context.origin
    };
    let area = DecalBox::ring(feet, ring_half_width(footprint, owner.scale), eye);
    let color = color.with_alpha(u8::MAX);
    let decal = Decal { area, texture, color, mode: BlendMode::AlphaAdd, look: DecalLook::Ring };
    decals::paint(context, builder, &decal);
}

fn quad_bounds(quad: &Quad) -> Bounds {
    Bounds::around(quad.center, quad.axes[0].length() + quad.axes[1].length())
}

fn paint_effect(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    effect: &Effect,
    owner: Option<&MarkOwner>,
) {
    let bounds = effect.quads.iter().map(quad_bounds).fold(Bounds::EMPTY, Bounds::union);
    if !context.frustum.sees(bounds) {
        return;
    }
    let center = bounds.center();
    let rung = context.rung(center, Sphere { center, radius: bounds.half_size().z });
    let depth = context.depth(center);
    let key = match owner {
        Some(owner) => instance_key(context, owner.root, rung, Place::Effect(KeyDepth::new(depth))),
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
    builder.stats.particles += effect.quads.len();
    builder.sprites(key, style, vertices);
}
