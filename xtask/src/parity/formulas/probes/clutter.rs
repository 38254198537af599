//! Ground clutter.

use std::f32::consts::PI;

use benilla_math::clutter::{self, FADE_END, FADE_START};
use benilla_math::glam::Vec2;
use benilla_math::strategies::*;
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::Probes;

fn facing() -> impl Strategy<Value = Vec2> {
    float(-PI..=PI, [0.0]).prop_map(Vec2::from_angle)
}

pub fn all() -> Probes {
    vec![
        call("clutter_vertex_offset", "", "put3(clutter_vertex_offset(v3(), v2(), f()))", || {
            (vector(1.0), facing(), float(0.9..=1.1, [1.0]))
        })
        .within(SHORT, |(vertex, facing, scale)| clutter::vertex_offset(vertex, facing, scale)),
        call("clutter_vertex_color", "", "put3(clutter_vertex_color(v3(), f()))", || {
            (light_sum(), share())
        })
        .within(SHORT, |(light, lit)| clutter::vertex_color(light, lit)),
        call("clutter_fade", "", "put(clutter_fade(f()))", || {
            float(0.0..=80.0, [FADE_START, FADE_END])
        })
        .within(SHORT, clutter::fade),
    ]
}
