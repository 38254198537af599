//#import formulas/grid formulas/light

// Where vertex `index` lies, in half-cells from the chunk's corner: (east, south), from 0 to 16.
fn terrain_vertex_half_cells(index: u32) -> vec2u {
    let row = index / TERRAIN_ROW_STRIDE;
    let column = index - row * TERRAIN_ROW_STRIDE;
    let inner = u32(column > GRID_CELLS_PER_CHUNK);
    return vec2(2u * column - inner * TERRAIN_ROW_STRIDE, 2u * row + inner);
}

// The map coordinates of vertex `index`.
fn terrain_vertex_uv(index: u32) -> vec2f {
    return vec2f(terrain_vertex_half_cells(index)) / f32(2u * GRID_CELLS_PER_CHUNK);
}

// The unit normal in the low three bytes of a word: signed world x, y, z.
fn terrain_normal(bytes: u32) -> vec3f {
    return light_unit(vec3f((vec3(i32(bytes)) << vec3(24u, 16u, 8u)) >> vec3(24u)));
}

// What the MCCV colour in the low three bytes of a word, red lowest, multiplies a vertex's light by.
fn terrain_color_factor(bytes: u32) -> vec3f {
    return vec3f((vec3(bytes) >> vec3(0u, 8u, 16u)) & vec3(255u)) / f32(TERRAIN_NEUTRAL_COLOR);
}

// Keeps `uv` half a texel inside a weight or shadow map.
fn terrain_clamp_map_uv(uv: vec2f) -> vec2f {
    let inset = 0.5 / f32(TERRAIN_MAP_SIZE);
    return clamp(uv, vec2(inset), vec2(1.0 - inset));
}

// Lays one more layer over those below it. Alpha, the sheen mask, mixes like the colour.
fn terrain_add_layer(below: vec4f, layer: vec4f, weight: f32) -> vec4f {
    return mix(below, layer, weight);
}

fn terrain_splat(base: vec4f, first: vec4f, second: vec4f, third: vec4f, weights: vec3f) -> vec4f {
    let two = terrain_add_layer(base, first, weights.x);
    return terrain_add_layer(terrain_add_layer(two, second, weights.y), third, weights.z);
}

// A pixel before fog. `lit` is 1 minus the shadow map.
fn terrain_shade(texel: vec4f, primary: vec3f, sheen: vec3f, lit: f32) -> vec3f {
    let light = TERRAIN_SHADOW_LIGHT + (1.0 - TERRAIN_SHADOW_LIGHT) * lit;
    return saturate(texel.rgb * primary * light + sheen * (texel.a * lit));
}
