//#import formulas/light

// The lit colour of a vertex, for a surface from WMO_EXTERIOR to WMO_INTERIOR. `color` is its MOCV.
fn wmo_vertex(surface: u32, color: vec3f, light: vec3f, glow: vec3f) -> vec3f {
    let lit = saturate(select(color, vec3(1.0), surface == WMO_EXTERIOR) * light + glow);
    return select(lit, vec3(1.0), surface == WMO_UNLIT || surface == WMO_BAKED);
}

// A pixel before fog, from the interpolated `wmo_vertex` and MOCV.
fn wmo_shade(surface: u32, texel: vec3f, lit: vec3f, color: vec4f) -> vec3f {
    let baked = saturate(texel * color.rgb * (1.0 + WMO_BAKED_BOOST * color.a));
    let light = select(lit, mix(color.rgb, lit, color.a), surface == WMO_TRANSITION);
    return select(texel * light, baked, surface == WMO_BAKED);
}

// Adds a gloss, from WMO_SPECULAR to WMO_ENVIRONMENT_METAL, to the colour of `wmo_shade`.
// `reflected` is the sheen of the vertices, or the environment map's texel.
fn wmo_add_gloss(gloss: u32, color: vec3f, texel: vec4f, reflected: vec3f) -> vec3f {
    let tint = select(vec3(1.0), texel.rgb, gloss == WMO_ENVIRONMENT_METAL);
    return saturate(color + texel.a * tint * reflected);
}

// The coordinates of an environment map, from a position and a unit normal in view space.
fn wmo_environment_uv(position: vec3f, normal: vec3f) -> vec2f {
    return light_reflected_ray(position, normal).xy;
}

// The sun as a window material in a room takes it.
fn wmo_window_sun(sun: Sun) -> Sun {
    let diffuse = (sun.ambient + sun.diffuse) * 0.5;
    return Sun(sun.direction, diffuse + WMO_WINDOW_LIFT, diffuse, sun.specular);
}
