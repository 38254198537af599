//! Glow and death, as real numbers and in integers, and the sRGB decode.

use benilla_math::glow::fixed::{self, ONE, POSITION_BITS, Tap};
use benilla_math::strategies::*;
use benilla_math::{color, glow};
use glam::Vec3;
use proptest::array::{uniform2, uniform3, uniform4, uniform7};
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::Probes;

fn fraction() -> impl Strategy<Value = u32> {
    integer(0..=(1 << POSITION_BITS) - 1)
}

pub fn all() -> Probes {
    vec![
        call("color_srgb_decode", "", "put3(color_srgb_decode(v3()))", || {
            uniform3(float(0.0..=1.0, [0.0, 1.0, color::SRGB_KNEE, 1.0 / 255.0]))
        })
        .within(LONG, |gamma| Vec3::from(gamma.map(color::srgb_decode))),
        call("glow_glow", "", "put3(glow_glow(v3(), v3(), f(), f()))", || {
            (color(), color(), share(), share())
        })
        .within(SHORT, |(screen, blur, weight, haze)| glow::glow(screen, blur, weight, haze)),
        call("glow_death", "", "put3(glow_death(v3(), v3(), f()))", || (color(), color(), share()))
            .within(LONG, |(screen, blur, weight)| glow::death(screen, blur, weight)),
        call("glow_channels", "", "put_u4(glow_channels(v4()))", float_texel)
            .exact(fixed::channels),
        call("glow_gamma", "", "put4(glow_gamma(u4()))", || uniform4(byte()))
            .within(SHORT, color::from_bytes),
        call(
            "glow_taps",
            "fn put_tap(tap: GlowTap) { put_u(u32(tap.first)); put_u(tap.fraction); }",
            "put_tap(glow_tap_down(u(), u())); put_tap(glow_tap_up(u(), u()))",
            || {
                (glow_params(), share()).prop_map(|(params, along)| {
                    let index = |side: u32| ((side - 1) as f32 * along) as u32;
                    [index(params.blur.x), params.down.x, index(params.frame.x), params.up.x]
                })
            },
        )
        .exact(|[texel, down, pixel, up]| [Tap::down(texel, down), Tap::up(pixel, up)]),
        call("glow_box4", "", "put_u3(glow_box4(u3(), u3(), u3(), u3(), u()))", || {
            (uniform4(glow_channels()), fraction())
        })
        .exact(|(texels, fraction)| fixed::box4(texels, fraction)),
        call(
            "glow_gauss4",
            "",
            "put_u3(glow_gauss4(u3(), u3(), u3(), u3(), u3(), u3(), u3()))",
            || uniform7(glow_channels()),
        )
        .exact(fixed::gauss4),
        call("glow_lerp", "", "put_u3(glow_lerp(u3(), u3(), u()))", || {
            (uniform2(glow_channels()), fraction())
        })
        .exact(|([a, b], fraction)| fixed::lerp(a, b, fraction)),
        call(
            "glow_pack",
            "",
            "let words = glow_pack(u3()); put_u2(words); put_u3(glow_unpack(words))",
            glow_channels,
        )
        .exact(|channels| (fixed::pack(channels), fixed::unpack(fixed::pack(channels)))),
        call(
            "glow_combine_fixed",
            "",
            "let params = GlowParams(u2(), u2(), u2(), u2(), u(), u(), u(), u());
            put_u4(glow_combine(params, u4(), u3()))",
            || (glow_params(), glow_channels(), integer(0..=ONE), glow_channels()),
        )
        .exact(|(params, screen, alpha, blur)| params.combine(screen.extend(alpha), blur)),
    ]
}
