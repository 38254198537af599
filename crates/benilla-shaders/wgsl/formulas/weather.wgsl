// A corner of a raindrop's or a splash's triangle, as coordinates within its frame. `vertex` is from 0 to 2.
fn weather_drop_uv(vertex: u32) -> vec2f {
    return select(vec2(f32(vertex), 1.0), vec2(0.5, 0.0), vertex == 2u);
}

// The offset from a drop's head, which is relative to the eye, to the corner of its triangle at `uv`.
fn weather_drop_corner(uv: vec2f, head: vec3f, half_width: f32, tail: vec3f) -> vec3f {
    let across = cross(head, tail);
    let right = across * (half_width / sqrt(dot(across, across) + WEATHER_END_ON));
    return right * (2.0 * uv.x - 1.0) + tail * (1.0 - uv.y);
}
