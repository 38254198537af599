// Tufts of ground clutter: lit as the ground under them is, and faded out with depth.
//#import formulas/blend formulas/clutter programs/material programs/world
//#program clutter

struct TuftRecord {
    position: vec3f,
    scale: f32,
    normal: vec3f,
    lit: f32,
    lights: vec3u,
    @align(16) facing: vec2f,
}

struct TuftVertex {
    position: vec3f,
    @align(16) uv: vec2f,
}

@group(0) @binding(4) var<storage> tufts: array<TuftRecord>;
@group(0) @binding(6) var<storage> vertices: array<TuftVertex>;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) color: vec3f,
    @location(2) @interpolate(perspective, centroid) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let tuft = tufts[instance];
    let source = vertices[index];
    let foot = tuft.position - camera.origin;
    let position = foot + clutter_vertex_offset(source.position, tuft.facing, tuft.scale);
    let light = light_sun(environment.sun, tuft.normal) + chosen_lights(tuft.lights, position, tuft.normal);
    let color = clutter_vertex_color(light, max(tuft.lit, camera.least_lit));
    return Varyings(to_clip(CODES_WORLD, position), source.uv, color, depth_of(position));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sample_first(in.uv, CLUTTER_MIP_BIAS);
    let alpha = texel.a * clutter_fade(in.depth);
    if !blend_passes_alpha_test(alpha, CLUTTER_ALPHA_THRESHOLD) {
        discard;
    }
    return vec4(fog_apply(environment.fogs[CODES_SCENE_FOG], texel.rgb * in.color, in.depth), alpha);
}
