// Terrain chunks: lit at their vertices, and splatted, shadowed and fogged at their pixels.
//#import programs/ground
//#program terrain_1 LAYERS=1u GENERAL=false
//#program terrain_2 LAYERS=2u GENERAL=false
//#program terrain_3 LAYERS=3u GENERAL=false
//#program terrain_4 LAYERS=4u GENERAL=false
//#program terrain_general LAYERS=4u GENERAL=true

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
    @location(1) primary: vec3f,
    // Of a white sun. The colour is at most 1, so it can be multiplied in after the clamp.
    @location(2) sheen: f32,
    // The corner of its map in the page, as two halves.
    @location(3) @interpolate(flat) map: u32,
    @location(4) @interpolate(flat) chunk: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let chunk = chunks[instance];
    let source = vertices[chunk.vertices + index];
    let position = ground_position(chunk.corner, index, 1u, source.height);
    let normal = terrain_normal(source.normal);
    let points = chosen_lights(chunk.lights, position, normal);
    var white_sun = environment.sun;
    white_sun.specular = vec3(1.0);
    return Varyings(
        to_clip(CODES_WORLD, position),
        terrain_vertex_uv(index),
        light_primary(environment.sun, normal, points),
        light_sheen(white_sun, normal, to_eye(position), LIGHT_SHININESS).x,
        pack2x16float(vec2f(vec2(chunk.map % CODES_PAGE_MAPS, chunk.map / CODES_PAGE_MAPS)) / f32(CODES_PAGE_MAPS)),
        instance,
    );
}

@diagnostic(off, derivative_uniformity)
fn sample_layer(image: texture_2d<f32>, layer: u32, in: Varyings) -> vec4f {
    let uv = in.uv * camera.tiling;
    if !GENERAL {
        return textureSampleBias(image, layer_sampler, uv, camera.mip_bias);
    }
    let chunk = chunks[in.chunk];
    let offsets = vectors[chunk.scroll + layer / 2u];
    let offset = select(offsets.xy, offsets.zw, layer % 2u == 1u);
    let light = select(in.primary, vec3(1.0), (chunk.unlit >> layer & 1u) == 1u);
    // The offset stays out of the derivatives: Mesa 22 reads no storage outside the triangle.
    let biased = uv * exp2(camera.mip_bias);
    return textureSampleGrad(image, layer_sampler, uv + offset, dpdx(biased), dpdy(biased)) * vec4(light, 1.0);
}

// The high and the low nibbles of four gathered bytes, each mixed by `shares`.
fn mix_nibbles(gathered: vec4f, shares: vec4f) -> vec2f {
    // Adding 2^23 leaves the byte in the low bits, with no slow conversion to an integer.
    let bits = bitcast<vec4u>(gathered * 255.0 + 0x1p23);
    let high = dot(shares, bitcast<vec4f>(bits & vec4(~15u)) - 0x1p23);
    return vec2(high / 240.0, (dot(shares, gathered) * 255.0 - high) / 15.0);
}

// The weights of layers 1 to 3, and `lit`. They are filtered here, since WebGPU has no 4-bit format
// and a sampler's rounding would depend on the chunk's slot.
fn sample_map(in: Varyings) -> vec4f {
    let texels = terrain_clamp_map_uv(in.uv) * f32(TERRAIN_MAP_SIZE) + 0.5;
    let whole = floor(texels);
    let corner = unpack2x16float(in.map) + whole / f32(CODES_PAGE_MAPS * TERRAIN_MAP_SIZE);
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

// Which layers show anywhere in this quad of pixels. All four get the same answer, so a sample that
// it guards still has its derivatives.
fn showing(weights: vec3f) -> vec4<bool> {
    let left = 1.0 - weights;
    let shares = vec4(left.x, weights) * vec4(vec2(left.y * left.z), left.z, 1.0);
    let here = step(vec4(1e-4), shares);
    let in_row = max(here, abs(dpdxFine(here)));
    return max(in_row, abs(dpdyFine(in_row))) > vec4(0.0);
}

@fragment @diagnostic(off, derivative_uniformity)
fn fragment(in: Varyings) -> @location(0) vec4f {
    let map = sample_map(in);
    let shows = showing(map.rgb);
    var texel = vec4(0.0);
    if LAYERS == 1u || shows.x {
        texel = sample_layer(layer_0, 0u, in);
    }
    if LAYERS > 1u && shows.y {
        texel = terrain_add_layer(texel, sample_layer(layer_1, 1u, in), map.r);
    }
    if LAYERS > 2u && shows.z {
        texel = terrain_add_layer(texel, sample_layer(layer_2, 2u, in), map.g);
    }
    if LAYERS > 3u && shows.w {
        texel = terrain_add_layer(texel, sample_layer(layer_3, 3u, in), map.b);
    }
    // In the general program, layers have taken their light one by one.
    let primary = select(in.primary, vec3(1.0), GENERAL);
    let sheen = environment.sun.specular * in.sheen;
    let color = terrain_shade(texel, primary, sheen, max(map.a, camera.least_lit));
    // In perspective this is the depth, and a parallel projection has no fog.
    let depth = 1.0 / in.clip.w;
    return vec4(fog_apply(environment.fogs[CODES_SCENE_FOG], color, depth), 1.0);
}
