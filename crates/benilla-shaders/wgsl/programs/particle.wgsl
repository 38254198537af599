// Particles. Each is one small record, which the vertex stage turns into its quads.
//#import formulas/blend formulas/particle formulas/weather programs/material programs/world
//#program particle

struct ParticleRecord {
    position: vec3f,
    half_size: f32,
    color: u32,
    angle: f32,
    cell: u32,
}

struct StreakRecord {
    head: ParticleRecord,
    tail: vec3f,
    tail_cell: u32,
}

struct ParticleStyleRecord {
    fog: Fog,
    right: vec3f,
    columns: u32,
    up: vec3f,
    rows: u32,
    light: vec3f,
    threshold: f32,
    lights: vec3u,
    shape: u32,
    covers: u32,
}

@group(0) @binding(5) var<storage> styles: array<ParticleStyleRecord>;
@group(0) @binding(6) var<storage> heads: array<ParticleRecord>;
@group(0) @binding(7) var<storage> streaks: array<StreakRecord>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    @location(2) @interpolate(perspective, centroid) depth: f32,
    @location(3) @interpolate(flat) fog_color: vec3f,
    @location(4) @interpolate(flat) fog_range: vec2f,
    @location(5) @interpolate(flat) threshold: f32,
    @location(6) @interpolate(flat) covers: u32,
}

// One vertex of a particle, before it is lit.
struct ParticleCorner {
    position: vec3f,
    uv: vec2f,
    color: u32,
}

fn head_corner(style: ParticleStyleRecord, head: ParticleRecord, index: u32) -> ParticleCorner {
    let corner = particle_quad_corner(index % 6u);
    let offset = particle_head_corner(corner, style.right, style.up, head.half_size, head.angle);
    let uv = particle_atlas_uv(vec2(style.columns, style.rows), head.cell, corner);
    return ParticleCorner(head.position + offset, uv, head.color);
}

fn tail_corner(style: ParticleStyleRecord, streak: StreakRecord, index: u32) -> ParticleCorner {
    let corner = particle_quad_corner(index % 6u);
    let offset = particle_tail_corner(corner, camera.right, camera.up, streak.head.half_size, streak.tail);
    let uv = particle_atlas_uv(vec2(style.columns, style.rows), streak.tail_cell, corner);
    return ParticleCorner(streak.head.position + offset, uv, streak.head.color);
}

fn drop_corner(style: ParticleStyleRecord, drop: StreakRecord, index: u32) -> ParticleCorner {
    let corner = weather_drop_uv(index % 3u);
    let offset = weather_drop_corner(corner, drop.head.position, drop.head.half_size, drop.tail);
    let uv = particle_atlas_uv(vec2(style.columns, style.rows), drop.tail_cell, corner);
    return ParticleCorner(drop.head.position + offset, uv, drop.head.color);
}

fn corner_at(style: ParticleStyleRecord, index: u32) -> ParticleCorner {
    if style.shape == CODES_HEAD {
        return head_corner(style, heads[index / 6u], index);
    }
    if style.shape == CODES_TAIL {
        return tail_corner(style, streaks[index / 6u], index);
    }
    if style.shape == CODES_DROP {
        return drop_corner(style, streaks[index / 3u], index);
    }
    let streak = streaks[index / 12u];
    if (index % 12u) < 6u {
        return head_corner(style, streak.head, index);
    }
    return tail_corner(style, streak, index);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let style = styles[instance];
    let corner = corner_at(style, index);
    let light = style.light + chosen_lights(style.lights, corner.position, vec3(0.0, 0.0, 1.0));

    var out: Varyings;
    out.clip = to_clip(CODES_WORLD, corner.position);
    out.uv = corner.uv;
    out.color = particle_lit_color(unpack4x8unorm(corner.color), light);
    out.depth = depth_of(corner.position);
    out.fog_color = style.fog.color;
    out.fog_range = vec2(style.fog.start, style.fog.end);
    out.threshold = style.threshold;
    out.covers = style.covers;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = sample_first(in.uv, 0.0) * in.color;
    if !blend_passes_alpha_test(color.a, in.threshold) {
        discard;
    }
    let fog = Fog(in.fog_color, in.fog_range.x, in.fog_range.y);
    return vec4(fog_apply(fog, color.rgb, in.depth), select(color.a, 1.0, in.covers != 0u));
}
