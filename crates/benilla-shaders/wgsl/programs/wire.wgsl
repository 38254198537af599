// What the wireframes and the grids share. Each draws a surface again, and keeps only the pixels that
// are near a line on it. Such a line never sinks into its surface, as one made of quads would.
//#import programs/world

// The clip position of a point, pulled towards the eye so that a line wins against its surface.
fn wire_clip(position: vec3f) -> vec4f {
    return to_clip(CODES_WORLD, position) + vec4(0.0, 0.0, CODES_WIRE_BIAS * camera.bias_scale, 0.0);
}

// The signed distance in pixels to the line on which `value` is 0. `slope` is how `value` changes
// to the right and downwards.
fn wire_pixels(value: f32, slope: vec2f) -> f32 {
    return (value + dot(slope, CODES_WIRE_NUDGE)) / max(length(slope), 1e-12);
}

// The colour of a line at `depth`. Its alpha falls as the fog thickens.
fn wire_color(color: u32, depth: f32) -> vec4f {
    let rgba = unpack4x8unorm(color);
    return vec4(rgba.rgb, rgba.a * fog_visibility(environment.fogs[CODES_SCENE_FOG], depth));
}
