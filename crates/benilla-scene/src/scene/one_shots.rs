//! The methods of a scene for effects that play once.

use std::time::Duration;

use crate::animation::Sequence;
use crate::error::Error;
use crate::instance::{Instance, InstanceId};
use crate::scene::Scene;

/// Effects that play once, such as a spell's.
impl Scene {
    /// Adds an instance that plays its sequence once, from now. Its emitters start empty, and stop
    /// when the sequence ends. Remove it once it [has finished](Self::has_finished).
    ///
    /// The sequence is that of its playback, or else the model's first. With none, the emitters
    /// only give their bursts.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use benilla_math::particle::EmitterFlags;
    /// use benilla_scene::{Emitter, Instance, Model, ModelDesc, Scene, Texture, Track};
    /// use glam::Affine3A;
    ///
    /// let sparks = Emitter {
    ///     flags: EmitterFlags::BURST,
    ///     rate: Track::constant(50.0),
    ///     life: Track::constant(2.0),
    ///     ..Emitter::new(Texture::solid([255; 4]))
    /// };
    /// let model = Model::new(ModelDesc { emitters: vec![sparks], ..ModelDesc::default() })?;
    ///
    /// let mut scene = Scene::new();
    /// let spell = scene.start_one_shot(Instance::new(model, Affine3A::IDENTITY))?;
    /// assert!(!scene.has_finished(spell)?);
    /// scene.set_time(Duration::from_secs(2));
    /// assert!(scene.has_finished(spell)?);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::add_instance`].
    pub fn start_one_shot(&mut self, mut instance: Instance) -> Result<InstanceId, Error> {
        let sequences = &instance.model.desc().sequences;
        let first = (!sequences.is_empty()).then_some(0);
        let sequence = instance.playback.sequence.or(first);
        let length = sequence.and_then(|index| sequences.get(index)).map_or(0, Sequence::length_ms);
        instance.playback.sequence = sequence;
        instance.playback.once = true;
        instance.playback.started = self.time;
        instance.playback.born = self.time;
        instance.emits_until = Some(self.time.saturating_add(Duration::from_millis(length)));
        self.add_instance(instance)
    }

    /// Whether an instance has [stopped emitting](Instance::emits_until), so long ago that its last
    /// particle has died. The answer does not depend on whether it was ever drawn.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn has_finished(&self, id: InstanceId) -> Result<bool, Error> {
        let instance = self.instance(id)?;
        let lingers = instance.model.data().effects.as_ref().map_or(0.0, |extent| extent.lingers);
        let since = instance.emits_until.and_then(|until| self.time.checked_sub(until));
        Ok(since.is_some_and(|since| since.as_secs_f32() >= lingers))
    }
}
