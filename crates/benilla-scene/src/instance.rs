//! Models placed in a scene.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use benilla_frame::unique;
use benilla_math::animation::CameraAxes;
use benilla_math::color::Rgb8;
use benilla_math::light::PointLight;
use benilla_math::model::{Directional, Receiver, fade_range};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

use crate::animation::{Playback, pose};
use crate::bounds::scale_of;
use crate::error::Error;
use crate::instance_grid::{GridMember, InstanceGrid};
use crate::lights::{LightId, LightTable};
use crate::model::{Model, rank};
use crate::rig::RigId;
use crate::slots::{Handle, SceneObject, Slots};
use crate::{check, limits};

/// An instance in a scene.
pub type InstanceId = Handle<Instance>;

/// A model at a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// What it is.
    pub model: Model,
    /// From model space to the world.
    pub transform: Affine3A,
    /// From 0 to 1. Below 1 it is drawn translucent, showing only its front.
    pub alpha: f32,
    /// Its ambient and directional light.
    pub light: InstanceLight,
    /// Whether it is hovered or targeted.
    pub highlighted: bool,
    /// Whether it fades with distance, as doodads do.
    pub fades: bool,
    /// Gives it a tint, and perhaps a pose. Attachments share their parent's.
    pub rig: Option<RigId>,
    /// Its animation.
    pub playback: Playback,
}

/// Where an instance's light comes from. Point lights are added to it, except on an indoor doodad,
/// whose room's lights are already among its `lamps`.
#[derive(Clone, Debug, PartialEq)]
pub enum InstanceLight {
    /// The sun, times a [`Receiver::intensity`].
    Outdoors(f32),
    /// A room.
    Indoors {
        /// A doodad's own colour, or that of the floor under a unit.
        color: Rgb8,
        /// Which of the two it is.
        receiver: Receiver,
        /// The floor's alpha, which moves the light towards the sun's.
        daylight: u8,
        /// The room's further lights.
        lamps: Arc<[Directional]>,
    },
}

impl Instance {
    /// A doodad in the sun, which does not fade.
    pub fn new(model: Model, transform: Affine3A) -> Self {
        Self {
            model,
            transform,
            alpha: 1.0,
            light: InstanceLight::Outdoors(Receiver::Doodad.intensity(false)),
            highlighted: false,
            fades: false,
            rig: None,
            playback: Playback::placed_at(transform.translation.into()),
        }
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "instance", why);
        require(limits::is_transform(&self.transform), "its transform is out of bounds")?;
        require((0.0..=1.0).contains(&self.alpha), "its alpha is not from 0 to 1")?;
        let sequences = self.model.desc().sequences.len();
        let known = self.playback.sequence.is_none_or(|sequence| sequence < sequences);
        require(known, "its model has no such sequence")?;
        let finite = match &self.light {
            InstanceLight::Outdoors(intensity) => intensity.is_finite(),
            InstanceLight::Indoors { lamps, .. } => {
                lamps.iter().all(|lamp| (lamp.direction + lamp.color).is_finite())
            }
        };
        require(finite, "its light is not finite")
    }
}

impl SceneObject for Instance {
    const NAME: &'static str = "instance";
    const PLURAL: &'static str = "instances";
}

/// An instance, with what is derived from it.
#[derive(Debug)]
pub struct PlacedInstance {
    pub instance: Instance,
    /// A new number whenever it changes.
    pub revision: u64,
    pub scale: f32,
    /// The model's sphere, in the world.
    pub sphere: (Vec3, f32),
    /// Comes from its model and position, so that ties are broken alike in every run.
    pub rank: u32,
    /// One for each light of the model, while that is on.
    pub(crate) lights: Vec<Option<LightId>>,
}

impl PlacedInstance {
    pub(crate) fn new(instance: Instance, lights: Vec<Option<LightId>>) -> Self {
        let scale = scale_of(&instance.transform);
        let (center, radius) = instance.model.0.sphere;
        let sphere = (instance.transform.transform_point3(center), radius * scale);
        let rank = rank([instance.position()]) ^ instance.model.0.rank;
        Self { instance, revision: unique(), scale, sphere, rank, lights }
    }

    fn member(&self, id: InstanceId) -> GridMember {
        let (center, radius) = self.instance.model.0.hull;
        let center = self.instance.transform.transform_point3(center);
        let fade = fade_range(self.sphere.1, f32::INFINITY).filter(|_| self.instance.fades);
        let shown = |end: f32| end + self.sphere.1 + center.distance(self.sphere.0);
        let shows_within = fade.map_or(f32::INFINITY, |range| shown(range.end));
        let radius = (radius * self.scale).min(limits::COORDINATE);
        GridMember { center, radius, shows_within, slot: id.index() as u32 }
    }

    /// Brings its point lights to the time `now`. One whose tracks hold nonsense is off.
    fn update_lights(
        &mut self,
        now: Duration,
        table: &mut LightTable,
        palette: &mut Vec<Affine3A>,
    ) {
        let Instance { model, transform, alpha, playback, .. } = &self.instance;
        let (desc, playhead) = (model.desc(), model.playhead(playback, now));
        for id in self.lights.drain(desc.lights.len().min(self.lights.len())..).flatten() {
            _ = table.remove(id);
        }
        self.lights.resize(desc.lights.len(), None);
        if let Some(last) = desc.lights.iter().filter_map(|light| light.bone).max() {
            pose(&desc.bones[..=last], playhead, &CameraAxes::default(), palette);
        }
        for (light, id) in desc.lights.iter().zip(&mut self.lights) {
            let bone = light.bone.map_or(Affine3A::IDENTITY, |bone| palette[bone]);
            let strength = light.intensity.sample(playhead, 1.0) * alpha;
            let now = PointLight::new(
                transform.transform_point3(bone.transform_point3(light.position)),
                light.color.sample(playhead, Vec3::ONE) * strength,
            );
            let on = light.visible.sample(playhead, 1.0) > 0.0 && LightTable::check(&now).is_ok();
            *id = match (*id, on) {
                (Some(id), true) => table.set(id, now).ok().map(|()| id),
                (None, true) => table.add(now).ok(),
                (id, false) => id.and_then(|id| table.remove(id).ok()).and(None),
            };
        }
    }
}

#[derive(Debug, Default)]
pub struct InstanceTable {
    pub pool: Slots<Instance, PlacedInstance>,
    /// Those with no rig.
    pub index: InstanceGrid,
    /// Those with a rig, whose pose may take them anywhere.
    pub rigged: FxHashSet<InstanceId>,
    /// A new number whenever an instance or a pose changes.
    pub revision: u64,
    /// Those whose lights change with time, by slot.
    flickering: BTreeMap<usize, InstanceId>,
    palette: Vec<Affine3A>,
}

impl InstanceTable {
    pub(crate) fn enter(
        &mut self,
        id: InstanceId,
        now: Duration,
        lights: &mut LightTable,
    ) -> Result<(), Error> {
        let placed = self.pool.get_mut(id)?;
        self.revision = unique();
        placed.update_lights(now, lights, &mut self.palette);
        if placed.instance.model.0.lights_change {
            self.flickering.insert(id.index(), id);
        }
        match placed.instance.rig {
            Some(_) => _ = self.rigged.insert(id),
            None => self.index.insert(placed.member(id)),
        }
        Ok(())
    }

    pub(crate) fn leave(&mut self, id: InstanceId) -> Result<(), Error> {
        let placed = self.pool.get(id)?;
        self.revision = unique();
        self.flickering.remove(&id.index());
        if !self.rigged.remove(&id) {
            self.index.remove(&placed.member(id));
        }
        Ok(())
    }

    pub(crate) fn advance(&mut self, now: Duration, lights: &mut LightTable) {
        for &id in self.flickering.values() {
            if let Ok(placed) = self.pool.get_mut(id) {
                placed.update_lights(now, lights, &mut self.palette);
            }
        }
    }
}
