//! Culls instances, and draws them by model and batch.

mod batch;
mod instance;
pub(crate) mod order;
mod projected;

use benilla_frame::Depth;
use benilla_frame::codes::{NONE, Space};
use benilla_frame::layout::{Chosen, chosen};
use benilla_math::model::{Receiver, distance_fade};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_scene::low_level::{PlacedInstance, scale_of};
use benilla_scene::{Instance, InstanceLight, Model};
use glam::{Affine3A, Vec3};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::view_cache::ViewCache;

/// An instance in view.
#[derive(Clone, Copy, Debug)]
struct VisibleInstance {
    /// Its model's rank, its depth and its own rank: the order of opaque draws.
    order: u128,
    model: u64,
    slot: u32,
    alpha: f32,
}

/// An instance whose batches can now be drawn.
#[derive(Clone, Copy, Debug)]
struct RecordedInstance {
    slot: u32,
    alpha: f32,
    record: instance::Recorded,
}

#[derive(Debug, Default)]
pub(crate) struct ModelPainter {
    seen: Vec<VisibleInstance>,
    /// The revision of the instances.
    view_cache: ViewCache<u64>,
    ready: Vec<RecordedInstance>,
    /// By slot: the instance's revision and the placement of lights for which they were chosen.
    lights: Vec<([u64; 2], Chosen)>,
    poser: instance::Poser,
}

/// The sphere that holds an instance with a rig, whose pose may be the host's.
fn rigged_hull(placed: &PlacedInstance, pose: &[Affine3A]) -> (Vec3, f32) {
    let Instance { model, transform, .. } = &placed.instance;
    let (center, mut radius) = model.data().hull;
    if !pose.is_empty() {
        let rest = model.data().reach;
        let posed = pose.iter().map(|bone| bone.translation.length() + scale_of(bone) * rest);
        radius = center.length() + posed.fold(rest, f32::max);
    }
    (transform.transform_point3(center), radius * placed.scale)
}

impl ModelPainter {
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let mut seen = std::mem::take(&mut self.seen);
        if self.view_cache.is_stale(context, context.scene.tables().instances.revision) {
            seen.clear();
            cull(context, &mut seen);
            seen.sort_unstable_by_key(|seen| seen.order);
        }
        builder.stats.instances = seen.len();
        let pool = &context.scene.tables().instances.pool;
        for run in seen.chunk_by(|a, b| a.model == b.model) {
            if let Some(first) = pool.at(run[0].slot as usize)
                && builder.has_room_for(run.len() * first.instance.model.desc().batches.len())
            {
                self.paint_run(context, builder, &first.instance.model, run);
            }
        }
        self.seen = seen;
    }

    /// Draws instances of one model. Each of their opaque batches is one draw.
    fn paint_run(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        model: &Model,
        run: &[VisibleInstance],
    ) {
        let (pool, table) =
            (&context.scene.tables().instances.pool, &context.scene.tables().lights);
        self.ready.clear();
        self.poser.forget();
        for &VisibleInstance { slot, alpha, .. } in run {
            if !builder.is_within_limits() {
                return;
            }
            let Some(placed) = pool.at(slot as usize) else { continue };
            if self.lights.len() <= slot as usize {
                self.lights.resize(slot as usize + 1, Default::default());
            }
            let (chosen_for, lights) = &mut self.lights[slot as usize];
            let now = [placed.revision, table.placement];
            if std::mem::replace(chosen_for, now) != now {
                *lights = match placed.instance.light {
                    // Its room's lights already reach it, as directional ones.
                    InstanceLight::Indoors { receiver: Receiver::Doodad, .. } => [NONE; 3],
                    _ => chosen(&table.for_model(placed.instance.position())),
                };
            }
            let record =
                self.poser.record(context, builder, &placed.instance, *lights, Space::World);
            self.ready.push(RecordedInstance { slot, alpha, record });
        }
        for (batch, index) in model.desc().batches.iter().zip(0..) {
            if !builder.is_within_limits() {
                return;
            }
            let mut drawer = batch::BatchPainter::new(context, builder, model, batch, Space::World);
            let mut solid = 0..0;
            for ready in &self.ready {
                if batch.projected
                    && let Some(placed) = pool.at(ready.slot as usize)
                    && projected::paint(context, builder, &placed.instance, ready, batch)
                {
                    continue;
                }
                let Some((place, alpha)) = drawer.push(builder, ready) else { continue };
                if drawer.is_solid(alpha) {
                    if solid.end != place {
                        builder
                            .queue
                            .far(drawer.item(std::mem::replace(&mut solid, place..place), 1.0));
                    }
                    solid.end += 1;
                } else if let Some(placed) = pool.at(ready.slot as usize) {
                    let item = drawer.item(place..place + 1, alpha);
                    if batch.material.blend.is_opaque(alpha) {
                        order::queue_opaque(context, builder, placed, item);
                    } else {
                        let palette = ready.record.palette;
                        order::queue_translucent(context, builder, placed, palette, index, item);
                    }
                }
            }
            builder.queue.far(drawer.item(solid, 1.0));
        }
    }

    /// Draws a model around the eye, with all its batches on `rung` in file order.
    pub fn paint_sky(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        model: &Model,
        rung: Rung,
        alpha: f32,
    ) {
        let instance = Instance::new(model.clone(), Affine3A::from_translation(context.origin));
        self.poser.forget();
        let record = self.poser.record(context, builder, &instance, [NONE; 3], Space::Sky);
        let ready = RecordedInstance { slot: NONE, alpha, record };
        for (batch, index) in model.desc().batches.iter().zip(0..) {
            let mut drawer = batch::BatchPainter::new(context, builder, model, batch, Space::Sky);
            if let Some((place, alpha)) = drawer.push(builder, &ready) {
                let mut item = drawer.item(place..place + 1, alpha);
                item.pipeline.depth = Depth::TEST;
                builder.queue.ladder(SortKey::new(rung, 0.0, Offset::skybox_batch(index), 0), item);
            }
        }
    }
}

fn cull(context: &FrameContext, seen: &mut Vec<VisibleInstance>) {
    let (instances, camera) = (&context.scene.tables().instances, &context.view.camera);
    let fading = !camera.is_parallel();
    let across = |to: Vec3| (to - context.origin).truncate();
    let mut see = |slot: u32, placed: &PlacedInstance| {
        let (center, radius) = placed.sphere;
        let mut alpha = placed.instance.alpha;
        if fading && placed.instance.fades {
            alpha *= distance_fade(radius, across(center).length(), camera.far_clip);
        }
        if alpha > 0.0 {
            let near =
                u64::from(context.depth(center).max(0.0).to_bits()) << 32 | u64::from(placed.rank);
            let order = u128::from(placed.instance.model.data().rank) << 64 | u128::from(near);
            seen.push(VisibleInstance {
                order,
                model: placed.instance.model.data().id(),
                slot,
                alpha,
            });
        }
    };
    instances.index.visible(&context.frustum, |member| {
        if !fading || across(member.center).length_squared() <= member.shows_within.powi(2) {
            instances.pool.at(member.slot as usize).into_iter().for_each(|it| see(member.slot, it));
        }
    });
    for &id in &instances.rigged {
        let Ok(placed) = instances.pool.get(id) else { continue };
        let (center, radius) = rigged_hull(placed, instance::host_pose(context, &placed.instance));
        if context.frustum.sees_sphere(center, radius) {
            see(id.index() as u32, placed);
        }
    }
}
