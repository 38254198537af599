// Ground in flat fog colour: chunks past the end of the fog, and the horizon.
//#import programs/ground
//#program silhouette

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
) -> @builtin(position) @invariant vec4f {
    let chunk = chunks[instance];
    let scale = select(1u, CODES_HORIZON_SCALE, chunk.space == CODES_HORIZON);
    let height = vertices[chunk.vertices + index].height;
    return to_clip(chunk.space, ground_position(chunk.corner, index, scale, height));
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4(environment.fogs[CODES_SCENE_FOG].color, 1.0);
}
