//! Steps through the animations of a model.

use std::time::Duration;

use benilla::{InstanceId, Model, Playback, Scene, math::animation::AnimationId};

use super::lists::{Choices, index_in_ring};
use crate::{Error, LoadedScene};

/// How long a sequence that plays only once holds its end, before it starts again.
const HOLD: Duration = Duration::from_millis(700);

pub struct Playlist {
    instance: InstanceId,
    model: Model,
    /// The indices of the model's sequences, by animation and then by variation.
    order: Vec<usize>,
    /// The index in `order` of the sequence that plays.
    index: usize,
}

impl Playlist {
    pub fn new(scene: &Scene, id: InstanceId) -> Result<Self, Error> {
        let instance = scene.instance(id)?;
        let model = instance.model.clone();
        let sequences = &model.desc().sequences;
        let mut order: Vec<_> = (0..sequences.len()).collect();
        order.sort_by_key(|&sequence| sequences[sequence].id);
        let playing = instance.playback.sequence.or(model.sequence(0)).unwrap_or(0);
        let index = order.iter().position(|&sequence| sequence == playing).unwrap_or(0);
        Ok(Self { instance: id, model, order, index })
    }

    pub fn index_after(&self, steps: isize) -> Option<usize> {
        index_in_ring(self.index, steps, self.order.len())
    }

    /// Starts the sequence at this index in the list.
    pub fn play(&mut self, loaded: &mut LoadedScene, index: usize) -> Result<(), Error> {
        self.index = index;
        let scene = &mut loaded.scene;
        let playback = Playback {
            sequence: Some(self.order[index]),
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
    pub fn repeat(&mut self, loaded: &mut LoadedScene) -> Result<(), Error> {
        let scene = &loaded.scene;
        let playback = scene.instance(self.instance)?.playback;
        let Some(index) = playback.sequence else { return Ok(()) };
        let sequence = self.model.desc().sequences[index];
        let end = playback.started + Duration::from_millis(sequence.length_ms());
        if !sequence.span.looping && scene.time() > end + HOLD {
            self.play(loaded, self.index)?;
        }
        Ok(())
    }

    pub fn choices(&self) -> Choices {
        let sequences = &self.model.desc().sequences;
        let name = |&sequence: &usize| AnimationId(sequences[sequence].id).to_string();
        Choices {
            names: self.order.iter().map(name).collect(),
            current: (!self.order.is_empty()).then_some(self.index),
        }
    }
}
