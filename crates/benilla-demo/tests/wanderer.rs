//! The figure moves with no pop and no sliding feet. Both are measured on its bones.

use std::time::Duration;

use benilla_demo::Figure;
use benilla_math::animation::BodyPart;
use benilla_math::glam::{Vec2, Vec3, vec2};
use benilla_math::movement::{MoveFlags, Mover};
use benilla_scene::{AttachmentId, Model, Scene, Sequence};

const FRAME: Duration = Duration::from_millis(4);
/// No joint moves faster than this against the figure, in yards a second. A running foot comes near.
const FASTEST_JOINT: f32 = 20.0;
/// A foot on the ground slips by less than this in a whole step, in yards.
const GREATEST_SLIP: f32 = 0.02;

/// The figure on level ground, facing north.
struct Stroll {
    scene: Scene,
    figure: Figure,
    mover: Mover,
    feet: Vec3,
    upward_speed: f32,
}

impl Stroll {
    /// A figure whose sequences have been through `edit`.
    fn new(edit: fn(&mut Sequence)) -> Self {
        let mut scene = Scene::new();
        let figure = Figure::add(&mut scene, Vec3::ZERO, 0.0).unwrap();
        let mut desc = scene.instance(figure.instance).unwrap().model.desc().clone();
        desc.sequences.iter_mut().for_each(edit);
        scene.edit_instance(figure.instance, |it| it.model = Model::new(desc).unwrap()).unwrap();
        Self { scene, figure, mover: Mover::default(), feet: Vec3::ZERO, upward_speed: 0.0 }
    }

    fn jump(&mut self) {
        self.upward_speed = 8.0;
        self.scene.start_jump(self.figure.instance).unwrap();
    }

    /// Lets one frame pass with these keys down.
    fn advance(&mut self, keys: MoveFlags) {
        let seconds = FRAME.as_secs_f32();
        self.scene.set_time(self.scene.time() + FRAME);
        self.feet.z = (self.feet.z + self.upward_speed * seconds).max(0.0);
        let in_air = self.feet.z > 0.0;
        self.upward_speed = if in_air { self.upward_speed - 19.3 * seconds } else { 0.0 };
        self.mover.flags = if in_air { keys | MoveFlags::FALLING } else { keys };

        let held = |flag| f32::from(u8::from(keys.any(flag)));
        let ahead = held(MoveFlags::FORWARD) - held(MoveFlags::BACK);
        let heading = vec2(ahead, held(MoveFlags::STRAFE_LEFT)).normalize_or_zero();
        self.feet += (heading * self.mover.speed() * seconds).extend(0.0);
        self.figure.place(&mut self.scene, self.feet, 0.0).unwrap();
        self.figure.follow(&mut self.scene, &self.mover).unwrap();
    }

    /// Where each bone's pivot is in the world. The ankles are the last two.
    fn joints(&self) -> Vec<Vec3> {
        let id = self.figure.instance;
        let bones = self.scene.instance(id).unwrap().model.desc().bones.iter().enumerate();
        let posed = |index| self.scene.bone_transform(id, index).unwrap();
        bones.map(|(index, bone)| posed(index).transform_point3(bone.pivot)).collect()
    }
}

/// Goes through every gait and three jumps. Returns the speed of the fastest joint, and what played.
fn tour(mut stroll: Stroll) -> (f32, Vec<&'static str>) {
    let run = MoveFlags::FORWARD;
    let walk = run | MoveFlags::WALK;
    let still = MoveFlags::NONE;
    let legs = [
        (still, false, 50),
        (walk, false, 230),
        (run, false, 260),
        (run, true, 330),
        (MoveFlags::STRAFE_LEFT, false, 140),
        (MoveFlags::BACK, false, 170),
        (walk, false, 90),
        (walk, true, 300),
        (MoveFlags::TURN_LEFT, false, 100),
        (still, false, 60),
        (still, true, 400),
    ];
    let mut fastest = 0.0_f32;
    let mut played = Vec::new();
    for (keys, jumps, frames) in legs {
        for frame in 0..frames {
            let joints = stroll.joints();
            let feet = stroll.feet;
            if jumps && frame == 0 {
                stroll.jump();
            }
            stroll.advance(keys);
            for (before, after) in joints.into_iter().zip(stroll.joints()) {
                let moved = (after - stroll.feet).distance(before - feet);
                fastest = fastest.max(moved / FRAME.as_secs_f32());
            }
            let playing = stroll.scene.playing_animation(stroll.figure.instance, BodyPart::Whole);
            played.extend(playing.unwrap().unwrap().name());
        }
    }
    played.dedup();
    (fastest, played)
}

/// The farthest that an ankle gets from where it came down, over two seconds of a steady gait.
fn greatest_slip(mut stroll: Stroll, keys: MoveFlags) -> f32 {
    let ankle_height = stroll.joints().last().unwrap().z;
    (0..100).for_each(|_| stroll.advance(keys));
    let mut came_down: [Option<Vec2>; 2] = [None; 2];
    let mut frames_down = 0;
    let mut slip = 0.0_f32;
    for _ in 0..500 {
        stroll.advance(keys);
        for (ankle, spot) in stroll.joints().iter().rev().zip(&mut came_down) {
            assert!(ankle.z > ankle_height - 0.005, "a foot is in the ground");
            if ankle.z > ankle_height + 0.001 {
                *spot = None;
                continue;
            }
            slip = slip.max(spot.get_or_insert(ankle.truncate()).distance(ankle.truncate()));
            frames_down += 1;
        }
    }
    assert!(frames_down > 150, "the feet were down for only {frames_down} frames");
    slip
}

#[test]
fn no_change_of_gait_pops() {
    let (fastest, played) = tour(Stroll::new(|_| {}));
    assert!(fastest < FASTEST_JOINT, "{fastest}");
    let expected = "Stand Walk Run JumpStart Jump Run Walkbackwards Walk JumpStart Jump Walk \
                    ShuffleLeft Stand JumpStart Jump JumpEnd Stand";
    assert_eq!(played.join(" "), expected);

    let (unblended, _) = tour(Stroll::new(|sequence| sequence.blend_ms = 0));
    assert!(unblended > 5.0 * FASTEST_JOINT, "{unblended}");
}

#[test]
fn a_foot_on_the_ground_stays_put_at_any_speed() {
    let forward = MoveFlags::FORWARD;
    let gaits = [
        forward,
        forward | MoveFlags::WALK,
        forward | MoveFlags::STRAFE_LEFT,
        MoveFlags::STRAFE_LEFT,
        MoveFlags::BACK,
        MoveFlags::BACK | MoveFlags::WALK,
    ];
    for keys in gaits {
        for run_speed in [4.0, 7.0, 9.0, 14.0] {
            let mut stroll = Stroll::new(|_| {});
            stroll.mover.speeds.run = run_speed;
            let slip = greatest_slip(stroll, keys);
            assert!(slip < GREATEST_SLIP, "{slip} with {keys:?} at {run_speed}");
        }
    }

    let mut unmatched = Stroll::new(|sequence| sequence.speed = 0.0);
    unmatched.mover.speeds.run = 9.0;
    assert!(greatest_slip(unmatched, forward) > 5.0 * GREATEST_SLIP);
}

#[test]
fn the_staff_is_an_attachment_in_the_right_hand_and_steps_are_reported_on_the_ground() {
    let mut stroll = Stroll::new(|_| {});
    (0..400).for_each(|_| stroll.advance(MoveFlags::FORWARD));
    let Stroll { scene, figure, .. } = stroll;
    let (staff, _) = scene.instances().find(|(_, it)| it.parent.is_some()).unwrap();
    let hand = scene.attachment_transform(figure.instance, AttachmentId(1)).unwrap();
    assert_eq!(scene.world_transform(staff), Ok(hand));
    assert!(hand.translation.y < -0.3 && hand.matrix3.x_axis.z > 0.8, "{hand}");

    let mut steps = Vec::new();
    scene.animation_events(figure.instance, Duration::from_millis(200), &mut steps).unwrap();
    assert_eq!(steps.len(), 5);
    assert!(steps.iter().all(|step| step.position.z.abs() < 0.005), "{steps:?}");
}
