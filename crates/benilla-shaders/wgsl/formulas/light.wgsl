// The directional light of the sun or moon, and the ambient light that goes with it.
struct Sun {
    // The unit vector towards the light.
    direction: vec3f,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
}

struct PointLight {
    position: vec3f,
    color: vec3f,
    // Models farther away than this do not choose the light. Terrain ignores the range.
    range: f32,
}

// Ambient and diffuse light on a surface, not yet clamped.
fn light_sun(sun: Sun, normal: vec3f) -> vec3f {
    return sun.ambient + sun.diffuse * max(dot(normal, sun.direction), 0.0);
}

// The primary colour of a vertex. `points` is the sum of `light_point` over its lights.
fn light_primary(sun: Sun, normal: vec3f, points: vec3f) -> vec3f {
    return saturate(light_sun(sun, normal) + points);
}

// The specular colour of a vertex. `shininess` is below 256.
fn light_sheen(sun: Sun, normal: vec3f, to_eye: vec3f, shininess: u32) -> vec3f {
    let half = light_unit(sun.direction + to_eye);
    return saturate(sun.specular * light_power(max(dot(normal, half), 0.0), shininess));
}

// The unit direction in which the ray from the origin to `position` leaves a mirror there.
fn light_reflected_ray(position: vec3f, normal: vec3f) -> vec3f {
    return light_unit(position - normal * (2.0 * dot(position, normal)));
}

// What a point light adds at a vertex.
fn light_point(light: PointLight, position: vec3f, normal: vec3f) -> vec3f {
    let to_light = light.position - position;
    let distance = max(length(to_light), LIGHT_MIN_DISTANCE);
    return light.color * (light_attenuation(distance) * max(dot(normal, to_light), 0.0) / distance);
}

// Falloff of a point light `distance` yards away.
fn light_attenuation(distance: f32) -> f32 {
    let d = max(distance, LIGHT_MIN_DISTANCE);
    return 1.0 / (LIGHT_ATTENUATION_LINEAR * d + LIGHT_ATTENUATION_QUADRATIC * d * d);
}

// The direction of `vector`, or zero if it has none.
fn light_unit(vector: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    // WGSL leaves the root of zero undefined, so even the unchosen value avoids it.
    let unit = vector * inverseSqrt(max(squared, LIGHT_MIN_LENGTH_SQUARED));
    return select(vec3(0.0), unit, squared > LIGHT_MIN_LENGTH_SQUARED);
}

// A power by repeated squaring, without a loop, so that a constant exponent folds to a few products.
fn light_power(base: f32, exponent: u32) -> f32 {
    let b2 = base * base;
    let b4 = b2 * b2;
    let b8 = b4 * b4;
    let b16 = b8 * b8;
    let b32 = b16 * b16;
    let b64 = b32 * b32;
    let bits = vec4(1u, 2u, 4u, 8u);
    let low = select(vec4(1.0), vec4(base, b2, b4, b8), (vec4(exponent) & bits) != vec4(0u));
    let high = select(vec4(1.0), vec4(b16, b32, b64, b64 * b64), (vec4(exponent >> 4u) & bits) != vec4(0u));
    return low.x * low.y * low.z * low.w * high.x * high.y * high.z * high.w;
}

// How far from its anchor a chunk looks for lights, given its highest minus its lowest height.
fn light_reach(height_range: f32) -> f32 {
    let half = height_range * 0.5;
    return sqrt(LIGHT_FLAT_RADIUS * LIGHT_FLAT_RADIUS + half * half) + LIGHT_REACH_MARGIN;
}

// Whether a light may serve a chunk: it must be in a box around the anchor, of any height.
fn light_is_chunk_candidate(anchor: vec3f, reach: f32, position: vec3f) -> bool {
    let offset = abs(position.xy - anchor.xy);
    return max(offset.x, offset.y) <= reach;
}

// Whether a light may serve a model: the model's origin must be within the light's range.
fn light_is_model_candidate(origin: vec3f, light: PointLight) -> bool {
    return light_distance_squared(light.position, origin) <= light.range * light.range;
}

fn light_distance_squared(a: vec3f, b: vec3f) -> f32 {
    return dot(a - b, a - b);
}

// The first and the last hash cell that a search visits along one axis.
fn light_cell_span(center: f32, reach: f32) -> vec2i {
    return vec2i(floor(vec2(center - reach, center + reach) / LIGHT_HASH_CELL_SIZE));
}

// The nearest of the lights offered so far: the first `count` of `indices`. Start from `Nearest()`.
struct Nearest {
    indices: vec3u,
    distances: vec3f,
    count: u32,
}

// Considers one more light. A tie goes to the lower index, and a repeat changes nothing.
fn light_offer(nearest: Nearest, index: u32, distance_squared: f32) -> Nearest {
    let indices = vec3(index);
    let distances = vec3(distance_squared);
    let held = vec3(0u, 1u, 2u) < vec3(nearest.count);
    let tie_lost = (nearest.distances == distances) & (nearest.indices < indices);
    let stays = held & ((nearest.distances < distances) | tie_lost);
    if stays.z || any(held & (nearest.indices == indices)) {
        return nearest;
    }
    let follows = vec3(true, stays.xy);
    return Nearest(
        select(select(nearest.indices.xxy, indices, follows), nearest.indices, stays),
        select(select(nearest.distances.xxy, distances, follows), nearest.distances, stays),
        min(nearest.count + 1u, 3u),
    );
}

fn light_offer_to_chunk(nearest: Nearest, anchor: vec3f, reach: f32, index: u32, light: PointLight) -> Nearest {
    if light_is_chunk_candidate(anchor, reach, light.position) {
        return light_offer(nearest, index, light_distance_squared(light.position, anchor));
    }
    return nearest;
}

fn light_offer_to_model(nearest: Nearest, origin: vec3f, index: u32, light: PointLight) -> Nearest {
    if light_is_model_candidate(origin, light) {
        return light_offer(nearest, index, light_distance_squared(light.position, origin));
    }
    return nearest;
}
