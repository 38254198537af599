//! MLIQ: the liquid of a group.

use benilla_math::{color::Rgb8, grid::CELL_SIZE, water};
use benilla_scene::{Liquid, LiquidKind, LiquidPoint, Pool};
use glam::{IVec3, UVec2, Vec2};
use rustc_hash::FxHashSet;

use super::Root;
use crate::{
    Result,
    formats::span::{Fields, Span},
};

const HEADER: usize = 30;
const IN_TWO_GROUPS: u8 = 0x80;

/// The cells of two groups that one of them has drawn already, by their place in the building.
#[derive(Default)]
pub(crate) struct SharedCells(FxHashSet<IVec3>);

/// `None` if no cell is wet.
pub(super) fn pool(chunk: Span, root: &Root, shared: &mut SharedCells) -> Result<Option<Pool>> {
    if chunk.bytes.is_empty() {
        return Ok(None);
    }
    let header = chunk.record::<HEADER>("the liquid's header", 0)?;
    let area = |offset: usize| header.long(offset).saturating_mul(header.long(offset + 4));
    let vertices = chunk.part("the liquid's vertices", HEADER, area(0).saturating_mul(8))?;
    let cells = chunk.part("the liquid's cells", HEADER + vertices.bytes.len(), area(8))?.bytes;
    let wet = |cell: &u8| Some((*cell, LiquidKind::of_wmo_cell(*cell)?));
    let Some((first, kind)) = cells.iter().find_map(wet) else { return Ok(None) };

    let point = |vertex: &[u8; 8]| LiquidPoint {
        height: vertex.at(4),
        depth: vertex[0],
        uv: water::wmo_magma_uv(vertex.at(0)),
    };
    let mut liquid = Liquid {
        kind,
        cells: header.at(8),
        points: vertices.records().iter().map(point).collect(),
        wet: cells.iter().map(|cell| wet(cell).is_some()).collect(),
    };
    liquid.check().map_err(|error| chunk.damaged(error))?;

    // The corner's height is unused: every vertex has its own.
    let corner = chunk.position(header.at::<Vec2>(16).extend(0.0))?.truncate();
    let columns = liquid.cells[0];
    for ((wet, cell), index) in liquid.wet.iter_mut().zip(cells).zip(0_u32..) {
        if *wet && cell & IN_TWO_GROUPS != 0 {
            let at = UVec2::new(index % columns, index / columns);
            let height = liquid.points[(index + at.y) as usize].height;
            let place = (corner / CELL_SIZE as f32 + at.as_vec2()).extend(height);
            *wet = shared.0.insert(place.round().as_ivec3());
        }
    }
    let material = root.nth::<64>(b"MOMT", header.short(28));
    let color = material.map_or(Rgb8::BLACK, |material| material.color(28));
    Ok(Some(Pool { liquid, corner, color, flows: water::wmo_cell_flows(first) }))
}
