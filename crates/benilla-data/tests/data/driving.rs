//! A unit from frame to frame: its gait, its mount, its hands and its weapons.

use std::time::Duration;

use benilla_data::{Assets, Files, Unit};
use benilla_math::{
    animation::{AnimationId, BodyPart},
    glam::{Vec2, Vec3, vec3},
    movement::{MoveFlags, Mover},
    unit::{Character, Hand, Item, ItemSlot, Race, Sex, SheathState, SheathType},
};
use benilla_scene::{InstanceId, Playback, Scene};

use crate::{
    dressing::{armed_human, slope, weapon_points},
    heap,
    make::units::{self, Cell, table},
    outfits::game_without,
    outside,
};

const DRAWN: [Option<u16>; 3] = [Some(1), Some(0), None];
const STOWED: [Option<u16>; 3] = [Some(26), Some(28), None];
const ATTACK: AnimationId = AnimationId(17);

fn animated_game() -> Files {
    game_without(&[]).with("Character/Body.m2", units::animated_body())
}

fn armed(files: &Files) -> (Scene, Assets, Unit) {
    let mut scene = Scene::new();
    let assets = Assets::new(files);
    let unit = Unit::from_character(&mut scene, &assets, &armed_human()).unwrap();
    (scene, assets, unit)
}

fn step(scene: &mut Scene, unit: &mut Unit, milliseconds: u64, flags: MoveFlags) {
    scene.set_time(Duration::from_millis(milliseconds));
    let mover = Mover { flags, ..Mover::default() };
    unit.update(scene, unit.position(), 0.0, &mover).unwrap();
}

fn playing(scene: &Scene, id: InstanceId, part: BodyPart) -> Option<AnimationId> {
    scene.playing_animation(id, part).unwrap()
}

fn closed_hands(scene: &Scene, unit: &Unit) -> [bool; 2] {
    let fingers = Hand::BOTH.map(|hand| playing(scene, unit.body(), hand.fingers()));
    fingers.map(|animation| animation == Some(AnimationId::HANDS_CLOSED))
}

#[test]
fn a_hand_closes_on_a_weapon_and_not_on_a_shield() {
    let (mut scene, _, mut unit) = armed(&animated_game());
    assert_eq!(closed_hands(&scene, &unit), [true, false]);
    let run = Playback { sequence: Some(2), ..Playback::default() };
    unit.set_playback(&mut scene, run).unwrap();
    assert_eq!(playing(&scene, unit.body(), BodyPart::Whole), Some(AnimationId::RUN));
    assert_eq!(closed_hands(&scene, &unit), [true, false]);
    for (state, closed) in [(SheathState::Ranged, [false, true]), (SheathState::Stowed, [false; 2])]
    {
        unit.set_sheath(&mut scene, state).unwrap();
        assert_eq!(closed_hands(&scene, &unit), closed);
    }
}

#[test]
fn a_rider_sits_while_its_mount_plays_the_gait() {
    let (mut scene, assets, mut unit) = armed(&animated_game());
    let scene = &mut scene;
    let gaits = |scene: &Scene, unit: &Unit| {
        [unit.body(), unit.root()].map(|id| playing(scene, id, BodyPart::Whole).unwrap().0)
    };
    unit.set_mount(scene, &assets, Some(3)).unwrap();
    assert_eq!(gaits(scene, &unit), [91, 0]);
    step(scene, &mut unit, 1000, MoveFlags::FORWARD);
    assert_eq!(gaits(scene, &unit), [91, 5]);
    assert!(scene.wader(unit.root()).is_some() && scene.wader(unit.body()).is_none());

    unit.play(scene, ATTACK).unwrap();
    unit.reach_for_weapons(scene, SheathState::Melee).unwrap();
    assert_eq!(playing(scene, unit.body(), BodyPart::Upper), Some(ATTACK));
    step(scene, &mut unit, 3000, MoveFlags::FORWARD);
    assert_eq!(weapon_points(scene, &unit), STOWED);
    unit.set_mount(scene, &assets, None).unwrap();
    assert_eq!(gaits(scene, &unit), [5, 5]);
}

#[test]
fn the_weapon_flags_of_actions_and_gaits_stow_and_draw() {
    let (mut scene, _, mut unit) = armed(&animated_game());
    let scene = &mut scene;
    unit.play(scene, AnimationId::EMOTE_WAVE).unwrap();
    assert_eq!(weapon_points(scene, &unit), STOWED);
    step(scene, &mut unit, 2000, MoveFlags::FORWARD);
    assert_eq!(weapon_points(scene, &unit), STOWED);
    unit.play(scene, ATTACK).unwrap();
    assert_eq!(weapon_points(scene, &unit), DRAWN);
    step(scene, &mut unit, 4000, MoveFlags::FORWARD | MoveFlags::SWIMMING);
    assert_eq!(weapon_points(scene, &unit), STOWED);

    // The flags act once, as the animation starts. A corpse starts none.
    unit.set_sheath(scene, SheathState::Ranged).unwrap();
    step(scene, &mut unit, 4100, MoveFlags::FORWARD | MoveFlags::SWIMMING);
    unit.update(scene, Vec3::ZERO, 0.0, &Mover { health: 0, ..Mover::default() }).unwrap();
    unit.play(scene, AnimationId::EMOTE_WAVE).unwrap();
    assert_eq!(unit.sheath(), SheathState::Ranged);
}

#[test]
fn a_mods_table_has_the_last_word_on_weapon_flags() {
    let animations = table(7, &[(&[67], &[(1, Cell::Text("EmoteWave"))])]);
    let files = animated_game().with("DBFilesClient/AnimationData.dbc", animations);
    let (mut scene, _, mut unit) = armed(&files);
    unit.play(&mut scene, AnimationId::EMOTE_WAVE).unwrap();
    assert_eq!(weapon_points(&scene, &unit), DRAWN);
}

#[test]
fn the_toggle_moves_each_weapon_at_its_own_hands_event() {
    let (mut scene, _, mut unit) = armed(&animated_game());
    let scene = &mut scene;
    step(scene, &mut unit, 1000, MoveFlags::NONE);
    unit.reach_for_weapons(scene, SheathState::Ranged).unwrap();
    for hand in Hand::BOTH {
        assert_eq!(playing(scene, unit.body(), hand.arm()), Some(AnimationId::SHEATH));
    }
    for (time, points, closed) in [
        (1399, DRAWN, [true, false]),
        (1400, [Some(26), Some(0), None], [false, false]),
        (1600, [Some(26), Some(28), Some(2)], [false, true]),
    ] {
        step(scene, &mut unit, time, MoveFlags::NONE);
        assert_eq!((weapon_points(scene, &unit), closed_hands(scene, &unit)), (points, closed));
    }

    // Only the bow has to move. An attack overtakes the reach.
    step(scene, &mut unit, 5000, MoveFlags::NONE);
    unit.reach_for_weapons(scene, SheathState::Stowed).unwrap();
    assert_eq!(playing(scene, unit.body(), Hand::Right.arm()), None);
    unit.play(scene, ATTACK).unwrap();
    step(scene, &mut unit, 5900, MoveFlags::NONE);
    assert_eq!(weapon_points(scene, &unit), DRAWN);

    // This body has no animations.
    let (mut scene, _, mut unit) = armed(&game_without(&[]));
    unit.reach_for_weapons(&mut scene, SheathState::Stowed).unwrap();
    assert_eq!(weapon_points(&scene, &unit), STOWED);
}

#[test]
fn a_moving_unit_eases_into_the_slope_and_leaves_a_wake() {
    let (mut scene, feet) = slope();
    let mut horse = Unit::from_display(&mut scene, &Assets::new(&game_without(&[])), 3).unwrap();
    // In the air it is level.
    horse.place(&mut scene, Vec3::Z * 50.0, 0.0).unwrap();
    let ground = vec3(-0.5, -0.25, 1.0).normalize();
    let running = Mover { flags: MoveFlags::FORWARD, ..Mover::default() };
    for frame in 1..=10 {
        scene.set_time(Duration::from_millis(frame * 10));
        horse.update(&mut scene, feet, 0.0, &running).unwrap();
        if frame == 1 {
            let velocity = scene.wader(horse.root()).unwrap().velocity;
            assert!(velocity.distance(Vec2::new(5.6, 4.2)) < 1e-4, "{velocity}");
        }
    }
    let up = Vec3::from(scene.world_transform(horse.body()).unwrap().z_axis).normalize();
    let expected = ground + (Vec3::Z - ground) * 0.0018_f32.powf(0.1);
    assert!(up.distance(expected.normalize()) < 1e-4, "{up}");
}

#[test]
fn a_steady_frame_of_a_rider_allocates_nothing() {
    let (mut scene, feet) = slope();
    let assets = Assets::new(&animated_game());
    let mut unit = Unit::from_character(&mut scene, &assets, &armed_human()).unwrap();
    unit.set_mount(&mut scene, &assets, Some(3)).unwrap();
    let running = Mover { flags: MoveFlags::FORWARD, ..Mover::default() };
    let mut frame = |number: u64| {
        scene.set_time(Duration::from_millis(number * 16));
        let feet = feet + vec3(2.0, 0.0, 1.0) * number as f32 / 100.0;
        unit.update(&mut scene, feet, 0.0, &running).unwrap();
    };
    (1..5).for_each(&mut frame);
    assert_eq!(heap::peak(|| (5..20).for_each(&mut frame)).1, 0);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_real_trolls_hand_is_at_the_sheath_when_her_sword_moves() {
    let folder = outside("public/game");
    let sword = units::model(&[(0, 2)], &[]).0;
    let name = "Item/ObjectComponents/Weapon/Shield_Round_A_01.m2";
    let assets = Assets::new(&Files::open(folder).unwrap().with(name, sword));
    for sheath in [SheathType::BACK, SheathType::HIP] {
        let troll = Character::new(Race::TROLL, Sex::Female)
            .with_item(ItemSlot::MainHand, Item::weapon(18730, sheath));
        let mut scene = Scene::new();
        let mut unit = Unit::from_character(&mut scene, &assets, &troll).unwrap();
        assert_eq!(closed_hands(&scene, &unit), [true, false]);
        let sword = unit.item_instances(ItemSlot::MainHand).next().unwrap();
        let place = |scene: &Scene| scene.world_transform(sword).unwrap().translation;
        let at_rest = place(&scene);

        unit.reach_for_weapons(&mut scene, SheathState::Stowed).unwrap();
        let mut in_hand = at_rest;
        for time in (0..2000).step_by(10) {
            step(&mut scene, &mut unit, time, MoveFlags::NONE);
            if weapon_points(&scene, &unit)[0] != Some(1) {
                break;
            }
            in_hand = place(&scene);
        }
        assert_eq!(weapon_points(&scene, &unit)[0], sheath.point(Hand::Right));
        let stowed = place(&scene);
        assert!(
            in_hand.distance(stowed) < at_rest.distance(stowed) / 2.0,
            "{in_hand} {stowed} {at_rest}"
        );
    }
}
