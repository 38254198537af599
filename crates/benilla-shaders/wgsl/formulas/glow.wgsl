// The glow pass on one pixel, from the frame and its blur.
fn glow_glow(screen: vec3f, blur: vec3f, weight: f32, haze: f32) -> vec3f {
    return min(mix(screen, blur, haze) + blur * blur * weight, vec3(1.0));
}

// The death pass on one pixel, which shows the world as a ghost sees it.
fn glow_death(screen: vec3f, blur: vec3f, weight: f32) -> vec3f {
    let luma = saturate(dot(screen + blur * blur * weight, GLOW_DEATH_LUMA));
    return min(luma + vec3f(GLOW_DEATH_TINT) / 255.0 * saturate(4.0 * luma * (1.0 - luma)), vec3(1.0));
}

// The rest is the same in integers, which give the same bytes on every driver. A channel is 16 bits:
// its byte, and eight bits of fraction.

const GLOW_TEXEL = 1u << GLOW_POSITION_BITS;
const GLOW_WHOLE = 1u << GLOW_WEIGHT_BITS;
const GLOW_LUMA_WEIGHTS = vec3u(GLOW_DEATH_LUMA * GLOW_LUMA_SCALE + 0.5);

// Everything that the passes need to know of one frame. benilla-math works it out.
struct GlowParams {
    frame: vec2u,
    blur: vec2u,
    down: vec2u,
    up: vec2u,
    weight: u32,
    clarity: u32,
    haze: u32,
    death: u32,
}

// The bytes of a finished pixel, from the frame's channels and the blur there.
fn glow_combine(params: GlowParams, screen: vec4u, blur: vec3u) -> vec4u {
    let bloom = ((blur * blur) >> vec3(16u)) * params.weight;
    var color: vec3u;
    if params.death == 0u {
        color = glow_round(screen.rgb * params.clarity + blur * params.haze + bloom, GLOW_WEIGHT_BITS + 8u);
    } else {
        let lit = screen.rgb + glow_round(bloom, GLOW_WEIGHT_BITS);
        let luma = min(dot(lit, GLOW_LUMA_WEIGHTS) >> GLOW_WEIGHT_BITS, GLOW_WHOLE);
        let middle = (luma * (GLOW_WHOLE - luma)) >> (GLOW_WEIGHT_BITS - 2u);
        color = glow_round(GLOW_DEATH_TINT * middle + 255u * luma, GLOW_WEIGHT_BITS);
    }
    return vec4(min(color, vec3(255u)), (screen.a + 128u) >> 8u);
}

// A place between the texels of one axis. `first` may be off the image, where reads take the edge.
struct GlowTap {
    first: i32,
    fraction: u32,
}

// The four frame texels in a row, or a column, that make blur texel `index`.
fn glow_tap_down(index: u32, step: u32) -> GlowTap {
    return glow_tap_at(glow_center(index, step) - 2 * i32(GLOW_TEXEL));
}

// The two blur texels in a row, or a column, that pixel `index` lies between.
fn glow_tap_up(index: u32, step: u32) -> GlowTap {
    return glow_tap_at(glow_center(index, step) - i32(GLOW_TEXEL / 2u));
}

fn glow_tap_at(position: i32) -> GlowTap {
    return GlowTap(position >> GLOW_POSITION_BITS, u32(position) & (GLOW_TEXEL - 1u));
}

// The centre of texel `index` in the other image. The product has 44 bits, so it goes in halves.
fn glow_center(index: u32, step: u32) -> i32 {
    let halves = 2u * index + 1u;
    return i32(halves * (step >> 16u) + ((halves * (step & 0xFFFFu) + 0x8000u) >> 16u));
}

fn glow_round(value: vec3u, bits: u32) -> vec3u {
    return (value + (1u << (bits - 1u))) >> vec3(bits);
}

// The channels of a texel, clamped before anything is averaged. NaN counts as 0.
fn glow_channels(texel: vec4f) -> vec4u {
    // A driver may assume that no float is NaN, so test the bits: NaN and negatives are above infinity.
    let positive = select(vec4(0.0), texel, bitcast<vec4u>(texel) <= vec4(0x7F800000u));
    return vec4u(vec4i(round(min(positive, vec4(1.0)) * f32(GLOW_ONE))));
}

// The gamma values of four bytes.
fn glow_gamma(bytes: vec4u) -> vec4f {
    return vec4f(vec4i(bytes)) * (1.0 / 255.0);
}

// One axis of the downsample: the mean of two bilinear taps over four texels.
fn glow_box4(a: vec3u, b: vec3u, c: vec3u, d: vec3u, fraction: u32) -> vec3u {
    return glow_round((a + c) * (GLOW_TEXEL - fraction) + (b + d) * fraction, GLOW_POSITION_BITS + 1u);
}

// One axis of the blur, for the middle one of seven texels.
fn glow_gauss4(a: vec3u, b: vec3u, c: vec3u, d: vec3u, e: vec3u, f: vec3u, g: vec3u) -> vec3u {
    const K = GLOW_GAUSS_KERNEL;
    return glow_round(a * K[0] + b * K[1] + c * K[2] + d * K[3] + e * K[4] + f * K[5] + g * K[6], 4u);
}

// One axis of the upsample. Go across first, then down.
fn glow_lerp(a: vec3u, b: vec3u, fraction: u32) -> vec3u {
    return glow_round(a * (GLOW_TEXEL - fraction) + b * fraction, GLOW_POSITION_BITS);
}

// Three channels as the blur buffer holds them.
fn glow_pack(channels: vec3u) -> vec2u {
    return vec2(channels.r | (channels.g << 16u), channels.b);
}

fn glow_unpack(words: vec2u) -> vec3u {
    return vec3(words.x & 0xFFFFu, words.x >> 16u, words.y);
}
