//! Selection rings, blob shadows and ground effects.

use approx::assert_abs_diff_eq;
use benilla_math::decal::{self, DecalBox};
use benilla_math::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use benilla_math::strategies::{decal_box, vector};
use proptest::prelude::*;

use crate::assert_near;

#[test]
fn a_ring_turns_its_last_row_to_the_eye() {
    assert_abs_diff_eq!(
        decal::ring_half_width(vec2(0.9134, 1.0805), 1.0),
        0.841083,
        epsilon = 1e-6
    );
    assert_eq!(decal::ring_half_width(Vec2::ZERO, 2.0), 2.4);
    let ring = DecalBox::ring(Vec3::ZERO, 2.0, vec3(0.0, 9.0, 5.0));
    assert_eq!(ring.project(Vec3::Y * 2.0), vec3(0.5, 1.0, 0.5));
    let alpha = |z: f32| decal::ring(Vec4::ONE, Vec4::ONE, ring.project(Vec3::Z * z).z).w;
    assert_eq!([-4.0, -1.0, 0.0, 1.0, 2.5, 4.0].map(alpha), [0.0, 1.0, 1.0, 1.0, 0.5, 0.0]);
}

#[test]
fn a_blob_shadow_bounds_the_turned_stand_box() {
    let quarter = std::f32::consts::FRAC_PI_2;
    let [min, max] =
        DecalBox::blob_shadow(Vec3::ZERO, vec3(-1.0, -0.5, 0.0), vec3(9.0, 0.5, 3.0), 2.0, quarter)
            .bounds();
    assert_near(min, [-1.0, -2.0, -5.0], 1e-5);
    assert_near(max, [1.0, 10.0, 3.0], 1e-5);
    let shade = |height| decal::blob_shadow(Vec4::W, 0.5, height).x;
    assert_eq!([0.0, 0.125, 0.5, 1.0].map(shade), [1.0, 0.625, 0.5, 1.0]);
    assert_eq!(
        DecalBox::ground_effect(Vec3::ZERO, Vec3::ONE).bounds(),
        [Vec3::Z * -6.0, vec3(1.0, 1.0, 7.0)]
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_decals_bounds_hold_all_of_it(decal in decal_box(), offset in vector(1.0)) {
        let point = decal.center + offset * decal.half_size.length();
        let [min, max] = decal.bounds();
        if decal::is_inside(decal.project(point)) {
            prop_assert!(point.cmpge(min - 1e-4).all() && point.cmple(max + 1e-4).all());
        }
    }
}
