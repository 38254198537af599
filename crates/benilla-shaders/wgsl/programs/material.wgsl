// The textures of every program but those of terrain and buildings.
//#import programs/mip programs/world

@group(1) @binding(0) var first_image: texture_2d<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(1) @binding(2) var second_image: texture_2d<f32>;
@group(1) @binding(3) var second_sampler: sampler;

// Samples the first image, with `bias` added to its mip level. The camera has a mip bias exactly
// when filtering is anisotropic.
fn sample_first(uv: vec2f, bias: f32) -> vec4f {
    if camera.mip_bias != 0.0 {
        return textureSampleBias(first_image, first_sampler, uv, bias);
    }
    let level = mip_level(mip_steps(uv), vec2f(textureDimensions(first_image))) + bias;
    return textureSampleLevel(first_image, first_sampler, uv, level);
}
