//! The particles of an emitter, as a frame shows them.

use benilla_math::particle::{self, Atlas, EmitterFlags, LifeSampler, LifeStage, Particle};
use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::model::Emitter;

/// How a particle that is a model turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tumble {
    /// The particle's rotation in the world at birth.
    pub start: Quat,
    /// The particle's spin about each of its own axes, in radians a second.
    pub rate: Vec3,
}

/// An emitter of an instance in view, or one of its children, with its particles.
#[derive(Clone, Copy, Debug)]
pub struct LiveEmitter<'a> {
    /// What the particles look like.
    pub emitter: &'a Emitter,
    /// From the emitter's space to the world, less the instance's anchor.
    pub(super) space: &'a Affine3A,
    pub(super) particles: &'a [Particle],
    pub(super) tumbles: &'a [Tumble],
    pub(super) life: f32,
}

impl<'a> LiveEmitter<'a> {
    /// The factor on the sizes of an emitter whose space is `space`.
    pub(super) fn size_scale(emitter: &Emitter, space: &Affine3A) -> f32 {
        let scales = emitter.flags.has(EmitterFlags::SIZE_SCALES);
        if scales { space.matrix3.x_axis.length() } else { 1.0 }
    }

    /// How many particles are alive, whether or not they show at the moment.
    pub fn count(&self) -> usize {
        self.particles.len()
    }

    /// A head's right and up, if heads lie flat and do not face the camera.
    pub fn flat_axes(&self) -> Option<[Vec3; 2]> {
        let axes = [self.space.matrix3.x_axis.into(), self.space.matrix3.y_axis.into()];
        self.emitter.flags.has(EmitterFlags::FLAT).then_some(axes)
    }

    /// Prepares to show the particles of an instance with this `alpha`. `offset` is added to
    /// positions, which otherwise count from the instance's anchor.
    #[inline]
    pub fn viewer(&self, offset: Vec3, alpha: f32) -> ParticleViewer<'a> {
        let emitter = self.emitter;
        let is_local = emitter.flags.has(EmitterFlags::EMITTER_SPACE);
        let mut to_world = if is_local { *self.space } else { Affine3A::IDENTITY };
        to_world.translation += Vec3A::from(offset);
        let reverses = emitter.flags.has(EmitterFlags::RANDOM_SPIN);
        ParticleViewer {
            live: *self,
            to_world,
            is_local,
            curve: emitter.over_life.sampler(alpha),
            per_life: self.life.recip(),
            size_scale: Self::size_scale(emitter, self.space),
            spins: [emitter.spin, if reverses { -emitter.spin } else { emitter.spin }],
            has_cells: emitter.atlas != Atlas::WHOLE,
        }
    }
}

/// Works out how each particle of a [`LiveEmitter`] looks.
#[derive(Debug)]
pub struct ParticleViewer<'a> {
    live: LiveEmitter<'a>,
    to_world: Affine3A,
    is_local: bool,
    curve: LifeSampler,
    per_life: f32,
    size_scale: f32,
    /// The spin of even slots, and of odd ones.
    spins: [f32; 2],
    has_cells: bool,
}

impl ParticleViewer<'_> {
    /// Where the particle with this index is.
    ///
    /// # Panics
    ///
    /// If the index is not below [`LiveEmitter::count`].
    #[inline]
    pub fn position(&self, index: usize) -> Vec3 {
        let position = self.live.particles[index].position;
        if self.is_local {
            self.to_world.transform_point3a(position).into()
        } else {
            (position + self.to_world.translation).into()
        }
    }

    /// The particle with this index, unless there is none or its twinkle hides it.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<ShownParticle<'_>> {
        let particle = self.live.particles.get(index)?;
        let twinkle = self.live.emitter.twinkle.scale(particle.age, particle.slot)?;
        let stage = self.curve.at(particle.age * self.per_life);
        Some(ShownParticle {
            position: self.position(index),
            size: stage.size * twinkle * self.size_scale,
            color: stage.color,
            age: particle.age,
            viewer: self,
            index,
            stage,
        })
    }
}

/// A particle as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct ShownParticle<'a> {
    /// The particle's centre.
    pub position: Vec3,
    /// Half the side of the particle's quad, or the scale of its model.
    pub size: f32,
    /// The particle's RGBA, with the instance's alpha.
    pub color: [u8; 4],
    /// The seconds since the particle's birth.
    pub age: f32,
    viewer: &'a ParticleViewer<'a>,
    index: usize,
    stage: LifeStage<'a>,
}

impl ShownParticle<'_> {
    /// How far the particle's head has turned anticlockwise, in radians.
    #[inline]
    pub fn angle(&self) -> f32 {
        let slot = self.viewer.live.particles[self.index].slot;
        self.viewer.spins[usize::from(slot % 2)] * self.age
    }

    /// The cell of the atlas that the particle's head shows.
    #[inline]
    pub fn head_cell(&self) -> u8 {
        if self.viewer.has_cells { self.stage.head_cell() } else { 0 }
    }

    /// The cell of the atlas that the particle's tail shows.
    #[inline]
    pub fn tail_cell(&self) -> u8 {
        if self.viewer.has_cells { self.stage.tail_cell() } else { 0 }
    }

    /// The way from the particle to the end of its tail.
    #[inline]
    pub fn tail(&self) -> Vec3 {
        let LiveEmitter { emitter, particles, .. } = self.viewer.live;
        let velocity = self.viewer.to_world.transform_vector3a(particles[self.index].velocity);
        let grows = emitter.flags.has(EmitterFlags::GROWING_TAIL);
        particle::tail(velocity.into(), emitter.tail_time, self.age, grows)
    }

    /// The transform of the particle's model, if its emitter has one.
    pub fn transform(&self) -> Affine3A {
        let turned =
            |tumble: &Tumble| tumble.start * Quat::from_scaled_axis(tumble.rate * self.age);
        let rotation = self.viewer.live.tumbles.get(self.index).map_or(Quat::IDENTITY, turned);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.size), rotation, self.position)
    }
}
