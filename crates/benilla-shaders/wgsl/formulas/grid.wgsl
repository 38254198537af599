// The centre of the chunk under a world coordinate, on either horizontal axis.
fn grid_chunk_center(coordinate: f32) -> f32 {
    return (floor(coordinate / GRID_CHUNK_SIZE) + 0.5) * GRID_CHUNK_SIZE;
}

// The point from which a chunk chooses its lights. Take it from a point well inside the chunk.
fn grid_anchor(inside: vec2f, lowest: f32, highest: f32) -> vec3f {
    return vec3(grid_chunk_center(inside.x), grid_chunk_center(inside.y), (lowest + highest) * 0.5);
}
