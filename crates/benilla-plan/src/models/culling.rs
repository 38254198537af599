//! Finds the instances in view.

use benilla_frame::codes::FogKind;
use benilla_scene::low_level::{PlacedInstance, Poser, Sphere};
use glam::{Vec2, Vec3};

use crate::context::FrameContext;

/// An instance in view.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleInstance {
    order: OpaqueOrder,
    /// The identity of the instance's model.
    pub model: u64,
    /// The instance's slot in the scene.
    pub slot: u32,
    /// The instance's alpha, with what it inherits and with the distance fade.
    pub alpha: f32,
    /// The fog of the place where the instance stands.
    pub fog: FogKind,
}

/// The order of opaque draws. Its four parts are packed into one number, which sorts quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct OpaqueOrder(u128);

impl OpaqueOrder {
    /// Orders by model and then by appearance, so that instances which can share draws are
    /// neighbours. Among those the nearest goes first, and the instance's rank breaks a tie.
    #[inline]
    fn new(placed: &PlacedInstance, depth: f32) -> Self {
        let model = u128::from(placed.instance.model.data().rank);
        let appearance = u128::from(placed.appearance_key);
        let depth = u128::from(depth.max(0.0).to_bits());
        let rank = u128::from(placed.rank);
        Self(model << 96 | appearance << 64 | depth << 32 | rank)
    }
}

/// Fills `visible` with the instances in view, in the order of their opaque draws.
///
/// The answer does not depend on the scene's time.
pub(super) fn find_visible(
    context: &FrameContext,
    poser: &Poser,
    visible: &mut Vec<VisibleInstance>,
) {
    visible.clear();
    let instances = context.scene.tables().instances;
    let can_fade = !context.view.camera.is_parallel();
    instances.grid.visit_visible(&context.frustum, |member| {
        let distance_squared = ground_offset(context, member.center).length_squared();
        if (!can_fade || distance_squared <= member.shows_within.powi(2))
            && let Some(placed) = instances.slots.at(member.slot as usize)
        {
            let sphere = Sphere { center: member.center, radius: member.radius };
            add_if_shown(context, poser, member.slot, placed, sphere, visible);
        }
    });
    for &id in &instances.outside_grid {
        let Ok(placed) = instances.slots.get(id) else { continue };
        let sphere = poser.culling_sphere(placed);
        if context.frustum.sees_sphere(sphere.center, sphere.radius) {
            add_if_shown(context, poser, id.index() as u32, placed, sphere, visible);
        }
    }
    visible.sort_unstable_by_key(|instance| instance.order);
}

/// The horizontal part of the way from the eye to a point.
#[inline]
fn ground_offset(context: &FrameContext, point: Vec3) -> Vec2 {
    (point - context.origin).truncate()
}

/// Adds an instance whose `sphere` is in the frustum, unless it has faded or portals hide it.
#[inline]
fn add_if_shown(
    context: &FrameContext,
    poser: &Poser,
    slot: u32,
    placed: &PlacedInstance,
    sphere: Sphere,
    visible: &mut Vec<VisibleInstance>,
) {
    let root = poser.root(placed);
    let alpha = poser.faded_alpha(placed, &context.view.camera);
    if alpha <= 0.0 {
        return;
    }
    let place = context.visibility.place_of(context.scene, &root.instance);
    if context.visibility.sees_sphere(place, sphere) {
        let order = OpaqueOrder::new(placed, context.depth(root.sphere.center));
        visible.push(VisibleInstance {
            order,
            model: placed.instance.model.data().id(),
            slot,
            alpha,
            fog: context.fog_kind(place.indoors),
        });
    }
}
