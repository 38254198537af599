//#program present LINEAR=false
//#program present_linear LINEAR=true
//#import programs/host_target

@group(0) @binding(0) var frame: texture_2d<f32>;

// Copies a finished frame of bytes into a host's target.
@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return encode(textureLoad(frame, vec2u(position.xy), 0));
}
