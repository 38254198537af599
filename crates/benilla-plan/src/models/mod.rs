//! Draws the instances in view, grouped by model, batch and appearance.

mod batch;
mod culling;
mod instance;
mod order;
mod overlays;
mod particles;
mod point_lights;
mod projected;

use std::ops::Range;

use benilla_frame::Depth;
use benilla_frame::codes::{FogKind, NONE, Space};
use benilla_frame::layout::Chosen;
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_scene::low_level::{PlacedInstance, Poser};
use benilla_scene::{BuildingId, Instance, Model};
use glam::Affine3A;

use self::batch::{BatchDraw, ItemWriter};
use self::culling::{VisibleInstance, find_visible};
use self::instance::{InstanceToWrite, InstanceWriter, RecordedInstance};
pub(crate) use self::instance::{frame_poser, main_lighting};
pub(crate) use self::order::{attachment_number, instance_key};
use self::point_lights::{NO_LIGHTS, PointLightCache};
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::overlays::selection::SelectionPainter;
use crate::view_cache::ViewCache;

/// What a cull of the instances depends on, besides the view.
#[derive(Debug, PartialEq)]
struct InstanceCullInputs {
    instances_revision: u64,
    fogged_building: Option<BuildingId>,
}

/// Draws the scene's instances, and the models of the sky.
#[derive(Debug, Default)]
pub(crate) struct ModelPainter {
    visible: Vec<VisibleInstance>,
    /// What `visible` was found for.
    visible_for: ViewCache<InstanceCullInputs>,
    point_lights: PointLightCache,
    writer: InstanceWriter,
    /// The instances of the model that is being drawn.
    recorded: Vec<RecordedInstance>,
    /// The ranges of `recorded` in which all appearances are equal.
    appearance_runs: Vec<Range<usize>>,
}

impl ModelPainter {
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        selection: &mut SelectionPainter,
    ) {
        let instances = context.scene.tables().instances;
        let poser = frame_poser(context);
        let mut visible = std::mem::take(&mut self.visible);
        let inputs = InstanceCullInputs {
            instances_revision: instances.revision,
            fogged_building: context.fogged_building(),
        };
        if self.visible_for.is_stale(context, inputs) {
            find_visible(context, &poser, &mut visible);
        }
        builder.stats.instances = visible.len();
        for run in visible.chunk_by(|a, b| a.model == b.model) {
            let Some(first) = instances.slots.at(run[0].slot as usize) else { continue };
            let batches = &first.instance.model.desc().batches;
            if !builder.has_room_for(run.len() * batches.len()) {
                continue;
            }
            self.write_instances(context, &poser, builder, run);
            for (batch, index) in batches.iter().zip(0..) {
                let mut items = ItemWriter::new(batch);
                for alike in &self.appearance_runs {
                    let alike = &self.recorded[alike.clone()];
                    paint_batch(context, &poser, builder, alike, index, &mut items);
                }
            }
            if let Some(style) = context.view.overlays.wireframe {
                let model = &first.instance.model;
                overlays::paint_wireframes(context, &poser, builder, style, model, &self.recorded);
            }
            if !context.view.overlays.selection.is_empty() {
                overlays::add_selected(context, &poser, builder, selection, &self.recorded);
            }
        }
        self.visible = visible;
    }

    /// Writes the records of instances of one model, and finds the runs of equal appearances.
    fn write_instances(
        &mut self,
        context: &FrameContext,
        poser: &Poser,
        builder: &mut FrameBuilder,
        run: &[VisibleInstance],
    ) {
        let tables = context.scene.tables();
        self.recorded.clear();
        self.appearance_runs.clear();
        self.writer.begin_model();
        let mut last_appearance = None;
        for &VisibleInstance { slot, alpha, fog, .. } in run {
            if !builder.is_within_limits() {
                return;
            }
            let Some(placed) = tables.instances.slots.at(slot as usize) else { continue };
            let instance = &placed.instance;
            if poser.is_hidden(instance) {
                continue;
            }
            let root = poser.root(placed);
            let input = InstanceToWrite {
                instance,
                slot,
                alpha,
                light: &root.instance.light,
                point_lights: self.point_lights.choose(context.lights(), slot as usize, root),
                fog,
                space: Space::World,
            };
            let index = self.recorded.len();
            self.recorded.push(self.writer.write(context, poser, &mut builder.stream, input));
            match self.appearance_runs.last_mut() {
                Some(alike) if last_appearance == Some(&instance.appearance) => alike.end += 1,
                _ => self.appearance_runs.push(index..index + 1),
            }
            last_appearance = Some(&instance.appearance);
        }
    }

    /// The point lights of the instance in `slot`, which are those of its `root`.
    pub fn point_lights(
        &mut self,
        context: &FrameContext,
        slot: u32,
        root: &PlacedInstance,
    ) -> Chosen {
        self.point_lights.choose(context.lights(), slot as usize, root)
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
        let input = InstanceToWrite {
            instance: &instance,
            slot: NONE,
            alpha,
            light: &instance.light,
            point_lights: NO_LIGHTS,
            fog: FogKind::Scene,
            space: Space::Sky,
        };
        self.writer.begin_model();
        let recorded =
            self.writer.write(context, &frame_poser(context), &mut builder.stream, input);
        for (batch, index) in model.desc().batches.iter().zip(0..) {
            let draw =
                BatchDraw::new(context, builder, model, batch, &instance.appearance, Space::Sky);
            if let Some(item) = ItemWriter::new(batch).write(&mut builder.stream, &recorded) {
                let mut draw = draw.of_items(item.record..item.record + 1, item.alpha);
                draw.pipeline.depth = Depth::TEST;
                builder.queue.ladder(SortKey::new(rung, 0.0, Offset::skybox_batch(index), 0), draw);
            }
        }
    }
}

/// Draws the batch with this `index` for instances that have one model and equal appearances.
///
/// Their solid items are one draw. The queue joins it to that of the previous appearance if the
/// batch has the same textures in both.
fn paint_batch(
    context: &FrameContext,
    poser: &Poser,
    builder: &mut FrameBuilder,
    alike: &[RecordedInstance],
    index: u32,
    items: &mut ItemWriter,
) {
    let slots = &context.scene.tables().instances.slots;
    let Some(first) = slots.at(alike[0].slot as usize) else { return };
    let Instance { model, appearance, .. } = &first.instance;
    let batch = &model.desc().batches[index as usize];
    if !appearance.shows(batch.part) || !builder.is_within_limits() {
        return;
    }
    let draw = BatchDraw::new(context, builder, model, batch, appearance, Space::World);
    let mut solid_items = 0..0;
    for recorded in alike {
        if batch.projected
            && let Some(placed) = slots.at(recorded.slot as usize)
            && projected::paint(context, poser, builder, &placed.instance, recorded, batch)
        {
            continue;
        }
        let Some(item) = items.write(&mut builder.stream, recorded) else { continue };
        if draw.is_solid(item.alpha) {
            if solid_items.end != item.record {
                builder.queue.far(draw.of_items(solid_items, 1.0));
                solid_items = item.record..item.record;
            }
            solid_items.end += 1;
        } else if let Some(placed) = slots.at(recorded.slot as usize) {
            let single = draw.of_items(item.record..item.record + 1, item.alpha);
            if batch.material.blend.is_opaque(item.alpha) {
                order::queue_opaque(context, builder, poser.root(placed), single);
            } else {
                let palette = recorded.palette;
                order::queue_translucent(context, poser, builder, placed, palette, index, single);
            }
        }
    }
    builder.queue.far(draw.of_items(solid_items, 1.0));
}
