//! The liquids of a tile's chunks.

use benilla_math::{grid::CELLS_PER_CHUNK, water};
use benilla_scene::{Liquid, LiquidKind, LiquidPoint};

use crate::{
    Result,
    convert::numbers::is_coordinate,
    formats::{
        adt::{Mcnk, records::McnkLiquid},
        records::StoredLiquidVertex,
    },
};

/// One liquid for each kind that has a cell in a block of MCLQ.
pub(super) fn liquids(mcnk: &Mcnk) -> Result<Vec<Liquid>> {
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
