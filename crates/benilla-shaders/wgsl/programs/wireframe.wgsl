// The edges of the triangles of models and buildings.
//#import programs/skin programs/wire
//#program wireframe

struct WireVertex {
    position: vec3f,
    bones: u32,
    weights: u32,
}

struct WireRecord {
    transform: Rows,
    palette: u32,
    color: u32,
    half_width: f32,
}

@group(0) @binding(4) var<storage> vertices: array<WireVertex>;
@group(0) @binding(5) var<storage> meshes: array<WireRecord>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // The weights of two of the triangle's corners.
    @location(0) weights: vec2f,
    @location(1) @interpolate(perspective, centroid) depth: f32,
    @location(2) @interpolate(flat) color: u32,
    @location(3) @interpolate(flat) half_width: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let mesh = meshes[instance];
    let source = vertices[index];
    var position = source.position;
    if mesh.palette != CODES_NONE {
        position = model_point(skin_of(mesh.palette, source.bones, source.weights), position);
    }
    position = model_point(mesh.transform, position);
    let weights = vec2f(vec2(index % 3u) == vec2(0u, 1u));
    return Varyings(wire_clip(position), weights, depth_of(position), mesh.color, mesh.half_width);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let slopes = transpose(mat2x2(dpdxCoarse(in.weights), dpdyCoarse(in.weights)));
    let first = wire_pixels(in.weights.x, slopes[0]);
    let second = wire_pixels(in.weights.y, slopes[1]);
    let third = wire_pixels(1.0 - in.weights.x - in.weights.y, -slopes[0] - slopes[1]);
    if min(min(first, second), third) >= in.half_width {
        discard;
    }
    return wire_color(in.color, in.depth);
}
