//! Draws the scene's marks: blob shadows, selection rings, ground effects, names and effects.

use benilla_frame::Wrap;
use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::SpriteVertex;
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::decal::{DecalBox, ring_half_width};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{KeyDepth, Offset, Place, SortKey};
use benilla_scene::low_level::{PlacedInstance, Sight, rank, scale_of};
use benilla_scene::{Bounds, Effect, GroundEffect, InstanceId, Mark, Quad, Texture, art};
use glam::{Affine3A, Vec3};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::decals;
use crate::decals::Decal;
use crate::models::{frame_poser, instance_key};
use crate::names::NamePainter;

/// Draws marks. It makes the built-in textures when a scene first lacks its own.
#[derive(Debug, Default)]
pub(crate) struct MarkPainter {
    built_in_ring: Option<Texture>,
    built_in_shadow: Option<Texture>,
    names: NamePainter,
}

/// The instance that a mark belongs to, as it stands in this frame.
struct MarkOwner<'a> {
    placed: &'a PlacedInstance,
    /// The top of the owner's chain of attachments.
    root: &'a PlacedInstance,
    to_world: Affine3A,
    alpha: f32,
}

impl<'a> MarkOwner<'a> {
    /// Finds an owner, unless it has been removed, is not shown, or is hidden by portals.
    fn find(context: &FrameContext<'a>, id: InstanceId) -> Option<Self> {
        if !context.view.show.models {
            return None;
        }
        let placed = context.scene.tables().instances.slots.get(id).ok()?;
        let poser = frame_poser(context);
        let root = poser.root(placed);
        let sight = context.visibility.place_of(context.scene, &root.instance).sight;
        if sight == Sight::Hidden || poser.is_hidden(&placed.instance) {
            return None;
        }
        Some(Self {
            placed,
            root,
            to_world: poser.world_transform(&placed.instance)?,
            alpha: poser.alpha(&placed.instance),
        })
    }

    fn feet(&self) -> Vec3 {
        self.to_world.translation.into()
    }

    fn head(&self) -> Vec3 {
        self.feet() + Vec3::Z * self.stand_bounds().max.z * self.scale()
    }

    fn scale(&self) -> f32 {
        scale_of(&self.to_world)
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
        for (id, mark) in scene.tables().marks.iter() {
            let owner = mark.owner().and_then(|id| MarkOwner::find(context, id));
            if mark.owner().is_some() && owner.is_none() {
                continue;
            }
            match (mark, owner.as_ref()) {
                (Mark::Shadow(_), Some(owner)) if context.view.show.shadow => {
                    let texture = match &scene.art.shadow {
                        Some(texture) => texture,
                        None => self.built_in_shadow.get_or_insert_with(art::shadow),
                    };
                    paint_shadow(context, builder, owner, texture);
                }
                (Mark::Ring(_, color), Some(owner)) => {
                    let texture = match &scene.art.ring {
                        Some(texture) => texture,
                        None => self.built_in_ring.get_or_insert_with(art::ring),
                    };
                    paint_ring(context, builder, owner, *color, texture);
                }
                (Mark::Shadow(_) | Mark::Ring(..), _) => {}
                (Mark::GroundEffect(GroundEffect { area, texture, color, blend }), _) => {
                    decals::paint(context, builder, &Decal::effect(*area, texture, *color, *blend));
                }
                (Mark::Name(name), owner) => {
                    let head = owner.map_or(Vec3::ZERO, MarkOwner::head);
                    self.names.add(context, id, name, head + name.position);
                }
                (Mark::Effect(effect), owner) => paint_effect(context, builder, effect, owner),
            }
        }
        self.names.paint(context, builder);
    }
}

fn paint_shadow(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &MarkOwner,
    texture: &Texture,
) {
    let stand = owner.stand_bounds();
    let facing = owner.to_world.matrix3.x_axis.truncate().to_angle();
    let area = DecalBox::blob_shadow(owner.feet(), stand.min, stand.max, owner.scale(), facing);
    let color = Rgb8::WHITE.with_alpha(to_byte(owner.alpha));
    let decal = Decal { area, texture, color, mode: BlendMode::Multiply, look: DecalLook::Shadow };
    decals::paint(context, builder, &decal);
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
    let area = DecalBox::ring(feet, ring_half_width(footprint, owner.scale()), eye);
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
    let rung = context.rung(center, (center, bounds.half_size().z));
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
