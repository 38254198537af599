// The textures of every program but terrain's.
//#import programs/world

@group(1) @binding(0) var first_image: texture_2d<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(1) @binding(2) var second_image: texture_2d<f32>;
@group(1) @binding(3) var second_sampler: sampler;

// The first image. Drivers may estimate the mip level roughly, which changes a thin line's colour and
// a cut-out's outline, so it is worked out here. Anisotropic filtering is the driver's own in any case.
fn sample_first(uv: vec2f, bias: f32) -> vec4f {
    if camera.mip_bias != 0.0 {
        return textureSampleBias(first_image, first_sampler, uv, bias);
    }
    let size = vec2f(textureDimensions(first_image));
    let across = dpdxCoarse(uv) * size;
    let down = dpdyCoarse(uv) * size;
    let level = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    return textureSampleLevel(first_image, first_sampler, uv, level);
}
