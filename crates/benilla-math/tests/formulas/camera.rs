//! The cameras of models, and their keys.

use approx::assert_abs_diff_eq;
use benilla_math::animation::{Key, SplineKey, SplineKind};
use benilla_math::glam::Vec3;
use benilla_math::model::camera_up;
use proptest::prelude::*;

use crate::{assert_near, seeded};

#[test]
fn a_roll_turns_up_about_the_line_of_sight() {
    assert_near(camera_up(Vec3::X, 0.0), Vec3::Z, 1e-6);
    assert_near(camera_up(Vec3::X, std::f32::consts::FRAC_PI_2), Vec3::NEG_Y, 1e-6);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_kind_of_spline_is_its_polynomial(
        [v0, out0, in1, v1] in prop::array::uniform4(-10f32..10.0),
        x in 0f32..=1.0,
    ) {
        let at = |kind| {
            let first = SplineKey { value: v0, in_tangent: 99.0, out_tangent: out0, kind };
            let second = SplineKey { value: v1, in_tangent: in1, out_tangent: 99.0, kind };
            first.mix(second, x).value
        };
        let mix = |a: f32, b: f32| a + (b - a) * x;
        let de_casteljau =
            |[a, b, c, d]: [f32; 4]| mix(mix(mix(a, b), mix(b, c)), mix(mix(b, c), mix(c, d)));
        assert_abs_diff_eq!(at(SplineKind::Linear), mix(v0, v1), epsilon = 1e-4);
        assert_abs_diff_eq!(
            at(SplineKind::Bezier),
            de_casteljau([v0, out0, in1, v1]),
            epsilon = 1e-4
        );
        let hermite = de_casteljau([v0, v0 + out0 / 3.0, v1 - in1 / 3.0, v1]);
        assert_abs_diff_eq!(at(SplineKind::Hermite), hermite, epsilon = 1e-4);
    }
}
