//#program glow_combine
//#import programs/glow_finish

// An invocation finishes the pixels of one column that lie between two rows of the blur, usually four,
// so it reads the blur once for all of them.

@group(0) @binding(3) var output: texture_storage_2d<rgba8unorm, write>;

// The first row of the frame at or below the centre of blur row `row`.
fn first_below(row: i32) -> u32 {
    let guess = u32(glow_center(u32(row), params.down.y)) >> GLOW_POSITION_BITS;
    let first = guess + u32(glow_tap_up(guess, params.up.y).first < row);
    return select(min(first, params.frame.y), 0u, row < 0);
}

@compute @workgroup_size(GLOW_COMBINE_WIDTH)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    let row = i32(id.y) - 1;
    var y = first_below(row);
    let end = first_below(row + 1);
    if id.x >= params.frame.x || y >= end {
        return;
    }
    let x = glow_tap_up(id.x, params.up.x);
    let above = blur_row(x, row);
    let below = blur_row(x, row + 1);
    loop {
        textureStore(output, vec2(id.x, y), finish(vec2(id.x, y), above, below));
        continuing {
            y += 1u;
            break if y >= end;
        }
    }
}
