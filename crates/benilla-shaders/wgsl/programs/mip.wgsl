// Mip levels, by Vulkan's ideal formula. A driver may estimate them roughly, which changes fine
// detail and the outlines of cut-outs. Anisotropic filtering is the driver's own in any case.

// How far `uv` moves from one pixel to the next: to the right, and downwards.
fn mip_steps(uv: vec2f) -> mat2x2f {
    return mat2x2(dpdxCoarse(uv), dpdyCoarse(uv));
}

// The level of a texture of `size`. It is negative where that is magnified.
fn mip_level(steps: mat2x2f, size: vec2f) -> f32 {
    let across = steps[0] * size;
    let down = steps[1] * size;
    return 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-20));
}
