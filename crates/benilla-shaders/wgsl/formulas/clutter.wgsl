// A vertex of a tuft's model, as an offset from the tuft's foot. `facing` is the cosine and the
// sine of the tuft's turn.
fn clutter_vertex_offset(vertex: vec3f, facing: vec2f, scale: f32) -> vec3f {
    let turned = facing * vertex.x + vec2(-facing.y, facing.x) * vertex.y;
    return vec3(turned, vertex.z) * scale;
}

// The colour of a tuft's vertex. `lit` is 0 in the terrain's shadow, and else 1.
fn clutter_vertex_color(light: vec3f, lit: f32) -> vec3f {
    return saturate(light * (CLUTTER_SHADOW_LIGHT + (1.0 - CLUTTER_SHADOW_LIGHT) * lit));
}

// The factor on a texel's alpha at `depth` yards along the view axis.
fn clutter_fade(depth: f32) -> f32 {
    let byte = CLUTTER_FADE_FIRST_BYTE - CLUTTER_FADE_SLOPE * (depth - CLUTTER_FADE_START);
    return clamp(byte, 0.0, CLUTTER_FADE_MAX_BYTE) / 255.0;
}
