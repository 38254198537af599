// The batches of models: skinned, lit and tinted at their vertices.
//#import formulas/model programs/material programs/skin programs/world
//#program model KEYED=false
//#program model_keyed KEYED=true

struct ModelVertex {
    position: vec3f,
    bones: u32,
    normal: vec3f,
    weights: u32,
    uv: vec4f,
}

struct ItemRecord {
    instance: u32,
    batch: u32,
    alpha: f32,
    threshold: f32,
}

struct InstanceRecord {
    transform: Rows,
    lights: vec3u,
    rig: u32,
    palette: u32,
    intensity: f32,
    room: u32,
    directionals: u32,
    highlighted: u32,
    fog: u32,
    space: u32,
}

struct StageRecord {
    x: vec2f,
    y: vec2f,
    offset: vec2f,
    source: u32,
    operation: u32,
}

struct BatchRecord {
    color: vec3f,
    mode: u32,
    stages: array<StageRecord, 2>,
    textures: u32,
    unlit: u32,
    unfogged: u32,
}

@group(0) @binding(3) var<storage> tints: array<u32>;
@group(0) @binding(4) var<storage> vertices: array<ModelVertex>;
@group(0) @binding(5) var<storage> items: array<ItemRecord>;
@group(0) @binding(6) var<storage> instances: array<InstanceRecord>;
@group(0) @binding(7) var<storage> batches: array<BatchRecord>;

struct Varyings {
    // A depth-fill twin and its batch must get exactly the same depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) color: vec3f,
    @location(2) @interpolate(perspective, centroid) depth: f32,
    @location(3) @interpolate(flat) alpha: f32,
    @location(4) @interpolate(flat) fog: u32,
    @location(5) second_uv: vec2f,
    @location(6) @interpolate(flat) threshold: f32,
    @location(7) @interpolate(flat) mode: u32,
    @location(8) @interpolate(flat) textures: u32,
    @location(9) @interpolate(flat) operations: vec2u,
}

fn directional_light(instance: InstanceRecord, normal: vec3f) -> vec3f {
    if instance.room == CODES_NONE {
        let sun = Directional(environment.sun.direction, environment.sun.diffuse * instance.intensity);
        return environment.sun.ambient + model_directional(sun, normal, camera.forward);
    }
    var sum = vectors[instance.room].rgb;
    for (var i = 0u; i < instance.directionals; i++) {
        let at = instance.room + 1u + 2u * i;
        sum += model_directional(Directional(vectors[at].xyz, vectors[at + 1u].rgb), normal, camera.forward);
    }
    return sum;
}

fn stage_uv(stage: StageRecord, sets: vec4f, position: vec3f, normal: vec3f) -> vec2f {
    if stage.source == CODES_SPHERE_MAP {
        // Under a parallel projection the ray does not depend on where the picture is centred.
        return model_sphere_map(to_view(-to_eye(position)), to_view(normal));
    }
    let uv = select(sets.xy, sets.zw, stage.source == CODES_SECOND_UV);
    return stage.x * uv.x + stage.y * uv.y + stage.offset;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) item_index: u32) -> Varyings {
    let item = items[item_index];
    let instance = instances[item.instance];
    let batch = batches[item.batch];
    var source = vertices[index];
    if instance.palette != CODES_NONE {
        let skin = skin_of(instance.palette, source.bones, source.weights);
        source.position = model_point(skin, source.position);
        source.normal = model_normal(skin, source.normal);
    }
    let position = model_point(instance.transform, source.position);
    let normal = model_normal(instance.transform, source.normal);

    var out: Varyings;
    out.color = model_material_color(tints[instance.rig], batch.color);
    if batch.unlit == 0u {
        let light = directional_light(instance, normal) + chosen_lights(instance.lights, position, normal);
        out.color = tint_lit(out.color, light, environment.highlight * f32(instance.highlighted));
    }
    out.clip = to_clip(instance.space, position);
    out.uv = stage_uv(batch.stages[0], source.uv, position, normal);
    out.depth = depth_of(position);
    out.alpha = item.alpha;
    out.fog = select(instance.fog, CODES_NO_FOG, batch.unfogged != 0u);
    if KEYED {
        out.second_uv = stage_uv(batch.stages[1], source.uv, position, normal);
        out.threshold = item.threshold;
        out.mode = batch.mode;
        out.textures = batch.textures;
        out.operations = vec2(batch.stages[0].operation, batch.stages[1].operation);
    }
    return out;
}

@fragment @diagnostic(off, derivative_uniformity)
fn fragment(in: Varyings) -> @location(0) vec4f {
    let mode = select(MODEL_OPAQUE, in.mode, KEYED);
    let operation = select(MODEL_STAGE_MODULATE_COLOR, in.operations.x, KEYED);
    var color = model_base_color(mode, in.color, in.alpha);
    color = model_apply_stage(operation, color, sample_first(in.uv, 0.0), in.alpha);
    // The count is the same over a triangle, so derivatives stay defined.
    if KEYED && in.textures == 2u {
        let texel = textureSample(second_image, second_sampler, in.second_uv);
        color = model_apply_stage(in.operations.y, color, texel, in.alpha);
    }
    if KEYED {
        if !blend_passes_alpha_test(color.a, in.threshold) {
            discard;
        }
    }
    var fog = environment.fogs[in.fog];
    fog.color = model_fog_color(mode, fog.color);
    // An opaque batch gives full coverage to every pixel that it does not discard.
    let covers = KEYED && mode <= MODEL_KEY && in.alpha >= MODEL_OPAQUE_ALPHA;
    return vec4(fog_apply(fog, color.rgb, in.depth), select(color.a, 1.0, covers));
}
