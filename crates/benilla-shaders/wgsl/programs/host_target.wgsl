//#import formulas/color programs/cover

// What the programs that fill a host's target share. Each sets LINEAR.

// The colour to write, so that presenting the target shows `gamma`.
fn encode(gamma: vec4f) -> vec4f {
    if LINEAR {
        return vec4(color_srgb_decode(gamma.rgb), gamma.a);
    }
    return gamma;
}
