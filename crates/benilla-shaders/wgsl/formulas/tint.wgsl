//#import formulas/color

// The word of a tint, from its red, green and blue bytes.
fn tint_pack(color: vec3u) -> u32 {
    return TINT_MARK | (color.r << 16u) | (color.g << 8u) | color.b;
}

// The factor on each channel. The word 0 is no tint.
fn tint_unpack(word: u32) -> vec3f {
    return select(color_from_hex(word), vec3(1.0), word == 0u);
}

// What multiplies the texel of a lit batch. The tint scales the light before the clamp.
fn tint_lit(tint: vec3f, light: vec3f, emission: vec3f) -> vec3f {
    return saturate(tint * light + emission);
}
