//! Draws the liquids that terrain and buildings hand over: magma with the opaque world, and water
//! on its rung.

use benilla_frame::codes::{FogKind, LiquidLook, NONE, Space};
use benilla_frame::layout::{Chosen, LiquidRecord, LiquidVertex, rows};
use benilla_frame::{Blend, Cull, Depth, GroupId, Pipeline, Program, Wrap};
use benilla_math::grid::{CELL_SIZE, ChunkId};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::water;
use benilla_math::water::FRAMES;
use benilla_scene::low_level::PlacedBuilding;
use benilla_scene::{Liquid, LiquidKind, Pool, Texture, art};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::heap::HeapPageId;
use crate::mesh_cache::{IndexPattern, IndexRange};
use crate::queue::DrawItem;

const CELL: f32 = CELL_SIZE as f32;

/// The vertices of a liquid's grid. Water's texture moves by `uv_per_cell` across a cell.
pub(crate) fn vertices(liquid: &Liquid, uv_per_cell: f32) -> Vec<LiquidVertex> {
    let mut vertices = Vec::with_capacity(liquid.points.len());
    for (point, index) in liquid.points.iter().zip(0..) {
        let uv = match liquid.kind.is_opaque() {
            true => point.uv,
            false => liquid.place(index).as_vec2() * uv_per_cell,
        };
        vertices.push(LiquidVertex {
            uv,
            height: point.height,
            ramp: liquid.kind.ramp_coordinate(point.depth),
            depth: point.depth.into(),
            _pad: 0,
        });
    }
    vertices
}

/// One liquid of a chunk in view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkLiquid {
    pub at: ChunkId,
    /// The liquid's index among those of the chunk.
    pub layer: u32,
    pub kind: LiquidKind,
    pub vertex_page: HeapPageId,
    pub first_vertex: u32,
    /// One bit for each cell that the liquid covers.
    pub cells: u64,
    pub lights: Chosen,
}

#[derive(Debug)]
enum LiquidIndices {
    /// A chunk's, which other chunks with the same cells share.
    Shared(IndexPattern),
    /// A pool's own.
    Own(IndexRange),
}

/// A liquid's place in the order of drawing. The fields are compared from first to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct LiquidOrder {
    /// The liquid's place in the water pass.
    offset: Offset,
    kind: LiquidKind,
    /// A chunk's cells, which lets chunks share a draw, or the rank of a pool's building.
    batch: u64,
    /// A chunk's row and column and the liquid's layer, or the index of a pool's group.
    place: [u32; 3],
}

#[derive(Debug)]
struct VisibleLiquid {
    order: LiquidOrder,
    vertex_page: HeapPageId,
    indices: LiquidIndices,
    record: LiquidRecord,
}

#[derive(Debug, Default)]
pub(crate) struct LiquidPainter {
    visible: Vec<VisibleLiquid>,
    textures: LiquidTextures,
}

#[derive(Debug, Default)]
struct LiquidTextures {
    /// Generated textures for the liquids that the scene has none for, by kind and frame.
    stand_ins: FxHashMap<(LiquidKind, u32), Texture>,
}

impl LiquidTextures {
    /// The group of the frame of its animation that a kind of liquid shows now.
    fn material(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        kind: LiquidKind,
    ) -> GroupId {
        let frame = water::frame_number(context.time_ms()) - 1;
        let frames = &context.scene.art.liquids[kind as usize];
        let texture = match frames.get(frame as usize * frames.len() / FRAMES as usize) {
            Some(texture) => texture,
            None => self.stand_ins.entry((kind, frame)).or_insert_with(|| art::liquid(kind, frame)),
        };
        builder.material(texture, [Wrap::Repeat; 2], context.view.anisotropy)
    }
}

fn pipeline(kind: LiquidKind) -> Pipeline {
    let blend = if kind.is_opaque() { Blend::Replace } else { Blend::Alpha };
    let depth = if kind.is_opaque() { Depth::SOLID } else { Depth::TEST };
    Pipeline { program: Program::Liquid, blend, depth, cull: Cull::None }
}

impl LiquidPainter {
    /// Adds a liquid of a chunk.
    pub fn add_chunk(&mut self, context: &FrameContext, liquid: &ChunkLiquid) {
        let ChunkLiquid { at, layer, kind, vertex_page, first_vertex, cells, lights } = *liquid;
        let (look, offset) = match kind {
            LiquidKind::River => (LiquidLook::River, Offset::RIVER),
            LiquidKind::Ocean => (LiquidLook::Ocean, Offset::OCEAN),
            LiquidKind::Magma | LiquidKind::Slime => (LiquidLook::Opaque, Offset::NONE),
        };
        let corner = context.grid_point().extend(-context.origin.z);
        let [east, south] = [Vec3::NEG_Y, Vec3::NEG_X].map(|axis| (axis * CELL).into());
        let record = LiquidRecord {
            transform: rows(Affine3A::from_cols(east, south, Vec3::Z.into(), corner.into())),
            lights,
            look: look as u32,
            corner: context.corner(at),
            vertices: first_vertex,
            stride: water::VERTICES_PER_SIDE,
            fog: FogKind::Scene as u32,
            ..LiquidRecord::default()
        };
        let order =
            LiquidOrder { offset, kind, batch: cells, place: [at.row(), at.column(), layer] };
        let indices = LiquidIndices::Shared(IndexPattern::Liquid(cells));
        self.visible.push(VisibleLiquid { order, vertex_page, indices, record });
    }

    /// Adds the pool of group `index` of a building, with the `fog` of that group.
    pub fn add_pool(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        placed: &PlacedBuilding,
        index: usize,
        pool: &Pool,
        fog: FogKind,
    ) {
        let liquid = &pool.liquid;
        let groups = &placed.building.desc().groups;
        // A building's meshes are those of its groups, and then those of their pools.
        let part = groups.len() + index;
        let build = || (vertices(liquid, 1.0), liquid.triangles().flatten().collect::<Vec<_>>());
        let mesh = builder.mesh(placed.building.data(), part, build);
        let look = if groups[index].interior { LiquidLook::Interior } else { LiquidLook::Exterior };
        let grid = Affine3A::from_translation(pool.corner.extend(0.0))
            * Affine3A::from_scale(Vec3::new(CELL, CELL, 1.0));
        let record = LiquidRecord {
            transform: rows(context.relative(placed.transform) * grid),
            lights: [NONE; 3],
            look: if liquid.kind.is_opaque() { LiquidLook::Opaque } else { look } as u32,
            color: pool.color.to_vec3(),
            flow: if pool.flows { water::flow(context.time_ms()) } else { 0.0 },
            vertices: mesh.binding.base_vertex,
            stride: liquid.stride(),
            fog: fog as u32,
            ..LiquidRecord::default()
        };
        let index_count = 6 * liquid.wet.iter().filter(|&&wet| wet).count() as u32;
        let elements = mesh.elements(&(0..index_count));
        self.visible.push(VisibleLiquid {
            order: LiquidOrder {
                offset: Offset::WMO_LIQUID,
                kind: liquid.kind,
                batch: placed.rank.into(),
                place: [0, 0, index as u32],
            },
            vertex_page: mesh.binding.vertex_page,
            indices: LiquidIndices::Own(IndexRange { page: mesh.binding.index_page, elements }),
            record,
        });
    }

    /// Queues the liquids that have been added since the last call.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.visible.sort_unstable_by_key(|liquid| liquid.order);
        let look_alike = |a: &VisibleLiquid, b: &VisibleLiquid| {
            a.order.offset == b.order.offset && a.order.kind == b.order.kind
        };
        for run in self.visible.chunk_by(look_alike) {
            let LiquidOrder { offset, kind, .. } = run[0].order;
            let material = self.textures.material(context, builder, kind);
            for liquid in run {
                let indices = match &liquid.indices {
                    LiquidIndices::Shared(pattern) => builder.pattern(*pattern),
                    LiquidIndices::Own(indices) => indices.clone(),
                };
                let place = builder.stream.push(&liquid.record);
                let item = DrawItem {
                    pipeline: pipeline(kind),
                    material: Some(material),
                    space: Space::World,
                    indexed: Some(indices.binding(liquid.vertex_page)),
                    elements: indices.elements,
                    instances: place..place + 1,
                };
                match kind.is_opaque() {
                    true => builder.queue.solid(item),
                    false => builder.queue.ladder(SortKey::new(Rung::Water, 0.0, offset, 0), item),
                }
            }
        }
        self.visible.clear();
    }
}
