//! Everything that is stepped through time, or made from the time and a seed.
//!
//! Clouds, stars, rain and snow follow from the view's seed and the scene's time alone. Room fog,
//! skyboxes and glares ease in and out, but only while the time moves forward from one frame to
//! the next. Any other frame is a *still*, which shows them settled, and so is the same whatever
//! came before it. Mist, sand and ripples likewise remember where they began, and in a still are as
//! if everything had long been moving as it is now. So are the particles of models.

pub(crate) mod clouds;
pub(crate) mod discs;
pub(crate) mod effects;
pub(crate) mod fade;
pub(crate) mod glare;
mod lanes;
pub(crate) mod ripples;
pub(crate) mod sky;
pub(crate) mod stars;
mod step;
#[cfg(test)]
mod tests;
pub(crate) mod view_cone;
pub(crate) mod weather;

use std::time::Duration;

use benilla_math::daylight::Record;

use crate::check;
use crate::error::Error;
use crate::instance::InstanceId;
use crate::model::Model;
use crate::room_fog::RoomFog;
use crate::scene::Scene;
use crate::simulation::effects::{EffectSimulation, EffectSnapshot};
use crate::simulation::fade::{Fade, Weighted};
use crate::simulation::ripples::{PlacedRipple, RippleSimulation};
use crate::simulation::sky::{SkySimulation, SkySnapshot};
use crate::simulation::step::SimulationStep;
use crate::surroundings::Surroundings;
use crate::view::View;
use crate::visibility::Visibility;

/// The state that one viewer carries from frame to frame. A renderer owns one, beside its planner.
///
/// ```
/// use benilla_math::weather::{Kind, Weather};
/// use benilla_scene::low_level::Simulation;
/// use benilla_scene::{Scene, View};
///
/// let scene = Scene::new();
/// let view = View { weather: Weather::new(Kind::Rain, 1.0), ..View::default() };
/// let mut simulation = Simulation::default();
/// let snapshot = simulation.advance(&scene, &view)?;
/// assert!(snapshot.sky.unwrap().precipitation.drops.len() > 1000);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Simulation {
    /// The scene's time in the last frame.
    last_time: Option<Duration>,
    visibility: Visibility,
    room_fog: Fade<RoomFog>,
    building_skybox: Fade<Model>,
    ripples: RippleSimulation,
    effects: EffectSimulation,
    /// Made by the first view that shows the sky.
    sky: Option<SkySimulation>,
}

/// A scene as one view finds it at one time. It is all that a planner reads.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot<'a> {
    /// The scene that the simulation was advanced with.
    pub scene: &'a Scene,
    /// The view that the simulation was advanced with.
    pub view: &'a View,
    /// What the eye is in.
    pub surroundings: Surroundings<'a>,
    /// What the portals of buildings leave in sight.
    pub visibility: &'a Visibility,
    /// The daylight of the world: that of the surroundings, dimmed by a look at the sun.
    pub record: Record,
    /// The fog of the room that the eye is in, or has just left.
    pub room_fog: Option<Weighted<&'a RoomFog>>,
    /// The ripples and wakes on liquids, newest first.
    pub ripples: &'a [PlacedRipple],
    /// The particles of the instances in view.
    pub effects: EffectSnapshot<'a>,
    /// The sky, the weather and the glares, unless the view is orthographic or turns them off.
    pub sky: Option<SkySnapshot<'a>>,
}

impl Snapshot<'_> {
    /// Whether an instance is in sight: portals leave it, and its sphere is in the view.
    ///
    /// For what reaches beyond that sphere, such as particles, use [`Visibility::place_of`] and
    /// [`Visibility::sees_sphere`].
    pub fn sees_instance(&self, id: InstanceId) -> bool {
        let Ok(placed) = self.scene.tables().instances.slots.get(id) else { return false };
        let poser = self.scene.poser(None);
        let sphere = poser.culling_sphere(placed);
        let camera = &self.view.camera;
        let frustum = camera.frustum(self.view.size, camera.near(), camera.far_clip);
        if !self.view.show.models || !frustum.sees_sphere(sphere.center, sphere.radius) {
            return false;
        }
        let place = self.visibility.place_of(self.scene, &poser.root(placed).instance);
        self.visibility.sees_sphere(place, sphere)
    }
}

impl Simulation {
    /// Moves everything on to the scene's time, as `view` sees it.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the view, the scene's daylight, or the record that they give is
    /// malformed. The simulation is then left as it was.
    pub fn advance<'a>(
        &'a mut self,
        scene: &'a Scene,
        view: &'a View,
    ) -> Result<Snapshot<'a>, Error> {
        view.check()?;
        scene.sky.daylight.check()?;
        let surroundings = scene.surroundings(view);
        check::record(&surroundings.record, view.camera.far_clip)?;

        let elapsed = self.set_time(scene.time());
        self.visibility.update(scene, view, surroundings.inside());
        let visibility = &self.visibility;
        let room_fog = self.room_fog.advance(surroundings.room_fog().as_ref(), elapsed);
        let building_skybox =
            self.building_skybox.advance(surroundings.skybox(visibility), elapsed);
        let ripples = self.ripples.advance(scene, view, elapsed);
        let effects = self.effects.advance(scene, view, visibility, elapsed.is_none());
        let record = surroundings.record;
        let mut snapshot = Snapshot {
            scene,
            view,
            surroundings,
            visibility,
            record,
            room_fog,
            ripples,
            effects,
            sky: None,
        };
        if view.show.sky && !view.camera.is_parallel() {
            self.sky.take_if(|sky| sky.seed() != view.seed);
            let sky = self.sky.get_or_insert_with(|| SkySimulation::new(view.seed));
            let step = SimulationStep::new(scene, view, surroundings, visibility, elapsed);
            let sky = sky.advance(&step, building_skybox);
            snapshot.record = record.dazzled(sky.look_factor);
            snapshot.sky = Some(sky);
        }
        Ok(snapshot)
    }

    /// Makes the next frame a still, whatever its time.
    pub fn cut(&mut self) {
        self.last_time = None;
    }

    /// Returns the seconds since the last frame, or `None` for a still.
    fn set_time(&mut self, now: Duration) -> Option<f32> {
        let last = self.last_time.replace(now)?;
        (last < now).then(|| (now - last).as_secs_f32())
    }
}
