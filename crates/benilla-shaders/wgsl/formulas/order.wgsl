// A rung is its place in the ladder, from 0. An offset is in ORDER_KEY_STEPS.

// The key of a draw for a host that sorts floats. `view_z` is negative in front of the eye.
fn order_float_key(rung: u32, view_z: f32, offset: i32) -> f32 {
    return order_depth(rung, view_z) + f32(offset) / f32(ORDER_KEY_STEPS) + ORDER_BIASES[rung];
}

// The depth in an exact key: a distance in fixed point, negated so that the farther sorts first.
fn order_key_depth(yards: f32) -> i32 {
    return -i32(clamp(yards, 0.0, -ORDER_FARTHEST_VIEW_Z) * f32(ORDER_KEY_STEPS));
}

// The view z that counts on a rung. Sky and water have a fixed order.
fn order_depth(rung: u32, view_z: f32) -> f32 {
    return select(0.0, clamp(view_z, ORDER_FARTHEST_VIEW_Z, 0.0), ((ORDER_SORTED_BY_DEPTH >> rung) & 1u) == 1u);
}
