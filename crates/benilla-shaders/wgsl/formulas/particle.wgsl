// A corner of a quad's two triangles, as coordinates within its cell. `vertex` is from 0 to 5.
fn particle_quad_corner(vertex: u32) -> vec2f {
    return vec2f((vec2(0x2Cu, 0x32u) >> vec2(vertex)) & vec2(1u));
}

// The texture coordinates of a corner of a cell. `atlas` is the number of columns and of rows.
fn particle_atlas_uv(atlas: vec2u, cell: u32, corner: vec2f) -> vec2f {
    let place = vec2(cell % atlas.x, (cell / atlas.x) % atlas.y);
    return (vec2f(place) + corner) / vec2f(atlas);
}

// The offset from a particle to a corner of its head, which has turned anticlockwise by `angle`.
fn particle_head_corner(corner: vec2f, right: vec3f, up: vec3f, half_size: f32, angle: f32) -> vec3f {
    // A sine is only accurate within half a turn of 0.
    let reduced = angle - PARTICLE_TURN * round(angle / PARTICLE_TURN);
    let upright = vec2(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y) * half_size;
    let turned = upright * cos(reduced) + vec2(-upright.y, upright.x) * sin(reduced);
    return right * turned.x + up * turned.y;
}

// The offset from a particle to a corner of its tail. `right` and `up` are the camera's.
fn particle_tail_corner(corner: vec2f, right: vec3f, up: vec3f, half_size: f32, tail: vec3f) -> vec3f {
    let seen = vec2(dot(tail, right), dot(tail, up));
    let seen_length = length(seen);
    if seen_length < PARTICLE_SHORTEST_TAIL {
        return particle_head_corner(corner, right, up, half_size, 0.0);
    }
    let across = (up * seen.x - right * seen.y) * (half_size / seen_length);
    return tail * corner.x + across * (1.0 - 2.0 * corner.y);
}

// The colour of a particle's vertex under all its light, which is 1 if it is unlit.
fn particle_lit_color(color: vec4f, light: vec3f) -> vec4f {
    return vec4(saturate(color.rgb * light), color.a);
}
