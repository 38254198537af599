//! Units animate as in the game. The test model's bones spell out what plays on them.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::time::Duration;

use approx::assert_abs_diff_eq;
use benilla_math::animation::{
    AnimationId as Id, BodyPart, Fallback, KeyBone, PlayMode, Span, Variation,
};
use benilla_math::movement::{MoveFlags, Mover, Speeds};
use benilla_scene::low_level::Simulation;
use benilla_scene::{
    AttachmentId, AttachmentPoint, Bone, Emitter, Error, Instance, InstanceId, Model, ModelDesc,
    ModelEvent, Scene, Sequence, Texture, Track, View,
};
use glam::{Affine3A, Quat, Vec3, vec3};

const ROOT: usize = 0;
const SPINE: usize = 1;
const HEAD: usize = 2;
const ARM: usize = 3;
const FINGER: usize = 4;
const LEG: usize = 5;
const PARENTS: [Option<usize>; 6] =
    [None, Some(ROOT), Some(SPINE), Some(SPINE), Some(ARM), Some(ROOT)];

/// Each sequence's id and whether it loops. All last a second, and start two seconds apart.
const SEQUENCES: [(u16, bool); 16] = [
    (0, true),
    (1, false),
    (4, true),
    (5, true),
    (9, false),
    (15, false),
    (16, false),
    (37, false),
    (38, true),
    (39, false),
    (40, true),
    (67, false),
    (69, true),
    (89, false),
    (91, true),
    (187, false),
];

/// A model each of whose bones moves by (animation id, seconds into the sequence, 0).
fn model_desc() -> ModelDesc {
    let mut desc = ModelDesc::default();
    let mut keys = Vec::new();
    for ((id, looping), start) in SEQUENCES.into_iter().zip((0..).step_by(2000)) {
        let span = Span { start, end: start + 1000, looping };
        let speed = [(4, 2.5), (5, 7.0)].iter().find(|it| it.0 == id).map_or(0.0, |it| it.1);
        desc.sequences.push(Sequence { id, span, speed, ..Sequence::default() });
        keys.push((span.start, vec3(id.into(), 0.0, 0.0)));
        keys.push((span.end, vec3(id.into(), 1.0, 0.0)));
    }
    desc.bones = PARENTS.map(|parent| Bone { parent, ..Bone::default() }).into();
    for bone in &mut desc.bones {
        bone.motion.translation = Track::linear(keys.clone());
    }
    desc.key_bones = vec![None; 18];
    for (role, bone) in [(1, ARM), (4, SPINE), (6, HEAD), (9, FINGER)] {
        desc.key_bones[role] = Some(bone);
    }
    // Twice in Run, and at both ends of the attack.
    let event = |name: &[u8; 4], times: &[u32]| ModelEvent {
        name: *name,
        bone: Some(ROOT),
        times: times.into(),
        ..ModelEvent::default()
    };
    desc.events = vec![event(b"$FSD", &[6500, 6000, 6500]), event(b"$HIT", &[12_000, 13_000])];
    desc.attachment_points = vec![AttachmentPoint {
        id: AttachmentId(1),
        bone: Some(ARM),
        position: Vec3::Z,
        ..Default::default()
    }];
    desc
}

fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// An instance of a test model, alone in a scene whose time starts at ten seconds.
struct TestUnit {
    scene: Scene,
    id: InstanceId,
}

impl TestUnit {
    fn new() -> Self {
        Self::of(model_desc())
    }

    fn of(desc: ModelDesc) -> Self {
        let mut scene = Scene::new();
        let instance = Instance::new(Model::new(desc).unwrap(), Affine3A::IDENTITY);
        let id = scene.add_instance(instance).unwrap();
        scene.set_time(ms(10_000));
        Self { scene, id }
    }

    fn wait(&mut self, time: u64) -> &mut Self {
        self.scene.set_time(self.scene.time() + ms(time));
        self
    }

    fn follow(&mut self, mover: Mover) -> &mut Self {
        self.scene.follow_mover(self.id, &mover).unwrap();
        self
    }

    fn steer(&mut self, flags: MoveFlags) -> &mut Self {
        self.follow(Mover { flags, ..Mover::default() })
    }

    fn play(&mut self, id: u16) -> &mut Self {
        self.scene.play_animation(self.id, id).unwrap();
        self
    }

    fn hold(&mut self, part: BodyPart, held: Option<Id>) -> &mut Self {
        self.scene.hold_animation(self.id, part, held).unwrap();
        self
    }

    fn place(&mut self, transform: Affine3A) -> &mut Self {
        self.scene.edit_instance(self.id, |instance| instance.transform = transform).unwrap();
        self
    }

    fn bone(&self, bone: usize) -> Affine3A {
        self.scene.bone_transform(self.id, bone).unwrap()
    }

    /// The animation id and the seconds that a bone shows, which a fade mixes.
    fn shown(&self, bone: usize) -> [f32; 2] {
        let world = self.scene.world_transform(self.id).unwrap();
        let parent = PARENTS[bone].map_or(world, |parent| self.bone(parent));
        (parent.inverse() * self.bone(bone)).translation.truncate().into()
    }

    #[track_caller]
    fn shows(&mut self, bone: usize, id: f32, seconds: f32) -> &mut Self {
        assert_abs_diff_eq!(self.shown(bone)[..], [id, seconds][..], epsilon = 1e-3);
        self
    }

    /// The names and times of the events since a time.
    fn events(&self, since: Duration) -> Vec<([u8; 4], u128)> {
        let mut events = Vec::new();
        self.scene.animation_events(self.id, since, &mut events).unwrap();
        events.iter().map(|event| (event.name, event.time.as_millis())).collect()
    }
}

#[test]
fn a_change_fades_from_a_frozen_pose_over_the_incoming_blend_time() {
    let mut desc = model_desc();
    desc.sequences[0].blend_ms = 400;
    let mut unit = TestUnit::of(desc);
    unit.wait(300).steer(MoveFlags::FORWARD).shows(ROOT, 0.0, 0.3);
    let old = 0.740_741;
    unit.wait(50).shows(ROOT, 5.0 * (1.0 - old), 0.05 * (1.0 - old) + 0.3 * old);
    unit.wait(100).shows(ROOT, 5.0, 0.15);
    unit.steer(MoveFlags::NONE).wait(200).shows(ROOT, 2.5, (0.15 + 0.2) / 2.0);
}

#[test]
fn an_early_change_keeps_the_running_fade_and_a_late_one_starts_anew() {
    let walk = MoveFlags::FORWARD | MoveFlags::WALK;
    let mut unit = TestUnit::new();
    unit.steer(MoveFlags::FORWARD).wait(50).steer(walk).wait(25).shows(ROOT, 2.0, 0.0125);
    let mut unit = TestUnit::new();
    unit.steer(MoveFlags::FORWARD).wait(100).steer(walk).shows(ROOT, 5.0, 0.1);
    unit.wait(75).shows(ROOT, 4.5, (0.1 + 0.075) / 2.0);
}

#[test]
fn a_new_unit_appears_in_its_pose() {
    let mut unit = TestUnit::new();
    unit.scene.edit_instance(unit.id, |it| it.playback.started = ms(10_000)).unwrap();
    unit.hold(BodyPart::Whole, Some(Id::MOUNT)).hold(BodyPart::RightFingers, Some(Id(15)));
    unit.shows(ROOT, 91.0, 0.0).shows(FINGER, 15.0, 0.0);
}

#[test]
fn the_rate_follows_speed_and_scale_and_a_change_of_it_keeps_the_phase() {
    let running = |run| Mover {
        flags: MoveFlags::FORWARD,
        speeds: Speeds { run, ..Speeds::default() },
        ..Mover::default()
    };
    let mut unit = TestUnit::new();
    unit.follow(running(7.0)).wait(200).follow(running(10.5)).shows(ROOT, 5.0, 0.2);
    unit.wait(200).shows(ROOT, 5.0, 0.5);
    unit.place(Affine3A::from_scale(Vec3::splat(3.0))).follow(running(10.5));
    unit.wait(200).shows(ROOT, 5.0, 0.6);
    // Sprint falls back to Run.
    unit.follow(running(21.0)).wait(2300).shows(ROOT, 5.0, 0.3);
    for speed in [f32::NAN, f32::INFINITY, -1.0] {
        let refused = unit.scene.follow_mover(unit.id, &running(speed));
        assert!(matches!(refused, Err(Error::Invalid { what: "mover", .. })));
    }
}

#[test]
fn an_action_ends_by_itself_and_the_pose_is_a_function_of_the_time() {
    let mut unit = TestUnit::new();
    assert_eq!(unit.scene.play_animation(unit.id, Id(16)), Ok(Some(ms(1000))));
    unit.wait(1500).shows(LEG, 0.0, 0.5);
    assert_eq!(unit.scene.playing_animation(unit.id, BodyPart::Whole), Ok(Some(Id::STAND)));
    for (time, id, seconds) in [(11_075, 8.0, 0.5375), (10_400, 16.0, 0.4), (9700, 0.0, 0.7)] {
        unit.scene.set_time(ms(time));
        unit.shows(LEG, id, seconds);
    }
    unit.scene.set_time(Duration::MAX);
    assert_eq!(unit.shown(LEG)[0], 0.0);
    assert!(unit.events(Duration::ZERO).len() <= 2);
}

#[test]
fn a_runner_attacks_with_its_upper_body() {
    let mut unit = TestUnit::new();
    unit.steer(MoveFlags::FORWARD).wait(200).play(16).wait(400);
    unit.shows(LEG, 5.0, 0.6)
        .shows(ROOT, 5.0, 0.6)
        .shows(SPINE, 16.0, 0.4)
        .shows(FINGER, 16.0, 0.4);
    unit.wait(675).shows(SPINE, 10.5, (1.0 + 0.275) / 2.0).wait(75).shows(SPINE, 5.0, 0.35);
    assert_eq!(unit.scene.playing_animation(unit.id, BodyPart::Upper), Ok(None));
}

#[test]
fn the_upper_body_is_the_spine_or_the_head_or_everything() {
    let mut desc = model_desc();
    for (role, head, leg) in [(4, 16.0, 5.0), (6, 16.0, 16.0)] {
        desc.key_bones[role] = None;
        let mut unit = TestUnit::of(desc.clone());
        unit.steer(MoveFlags::FORWARD).play(16).wait(300);
        unit.shows(HEAD, head, 0.3).shows(SPINE, leg, 0.3).shows(LEG, leg, 0.3);
    }
}

#[test]
fn setting_off_moves_an_attack_to_the_upper_body_and_ends_an_emote() {
    let mut unit = TestUnit::new();
    unit.play(16).wait(300).steer(MoveFlags::FORWARD).shows(SPINE, 16.0, 0.3).shows(LEG, 16.0, 0.3);
    unit.wait(200).shows(SPINE, 16.0, 0.5).shows(LEG, 5.0, 0.2).wait(700).shows(SPINE, 5.0, 0.9);
    let mut unit = TestUnit::new();
    unit.play(67).wait(300).steer(MoveFlags::FORWARD).wait(200).shows(SPINE, 5.0, 0.2);
}

#[test]
fn a_loop_goes_on_until_it_is_stopped_but_not_as_a_stand_in() {
    let mut unit = TestUnit::new();
    assert_eq!(unit.scene.play_animation(unit.id, Id(69)), Ok(None));
    unit.wait(5200).steer(MoveFlags::NONE).shows(ROOT, 69.0, 0.2);
    unit.scene.stop_animation(unit.id).unwrap();
    unit.wait(300).shows(ROOT, 0.0, 0.3);
    // EmoteDanceOnce falls back to the dance.
    unit.play(197).wait(500).shows(ROOT, 69.0, 0.5).wait(800).shows(ROOT, 0.0, 0.3);
}

#[test]
fn the_deepest_key_bone_wins_whichever_started_first() {
    let mut unit = TestUnit::new();
    unit.steer(MoveFlags::FORWARD).hold(BodyPart::RightFingers, Some(Id::HANDS_CLOSED));
    let arm = BodyPart::Below(KeyBone::RIGHT_ARM);
    assert_eq!(unit.scene.play_animation_on(unit.id, arm, Id::SHEATH), Ok(Some(ms(1000))));
    unit.play(16).wait(500).shows(HEAD, 16.0, 0.5).shows(ARM, 89.0, 0.5).shows(FINGER, 15.0, 0.5);
    unit.wait(700).shows(ARM, 5.0, 0.2).shows(FINGER, 15.0, 1.0);
    unit.hold(BodyPart::RightFingers, None).wait(200).shows(FINGER, 5.0, 0.4);
    assert_eq!(unit.scene.play_animation_on(unit.id, BodyPart::LeftFingers, Id(15)), Ok(None));
}

#[test]
fn a_wound_is_mixed_over_the_upper_body_or_all_of_a_still_unit() {
    let mut unit = TestUnit::new();
    unit.play(9).shows(LEG, 6.75, 0.0).wait(500).shows(LEG, 3.375, 0.5);
    unit.wait(600).shows(LEG, 0.0, 0.1);
    unit.steer(MoveFlags::FORWARD).play(9).wait(500).shows(LEG, 5.0, 0.5).shows(HEAD, 6.5, 0.5);
}

#[test]
fn the_dead_stay_down() {
    let mut unit = TestUnit::new();
    unit.play(1).wait(9000).shows(ROOT, 1.0, 1.0);
    let mut unit = TestUnit::new();
    unit.steer(MoveFlags::FORWARD).play(69).wait(200);
    unit.follow(Mover { health: 0, ..Mover::default() }).wait(5000).play(16);
    unit.wait(300).shows(HEAD, 1.0, 1.0).steer(MoveFlags::NONE).wait(300).shows(HEAD, 0.0, 0.3);
}

#[test]
fn a_rider_keeps_its_seat_and_dismounts_at_once() {
    let mut unit = TestUnit::new();
    unit.follow(Mover { mounted: true, ..Mover::default() }).play(67).wait(300);
    unit.shows(LEG, 91.0, 0.3).shows(HEAD, 67.0, 0.3).steer(MoveFlags::NONE).shows(LEG, 0.0, 0.0);
}

#[test]
fn a_jump_starts_loops_falls_and_lands_by_the_gait() {
    let at_height = |height| Affine3A::from_translation(Vec3::Z * height);
    let walk = MoveFlags::FORWARD | MoveFlags::WALK;
    for (flags, landing, gait) in
        [(MoveFlags::NONE, 39.0, 0.0), (MoveFlags::FORWARD, 187.0, 5.0), (walk, 4.0, 4.0)]
    {
        let in_air = flags | MoveFlags::FALLING;
        let mut unit = TestUnit::new();
        unit.steer(flags).wait(200);
        unit.scene.start_jump(unit.id).unwrap();
        unit.steer(in_air).wait(400).steer(in_air).shows(ROOT, 37.0, 0.4);
        unit.wait(800).place(at_height(-0.11)).steer(in_air).shows(ROOT, 38.0, 0.2);
        unit.place(at_height(-0.12)).steer(in_air).wait(200).shows(ROOT, 40.0, 0.2);
        unit.steer(flags).wait(300).steer(flags).shows(ROOT, landing, 0.3);
        unit.wait(1000).shows(ROOT, gait, 0.3);
    }
}

#[test]
fn a_step_off_an_edge_is_a_fall_only_after_half_a_second() {
    let in_air = MoveFlags::FORWARD | MoveFlags::FALLING;
    let mut unit = TestUnit::new();
    unit.steer(in_air).wait(499).steer(in_air).steer(MoveFlags::FORWARD).shows(ROOT, 5.0, 0.499);
    unit.steer(in_air).wait(500).steer(in_air).wait(200).shows(ROOT, 40.0, 0.2);
}

#[test]
fn a_strafer_turns_its_legs_and_keeps_its_head_forward() {
    let mut unit = TestUnit::new();
    let headings = |unit: &TestUnit| {
        [LEG, SPINE, HEAD].map(|bone| unit.bone(bone).matrix3.x_axis.truncate().to_angle())
    };
    assert_eq!(headings(unit.steer(MoveFlags::STRAFE_LEFT)), [0.0; 3]);
    let halfway = [FRAC_PI_4, FRAC_PI_4 / 2.0, 0.0];
    assert_abs_diff_eq!(headings(unit.wait(125))[..], halfway[..], epsilon = 1e-5);
    let turned = [FRAC_PI_2, FRAC_PI_4, 0.0];
    assert_abs_diff_eq!(headings(unit.wait(125))[..], turned[..], epsilon = 1e-5);
}

#[test]
fn an_idle_unit_fades_between_its_variations_unless_it_fights() {
    let mut desc = model_desc();
    desc.sequences[0].variation = Variation { chance: 16384, next: Some(11), ..Default::default() };
    desc.sequences[11].variation.chance = 16384;
    desc.sequences[11].id = 0;
    let mut unit = TestUnit::of(desc);
    unit.steer(MoveFlags::NONE).wait(500);
    let mut changes = 0;
    for _ in 0..200 {
        let before = unit.shown(ROOT)[0];
        let fading = unit.wait(575).shown(ROOT);
        let after = unit.wait(425).shown(ROOT)[0];
        let expected = if before == after { [after, 0.075] } else { [33.5, 0.5375] };
        assert_abs_diff_eq!(fading[..], expected[..], epsilon = 2e-3);
        changes += u32::from(before != after);
    }
    assert!((75..125).contains(&changes), "{changes}");
    unit.scene.set_fighting(unit.id, true).unwrap();
    assert!((0..50).all(|_| unit.wait(1000).shown(ROOT)[0] == 0.0));
}

#[test]
fn an_action_plays_its_repeats() {
    let mut desc = model_desc();
    desc.sequences[11].variation =
        Variation { min_repeats: 3, max_repeats: 3, ..Default::default() };
    let mut unit = TestUnit::of(desc);
    assert_eq!(unit.scene.play_animation(unit.id, Id(67)), Ok(Some(ms(3000))));
    unit.wait(2400).shows(ROOT, 67.0, 0.4).wait(900).shows(ROOT, 0.0, 0.3);
}

#[test]
fn a_fallback_can_play_backwards_or_hold_its_last_frame() {
    let mut desc = model_desc();
    desc.fallbacks = (0..8).map(|id| Fallback { id: Id(id), ..Fallback::default() }).collect();
    desc.fallbacks[6] = Fallback { id: Id::DEATH, mode: PlayMode::LastFrame };
    desc.fallbacks[7] = Fallback { id: Id::DEATH, mode: PlayMode::Backwards };
    let mut unit = TestUnit::of(desc);
    unit.play(6).wait(200).shows(ROOT, 1.0, 1.0).play(7).wait(200).shows(ROOT, 1.0, 0.8);
}

#[test]
fn each_event_is_reported_once_however_the_frames_fall() {
    let expected = [
        (*b"$FSD", 10_000),
        (*b"$FSD", 10_500),
        (*b"$FSD", 11_000),
        (*b"$HIT", 11_200),
        (*b"$FSD", 11_500),
        (*b"$FSD", 12_000),
        (*b"$HIT", 12_199),
    ];
    for step in [1, 16, 100, 400] {
        let mut unit = TestUnit::new();
        unit.steer(MoveFlags::FORWARD);
        let mut events = Vec::new();
        for time in (step..=4000).step_by(step as usize) {
            let since = unit.scene.time();
            unit.wait(step).steer(if time < 2400 { MoveFlags::FORWARD } else { MoveFlags::NONE });
            if time == 1200 {
                unit.play(16);
            }
            events.extend(unit.events(since));
        }
        assert_eq!(events, expected, "in frames of {step} ms");
    }
}

#[test]
fn plain_playback_has_events_too_each_on_the_pose_of_its_time() {
    let mut unit = TestUnit::new();
    unit.scene.edit_instance(unit.id, |it| it.playback.sequence = Some(3)).unwrap();
    unit.place(Affine3A::from_translation(Vec3::Z)).wait(900);
    let mut events = Vec::new();
    unit.scene.animation_events(unit.id, ms(10_100), &mut events).unwrap();
    let found: Vec<_> = events.iter().map(|event| (event.time, event.position)).collect();
    assert_eq!(found, [(ms(10_500), vec3(5.0, 0.5, 1.0))]);
    let model = &unit.scene.instance(unit.id).unwrap().model;
    assert_eq!(model.event_time(Id(17), *b"$HIT"), Some(Duration::ZERO));
    assert_eq!(model.event_time(Id::RUN, *b"$HIT"), None);
}

#[test]
fn a_loop_that_is_played_once_has_its_events_once_and_holds_its_end_under_an_animator() {
    let mut unit = TestUnit::new();
    let run_once = |instance: &mut Instance| {
        instance.playback.sequence = Some(3);
        instance.playback.once = true;
        instance.playback.started = ms(10_000);
    };
    unit.scene.edit_instance(unit.id, run_once).unwrap();
    unit.wait(2300).shows(ROOT, 5.0, 1.0);
    assert_eq!(unit.events(ms(10_000)), [(*b"$FSD", 10_000), (*b"$FSD", 10_500)]);
    unit.hold(BodyPart::RightFingers, Some(Id::HANDS_CLOSED)).shows(ROOT, 5.0, 1.0);
}

#[test]
fn attachments_and_queries_follow_the_mixed_pose() {
    let mut unit = TestUnit::new();
    let empty = Model::new(ModelDesc::default()).unwrap();
    let child = Instance::attached(empty.clone(), unit.id, AttachmentId(1));
    let child = unit.scene.add_instance(child).unwrap();
    unit.place(Affine3A::from_quat(Quat::from_rotation_z(FRAC_PI_2)));
    unit.steer(MoveFlags::FORWARD).play(16).wait(500);
    let point = unit.scene.attachment_transform(unit.id, AttachmentId(1)).unwrap();
    assert!(point.translation.abs_diff_eq(vec3(-1.5, 37.0, 1.0).into(), 1e-4), "{point}");
    assert_eq!(unit.scene.world_transform(child), Ok(point));
    assert!(unit.scene.attachment_transform(unit.id, AttachmentId(2)).is_err());
    assert!(unit.scene.bone_transform(unit.id, PARENTS.len()).is_err());

    unit.scene.remove_instance(child).unwrap();
    unit.scene.edit_instance(unit.id, |instance| instance.model = empty).unwrap();
    assert_eq!(unit.scene.instance(unit.id).unwrap().animator, None);
}

#[test]
fn an_animation_that_starts_in_a_pause_shows_in_the_particles_of_the_next_still() {
    let mut desc = model_desc();
    // The emitter is off in Stand, and on in every other sequence.
    desc.emitters = vec![Emitter {
        enabled: Track::linear([(0, 0.0), (1999, 0.0), (2000, 1.0), (40_000, 1.0)]),
        rate: Track::constant(600.0),
        ..Emitter::new(Texture::solid([255; 4]))
    }];
    let mut view = View::default();
    view.show.sky = false;
    let particles = |simulation: &mut Simulation, scene: &Scene| {
        let snapshot = simulation.advance(scene, &view).unwrap();
        let effects = snapshot.effects.iter().next().unwrap();
        let emitters = effects.state.emitters(&effects.placed.instance);
        emitters.map(|(_, live)| live.count()).sum::<usize>()
    };

    let mut unit = TestUnit::of(desc);
    unit.place(Affine3A::from_translation(Vec3::X * 10.0));
    let mut paused = Simulation::default();
    assert_eq!(particles(&mut paused, &unit.scene), 0);
    unit.play(4);
    let expected = particles(&mut Simulation::default(), &unit.scene);
    assert!(expected > 0);
    assert_eq!(particles(&mut paused, &unit.scene), expected);
}
