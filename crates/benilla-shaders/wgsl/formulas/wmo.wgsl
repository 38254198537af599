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

// The sun as a window material in a room takes it.
fn wmo_window_sun(sun: Sun) -> Sun {
    let diffuse = (sun.ambient + sun.diffuse) * 0.5;
    return Sun(sun.direction, diffuse + WMO_WINDOW_LIFT, diffuse, sun.specular);
}
