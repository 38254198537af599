// Lines of a width in pixels. Each is a quad, which reaches half that width past its ends.
//#import programs/quad programs/world
//#program line

struct LineRecord {
    start: vec3f,
    end: vec3f,
}

struct LineStyleRecord {
    half_width: vec2f,
    color: u32,
}

@group(0) @binding(5) var<storage> styles: array<LineStyleRecord>;
@group(0) @binding(6) var<storage> lines: array<LineRecord>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let style = styles[instance];
    let segment = lines[index / 6u];
    let start = to_clip(CODES_WORLD, segment.start);
    let end = to_clip(CODES_WORLD, segment.end);
    // In units of half widths, x and y have the same scale, whatever the picture's shape.
    let run = (end.xy / end.w - start.xy / start.w) / style.half_width;
    let run_length = length(run);
    let along = select(vec2(1.0, 0.0), run / max(run_length, CODES_SHORTEST_LINE), run_length > CODES_SHORTEST_LINE);
    let corner = quad_corner(index) * 2.0 - 1.0;
    let offset = (along * corner.x + vec2(-along.y, along.x) * corner.y) * style.half_width;
    let clip = select(start, end, corner.x > 0.0);
    return Varyings(vec4(clip.xy + offset * clip.w, clip.zw), style.color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return unpack4x8unorm(in.color);
}
