// A pixel of the living world, from the frame and its blur.
fn glow_glow(screen: vec3f, blur: vec3f, weight: f32, haze: f32) -> vec3f {
    return min(mix(screen, blur, haze) + blur * blur * weight, vec3(1.0));
}

// A pixel as a ghost sees it.
fn glow_death(screen: vec3f, blur: vec3f, weight: f32) -> vec3f {
    let luma = saturate(dot(screen + blur * blur * weight, GLOW_DEATH_LUMA));
    return min(luma + vec3f(GLOW_DEATH_TINT) / 255.0 * saturate(4.0 * luma * (1.0 - luma)), vec3(1.0));
}
