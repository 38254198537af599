// The outline of the selection: the pixels that its mask does not cover, but nearly does.
//#import programs/quad
//#program outline

struct OutlineRecord {
    low: vec2f,
    high: vec2f,
    color: u32,
    width: i32,
}

@group(0) @binding(5) var<storage> outlines: array<OutlineRecord>;
@group(1) @binding(0) var mask: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: u32,
    @location(1) @interpolate(flat) width: i32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let outline = outlines[instance];
    let position = mix(outline.low, outline.high, quad_corner(index));
    return Varyings(vec4(position, 0.0, 1.0), outline.color, outline.width);
}

fn is_covered(pixel: vec2i) -> bool {
    let last = vec2i(textureDimensions(mask)) - 1;
    return textureLoad(mask, clamp(pixel, vec2(0), last), 0).a > 0.0;
}

fn is_near_cover(pixel: vec2i, width: i32) -> bool {
    for (var y = -width; y <= width; y++) {
        for (var x = -width; x <= width; x++) {
            // The disc's radius is half a pixel more than the width.
            if (x * x + y * y <= width * (width + 1)) && is_covered(pixel + vec2(x, y)) {
                return true;
            }
        }
    }
    return false;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    if is_covered(pixel) || !is_near_cover(pixel, in.width) {
        discard;
    }
    return unpack4x8unorm(in.color);
}
