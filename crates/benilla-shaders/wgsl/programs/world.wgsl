// What every program that draws the world shares. Records mirror `benilla_frame::layout`, which
// documents their fields. Positions are relative to `camera.origin`.
//
// With several samples, a pixel's centre may lie outside the triangle that is shaded there. So every
// varying is interpolated at the centroid of the covered samples, where it stays between the values of
// the corners. Texture coordinates are the exception, since mip levels need their even steps.
//#import programs/codes formulas/fog formulas/light

struct CameraRecord {
    projections: array<mat4x4f, 3>,
    origin: vec3f,
    bias_scale: f32,
    forward: vec3f,
    parallel: u32,
    right: vec3f,
    mip_bias: f32,
    up: vec3f,
    tiling: f32,
    grid: vec2f,
    least_lit: f32,
    backdrop: u32,
}

struct Environment {
    sun: Sun,
    fogs: array<Fog, 3>,
    river: vec2u,
    ocean: vec2u,
    highlight: vec3f,
    night_glow: f32,
}

struct LightBlock {
    environment: Environment,
    table: array<PointLight>,
}

@group(0) @binding(0) var<uniform> camera: CameraRecord;
@group(0) @binding(1) var<uniform> environment: Environment;
@group(0) @binding(2) var<storage> light_block: LightBlock;
@group(0) @binding(8) var<storage> vectors: array<vec4f>;

// A vertex in the eye's plane is moved just behind it, since a driver may divide by w before it clips.
fn to_clip(space: u32, position: vec3f) -> vec4f {
    let clip = camera.projections[space] * vec4(position, 1.0);
    let reach = abs(position);
    let clearance = CODES_EYE_PLANE_CLEARANCE * max(reach.x, max(reach.y, reach.z));
    let in_eye_plane = camera.parallel == 0u && abs(clip.w) < clearance;
    return vec4(clip.xyz, select(clip.w, -clearance, in_eye_plane));
}

fn depth_of(position: vec3f) -> f32 {
    return dot(position, camera.forward);
}

fn to_eye(position: vec3f) -> vec3f {
    return select(light_unit(-position), -camera.forward, camera.parallel != 0u);
}

// A direction in view space: x right, y up and z towards the eye.
fn to_view(direction: vec3f) -> vec3f {
    return direction * mat3x3(camera.right, camera.up, -camera.forward);
}

fn table_light(index: u32, position: vec3f, normal: vec3f) -> vec3f {
    var light = light_block.table[index];
    light.position -= camera.origin;
    return light_point(light, position, normal);
}

// What the chosen lights add at a vertex.
fn chosen_lights(chosen: vec3u, position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3(0.0);
    if chosen.x != CODES_NONE {
        sum = table_light(chosen.x, position, normal);
        if chosen.y != CODES_NONE {
            sum += table_light(chosen.y, position, normal);
            if chosen.z != CODES_NONE {
                sum += table_light(chosen.z, position, normal);
            }
        }
    }
    return sum;
}
