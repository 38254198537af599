// The vertices of chunks and of the horizon's patches.
//#import formulas/terrain programs/world

struct TerrainVertex {
    height: f32,
    bytes: u32,
}

struct ChunkRecord {
    corner: vec2i,
    vertices: u32,
    map: u32,
    lights: vec3u,
    space: u32,
    colors: u32,
    scroll: u32,
    sizes: u32,
    layer_flags: u32,
}

@group(0) @binding(4) var<storage> vertices: array<TerrainVertex>;
@group(0) @binding(5) var<storage> chunks: array<ChunkRecord>;

// A vertex's position is built from integers, so that the chunks which share a vertex agree on it exactly.
fn ground_position(corner: vec2i, index: u32, scale: u32, height: f32) -> vec3f {
    let half_cells = vec2f(corner + vec2i(terrain_vertex_half_cells(index) * scale));
    return vec3(camera.grid - half_cells.yx * (0.5 * GRID_CELL_SIZE), height - camera.origin.z);
}
