//! The draws of a frame, and their order.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::{Blend, BufferId, Cull, Depth, Draw, GroupId, Pipeline, Program};
use benilla_math::order::{Rung, SortKey};

/// A draw, less what is known only once the whole frame is planned.
#[derive(Clone, Debug)]
pub(crate) struct DrawItem {
    pub pipeline: Pipeline,
    pub material: Option<GroupId>,
    pub space: Space,
    /// The base vertex, if `elements` are places in the heap of indices.
    pub indexed: Option<u32>,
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

impl DrawItem {
    /// Takes over `next` if that only adds instances.
    fn absorb(&mut self, next: &Self) -> bool {
        let joins = self.instances.end == next.instances.start
            && (self.pipeline, self.material, self.space, self.indexed, &self.elements)
                == (next.pipeline, next.material, next.space, next.indexed, &next.elements);
        if joins {
            self.instances.end = next.instances.end;
        }
        joins
    }
}

/// Items under keys. Those of equal keys keep the order in which they came.
#[derive(Debug, Default)]
struct SortedDraws {
    items: Vec<DrawItem>,
    order: Vec<(SortKey, usize)>,
}

impl SortedDraws {
    fn push(&mut self, key: SortKey, item: DrawItem) {
        let same_key = self.order.last().is_some_and(|&(last, _)| last == key);
        if same_key && self.items.last_mut().is_some_and(|last| last.absorb(&item)) {
            return;
        }
        self.order.push((key, self.items.len()));
        self.items.push(item);
    }

    fn part(&self, part: Range<usize>) -> impl Iterator<Item = &DrawItem> {
        self.order[part].iter().map(|&(_, at)| &self.items[at])
    }
}

/// The sky goes after all that hides it, so that it costs only the pixels where it shows.
#[derive(Debug, Default)]
pub(crate) struct DrawQueue {
    solid: Vec<DrawItem>,
    /// Each with its share of the picture, on any scale.
    near: Vec<(DrawItem, f32)>,
    far: Vec<DrawItem>,
    /// Whether the first draw of the ladder is of a sky that covers every pixel.
    sky_covers: bool,
    after_sky: SortedDraws,
    ladder: SortedDraws,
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
    if !item.instances.is_empty() && !list.last_mut().is_some_and(|last| last.absorb(&item)) {
        list.push(item);
    }
}

impl DrawQueue {
    pub fn clear(&mut self) {
        self.solid.clear();
        self.sky_covers = false;
        for sorted in [&mut self.after_sky, &mut self.ladder] {
            sorted.items.clear();
            sorted.order.clear();
        }
    }

    /// The number of draws so far.
    #[inline]
    pub fn len(&self) -> usize {
        let opaque = self.solid.len() + self.near.len() + self.far.len();
        opaque + self.after_sky.items.len() + self.ladder.items.len()
    }

    /// Adds an opaque draw that tests and writes depth. These go first, in the order given.
    pub fn solid(&mut self, item: DrawItem) {
        append(&mut self.solid, item);
    }

    /// Adds such a draw of few triangles and many pixels, in proportion to `share`.
    pub fn near(&mut self, item: DrawItem, share: f32) {
        self.near.push((item, share));
    }

    /// Adds such a draw of many triangles and few pixels.
    pub fn far(&mut self, item: DrawItem) {
        append(&mut self.far, item);
    }

    /// Puts some far instances after each near draw. A card sets up their triangles while it is
    /// still shading that one's pixels; in depth order, each stage would idle in turn.
    fn interleave_far_with_near(&mut self) {
        let elements: usize =
            self.far.iter().map(|it| it.elements.len() * it.instances.len()).sum();
        let per_share = elements as f32 / self.near.iter().map(|(_, share)| share).sum::<f32>();
        let (mut far, mut owed) = (self.far.drain(..).peekable(), 0.0);
        for (item, share) in self.near.drain(..) {
            self.solid.push(item);
            owed += share * per_share;
            while let Some(next) = far.peek_mut().filter(|_| owed > 0.0) {
                let each = next.elements.len().max(1) as f32;
                let count =
                    ((owed / each) as u32).saturating_add(1).min(next.instances.len() as u32);
                let first = next.instances.start;
                self.solid.push(DrawItem { instances: first..first + count, ..next.clone() });
                next.instances.start += count;
                owed -= each * count as f32;
                far.next_if(|rest| rest.instances.is_empty());
            }
        }
        self.solid.extend(far);
    }

    /// Adds a draw of the opaque world that needs what is behind it, the sky included, drawn first.
    pub fn after_sky(&mut self, key: SortKey, item: DrawItem) {
        self.after_sky.push(key, item);
    }

    /// Adds a part of the sky, or a translucent.
    pub fn ladder(&mut self, key: SortKey, item: DrawItem) {
        self.ladder.push(key, item);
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

    /// The opaque world with its sky, and then the translucents.
    pub fn draws(
        &mut self,
        world: GroupId,
        indices: BufferId,
        depth_ranges: [[f32; 2]; 3],
    ) -> (impl Iterator<Item = Draw>, impl Iterator<Item = Draw>) {
        self.interleave_far_with_near();
        self.after_sky.order.sort_unstable();
        self.ladder.order.sort_unstable();
        let Self { solid, after_sky, ladder, sky_covers, .. } = &*self;
        let sky = ladder.order.partition_point(|(key, _)| key.rung() <= Rung::Skybox);
        let items =
            solid.iter().chain((!sky_covers).then_some(&BACKDROP)).chain(ladder.part(0..sky));
        let opaque = items.chain(after_sky.part(0..after_sky.order.len()));
        let draw = move |item: &DrawItem| {
            (!item.elements.is_empty()).then(|| Draw {
                pipeline: item.pipeline,
                groups: [world, item.material.unwrap_or(world)],
                depth_range: depth_ranges[item.space as usize],
                indexed: item.indexed.map(|base| (indices, base)),
                elements: item.elements.clone(),
                instances: item.instances.clone(),
            })
        };
        (opaque.filter_map(draw), ladder.part(sky..ladder.order.len()).filter_map(draw))
    }
}
