// Which corner of the unit square a vertex is, where six vertices make its two triangles.
fn quad_corner(index: u32) -> vec2f {
    var corners = array(vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0));
    return corners[index % 6u];
}
