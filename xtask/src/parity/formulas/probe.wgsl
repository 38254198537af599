// Runs `probe` once for each case. It reads its inputs in order with f(), u(), v3() and so on, and
// writes its results with put() and its like.

struct Batch {
    cases: u32,
    input_words: u32,
    output_words: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

var<private> next_input: u32;
var<private> next_output: u32;

fn u() -> u32 {
    next_input += 1u;
    return input[next_input - 1u];
}

fn u2() -> vec2u { return vec2(u(), u()); }
fn u3() -> vec3u { return vec3(u(), u(), u()); }
fn u4() -> vec4u { return vec4(u(), u(), u(), u()); }
fn f() -> f32 { return bitcast<f32>(u()); }
fn v2() -> vec2f { return bitcast<vec2f>(u2()); }
fn v3() -> vec3f { return bitcast<vec3f>(u3()); }
fn v4() -> vec4f { return bitcast<vec4f>(u4()); }

fn put_u(value: u32) {
    output[next_output] = value;
    next_output += 1u;
}

fn put_u2(value: vec2u) { put_u(value.x); put_u(value.y); }
fn put_u3(value: vec3u) { put_u2(value.xy); put_u(value.z); }
fn put_u4(value: vec4u) { put_u3(value.xyz); put_u(value.w); }
fn put(value: f32) { put_u(bitcast<u32>(value)); }
fn put2(value: vec2f) { put_u2(bitcast<vec2u>(value)); }
fn put3(value: vec3f) { put_u3(bitcast<vec3u>(value)); }
fn put4(value: vec4f) { put_u4(bitcast<vec4u>(value)); }

@compute @workgroup_size(WORKGROUP)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.cases {
        next_input = id.x * batch.input_words;
        next_output = id.x * batch.output_words;
        probe();
    }
}
