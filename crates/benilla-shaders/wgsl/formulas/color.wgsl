// The gamma values of the word 0xRRGGBB. The top byte is ignored.
fn color_from_hex(word: u32) -> vec3f {
    return unpack4x8unorm(word).bgr;
}

// The nearest bytes to gamma values, saturated.
fn color_to_bytes(color: vec4f) -> vec4u {
    return vec4u(saturate(color) * 255.0 + 0.5);
}

// The linear values of gamma values: the frame's last step on an sRGB or float target.
fn color_srgb_decode(c: vec3f) -> vec3f {
    let curve = pow((c + COLOR_SRGB_OFFSET) / (1.0 + COLOR_SRGB_OFFSET), vec3(COLOR_SRGB_EXPONENT));
    return select(curve, c / COLOR_SRGB_SLOPE, c <= vec3(COLOR_SRGB_KNEE));
}
