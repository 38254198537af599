//! Attenuation, the choice of lights, and light at a vertex.

use approx::assert_abs_diff_eq;
use benilla_math::glam::{Vec3, vec3};
use benilla_math::light::*;
use benilla_math::strategies::*;
use proptest::prelude::*;

fn white(position: Vec3) -> PointLight {
    PointLight::new(position, Vec3::ONE)
}

#[test]
fn attenuation_matches_its_examples() {
    for (distance, wanted) in [(1.0, 1.369863), (5.0, 0.235294), (10.0, 0.1), (33.0, 0.017931)] {
        assert_abs_diff_eq!(attenuation(distance), wanted, epsilon = 1e-6);
    }
}

#[test]
fn a_light_on_the_vertex_adds_nothing() {
    assert_eq!(attenuation(0.0), attenuation(1e-4));
    assert_eq!(white(Vec3::ONE).light(Vec3::ONE, Vec3::Z), Vec3::ZERO);
}

#[test]
fn reach_grows_with_the_height_range() {
    assert_abs_diff_eq!(reach(0.0), 33.570166, epsilon = 1e-5);
    assert_abs_diff_eq!(reach(40.0), 40.912, epsilon = 1e-3);
}

#[test]
fn a_chunk_takes_a_box_and_a_model_a_sphere() {
    let table = [vec3(33.0, 33.0, 0.0), vec3(0.0, 0.0, 500.0), vec3(34.0, 0.0, 0.0)].map(white);
    assert_eq!(chunk_lights(Vec3::ZERO, reach(0.0), &table).indices(), [0, 1]);
    assert_eq!(model_lights(Vec3::ZERO, &table).indices(), [2, 0]);
    assert!(is_model_candidate(Vec3::ZERO, &white(Vec3::Z * 48.0)));
    assert!(!is_model_candidate(Vec3::ZERO, &white(Vec3::Z * 48.01)));
}

#[test]
fn a_tie_goes_to_the_earlier_light() {
    let table = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z * 0.5].map(white);
    assert_eq!(chunk_lights(Vec3::ZERO, reach(0.0), &table).indices(), [4, 0, 1]);
}

#[test]
fn a_light_that_is_nowhere_is_never_chosen() {
    let table = [Vec3::NAN, vec3(0.0, 0.0, f32::NAN), Vec3::X].map(white);
    assert_eq!(chunk_lights(Vec3::ZERO, reach(0.0), &table).indices(), [2]);
    assert_eq!(model_lights(Vec3::ZERO, &table).indices(), [2]);
}

#[test]
fn sheen_shows_on_ground_that_faces_away_from_the_sun() {
    let direction = vec3(1.0, 0.0, -0.1).normalize();
    let sun = Sun { direction, ambient: Vec3::ZERO, diffuse: Vec3::ONE, specular: Vec3::ONE };
    assert_eq!(sun.light(Vec3::Z), Vec3::ZERO);
    assert!(sun.sheen(Vec3::Z, vec3(-1.0, 0.0, 0.5).normalize(), SHININESS).x > 0.1);
    assert_eq!(sun.sheen(Vec3::Z, -direction, SHININESS), Vec3::ZERO);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn attenuation_never_rises_or_reaches_zero(a in distance(), b in distance()) {
        let near = attenuation(a.min(b));
        let far = attenuation(a.max(b));
        prop_assert!(near.is_finite() && near >= far && far > 0.0);
    }

    #[test]
    fn the_span_contains_the_box((anchor, reach, table) in light_table()) {
        for light in table.iter().filter(|light| is_chunk_candidate(anchor, reach, light.position))
        {
            for axis in 0..2 {
                prop_assert!(
                    cell_span(anchor[axis], reach).contains(&hash_cell(light.position[axis]))
                );
            }
        }
    }

    #[test]
    fn the_span_contains_the_last_candidate(center in coordinate(), range in height_range()) {
        let reach = reach(range);
        let anchor = vec3(center, 0.0, 0.0);
        for edge in [center - reach, center + reach] {
            for x in [edge.next_down(), edge, edge.next_up()] {
                if is_chunk_candidate(anchor, reach, Vec3::X * x) {
                    prop_assert!(cell_span(center, reach).contains(&hash_cell(x)));
                }
            }
        }
    }

    #[test]
    fn the_choice_is_the_head_of_a_stable_sort((anchor, reach, table) in light_table()) {
        let sorted = |keep: &dyn Fn(&PointLight) -> bool| {
            let mut indices: Vec<u32> = (0..6).filter(|&i| keep(&table[i as usize])).collect();
            let distance = |i: u32| table[i as usize].position.distance_squared(anchor);
            indices.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            indices.truncate(3);
            indices
        };
        let in_box =
            sorted(&|light| (light.position - anchor).truncate().abs().max_element() <= reach);
        let chunk = chunk_lights(anchor, reach, &table);
        let model = model_lights(anchor, &table);
        prop_assert_eq!(chunk.indices(), in_box);
        prop_assert_eq!(model.indices(), sorted(&|light| is_model_candidate(anchor, light)));
    }

    #[test]
    fn order_and_repeats_do_not_change_the_choice(
        (anchor, reach, table) in light_table(),
        order in Just([0u32, 1, 2, 3, 4, 5, 0, 2, 5].to_vec()).prop_shuffle(),
    ) {
        let mut nearest = Nearest::default();
        for index in order {
            nearest.offer_to_chunk(anchor, reach, index, &table[index as usize]);
        }
        prop_assert_eq!(nearest, chunk_lights(anchor, reach, &table));
    }

    #[test]
    fn point_lights_only_brighten(
        sun in sun(),
        normal in direction(),
        (vertex, lights) in lit_vertex(),
    ) {
        let lit = sun.primary(normal, point_lights(&lights, vertex, normal));
        prop_assert!(lit.cmpge(sun.primary(normal, Vec3::ZERO)).all() && lit.max_element() <= 1.0);
    }

    #[test]
    fn sheen_is_a_power_of_the_half_angle(
        sun in sun(),
        normal in direction(),
        to_eye in direction(),
        shininess in 1..=40u8,
    ) {
        let cosine = normal.dot(unit(sun.direction + to_eye)).max(0.0);
        crate::assert_near(
            sun.sheen(normal, to_eye, shininess),
            sun.specular * cosine.powf(shininess.into()),
            1e-5,
        );
    }
}
