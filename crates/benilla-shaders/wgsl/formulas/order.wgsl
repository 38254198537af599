// A rung is its place in the ladder, from 0. An offset is in ORDER_KEY_STEPS.

// The key of a draw for a host that sorts floats. `view_z` is negative in front of the eye.
fn order_float_key(rung: u32, view_z: f32, offset: i32) -> f32 {
    return order_depth(rung, view_z) + f32(offset) / f32(ORDER_KEY_STEPS) + ORDER_BIASES[rung];
}

// The exact key of a draw: its low word, then its high word.
fn order_sort_key(rung: u32, view_z: f32, offset: i32, id: u32) -> vec2u {
    let depth = i32(order_depth(rung, view_z) * f32(ORDER_KEY_STEPS)) + offset + ORDER_KEY_ORIGIN * ORDER_KEY_STEPS;
    return vec2(id, (rung << ORDER_KEY_DEPTH_BITS) | u32(depth));
}

// The view z that counts on a rung. Sky and water have a fixed order.
fn order_depth(rung: u32, view_z: f32) -> f32 {
    return select(0.0, clamp(view_z, ORDER_FARTHEST_VIEW_Z, 0.0), ((ORDER_SORTED_BY_DEPTH >> rung) & 1u) == 1u);
}
