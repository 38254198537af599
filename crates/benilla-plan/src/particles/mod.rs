//! Draws the effects of the instances in view, which the simulation has moved.

mod draw;
mod owner;
mod ribbon;

use benilla_frame::codes::ParticleShape;
use benilla_frame::layout::{ParticleRecord, StreakRecord};
use benilla_math::order::{Place, SortKey};
use benilla_math::particle::{EmitterFlags, ParticleQuads};
use benilla_scene::Emitter;
use benilla_scene::low_level::{LiveEmitter, ParticleViewer, ShownParticle};
use glam::Affine3A;

pub(crate) use self::draw::ParticleStyle;
use self::owner::EffectOwner;
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::models::{ModelPainter, frame_poser};

#[derive(Debug, Default)]
pub(crate) struct EffectPainter {
    /// Scratch space for the depth and the index of each particle of a sorted emitter.
    by_depth: Vec<(f32, usize)>,
    /// Scratch space for the bones of one instance.
    bones: Vec<Affine3A>,
}

impl EffectPainter {
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        models: &mut ModelPainter,
    ) {
        let poser = frame_poser(context);
        for effects in context.snapshot.effects.iter() {
            if !builder.is_within_limits() {
                return;
            }
            let point_lights =
                models.point_lights(context, effects.slot, poser.root(effects.placed));
            let owner = EffectOwner::new(context, &poser, &effects, point_lights, &mut self.bones);
            for (number, live) in effects.state.ribbons(&effects.placed.instance) {
                let key = owner.key(context, Place::Ribbon(owner.number(number)));
                ribbon::paint(context, builder, &owner, key, &live);
            }
            for (number, live) in effects.state.emitters(&effects.placed.instance) {
                if live.count() == 0 {
                    continue;
                }
                let viewer = live.viewer(owner.offset, owner.alpha);
                let key = owner.key(context, Place::Emitter(owner.number(number)));
                builder.stats.particles += match &live.emitter.particle_model {
                    Some(model) => {
                        let particles = (0..live.count()).filter_map(|index| viewer.get(index));
                        models.paint_particles(context, builder, &effects, model, key, particles)
                    }
                    None => {
                        let style = style(context, builder, &owner, &live);
                        self.paint_quads(context, builder, key, &style, &live, &viewer)
                    }
                };
            }
        }
    }

    /// Draws an emitter's quads in their order, and returns how many particles show.
    fn paint_quads(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        key: SortKey,
        style: &ParticleStyle,
        live: &LiveEmitter,
        viewer: &ParticleViewer,
    ) -> usize {
        let indices = 0..live.count();
        if !live.emitter.flags.has(EmitterFlags::SORTED) {
            return write_quads(builder, key, style, live.emitter, viewer, indices);
        }
        self.by_depth.clear();
        let depth = |index| viewer.position(index).dot(context.forward);
        self.by_depth.extend(indices.map(|index| (depth(index), index)));
        self.by_depth.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let farthest_first = self.by_depth.iter().map(|&(_, index)| index);
        write_quads(builder, key, style, live.emitter, viewer, farthest_first)
    }
}

fn style(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    owner: &EffectOwner,
    live: &LiveEmitter,
) -> ParticleStyle {
    let emitter = live.emitter;
    let replaced = emitter.slot.and_then(|slot| owner.instance.appearance.texture(slot));
    let texture = replaced.unwrap_or(&emitter.texture);
    let material = builder.material(texture, emitter.wrap, context.view.anisotropy);
    let mut style = ParticleStyle::new(context, material, emitter.blend);
    style.alpha = owner.alpha;
    style.atlas = emitter.atlas;
    style.axes = live.flat_axes().unwrap_or(style.axes);
    if !emitter.flags.has(EmitterFlags::UNFOGGED) {
        style.fog = owner.fog;
    }
    if !emitter.flags.has(EmitterFlags::UNLIT) && !emitter.blend.multiplies() {
        style.light = owner.light;
        style.point_lights = owner.point_lights;
    }
    style
}

#[inline]
fn write_quads(
    builder: &mut FrameBuilder,
    key: SortKey,
    style: &ParticleStyle,
    emitter: &Emitter,
    viewer: &ParticleViewer,
    indices: impl Iterator<Item = usize>,
) -> usize {
    let shape = match emitter.quads {
        ParticleQuads::Head => {
            let heads = indices.filter_map(|index| Some(head(&viewer.get(index)?)));
            return builder.heads(key, style, heads);
        }
        ParticleQuads::Tail => ParticleShape::Tail,
        ParticleQuads::HeadAndTail => ParticleShape::HeadAndTail,
    };
    builder.streaks(
        key,
        style,
        shape,
        indices.filter_map(|index| Some(streak(&viewer.get(index)?))),
    )
}

#[inline(always)]
fn head(particle: &ShownParticle) -> ParticleRecord {
    ParticleRecord {
        angle: particle.angle(),
        cell: particle.head_cell().into(),
        ..ParticleRecord::new(particle.position, particle.size, particle.color)
    }
}

#[inline(always)]
fn streak(particle: &ShownParticle) -> StreakRecord {
    StreakRecord {
        head: head(particle),
        tail: particle.tail(),
        tail_cell: particle.tail_cell().into(),
    }
}
