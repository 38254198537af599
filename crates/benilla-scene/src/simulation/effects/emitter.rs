//! Runs one emitter of one instance.

use benilla_math::animation::Playhead;
use benilla_math::color::sat;
use benilla_math::particle::{
    Birth, BirthCounter, BirthRange, EmitterFlags, Forces, InheritedMotion, Particle, Spline,
    burst_count, emitter_space, frame_steps, tumble_rate, varied,
};
use benilla_math::random::Rng;
use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::animation::Track;
use crate::limits;
use crate::model::{Emitter, EmitterShape, MeasuredEmitter};
use crate::simulation::effects::live::{LiveEmitter, Tumble};
use crate::simulation::effects::step::EffectStep;

/// An emitter with its children, as one instance runs them.
#[derive(Debug, Default)]
pub(super) struct EmitterState {
    /// From the emitter's space to the world, less the anchor, in the last step.
    space: Affine3A,
    inherited: InheritedMotion,
    own: ParticlePool,
    children: Vec<ParticlePool>,
}

/// The particles of one emitter or child, and what decides their births.
#[derive(Debug, Default)]
struct ParticlePool {
    particles: Vec<Particle>,
    /// One for each particle if they are models, and otherwise empty.
    tumbles: Vec<Tumble>,
    values: TrackValues,
    /// False while the emitter is off, whatever its tracks say.
    is_allowed: bool,
    is_enabled: bool,
    /// The births a second, or the size of a burst, after all that scales it.
    rate: f32,
    counter: BirthCounter,
    /// Whether the present burst has been born.
    has_burst: bool,
    /// Whether the next birth of a spline is at the end of its used part.
    starts_at_end: bool,
    seed: u64,
    /// The number of the next birth, which with the seed decides all about it.
    ///
    /// Births are numbered from the instance's age, not from when it came into view. So stills at
    /// nearby times show the same particles, a little farther on.
    serial: i64,
}

/// An emitter's tracks, sampled when it was last enabled.
#[derive(Clone, Copy, Debug, Default)]
struct TrackValues {
    rate: f32,
    life: f32,
    speed: f32,
    variation: f32,
    gravity: f32,
    range: BirthRange,
}

/// An emitter, and what was measured of it.
#[derive(Clone, Copy)]
struct EmitterData<'a> {
    emitter: &'a Emitter,
    measured: &'a MeasuredEmitter,
}

/// The place from which some births come: an emitter, or a particle of a child's parent.
struct BirthSource<'a> {
    /// The space of the emitter, or of the child's parent.
    space: &'a Affine3A,
    /// The way in the world from the origin of that space to the source.
    offset: Vec3A,
    /// The way that the source has just come.
    path: Vec3A,
    /// The velocity that a new particle can inherit.
    velocity: Vec3A,
}

impl EmitterState {
    /// Empties the emitter and its children, and makes room for all the particles they can have.
    pub fn restart(&mut self, emitter: &Emitter, measured: &MeasuredEmitter, seed: Rng) {
        self.space = Affine3A::IDENTITY;
        self.inherited = InheritedMotion::default();
        let data = EmitterData { emitter, measured };
        self.own.restart(data, seed);
        self.children.resize_with(measured.children.len(), ParticlePool::default);
        for ((child, data), number) in self.children.iter_mut().zip(data.children()).zip(0..) {
            child.restart(data, seed.at(number));
        }
    }

    pub fn step(&mut self, emitter: &Emitter, measured: &MeasuredEmitter, step: &EffectStep) {
        let data = EmitterData { emitter, measured };
        let space = emitter_space(step.frame(emitter.bone, emitter.position));
        // Bones whose tracks hold nonsense leave the emitter where it was, and switch it off.
        let is_placed = limits::is_transform(&space);
        let space = if is_placed { space } else { self.space };
        let moved =
            if step.is_first { Vec3A::ZERO } else { space.translation - self.space.translation };
        self.space = space;

        let density = step.density(space.translation.into());
        self.own.is_allowed = step.emits && is_placed;
        self.own.sample(data, step, step.playhead, density);
        if let Some(model) = &emitter.child_model {
            let playhead = step.child_playhead(model);
            for (child, data) in self.children.iter_mut().zip(data.children()) {
                child.sample(data, step, playhead, density);
            }
        }
        let has_particles = !self.own.particles.is_empty();
        self.inherited.frame(step.seconds, moved.into(), emitter.inherit_scale, has_particles);

        let lives = self.children.iter().map(|child| child.values.life);
        let steps = frame_steps(step.seconds, lives.fold(self.own.values.life, f32::max));
        let motion = EmitterMotion { moved, seconds: step.seconds, steps: steps.clone().count() };
        let velocity = self.inherited.velocity.into();
        let source = BirthSource { space: &space, offset: Vec3A::ZERO, path: moved, velocity };
        for seconds in steps {
            self.own.follow(emitter, motion);
            self.own.emit(data, &source, step, seconds);
            if self.children.is_empty() {
                self.own.advance(emitter, &space, seconds, |_, _| {});
            } else {
                self.advance_with_children(data, step, motion, seconds);
            }
        }
    }

    /// Moves the particles, lets the children emit from each that survives, and moves theirs.
    fn advance_with_children(
        &mut self,
        data: EmitterData,
        step: &EffectStep,
        motion: EmitterMotion,
        seconds: f32,
    ) {
        let Self { space, own, children, .. } = self;
        for (child, data) in children.iter_mut().zip(data.children()) {
            child.follow(data.emitter, motion);
        }
        let is_local = data.emitter.flags.has(EmitterFlags::EMITTER_SPACE);
        let to_world = if is_local { *space } else { Affine3A::IDENTITY };
        own.advance(data.emitter, space, seconds, |particle, before| {
            let source = BirthSource {
                space,
                offset: to_world.transform_point3a(particle.position) - space.translation,
                path: to_world.transform_vector3a(particle.position - before),
                velocity: to_world.transform_vector3a(particle.velocity),
            };
            for (child, data) in children.iter_mut().zip(data.children()) {
                child.emit(data, &source, step, seconds);
            }
        });
        for (child, data) in children.iter_mut().zip(data.children()) {
            child.advance(data.emitter, space, seconds, |_, _| {});
        }
    }

    /// The emitter and then its children, as they are drawn.
    pub fn live<'a>(&'a self, emitter: &'a Emitter) -> impl Iterator<Item = LiveEmitter<'a>> {
        let children = self.children.iter().zip(emitter.children());
        std::iter::once((&self.own, emitter)).chain(children).map(|(pool, emitter)| LiveEmitter {
            emitter,
            space: &self.space,
            particles: &pool.particles,
            tumbles: &pool.tumbles,
            life: pool.values.life,
        })
    }
}

/// How an emitter moved in a frame.
#[derive(Clone, Copy)]
struct EmitterMotion {
    moved: Vec3A,
    seconds: f32,
    /// The number of steps in the frame.
    steps: usize,
}

impl<'a> EmitterData<'a> {
    fn children(self) -> impl Iterator<Item = EmitterData<'a>> {
        let pairs = self.emitter.children().iter().zip(&self.measured.children);
        pairs.map(|(emitter, measured)| EmitterData { emitter, measured })
    }
}

impl TrackValues {
    fn new(emitter: &Emitter, playhead: Playhead) -> Self {
        let sample = |track: &Track<f32>| track.sample(playhead, 0.0);
        Self {
            rate: sample(&emitter.rate).max(0.0),
            life: emitter.life.sample(playhead, 1.0).min(limits::PARTICLE_SECONDS),
            speed: sample(&emitter.speed),
            variation: sample(&emitter.variation),
            gravity: sample(&emitter.gravity),
            range: BirthRange {
                vertical: sample(&emitter.vertical_range),
                horizontal: sample(&emitter.horizontal_range),
                length: sample(&emitter.length),
                width: sample(&emitter.width),
                z_source: sample(&emitter.z_source),
            },
        }
    }
}

impl ParticlePool {
    fn restart(&mut self, data: EmitterData, mut seed: Rng) {
        let mut particles = std::mem::take(&mut self.particles);
        particles.clear();
        particles.reserve_exact(data.measured.capacity);
        let mut tumbles = std::mem::take(&mut self.tumbles);
        tumbles.clear();
        if data.emitter.particle_model.is_some() {
            tumbles.reserve_exact(data.measured.capacity);
        }
        *self = Self { particles, tumbles, seed: seed.bits(), is_allowed: true, ..Self::default() };
    }

    /// Reads the emitter's tracks for a frame.
    #[inline]
    fn sample(&mut self, data: EmitterData, step: &EffectStep, playhead: Playhead, density: f32) {
        let EmitterData { emitter, measured } = data;
        let is_burst = emitter.flags.has(EmitterFlags::BURST);
        // Scenery has been running for ever, but its first burst is at time 0.
        let is_early = is_burst && step.is_before_birth();
        self.is_enabled =
            self.is_allowed && !is_early && emitter.enabled.sample(playhead, 1.0) > 0.0;
        if step.is_first || (measured.changes && self.is_enabled) {
            let values = TrackValues::new(emitter, playhead);
            let has_new_width = values.range.width != self.values.range.width;
            self.starts_at_end |= has_new_width && !(step.is_first && step.age != 0.0);
            self.values = values;
        }
        self.rate = self.values.rate * density;
        if matches!(emitter.shape, EmitterShape::Spline(_)) {
            self.rate *= sat(self.values.range.width);
        }
        let is_on = self.is_enabled && self.values.rate > 0.0;
        self.has_burst &= is_on;

        let start = step.age - f64::from(step.seconds);
        let births_so_far = (f64::from(measured.peak_rate) * start + 0.5).floor() as i64;
        if step.is_first {
            self.counter = BirthCounter::after(self.rate, step.age);
            self.has_burst = is_on && step.age > 0.0;
            self.serial = births_so_far;
        }
        // Rounding can put the counter one birth behind the clock, which must not skip a number.
        self.serial = self.serial.max(births_so_far.saturating_sub(1));
    }

    /// Takes the particles along with a moving emitter, for one step.
    #[inline]
    fn follow(&mut self, emitter: &Emitter, motion: EmitterMotion) {
        if emitter.flags.has(EmitterFlags::FOLLOW) && motion.seconds > 0.0 {
            let share = emitter.follow.share(motion.moved.length() / motion.seconds);
            let shift = motion.moved * (share / motion.steps as f32);
            for particle in &mut self.particles {
                particle.position += shift;
            }
        }
    }

    /// Adds the births of a step of `seconds`, as far as there is room.
    #[inline]
    fn emit(&mut self, data: EmitterData, source: &BirthSource, step: &EffectStep, seconds: f32) {
        if !self.is_enabled {
            return;
        }
        let mut count = 0;
        let mut oldest = 0.0;
        if !data.emitter.flags.has(EmitterFlags::BURST) {
            count = self.counter.step(self.rate, seconds);
            oldest = seconds;
        } else if !self.has_burst && self.values.rate > 0.0 {
            self.has_burst = true;
            count = burst_count(self.rate);
        }
        let room = data.measured.capacity - self.particles.len();
        for number in 0..count.min(room) {
            let rng = Rng::new(self.seed).at(self.serial.wrapping_add(number as i64));
            self.add_particle(data, source, step, oldest, rng);
        }
        self.serial = self.serial.wrapping_add(count as i64);
    }

    fn add_particle(
        &mut self,
        data: EmitterData,
        source: &BirthSource,
        step: &EffectStep,
        oldest: f32,
        mut rng: Rng,
    ) {
        let emitter = data.emitter;
        let flags = emitter.flags;
        let space = source.space;
        let birth = self.birth(data, &mut rng);
        let speed = self.values.speed * varied(self.values.variation, &mut rng);
        let mut particle = Particle {
            position: birth.position.into(),
            velocity: (birth.direction * speed).into(),
            age: rng.unit() * oldest,
            slot: rng.bits() as u8,
        };

        let mut offset = source.offset;
        if flags.has(EmitterFlags::EMITTER_SPACE) {
            if offset != Vec3A::ZERO {
                let in_space = space.matrix3.inverse() * offset;
                particle.position += if in_space.is_finite() { in_space } else { Vec3A::ZERO };
            }
        } else {
            if flags.has(EmitterFlags::BORN_ALONG_PATH) {
                offset -= source.path * rng.unit();
            }
            particle.position = space.transform_point3a(particle.position) + offset;
            particle.velocity = space.transform_vector3a(particle.velocity);
            if flags.has(EmitterFlags::BORN_ON_GROUND)
                && let Some(height) = step.ground_below(particle.position.into())
            {
                let size = emitter.over_life.keys[0].size * LiveEmitter::size_scale(emitter, space);
                particle.position.z = height + size;
            }
        }
        if flags.has(EmitterFlags::INHERIT_MOTION) {
            particle.velocity += source.velocity * varied(self.values.variation, &mut rng);
        }
        self.particles.push(particle);

        if emitter.particle_model.is_some() {
            let [least, most] = emitter.tumble;
            let rate = tumble_rate(least, most, flags.has(EmitterFlags::RANDOM_SPIN), &mut rng);
            self.tumbles.push(Tumble { start: rotation_of(space), rate });
        }
    }

    fn birth(&mut self, data: EmitterData, rng: &mut Rng) -> Birth {
        let range = &self.values.range;
        match &data.emitter.shape {
            EmitterShape::Plane => range.plane(rng),
            EmitterShape::Sphere => {
                range.sphere(data.emitter.flags.has(EmitterFlags::LAUNCH_UP), rng)
            }
            EmitterShape::Spline(points) => {
                let spline = Spline { points, ends: &data.measured.spline_ends };
                range.spline(spline, std::mem::take(&mut self.starts_at_end), rng)
            }
        }
    }

    /// Ages and moves every particle. `survived` is given each living one, and where it was.
    #[inline]
    fn advance(
        &mut self,
        emitter: &Emitter,
        space: &Affine3A,
        seconds: f32,
        mut survived: impl FnMut(&Particle, Vec3A),
    ) {
        let has_sink = matches!(emitter.shape, EmitterShape::Sphere)
            && emitter.flags.has(EmitterFlags::DIE_MOVING_OUT);
        let is_local = emitter.flags.has(EmitterFlags::EMITTER_SPACE);
        let forces = Forces {
            life: self.values.life,
            gravity: self.values.gravity,
            drag: emitter.drag,
            wind: emitter.wind.into(),
            wind_time: emitter.wind_time,
            sink: has_sink.then_some(if is_local { Vec3A::ZERO } else { space.translation }),
        };
        let mut particles = std::mem::take(&mut self.particles);
        let mut index = 0;
        while let Some(particle) = particles.get_mut(index) {
            let before = particle.position;
            if particle.step(&forces, seconds) {
                survived(particle, before);
                index += 1;
            } else {
                particles.swap_remove(index);
                if !self.tumbles.is_empty() {
                    self.tumbles.swap_remove(index);
                }
            }
        }
        self.particles = particles;
    }
}

/// The rotation of a space that may be scaled or flattened.
fn rotation_of(space: &Affine3A) -> Quat {
    let z = Vec3::from(space.matrix3.z_axis).normalize_or(Vec3::Z);
    let x = Vec3::from(space.matrix3.x_axis).reject_from_normalized(z);
    let x = x.try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
    Quat::from_rotation_axes(x, z.cross(x), z).normalize()
}
