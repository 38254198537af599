// Terrain chunks: lit at their vertices, and splatted, shadowed and fogged at their pixels.
//#import programs/ground programs/mip
//#program terrain_1 LAYERS=1u GENERAL=false ANISOTROPIC=false MULTISAMPLED=false
//#program terrain_2 LAYERS=2u GENERAL=false ANISOTROPIC=false MULTISAMPLED=false
//#program terrain_3 LAYERS=3u GENERAL=false ANISOTROPIC=false MULTISAMPLED=false
//#program terrain_4 LAYERS=4u GENERAL=false ANISOTROPIC=false MULTISAMPLED=false
//#program terrain_1_anisotropic LAYERS=1u GENERAL=false ANISOTROPIC=true MULTISAMPLED=false
//#program terrain_2_anisotropic LAYERS=2u GENERAL=false ANISOTROPIC=true MULTISAMPLED=false
//#program terrain_3_anisotropic LAYERS=3u GENERAL=false ANISOTROPIC=true MULTISAMPLED=false
//#program terrain_4_anisotropic LAYERS=4u GENERAL=false ANISOTROPIC=true MULTISAMPLED=false
//#program terrain_general LAYERS=4u GENERAL=true ANISOTROPIC=false MULTISAMPLED=false
//#program terrain_1_multisampled LAYERS=1u GENERAL=false ANISOTROPIC=false MULTISAMPLED=true
//#program terrain_2_multisampled LAYERS=2u GENERAL=false ANISOTROPIC=false MULTISAMPLED=true
//#program terrain_3_multisampled LAYERS=3u GENERAL=false ANISOTROPIC=false MULTISAMPLED=true
//#program terrain_4_multisampled LAYERS=4u GENERAL=false ANISOTROPIC=false MULTISAMPLED=true
//#program terrain_1_anisotropic_multisampled LAYERS=1u GENERAL=false ANISOTROPIC=true MULTISAMPLED=true
//#program terrain_2_anisotropic_multisampled LAYERS=2u GENERAL=false ANISOTROPIC=true MULTISAMPLED=true
//#program terrain_3_anisotropic_multisampled LAYERS=3u GENERAL=false ANISOTROPIC=true MULTISAMPLED=true
//#program terrain_4_anisotropic_multisampled LAYERS=4u GENERAL=false ANISOTROPIC=true MULTISAMPLED=true
//#program terrain_general_multisampled LAYERS=4u GENERAL=true ANISOTROPIC=false MULTISAMPLED=true

@group(1) @binding(0) var layer_0: texture_2d<f32>;
@group(1) @binding(1) var layer_1: texture_2d<f32>;
@group(1) @binding(2) var layer_2: texture_2d<f32>;
@group(1) @binding(3) var layer_3: texture_2d<f32>;
@group(1) @binding(4) var page: texture_2d<f32>;
@group(1) @binding(5) var layer_sampler: sampler;
@group(1) @binding(6) var page_sampler: sampler;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) primary: vec3f,
    // The sheen of a white sun. The sun's colour is at most 1, so it can be multiplied in after the clamp.
    @location(2) @interpolate(perspective, centroid) sheen: f32,
    // The chunk's `map` in bits 0 to 11, which layers are matte in 12 to 15, and `sizes` in the rest.
    // They share one word, since each varying takes time.
    @location(3) @interpolate(flat) surface: u32,
    @location(4) @interpolate(flat) chunk: u32,
    @location(5) @interpolate(perspective, centroid) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let chunk = chunks[instance];
    let source = vertices[chunk.vertices + index];
    let position = ground_position(chunk.corner, index, 1u, source.height);
    let normal = terrain_normal(source.bytes);
    let points = chosen_lights(chunk.lights, position, normal);
    var primary = light_primary(environment.sun, normal, points);
    if chunk.colors != CODES_NONE {
        primary *= terrain_color_factor(vertices[chunk.colors + index].bytes);
    }
    let matte = chunk.layer_flags % (1u << CODES_FIRST_UNLIT_BIT);
    var white_sun = environment.sun;
    white_sun.specular = vec3(1.0);
    return Varyings(
        to_clip(CODES_WORLD, position),
        terrain_vertex_uv(index),
        primary,
        light_sheen(white_sun, normal, to_eye(position), LIGHT_SHININESS).x,
        chunk.map | (matte << 12u) | (chunk.sizes << 16u),
        instance,
        depth_of(position),
    );
}

// The filtered texel of one layer. `steps` are the `mip_steps` of the layers' coordinates.
@diagnostic(off, derivative_uniformity)
fn filter_layer(image: texture_2d<f32>, layer: u32, in: Varyings, steps: mat2x2f) -> vec4f {
    var uv = in.uv * camera.tiling;
    if ANISOTROPIC {
        return textureSampleBias(image, layer_sampler, uv, camera.mip_bias);
    }
    if !GENERAL {
        let size = f32((in.surface >> (16u + 4u * layer)) & 15u);
        return textureSampleLevel(image, layer_sampler, uv, mip_level(steps, vec2(1.0)) + size);
    }
    let chunk = chunks[in.chunk];
    let offsets = vectors[chunk.scroll + layer / 2u];
    uv += select(offsets.xy, offsets.zw, layer % 2u == 1u);
    let is_unlit = ((chunk.layer_flags >> (CODES_FIRST_UNLIT_BIT + layer)) & 1u) == 1u;
    let light = vec4(select(in.primary, vec3(1.0), is_unlit), 1.0);
    if camera.mip_bias == 0.0 {
        return textureSampleLevel(image, layer_sampler, uv, mip_level(steps, vec2f(textureDimensions(image)))) * light;
    }
    let biased = steps * exp2(camera.mip_bias);
    return textureSampleGrad(image, layer_sampler, uv, biased[0], biased[1]) * light;
}

// A layer's colour, and its sheen mask in alpha. A BC1 image cannot hold a mask of 0, so the chunk
// says which layers are matte.
@diagnostic(off, derivative_uniformity)
fn sample_layer(image: texture_2d<f32>, layer: u32, in: Varyings, steps: mat2x2f) -> vec4f {
    let texel = filter_layer(image, layer, in, steps);
    let is_matte = (in.surface & (1u << (12u + layer))) != 0u;
    return vec4(texel.rgb, select(texel.a, 0.0, is_matte));
}

// The high and the low nibbles of four gathered bytes, each mixed by `shares`.
fn mix_nibbles(gathered: vec4f, shares: vec4f) -> vec2f {
    // The half byte keeps every value clear of a step, however a driver rounds or regroups this.
    let high_nibbles = floor(gathered * (255.0 / 16.0) + 0.5 / 16.0);
    let high = dot(shares, high_nibbles) * (1.0 / 15.0);
    // A byte is 16 times its high nibble, plus its low one.
    let low = dot(shares, gathered) * (255.0 / 15.0) - 16.0 * high;
    return vec2(high, low);
}

// The weights of layers 1 to 3, and `lit`. They are filtered here, since WebGPU has no 4-bit format
// and a sampler's rounding would depend on the chunk's slot.
fn sample_map(in: Varyings) -> vec4f {
    let texels = terrain_clamp_map_uv(in.uv) * f32(TERRAIN_MAP_SIZE) + 0.5;
    let whole = floor(texels);
    let slot = vec2f(vec2(in.surface, in.surface / CODES_PAGE_MAPS) % CODES_PAGE_MAPS);
    let corner = (slot + whole / f32(TERRAIN_MAP_SIZE)) / f32(CODES_PAGE_MAPS);
    let t = texels - whole;
    let shares = vec4(1.0 - t.x, t.x, t.x, 1.0 - t.x) * vec4(t.y, t.y, 1.0 - t.y, 1.0 - t.y);
    if GENERAL {
        return shares * mat4x4(
            textureGather(0, page, page_sampler, corner),
            textureGather(1, page, page_sampler, corner),
            textureGather(2, page, page_sampler, corner),
            textureGather(3, page, page_sampler, corner),
        );
    }
    let red = mix_nibbles(textureGather(0, page, page_sampler, corner), shares);
    var green = vec2(0.0);
    if LAYERS > 2u {
        green = mix_nibbles(textureGather(1, page, page_sampler, corner), shares);
    }
    return vec4(red.x, green, red.y);
}

// Which layers show. Where the driver takes the derivatives, all four pixels of a quad must get the
// same answer.
fn showing(weights: vec3f) -> vec4<bool> {
    let left = 1.0 - weights;
    let shares = vec4(left.x, weights) * vec4(vec2(left.y * left.z), left.z, 1.0);
    let here = step(vec4(1e-4), shares);
    if !ANISOTROPIC {
        return here > vec4(0.0);
    }
    let in_row = max(here, abs(dpdxFine(here)));
    return max(in_row, abs(dpdyFine(in_row))) > vec4(0.0);
}

@fragment @diagnostic(off, derivative_uniformity)
fn fragment(in: Varyings) -> @location(0) vec4f {
    let map = sample_map(in);
    let shows = showing(map.rgb);
    let steps = mip_steps(in.uv * camera.tiling);
    var texel = vec4(0.0);
    if LAYERS == 1u || shows.x {
        texel = sample_layer(layer_0, 0u, in, steps);
    }
    if LAYERS > 1u && shows.y {
        texel = terrain_add_layer(texel, sample_layer(layer_1, 1u, in, steps), map.r);
    }
    if LAYERS > 2u && shows.z {
        texel = terrain_add_layer(texel, sample_layer(layer_2, 2u, in, steps), map.g);
    }
    if LAYERS > 3u && shows.w {
        texel = terrain_add_layer(texel, sample_layer(layer_3, 3u, in, steps), map.b);
    }
    // In the general program, layers have taken their light one by one.
    let primary = select(in.primary, vec3(1.0), GENERAL);
    let sheen = environment.sun.specular * in.sheen;
    let color = terrain_shade(texel, primary, sheen, max(map.a, camera.least_lit));
    // In perspective this is the depth, and a parallel projection has no fog.
    var depth = 1.0 / in.clip.w;
    if MULTISAMPLED {
        // The position is that of the pixel's centre, which may lie far outside the triangle.
        depth = in.depth;
    }
    return vec4(fog_apply(environment.fogs[CODES_SCENE_FOG], color, depth), 1.0);
}
