//! The anchor, the choice of lights, and light at a vertex.

use benilla_math::light::{self, MAX_LIGHTS, Nearest, PointLight, SHININESS};
use benilla_math::strategies::*;
use benilla_math::water::WATER_SHININESS;
use benilla_math::{grid, light::attenuation};
use glam::{Vec2, Vec3};
use proptest::array::{uniform2, uniform6};
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::{LIGHTS, Probes, nudged};

/// Offers the six lights of a `light_table`, then writes the choice.
fn choose(offer: &str) -> String {
    format!(
        "let anchor = v3(); let reach = f(); var nearest = Nearest();
        for (var i = 0u; i < 6u; i++) {{ nearest = {offer}; }}
        put_u3(select(vec3(NONE), nearest.indices, vec3(0u, 1u, 2u) < vec3(nearest.count)))"
    )
    .replace("NONE", &format!("{NONE}u"))
}

const NONE: u32 = u32::MAX;

fn chosen(nearest: Nearest) -> [u32; MAX_LIGHTS] {
    std::array::from_fn(|i| nearest.indices().get(i).copied().unwrap_or(NONE))
}

/// Whether two choices differ only in lights whose squared distances differ by their rounding.
/// `light_nearest` pins exact ties.
fn ties(origin: Vec3, table: &[PointLight], wanted: &[u32], got: &[u32]) -> bool {
    let distance =
        |index: u32| table.get(index as usize).map(|light| light.position.distance_squared(origin));
    let close = |a: f32, b: f32| (nudged(a, a, -1.0)..=nudged(a, a, 1.0)).contains(&b);
    // Whole yards give exact distances, so there the earlier light must win.
    let exact = table.iter().all(|light| (light.position - origin).fract() == Vec3::ZERO);
    wanted.iter().zip(got).enumerate().all(|(place, (&wanted, &index))| {
        let tied = distance(wanted).zip(distance(index)).is_some_and(|(a, b)| close(a, b));
        wanted == index || (tied && !exact && !got[..place].contains(&index))
    })
}

fn with_nudged_range(light: PointLight, side: f32) -> PointLight {
    PointLight { range: nudged(light.range, light.range, side / 2.0), ..light }
}

/// What the lights would give a vertex that faced them all. A cosine's error scales with it.
fn brightness(vertex: Vec3, lights: &[PointLight]) -> f32 {
    lights
        .iter()
        .map(|light| light.color.max_element() * attenuation(light.position.distance(vertex)))
        .sum()
}

pub fn all() -> Probes {
    vec![
        call("grid_anchor", "", "put3(grid_anchor(v2(), f(), f()))", || {
            (uniform2(coordinate()), height(), height())
        })
        .near_border(|(at, lowest, highest), side| {
            grid::anchor(Vec2::from(at.map(|p| nudged(p, p, side))), lowest, highest)
        }),
        call("light_attenuation", "", "put(light_attenuation(f()))", distance).within_scaled(
            SHORT,
            |_| 0.0,
            attenuation,
        ),
        call("light_reach", "", "put(light_reach(f()))", height_range).within(SHORT, light::reach),
        call("light_cell_span", "", "put_u2(bitcast<vec2u>(light_cell_span(f(), f())))", || {
            (coordinate(), prop_oneof![height_range().prop_map(light::reach), Just(40.0)])
        })
        .near_border(|(center, reach), side| {
            let span = light::cell_span(nudged(center, center.abs() + reach, side), reach);
            (*span.start(), *span.end())
        }),
        call(
            "light_chunk_candidate",
            "",
            "put_u(u32(light_is_chunk_candidate(v3(), f(), v3())))",
            || light_table().prop_map(|(anchor, reach, table)| (anchor, reach, table[0].position)),
        )
        .exact(|(anchor, reach, position)| light::is_chunk_candidate(anchor, reach, position)),
        call(
            "light_model_candidate",
            LIGHTS,
            "put_u(u32(light_is_model_candidate(v3(), point())))",
            || light_table().prop_map(|(origin, _, table)| (origin, table[0])),
        )
        .near_border(|(origin, light), side| {
            light::is_model_candidate(origin, &with_nudged_range(light, side))
        }),
        call("light_nearest", "", &choose("light_offer(nearest, u(), f())"), || {
            // Offers in any order, with repeats and exact ties.
            let distances = uniform6(prop_oneof![distance(), one_of([1.0, 2.0])]);
            (distances, uniform6(0..6u32)).prop_map(|(distances, order)| {
                (Vec3::ZERO, 0.0, order.map(|index| (index, distances[index as usize])))
            })
        })
        .exact(|(_, _, offers)| {
            let mut nearest = Nearest::default();
            offers.iter().for_each(|&(index, distance)| nearest.offer(index, distance));
            chosen(nearest)
        }),
        call(
            "light_chunk_lights",
            LIGHTS,
            &choose("light_offer_to_chunk(nearest, anchor, reach, i, point())"),
            light_table,
        )
        .judged(
            BORDER,
            |(anchor, reach, table)| chosen(light::chunk_lights(anchor, reach, &table)),
            |(anchor, _, table), wanted, got| {
                f64::from(u8::from(!ties(anchor, &table, wanted, got)))
            },
        ),
        call(
            "light_model_lights",
            LIGHTS,
            &choose("light_offer_to_model(nearest, anchor, i, point())"),
            light_table,
        )
        .judged(
            BORDER,
            |(origin, _, table)| chosen(light::model_lights(origin, &table)),
            |(origin, _, table), _, got| {
                let wanted = |side| {
                    chosen(light::model_lights(
                        origin,
                        &table.map(|light| with_nudged_range(light, side)),
                    ))
                };
                f64::from(u8::from(
                    ![0.0, -1.0, 1.0].iter().any(|&side| ties(origin, &table, &wanted(side), got)),
                ))
            },
        ),
        call("light_point", LIGHTS, "put3(light_point(point(), v3(), v3()))", || {
            (lit_vertex(), direction())
                .prop_map(|((vertex, lights), normal)| (lights[0], vertex, normal))
        })
        .within_scaled(
            LONG,
            |(light, vertex, _)| brightness(vertex, &[light]),
            |(light, vertex, normal)| light.light(vertex, normal),
        ),
        call(
            "light_primary",
            LIGHTS,
            "let sun = sun(); let n = v3(); let p = v3();
            var lights = light_point(point(), p, n);
            lights += light_point(point(), p, n);
            lights += light_point(point(), p, n);
            put3(light_primary(sun, n, lights))",
            || (sun(), direction(), lit_vertex()),
        )
        .within_scaled(
            LONG,
            |(_, _, (vertex, lights))| 1.0 + brightness(vertex, &lights),
            |(sun, normal, (vertex, lights))| {
                sun.primary(normal, light::point_lights(&lights, vertex, normal))
            },
        ),
        call("light_sheen", LIGHTS, "put3(light_sheen(sun(), v3(), v3(), u()))", || {
            let shininess = prop_oneof![one_of([SHININESS, WATER_SHININESS]), byte()];
            // Most normals are near the half vector, where the sheen is.
            (sun(), vector(1.0), share(), direction(), shininess).prop_map(
                |(sun, stray, far, to_eye, shininess)| {
                    let normal = light::unit(sun.direction + to_eye) + stray * (4.0 * far * far);
                    (sun, normal.normalize_or(Vec3::Z), to_eye, shininess)
                },
            )
        })
        .within_scaled(
            POWER,
            |(_, _, _, shininess)| f32::from(shininess.max(1)),
            |(sun, normal, to_eye, shininess)| sun.sheen(normal, to_eye, shininess),
        ),
    ]
}
