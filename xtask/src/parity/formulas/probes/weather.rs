//! The triangles of raindrops.

use benilla_math::strategies::*;
use benilla_math::weather::{self, DROP_CORNERS};
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::Probes;

pub fn all() -> Probes {
    vec![
        call("weather_drop_uv", "", "put2(weather_drop_uv(u()))", || 0..3_u32)
            .exact(|vertex| DROP_CORNERS[vertex as usize]),
        call("weather_drop_corner", "", "put3(weather_drop_corner(v2(), v3(), f(), v3()))", || {
            (one_of(DROP_CORNERS), vector(75.0), share(), vector(2.0)).prop_filter(
                "not nearly end-on, where rounding decides which way is across",
                |&(_, head, _, tail)| {
                    head.cross(tail).length() >= 0.2 * head.length() * tail.length()
                },
            )
        })
        .within(LONG, |(uv, head, half_width, tail)| {
            weather::drop_corner(uv, head, half_width, tail)
        }),
    ]
}
