// The textures of every program but terrain's.

@group(1) @binding(0) var first_image: texture_2d<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(1) @binding(2) var second_image: texture_2d<f32>;
@group(1) @binding(3) var second_sampler: sampler;
