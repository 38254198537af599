//! Bounds on what a model's effects can do: how far they reach, how long they last and how many
//! particles they have.

use std::f32::consts::SQRT_2;

use benilla_math::particle::{
    EmitterFlags, GROUND_REACH, LONGEST_STEP, MAX_QUADS, ParticleQuads, Spline,
};

use crate::animation::{Bone, Track};
use crate::limits;
use crate::model::desc::ModelDesc;
use crate::model::emitter::{Emitter, EmitterShape};
use crate::model::reach::{Reach, SkeletonReach};
use crate::model::ribbon::Ribbon;

/// An emitter counts as at least this many particles, since even an empty one takes time.
const LEAST_COST: usize = 16;
/// An emitter has room for a burst this often, in seconds.
const BURST_SPACING: f32 = 0.2;

/// What was measured of a model's effects.
#[derive(Debug, Default)]
pub(crate) struct EffectExtent {
    pub reach: EffectReach,
    /// For how many seconds something can still show after the last birth.
    pub lingers: f32,
    /// What an instance counts for against [`limits::PARTICLES`].
    pub capacity: usize,
    /// Whether any of the effects' tracks changes.
    pub changes: bool,
    /// Whether a billboard bone carries any effect.
    pub faces_camera: bool,
    /// Whether any particle is born on the ground.
    pub needs_ground: bool,
    /// One for each of the model's emitters.
    pub emitters: Vec<MeasuredEmitter>,
}

/// A distance from a model's origin that its effects do not pass, in three parts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EffectReach {
    /// The part that an instance's scale multiplies.
    pub scaled: f32,
    /// The part that the scale may multiply or leave alone.
    pub loose: f32,
    /// The part that the scale may multiply twice.
    pub squared: f32,
}

impl EffectReach {
    /// The distance for an instance of this scale.
    pub fn radius(self, scale: f32) -> f32 {
        let growth = scale.max(1.0);
        let radius = self.scaled * scale + (self.loose + self.squared * growth) * growth;
        radius.min(limits::COORDINATE)
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            scaled: self.scaled.max(other.scaled),
            loose: self.loose.max(other.loose),
            squared: self.squared.max(other.squared),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            scaled: self.scaled + other.scaled,
            loose: self.loose + other.loose,
            squared: self.squared + other.squared,
        }
    }
}

/// What was measured of one emitter.
#[derive(Debug)]
pub(crate) struct MeasuredEmitter {
    /// The most particles that it has at once.
    pub capacity: usize,
    /// The most births that it can have in a second.
    pub peak_rate: f32,
    /// Whether any of its tracks changes.
    pub changes: bool,
    /// The lengths of its [`Spline`].
    pub spline_ends: Vec<f32>,
    /// One for each of its children. A child has none of its own.
    pub children: Vec<Self>,
}

impl EffectExtent {
    /// Measures a model's effects, if it has any.
    pub(super) fn measure(desc: &ModelDesc, skeleton: &SkeletonReach) -> Option<Self> {
        if desc.emitters.is_empty() && desc.ribbons.is_empty() {
            return None;
        }
        let mut extent = Self::default();
        for emitter in &desc.emitters {
            extent.faces_camera |= faces_camera(&desc.bones, emitter.bone);
            extent.add_emitter(emitter, skeleton.of_point(emitter.position, emitter.bone));
        }
        for ribbon in &desc.ribbons {
            extent.faces_camera |= faces_camera(&desc.bones, ribbon.bone);
            extent.add_ribbon(ribbon, skeleton.of_point(ribbon.position, ribbon.bone));
        }
        Some(extent)
    }

    fn add_ribbon(&mut self, ribbon: &Ribbon, mount: Reach) {
        let timing = ribbon.timing();
        let height = greatest(&ribbon.above).max(greatest(&ribbon.below));
        self.reach = self.reach.max(EffectReach {
            scaled: mount.distance + height * mount.scale,
            loose: ribbon.gravity.abs() * timing.life().powi(2),
            // A bone that swings right across its model in one step bends the ribbon this far.
            squared: mount.distance * mount.scale,
        });
        self.lingers = self.lingers.max(timing.life());
        self.capacity += timing.capacity().max(LEAST_COST) * ribbon.layers.len().max(1);
        self.changes |=
            ribbon.color.changes() || ribbon.number_tracks().into_iter().any(Track::changes);
    }

    fn add_emitter(&mut self, emitter: &Emitter, mount: Reach) {
        let mut measured = MeasuredEmitter::new(emitter, 1);
        // Particles that go along with a moving bone can overshoot it by all of its way.
        let is_dragged = emitter.flags.has(EmitterFlags::FOLLOW | EmitterFlags::INHERIT_MOTION);
        let scaled = mount.distance * if is_dragged { 3.0 } else { 1.0 };
        let to_mount = EffectReach { scaled, ..EffectReach::default() };
        let reach = to_mount.plus(particle_reach(emitter, mount.scale));
        let life = longest_life(emitter);
        self.include(emitter, &measured, reach, life);
        for child in emitter.children() {
            let measured_child = MeasuredEmitter::new(child, measured.capacity);
            let mut reach = reach.plus(particle_reach(child, mount.scale));
            if child.flags.has(EmitterFlags::INHERIT_MOTION) {
                let speed = top_speed(emitter) * (1.0 + greatest(&child.variation));
                // The velocity is the world's, and a child in the emitter's space scales it again.
                reach.squared += speed * flight_time(child) * mount.scale * mount.scale;
            }
            self.include(child, &measured_child, reach, life + longest_life(child));
            measured.children.push(measured_child);
        }
        self.emitters.push(measured);
    }

    fn include(
        &mut self,
        emitter: &Emitter,
        measured: &MeasuredEmitter,
        reach: EffectReach,
        lingers: f32,
    ) {
        self.reach = self.reach.max(reach);
        self.lingers = self.lingers.max(lingers);
        self.capacity += measured.capacity.max(LEAST_COST);
        self.changes |= measured.changes;
        self.needs_ground |= emitter.flags.has(EmitterFlags::BORN_ON_GROUND);
    }
}

impl MeasuredEmitter {
    /// Measures an emitter that emits from as many as `sources` places at once.
    fn new(emitter: &Emitter, sources: usize) -> Self {
        let rate = emitter.rate.values.iter().copied().fold(0.0, f32::max);
        let life = longest_life(emitter);
        let changes = emitter.tracks().into_iter().any(Track::changes);
        let mut peak_rate = rate * sources as f32;
        let mut most = peak_rate * (life + LONGEST_STEP) + 2.0;
        if emitter.flags.has(EmitterFlags::BURST) {
            most = if changes { rate * (1.0 + life / BURST_SPACING) } else { rate };
            // All of a burst is born in one frame.
            peak_rate = rate * 60.0;
        }
        Self {
            capacity: (most as usize).min(MAX_QUADS / emitter.quads.count()),
            peak_rate,
            changes,
            spline_ends: Spline::measure(emitter.spline_points()).collect(),
            children: Vec::new(),
        }
    }
}

/// Whether a bone, or one above it, is a billboard.
fn faces_camera(bones: &[Bone], bone: Option<usize>) -> bool {
    let mut towards_root = std::iter::successors(bone, |&child| bones[child].parent);
    towards_root.any(|index| bones[index].flags.is_billboard())
}

/// The greatest magnitude among a track's keys.
fn greatest(track: &Track<f32>) -> f32 {
    track.values.iter().map(|value| value.abs()).fold(0.0, f32::max)
}

fn longest_life(emitter: &Emitter) -> f32 {
    let has_keys = !emitter.life.values.is_empty() && !emitter.life.times.is_empty();
    if has_keys { greatest(&emitter.life).min(limits::PARTICLE_SECONDS) } else { 1.0 }
}

fn tail_time(emitter: &Emitter) -> f32 {
    if emitter.quads == ParticleQuads::Head { 0.0 } else { emitter.tail_time.abs() }
}

/// The factor by which a negative drag can speed a particle up.
fn drag_gain(emitter: &Emitter) -> f32 {
    (-emitter.drag * longest_life(emitter)).clamp(0.0, 20.0).exp()
}

fn launch_speed(emitter: &Emitter) -> f32 {
    greatest(&emitter.speed) * (1.0 + greatest(&emitter.variation))
}

/// The most speed that the wind gives a particle.
fn wind_speed(emitter: &Emitter) -> f32 {
    emitter.wind.length() * emitter.wind_time.clamp(0.0, longest_life(emitter))
}

/// A speed that no particle passes, before any scale.
fn top_speed(emitter: &Emitter) -> f32 {
    let falling = greatest(&emitter.gravity) * longest_life(emitter);
    (launch_speed(emitter) + wind_speed(emitter) + falling) * drag_gain(emitter)
}

/// How far a particle and its tail get, for each yard a second that it is born with.
fn flight_time(emitter: &Emitter) -> f32 {
    let mut coasting = longest_life(emitter);
    if emitter.drag > 0.0 {
        coasting = coasting.min(1.0 / emitter.drag + LONGEST_STEP);
    }
    (coasting + tail_time(emitter)) * drag_gain(emitter)
}

/// How far from an emitter, whose bone scales by up to `bone_scale`, its particles can show.
fn particle_reach(emitter: &Emitter, bone_scale: f32) -> EffectReach {
    let birth = match &emitter.shape {
        EmitterShape::Plane => greatest(&emitter.length).hypot(greatest(&emitter.width)) / 2.0,
        EmitterShape::Sphere => greatest(&emitter.length).max(greatest(&emitter.width)),
        EmitterShape::Spline(points) => {
            let farthest = points.iter().map(|point| point.length()).fold(0.0, f32::max);
            farthest + greatest(&emitter.horizontal_range)
        }
    };
    let life = longest_life(emitter);
    let tail_time = tail_time(emitter);
    let launched = launch_speed(emitter) * flight_time(emitter);
    let wind = wind_speed(emitter) * (life + tail_time);
    let fall = greatest(&emitter.gravity) * life * (life / 2.0 + tail_time);
    let drop = if emitter.flags.has(EmitterFlags::BORN_ON_GROUND) { GROUND_REACH } else { 0.0 };

    let largest_key = emitter.over_life.keys.iter().map(|key| key.size.abs()).fold(0.0, f32::max);
    let unit_radius = emitter.particle_model.as_ref().map_or(SQRT_2, |model| {
        let sphere = model.data().culling_sphere;
        sphere.center.length() + sphere.radius
    });
    let size = largest_key * emitter.twinkle.largest_scale() * unit_radius;
    let scales_twice =
        emitter.flags.has(EmitterFlags::FLAT) && emitter.flags.has(EmitterFlags::SIZE_SCALES);
    EffectReach {
        scaled: (birth + launched) * bone_scale,
        loose: ((wind + fall) * drag_gain(emitter) + size) * bone_scale + drop,
        squared: if scales_twice { size * bone_scale * bone_scale } else { 0.0 },
    }
}
