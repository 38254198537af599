//! How a unit's animations are chosen, timed and mixed.

use approx::assert_abs_diff_eq;
use benilla_math::animation::*;
use benilla_math::movement::{Airborne, MoveFlags, Mover, StandState, Twist};
use proptest::collection::vec;
use proptest::prelude::*;

fn mover(flags: u32) -> Mover {
    Mover { flags: MoveFlags(flags), ..Mover::default() }
}

#[test]
fn every_name_leads_back_to_its_id() {
    for id in (0..208).map(AnimationId) {
        assert_eq!(AnimationId::from_name(&id.to_string().to_uppercase()), Some(id));
    }
    assert_eq!(AnimationId(208).to_string(), "208");
    assert_eq!(AnimationId::from_name("Moonwalk"), None);
}

#[test]
fn a_third_of_the_way_into_a_fade_the_old_pose_has_three_quarters() {
    assert_abs_diff_eq!(old_pose_share(50.0, 150.0), 0.740_741, epsilon = 1e-6);
    assert_eq!([-9.0, 0.0, 150.0].map(|time| old_pose_share(time, 150.0)), [1.0, 1.0, 0.0]);
    assert_eq!(old_pose_share(0.0, 0.0), 0.0);
    assert_eq!([0.0, 500.0].map(|time| wound_share(time, 1000.0)), [0.75, 0.375]);
}

#[test]
fn only_a_gait_with_a_speed_above_zero_follows_the_ground() {
    assert_abs_diff_eq!(AnimationId::RUN.rate(7.0, 6.9444, 1.0), 1.008, epsilon = 1e-4);
    assert_abs_diff_eq!(AnimationId::RUN.rate(7.0, 6.9444, 2.0), 0.504, epsilon = 1e-4);
    assert_eq!([0.0, -2.5].map(|speed| AnimationId(13).rate(4.5, speed, 1.0)), [1.0; 2]);
    let scaled = (0..300).filter(|&id| AnimationId(id).rate(5.0, 2.5, 1.0) == 2.0);
    assert!(scaled.eq([4, 5, 11, 12, 13, 37, 38, 39, 42, 43, 44, 45, 135, 143, 187]));
}

#[test]
fn fallbacks_take_the_models_table_unless_it_is_junk_and_then_the_games() {
    let has = |id: AnimationId| [0, 1, 16].contains(&id.0);
    let mut listed = [Fallback::default(); 19];
    listed[6] = Fallback { id: AnimationId(1), mode: PlayMode::from_code(3) };
    listed[18].id = AnimationId(999);
    let resolve = |id| resolve_animation(AnimationId(id), &listed, has, AnimationId::fallback);
    assert_eq!(resolve(6), Fallback { id: AnimationId(1), mode: PlayMode::LastFrame });
    // 146 and 148 lead to each other.
    assert_eq!([17, 18, 58, 146, 5000].map(|id| resolve(id).id.0), [0, 16, 16, 0, 0]);
}

#[test]
fn a_body_plays_what_its_mover_does() {
    let flags = [0, 0x10, 0x20, 0x30, 0x11, 0x20_0000, 0x20_0001, 0x20_0004, 0x20_0008, 0x20_0002];
    assert_eq!(flags.map(|it| mover(it).body_animation().0), [0, 11, 12, 0, 5, 41, 42, 43, 44, 45]);
    let stance = |state| Mover { stand_state: StandState(state), ..mover(0) }.body_animation().0;
    assert_eq!([1, 2, 3, 7, 8].map(stance), [97, 102, 100, 1, 115]);
    assert_eq!(Mover { mounted: true, ..mover(1) }.body_animation(), AnimationId::MOUNT);
    let landing = |flags| mover(flags).landing_animation().map(|id| id.0);
    assert_eq!([0, 1, 0x101, 2].map(landing), [Some(39), Some(187), None, None]);
}

#[test]
fn a_jump_falls_by_its_depth_and_a_step_by_its_time() {
    let id = |jumped, seconds, drop| Airborne { jumped, seconds, drop }.animation().map(|id| id.0);
    assert_eq!([id(true, 9.0, 0.11), id(true, 0.1, 0.112)], [Some(38), Some(40)]);
    assert_eq!([id(false, 0.49, 9.0), id(false, 0.5, 0.0)], [None, Some(40)]);
}

#[test]
fn busy_legs_leave_attacks_casts_and_emotes_the_upper_body() {
    let upper = |mover: Mover, id| mover.body_part_for(AnimationId(id)) == BodyPart::Upper;
    let seated = Mover { stand_state: StandState::SIT, ..mover(0) };
    let rider = Mover { mounted: true, ..mover(0) };
    for busy in [mover(0x1), mover(0x20), mover(0x20_0000), seated, rider] {
        assert!([17, 53, 67].iter().all(|&id| upper(busy, id) && !upper(mover(0x100), id)));
        assert!(![1, 6, 57, 58, 118, 131, 132].iter().any(|&id| upper(busy, id)));
    }
    assert_eq!([17, 53, 67].map(|id| upper(mover(0x2000), id)), [true, false, false]);
}

#[test]
fn strafing_turns_the_model_and_the_spine_and_head_turn_back() {
    let degrees = |flags, is_rider| {
        let Twist { model, spine, head } = Twist::new(mover(flags).strafe_angle(), is_rider);
        [model, spine, head].map(f32::to_degrees)
    };
    assert_eq!(degrees(0x8, false), [-90.0, 45.0, 45.0]);
    assert_eq!(degrees(0x5, false), [45.0, -22.5, -22.5]);
    assert_eq!(degrees(0x6, false), [-45.0, 22.5, 22.5]);
    assert_eq!(degrees(0x4, true), [0.0, 0.0, -45.0]);
    assert_eq!([0x1, 0xC, 0x20_0004].map(|flags| degrees(flags, false)), [[0.0; 3]; 3]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_old_pose_only_fades(
        time in 0.0..400.0f32,
        later in 0.0..99.0f32,
        length in 0.0..400.0f32,
    ) {
        let share = old_pose_share(time, length);
        prop_assert!((0.0..=1.0).contains(&share));
        prop_assert!(old_pose_share(time + later, length) <= share + 1e-6);
    }

    #[test]
    fn any_tables_give_stand_or_an_id_that_the_model_has(
        wanted in 0..12u16,
        listed in vec(0..12u16, 0..12),
        next in vec(0..12u16, 12),
        owned in vec(0..12u16, 0..4),
    ) {
        let fallback = |id| Fallback { id: AnimationId(id), ..Fallback::default() };
        let listed: Vec<_> = listed.into_iter().map(fallback).collect();
        let has = |id: AnimationId| owned.contains(&id.0);
        let next = |id: AnimationId| AnimationId(next[usize::from(id.0)]);
        let played = resolve_animation(AnimationId(wanted), &listed, has, next).id;
        prop_assert!(has(played) || played == AnimationId::STAND);
    }
}
