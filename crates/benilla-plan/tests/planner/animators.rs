//! The planner draws the pose that an animator gives.

use std::time::Duration;

use benilla_math::animation::{AnimationId, Span};
use benilla_math::movement::{MoveFlags, Mover};
use benilla_scene::{Bone, Instance, Model, Scene, Sequence, Track};
use glam::{Affine3A, Vec3};

use crate::inspector::renderer;
use crate::props::*;

/// A gem whose one bone is its spine. It rises by a yard in each second of its timeline, which has
/// Stand, Run and an attack.
pub fn unit() -> Model {
    let mut desc = gem_desc(1);
    desc.bones = vec![Bone::default()];
    desc.bones[0].motion.translation = Track::linear([(0, Vec3::ZERO), (3000, Vec3::Z * 3.0)]);
    desc.key_bones = vec![None, None, None, None, Some(0)];
    for (id, start) in [(0, 0), (5, 1000), (16, 2000)] {
        let span = Span { start, end: start + 1000, looping: id != 16 };
        desc.sequences.push(Sequence { id, span, speed: 6.0, ..Sequence::default() });
    }
    Model::new(desc).unwrap()
}

#[test]
fn units_in_one_gait_with_different_upper_bodies_do_not_share_a_palette() {
    let mut scene = Scene::new();
    let instance = Instance::new(unit(), Affine3A::from_translation(CENTER));
    let ids = [(); 3].map(|()| scene.add_instance(instance.clone()).unwrap());
    for id in ids {
        scene.follow_mover(id, &Mover { flags: MoveFlags::FORWARD, ..Mover::default() }).unwrap();
    }
    scene.play_animation(ids[1], AnimationId::ATTACK_UNARMED).unwrap();
    scene.set_time(Duration::from_millis(600));

    let mut renderer = renderer();
    renderer.draw(&scene, &from_above()).unwrap();
    let items = renderer.backend().model_items();
    let height = |palette| renderer.backend().first_bone(palette).z;
    let mut tenths: Vec<_> =
        items.iter().map(|item| (height(item.instance.palette) * 10.0).round() as u32).collect();
    tenths.sort_unstable();
    assert_eq!(tenths, [17, 17, 26]);
}
