//! The liquids of a tile's chunks.

use benilla_math::{grid::CELLS_PER_CHUNK, water};
use benilla_scene::{Liquid, LiquidKind, LiquidPoint};

use crate::{
    Result,
    convert::numbers::is_coordinate,
    formats::{
        adt::{Adt, LiquidLayer, Mcnk, records::McnkLiquid},
        records::StoredLiquidVertex,
    },
};

/// The liquids in MH2O of the chunk with this number, or `None` if it has no layers there.
///
/// A layer that cannot be read is noted in [`Adt::flaws`], and left out.
pub(super) fn layer_liquids(adt: &Adt, number: usize) -> Option<Vec<Liquid>> {
    let records = adt.flaws.note(adt.water.layer_records(number))?;
    if records.is_empty() {
        return None;
    }
    let mut liquids = Vec::with_capacity(records.len());
    for index in 0..records.len() {
        let liquid = adt.water.layer(&records, index).and_then(|layer| layer_liquid(&layer));
        liquids.extend(adt.flaws.note(liquid).filter(|liquid| liquid.wet.contains(&true)));
    }
    Some(liquids)
}

/// A layer of MH2O as a liquid over the whole chunk, which is dry outside the layer's rectangle.
fn layer_liquid(layer: &LiquidLayer) -> Result<Liquid> {
    let record = &layer.record;
    let kind = LiquidKind::of_layer_type(record.liquid_type);
    let mut liquid = Liquid::level(kind, record.min_height, water::DEFAULT_DEPTH);
    let first_row = usize::from(record.first_row);
    let first_column = usize::from(record.first_column);
    let rows = usize::from(record.height);
    let columns = usize::from(record.width);

    liquid.wet.fill(false);
    for row in 0..rows {
        for column in 0..columns {
            let cell = (first_row + row) * CELLS_PER_CHUNK as usize + first_column + column;
            liquid.wet[cell] = layer.is_wet(row, column);
        }
    }

    let stride = liquid.stride() as usize;
    for row in 0..=rows {
        for column in 0..=columns {
            let stored = row * (columns + 1) + column;
            let point = &mut liquid.points[(first_row + row) * stride + first_column + column];
            let height = layer.heights.get(stored).filter(|&height| is_coordinate(height));
            point.height = height.unwrap_or(point.height);
            point.depth = layer.depths.get(stored).unwrap_or(point.depth);
            point.uv = layer.uvs.get(stored).map_or(point.uv, water::terrain_magma_uv);
        }
    }
    liquid.check().map_err(|error| layer.place.damaged(error))?;
    Ok(liquid)
}

/// One liquid for each kind that has a cell in a block of MCLQ.
pub(super) fn block_liquids(mcnk: &Mcnk) -> Result<Vec<Liquid>> {
    let blocks = mcnk.liquids()?;
    let mut liquids = Vec::new();
    for block in blocks.iter() {
        let cells = block.cells.map(LiquidKind::of_terrain_cell);
        for kind in LiquidKind::ALL.into_iter().filter(|&kind| cells.contains(&Some(kind))) {
            let liquid = Liquid {
                kind,
                cells: [CELLS_PER_CHUNK; 2],
                points: block.vertices.iter().map(|vertex| point(&block, vertex)).collect(),
                wet: cells.map(|cell| cell == Some(kind)).into(),
            };
            liquid.check().map_err(|error| blocks.span.damaged(error))?;
            liquids.push(liquid);
        }
    }
    Ok(liquids)
}

fn point(block: &McnkLiquid, vertex: &StoredLiquidVertex) -> LiquidPoint {
    LiquidPoint {
        // A vertex with no height of its own holds the largest float.
        height: if is_coordinate(vertex.height) { vertex.height } else { block.min_height },
        depth: vertex.depth(),
        uv: water::terrain_magma_uv(vertex.uv()),
    }
}
