//! Geosets, the body texture, the places of weapons, and the tilt of a unit.

use benilla_math::glam::{Vec3, vec3};
use benilla_math::unit::{
    BODY_SIDE, BodyRegion, GeosetChoices, Geosets, GroundTilt, Item, ItemSlot, ItemSlot::*,
    MountScales, Race, SheathState, SheathType, ease_ground_normal, paint_texel,
};
use proptest::prelude::*;

use crate::{assert_near, seeded};

const BASE: [u16; 17] =
    [0, 1, 101, 201, 301, 401, 501, 601, 702, 801, 901, 1001, 1101, 1201, 1301, 1401, 1501];

fn wearing(items: &[(ItemSlot, [u32; 3])]) -> GeosetChoices {
    let mut choices = GeosetChoices::default();
    for &(slot, values) in items {
        choices.items[slot as usize] = Some(values);
    }
    choices
}

/// Asserts which ids of the base set go, and which others come.
#[track_caller]
fn assert_changes(choices: GeosetChoices, hidden: &[u16], added: &[u16]) {
    let mut expected: Vec<_> = BASE.into_iter().filter(|id| !hidden.contains(id)).collect();
    expected.extend(added);
    expected.sort_unstable();
    assert_eq!(Geosets::new(&choices).ids(), expected);
}

#[test]
fn the_base_set_has_the_first_of_each_group_but_the_ears() {
    assert_eq!(Geosets::base().ids(), BASE);
}

#[test]
fn facial_hair_sets_groups_one_three_and_two_even_to_zero() {
    let human = GeosetChoices { hair: 2, facial_hair: Some([1, 2, 1]), ..Default::default() };
    assert_changes(human, &[1, 301], &[2, 302]);
    let troll = GeosetChoices { facial_hair: Some([0, 3, 0]), ..Default::default() };
    assert_changes(troll, &[101, 201, 301], &[100, 200, 303]);
}

#[test]
fn a_guard_shows_his_boots_gloves_and_tabard_and_no_hair_or_ears() {
    let mut guard = wearing(&[(Boots, [1, 0, 0]), (Gloves, [1, 0, 0]), (Tabard, [1, 0, 0])]);
    guard.hair = 5;
    guard.facial_hair = Some([2, 2, 2]);
    guard.helmet = Some((Race::HUMAN, [0b10; 5]));
    assert_changes(guard, &[401, 501, 702], &[402, 502, 701, 1202]);
}

#[test]
fn each_mask_of_a_helmet_resets_its_own_group_for_its_own_races() {
    let bearded = GeosetChoices { hair: 2, facial_hair: Some([2; 3]), ..Default::default() };
    for (index, reset) in [1, 101, 201, 301, 701].into_iter().enumerate() {
        let mut masks = [!(1 << 8); 5];
        masks[index] = 1 << 8;
        let shown = Geosets::new(&GeosetChoices { helmet: Some((Race::TROLL, masks)), ..bearded });
        for first in [1, 101, 201, 301, 701] {
            assert_eq!(shown.ids().contains(&first), first == reset);
            assert_eq!(shown.ids().contains(&(first + 1)), first != reset);
        }
    }
    assert!(!Race(40).is_in(u32::MAX));
}

#[test]
fn gloves_cover_the_sleeves_of_a_chest_and_any_chest_those_of_a_shirt() {
    assert_changes(wearing(&[(Chest, [2, 0, 0])]), &[], &[803]);
    assert_changes(wearing(&[(Chest, [2, 0, 0]), (Gloves, [3, 0, 0])]), &[401], &[404]);
    assert_changes(wearing(&[(Chest, [2, 0, 0]), (Gloves, [0; 3])]), &[], &[803]);
    assert_changes(wearing(&[(Shirt, [1, 1, 0])]), &[], &[802, 1002]);
    assert_changes(wearing(&[(Shirt, [1, 1, 0]), (Chest, [0; 3])]), &[], &[1002]);
}

#[test]
fn a_robe_covers_boots_trousers_and_tabard_and_boots_cover_cuffs() {
    let legs = (Legs, [1, 2, 0]);
    let boots = (Boots, [3, 0, 0]);
    assert_changes(wearing(&[legs]), &[], &[903, 1102]);
    assert_changes(wearing(&[legs, boots]), &[501], &[504, 1102]);
    let under_a_robe = [501, 1101, 1301];
    let robed = wearing(&[legs, boots, (Tabard, [1, 0, 0]), (Chest, [0, 0, 1])]);
    assert_changes(robed, &under_a_robe, &[1302]);
    assert_changes(wearing(&[(Legs, [1, 2, 2]), boots]), &under_a_robe, &[1303]);
    assert_changes(wearing(&[(Legs, [0, 0, 2]), (Chest, [0, 0, 1])]), &under_a_robe, &[1302]);
    assert_changes(wearing(&[(Cloak, [4, 0, 0])]), &[1501], &[1505]);
}

#[test]
fn the_regions_tile_the_body_texture_at_each_level_that_has_them_all() {
    let faces = [BodyRegion::FaceUpper, BodyRegion::FaceLower];
    for side in (0..6).map(|level| BODY_SIDE >> level) {
        let mut cover = vec![0; (side * side) as usize];
        for rect in BodyRegion::CLOTHED.iter().chain(&faces).map(|region| region.rect(side)) {
            for y in rect.y..rect.y + rect.height {
                (rect.x..rect.x + rect.width).for_each(|x| cover[(y * side + x) as usize] += 1);
            }
        }
        assert!(cover.iter().all(|&count| count == 1), "{side}");
    }
}

#[test]
fn a_weapon_hangs_where_its_state_and_its_sheath_say() {
    let states = [SheathState::Stowed, SheathState::Melee, SheathState::Ranged];
    let weapon = |sheath| Item::weapon(1, SheathType(sheath));
    for (slot, item, points) in [
        (MainHand, weapon(1), [Some(26), Some(1), Some(26)]),
        (OffHand, weapon(1), [Some(27), Some(2), Some(27)]),
        (MainHand, weapon(2), [Some(30), Some(1), Some(30)]),
        (OffHand, weapon(2), [Some(31), Some(2), Some(31)]),
        (MainHand, weapon(3), [Some(32), Some(1), Some(32)]),
        (OffHand, weapon(3), [Some(33), Some(2), Some(33)]),
        (MainHand, weapon(7), [None, Some(1), None]),
        (OffHand, Item::shield(1), [Some(28), Some(0), Some(28)]),
        (Ranged, Item::bow(1), [None, None, Some(2)]),
        (Ranged, weapon(1), [None, None, Some(1)]),
        (Head, weapon(1), [None; 3]),
    ] {
        assert_eq!(states.map(|state| item.weapon_point(slot, state)), points, "{slot:?} {item:?}");
    }
    assert_eq!([1, 2, 3, 4, 7].map(|it| SheathType(it).animation().0), [89, 89, 90, 89, 90]);
}

#[test]
fn weapon_flags_stow_and_draw_but_leave_a_shooter_its_bow() {
    use SheathState::{Melee, Ranged, Stowed};
    for (id, flags, after) in [
        (0, 0, [Stowed, Melee, Ranged]),
        (46, 0x4, [Stowed; 3]),
        (16, 0x10, [Stowed; 3]),
        (108, 0x10, [Stowed; 3]),
        (46, 0x10, [Stowed, Stowed, Ranged]),
        (112, 0x10, [Stowed, Stowed, Ranged]),
        (17, 0x20, [Melee, Melee, Ranged]),
    ] {
        assert_eq!(
            [Stowed, Melee, Ranged].map(|it| it.after_animation(id.into(), flags)),
            after,
            "{id}"
        );
    }
}

#[test]
fn a_rider_keeps_its_size() {
    assert_eq!(MountScales::new(1.35, 2.0), MountScales { mount: 2.7, rider: 0.5 });
}

#[test]
fn the_gap_to_the_grounds_normal_shrinks_by_0_0018_in_a_second() {
    let ground = vec3(0.05, 0.0, 1.0).normalize();
    let left = ease_ground_normal(Vec3::Z, ground, 1.0).distance(ground) / Vec3::Z.distance(ground);
    approx::assert_relative_eq!(left, 0.0018, max_relative = 0.01);
    assert_near(ease_ground_normal(Vec3::Z, ground, 0.0), Vec3::Z, 1e-6);
}

#[test]
fn only_the_two_lowest_flags_choose_the_tilt() {
    let tilts = [0, 1, 2, 3, 0x81].map(GroundTilt::from_flags);
    use GroundTilt::{None, Pitch, PitchAndRoll};
    assert_eq!(tilts, [None, Pitch, None, PitchAndRoll, Pitch]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn geosets_are_distinct_ascending_and_hold_the_body_whatever_the_tables_say(
        hair in 0..30_u32,
        items in prop::array::uniform14(prop::option::weighted(0.8, prop::array::uniform3(
            prop_oneof![0..3_u32, 0..2000_u32, any::<u32>()]
        ))),
    ) {
        let shown = Geosets::new(&GeosetChoices { hair, items, ..Default::default() });
        prop_assert!(shown.ids().is_sorted_by(|a, b| a < b));
        prop_assert_eq!(shown.ids()[0], 0);
    }

    #[test]
    fn painting_is_the_rounded_mix_by_the_overlays_alpha(below: [u8; 4], overlay: [u8; 4]) {
        let alpha = f64::from(overlay[3]) / 255.0;
        let painted = paint_texel(below, overlay);
        for channel in 0..3 {
            let mix =
                f64::from(below[channel]) * (1.0 - alpha) + f64::from(overlay[channel]) * alpha;
            prop_assert_eq!(f64::from(painted[channel]), mix.round());
        }
        prop_assert!(painted[3] >= below[3].max(overlay[3]));
    }

    #[test]
    fn a_tilted_unit_keeps_its_heading_and_lies_along_the_slope(
        facing in -7.0..7.0_f32, x in -2.0..2.0_f32, y in -2.0..2.0_f32,
    ) {
        let normal = vec3(x, y, 1.0).normalize();
        let [upright, pitched, rolled] =
            [0, 1, 3].map(|flags| GroundTilt::from_flags(flags).rotation(facing, normal));
        for rotation in [upright, pitched, rolled] {
            prop_assert!((rotation.determinant() - 1.0).abs() < 1e-5);
            let heading = rotation.x_axis.with_z(0.0).normalize();
            assert_near(heading, [facing.cos(), facing.sin(), 0.0], 1e-5);
        }
        assert_near(upright.z_axis, Vec3::Z, 1e-6);
        prop_assert!(pitched.x_axis.dot(normal).abs() < 1e-5 && pitched.y_axis.z == 0.0);
        assert_near(rolled.z_axis, normal, 1e-5);
    }
}
