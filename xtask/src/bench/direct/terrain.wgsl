// Terrain, drawn the obvious way. benilla's formula library comes in front of this file.

struct Globals {
    view_projection: mat4x4f,
    eye: vec3f,
    far_clip: f32,
    forward: vec3f,
    lights: u32,
    sun: Sun,
    fog: Fog,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var<storage> lights: array<PointLight>;
@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var repeating: sampler;
@group(0) @binding(4) var clamped: sampler;
@group(1) @binding(0) var weights: texture_2d_array<f32>;
@group(1) @binding(1) var shadows: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) primary: vec3f,
    @location(2) sheen: vec3f,
    @location(3) depth: f32,
    @location(4) @interpolate(flat) layers: vec4u,
    @location(5) @interpolate(flat) chunk: u32,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) anchor_and_reach: vec4f,
    @location(4) textures: vec4u,
    @location(5) chunk: u32,
) -> Varyings {
    var nearest: Nearest;
    for (var i = 0u; i < globals.lights; i++) {
        nearest = light_offer_to_chunk(nearest, anchor_and_reach.xyz, anchor_and_reach.w, i, lights[i]);
    }
    var points = vec3(0.0);
    for (var i = 0u; i < nearest.count; i++) {
        points += light_point(lights[nearest.indices[i]], position, normal);
    }
    let offset = position - globals.eye;
    return Varyings(
        globals.view_projection * vec4(offset, 1.0),
        uv,
        light_primary(globals.sun, normal, points),
        light_sheen(globals.sun, normal, light_unit(-offset), LIGHT_SHININESS),
        dot(offset, globals.forward),
        textures,
        chunk,
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let uv = in.uv * TERRAIN_TILING;
    let texel = terrain_splat(
        textureSample(layers, repeating, uv, in.layers.x),
        textureSample(layers, repeating, uv, in.layers.y),
        textureSample(layers, repeating, uv, in.layers.z),
        textureSample(layers, repeating, uv, in.layers.w),
        textureSample(weights, clamped, in.uv, in.chunk).rgb,
    );
    let lit = textureSample(shadows, clamped, in.uv, in.chunk).r;
    if fog_is_past_far_clip(in.depth, globals.far_clip) {
        discard;
    }
    return vec4(fog_apply(globals.fog, terrain_shade(texel, in.primary, in.sheen, lit), in.depth), 1.0);
}
