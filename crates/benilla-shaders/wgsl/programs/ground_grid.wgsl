// Lines on the ground: the edges of its triangles, or the borders of its chunks or tiles.
//#import programs/ground programs/wire
//#program ground_grid

struct GridRecord {
    chunk: ChunkRecord,
    offset: vec2f,
    spacing: f32,
    diagonals: u32,
    color: u32,
    half_width: f32,
}

@group(0) @binding(6) var<storage> grids: array<GridRecord>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // The position in cells, (east, south) from the chunk's corner.
    @location(0) cells: vec2f,
    @location(1) @interpolate(perspective, centroid) depth: f32,
    @location(2) @interpolate(flat) grid: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let chunk = grids[instance].chunk;
    let position = ground_position(chunk.corner, index, 1u, vertices[chunk.vertices + index].height);
    let cells = vec2f(terrain_vertex_half_cells(index)) * 0.5;
    return Varyings(wire_clip(position), cells, depth_of(position), instance);
}

// The distance in pixels to the nearest line on which `value` is a multiple of `spacing`.
fn pixels_to_line(value: f32, slope: vec2f, spacing: f32) -> f32 {
    return abs(wire_pixels(value - spacing * floor(value / spacing + 0.5), slope));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let slopes = transpose(mat2x2(dpdxCoarse(in.cells), dpdyCoarse(in.cells)));
    let grid = grids[in.grid];
    let at = in.cells + grid.offset;
    var pixels = min(pixels_to_line(at.x, slopes[0], grid.spacing), pixels_to_line(at.y, slopes[1], grid.spacing));
    if grid.diagonals != 0u {
        pixels = min(pixels, pixels_to_line(at.x + at.y, slopes[0] + slopes[1], grid.spacing));
        pixels = min(pixels, pixels_to_line(at.x - at.y, slopes[0] - slopes[1], grid.spacing));
    }
    if pixels >= grid.half_width {
        discard;
    }
    return wire_color(grid.color, in.depth);
}
