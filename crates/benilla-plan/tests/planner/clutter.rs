//! Ground clutter: what is drawn, and what stays on the device.

use benilla_frame::layout::TuftRecord;
use benilla_math::grid::ChunkId;
use benilla_math::light::PointLight;
use benilla_math::terrain::Holes;
use benilla_plan::{MemoryBudget, Renderer};
use benilla_scene::{Camera, Chunk, Clutter, ClutterSet, Error, Scene, View};
use glam::{Vec3, vec3};
use proptest::prelude::*;

use crate::inspector::{Inspector, renderer};
use crate::props::*;

/// Hills on which two models grow.
fn meadow(ids: impl Iterator<Item = ChunkId>) -> Scene {
    let grass = gem(1);
    let models = [Some(grass.clone()), None, Some(gem(2)), Some(grass)];
    let clutter = Clutter::everywhere(ClutterSet { models, tufts_per_cell: 3 });
    let mut scene = Scene::new();
    for id in ids {
        scene.set_chunk(id, Chunk { clutter: Some(clutter.clone()), ..hill(id, 3.0) }).unwrap();
    }
    scene
}

/// A view from above [`CENTER`] along a level direction.
fn looking(direction: Vec3) -> View {
    let eye = CENTER + Vec3::Z * 8.0;
    plain(Camera::look_at(eye, eye + direction))
}

fn drawn(renderer: &mut Renderer<Inspector>, scene: &Scene, view: &View) -> Vec<TuftRecord> {
    renderer.draw(scene, view).unwrap();
    let tufts = renderer.backend().tufts();
    assert_eq!(renderer.stats().tufts, tufts.len());
    tufts
}

#[test]
fn every_tuft_that_could_show_is_drawn() {
    let scene = meadow(chunks(5));
    let mut all_feet = Vec::new();
    for id in chunks(5) {
        scene.chunk(id).unwrap().visit_tufts(id, 16, |tuft| all_feet.push(tuft.position));
    }
    proptest!(crate::config(60), |(camera in camera())| {
        let view = plain(camera);
        let tufts = drawn(&mut renderer(), &scene, &view);
        if camera.is_parallel() {
            prop_assert!(tufts.is_empty());
            return Ok(());
        }
        let frustum = camera.frustum(view.size, camera.near(), camera.far_clip.min(61.1));
        for &foot in &all_feet {
            // Every tuft holds a ball of this radius.
            if frustum.sees_sphere(foot, 0.5) {
                prop_assert!(tufts.iter().any(|tuft| tuft.position == foot), "{foot}");
            }
        }
    });
}

#[test]
fn tufts_show_above_ground_that_is_out_of_view() {
    let id = ChunkId::containing(CENTER.truncate().as_dvec2() + 10.0).unwrap();
    let clutter = Some(Clutter::everywhere(ClutterSet::of(gem(1), 4)));
    let mut scene = Scene::new();
    scene.set_chunk(id, Chunk { clutter, ..Chunk::flat(0.0) }).unwrap();
    let eye = id.center().as_vec2().extend(0.3);
    let mut renderer = renderer();
    let tufts = drawn(&mut renderer, &scene, &plain(Camera::look_at(eye, eye + Vec3::Z)));
    assert_eq!((renderer.stats().chunks, tufts.len()), (0, 64));
}

#[test]
fn the_order_of_tufts_depends_on_neither_loading_nor_earlier_frames() {
    let view = looking(Vec3::X);
    let expected = drawn(&mut renderer(), &meadow(chunks(3)), &view);
    assert!(expected.len() > 100);
    assert!(expected[0].position.x > expected[expected.len() - 1].position.x, "far to near");

    let backwards = meadow(chunks(3).collect::<Vec<_>>().into_iter().rev());
    let mut renderer = renderer();
    drawn(&mut renderer, &backwards, &looking(Vec3::Y));
    assert_eq!(drawn(&mut renderer, &backwards, &view), expected);
}

#[test]
fn a_chunk_is_scattered_once_and_drawn_once_for_each_model() {
    let scene = meadow(chunks(3));
    let mut view = looking(Vec3::X);
    let mut renderer = renderer();
    drawn(&mut renderer, &scene, &looking(Vec3::NEG_X));
    drawn(&mut renderer, &scene, &view);
    drawn(&mut renderer, &scene, &looking(Vec3::NEG_X));
    assert_eq!(renderer.stats().uploaded.meshes, 0);
    let chunk_count = drawn(&mut renderer, &scene, &view).len() / 36;
    let draws = renderer.stats().draws;

    view.show.clutter = false;
    assert_eq!(drawn(&mut renderer, &scene, &view), []);
    assert_eq!(draws - renderer.stats().draws, 2 * chunk_count);
}

#[test]
fn tufts_follow_edits_lights_and_the_density() {
    let id = ChunkId::containing(CENTER.truncate().as_dvec2() + 10.0).unwrap();
    let mut scene = meadow(chunks(2));
    let mut view = looking(Vec3::X);
    let mut kept = renderer();
    let mut before = drawn(&mut kept, &scene, &view);
    let mut assert_follows = |scene: &Scene, view: &View| {
        let after = drawn(&mut kept, scene, view);
        assert_ne!(after, before);
        assert_eq!(after, drawn(&mut renderer(), scene, view));
        before = after;
    };
    let edits: [fn(&mut Chunk); 5] = [
        |chunk| chunk.heights = [2.0; 145],
        |chunk| chunk.shadow = Some(Box::new([0xFF; 512])),
        |chunk| chunk.holes = Holes(0x00FF),
        |chunk| chunk.clutter.as_mut().unwrap().sets[0].tufts_per_cell = 5,
        |chunk| chunk.clutter = None,
    ];
    for edit in edits {
        scene.edit_chunk(id, edit).unwrap();
        assert_follows(&scene, &view);
    }
    scene.add_light(PointLight::new(CENTER + vec3(20.0, 0.0, 5.0), Vec3::ONE)).unwrap();
    assert_follows(&scene, &view);
    view.clutter_density = 48;
    assert_follows(&scene, &view);
}

#[test]
fn tufts_stand_on_the_ground_before_and_after_an_edit() {
    let id = ChunkId::containing(CENTER.truncate().as_dvec2() + 10.0).unwrap();
    let mut scene = meadow([id].into_iter());
    let mut renderer = renderer();
    for _ in 0..2 {
        let tufts = drawn(&mut renderer, &scene, &looking(Vec3::X));
        assert_eq!(tufts.len(), 36);
        for tuft in tufts {
            let ground = scene.ground_height(tuft.position.truncate()).unwrap();
            assert!(
                (tuft.position.z - ground).abs() < 0.01,
                "{} is not at {ground}",
                tuft.position
            );
        }
        scene.edit_chunk(id, |chunk| chunk.heights = hill(id, -2.0).heights).unwrap();
    }
}

#[test]
fn tufts_are_freed_when_the_eye_leaves_or_the_budget_is_short() {
    let scene = meadow(chunks(3));
    let away = plain(Camera::look_at(CENTER + Vec3::X * 900.0, CENTER + Vec3::X * 999.0));
    let mut renderer = renderer();
    let tufts = drawn(&mut renderer, &scene, &looking(Vec3::X));
    let held = renderer.stats().resident_bytes;
    drawn(&mut renderer, &scene, &away);
    assert_eq!(held - renderer.stats().resident_bytes, size_of_val(&tufts[..]) as u64);

    let no_cache = MemoryBudget { cache_bytes: 0, ..MemoryBudget::default() };
    renderer.set_memory_budget(no_cache);
    drawn(&mut renderer, &scene, &looking(Vec3::NEG_X));
    assert_eq!(drawn(&mut renderer, &scene, &looking(Vec3::X)), tufts);
    assert_eq!(renderer.stats().resident_bytes, held);
}

#[test]
fn malformed_clutter_and_densities_are_refused() {
    let set = ClutterSet::of(gem(1), 8);
    let put = |clutter| {
        let chunk = Chunk { clutter: Some(clutter), ..Chunk::flat(0.0) };
        Scene::new().set_chunk(ChunkId::new(1, 1).unwrap(), chunk).unwrap_err().to_string()
    };
    assert!(put(Clutter { sets: vec![set.clone(); 17], ..Clutter::default() }).contains("sets"));
    assert!(put(Clutter { sets: vec![], ..Clutter::everywhere(set) }).contains("lacks"));
    assert!(put(Clutter::everywhere(ClutterSet::of(gem(1), 257))).contains("tufts in a cell"));

    for clutter_density in [0, 257] {
        let view = View { clutter_density, ..looking(Vec3::X) };
        assert!(matches!(renderer().draw(&Scene::new(), &view), Err(Error::Invalid { .. })));
    }
}
