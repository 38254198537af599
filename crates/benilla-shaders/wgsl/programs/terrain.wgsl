// Terrain chunks: lit at their vertices, and splatted, shadowed and fogged at their pixels.
//#import programs/ground
//#program terrain_1 LAYERS=1u ANIMATED=false
//#program terrain_2 LAYERS=2u ANIMATED=false
//#program terrain_3 LAYERS=3u ANIMATED=false
//#program terrain_4 LAYERS=4u ANIMATED=false
//#program terrain_animated LAYERS=4u ANIMATED=true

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
    @location(3) depth: f32,
    @location(4) @interpolate(flat) map: vec2f,
    @location(5) @interpolate(flat) chunk: u32,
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
        depth_of(position),
        vec2f(vec2(chunk.map % CODES_PAGE_MAPS, chunk.map / CODES_PAGE_MAPS)),
        instance,
    );
}

fn sample_layer(image: texture_2d<f32>, layer: u32, in: Varyings) -> vec4f {
    let uv = in.uv * camera.tiling;
    if !ANIMATED {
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

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let map_uv = (in.map + terrain_clamp_map_uv(in.uv)) / f32(CODES_PAGE_MAPS);
    let map = textureSampleLevel(page, page_sampler, map_uv, 0.0);
    var texel = sample_layer(layer_0, 0u, in);
    if LAYERS > 1u {
        texel = terrain_add_layer(texel, sample_layer(layer_1, 1u, in), map.r);
    }
    if LAYERS > 2u {
        texel = terrain_add_layer(texel, sample_layer(layer_2, 2u, in), map.g);
    }
    if LAYERS > 3u {
        texel = terrain_add_layer(texel, sample_layer(layer_3, 3u, in), map.b);
    }
    // Animated layers have taken their light one by one.
    let primary = select(in.primary, vec3(1.0), ANIMATED);
    let sheen = environment.sun.specular * in.sheen;
    let color = terrain_shade(texel, primary, sheen, max(map.a, camera.least_lit));
    return vec4(fog_apply(environment.fogs[CODES_SCENE_FOG], color, in.depth), 1.0);
}
