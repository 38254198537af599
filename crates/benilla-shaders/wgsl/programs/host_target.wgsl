//#import formulas/color

// What the programs that fill a host's target share. Each sets LINEAR.

// One triangle that covers the whole target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// What to write, so that presenting the target shows `gamma`.
fn encode(gamma: vec4f) -> vec4f {
    if LINEAR {
        return vec4(color_srgb_decode(gamma.rgb), gamma.a);
    }
    return gamma;
}
