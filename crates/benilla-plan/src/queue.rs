//! The draws of a frame, and their order.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::{Blend, Cull, Depth, Draw, GroupId, Pipeline, Program, Samples};
use benilla_math::order::{Rung, SortKey};
use benilla_scene::low_level::Sphere;

use crate::context::FrameContext;
use crate::heap::Heap;
use crate::instancing::Instancer;
use crate::mesh_cache::MeshBinding;
use crate::stream::RecordStream;

/// A draw, less what is known only once the whole frame is planned.
#[derive(Clone, Debug)]
pub(crate) struct DrawItem {
    pub pipeline: Pipeline,
    pub material: Option<GroupId>,
    pub space: Space,
    /// With a mesh, `elements` are places in its page of indices. Without, they are vertex indices.
    pub indexed: Option<MeshBinding>,
    pub elements: Range<u32>,
    pub instances: Range<u32>,
}

/// The pipeline of an opaque, one-sided surface.
pub(crate) const fn solid(program: Program) -> Pipeline {
    Pipeline { program, blend: Blend::Replace, depth: Depth::SOLID, cull: Cull::Back }
}

pub(crate) fn cull(two_sided: bool) -> Cull {
    if two_sided { Cull::None } else { Cull::Back }
}

/// What a frame's draws are bound to, which is known only once the whole frame is painted.
#[derive(Clone, Copy)]
pub(crate) struct DrawBindings<'a> {
    /// The [`Program::WORLD`] group of each page of vertices.
    pub world_groups: &'a [GroupId],
    pub indices: &'a Heap,
    /// The viewport's depth range, by [`Space`].
    pub depth_ranges: [[f32; 2]; 3],
    pub samples: Samples,
}

impl DrawItem {
    /// Extends this draw by `next` if that only adds instances, and says whether it did.
    fn merge(&mut self, next: &Self) -> bool {
        let continues = self.instances.end == next.instances.start
            && self.pipeline == next.pipeline
            && self.material == next.material
            && self.space == next.space
            && self.indexed == next.indexed
            && self.elements == next.elements;
        if continues {
            self.instances.end = next.instances.end;
        }
        continues
    }

    /// The complete draw, unless it has no triangles.
    fn bind(&self, bindings: &DrawBindings) -> Option<Draw> {
        if self.elements.is_empty() || self.instances.is_empty() {
            return None;
        }
        let world = bindings.world_groups[self.indexed.map_or(0, |mesh| mesh.vertex_page.index())];
        let program = self.pipeline.program.for_samples(bindings.samples);
        Some(Draw {
            pipeline: Pipeline { program, ..self.pipeline },
            groups: [world, self.material.unwrap_or(world)],
            depth_range: bindings.depth_ranges[self.space as usize],
            indexed: self
                .indexed
                .map(|mesh| (bindings.indices.buffer(mesh.index_page), mesh.base_vertex)),
            elements: self.elements.clone(),
            instances: self.instances.clone(),
        })
    }
}

/// Draws that are sorted by their keys. Those of equal keys keep the order in which they came.
#[derive(Debug, Default)]
struct SortedDraws {
    items: Vec<DrawItem>,
    /// The key and the index of each item.
    order: Vec<(SortKey, usize)>,
    /// For each item that the [`Instancer`] may move, a sphere that holds it.
    spheres: Vec<Option<Sphere>>,
}

impl SortedDraws {
    fn push(&mut self, key: SortKey, item: DrawItem) {
        let same_key = self.order.last().is_some_and(|&(last, _)| last == key);
        let may_merge = same_key && self.spheres.last().is_some_and(Option::is_none);
        if !(may_merge && self.items.last_mut().is_some_and(|last| last.merge(&item))) {
            self.push_alone(key, item, None);
        }
    }

    fn push_alone(&mut self, key: SortKey, item: DrawItem, sphere: Option<Sphere>) {
        self.order.push((key, self.items.len()));
        self.items.push(item);
        self.spheres.push(sphere);
    }

    /// The items at these places of the order.
    fn sorted(&self, places: Range<usize>) -> impl Iterator<Item = &DrawItem> {
        self.order[places].iter().map(|&(_, at)| &self.items[at])
    }
}

/// The draws of a frame: the opaque world, then the sky, the clutter, the translucents and the
/// overlays.
///
/// The sky goes after all that hides it, so that it costs only the pixels where it shows.
#[derive(Debug, Default)]
pub(crate) struct DrawQueue {
    solid: Vec<DrawItem>,
    /// Opaque draws of many pixels, each with its share of the picture, on any scale.
    near: Vec<(DrawItem, f32)>,
    /// Opaque draws of many triangles.
    far: Vec<DrawItem>,
    /// Whether the first draw of the ladder is of a sky that covers every pixel.
    sky_covers: bool,
    after_sky: SortedDraws,
    clutter: Vec<DrawItem>,
    /// The sky and the translucents, in the order of their [`Rung`]s.
    ladder: SortedDraws,
    instancer: Instancer,
    overlays: Vec<DrawItem>,
    /// The draws of the selection's mask, which is a pass of its own.
    selected: Vec<DrawItem>,
}

static BACKDROP: DrawItem = DrawItem {
    pipeline: Pipeline { depth: Depth::TEST, ..solid(Program::Backdrop) },
    material: None,
    space: Space::Sky,
    indexed: None,
    elements: 0..3,
    instances: 0..1,
};

fn append(list: &mut Vec<DrawItem>, item: DrawItem) {
    if !item.instances.is_empty() && !list.last_mut().is_some_and(|last| last.merge(&item)) {
        list.push(item);
    }
}

impl DrawQueue {
    pub fn clear(&mut self) {
        self.solid.clear();
        self.clutter.clear();
        self.overlays.clear();
        self.selected.clear();
        self.sky_covers = false;
        for sorted in [&mut self.after_sky, &mut self.ladder] {
            sorted.items.clear();
            sorted.order.clear();
            sorted.spheres.clear();
        }
    }

    /// The number of draws so far.
    #[inline]
    pub fn len(&self) -> usize {
        let opaque = self.solid.len() + self.near.len() + self.far.len();
        let sorted = self.after_sky.items.len() + self.ladder.items.len();
        opaque + sorted + self.clutter.len() + self.overlays.len() + self.selected.len()
    }

    /// Adds an opaque draw that tests and writes depth. These go first, in the order given.
    pub fn solid(&mut self, item: DrawItem) {
        append(&mut self.solid, item);
    }

    /// Adds an opaque draw of few triangles and many pixels, in proportion to `share`.
    pub fn near(&mut self, item: DrawItem, share: f32) {
        self.near.push((item, share));
    }

    /// Adds an opaque draw of many triangles and few pixels.
    pub fn far(&mut self, item: DrawItem) {
        append(&mut self.far, item);
    }

    /// Puts some far instances after each near draw. A card sets up their triangles while it is
    /// still shading that one's pixels; in depth order, each stage would idle in turn.
    fn interleave_far_with_near(&mut self) {
        let far_elements: usize =
            self.far.iter().map(|item| item.elements.len() * item.instances.len()).sum();
        let total_share: f32 = self.near.iter().map(|(_, share)| share).sum();
        let elements_per_share = far_elements as f32 / total_share;
        let mut far = self.far.drain(..).peekable();
        // How many far elements should follow the near draws so far, less those that do.
        let mut elements_due = 0.0;
        for (item, share) in self.near.drain(..) {
            self.solid.push(item);
            elements_due += share * elements_per_share;
            while elements_due > 0.0
                && let Some(next) = far.peek_mut()
            {
                let per_instance = next.elements.len().max(1) as f32;
                let wanted = ((elements_due / per_instance) as u32).saturating_add(1);
                let count = wanted.min(next.instances.len() as u32);
                let first = next.instances.start;
                self.solid.push(DrawItem { instances: first..first + count, ..next.clone() });
                next.instances.start += count;
                elements_due -= per_instance * count as f32;
                far.next_if(|rest| rest.instances.is_empty());
            }
        }
        self.solid.extend(far);
    }

    /// Adds a draw of the opaque world that needs what is behind it, the sky included, drawn first.
    pub fn after_sky(&mut self, key: SortKey, item: DrawItem) {
        self.after_sky.push(key, item);
    }

    /// Adds ground clutter. It blends over the opaque world and the sky, in the order given.
    pub fn clutter(&mut self, item: DrawItem) {
        append(&mut self.clutter, item);
    }

    /// Adds a part of the sky, or a translucent.
    pub fn ladder(&mut self, key: SortKey, item: DrawItem) {
        self.ladder.push(key, item);
    }

    /// Adds a translucent draw of one item of a model, which lies within `sphere`.
    pub fn ladder_item(&mut self, key: SortKey, item: DrawItem, sphere: Sphere) {
        self.ladder.push_alone(key, item, Some(sphere));
    }

    /// Adds an overlay. These go last, in the order given.
    pub fn overlay(&mut self, item: DrawItem) {
        append(&mut self.overlays, item);
    }

    /// Adds a draw to the selection's mask.
    pub fn selected(&mut self, item: DrawItem) {
        append(&mut self.selected, item);
    }

    /// The draws of the selection's mask.
    pub fn selected_draws(&self, bindings: &DrawBindings) -> impl Iterator<Item = Draw> {
        self.selected.iter().filter_map(|item| item.bind(bindings))
    }

    /// Lets the ladder's first draw stand in for the backdrop, if it is on `rung`. That draw must
    /// cover every pixel and be added to black, which is the same as replacing it.
    pub fn cover_with(&mut self, rung: Rung) {
        let first = self.ladder.order.iter().min().filter(|(key, _)| key.rung() == rung);
        if let Some(&(_, at)) = first {
            self.ladder.items[at].pipeline.blend = Blend::Replace;
            self.sky_covers = true;
        }
    }

    /// Puts the draws in order once all are added. This may add records to `stream`.
    pub fn sort(&mut self, context: &FrameContext, stream: &mut RecordStream) {
        self.interleave_far_with_near();
        self.after_sky.order.sort_unstable();
        let SortedDraws { items, order, spheres } = &mut self.ladder;
        order.sort_unstable();
        self.instancer.join(context, order.iter().map(|&(_, at)| (&items[at], spheres[at])));
        self.instancer
            .write(stream, |place, instances| items[order[place].1].instances = instances);
    }

    /// The [sorted](Self::sort) opaque world with its sky and clutter, and then the translucents
    /// with the overlays.
    pub fn draws(
        &self,
        bindings: &DrawBindings,
    ) -> (impl Iterator<Item = Draw>, impl Iterator<Item = Draw>) {
        let Self { solid, after_sky, clutter, ladder, overlays, sky_covers, .. } = self;
        let sky_count = ladder.order.partition_point(|(key, _)| key.rung() <= Rung::Skybox);
        let backdrop = (!sky_covers).then_some(&BACKDROP);
        let sky = ladder.sorted(0..sky_count);
        let after_sky = after_sky.sorted(0..after_sky.order.len());
        let opaque = solid.iter().chain(backdrop).chain(sky).chain(after_sky).chain(clutter);
        let translucent = ladder.sorted(sky_count..ladder.order.len()).chain(overlays);
        let bind = |item: &DrawItem| item.bind(bindings);
        (opaque.filter_map(bind), translucent.filter_map(bind))
    }
}
