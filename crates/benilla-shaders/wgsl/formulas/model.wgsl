//#import formulas/blend formulas/color formulas/light formulas/tint

// A light from one direction.
struct Directional {
    // The unit vector towards the light.
    direction: vec3f,
    color: vec3f,
}

// The share of a directional light that a surface takes. It dips below zero.
fn model_lobe(cosine: f32) -> f32 {
    return MODEL_LOBE.x + (MODEL_LOBE.y + MODEL_LOBE.z * cosine) * cosine;
}

// What a directional light adds at a vertex. A zero normal goes by the unit `view_axis`.
fn model_directional(light: Directional, normal: vec3f, view_axis: vec3f) -> vec3f {
    let along = dot(light.direction, view_axis);
    let without_normal = MODEL_ZERO_NORMAL_LOBE.x + MODEL_ZERO_NORMAL_LOBE.y * along * along;
    return light.color * select(model_lobe(dot(normal, light.direction)), without_normal, all(normal == vec3(0.0)));
}

// A batch's material: the body tint times its colour track, packed to bytes.
fn model_material_color(tint: u32, track: vec3f) -> vec3f {
    return vec3f(color_to_bytes(vec4(tint_unpack(tint) * track, 0.0)).rgb) / 255.0;
}

// The threshold of the alpha test, for a blend mode from MODEL_OPAQUE to MODEL_MULTIPLY_2X.
fn model_alpha_threshold(mode: u32, alpha: f32) -> f32 {
    return select(f32(mode != MODEL_OPAQUE), floor(BLEND_KEY_THRESHOLD * alpha), mode == MODEL_KEY);
}

// What a batch fogs to: the scene's colour, or the one that makes its blend change nothing.
fn model_fog_color(mode: u32, scene: vec3f) -> vec3f {
    let neutral = select(f32(mode == MODEL_MULTIPLY), MODEL_NEUTRAL_GREY, mode == MODEL_MULTIPLY_2X);
    return select(vec3(neutral), scene, mode <= MODEL_ALPHA);
}

// The colour and alpha of a pixel before the first stage. `color` is the interpolated vertex colour.
fn model_base_color(mode: u32, color: vec3f, alpha: f32) -> vec4f {
    let neutral = select(0.5, 1.0, mode == MODEL_MULTIPLY);
    return vec4(select(color, vec3(neutral), mode >= MODEL_MULTIPLY), alpha);
}

// The operation of each stage in a version 256 model, which names none of its own.
fn model_stage_operation(mode: u32) -> u32 {
    let blended = select(MODEL_STAGE_MODULATE, MODEL_STAGE_FADE, mode >= MODEL_MULTIPLY);
    return select(blended, MODEL_STAGE_MODULATE_COLOR, mode == MODEL_OPAQUE);
}

// The colour after a texture stage. `alpha` is the batch's.
fn model_apply_stage(operation: u32, color: vec4f, texel: vec4f, alpha: f32) -> vec4f {
    var result = color * texel;
    switch operation {
        case MODEL_STAGE_MODULATE_COLOR: { result.a = color.a; }
        case MODEL_STAGE_DECAL: { result = vec4(mix(color.rgb, texel.rgb, texel.a), color.a); }
        case MODEL_STAGE_ADD: { result = color + texel; }
        case MODEL_STAGE_MODULATE_2X: { result *= 2.0; }
        case MODEL_STAGE_FADE: { result = vec4(mix(color.rgb, texel.rgb, alpha), color.a); }
        default: {}
    }
    return saturate(result);
}

// A pixel of one texture before fog, with its source alpha.
fn model_shade(mode: u32, texel: vec4f, color: vec3f, alpha: f32) -> vec4f {
    return model_apply_stage(model_stage_operation(mode), model_base_color(mode, color, alpha), texel, alpha);
}

// The coordinates of a sphere-mapped texture, from a position and unit normal in view space.
fn model_sphere_map(position: vec3f, normal: vec3f) -> vec2f {
    return light_reflected_ray(position, normal).xy * 0.5 + 0.5;
}

// An affine transform: an entry of a bone palette.
struct Rows {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

fn model_point(rows: Rows, point: vec3f) -> vec3f {
    return vec4(point, 1.0) * mat3x4(rows.x, rows.y, rows.z);
}

// Transforms a normal, and normalises it. A zero normal stays zero.
fn model_normal(rows: Rows, normal: vec3f) -> vec3f {
    return light_unit(normal * mat3x3(rows.x.xyz, rows.y.xyz, rows.z.xyz));
}

// The weights in four bytes, lowest first, with every one after a zero made zero.
fn model_weights(bytes: u32) -> vec4f {
    let w = unpack4x8unorm(bytes);
    let has = w != vec4(0.0);
    return select(vec4(0.0), w, vec4(true, has.x, all(has.xy), all(has.xyz)));
}

// Adds one bone to a vertex's transform. Start from `Rows()`; a bone of weight 0 may be skipped.
fn model_add_bone(sum: Rows, bone: Rows, weight: f32) -> Rows {
    return Rows(sum.x + bone.x * weight, sum.y + bone.y * weight, sum.z + bone.z * weight);
}

// The transform of a vertex, from its weight bytes and the palette entries of its four bones.
fn model_skin(weights: u32, a: Rows, b: Rows, c: Rows, d: Rows) -> Rows {
    let w = model_weights(weights);
    return model_add_bone(model_add_bone(model_add_bone(model_add_bone(Rows(), a, w.x), b, w.y), c, w.z), d, w.w);
}
