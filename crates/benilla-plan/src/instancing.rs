//! Joins translucent draws of one batch into instanced draws, where that changes no pixel.
//!
//! Translucents are sorted by depth, so those of one model are seldom neighbours. But the order of
//! two draws matters only where they overlap, and most are doodads that fade in the distance and are
//! small on the screen. A draw may therefore move forward to join its like, past any that it does
//! not touch.

use std::ops::Range;

use benilla_frame::layout::ItemRecord;
use benilla_frame::{GroupId, Pipeline};
use benilla_scene::low_level::Sphere;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::context::FrameContext;
use crate::mesh_cache::MeshBinding;
use crate::queue::DrawItem;
use crate::stream::RecordStream;

/// The columns and rows of the grid over the screen in which overlaps are found.
const GRID: UVec2 = UVec2::new(256, 128);
/// A draw that touches more cells than this stays in its place, and nothing moves past it.
const MOST_CELLS: usize = 1024;
/// Covers the rounding of positions at the map's edge, in yards.
const SLACK: f32 = 0.02;

/// What items must share to be instances of one draw.
type DrawState = (Pipeline, Option<GroupId>, Option<MeshBinding>, Range<u32>);

/// A rectangle of the grid.
struct Cells {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Cells {
    /// The cells that a sphere may touch, unless they are too many. `half_view` is the camera's.
    fn under(context: &FrameContext, half_view: Vec2, sphere: Sphere) -> Option<Self> {
        let offset = sphere.center - context.origin;
        let across = Vec2::new(offset.dot(context.right), offset.dot(context.up));
        let radius = sphere.radius + SLACK;
        let mut low = across - radius;
        let mut high = across + radius;
        if !context.view.camera.is_parallel() {
            let near = offset.dot(context.forward) - radius;
            let far = near + 2.0 * radius;
            if near <= 0.0 {
                return None;
            }
            low = (low / near).min(low / far);
            high = (high / near).max(high / far);
        }
        let cell =
            |at: Vec2| ((at / half_view * 0.5 + 0.5) * GRID.as_vec2()).as_uvec2().min(GRID - 1);
        let first = cell(low);
        let last = cell(high);
        let columns = first.x as usize..last.x as usize + 1;
        let rows = first.y as usize..last.y as usize + 1;
        let is_usable =
            low.is_finite() && high.is_finite() && columns.len() * rows.len() <= MOST_CELLS;
        is_usable.then_some(Self { columns, rows })
    }

    /// The places in the grid of the cells of each row.
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.rows.clone().map(|row| row * GRID.x as usize);
        starts.map(|start| start + self.columns.start..start + self.columns.end)
    }
}

/// An item, with the draw that it has joined. The fields are compared from first to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    joined: u32,
    /// The draw that the item came in.
    place: u32,
    /// The index of the item's record in the stream.
    record: u32,
}

/// Finds the draws that items can join. A draw is named by its place in the order of drawing.
#[derive(Debug, Default)]
pub(crate) struct Instancer {
    /// For each cell, the last draw that touches it.
    last_in_cell: Vec<u32>,
    /// For each state, the last draw that has it.
    last_of_state: FxHashMap<DrawState, u32>,
    members: Vec<Member>,
}

impl Instancer {
    /// Takes draws in their order, and has each join the last earlier draw of its state if nothing
    /// between the two overlaps it. Only a draw of one item of a model may move, and it comes with a
    /// sphere that holds it.
    pub fn join<'a>(
        &mut self,
        context: &FrameContext,
        draws: impl Iterator<Item = (&'a DrawItem, Option<Sphere>)>,
    ) {
        self.last_in_cell.clear();
        self.last_of_state.clear();
        self.members.clear();
        let half_view = context.view.camera.half_view(context.view.size);
        // The last draw that nothing may move past.
        let mut barrier = 0;
        for ((draw, sphere), place) in draws.zip(0..) {
            let Some(cells) = sphere.and_then(|sphere| Cells::under(context, half_view, sphere))
            else {
                barrier = place;
                continue;
            };
            self.last_in_cell.resize(GRID.element_product() as usize, 0);
            let touched = cells.spans().flat_map(|span| &self.last_in_cell[span]);
            let earliest = touched.copied().fold(barrier, u32::max);
            let state = (draw.pipeline, draw.material, draw.indexed, draw.elements.clone());
            let joined = self.last_of_state.entry(state).or_insert(place);
            // Instances are drawn in order, so an item may overlap those of the draw that it joins.
            if *joined < earliest {
                *joined = place;
            }
            cells.spans().for_each(|span| self.last_in_cell[span].fill(*joined));
            self.members.push(Member { joined: *joined, place, record: draw.instances.start });
        }
        self.members.sort_unstable();
    }

    /// Writes the records of each joined draw side by side. `set_instances` gets the place and the
    /// new instances of each draw that has changed, which are none for one that has joined another.
    pub fn write(
        &self,
        stream: &mut RecordStream,
        mut set_instances: impl FnMut(usize, Range<u32>),
    ) {
        let draws = self.members.chunk_by(|a, b| a.joined == b.joined);
        for members in draws.filter(|members| members.len() > 1) {
            let first = stream.align::<ItemRecord>();
            for member in members {
                stream.repeat::<ItemRecord>(member.record);
                set_instances(member.place as usize, 0..0);
            }
            set_instances(members[0].joined as usize, first..first + members.len() as u32);
        }
    }
}
