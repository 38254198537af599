//! Draws the outline around a view's selection.
//!
//! A pass before the world's draws the selected objects into a mask, with their own programs and no
//! depth. Its alpha is then their coverage, cut-outs and poses included. The outline is drawn on the
//! pixels next to those that are covered.

use benilla_frame::codes::Space;
use benilla_frame::layout::OutlineRecord;
use benilla_frame::{
    Attachment, Binding, Clear, Cull, Depth, Draw, Format, GroupId, ImageDesc, ImageId, Program,
    Recorder, Size, Usage,
};
use benilla_scene::{Bounds, BuildingId, Instance, Scene};
use glam::{UVec2, Vec2, Vec4Swizzles};
use rustc_hash::FxHashSet;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::queue::DrawItem;

#[derive(Debug, Default)]
pub(crate) struct SelectionPainter {
    /// The slots of the selected instances.
    instances: FxHashSet<usize>,
    buildings: FxHashSet<BuildingId>,
    /// The box around all that this frame draws into the mask.
    bounds: Bounds,
    /// It exists only while something is selected.
    mask: Option<SelectionMask>,
}

#[derive(Clone, Copy, Debug)]
struct SelectionMask {
    size: Size,
    image: ImageId,
    group: GroupId,
}

impl SelectionMask {
    fn new(recorder: &mut Recorder, size: Size) -> Self {
        let desc = ImageDesc { size, levels: 1, format: Format::Rgba8, usage: Usage::Target };
        let image = recorder.image(desc);
        Self { size, image, group: recorder.group(Program::MASK, &[Binding::Image(image)]) }
    }
}

impl SelectionPainter {
    /// Reads the view's selection, before the other painters ask about it.
    pub fn begin(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let selection = &context.view.overlays.selection;
        let is_live = |id: &&_| context.scene.instance(**id).is_ok();
        self.instances.clear();
        self.instances.extend(selection.instances.iter().filter(is_live).map(|id| id.index()));
        self.buildings.clear();
        self.buildings.extend(&selection.buildings);
        self.bounds = Bounds::EMPTY;

        let is_unfit =
            |mask: &mut SelectionMask| selection.is_empty() || mask.size != context.view.size;
        if let Some(mask) = self.mask.take_if(is_unfit) {
            builder.uploader.drop_group(mask.group);
            builder.uploader.drop_image(mask.image);
        }
    }

    pub fn has_building(&self, id: BuildingId) -> bool {
        self.buildings.contains(&id)
    }

    /// Whether the instance in `slot` is selected, by itself, with a parent or with its building.
    pub fn has_instance(&self, scene: &Scene, slot: usize, instance: &Instance) -> bool {
        if self.instances.contains(&slot) {
            return true;
        }
        match (instance.parent, &instance.in_building) {
            (Some(parent), _) => scene
                .instance(parent.instance)
                .is_ok_and(|above| self.has_instance(scene, parent.instance.index(), above)),
            (None, Some(place)) => {
                self.has_building(place.building) && scene.building(place.building).is_ok()
            }
            (None, None) => false,
        }
    }

    /// Adds a draw of the world, which lies within `bounds`, to the mask.
    pub fn add(&mut self, builder: &mut FrameBuilder, mut item: DrawItem, bounds: Bounds) {
        item.pipeline.depth = Depth::OFF;
        builder.queue.selected(item);
        self.bounds = self.bounds.union(bounds);
    }

    /// Queues the outline of all that has been added.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        if self.bounds.is_empty() {
            return;
        }
        let size = context.view.size;
        let mask = self.mask.get_or_insert_with(|| SelectionMask::new(&mut builder.uploader, size));
        let style = context.view.overlays.selection.style;
        let width = style.width.ceil();
        let margin = 2.0 * (width + 2.0) / UVec2::new(size.width, size.height).as_vec2();
        let [low, high] = screen_box(context, self.bounds);
        let place = builder.stream.push(&OutlineRecord {
            low: (low - margin).clamp(Vec2::NEG_ONE, Vec2::ONE),
            high: (high + margin).clamp(Vec2::NEG_ONE, Vec2::ONE),
            color: style.color,
            width: width as i32,
        });
        builder.queue.overlay(DrawItem {
            pipeline: super::pipeline(Program::Outline, false, Cull::None),
            material: Some(mask.group),
            space: Space::World,
            indexed: None,
            elements: 0..6,
            instances: place..place + 1,
        });
    }

    /// Records the pass that fills the mask with `draws`, if this frame has an outline.
    pub fn record_mask(&self, recorder: &mut Recorder, draws: impl Iterator<Item = Draw>) {
        if let Some(SelectionMask { size, image, .. }) =
            self.mask.filter(|_| !self.bounds.is_empty())
        {
            let clear = Some(Clear::To([0; 4]));
            recorder.render("selection", Attachment::Image(image), None, size, clear, draws);
        }
    }
}

/// The corners of the part of the picture in which a box may show, in normalised device coordinates.
fn screen_box(context: &FrameContext, bounds: Bounds) -> [Vec2; 2] {
    let camera = &context.view.camera;
    let to_clip = camera.view_projection(context.view.size);
    let mut low = Vec2::MAX;
    let mut high = Vec2::MIN;
    for corner in bounds.corners() {
        let clip = to_clip * (corner.as_dvec3() - camera.eye).as_vec3().extend(1.0);
        if clip.w <= camera.near() || !clip.is_finite() {
            return [Vec2::NEG_ONE, Vec2::ONE];
        }
        low = low.min(clip.xy() / clip.w);
        high = high.max(clip.xy() / clip.w);
    }
    [low, high]
}
