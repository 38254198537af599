// Unlit triangles made anew for each frame, glyphs, and decals, which are the ground's own triangles.
//#import formulas/decal formulas/model formulas/particle programs/material programs/world
//#program sky DECAL=false SKY=true GLYPH=false
//#program sprite DECAL=false SKY=false GLYPH=false
//#program glyph DECAL=false SKY=false GLYPH=true
//#program decal DECAL=true SKY=false GLYPH=false

struct SpriteVertex {
    position: vec3f,
    color: u32,
    uv: vec2f,
    height: f32,
}

struct GlyphRecord {
    anchor: vec3f,
    color: u32,
    first_corner: vec2f,
    last_corner: vec2f,
    first_uv: vec2f,
    last_uv: vec2f,
}

struct SpriteRecord {
    fog: Fog,
    mode: u32,
    space: u32,
    look: u32,
    bias: f32,
}

@group(0) @binding(5) var<storage> styles: array<SpriteRecord>;
@group(0) @binding(6) var<storage> vertices: array<SpriteVertex>;
@group(0) @binding(7) var<storage> glyphs: array<GlyphRecord>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    @location(2) @interpolate(perspective, centroid) depth: f32,
    @location(3) @interpolate(perspective, centroid) height: f32,
    @location(4) @interpolate(flat) fog_color: vec3f,
    @location(5) @interpolate(flat) fog_range: vec2f,
    @location(6) @interpolate(flat) mode: u32,
    @location(7) @interpolate(flat) look: u32,
}

fn vertex_at(index: u32) -> SpriteVertex {
    if !GLYPH {
        return vertices[index];
    }
    // Selecting, not mixing, gives neighbouring glyphs the same corners, so that no crack opens.
    let glyph = glyphs[index / 6u];
    let is_last = particle_quad_corner(index % 6u) > vec2(0.0);
    let corner = select(glyph.first_corner, glyph.last_corner, is_last);
    let position = glyph.anchor + camera.right * corner.x + camera.up * corner.y;
    return SpriteVertex(position, glyph.color, select(glyph.first_uv, glyph.last_uv, is_last), 0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let style = styles[instance];
    let source = vertex_at(index);
    var clip = to_clip(style.space, source.position);
    clip.z += style.bias * camera.bias_scale;
    let fog_range = vec2(style.fog.start, style.fog.end);
    let color = unpack4x8unorm(source.color);
    return Varyings(clip, source.uv, color, depth_of(source.position), source.height, style.fog.color, fog_range, style.mode, style.look);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    if SKY {
        // The sky fills much of the picture, and is seldom minified.
        return model_shade(MODEL_ALPHA, textureSample(first_image, first_sampler, in.uv), in.color.rgb, in.color.a);
    }
    let texel = sample_first(in.uv, 0.0);
    var color = model_shade(in.mode, texel, in.color.rgb, in.color.a);
    if DECAL {
        if !decal_is_inside(vec3(in.uv, in.height)) {
            discard;
        }
        if in.look == CODES_RING {
            return decal_ring(texel, in.color, in.height);
        }
        if in.look == CODES_SHADOW {
            return vec4(decal_blob_shadow(texel, in.color.a, in.height), 1.0);
        }
    } else {
        color = vec4(fog_apply(Fog(in.fog_color, in.fog_range.x, in.fog_range.y), color.rgb, in.depth), color.a);
    }
    if !blend_passes_alpha_test(color.a, model_alpha_threshold(in.mode, in.color.a)) {
        discard;
    }
    // An opaque sprite gives full coverage to every pixel that it does not discard.
    let covers = in.mode <= MODEL_KEY && in.color.a >= MODEL_OPAQUE_ALPHA;
    return vec4(color.rgb, select(color.a, 1.0, covers));
}
