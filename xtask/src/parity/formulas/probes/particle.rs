//! The quads of particles.

use benilla_math::particle::{self, Atlas, QUAD_CORNERS, SHORTEST_TAIL};
use benilla_math::strategies::*;
use glam::{Vec3, vec2};
use proptest::array::uniform2;
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::Probes;

/// A camera's right and up.
fn axes() -> impl Strategy<Value = [Vec3; 2]> {
    direction().prop_map(|forward| forward.normalize().any_orthonormal_pair().into())
}

fn length_across([right, up]: [Vec3; 2], tail: Vec3) -> f32 {
    vec2(tail.dot(right), tail.dot(up)).length()
}

pub fn all() -> Probes {
    vec![
        call("particle_quad_corner", "", "put2(particle_quad_corner(u()))", || 0..6_u32)
            .exact(|vertex| QUAD_CORNERS[vertex as usize]),
        call("particle_atlas_uv", "", "put2(particle_atlas_uv(u2(), u(), v2()))", || {
            (uniform2(one_of([1_u32, 2, 4, 8, 32768])), byte(), one_of(QUAD_CORNERS))
        })
        .within(SHORT, |([columns, rows], cell, corner)| {
            Atlas::new(columns, rows).uv(cell.into(), corner)
        }),
        call(
            "particle_head_corner",
            "",
            "put3(particle_head_corner(v2(), v3(), v3(), f(), f()))",
            || (one_of(QUAD_CORNERS), axes(), share(), float(-100.0..=100.0, [0.0])),
        )
        .within(SINE, |(corner, axes, half_size, angle)| {
            particle::head_corner(corner, axes, half_size, angle)
        }),
        call(
            "particle_tail_corner",
            "",
            "put3(particle_tail_corner(v2(), v3(), v3(), f(), v3()))",
            || {
                (one_of(QUAD_CORNERS), axes(), share(), prop_oneof![vector(0.05), vector(9.0)])
                    .prop_filter(
                        "clear of the length at which it becomes a square",
                        |&(_, camera, _, tail)| {
                            (length_across(camera, tail) - SHORTEST_TAIL).abs() > 1e-5
                        },
                    )
            },
        )
        .within(SINE, |(corner, camera, half_size, tail)| {
            particle::tail_corner(corner, camera, half_size, tail)
        }),
        call("particle_lit_color", "", "put4(particle_lit_color(v4(), v3()))", || {
            (texel(), light_sum())
        })
        .exact(|(color, light)| particle::lit_color(color, light)),
    ]
}
