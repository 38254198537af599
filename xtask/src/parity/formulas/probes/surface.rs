//! Terrain, fog, water, buildings and decals.

use benilla_math::color::Rgb8;
use benilla_math::decal;
use benilla_math::fog::{self, DEFAULT_FAR_CLIP};
use benilla_math::strategies::*;
use benilla_math::terrain::{self, VERTICES};
use benilla_math::water::{self, RAMP_ROWS};
use benilla_math::wmo::{self, Gloss, Surface};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::{LIGHTS, Probes};

const RAMP: &str = "fn ramp() -> Ramp { return water_ramp(u(), u(), u() == 1u); }";

fn surface() -> impl Strategy<Value = Surface> {
    one_of(Surface::ALL)
}

pub fn all() -> Probes {
    vec![
        call(
            "terrain_vertex",
            "",
            "let i = u(); put2(vec2f(terrain_vertex_half_cells(i))); put2(terrain_vertex_uv(i))",
            || 0..VERTICES as u32,
        )
        .within(SHORT, |index| {
            (terrain::vertex_half_cells(index).as_vec2(), terrain::vertex_uv(index))
        }),
        call("terrain_normal", "", "put3(terrain_normal(u()))", || {
            uniform4(byte()).prop_map(u32::from_le_bytes)
        })
        .within(SHORT, |word| terrain::normal([0, 8, 16].map(|shift| (word >> shift) as i8))),
        call("terrain_color_factor", "", "put3(terrain_color_factor(u()))", || {
            uniform4(byte()).prop_map(u32::from_le_bytes)
        })
        .within(SHORT, |word| {
            terrain::color_factor(Rgb8::new(word as u8, (word >> 8) as u8, (word >> 16) as u8))
        }),
        call("terrain_clamp_map_uv", "", "put2(terrain_clamp_map_uv(v2()))", || uniform2(share()))
            .exact(|uv| terrain::clamp_map_uv(uv.into())),
        call("terrain_splat", "", "put4(terrain_splat(v4(), v4(), v4(), v4(), v3()))", || {
            (uniform4(texel()), color())
        })
        .within(SHORT, |(layers, weights)| terrain::splat(layers, weights)),
        call("terrain_shade", "", "put3(terrain_shade(v4(), v3(), v3(), f()))", || {
            (texel(), color(), color(), share())
        })
        .within(SHORT, |(texel, primary, sheen, lit)| terrain::shade(texel, primary, sheen, lit)),
        call("fog_apply", "", "put3(fog_apply(Fog(v3(), f(), f()), v3(), f()))", || {
            (fog(), color(), depth())
        })
        .within(SHORT, |(fog, color, depth)| fog.apply(color, depth)),
        call("fog_far_clip", "", "put_u(u32(fog_is_past_far_clip(f(), f())))", || {
            (depth(), float(0.0..=1000.0, [DEFAULT_FAR_CLIP, f32::INFINITY]))
        })
        .exact(|(depth, far_clip)| fog::is_past_far_clip(depth, far_clip)),
        call("water_ramp_row", RAMP, "put_u4(water_ramp_row(ramp(), u()))", || {
            (ramp(), integer(0..=RAMP_ROWS))
        })
        .exact(|(ramp, row)| ramp.row(row)),
        call("water_ramp_sample", RAMP, "put4(water_ramp_sample(ramp(), f()))", || {
            (ramp(), share())
        })
        .within(SHORT, |(ramp, coordinate)| ramp.sample(coordinate)),
        call("water_wmo_alpha", RAMP, "put_u(water_wmo_alpha(ramp(), u()))", || (ramp(), byte()))
            .exact(|(ramp, depth)| ramp.wmo_alpha(depth)),
        call("water_shade", "", "put4(water_shade(v4(), v4(), v3(), v3()))", || {
            (texel(), texel(), color(), color())
        })
        .within(SHORT, |(texel, ramp, primary, glint)| water::shade(texel, ramp, primary, glint)),
        call("water_exterior_color", LIGHTS, "put3(water_exterior_color(sun(), v3()))", || {
            (sun(), color())
        })
        .within(SHORT, |(sun, deep)| water::exterior_color(&sun, deep)),
        call("water_shade_exterior", "", "put4(water_shade_exterior(v4(), v4(), v3()))", || {
            (texel(), texel(), color())
        })
        .within(SHORT, |(texel, color, glint)| water::shade_exterior(texel, color, glint)),
        call("water_shade_interior", "", "put4(water_shade_interior(v4(), v4()))", || {
            (texel(), texel())
        })
        .exact(|(texel, color)| water::shade_interior(texel, color)),
        call("wmo_vertex", "", "put3(wmo_vertex(u(), v3(), v3(), v3()))", || {
            (surface(), color(), light_sum(), color())
        })
        .within(SHORT, |(surface, color, light, glow)| surface.vertex(color, light, glow)),
        call("wmo_shade", "", "put3(wmo_shade(u(), v3(), v3(), v4()))", || {
            (surface(), color(), color(), texel())
        })
        .within(SHORT, |(surface, texel, lit, color)| surface.shade(texel, lit, color)),
        call("wmo_add_gloss", "", "put3(wmo_add_gloss(u(), v3(), v4(), v3()))", || {
            (one_of(Gloss::ALL), color(), texel(), color())
        })
        .within(SHORT, |(gloss, color, texel, reflected)| gloss.add(color, texel, reflected)),
        call("wmo_environment_uv", "", "put2(wmo_environment_uv(v3(), v3()))", || {
            (vector(800.0), direction())
        })
        .within(SHORT, |(position, normal)| wmo::environment_uv(position, normal)),
        call(
            "wmo_window_sun",
            LIGHTS,
            "let s = wmo_window_sun(sun());
            put3(s.direction); put3(s.ambient); put3(s.diffuse); put3(s.specular)",
            sun,
        )
        .within(SHORT, |sun| wmo::window_sun(&sun)),
        call("decal_project", "", "put3(decal_project(DecalBox(v3(), v3(), v2()), v3()))", || {
            (decal_box(), vector(12.0))
        })
        .within_scaled(
            SHORT,
            |(decal, point)| 1.0 + point.distance(decal.center) / decal.half_size.min_element(),
            |(decal, point)| decal.project(point),
        ),
        call("decal_is_inside", "", "put_u(u32(decal_is_inside(v3())))", || {
            uniform3(float(-0.2..=1.2, [0.0, 1.0]))
        })
        .exact(|projected| decal::is_inside(projected.into())),
        call("decal_ring", "", "put4(decal_ring(v4(), v4(), f()))", || (texel(), texel(), share()))
            .within(SHORT, |(texel, color, height)| decal::ring(texel, color, height)),
        call("decal_blob_shadow", "", "put3(decal_blob_shadow(v4(), f(), f()))", || {
            (texel(), share(), share())
        })
        .within(SHORT, |(texel, alpha, height)| decal::blob_shadow(texel, alpha, height)),
    ]
}
