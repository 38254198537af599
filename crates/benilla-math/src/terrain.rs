//! A chunk's mesh, its weight and shadow maps, and the colour of its pixels.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use crate::color::{Rgb8, sat, sat3};
use crate::grid::{CELL_SIZE, CELLS_PER_CHUNK};
use crate::light::unit;

/// Vertices in a chunk: alternating rows of 9 outer and 8 inner ones.
pub const VERTICES: usize = 145;
/// Triangles in a chunk with no holes.
pub const TRIANGLES: usize = 256;
/// Vertices in one outer row and the inner row that follows it.
pub const ROW_STRIDE: u32 = 2 * CELLS_PER_CHUNK + 1;
/// The most texture layers that a chunk has.
pub const MAX_LAYERS: usize = 4;
/// Texels along one side of a weight or shadow map.
pub const MAP_SIZE: usize = 64;
/// How often a layer's texture repeats across a chunk.
pub const TILING: f32 = 8.0;
/// The share of its light that shadowed ground keeps.
pub const SHADOW_LIGHT: f32 = 0.7;
/// The byte of a vertex colour that changes nothing.
pub const NEUTRAL_COLOR: u8 = 127;

/// Where vertex `index` lies, in half-cells from the chunk's corner: (east, south), from 0 to 16.
///
/// These are integers so that neighbours can build the vertices they share from equal numbers.
#[inline]
pub const fn vertex_half_cells(index: u32) -> UVec2 {
    let row = index / ROW_STRIDE;
    let column = index % ROW_STRIDE;
    if column <= CELLS_PER_CHUNK {
        UVec2::new(2 * column, 2 * row)
    } else {
        UVec2::new(2 * column - ROW_STRIDE, 2 * row + 1)
    }
}

/// The (x, y) that lies so many half-cells (east, south) of the cell corner `from`.
///
/// Chunks that share a vertex pass the same integers, and so agree on it exactly.
#[inline]
pub fn half_cell_point(from: Vec2, half_cells: IVec2) -> Vec2 {
    from - Vec2::new(half_cells.y as f32, half_cells.x as f32) * (0.5 * CELL_SIZE as f32)
}

/// The map coordinates of vertex `index`, which [`ChunkId::point`](crate::grid::ChunkId::point)
/// turns into a position.
#[inline]
pub fn vertex_uv(index: u32) -> Vec2 {
    vertex_half_cells(index).as_vec2() / (2 * CELLS_PER_CHUNK) as f32
}

/// The four triangles of a cell, counter-clockwise from above: west, south, east, north.
///
/// ```
/// let cell = benilla_math::terrain::cell_triangles(0, 0);
/// assert_eq!(cell, [[9, 0, 17], [9, 17, 18], [9, 18, 1], [9, 1, 0]]);
/// ```
#[inline]
pub const fn cell_triangles(row: u32, column: u32) -> [[u16; 3]; 4] {
    let north = (ROW_STRIDE * row + column) as u16;
    let south = north + ROW_STRIDE as u16;
    let middle = north + CELLS_PER_CHUNK as u16 + 1;
    [
        [middle, north, south],
        [middle, south, south + 1],
        [middle, south + 1, north + 1],
        [middle, north + 1, north],
    ]
}

/// A chunk's hole mask: each bit drops a block of 2 × 2 cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holes(pub u16);

impl Holes {
    /// No holes.
    pub const NONE: Self = Self(0);

    /// Whether the cell is dropped. Rows and columns run from 0 to 7.
    #[inline]
    pub const fn contains(self, row: u32, column: u32) -> bool {
        (self.0 as u32).unbounded_shr(4 * (row >> 1) + (column >> 1)) & 1 == 1
    }
}

/// The triangles of a chunk, cell by cell.
pub fn triangles(holes: Holes) -> impl Iterator<Item = [u16; 3]> + Clone {
    (0..CELLS_PER_CHUNK * CELLS_PER_CHUNK)
        .map(|cell| (cell / CELLS_PER_CHUNK, cell % CELLS_PER_CHUNK))
        .filter(move |&(row, column)| !holes.contains(row, column))
        .flat_map(|(row, column)| cell_triangles(row, column))
}

/// A point on one of a chunk's triangles.
struct TrianglePoint {
    /// The cell's middle vertex, and then the two on its edge.
    triangle: [u16; 3],
    /// From 0 at the cell's middle to 1 on its edge.
    outward: f32,
    /// From −1 at the triangle's second vertex to 1 at its third.
    along: f32,
}

/// Finds the triangle at map coordinates `uv`, which are clamped to the chunk.
#[inline]
fn locate(uv: Vec2) -> TrianglePoint {
    let cells = Vec2::new(sat(uv.x), sat(uv.y)) * CELLS_PER_CHUNK as f32;
    let cell = cells.as_uvec2().min(UVec2::splat(CELLS_PER_CHUNK - 1));
    // From the cell's middle, with its corners at ±1.
    let Vec2 { x: east, y: south } = (cells - cell.as_vec2()) * 2.0 - 1.0;
    let (side, outward, along) = match (east.abs() > south.abs(), east > 0.0, south > 0.0) {
        (true, false, _) => (0, -east, south),
        (false, _, true) => (1, south, east),
        (true, true, _) => (2, east, -south),
        (false, _, false) => (3, -south, -east),
    };
    TrianglePoint { triangle: cell_triangles(cell.y, cell.x)[side], outward, along }
}

/// The unit normal of the triangle at map coordinates `uv`, which are clamped to the chunk.
pub fn face_normal_at(heights: &[f32; VERTICES], uv: Vec2) -> Vec3 {
    let [middle, first, second] = locate(uv).triangle.map(|vertex| {
        let half_cells = vertex_half_cells(vertex.into()).as_ivec2();
        half_cell_point(Vec2::ZERO, half_cells).extend(heights[usize::from(vertex)])
    });
    unit((first - middle).cross(second - middle))
}

/// The height of the mesh at map coordinates `uv`, which are clamped to the chunk.
pub fn height_at(heights: &[f32; VERTICES], uv: Vec2) -> f32 {
    let TrianglePoint { triangle, outward, along } = locate(uv);
    let [middle, first, second] = triangle.map(|vertex| heights[usize::from(vertex)]);
    middle
        + (first - middle) * (outward - along) * 0.5
        + (second - middle) * (outward + along) * 0.5
}

/// The unit normal stored as three signed bytes: world x, y, z.
#[inline]
pub fn normal(bytes: [i8; 3]) -> Vec3 {
    unit(Vec3::from_array(bytes.map(f32::from)))
}

/// What a vertex's MCCV colour multiplies its clamped light by. The product is not clamped again.
///
/// ```
/// use benilla_math::{color::Rgb8, glam::vec3, terrain};
///
/// assert_eq!(terrain::color_factor(Rgb8::new(254, 127, 0)), vec3(2.0, 1.0, 0.0));
/// ```
#[inline]
pub fn color_factor(color: Rgb8) -> Vec3 {
    Vec3::from_array([color.r, color.g, color.b].map(f32::from)) / f32::from(NEUTRAL_COLOR)
}

/// The two weights in a byte of a 4-bit map, in texel order. A nibble of 15 gives full cover.
///
/// ```
/// assert_eq!(benilla_math::terrain::nibble_weights(0x3C), [204, 51]);
/// ```
#[inline]
pub const fn nibble_weights(byte: u8) -> [u8; 2] {
    [(byte & 15) * 17, (byte >> 4) * 17]
}

/// Whether a texel of an MCSH bit map is in shadow. Rows and columns past 63 count as 63.
#[inline]
pub fn is_shadowed(bits: &[u8; MAP_SIZE * MAP_SIZE / 8], row: usize, column: usize) -> bool {
    let texel = row.min(MAP_SIZE - 1) * MAP_SIZE + column.min(MAP_SIZE - 1);
    bits[texel / 8] >> (texel % 8) & 1 == 1
}

/// Fills the last column and row of a map, which most files leave as junk, from their neighbours.
pub fn fix_edges<T: Copy>(map: &mut [T; MAP_SIZE * MAP_SIZE]) {
    const LAST: usize = MAP_SIZE - 1;
    for row in map.chunks_exact_mut(MAP_SIZE) {
        row[LAST] = row[LAST - 1];
    }
    map.copy_within((LAST - 1) * MAP_SIZE..LAST * MAP_SIZE, LAST * MAP_SIZE);
}

/// Turns the weights of a sum, as 8-bit maps hold them, into those of the chain that [`splat`] takes.
#[inline]
pub fn chain_weights(sum: Vec3) -> Vec3 {
    let share = |weight: f32, left: f32| if left > 0.0 { sat(weight / left) } else { 0.0 };
    Vec3::new(share(sum.x, 1.0 - sum.y - sum.z), share(sum.y, 1.0 - sum.z), sat(sum.z))
}

/// How far a layer's texture coordinates have scrolled after `seconds`, from 0 to 1 on each axis.
///
/// `flags` are the layer's MCLY flags. The reading is unconfirmed: direction 0 is +v, each step
/// turns 45° towards +u, and the speed is one repeat in as many seconds as the divisor.
pub fn layer_scroll(flags: u32, seconds: f64) -> Vec2 {
    const DIVISORS: [f64; 8] = [64.0, 48.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0];
    const STEPS: [f64; 8] = [0.0, 1.0, 1.0, 1.0, 0.0, -1.0, -1.0, -1.0];
    if flags & 0x40 == 0 {
        return Vec2::ZERO;
    }
    let travelled = seconds / DIVISORS[(flags >> 3 & 7) as usize];
    let along = |direction: u32| {
        let offset = STEPS[(direction & 7) as usize] * travelled;
        (offset - libm::floor(offset)) as f32
    };
    Vec2::new(along(flags & 7), along((flags & 7) + 2))
}

/// Keeps `uv` half a texel inside a weight or shadow map. Wrapping would show a seam at every border.
#[inline]
pub fn clamp_map_uv(uv: Vec2) -> Vec2 {
    let inset = 0.5 / MAP_SIZE as f32;
    uv.clamp(Vec2::splat(inset), Vec2::splat(1.0 - inset))
}

/// Lays one more layer over those below it. Alpha, the sheen mask, mixes like the colour.
#[inline]
pub fn add_layer(below: Vec4, layer: Vec4, weight: f32) -> Vec4 {
    below.lerp(layer, weight)
}

/// The texel of four layers, each of the upper three laid over the rest by its weight.
#[inline]
pub fn splat(layers: [Vec4; MAX_LAYERS], weights: Vec3) -> Vec4 {
    let [base, first, second, third] = layers;
    add_layer(add_layer(add_layer(base, first, weights.x), second, weights.y), third, weights.z)
}

/// A terrain pixel before fog, from the interpolated `primary` and `sheen` of its vertices.
///
/// `lit` is 1 minus the shadow map. Shadow dims the colour, and removes the sheen altogether.
#[inline]
pub fn shade(texel: Vec4, primary: Vec3, sheen: Vec3, lit: f32) -> Vec3 {
    let light = SHADOW_LIGHT + (1.0 - SHADOW_LIGHT) * lit;
    sat3(texel.truncate() * primary * light + sheen * (texel.w * lit))
}
