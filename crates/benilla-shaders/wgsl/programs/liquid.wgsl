// The surfaces of liquids, on terrain and in buildings.
//#import formulas/model formulas/water programs/material programs/world
//#program liquid

struct LiquidVertex {
    uv: vec2f,
    height: f32,
    ramp: f32,
    depth: u32,
}

struct LiquidRecord {
    transform: Rows,
    lights: vec3u,
    look: u32,
    color: vec3f,
    flow: f32,
    corner: vec2i,
    vertices: u32,
    stride: u32,
    fog: u32,
}

@group(0) @binding(4) var<storage> vertices: array<LiquidVertex>;
@group(0) @binding(5) var<storage> liquids: array<LiquidRecord>;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    // On terrain, the light; in a building, the water's colour and alpha.
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    @location(2) @interpolate(perspective, centroid) glint: vec3f,
    @location(3) @interpolate(perspective, centroid) ramp: f32,
    @location(4) @interpolate(perspective, centroid) depth: f32,
    @location(5) @interpolate(flat) look: u32,
    @location(6) @interpolate(flat) fog: u32,
}

const UP = vec3(0.0, 0.0, 1.0);

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let liquid = liquids[instance];
    let source = vertices[liquid.vertices + index];
    let place = liquid.corner + vec2i(vec2(index % liquid.stride, index / liquid.stride));
    let position = model_point(liquid.transform, vec3(vec2f(place), source.height));
    let river = water_ramp(environment.river.x, environment.river.y, false);
    var color = liquid.color;
    if liquid.look == CODES_EXTERIOR_WATER {
        color = water_exterior_color(environment.sun, vec3f(river.deep.rgb) / 255.0);
    } else if liquid.look != CODES_INTERIOR_WATER {
        color = light_primary(environment.sun, UP, chosen_lights(liquid.lights, position, UP));
    }
    return Varyings(
        to_clip(CODES_WORLD, position),
        source.uv + vec2(0.0, liquid.flow),
        vec4(color, f32(water_wmo_alpha(river, source.depth)) / 255.0),
        light_sheen(environment.sun, UP, to_eye(position), WATER_SHININESS),
        source.ramp,
        depth_of(position),
        liquid.look,
        liquid.fog,
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sample_first(in.uv, 0.0);
    var color = vec4(texel.rgb, 1.0);
    if in.look == CODES_EXTERIOR_WATER {
        color = water_shade_exterior(texel, in.color, in.glint);
    } else if in.look == CODES_INTERIOR_WATER {
        color = water_shade_interior(texel, in.color);
    } else if in.look != CODES_OPAQUE_LIQUID {
        let ocean = in.look == CODES_OCEAN;
        let ends = select(environment.river, environment.ocean, ocean);
        color = water_shade(texel, water_ramp_sample(water_ramp(ends.x, ends.y, ocean), in.ramp), in.color.rgb, in.glint);
    }
    return vec4(fog_apply(environment.fogs[in.fog], color.rgb, in.depth), color.a);
}
