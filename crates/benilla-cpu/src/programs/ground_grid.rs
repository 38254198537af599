//! Lines on the ground: the edges of its triangles, or the borders of its chunks or tiles.

use benilla_frame::layout::GridRecord;
use benilla_math::terrain::vertex_half_cells;
use glam::{Vec2, Vec4};

use super::world::WorldInputs;
use super::{ground, wire};
use crate::shader::{Flat, FragmentQuad, Shader, varyings};

pub struct GroundGridShader<'a>(pub WorldInputs<'a>);

varyings! {
    pub struct GridVaryings {
        /// The position in cells, (east, south) from the chunk's corner.
        cells: Vec2,
        depth: f32,
        grid: Flat<u32>,
    }
}

/// The distance in pixels to the nearest line on which `value` is a multiple of `spacing`.
fn pixels_to_line(value: f32, slope: Vec2, spacing: f32) -> f32 {
    wire::pixels(value - spacing * (value / spacing + 0.5).floor(), slope).abs()
}

impl Shader for GroundGridShader<'_> {
    type Varyings = GridVaryings;

    fn discards(&self) -> bool {
        true
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, GridVaryings) {
        let world = &self.0;
        let vertex =
            ground::vertices(world, &world.records::<GridRecord>(6)[instance as usize].chunk);
        move |index| {
            let (position, _) = vertex(index);
            let cells = vertex_half_cells(index).as_vec2() * 0.5;
            let depth = world.depth_of(position);
            (wire::clip(world, position), GridVaryings { cells, depth, grid: Flat(instance) })
        }
    }

    fn fragment(&self, quad: &FragmentQuad<GridVaryings>) -> impl Fn(GridVaryings) -> Option<Vec4> {
        let grid = &self.0.records::<GridRecord>(6)[quad.first().grid.0 as usize];
        let [east, south] = wire::slopes(quad.gradient(|at| at.cells));
        move |at| {
            let is_near =
                |value, slope| pixels_to_line(value, slope, grid.spacing) < grid.half_width;
            let Vec2 { x, y } = at.cells + grid.offset;
            let is_on_diagonal = || is_near(x + y, east + south) || is_near(x - y, east - south);
            let is_on_line =
                is_near(x, east) || is_near(y, south) || (grid.diagonals != 0 && is_on_diagonal());
            is_on_line.then(|| wire::color(&self.0, grid.color, at.depth))
        }
    }
}
