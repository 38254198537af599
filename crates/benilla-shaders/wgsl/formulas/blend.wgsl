// The alpha test. `threshold` is in bytes; 0 keeps everything.
fn blend_passes_alpha_test(alpha: f32, threshold: f32) -> bool {
    return 255.0 * alpha + BLEND_ALPHA_TEST_SLACK >= threshold;
}
