// The textures of every program but terrain's.
//#import programs/mip programs/world

@group(1) @binding(0) var first_image: texture_2d<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(1) @binding(2) var second_image: texture_2d<f32>;
@group(1) @binding(3) var second_sampler: sampler;

// Samples an image, with `bias` added to its mip level. The camera has a mip bias exactly when
// filtering is anisotropic.
fn sample_image(image: texture_2d<f32>, image_sampler: sampler, uv: vec2f, bias: f32) -> vec4f {
    if camera.mip_bias != 0.0 {
        return textureSampleBias(image, image_sampler, uv, bias);
    }
    let level = mip_level(mip_steps(uv), vec2f(textureDimensions(image))) + bias;
    return textureSampleLevel(image, image_sampler, uv, level);
}

fn sample_first(uv: vec2f, bias: f32) -> vec4f {
    return sample_image(first_image, first_sampler, uv, bias);
}
