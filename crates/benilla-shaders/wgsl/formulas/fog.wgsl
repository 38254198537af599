// Fog that thickens evenly between two depths along the view axis.
struct Fog {
    color: vec3f,
    start: f32,
    end: f32,
}

// How much of a surface `depth` yards ahead still shows.
fn fog_visibility(fog: Fog, depth: f32) -> f32 {
    return saturate((fog.end - depth) / max(fog.end - fog.start, FOG_MIN_DEPTH));
}

fn fog_apply(fog: Fog, color: vec3f, depth: f32) -> vec3f {
    return mix(fog.color, color, fog_visibility(fog, depth));
}

fn fog_is_past_far_clip(depth: f32, far_clip: f32) -> bool {
    return depth > far_clip;
}
