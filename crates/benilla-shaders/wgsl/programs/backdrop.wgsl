// The colour behind everything.
//#import programs/cover programs/world
//#program backdrop

@fragment
fn fragment() -> @location(0) vec4f {
    return unpack4x8unorm(camera.backdrop);
}
