//#import formulas/light

// The colour and alpha of water by its depth, in bytes.
struct Ramp {
    shallow: vec4u,
    deep: vec4u,
    // Whether the last row is darker and opaque.
    ocean: bool,
}

// The ramp between two words of RGBA bytes, red lowest.
fn water_ramp(shallow: u32, deep: u32, ocean: bool) -> Ramp {
    let shifts = vec4(0u, 8u, 16u, 24u);
    return Ramp((vec4(shallow) >> shifts) & vec4(255u), (vec4(deep) >> shifts) & vec4(255u), ocean);
}

// One row, in bytes. Rows past the last count as the last.
fn water_ramp_row(ramp: Ramp, index: u32) -> vec4u {
    let row = min(index, WATER_RAMP_ROWS - 1u);
    let bytes = (ramp.shallow * (WATER_RAMP_ROWS - row) + ramp.deep * row) / WATER_RAMP_ROWS;
    let abyss = vec4(bytes.rgb * WATER_ABYSS_TENTHS / 10u, 255u);
    return select(bytes, abyss, ramp.ocean && row == WATER_RAMP_ROWS - 1u);
}

// The rows, filtered linearly, at a coordinate from 0 to 1.
fn water_ramp_sample(ramp: Ramp, coordinate: f32) -> vec4f {
    let at = max(f32(WATER_RAMP_ROWS) * saturate(coordinate) - 0.5, 0.0);
    let row = u32(at);
    return mix(vec4f(water_ramp_row(ramp, row)), vec4f(water_ramp_row(ramp, row + 1u)), at - f32(row)) / 255.0;
}

// The alpha byte of a vertex of a building's water, from its depth byte and the river's ramp.
fn water_wmo_alpha(ramp: Ramp, depth: u32) -> u32 {
    return (ramp.shallow.a * (256u - depth) + ramp.deep.a * depth) >> 8u;
}

// A pixel of terrain water before fog. `glint` is `light_sheen` with WATER_SHININESS.
fn water_shade(texel: vec4f, ramp: vec4f, primary: vec3f, glint: vec3f) -> vec4f {
    return vec4(saturate(primary * ramp.rgb + texel.rgb + (glint + WATER_RIPPLE_FLOOR) * texel.a), ramp.a);
}

// The colour of the water of an exterior group, from the river's deep colour.
fn water_exterior_color(sun: Sun, deep: vec3f) -> vec3f {
    return saturate(deep * light_sun(sun, vec3(0.0, 0.0, 1.0)));
}

// A pixel of an exterior group's water before fog.
fn water_shade_exterior(texel: vec4f, color: vec4f, glint: vec3f) -> vec4f {
    return vec4(saturate(color.rgb + texel.rgb + glint * texel.a), color.a);
}

// A pixel of a room's water before fog.
fn water_shade_interior(texel: vec4f, color: vec4f) -> vec4f {
    return min(color + texel, vec4(1.0));
}
