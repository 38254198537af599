// Glow as four fragment passes. The formula library, and the constants WEIGHT, BOX, OFFSETS and
// SHARES, come in front of this file.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var frame: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2(index & 1u, index >> 1u)) * 2.0;
    return Varyings(vec4(corner * 2.0 - 1.0, 0.0, 1.0), vec2(corner.x, 1.0 - corner.y));
}

fn tap(uv: vec2f, texels: vec2f) -> vec4f {
    return textureSampleLevel(source, clamped, uv + texels / vec2f(textureDimensions(source)), 0.0);
}

@fragment
fn downsample(in: Varyings) -> @location(0) vec4f {
    let upper = saturate(tap(in.uv, BOX.xx)) + saturate(tap(in.uv, BOX.yx));
    return (upper + saturate(tap(in.uv, BOX.xy)) + saturate(tap(in.uv, BOX.yy))) * 0.25;
}

fn gauss(uv: vec2f, axis: vec2f) -> vec4f {
    let first = tap(uv, axis * OFFSETS.x) * SHARES.x + tap(uv, axis * OFFSETS.y) * SHARES.y;
    return first + tap(uv, axis * OFFSETS.z) * SHARES.z + tap(uv, axis * OFFSETS.w) * SHARES.w;
}

@fragment
fn across(in: Varyings) -> @location(0) vec4f {
    return gauss(in.uv, vec2(1.0, 0.0));
}

@fragment
fn down(in: Varyings) -> @location(0) vec4f {
    return gauss(in.uv, vec2(0.0, 1.0));
}

@fragment
fn combine(in: Varyings) -> @location(0) vec4f {
    let screen = saturate(textureLoad(frame, vec2u(in.clip.xy), 0));
    return vec4(glow_glow(screen.rgb, textureSampleLevel(source, clamped, in.uv, 0.0).rgb, WEIGHT, 0.0), screen.a);
}
