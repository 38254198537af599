//! Tracks, bones and texture animation.

use std::f32::consts::FRAC_PI_2;

use benilla_math::animation::*;
use benilla_math::glam::{Affine3A, Quat, Vec3, vec2, vec3};
use benilla_math::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::assert_near;

const TRACK: Track<f32> = Track {
    interpolated: true,
    global_length: None,
    ranges: &[[0, 1], [2, 3], [3, 3]],
    times: &[100, 200, 300, 400],
    values: &[0.0, 10.0, 50.0, 70.0],
};

fn at(track: Track<f32>, sequence: usize, time: u32) -> Option<f32> {
    track.sample(Playhead { sequence, time, age: 1150 })
}

fn pose(flags: BoneFlags, parent: Affine3A) -> Affine3A {
    let camera = CameraAxes { forward: Vec3::Y, right: Vec3::X, up: Vec3::Z };
    BonePose { flags, pivot: vec3(1.0, 2.0, 3.0), ..BonePose::default() }
        .transform(&parent, &camera)
}

#[test]
fn a_sequence_loops_or_holds_its_end() {
    let run = Span { start: 7266, end: 8332, looping: true };
    assert_eq!([250, 1066 + 250].map(|ms| run.time(ms)), [7516; 2]);
    assert_eq!(Span { looping: false, ..run }.time(u64::MAX), 8332);
    assert_eq!(Span { end: 7266, ..run }.time(99), 7266);
}

#[test]
fn a_track_is_sampled_within_its_sequences_range() {
    assert_eq!([0, 150, 250].map(|time| at(TRACK, 0, time)), [0.0, 5.0, 30.0].map(Some));
    assert_eq!([0, 350, 999].map(|time| at(TRACK, 1, time)), [50.0, 60.0, 70.0].map(Some));
    assert_eq!(at(TRACK, 2, 0), Some(70.0));
    assert_eq!(at(Track { interpolated: false, ..TRACK }, 0, 199), Some(0.0));
    assert_eq!(at(Track { ranges: &[], ..TRACK }, 0, 350), Some(60.0));
    assert_eq!(at(Track { times: &[], ..TRACK }, 0, 0), None);
}

#[test]
fn a_global_sequence_goes_by_age() {
    assert_eq!(at(Track { global_length: Some(1000), ..TRACK }, 2, 400), Some(5.0));
    assert_eq!(at(Track { global_length: Some(0), ..TRACK }, 2, 400), Some(0.0));
}

#[test]
fn rotations_mix_the_short_way_round() {
    let half = Quat::IDENTITY.mix(-Quat::from_rotation_z(FRAC_PI_2), 0.5);
    assert!(half.abs_diff_eq(Quat::from_rotation_z(FRAC_PI_2 / 2.0), 1e-6));
}

#[test]
fn a_bone_turns_and_scales_about_its_pivot() {
    let bone = BonePose {
        pivot: Vec3::X,
        translation: Vec3::Z,
        rotation: Quat::from_rotation_z(FRAC_PI_2),
        scale: vec3(2.0, 1.0, 1.0),
        ..BonePose::default()
    };
    let transform =
        bone.transform(&Affine3A::from_translation(Vec3::Y * 10.0), &CameraAxes::default());
    assert_near(transform.transform_point3(Vec3::X * 2.0), [1.0, 12.0, 1.0], 1e-5);
}

#[test]
fn flags_strip_the_parent_but_keep_the_pivot() {
    let parent = Affine3A::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Quat::from_rotation_z(FRAC_PI_2),
        Vec3::X,
    );
    for (flags, x_axis) in
        [(0x200, Vec3::Y * 2.0), (0x2, Vec3::Y), (0x4, Vec3::X * 2.0), (0x6, Vec3::X)]
    {
        let transform = pose(BoneFlags(flags), parent);
        assert_near(transform.transform_vector3(Vec3::X), x_axis, 1e-5);
        assert_near(transform.transform_point3(vec3(1.0, 2.0, 3.0)), [-3.0, 2.0, 6.0], 1e-5);
    }
    assert_near(pose(BoneFlags::IGNORE_TRANSLATION, parent).translation.into(), Vec3::ZERO, 1e-5);
}

#[test]
fn billboards_turn_to_the_camera_and_keep_their_size() {
    let x = Vec3::X;
    let y = Vec3::Y;
    let z = Vec3::Z;
    let cases = [
        (BoneFlags::BILLBOARD, Quat::IDENTITY, [-y, x, z]),
        (BoneFlags::BILLBOARD_X, Quat::IDENTITY, [x, -z, y]),
        (BoneFlags::BILLBOARD_Y, Quat::from_rotation_x(FRAC_PI_2), [-x, z, y]),
        (BoneFlags(0x48), Quat::IDENTITY, [x, y, z]),
        (BoneFlags::BILLBOARD_Z, Quat::IDENTITY, [-y, x, z]),
    ];
    for (flags, turn, axes) in cases {
        let parent = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::X);
        let transform = pose(flags, parent);
        for (axis, wanted) in Vec3::AXES.into_iter().zip(axes) {
            assert_near(transform.transform_vector3(axis), wanted * 2.0, 1e-5);
        }
        let pivot = vec3(1.0, 2.0, 3.0);
        assert_near(transform.transform_point3(pivot), parent.transform_point3(pivot), 1e-5);
    }
}

#[test]
fn a_full_billboard_keeps_its_own_rotation_and_not_its_parents() {
    let rotation = Quat::from_rotation_x(FRAC_PI_2);
    let bone = BonePose { flags: BoneFlags::BILLBOARD, rotation, ..BonePose::default() };
    let camera = CameraAxes { forward: Vec3::Y, right: Vec3::X, up: Vec3::Z };
    let transform = bone.transform(&Affine3A::from_rotation_y(1.0), &camera);
    for (axis, wanted) in Vec3::AXES.into_iter().zip([Vec3::NEG_Y, Vec3::Z, Vec3::NEG_X]) {
        assert_near(transform.transform_vector3(axis), wanted, 1e-5);
    }
}

#[test]
fn a_roll_is_spent_along_the_chain_of_variations() {
    let variation = |chance, next| Variation { chance, next, ..Variation::default() };
    let chain = [variation(50, None), variation(100, Some(2)), variation(10, Some(0))];
    let rolls = [0, 99, 100, 109, 110, 159, 160];
    assert_eq!(rolls.map(|roll| choose_variation(&chain, 1, roll)), [1, 1, 2, 2, 0, 0, 1]);
    assert_eq!(choose_variation(&[variation(0, Some(1)), variation(0, Some(0))], 0, 5), 0);
    assert_eq!(choose_variation(&[variation(0, Some(9))], 0, 5), 0);
}

#[test]
fn a_variation_plays_at_least_once() {
    let between = |min_repeats, max_repeats| {
        let variation = Variation { min_repeats, max_repeats, ..Variation::default() };
        [0, 16384, 32767].map(|roll| variation.repeats(roll))
    };
    assert_eq!(between(0, 0), [1, 1, 1]);
    assert_eq!(between(2, 6), [2, 4, 5]);
    assert_eq!(between(6, 2), [6, 4, 2]);
}

#[test]
fn texture_animation_turns_about_the_middle() {
    let moved = uv_transform(vec3(0.25, 0.5, 9.0), Quat::IDENTITY, Vec3::ONE);
    assert_eq!(moved.transform_point2(vec2(1.0, 0.0)), vec2(1.25, 0.5));
    let turned =
        uv_transform(Vec3::X * 0.25, Quat::from_rotation_z(FRAC_PI_2), vec3(2.0, 1.0, 1.0));
    assert!(turned.transform_point2(vec2(0.5, 0.5)).abs_diff_eq(vec2(0.5, 1.0), 1e-6));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_track_gives_a_value_between_its_keys(
        ranges in vec(proptest::array::uniform2(integer(0..=8)), 0..3),
        times in vec(integer(0..=u32::MAX), 0..6),
        values in vec(share(), 0..6),
        (sequence, time) in (0..4usize, integer(0..=u32::MAX)),
    ) {
        let value =
            at(Track { ranges: &ranges, times: &times, values: &values, ..TRACK }, sequence, time);
        prop_assert_eq!(value.is_none(), times.is_empty() || values.is_empty());
        prop_assert!(value.is_none_or(|value| (-1e-6..=1.000_001).contains(&value)));
    }

    #[test]
    fn no_flags_make_a_bone_infinite(
        flags in 0..0x80u32,
        scale in vector(2.0),
        forward in direction(),
    ) {
        let (right, up) = forward.any_orthonormal_pair();
        let bone = BonePose { flags: BoneFlags(flags), ..BonePose::default() };
        let camera = CameraAxes { forward, right, up };
        prop_assert!(bone.transform(&Affine3A::from_scale(scale), &camera).is_finite());
    }
}
