//#program glow_present LINEAR=false
//#program glow_present_linear LINEAR=true
//#import programs/glow_finish programs/host_target

// The combine as a draw, since a host's target is seldom a storage image.
@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    let x = glow_tap_up(pixel.x, params.up.x);
    let row = glow_tap_up(pixel.y, params.up.y).first;
    return encode(finish(pixel, blur_row(x, row), blur_row(x, row + 1)));
}
