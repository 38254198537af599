//! The faults. Every kind of draw has at least one.

/// A fault, as an edit of one WGSL file.
pub struct Mutant {
    pub name: &'static str,
    pub file: &'static str,
    /// Each text, which must occur exactly once, and what replaces it.
    pub edits: &'static [(&'static str, &'static str)],
    /// The scene that should catch it, or [`PROBES`]. It is tried first, only to save time.
    pub expected_check: &'static str,
}

/// Stands for the formula probes, among the names of scenes.
pub const PROBES: &str = "formula probes";

macro_rules! mutants {
    ($($name:literal in $file:literal, $expected_check:expr, { $($from:literal => $to:literal),* $(,)? })*) => {
        &[$(Mutant { name: $name, file: $file, expected_check: $expected_check, edits: &[$(($from, $to)),*] }),*]
    };
}

pub const MUTANTS: &[Mutant] = mutants! {
    "death luma 0.114 for 0.144" in "formulas/glow", "glow", { "0.144" => "0.114" }
    "blur not squared" in "formulas/glow", "glow", { "((blur * blur) >> vec3(16u))" => "blur" }
    "outer tap at 1.5" in "formulas/glow", "float-input", {
        "const K = GLOW_GAUSS_KERNEL;" => "const K = array(0u, 1u, 4u, 6u, 4u, 1u, 0u);",
    }
    "floats not clamped before the blur" in "formulas/glow", "float-input", {
        "min(positive, vec4(1.0))" => "min(positive, vec4(8.0))",
    }
    "a sphere for the box" in "formulas/light", PROBES, {
        "max(offset.x, offset.y) <= reach" => "distance(position, anchor) <= reach",
    }
    "attenuation coefficients swapped" in "formulas/light", "torch", {
        "LIGHT_ATTENUATION_LINEAR * d + LIGHT_ATTENUATION_QUADRATIC * d * d"
            => "LIGHT_ATTENUATION_QUADRATIC * d + LIGHT_ATTENUATION_LINEAR * d * d",
    }
    "tint outside the clamp" in "formulas/tint", "tint", {
        "saturate(tint * light + emission)" => "tint * saturate(light + emission)",
    }
    "tint channels swapped" in "formulas/tint", "tint", {
        "color_from_hex(word)" => "color_from_hex(word).bgr",
    }
    "black tint taken for none" in "formulas/tint", "tint", { "word == 0u" => "word << 8u == 0u" }
    "clamp per pixel" in "programs/terrain", "torch", {
        "light_primary(environment.sun, normal, points)" => "light_sun(environment.sun, normal) + points",
        "select(in.primary, vec3(1.0), GENERAL)" => "select(saturate(in.primary), vec3(1.0), GENERAL)",
    }
    "third light dropped" in "programs/world", "steep-chunk", { "chosen.z != CODES_NONE" => "false" }
    "radial fog" in "programs/terrain", "fog", {
        "depth_of(position)" => "length(position)",
        "1.0 / in.clip.w" => "in.depth",
    }
    "radial fog on models" in "programs/world", "demo", { "dot(position, camera.forward)" => "length(position)" }
    "wrapped weight maps" in "formulas/terrain", "weight-borders", {
        "clamp(uv, vec2(inset)" => "clamp(fract(uv + inset), vec2(inset)",
    }
    "weight maps not clamped" in "programs/terrain", "weight-borders", {
        "terrain_clamp_map_uv(in.uv)" => "in.uv",
    }
    "sheen in shadow" in "formulas/terrain", "sheen", { "(texel.a * lit)" => "texel.a" }
    "shadow at 0.68" in "formulas/terrain", "shadow", {
        "TERRAIN_SHADOW_LIGHT + (1.0 - TERRAIN_SHADOW_LIGHT) * lit" => "0.68 + 0.32 * lit",
    }
    "a layer skipped where it is faint" in "programs/terrain", "weight-borders", { "vec4(1e-4)" => "vec4(0.1)" }
    "backdrop channels swapped" in "programs/backdrop", "holes", { "camera.backdrop)" => "camera.backdrop).bgra" }
    "the mips of models a level too coarse" in "programs/material", "demo", { "uv, level)" => "uv, level + 1.0)" }
    "one anisotropic layer a level too coarse" in "programs/terrain", "anisotropic-layers", {
        "return textureSampleBias(image, layer_sampler, uv, camera.mip_bias);"
            => "return textureSampleBias(image, layer_sampler, uv, camera.mip_bias + f32(layer == 2u));",
    }
    "anisotropic ground a twentieth too dark" in "programs/terrain", "anisotropic-demo", {
        "uv, camera.mip_bias);" => "uv, camera.mip_bias) * 0.95;",
    }
    "sheen on a matte layer" in "programs/terrain", "compressed-matte", { "texel.a, 0.0, is_matte" => "texel.a, texel.a, is_matte" }
    "layers do not scroll" in "programs/terrain", "moving-layers", { "uv += select" => "_ = select" }
    "mips half a level too coarse" in "programs/terrain", "mip-chains", {
        "vec2(1.0)) + size" => "vec2(1.0)) + size + 0.5",
    }
    "hairline cracks between chunks" in "programs/ground", "far-corner", {
        "vec2f(corner + vec2i(terrain_vertex_half_cells(index) * scale))"
            => "vec2f(corner) + vec2f(terrain_vertex_half_cells(index) * scale) * 0.99995",
    }
    "a one-pixel seam under mips" in "programs/terrain", "demo", {
        "depth), 1.0);"
            => "depth) * select(1.0, 0.7, in.clip.x < 40.0 && u32(in.clip.y) == 340u), 1.0);",
    }
    "ground lit outside its triangle" in "programs/terrain", "samples-thin", {
        "@interpolate(perspective, centroid) primary" => "primary",
    }
    "walls coloured outside their triangle" in "programs/building", "samples-thin", {
        "@interpolate(perspective, centroid) color" => "color",
    }
    "a local viewer in the top-down view" in "programs/world", "texture-stages", {
        "camera.parallel != 0u" => "false",
    }
    "horizon at the scale of a chunk" in "programs/silhouette", "horizon", {
        "CODES_HORIZON_SCALE" => "1u",
    }
    "Lambert's cosine on models" in "formulas/model", "model-light", {
        "MODEL_LOBE.x + (MODEL_LOBE.y + MODEL_LOBE.z * cosine) * cosine" => "max(cosine, 0.0)",
    }
    "a room's lamps ignored" in "programs/model", "model-light", {
        "i < instance.directionals" => "i < 1u",
    }
    "additive batches fog to the scene" in "formulas/model", "model-blends", {
        "mode <= MODEL_ALPHA)" => "mode < MODEL_MULTIPLY)",
    }
    "key threshold one byte low" in "formulas/blend", "model-blends", {
        ">= threshold" => ">= threshold - 1.0",
    }
    "skinning past a zero weight" in "formulas/model", "skinning", {
        "vec4(true, has.x, all(has.xy), all(has.xyz))" => "has",
    }
    "normals not skinned" in "programs/model", "skinning", {
        "source.normal = model_normal(skin, source.normal);" => "",
    }
    "second texture ignored" in "programs/model", "texture-stages", { "in.textures == 2u" => "in.textures == 3u" }
    "stages not clamped" in "formulas/model", "stage-operations", { "saturate(result)" => "result" }
    "both stages take the first operation" in "programs/model", "stage-operations", {
        "in.operations.y" => "in.operations.x",
    }
    "baked batches not brightened" in "formulas/wmo", "building-surfaces", {
        "(1.0 + WMO_BAKED_BOOST * color.a)" => "1.0",
    }
    "point lights on a building" in "programs/building", "building-surfaces", {
        "light_sun(sun, normal)" => "light_sun(sun, normal) + table_light(0u, position, normal)",
    }
    "every batch takes the first layer" in "programs/building", "building-blends", {
        "(material >> 8u) & 255u" => "0u",
    }
    "a building's coverage from its vertices" in "programs/building", "building-blends", {
        "select(1.0, texel.a," => "select(1.0, in.color.a,",
    }
    "rooms in the scene's fog" in "programs/building", "portals", { "fogs[fog]" => "fogs[0]" }
    "a wall's highlight with the exponent 20" in "programs/building", "building-gloss", {
        "WMO_SHININESS" => "LIGHT_SHININESS",
    }
    "gloss not masked" in "formulas/wmo", "building-gloss", { "texel.a * tint" => "tint" }
    "an environment map read as a sphere map" in "programs/building", "building-gloss", {
        "wmo_environment_uv(" => "model_sphere_map(",
    }
    "metal reflects without its colour" in "programs/building", "building-gloss", {
        "wmo_add_gloss(GLOSS," => "wmo_add_gloss(WMO_ENVIRONMENT,",
    }
    "coloured ground clamped at its vertices" in "programs/terrain", "ground-colors", {
        "let matte =" => "primary = saturate(primary);\n    let matte =",
    }
    "one colour for a whole chunk" in "programs/terrain", "ground-colors", { "chunk.colors + index" => "chunk.colors" }
    "tufts turned the wrong way" in "formulas/clutter", "clutter-light", {
        "let turned = facing * vertex.x" => "let turned = vec2(facing.x, -facing.y) * vertex.x",
    }
    "tufts lit as level ground" in "programs/clutter", "clutter-light", {
        "environment.sun, tuft.normal" => "environment.sun, vec3(0.0, 0.0, 1.0)",
    }
    "tufts tested before they fade" in "programs/clutter", "clutter-fade", {
        "blend_passes_alpha_test(alpha," => "blend_passes_alpha_test(texel.a,",
    }
    "tufts without their mip bias" in "programs/clutter", "clutter-mips", { "CLUTTER_MIP_BIAS" => "0.0" }
    "water without its ripple floor" in "formulas/water", "liquids", {
        "(glint + WATER_RIPPLE_FLOOR)" => "glint",
    }
    "the ocean on the river's ramp" in "programs/liquid", "liquids", {
        "in.look == CODES_OCEAN" => "false",
    }
    "particles spin clockwise" in "formulas/particle", "particle-quads", {
        "vec2(-upright.y, upright.x)" => "vec2(upright.y, -upright.x)",
    }
    "a tail shows its head's cell" in "programs/particle", "particle-quads", {
        "streak.tail_cell" => "streak.head.cell",
    }
    "particles take no point lights" in "programs/particle", "particle-shading", {
        "style.light + chosen_lights(style.lights, corner.position, vec3(0.0, 0.0, 1.0))" => "style.light",
    }
    "particles are never fogged" in "programs/particle", "particle-shading", {
        "depth_of(corner.position)" => "0.0",
    }
    "ribbons have u and v swapped" in "programs/sprite", "ribbon-strips", {
        "sample_first(in.uv, 0.0)" => "sample_first(in.uv.yx, 0.0)",
    }
    "ribbons all shade as mode 2" in "programs/sprite", "ribbon-shading", {
        "model_shade(in.mode," => "model_shade(MODEL_ALPHA,",
    }
    "ribbons that are keyed let light by" in "programs/sprite", "ribbon-shading", {
        "select(color.a, 1.0, covers)" => "color.a",
    }
    "decals biased away from the eye" in "programs/sprite", "decal-depth", {
        "style.bias * camera.bias_scale" => "-style.bias * camera.bias_scale",
    }
    "decals biased four times as far" in "programs/sprite", "decal-depth", {
        "style.bias * camera.bias_scale" => "4.0 * style.bias * camera.bias_scale",
    }
    "decals past their box" in "formulas/decal", "ring-and-shadow", {
        "all(projected >= vec3(0.0)) && all(projected <= vec3(1.0))" => "true",
    }
    "sprites ignore their vertex alpha" in "programs/sprite", "effect-order", {
        "in.mode, texel, in.color.rgb, in.color.a)" => "in.mode, texel, in.color.rgb, 1.0)",
    }
    "the sky's colours not interpolated" in "programs/sprite", "sky-gradient", {
        "@interpolate(perspective, centroid) color" => "@interpolate(flat) color",
    }
    "the sun upside down" in "programs/sprite", "sky-gradient", {
        "Varyings(clip, source.uv," => "Varyings(clip, vec2(source.uv.x, 1.0 - source.uv.y),",
    }
    "an added skybox sheet ignores its alpha" in "formulas/model", "skybox", {
        "result = color * texel;" => "result = color * vec4(texel.rgb, 1.0);",
    }
    "clouds hide all that is behind them" in "formulas/model", "sky-order", {
        "result = color * texel;" => "result = color * vec4(texel.rgb, select(texel.a, 1.0, texel.a > 0.5));",
    }
    "overlay lines thin out with distance" in "programs/line", "overlay-near-lines", {
        "offset * clip.w" => "offset * min(clip.w, 10.0)",
    }
    "overlay lines have no caps" in "programs/line", "overlay-lines", {
        "along * corner.x + " => "",
    }
    "overlay grid ignores its offset" in "programs/ground_grid", "overlay-grid", {
        "in.cells + grid.offset" => "in.cells",
    }
    "overlay wires do not fade" in "programs/wire", "overlay-grid", {
        "CODES_SCENE_FOG], depth)" => "CODES_SCENE_FOG], 0.0)",
    }
    "overlay wireframe lacks an edge" in "programs/wireframe", "overlay-wireframe", {
        "min(min(first, second), third)" => "min(first, second)",
    }
    "overlay wireframe is not posed" in "programs/wireframe", "overlay-wireframe", {
        "if mesh.palette != CODES_NONE" => "if false",
    }
    "overlay outline has square corners" in "programs/outline", "overlay-outline", {
        "width * (width + 1)" => "2 * width * width",
    }
    "building tint misses baked light" in "programs/building", "building-tint", {
        "tint_lit(tint, color.rgb, emission)" => "color.rgb",
    }
    "glyphs have their texels upside down" in "programs/sprite", "text", {
        "glyph.last_uv, is_last)" => "glyph.last_uv, vec2(is_last.x, !is_last.y))",
    }
    "sprites take no fog" in "programs/sprite", "puffs", {
        "color.rgb, in.depth)" => "color.rgb, 0.0)",
    }
    "rain does not fade" in "programs/particle", "weather", {
        "color.rgb, in.depth)" => "color.rgb, 0.0)",
    }
    "rain narrows to its head" in "formulas/weather", "weather-lean", {
        "tail * (1.0 - uv.y)" => "tail * uv.y",
    }
    "rain has half its triangle" in "formulas/weather", "weather-lean", {
        "vec2(f32(vertex), 1.0)" => "vec2(0.5 * f32(vertex), 1.0)",
    }
    "rain's splashes show one frame" in "programs/particle", "weather-splashes", {
        "drop.tail_cell" => "0u",
    }
};
