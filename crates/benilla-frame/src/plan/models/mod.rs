//! Culls instances, and draws them by model and batch.

mod batch;
mod instance;
mod order;
mod projected;

pub(super) use order::instance_key;

use benilla_math::model::{Receiver, distance_fade};
use benilla_math::order::{Offset, Rung, SortKey};
use glam::{Affine3A, Vec3};

use super::memo::Memo;
use super::painter::Painter;
use super::shot::Shot;
use crate::bounds::scale_of;
use crate::frame::Depth;
use crate::layout::{Chosen, NONE, Space, chosen};
use crate::scene::Standing;
use crate::{Instance, InstanceLight, Model};

/// An instance in view.
#[derive(Clone, Copy, Debug)]
struct Seen {
    /// Its model's rank, its depth and its own rank: the order of opaque draws.
    order: u128,
    model: u64,
    slot: u32,
    alpha: f32,
}

/// An instance whose batches can now be drawn.
#[derive(Clone, Copy, Debug)]
struct Ready {
    slot: u32,
    alpha: f32,
    record: instance::Recorded,
}

#[derive(Debug, Default)]
pub(super) struct Models {
    seen: Vec<Seen>,
    /// The revision of the instances.
    memo: Memo<u64>,
    ready: Vec<Ready>,
    /// By slot: the instance's revision and the placement of lights for which they were chosen.
    lights: Vec<([u64; 2], Chosen)>,
    poser: instance::Poser,
}

/// The sphere that holds an instance with a rig, whose pose may be the host's.
fn rigged_hull(standing: &Standing, pose: &[Affine3A]) -> (Vec3, f32) {
    let Instance { model, transform, .. } = &standing.instance;
    let (center, mut radius) = model.0.hull;
    if !pose.is_empty() {
        let rest = model.0.reach;
        let posed = pose.iter().map(|bone| bone.translation.length() + scale_of(bone) * rest);
        radius = center.length() + posed.fold(rest, f32::max);
    }
    (transform.transform_point3(center), radius * standing.scale)
}

impl Models {
    pub fn paint(&mut self, shot: &Shot, painter: &mut Painter) {
        let mut seen = std::mem::take(&mut self.seen);
        if self.memo.is_stale(shot, shot.scene.instances.revision) {
            seen.clear();
            cull(shot, &mut seen);
            seen.sort_unstable_by_key(|seen| seen.order);
        }
        painter.stats.instances = seen.len();
        let pool = &shot.scene.instances.pool;
        for run in seen.chunk_by(|a, b| a.model == b.model) {
            if let Some(first) = pool.at(run[0].slot as usize)
                && painter.has_room_for(run.len() * first.instance.model.desc().batches.len())
            {
                self.paint_run(shot, painter, &first.instance.model, run);
            }
        }
        self.seen = seen;
    }

    /// Draws instances of one model. Each of their opaque batches is one draw.
    fn paint_run(&mut self, shot: &Shot, painter: &mut Painter, model: &Model, run: &[Seen]) {
        let (pool, table) = (&shot.scene.instances.pool, &shot.scene.lights);
        self.ready.clear();
        self.poser.forget();
        for &Seen { slot, alpha, .. } in run {
            if !painter.is_within_limits() {
                return;
            }
            let Some(standing) = pool.at(slot as usize) else { continue };
            if self.lights.len() <= slot as usize {
                self.lights.resize(slot as usize + 1, Default::default());
            }
            let (chosen_for, lights) = &mut self.lights[slot as usize];
            let now = [standing.revision, table.placement];
            if std::mem::replace(chosen_for, now) != now {
                *lights = match standing.instance.light {
                    // Its room's lights already reach it, as directional ones.
                    InstanceLight::Indoors { receiver: Receiver::Doodad, .. } => [NONE; 3],
                    _ => chosen(&table.for_model(standing.instance.position())),
                };
            }
            let record =
                self.poser.record(shot, painter, &standing.instance, *lights, Space::World);
            self.ready.push(Ready { slot, alpha, record });
        }
        for (batch, index) in model.desc().batches.iter().zip(0..) {
            if !painter.is_within_limits() {
                return;
            }
            let mut drawer = batch::Drawer::new(shot, painter, model, batch, Space::World);
            let mut solid = 0..0;
            for ready in &self.ready {
                if batch.projected
                    && let Some(standing) = pool.at(ready.slot as usize)
                    && projected::paint(shot, painter, &standing.instance, ready, batch)
                {
                    continue;
                }
                let Some((place, alpha)) = drawer.push(painter, ready) else { continue };
                if drawer.is_solid(alpha) {
                    if solid.end != place {
                        painter
                            .queue
                            .far(drawer.item(std::mem::replace(&mut solid, place..place), 1.0));
                    }
                    solid.end += 1;
                } else if let Some(standing) = pool.at(ready.slot as usize) {
                    let item = drawer.item(place..place + 1, alpha);
                    if batch.material.blend.is_opaque(alpha) {
                        order::queue_opaque(shot, painter, standing, item);
                    } else {
                        let palette = ready.record.palette;
                        order::queue_translucent(shot, painter, standing, palette, index, item);
                    }
                }
            }
            painter.queue.far(drawer.item(solid, 1.0));
        }
    }

    /// Draws a model around the eye, with all its batches on `rung` in file order.
    pub fn paint_sky(
        &mut self,
        shot: &Shot,
        painter: &mut Painter,
        model: &Model,
        rung: Rung,
        alpha: f32,
    ) {
        let instance = Instance::new(model.clone(), Affine3A::from_translation(shot.origin));
        self.poser.forget();
        let record = self.poser.record(shot, painter, &instance, [NONE; 3], Space::Sky);
        let ready = Ready { slot: NONE, alpha, record };
        for (batch, index) in model.desc().batches.iter().zip(0..) {
            let mut drawer = batch::Drawer::new(shot, painter, model, batch, Space::Sky);
            if let Some((place, alpha)) = drawer.push(painter, &ready) {
                let mut item = drawer.item(place..place + 1, alpha);
                item.pipeline.depth = Depth::TEST;
                painter.queue.ladder(SortKey::new(rung, 0.0, Offset::skybox_batch(index), 0), item);
            }
        }
    }
}

fn cull(shot: &Shot, seen: &mut Vec<Seen>) {
    let (instances, camera) = (&shot.scene.instances, &shot.view.camera);
    let fading = !camera.is_parallel();
    let across = |to: Vec3| (to - shot.origin).truncate();
    let mut see = |slot: u32, standing: &Standing| {
        let (center, radius) = standing.sphere;
        let mut alpha = standing.instance.alpha;
        if fading && standing.instance.fades {
            alpha *= distance_fade(radius, across(center).length(), camera.far_clip);
        }
        if alpha > 0.0 {
            let near =
                u64::from(shot.depth(center).max(0.0).to_bits()) << 32 | u64::from(standing.rank);
            let order = u128::from(standing.instance.model.0.rank) << 64 | u128::from(near);
            seen.push(Seen { order, model: standing.instance.model.0.id(), slot, alpha });
        }
    };
    instances.index.visible(&shot.frustum, |member| {
        if !fading || across(member.center).length_squared() <= member.shows_within.powi(2) {
            instances.pool.at(member.slot as usize).into_iter().for_each(|it| see(member.slot, it));
        }
    });
    for &id in &instances.rigged {
        let Ok(standing) = instances.pool.get(id) else { continue };
        let (center, radius) = rigged_hull(standing, instance::host_pose(shot, &standing.instance));
        if shot.frustum.sees_sphere(center, radius) {
            see(id.index() as u32, standing);
        }
    }
}
