//! The game's pick of the unit or game object under the mouse.

use benilla_math::picking::{PickRank, is_hidden};

use crate::bounds::scale_of;
use crate::geometry::hit::{Hit, HitRules, HitTarget};
use crate::geometry::posed::{MeshCaster, MeshTest};
use crate::geometry::ray::Ray;
use crate::instance::{InstanceId, InstanceKind, PlacedInstance};
use crate::pose::Poser;
use crate::scene::Scene;
use crate::sphere::Sphere;

/// A unit or a game object.
#[derive(Clone, Copy)]
struct MouseObject {
    id: InstanceId,
    rank: PickRank,
}

/// The mouse.
impl Scene {
    /// The unit or game object that the game would take the mouse to be over. `last` is the answer
    /// of the frame before.
    ///
    /// If `ray` hits none, a near miss counts: `last` first, then living units, dead ones and game
    /// objects. The world hides what is behind it, as under [`HitRules::Mouse`]. An attachment
    /// stands for whoever carries it. Only instances with an [`InstanceKind`] other than `Doodad`
    /// are ever found.
    pub fn hover(&self, ray: &Ray, last: Option<InstanceId>) -> Option<InstanceId> {
        let hit = self.raycast_objects(ray, |_| true).or_else(|| self.near_miss(ray, last))?;
        let world = self.geometry().raycast_scenery(ray, HitRules::Mouse, &|_| true);
        let is_behind = world.is_some_and(|world| is_hidden(hit.distance, world.distance));
        match hit.target {
            HitTarget::Instance(id) if !is_behind => Some(self.object_of(id)?.id),
            _ => None,
        }
    }

    /// The nearest hit on the posed mesh of a unit, a game object, or something that one carries.
    pub(super) fn raycast_objects(
        &self,
        ray: &Ray,
        accept: impl Fn(InstanceId) -> bool,
    ) -> Option<Hit> {
        let poser = self.poser_along(ray);
        self.raycast_meshes(ray, poser, MeshTest::BothSides, |id, placed| {
            self.object_of(id).is_some() && is_candidate(ray, &poser, placed) && accept(id)
        })
    }

    /// The best hit on the inflated mesh of a unit or a game object.
    fn near_miss(&self, ray: &Ray, last: Option<InstanceId>) -> Option<Hit> {
        let poser = self.poser_along(ray);
        let mut caster = MeshCaster::new(ray, poser, MeshTest::Inflated);
        let mut best: Option<(PickRank, Hit)> = None;
        // A sequence's sphere may reach beyond the one that the grid has, so the grid is no use.
        for &id in &self.tables().instances.objects {
            if let Ok(placed) = self.tables().instances.slots.get(id)
                && is_candidate(ray, &poser, placed)
                && let Some(object) = self.object_of(id)
                && let Some(hit) = caster.cast(id, placed, f32::INFINITY)
            {
                let rank = if last == Some(id) { PickRank::Last } else { object.rank };
                if best.is_none_or(|(other, best)| (rank, hit.distance) < (other, best.distance)) {
                    best = Some((rank, hit));
                }
            }
        }
        best.map(|(_, hit)| hit)
    }

    /// The unit or game object that an instance is, or else the nearest one that carries it.
    fn object_of(&self, id: InstanceId) -> Option<MouseObject> {
        let instance = self.instance(id).ok()?;
        let rank = match instance.kind {
            InstanceKind::Doodad => return self.object_of(instance.parent?.instance),
            InstanceKind::GameObject => PickRank::GameObject,
            InstanceKind::Unit => PickRank::LivingUnit,
            InstanceKind::DeadUnit => PickRank::DeadUnit,
        };
        Some(MouseObject { id, rank })
    }
}

/// Whether `ray` meets the sphere of the sequence that an instance plays. If that sequence states
/// no size, the sphere is one that holds every pose.
fn is_candidate<'a>(ray: &Ray, poser: &Poser<'a>, placed: &'a PlacedInstance) -> bool {
    let instance = &placed.instance;
    let bounds = instance.model.sequence_at(poser.playhead(instance).sequence).bounds;
    let radius = bounds.half_size().length();
    let sphere = match poser.world_transform(instance) {
        Some(transform) if radius > 0.0 => {
            Sphere { center: bounds.center(), radius }.transformed(&transform, scale_of(&transform))
        }
        _ => poser.culling_sphere(placed),
    };
    ray.meets_sphere(sphere, f32::INFINITY)
}
