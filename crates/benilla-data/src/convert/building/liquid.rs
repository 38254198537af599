//! The liquid of a WMO's group.

use benilla_math::{color::Rgb8, grid::CELL_SIZE, water};
use benilla_scene::{Liquid, LiquidKind, LiquidPoint, Pool};
use glam::{IVec3, UVec2, Vec2};
use rustc_hash::FxHashSet;

use crate::{
    Result,
    convert::numbers::checked_position,
    formats::{
        records::StoredLiquidVertex,
        wmo::{WmoGroup, WmoLiquid, WmoRoot},
    },
};

/// The cells that two groups have and one of them has drawn, by their position in the building.
#[derive(Default)]
pub(super) struct SharedCells(FxHashSet<IVec3>);

/// The pool of a group, or `None` if no cell is wet.
pub(super) fn pool(
    group: &WmoGroup,
    root: &WmoRoot,
    shared: &mut SharedCells,
) -> Result<Option<Pool>> {
    let Some(WmoLiquid { chunk, header, vertices, cells }) = group.liquid()? else {
        return Ok(None);
    };
    let with_kind = |&cell: &u8| Some((cell, LiquidKind::of_wmo_cell(cell)?));
    let Some((first_wet_cell, kind)) = cells.iter().find_map(with_kind) else { return Ok(None) };
    let mut liquid = Liquid {
        kind,
        cells: header.cell_counts,
        points: vertices.iter().map(point).collect(),
        wet: cells.iter().map(|&cell| LiquidKind::of_wmo_cell(cell).is_some()).collect(),
    };
    liquid.check().map_err(|error| chunk.damaged(error))?;

    // The corner's height is unused: every vertex has its own.
    let corner = checked_position(header.corner.with_z(0.0), chunk)?.truncate();
    shared.dry_repeated_cells(&mut liquid, corner, cells);
    let material = root.materials().get(header.material.into());
    let color = material.map_or(Rgb8::BLACK, |material| material.second_color.rgb());
    Ok(Some(Pool { liquid, corner, color, flows: water::wmo_cell_flows(first_wet_cell) }))
}

fn point(vertex: StoredLiquidVertex) -> LiquidPoint {
    let uv = water::wmo_magma_uv(vertex.uv());
    LiquidPoint { height: vertex.height, depth: vertex.depth(), uv }
}

impl SharedCells {
    /// Dries each cell that another group has drawn, so that it is not blended twice.
    fn dry_repeated_cells(&mut self, liquid: &mut Liquid, corner: Vec2, cells: &[u8]) {
        let columns = liquid.cells[0];
        for (index, cell) in cells.iter().enumerate() {
            if liquid.wet[index] && cell & WmoLiquid::CELL_IN_TWO_GROUPS != 0 {
                let in_grid = UVec2::new(index as u32 % columns, index as u32 / columns);
                // A row has one more point than it has cells.
                let height = liquid.points[index + in_grid.y as usize].height;
                let position = (corner / CELL_SIZE as f32 + in_grid.as_vec2()).extend(height);
                liquid.wet[index] = self.0.insert(position.round().as_ivec3());
            }
        }
    }
}
