// The upright box inside which a decal shows.
struct DecalBox {
    center: vec3f,
    // Half the box's size along the texture's u, the texture's v, and z.
    half_size: vec3f,
    // The horizontal unit vector along which v grows.
    v_axis: vec2f,
}

// The texture's u and v at `point`, and its height in the box. Inside, each is from 0 to 1.
fn decal_project(box: DecalBox, point: vec3f) -> vec3f {
    let offset = point - box.center;
    let u_axis = vec2(-box.v_axis.y, box.v_axis.x);
    return vec3(dot(offset.xy, u_axis), dot(offset.xy, box.v_axis), offset.z) / box.half_size * 0.5 + 0.5;
}

fn decal_is_inside(projected: vec3f) -> bool {
    return all(projected >= vec3(0.0)) && all(projected <= vec3(1.0));
}

// A ring's pixel, for the alpha-add blend. `height` runs from 0 to 1 up its box.
fn decal_ring(texel: vec4f, color: vec4f, height: f32) -> vec4f {
    return texel * color * vec4(vec3(1.0), decal_end_fade(height, DECAL_RING_FADE_SLOPE));
}

// A blob shadow's pixel, for the multiply blend. `alpha` is its owner's.
fn decal_blob_shadow(texel: vec4f, alpha: f32, height: f32) -> vec3f {
    return mix(vec3(1.0), texel.rgb, texel.a * decal_end_fade(height, DECAL_SHADOW_FADE_SLOPE) * alpha);
}

fn decal_end_fade(height: f32, slope: f32) -> f32 {
    return saturate(slope * min(height, 1.0 - height));
}
