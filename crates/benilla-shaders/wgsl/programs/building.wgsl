// The batches of buildings. They take the sun, and no point lights.
//#import formulas/model formulas/wmo programs/mip programs/world
//#program building KEYED=false GLOSS=CODES_NONE
//#program building_keyed KEYED=true GLOSS=CODES_NONE
//#program building_specular KEYED=false GLOSS=WMO_SPECULAR
//#program building_specular_keyed KEYED=true GLOSS=WMO_SPECULAR
//#program building_environment KEYED=false GLOSS=WMO_ENVIRONMENT
//#program building_environment_keyed KEYED=true GLOSS=WMO_ENVIRONMENT
//#program building_metal KEYED=false GLOSS=WMO_ENVIRONMENT_METAL
//#program building_metal_keyed KEYED=true GLOSS=WMO_ENVIRONMENT_METAL

const HAS_ENVIRONMENT_MAP = (GLOSS == WMO_ENVIRONMENT) || (GLOSS == WMO_ENVIRONMENT_METAL);

struct BuildingVertex {
    position: vec3f,
    color: u32,
    normal: vec3f,
    night_glow: u32,
    uv: vec2f,
    material: u32,
    flags: u32,
}

struct BuildingRecord {
    transform: Rows,
    fog: u32,
    threshold: f32,
    mode: u32,
    tint: u32,
    highlighted: u32,
}

@group(0) @binding(4) var<storage> vertices: array<BuildingVertex>;
@group(0) @binding(5) var<storage> batches: array<BuildingRecord>;
@group(1) @binding(0) var textures: texture_2d_array<f32>;
@group(1) @binding(1) var texture_sampler: sampler;
@group(1) @binding(2) var environment_maps: texture_2d_array<f32>;
@group(1) @binding(3) var environment_sampler: sampler;

struct Varyings {
    // Of two coplanar batches the later wins, so they must get exactly the same depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) lit: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(perspective, centroid) depth: f32,
    // The vertex's `material` in bits 0 to 23, the fog in 24 to 27, and the batch's `mode` in the rest.
    // They share one word, since each varying takes time.
    @location(4) @interpolate(flat) codes: u32,
    @location(5) @interpolate(flat) threshold: f32,
    @location(6) @interpolate(perspective, centroid) sheen: vec3f,
    @location(7) environment_uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let batch = batches[instance];
    let source = vertices[index];
    let position = model_point(batch.transform, source.position);
    let normal = model_normal(batch.transform, source.normal);
    var color = unpack4x8unorm(source.color);
    var sun = environment.sun;
    if (source.flags & CODES_WINDOW_FLAG) != 0u {
        sun = wmo_window_sun(sun);
    }
    let light = light_sun(sun, normal);
    let glow = unpack4x8unorm(source.night_glow).rgb * environment.night_glow;
    var lit = wmo_vertex(source.material & 255u, color.rgb, light, glow);
    if (batch.tint | batch.highlighted) != 0u {
        // A baked batch takes its light from the vertex colour, and a transition from both.
        let tint = tint_unpack(batch.tint);
        let emission = environment.highlight * f32(batch.highlighted);
        lit = tint_lit(tint, lit, emission);
        color = vec4(tint_lit(tint, color.rgb, emission), color.a);
    }
    var sheen = vec3(0.0);
    if GLOSS == WMO_SPECULAR {
        sheen = light_sheen(sun, normal, to_eye(position), WMO_SHININESS);
    }
    var environment_uv = vec2(0.0);
    if HAS_ENVIRONMENT_MAP {
        environment_uv = wmo_environment_uv(to_view(-to_eye(position)), to_view(normal));
    }
    let clip = to_clip(CODES_WORLD, position);
    let fog = select(batch.fog, CODES_NO_FOG, (source.flags & CODES_UNFOGGED_FLAG) != 0u);
    let codes = source.material | (fog << 24u) | (batch.mode << 28u);
    return Varyings(clip, source.uv, lit, color, depth_of(position), codes, batch.threshold, sheen, environment_uv);
}

// Samples one layer of an array. The camera has a mip bias exactly when filtering is anisotropic.
fn sample_layer(images: texture_2d_array<f32>, image_sampler: sampler, layer: u32, uv: vec2f) -> vec4f {
    if camera.mip_bias != 0.0 {
        return textureSampleBias(images, image_sampler, uv, layer, camera.mip_bias);
    }
    let level = mip_level(mip_steps(uv), vec2f(textureDimensions(images)));
    return textureSampleLevel(images, image_sampler, uv, layer, level);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let material = in.codes & 0xFFFFFFu;
    let surface = material & 255u;
    let fog = (in.codes >> 24u) & 15u;
    let mode = in.codes >> 28u;
    let texel = sample_layer(textures, texture_sampler, (material >> 8u) & 255u, in.uv);
    var reflected = vec3(0.0);
    if GLOSS == WMO_SPECULAR {
        reflected = in.sheen;
    }
    if HAS_ENVIRONMENT_MAP {
        reflected = sample_layer(environment_maps, environment_sampler, material >> 16u, in.environment_uv).rgb;
    }
    if KEYED {
        if !blend_passes_alpha_test(texel.a, in.threshold) {
            discard;
        }
    }
    var color = wmo_shade(surface, texel.rgb, in.lit, in.color);
    if GLOSS != CODES_NONE {
        color = wmo_add_gloss(GLOSS, color, texel, reflected);
    }
    let alpha = select(1.0, texel.a, KEYED && (mode > WMO_KEY));
    return vec4(fog_apply(environment.fogs[fog], color, in.depth), alpha);
}
