//! Steps through the animations of a model. It knows nothing of windows or keys.

use std::time::Duration;

use anyhow::Result;
use benilla::{Error, InstanceId, Model, Playback, Scene, math::animation::AnimationId};

use crate::args::LoadedScene;

/// How long a sequence that plays only once holds its end, before it starts again.
const HOLD: Duration = Duration::from_millis(700);

pub struct Playlist {
    instance: InstanceId,
    model: Model,
    /// The indices of the model's sequences, by animation and then by variation.
    order: Vec<usize>,
    /// The place in `order` of the sequence that plays.
    place: usize,
}

impl Playlist {
    pub fn new(scene: &Scene, id: InstanceId) -> Result<Self, Error> {
        let instance = scene.instance(id)?;
        let model = instance.model.clone();
        let sequences = &model.desc().sequences;
        let mut order: Vec<_> = (0..sequences.len()).collect();
        order.sort_by_key(|&index| sequences[index].id);
        let playing = instance.playback.sequence.or(model.sequence(0)).unwrap_or(0);
        let place = order.iter().position(|&index| index == playing).unwrap_or(0);
        Ok(Self { instance: id, model, order, place })
    }

    /// Starts the sequence that is `steps` later in the list, which is a ring.
    pub fn step(&mut self, loaded: &mut LoadedScene, steps: isize) -> Result<()> {
        let place = (self.place as isize + steps).checked_rem_euclid(self.order.len() as isize);
        let Some(place) = place else { return Ok(()) };
        self.place = place as usize;
        let scene = &mut loaded.scene;
        let playback = Playback {
            sequence: Some(self.order[self.place]),
            started: scene.time(),
            ..scene.instance(self.instance)?.playback
        };
        match &mut loaded.unit {
            Some(unit) => unit.set_playback(scene, playback)?,
            None => scene.edit_instance(self.instance, |instance| instance.playback = playback)?,
        }
        Ok(())
    }

    /// Starts a sequence again that has come to its end.
    pub fn repeat(&mut self, loaded: &mut LoadedScene) -> Result<()> {
        let scene = &loaded.scene;
        let playback = scene.instance(self.instance)?.playback;
        let Some(index) = playback.sequence else { return Ok(()) };
        let sequence = self.model.desc().sequences[index];
        let end = playback.started + Duration::from_millis(sequence.length_ms());
        if !sequence.span.looping && scene.time() > end + HOLD {
            self.step(loaded, 0)?;
        }
        Ok(())
    }

    /// Such as `Run (3 of 18)`, unless the model has no animations.
    pub fn status(&self) -> Option<String> {
        let id = AnimationId(self.model.desc().sequences[*self.order.get(self.place)?].id);
        Some(format!("{id} ({} of {})", self.place + 1, self.order.len()))
    }
}
