//! Draws the liquids that terrain and buildings hand over: magma with the opaque world, and water
//! on its rung.

use std::ops::Range;

use benilla_frame::codes::{FogKind, LiquidLook, NONE, Space};
use benilla_frame::layout::{Chosen, LiquidRecord, LiquidVertex, rows};
use benilla_frame::{Blend, Cull, Depth, Pipeline, Program, Wrap};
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
use crate::queue::DrawItem;
use crate::resources::{IndexPattern, MeshOffsets};

const CELL: f32 = CELL_SIZE as f32;

/// A liquid's vertices. Water's texture moves `uv_per_cell` across a cell.
pub(crate) fn vertices(liquid: &Liquid, uv_per_cell: f32) -> Vec<LiquidVertex> {
    let vertex = |(point, at): (&benilla_scene::LiquidPoint, u32)| LiquidVertex {
        uv: if liquid.kind.is_opaque() {
            point.uv
        } else {
            liquid.place(at).as_vec2() * uv_per_cell
        },
        height: point.height,
        ramp: liquid.kind.ramp_coordinate(point.depth),
        depth: point.depth.into(),
        _pad: 0,
    };
    liquid.points.iter().zip(0..).map(vertex).collect()
}

/// One liquid of a chunk in view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WetChunk {
    pub at: ChunkId,
    pub kind: LiquidKind,
    /// The place of its first vertex.
    pub vertices: u32,
    pub pattern: IndexPattern,
    pub lights: Chosen,
}

#[derive(Debug)]
enum LiquidIndices {
    Shared(IndexPattern),
    Own(Range<u32>),
}

#[derive(Debug)]
struct VisibleLiquid {
    /// Its place in the water pass, then what it can be batched by, then where it is.
    order: (Offset, LiquidKind, u64, u64),
    triangles: LiquidIndices,
    record: LiquidRecord,
}

#[derive(Debug, Default)]
pub(crate) struct LiquidPainter {
    seen: Vec<VisibleLiquid>,
    stand_ins: FxHashMap<(LiquidKind, u32), Texture>,
}

impl LiquidPainter {
    pub fn add_chunk(&mut self, context: &FrameContext, wet: &WetChunk) {
        let WetChunk { at, kind, vertices, pattern, lights } = *wet;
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
            vertices,
            stride: water::VERTICES_PER_SIDE,
            fog: FogKind::Scene as u32,
            ..LiquidRecord::default()
        };
        let cells = if let IndexPattern::Wet(cells) = pattern { cells } else { 0 };
        let order = (offset, kind, cells, u64::from(at.row()) << 32 | u64::from(at.column()));
        self.seen.push(VisibleLiquid { order, triangles: LiquidIndices::Shared(pattern), record });
    }

    /// Adds the pool of group `index` of a site.
    pub fn add_pool(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        placed: &PlacedBuilding,
        index: usize,
        pool: &Pool,
    ) {
        let (liquid, groups) = (&pool.liquid, &placed.building.desc().groups);
        let part = (placed.building.data(), groups.len() + index);
        let mesh: MeshOffsets = builder.resources.mesh(&mut builder.recorder, part, || {
            (vertices(liquid, 1.0), liquid.triangles().flatten().collect::<Vec<_>>())
        });
        let (look, fog) = match groups[index].interior {
            true => (LiquidLook::Interior, FogKind::Interior),
            false => (LiquidLook::Exterior, FogKind::Scene),
        };
        let grid = Affine3A::from_translation(pool.corner.extend(0.0))
            * Affine3A::from_scale(Vec3::new(CELL, CELL, 1.0));
        let record = LiquidRecord {
            transform: rows(context.relative(placed.transform) * grid),
            lights: [NONE; 3],
            look: if liquid.kind.is_opaque() { LiquidLook::Opaque } else { look } as u32,
            color: pool.color.to_vec3(),
            flow: if pool.flows { water::flow(context.time_ms()) } else { 0.0 },
            vertices: mesh.vertices,
            stride: liquid.stride(),
            fog: fog as u32,
            ..LiquidRecord::default()
        };
        let indices = 0..6 * liquid.wet.iter().filter(|&&wet| wet).count() as u32;
        let order = (Offset::WMO_LIQUID, liquid.kind, placed.rank.into(), index as u64);
        self.seen.push(VisibleLiquid {
            order,
            triangles: LiquidIndices::Own(mesh.elements(&indices)),
            record,
        });
    }

    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.seen.sort_unstable_by_key(|seen| seen.order);
        let frame = water::frame_number(context.time_ms()) - 1;
        for run in self.seen.chunk_by(|a, b| (a.order.0, a.order.1) == (b.order.0, b.order.1)) {
            let (offset, kind, ..) = run[0].order;
            let frames = &context.scene.art.liquids[kind as usize];
            let texture =
                frames.get(frame as usize * frames.len() / FRAMES as usize).unwrap_or_else(|| {
                    self.stand_ins.entry((kind, frame)).or_insert_with(|| art::liquid(kind, frame))
                });
            let material =
                Some(builder.material(texture, [Wrap::Repeat; 2], context.view.anisotropy));
            let (blend, depth) = match kind.is_opaque() {
                true => (Blend::Replace, Depth::SOLID),
                false => (Blend::Alpha, Depth::TEST),
            };
            let pipeline = Pipeline { program: Program::Liquid, blend, depth, cull: Cull::None };
            for seen in run {
                let FrameBuilder { recorder, resources, stream, queue, frame, .. } = builder;
                let elements = match &seen.triangles {
                    LiquidIndices::Shared(pattern) => resources.pattern(recorder, *pattern, *frame),
                    LiquidIndices::Own(elements) => elements.clone(),
                };
                let place = stream.push(&seen.record);
                let (space, instances) = (Space::World, place..place + 1);
                let item =
                    DrawItem { pipeline, material, space, indexed: Some(0), elements, instances };
                match kind.is_opaque() {
                    true => queue.solid(item),
                    false => queue.ladder(SortKey::new(Rung::Water, 0.0, offset, 0), item),
                }
            }
        }
        self.seen.clear();
    }
}
