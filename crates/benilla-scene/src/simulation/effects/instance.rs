//! The effects of one instance, from frame to frame.

use std::time::Duration;

use benilla_math::animation::CameraAxes;
use benilla_math::particle::MAX_CHILDREN;
use benilla_math::random::Rng;
use glam::Vec3;

use crate::instance::{Instance, PlacedInstance};
use crate::model::EffectExtent;
use crate::pose::Poser;
use crate::scene::Scene;
use crate::simulation::effects::emitter::EmitterState;
use crate::simulation::effects::history::{self, StepTime};
use crate::simulation::effects::live::LiveEmitter;
use crate::simulation::effects::ribbon::{LiveRibbon, RibbonState};
use crate::simulation::effects::step::{EffectStep, Thinning};
use crate::sphere::Sphere;

/// A frame at least this long, which no particle outlives, is drawn as a still.
const SHORTEST_JUMP: Duration = Duration::from_secs(1);

/// What all the effects of one frame share.
#[derive(Clone, Copy)]
pub(crate) struct EffectFrame<'a> {
    pub scene: &'a Scene,
    pub poser: Poser<'a>,
    pub seed: u64,
    pub thinning: Thinning,
}

/// The particles and the ribbons of one instance.
#[derive(Debug, Default)]
pub struct InstanceEffects {
    /// The point in the world that positions count from. It keeps them precise at the map's edge.
    pub anchor: Vec3,
    emitters: Vec<EmitterState>,
    ribbons: Vec<RibbonState>,
    identity: EffectIdentity,
    /// The scene's time of the last step, if there has been one.
    time: Option<Duration>,
    /// What the present state was made from, if it is that of a still.
    still: Option<StillInputs>,
}

/// What must stay the same for effects to carry on from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct EffectIdentity {
    model: u64,
    seed: u64,
}

/// All that a still depends on besides the identity. While it holds, as in a pause, the still is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
struct StillInputs {
    time: Duration,
    revision: u64,
    /// The last change to the animator of the instance, or of one that carries it.
    animator_revision: u64,
    thinning: Thinning,
    camera: Option<CameraAxes>,
}

impl InstanceEffects {
    /// The effects of an instance as a still shows them, at their full rates.
    pub(crate) fn still(scene: &Scene, poser: Poser, placed: &PlacedInstance) -> Self {
        let frame = EffectFrame { scene, poser, seed: 0, thinning: Thinning::NONE };
        let mut effects = Self::default();
        effects.advance(&frame, placed, placed.sphere, true);
        effects
    }

    /// The emitters and their children in the order of drawing, each with a number that is in
    /// that order too. `instance` is the one that the effects belong to.
    pub fn emitters<'a>(
        &'a self,
        instance: &'a Instance,
    ) -> impl Iterator<Item = (u32, LiveEmitter<'a>)> {
        let first_numbers = (0..).step_by(1 + MAX_CHILDREN);
        let emitters = self.emitters.iter().zip(&instance.model.desc().emitters).zip(first_numbers);
        emitters.flat_map(|((state, emitter), first)| (first..).zip(state.live(emitter)))
    }

    /// The ribbons that show, each with its number in the model. `instance` is the one that the
    /// effects belong to.
    pub fn ribbons<'a>(
        &'a self,
        instance: &'a Instance,
    ) -> impl Iterator<Item = (u32, LiveRibbon<'a>)> {
        let ribbons = self.ribbons.iter().zip(&instance.model.desc().ribbons).zip(0..);
        ribbons.filter_map(|((state, ribbon), number)| Some((number, state.live(ribbon)?)))
    }

    /// The identity of the model that the effects last ran for.
    pub(super) fn model(&self) -> u64 {
        self.identity.model
    }

    /// Makes the next frame start afresh.
    pub(super) fn forget(&mut self) {
        self.time = None;
        self.still = None;
    }

    /// Moves on to the frame's time. `sphere` holds the effects in the world.
    pub(super) fn advance(
        &mut self,
        frame: &EffectFrame,
        placed: &PlacedInstance,
        sphere: Sphere,
        is_still: bool,
    ) {
        let instance = &placed.instance;
        let Some(extent) = &instance.model.data().effects else { return };
        let identity = EffectIdentity::new(frame, instance);
        if self.identity != identity {
            self.identity = identity;
            self.forget();
        }
        let now = frame.poser.time;
        let elapsed = self.time.filter(|_| !is_still).and_then(|last| now.checked_sub(last));
        let is_short = |gap: &Duration| *gap < SHORTEST_JUMP || gap.as_secs_f32() < extent.lingers;
        if let Some(elapsed) = elapsed.filter(is_short) {
            let age = now.saturating_sub(instance.playback.born).as_secs_f64();
            let time =
                StepTime { pose_time: now, age, seconds: elapsed.as_secs_f32(), is_first: false };
            self.still = None;
            return self.step(frame, instance, extent, time);
        }

        let frame = EffectFrame { thinning: frame.thinning.steadied(sphere), ..*frame };
        let inputs = StillInputs::new(&frame, placed, extent);
        if inputs.is_none() || self.still != inputs {
            self.restart(&frame, instance, extent);
            self.still = inputs;
            let step = |time| self.step(&frame, instance, extent, time);
            history::replay(&frame.poser, instance, extent.lingers, step);
        }
    }

    /// Empties the effects, and keeps their memory.
    fn restart(&mut self, frame: &EffectFrame, instance: &Instance, extent: &EffectExtent) {
        self.time = None;
        self.anchor = frame.poser.transform(instance, Vec3::ZERO).translation.into();
        let seed = Rng::new(self.identity.seed);
        let emitters = &instance.model.desc().emitters;
        self.emitters.resize_with(emitters.len(), EmitterState::default);
        for (index, state) in self.emitters.iter_mut().enumerate() {
            state.restart(&emitters[index], &extent.emitters[index], seed.at(index as i64));
        }
        let ribbons = &instance.model.desc().ribbons;
        self.ribbons.resize_with(ribbons.len(), RibbonState::default);
        for (state, ribbon) in self.ribbons.iter_mut().zip(ribbons) {
            state.restart(ribbon);
        }
    }

    fn step(
        &mut self,
        frame: &EffectFrame,
        instance: &Instance,
        extent: &EffectExtent,
        time: StepTime,
    ) {
        let poser = Poser { time: time.pose_time, ..frame.poser };
        let step = EffectStep {
            scene: frame.scene,
            poser,
            instance,
            anchor: self.anchor,
            transform: poser.transform(instance, self.anchor),
            playhead: poser.playhead(instance),
            thinning: frame.thinning,
            seconds: time.seconds,
            age: time.age,
            is_first: time.is_first,
            emits: instance.emits_until.is_none_or(|until| time.pose_time < until)
                || time.age == 0.0,
        };
        self.time = Some(time.pose_time);
        let emitters = &instance.model.desc().emitters;
        for (index, state) in self.emitters.iter_mut().enumerate() {
            state.step(&emitters[index], &extent.emitters[index], &step);
        }
        for (state, ribbon) in self.ribbons.iter_mut().zip(&instance.model.desc().ribbons) {
            state.step(ribbon, &step);
        }
    }
}

impl EffectIdentity {
    /// The seed comes from what the scene holds, and never from the order in which it was loaded.
    fn new(frame: &EffectFrame, instance: &Instance) -> Self {
        let model = instance.model.data();
        let mut seed = Rng::new(frame.seed).at(model.rank.into());
        seed = seed.at(instance.playback.born.as_nanos() as i64);
        for owner in instance.with_ancestors(frame.poser.instances) {
            let point = owner.parent.map_or(-1, |parent| parent.point.0.into());
            seed = seed.at(owner.playback.seed.into()).at(point);
        }
        Self { model: model.id(), seed: seed.bits() }
    }
}

impl StillInputs {
    /// There are none for a still that depends on the ground, and so cannot be kept.
    fn new(frame: &EffectFrame, placed: &PlacedInstance, extent: &EffectExtent) -> Option<Self> {
        let instance = &placed.instance;
        let is_carried = instance.parent.is_some() || instance.rig.is_some();
        let mut faces_camera = extent.faces_camera;
        let mut animator_revision = placed.animator_revision;
        for above in instance.ancestors(frame.poser.instances) {
            faces_camera |= above.instance.model.data().has_billboards;
            animator_revision = animator_revision.max(above.animator_revision);
        }
        let table_revision = frame.scene.tables().instances.revision;
        (!extent.needs_ground).then_some(Self {
            time: frame.poser.time,
            revision: if is_carried { table_revision } else { placed.revision },
            animator_revision,
            thinning: frame.thinning,
            camera: frame.poser.camera.filter(|_| faces_camera),
        })
    }
}
