//! Portals, one at a time.

use benilla_math::glam::{Vec3, vec2, vec3, vec4};
use benilla_math::portal::{
    Opening, ScreenRect, fog_weight, ignores_portals, is_exterior, is_solid, shows_weather,
};
use proptest::prelude::*;

/// A door in the plane x = 4, of the group on the origin's side.
const DOOR: Opening = Opening {
    corners: &[
        vec3(4.0, 1.0, -1.0),
        vec3(4.0, -1.0, -1.0),
        vec3(4.0, -1.0, 2.0),
        vec3(4.0, 1.0, 2.0),
    ],
    plane: vec4(-1.0, 0.0, 0.0, 4.0),
};

/// Clip x, y and w for an eye that looks level along `forward`, with a field of view of 90°.
fn level_view(eye: Vec3, forward: Vec3) -> impl Fn(Vec3) -> Vec3 {
    move |point| {
        let offset = point - eye;
        vec3(offset.dot(forward.cross(Vec3::Z)), offset.z, offset.dot(forward))
    }
}

fn rect_of_door(eye: Vec3, forward: Vec3) -> Option<ScreenRect> {
    DOOR.screen_rect(eye, level_view(eye, forward))
}

#[test]
fn a_portal_is_seen_only_from_its_own_side_and_in_front() {
    assert!(rect_of_door(Vec3::ZERO, Vec3::X).is_some());
    assert_eq!(rect_of_door(Vec3::ZERO, Vec3::NEG_X), None);
    assert_eq!(rect_of_door(Vec3::X * 8.0, Vec3::NEG_X), None);
}

#[test]
fn an_eye_in_the_opening_has_the_whole_screen_wherever_it_looks() {
    for x in [3.995, 4.0] {
        assert_eq!(rect_of_door(Vec3::X * x, Vec3::NEG_X), Some(ScreenRect::FULL));
    }
    assert_eq!(rect_of_door(Vec3::X * 3.98, Vec3::NEG_X), None);
    assert_eq!(rect_of_door(vec3(3.995, 3.0, 0.0), Vec3::Y), None);
}

#[test]
fn a_portal_that_passes_the_eye_is_clipped_to_the_sides() {
    let rect = rect_of_door(Vec3::X * 3.5, Vec3::Y).unwrap();
    assert!(
        rect.min.abs_diff_eq(vec2(0.5, -1.0), 1e-6) && rect.max.abs_diff_eq(vec2(1.0, 1.0), 1e-6)
    );
}

#[test]
fn a_ray_down_hits_an_upright_portal_only_from_within_a_tenth_of_a_yard() {
    assert_eq!(DOOR.hit(Vec3::X * 3.91, Vec3::NEG_Z), Some(0.0));
    assert_eq!(DOOR.hit(Vec3::X * 3.89, Vec3::NEG_Z), None);
    assert_eq!(DOOR.hit(vec3(4.0, 0.0, 2.5), Vec3::NEG_Z), None);

    let corners = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0];
    let hatch = Opening { corners: &corners, plane: vec4(0.0, 0.0, -1.0, 0.0) };
    assert_eq!(hatch.hit(vec3(1.0, 1.0, 3.0), Vec3::NEG_Z), Some(3.0));
    assert_eq!(hatch.hit(vec3(3.0, 3.0, 3.0), Vec3::NEG_Z), None);
    assert_eq!(hatch.hit(vec3(1.0, 1.0, -3.0), Vec3::NEG_Z), None);
}

#[test]
fn a_street_is_not_exterior_but_has_weather() {
    assert!(is_exterior(0x8) && !is_exterior(0x40));
    assert_eq!([0x8, 0x40, 0x100, 0x2000].map(shows_weather), [true, true, true, false]);
    assert!(ignores_portals(0x1_0000) && !ignores_portals(0xFFFF));
    assert_eq!([0x20, 0x08, 0x00, 0x24].map(is_solid), [true, true, true, false]);
}

#[test]
fn the_inns_second_fog_a_yard_away_moves_the_end_to_88() {
    let weight = fog_weight(1.0, 0.0, 3.3611);
    approx::assert_abs_diff_eq!(100.0 + (83.333 - 100.0) * weight, 88.292, epsilon = 1e-3);
    assert_eq!([fog_weight(1.0, 2.0, 3.0), fog_weight(3.0, 2.0, 3.0)], [1.0, 0.0]);
    assert_eq!(fog_weight(1.0, 3.0, 3.0), 1.0);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_rectangle_holds_every_point_of_the_portal_that_is_on_the_screen(
        eye in [-3f32..3.9, -4f32..4.0, -3f32..3.0],
        heading in -1.6f32..1.6,
        y in -1f32..1.0,
        z in -1f32..2.0,
    ) {
        let eye = Vec3::from(eye);
        let forward = vec3(heading.cos(), heading.sin(), 0.0);
        let clip = level_view(eye, forward)(vec3(4.0, y, z));
        if clip.truncate().abs().max_element() < clip.z {
            let point = clip.truncate() / clip.z;
            let rect = rect_of_door(eye, forward).unwrap();
            prop_assert!(point.clamp(rect.min, rect.max).abs_diff_eq(point, 1e-4));
        }
    }
}
