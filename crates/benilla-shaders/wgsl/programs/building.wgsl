// The batches of buildings. They take the sun, and no point lights.
//#import formulas/model formulas/wmo programs/material programs/world
//#program building KEYED=false
//#program building_keyed KEYED=true

struct BuildingVertex {
    position: vec3f,
    color: u32,
    normal: vec3f,
    @align(16) uv: vec2f,
}

struct BuildingRecord {
    transform: Rows,
    emissive: vec3f,
    surface: u32,
    window: u32,
    fog: u32,
    threshold: f32,
    mode: u32,
}

@group(0) @binding(4) var<storage> vertices: array<BuildingVertex>;
@group(0) @binding(5) var<storage> batches: array<BuildingRecord>;

struct Varyings {
    // Of two coplanar batches the later wins, so they must get exactly the same depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) lit: vec3f,
    @location(2) color: vec4f,
    @location(3) depth: f32,
    @location(4) @interpolate(flat) surface: u32,
    @location(5) @interpolate(flat) fog: u32,
    @location(6) @interpolate(flat) threshold: f32,
    @location(7) @interpolate(flat) mode: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let batch = batches[instance];
    let source = vertices[index];
    let position = model_point(batch.transform, source.position);
    let normal = model_normal(batch.transform, source.normal);
    let color = unpack4x8unorm(source.color);
    var sun = environment.sun;
    if batch.window != 0u {
        sun = wmo_window_sun(sun);
    }
    let light = light_sun(sun, normal);
    let lit = wmo_vertex(batch.surface, color.rgb, light, batch.emissive * environment.night_glow);
    let clip = to_clip(CODES_WORLD, position);
    return Varyings(clip, source.uv, lit, color, depth_of(position), batch.surface, batch.fog, batch.threshold, batch.mode);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sample_first(in.uv, camera.mip_bias);
    if KEYED {
        if !blend_passes_alpha_test(texel.a, in.threshold) {
            discard;
        }
    }
    let color = wmo_shade(in.surface, texel.rgb, in.lit, in.color);
    let alpha = select(1.0, texel.a, KEYED && in.mode > WMO_KEY);
    return vec4(fog_apply(environment.fogs[in.fog], color, in.depth), alpha);
}
