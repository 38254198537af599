//#import formulas/glow

// What the two programs that combine a frame with its blur share.

@group(0) @binding(0) var<uniform> params: GlowParams;
@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> blur: array<vec2u>;

// One row of the blur, upsampled to a column of the frame.
fn blur_row(x: GlowTap, row: i32) -> vec3u {
    let last = vec2i(params.blur) - 1;
    let start = clamp(row, 0, last.y) * i32(params.blur.x);
    let left = glow_unpack(blur[start + max(x.first, 0)]);
    let right = glow_unpack(blur[start + min(x.first + 1, last.x)]);
    return glow_lerp(left, right, x.fraction);
}

// The finished pixel, between two results of `blur_row`.
fn finish(pixel: vec2u, above: vec3u, below: vec3u) -> vec4f {
    let blurred = glow_lerp(above, below, glow_tap_up(pixel.y, params.up.y).fraction);
    return glow_gamma(glow_combine(params, glow_channels(textureLoad(frame, pixel, 0)), blurred));
}
