//! The animations, key bones and events of an M2, and the table of animations.

use std::time::Duration;

use approx::assert_abs_diff_eq;
use benilla_data::{AnimationTable, Files, Warning};
use benilla_math::animation::{
    AnimationId, BodyPart, Fallback, KeyBone, PlayMode, choose_variation,
};
use benilla_math::glam::vec3;
use benilla_math::movement::{MoveFlags, Mover};
use benilla_scene::{AttachmentId, InstanceId, Model, Scene};

use crate::make::{self, Put, m2::M2};
use crate::{assert_fails, load, load_lone, outside};

const RABBIT: &str = "public/m2/Creature/Rabbit2/Rabbit2.m2";
const TROLL: &str = "public/game/Character/Troll/Female/TrollFemale.m2";

fn outside_unit(path: &str) -> (Scene, InstanceId, Model) {
    let (scene, subject) = load_lone(outside(path));
    let model = scene.instance(subject.instances[0]).unwrap().model.clone();
    (scene, subject.instances[0], model)
}

fn running() -> Mover {
    Mover { flags: MoveFlags::FORWARD, ..Mover::default() }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_rabbit_has_its_known_variations_fallbacks_and_key_bones() {
    let (_, _, rabbit) = outside_unit(RABBIT);
    let sequences = &rabbit.desc().sequences;
    let variations: Vec<_> = sequences.iter().map(|sequence| sequence.variation).collect();
    assert_eq!([2, 5, 6].map(|index| variations[index].chance), [28945, 1638, 2184]);
    let stand = |roll| choose_variation(&variations, rabbit.sequence(0).unwrap(), roll);
    assert_eq!([28944, 28945, 30583, 32767].map(stand), [2, 5, 6, 2]);

    assert_eq!([18, 143, 60].map(|id| rabbit.resolve(id).id.0), [16, 5, 0]);
    assert_eq!(rabbit.resolve(6), Fallback { id: AnimationId::DEATH, mode: PlayMode::LastFrame });
    // Fall is an alias of Jump, and has keys of its own.
    assert_eq!(rabbit.sequence(rabbit.resolve(40).id.0), Some(10));

    let run = sequences[rabbit.sequence(5).unwrap()];
    assert_abs_diff_eq!(run.speed, 6.9444, epsilon = 1e-4);
    assert_eq!(run.blend_ms, 150);
    assert_eq!([KeyBone::SPINE, KeyBone::HEAD].map(|role| rabbit.key_bone(role)), [None, Some(7)]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_rabbit_runs_at_the_ground_speed_and_bites_with_its_head_alone() {
    let (mut scene, id, _) = outside_unit(RABBIT);
    scene.follow_mover(id, &running()).unwrap();
    scene.set_time(Duration::from_secs_f64(0.2505 / 1.008));
    let point = scene.attachment_transform(id, AttachmentId(15)).unwrap().translation;
    assert!(point.abs_diff_eq(vec3(0.0160, -0.0180, 0.2824).into(), 1e-4), "{point}");

    let bones = |scene: &Scene| [3, 7, 8].map(|bone| scene.bone_transform(id, bone).unwrap());
    scene.set_time(Duration::from_millis(700));
    let before = bones(&scene);
    scene.set_time(Duration::from_millis(300));
    scene.play_animation(id, 18).unwrap();
    scene.set_time(Duration::from_millis(700));
    let after = bones(&scene);
    assert_eq!([0, 1, 2].map(|bone| before[bone] == after[bone]), [true, false, true]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_troll_reaches_for_her_weapon_as_her_feet_fall() {
    let (mut scene, id, troll) = outside_unit(TROLL);
    scene.follow_mover(id, &running()).unwrap();
    let arm = BodyPart::Below(KeyBone::RIGHT_ARM);
    let length = scene.play_animation_on(id, arm, AnimationId::SHEATH).unwrap().unwrap();
    scene.set_time(length);
    let mut events = Vec::new();
    scene.animation_events(id, Duration::ZERO, &mut events).unwrap();
    let named = |name| events.iter().filter(move |event| event.name == name);

    let due = troll.event_time(AnimationId::SHEATH, *b"$SHR").unwrap();
    assert!((0.3..0.7).contains(&due.div_duration_f32(length)), "{due:?} of {length:?}");
    assert!(named(*b"$SHR").map(|event| (event.time, event.part)).eq([(due, arm)]));
    // Two steps take 667 ms, and the arm 867.
    assert_eq!(named(*b"$FSD").count(), 3);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_built_in_rows_are_those_of_the_games_table() {
    let folder = outside("public/game");
    let files = Files::open(folder).unwrap();
    assert!(files.contains(r"DBFilesClient\AnimationData.dbc").unwrap());
    let table = AnimationTable::open(&files).unwrap();
    for id in (0..210).map(AnimationId) {
        let row = (table.name(id), table.fallback(id), table.weapon_flags(id));
        assert_eq!(row, (id.name(), id.fallback(), id.weapon_flags()));
    }
}

#[test]
fn a_mods_table_adds_names_fallbacks_and_flags() {
    let rows = [[300, 1, 0x20, 0, 0, 0, 4], [5, 9999, 0x4, 0, 0, 0, 0]];
    let with_table = |columns, cells: &[u32]| {
        let table = make::dbc(columns, cells, b"\0Moonwalk\0");
        Files::default().with(r"DBFilesClient\AnimationData.dbc", table)
    };
    let table = AnimationTable::open(&with_table(7, rows.as_flattened())).unwrap();
    let moonwalk = table.id("MOONWALK").unwrap();
    assert_eq!((moonwalk.0, table.weapon_flags(moonwalk)), (300, 0x20));
    assert_eq!(table.name(AnimationId::RUN), Some("Run"));
    assert_eq!(table.weapon_flags(AnimationId::RUN), 0x4);

    let (scene, _) = load("a.m2", &Files::default().with("a.m2", M2::triangle("a.blp").0));
    let model = &scene.instances().next().unwrap().1.model;
    assert_eq!(table.resolve(model, moonwalk).id, AnimationId::WALK);
    assert_eq!(model.resolve(moonwalk).id, AnimationId::STAND);
    assert_fails(AnimationTable::open(&with_table(2, &[0, 0])), &["AnimationData", "7 columns"]);
}

#[test]
fn the_lookup_decides_which_variation_is_first() {
    let mut m2 = M2::triangle("a.blp");
    let sequences = m2.offset(M2::SEQUENCES);
    m2.0 = m2.0.put(sequences, 0_u16);
    let (scene, _) = load("a.m2", &Files::default().with("a.m2", m2.0));
    assert_eq!(scene.instances().next().unwrap().1.model.sequence(0), Some(1));
}

#[test]
fn a_damaged_table_of_animation_costs_the_model_nothing_else() {
    let m2 = M2::triangle("a.blp");
    let event_times = m2.offset(M2::EVENTS) + 36;
    for (array, place) in [
        (M2::SEQUENCE_LOOKUP, "the sequence lookup"),
        (M2::FALLBACKS, "the animation fallbacks"),
        (M2::KEY_BONE_LOOKUP, "the key bone lookup"),
        (M2::EVENTS, "the events"),
        (event_times, "an event's times"),
    ] {
        let file = m2.0.clone().put(array + 4, u32::MAX);
        let (scene, subject) = load("a.m2", &Files::default().with("a.m2", file));
        let model = &scene.instances().next().unwrap().1.model;
        assert_eq!((model.desc().batches.len(), model.sequence(4)), (1, Some(0)));
        let names_it =
            |it: &Warning| matches!(it, Warning::SkippedPart(why) if why.contains(place));
        assert!(subject.report.warnings.iter().any(names_it), "{:?}", subject.report.warnings);
    }
}
