//! What the effects of one instance take from it: its light, its fog and its place in the order.

use benilla_frame::codes::FogKind;
use benilla_frame::layout::Chosen;
use benilla_math::fog::Fog;
use benilla_math::order::{Place, Rung, SortKey};
use benilla_math::particle::upward_light;
use benilla_scene::Instance;
use benilla_scene::low_level::{PlacedInstance, Poser, VisibleEffects};
use glam::{Affine3A, Vec3};

use crate::context::FrameContext;
use crate::models::{attachment_number, instance_key, main_lighting};

/// An instance whose effects are being drawn.
pub(super) struct EffectOwner<'a> {
    pub instance: &'a Instance,
    /// Takes a position of the effects to one that is relative to the frame's origin.
    pub offset: Vec3,
    pub alpha: f32,
    pub fog: Fog,
    /// The ambient and directional light on a particle.
    pub light: Vec3,
    pub point_lights: Chosen,
    root: &'a PlacedInstance,
    rung: Rung,
}

impl<'a> EffectOwner<'a> {
    /// `bones` is scratch space.
    pub fn new(
        context: &FrameContext,
        poser: &Poser<'a>,
        effects: &VisibleEffects<'a>,
        point_lights: Chosen,
        bones: &mut Vec<Affine3A>,
    ) -> Self {
        let instance = &effects.placed.instance;
        let root = poser.root(effects.placed);
        let (main, lamps) = main_lighting(context, &root.instance.light);
        let mut light = main.ambient + upward_light(&main.key);
        light += lamps.iter().map(upward_light).sum::<Vec3>();
        poser.visit_directional_lights(instance, bones, |own| {
            light += own.ambient + upward_light(&own.key);
        });
        let has_room_fog = context.fog_kind(effects.indoors) == FogKind::Interior;
        Self {
            instance,
            offset: effects.state.anchor - context.origin,
            alpha: effects.alpha,
            fog: if has_room_fog { context.room_fog() } else { context.fog() },
            light,
            point_lights,
            root,
            rung: context.rung_of(root),
        }
    }

    /// The place of the instance's own effect `number` among those of its root and the attachments.
    pub fn number(&self, number: u32) -> u32 {
        u32::from(attachment_number(self.instance)) << 16 | number
    }

    pub fn key(&self, context: &FrameContext, place: Place) -> SortKey {
        instance_key(context, self.root, self.rung, place)
    }
}
