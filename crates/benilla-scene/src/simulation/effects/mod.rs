//! The effects of the instances in view.
//!
//! Effects that are out of view have no state and cost nothing. In a still, and when they come into
//! view, their recent [history] is run first, so a fire is already burning.

mod emitter;
mod history;
pub(crate) mod instance;
pub(crate) mod live;
pub(crate) mod ribbon;
mod step;

use rustc_hash::FxHashMap;

use crate::instance::{InstanceId, PlacedInstance};
use crate::limits;
use crate::model::AttachmentId;
use crate::placed_building::BuildingId;
use crate::scene::Scene;
use crate::simulation::effects::instance::{EffectFrame, InstanceEffects};
use crate::simulation::effects::step::Thinning;
use crate::sphere::Sphere;
use crate::view::View;
use crate::visibility::Visibility;

/// The memory of so many instances that have left the view is kept for those that enter it.
const SPARES: usize = 256;

#[derive(Debug, Default)]
pub(super) struct EffectSimulation {
    /// The instances whose effects run, nearest first.
    running: Vec<RunningEffects>,
    /// Scratch space for the instances in view.
    found: Vec<FoundInstance>,
    /// Scratch space for the effects of the last frame.
    earlier: FxHashMap<InstanceId, InstanceEffects>,
    spares: Vec<InstanceEffects>,
}

#[derive(Clone, Copy, Debug)]
struct FoundInstance {
    id: InstanceId,
    alpha: f32,
    indoors: Option<BuildingId>,
    sphere: Sphere,
    /// The distance from the eye, or in a parallel view the depth.
    distance: f32,
    /// Breaks ties by content: the rank of the instance, and its attachment point.
    rank: (u32, Option<AttachmentId>),
    capacity: usize,
}

#[derive(Debug)]
struct RunningEffects {
    id: InstanceId,
    alpha: f32,
    indoors: Option<BuildingId>,
    state: InstanceEffects,
}

/// The effects that a frame shows.
#[derive(Clone, Copy, Debug)]
pub struct EffectSnapshot<'a> {
    scene: &'a Scene,
    running: &'a [RunningEffects],
}

/// The effects of one instance in view.
#[derive(Clone, Copy, Debug)]
pub struct VisibleEffects<'a> {
    /// The instance that the effects belong to.
    pub placed: &'a PlacedInstance,
    /// The instance's slot in the scene.
    pub slot: u32,
    /// The instance's alpha, with what it inherits and with the distance fade.
    pub alpha: f32,
    /// The building in one of whose rooms the instance stands.
    pub indoors: Option<BuildingId>,
    /// The instance's particles and ribbons.
    pub state: &'a InstanceEffects,
}

impl<'a> EffectSnapshot<'a> {
    /// The effects of each instance, in an order that does not depend on the order of loading.
    pub fn iter(&self) -> impl Iterator<Item = VisibleEffects<'a>> + use<'a> {
        let slots = &self.scene.tables().instances.slots;
        self.running.iter().filter_map(|&RunningEffects { id, alpha, indoors, ref state }| {
            let placed = slots.get(id).ok()?;
            Some(VisibleEffects { placed, slot: id.index() as u32, alpha, indoors, state })
        })
    }
}

impl EffectSimulation {
    /// Moves the effects in view on to the scene's time, and drops the others.
    pub fn advance<'a>(
        &'a mut self,
        scene: &'a Scene,
        view: &View,
        visibility: &Visibility,
        is_still: bool,
    ) -> EffectSnapshot<'a> {
        let camera = &view.camera;
        // A parallel view has no eye, so the tiles of a map all show the same particles.
        let eye = (!camera.is_parallel()).then(|| camera.eye.as_vec3());
        let frame = EffectFrame {
            scene,
            poser: scene.poser_facing(camera),
            seed: view.seed,
            thinning: Thinning { density: view.particle_density, eye },
        };
        self.found.clear();
        if view.show.models && view.show.particles {
            self.find_in_view(&frame, view, visibility);
            self.keep_nearest();
        }

        self.earlier.extend(self.running.drain(..).map(|running| (running.id, running.state)));
        for &FoundInstance { id, alpha, indoors, sphere, .. } in &self.found {
            let Ok(placed) = scene.tables().instances.slots.get(id) else { continue };
            let mut state = self.earlier.remove(&id).unwrap_or_else(|| {
                let model = placed.instance.model.data().id();
                let spare = self.spares.iter().rposition(|spare| spare.model() == model);
                spare.map(|index| self.spares.remove(index)).unwrap_or_default()
            });
            state.advance(&frame, placed, sphere, is_still);
            self.running.push(RunningEffects { id, alpha, indoors, state });
        }
        for (_, mut state) in self.earlier.drain() {
            state.forget();
            self.spares.push(state);
        }
        self.spares.drain(..self.spares.len().saturating_sub(SPARES));
        EffectSnapshot { scene, running: &self.running }
    }

    fn find_in_view(&mut self, frame: &EffectFrame, view: &View, visibility: &Visibility) {
        let camera = &view.camera;
        let frustum = camera.frustum(view.size, camera.near(), camera.far_clip);
        let instances = frame.scene.tables().instances;
        let mut add_if_shown = |id, placed: &PlacedInstance, sphere: Sphere| {
            let alpha = frame.poser.faded_alpha(placed, camera);
            let Some(extent) = placed.instance.model.data().effects.as_ref() else { return };
            if alpha <= 0.0 {
                return;
            }
            let place = visibility.place_of(frame.scene, &frame.poser.root(placed).instance);
            if visibility.sees_sphere(place, sphere) {
                let way = sphere.center - camera.eye.as_vec3();
                let distance =
                    if camera.is_parallel() { way.dot(camera.forward) } else { way.length() };
                self.found.push(FoundInstance {
                    id,
                    alpha,
                    indoors: place.indoors,
                    sphere,
                    distance,
                    rank: (placed.rank, placed.instance.parent.map(|parent| parent.point)),
                    capacity: extent.capacity,
                });
            }
        };
        instances.effects.grid.visit_visible(&frustum, |member| {
            if let Some((id, placed)) = instances.slots.entry_at(member.slot as usize) {
                add_if_shown(id, placed, Sphere { center: member.center, radius: member.radius });
            }
        });
        for &id in &instances.effects.outside_grid {
            if let Ok(placed) = instances.slots.get(id)
                && !frame.poser.is_hidden(&placed.instance)
                && let Some(sphere) = frame.poser.effect_sphere(&placed.instance)
                && frustum.sees_sphere(sphere.center, sphere.radius)
            {
                add_if_shown(id, placed, sphere);
            }
        }
    }

    /// Sorts what was found, nearest first, and leaves out what would pass [`limits::PARTICLES`].
    fn keep_nearest(&mut self) {
        self.found
            .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.rank.cmp(&b.rank)));
        let mut room = limits::PARTICLES;
        self.found.retain(|found| {
            let fits = found.capacity <= room;
            room -= if fits { found.capacity } else { 0 };
            fits
        });
    }
}
