//! Doodads play the variations of Stand, as a function of their placement and the time.

use std::time::Duration;

use benilla_math::animation::{Span, Variation};
use benilla_scene::low_level::Scene;
use benilla_scene::{Instance, Model, ModelDesc, ModelLight, Sequence, Track};
use glam::{Affine3A, Vec3};

/// Stands play once for a second each, one after another on the timeline.
fn stand(number: u32, variation: Variation) -> Sequence {
    let span = Span { start: 1000 * number, end: 1000 * (number + 1), looping: false };
    Sequence { span, variation, ..Sequence::default() }
}

/// A model whose light's intensity is its place on the timeline, in milliseconds.
fn clock(sequences: Vec<Sequence>) -> Model {
    let intensity = Track::linear([(0, 0.0), (2000, 2000.0)]);
    let lights = vec![ModelLight { intensity, ..ModelLight::default() }];
    Model::new(ModelDesc { sequences, lights, ..ModelDesc::default() }).unwrap()
}

/// One roll in four chooses the second variation, which then plays twice.
fn clock_with_variations() -> Model {
    let common = Variation { chance: 24576, next: Some(1), ..Variation::default() };
    let rare = Variation { chance: 8192, next: None, min_repeats: 2, max_repeats: 2 };
    clock(vec![stand(0, common), stand(1, rare)])
}

fn placed(model: Model, x: f32) -> Scene {
    let mut scene = Scene::new();
    scene.add_instance(Instance::new(model, Affine3A::from_translation(Vec3::X * x))).unwrap();
    scene
}

/// The doodad's place on the timeline, a quarter of the way through this second.
fn timeline_at(scene: &mut Scene, second: u64) -> u32 {
    scene.set_time(Duration::from_millis(1000 * second + 250));
    scene.lights().next().unwrap().color.x.round() as u32
}

fn history(scene: &mut Scene) -> Vec<u32> {
    (0..1000).map(|second| timeline_at(scene, second)).collect()
}

#[test]
fn a_doodad_repeats_a_stand_that_is_meant_to_play_once() {
    let mut scene = placed(clock(vec![stand(0, Variation::default())]), 0.0);
    assert_eq!(timeline_at(&mut scene, 7), 250);
}

#[test]
fn variations_play_whole_by_their_chances_and_repeats() {
    let history = history(&mut placed(clock_with_variations(), 10.0));
    assert!(history.iter().all(|time| [250, 1250].contains(time)));
    let rare = history.iter().filter(|&&time| time == 1250).count();
    assert!((340..460).contains(&rare), "{rare} seconds of 1000, where two fifths are due");
    let finished_runs = history.chunk_by(|a, b| a == b).rev().skip(1);
    assert!(finished_runs.filter(|run| run[0] == 1250).all(|run| run.len() % 2 == 0));
}

#[test]
fn the_variation_depends_only_on_the_placement_and_the_time() {
    let mut scene = placed(clock_with_variations(), 10.0);
    let first = history(&mut scene);
    assert!([250, 1250].contains(&timeline_at(&mut scene, 1 << 40)));
    assert_ne!(history(&mut placed(clock_with_variations(), 11.0)), first);

    let (id, _) = scene.instances().next().unwrap();
    scene.edit_instance(id, |instance| instance.transform = Affine3A::IDENTITY).unwrap();
    assert_eq!(history(&mut scene), first, "moving a doodad rolled its variations again");
}
