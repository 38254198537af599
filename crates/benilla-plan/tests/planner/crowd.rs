//! A crowd shares its draws, and holds no more memory the longer it walks.

use std::collections::VecDeque;
use std::time::Duration;

use benilla_frame::Program;
use benilla_math::color::Rgb8;
use benilla_math::grid::TileId;
use benilla_math::light::PointLight;
use benilla_scene::{Camera, Chunk, Instance, InstanceId, Mark, MarkId, Name, Scene, Tile};
use glam::{Affine3A, Vec3, vec3};

use crate::allocation::heap_bytes;
use crate::inspector::renderer;
use crate::props::{CENTER, gem, land, painted, plain};

/// Adds a unit with a rig, a shadow and a name.
fn add_unit(scene: &mut Scene, unit: Instance) -> (InstanceId, [MarkId; 2]) {
    let rig = Some(scene.add_rig().unwrap());
    let id = scene.add_instance(Instance { rig, ..unit }).unwrap();
    let marks = [Mark::Shadow(id), Name::over(id, "A", Rgb8::WHITE).into()];
    (id, marks.map(|mark| scene.add_mark(mark).unwrap()))
}

#[test]
fn shadows_share_one_draw_and_go_from_far_to_near() {
    let mut scene = land(2, |_| Chunk::flat(0.0));
    let model = gem(1);
    let view = plain(Camera::look_at(CENTER + vec3(-30.0, 0.0, 5.0), CENTER));
    let mut renderer = renderer();
    let mut draws = Vec::new();
    // A shadow has its owner's alpha, which here tells how far north that stands.
    for north in [20, 40, 10, 30] {
        let place = Affine3A::from_translation(CENTER + Vec3::X * north as f32);
        let alpha = north as f32 / 255.0;
        let id = scene.add_instance(Instance { alpha, ..Instance::new(model.clone(), place) });
        renderer.draw(&scene, &view).unwrap();
        let before = renderer.stats().draws;
        scene.add_mark(Mark::Shadow(id.unwrap())).unwrap();
        renderer.draw(&scene, &view).unwrap();
        draws.push(renderer.stats().draws - before);
    }
    assert_eq!(draws, [1, 0, 0, 0]);
    let vertices = renderer.backend().sprite_vertices(Program::Decal);
    let mut alphas: Vec<_> = vertices.iter().map(|vertex| vertex.color[3]).collect();
    alphas.dedup();
    assert_eq!(alphas, [40, 30, 20, 10]);
}

#[test]
fn a_crowd_that_changes_as_tiles_stream_keeps_its_memory_flat() {
    const UNITS: usize = 30;
    const ROUND: u32 = 300;
    let model = crate::animators::unit();
    let mut scene = Scene::new();
    let light = scene.add_light(PointLight::new(CENTER, Vec3::ONE)).unwrap();
    let mut renderer = renderer();
    let mut units = VecDeque::new();
    let mut last_tile = None;
    let mut peaks = [0; 4];
    for frame in 0..4 * ROUND {
        // No tile comes twice, and in each frame the oldest unit gives way to a new one.
        let tile = TileId::new(frame / 5 % 60, frame / 300).unwrap();
        let chunk = tile.chunk(0);
        if last_tile != Some(tile) {
            scene.insert_tile(Tile::new(tile, [(chunk, painted(chunk, frame as u8))]).unwrap());
            last_tile.replace(tile).map(|last| scene.remove_tile(last));
        }
        if units.len() == UNITS {
            let (id, marks): (_, [MarkId; 2]) = units.pop_front().unwrap();
            let rig = scene.remove_instance(id).unwrap().rig;
            scene.remove_rig(rig.unwrap()).unwrap();
            marks.into_iter().for_each(|mark| _ = scene.remove_mark(mark).unwrap());
        }
        units.push_back(add_unit(&mut scene, Instance::new(model.clone(), Affine3A::IDENTITY)));

        let middle = chunk.center().as_vec2();
        for (number, &(id, _)) in units.iter().enumerate() {
            let place = middle + glam::Vec2::from_angle((frame + number as u32) as f32) * 8.0;
            let feet = place.extend(scene.ground_height(place).unwrap());
            scene.edit_instance(id, |unit| unit.transform.translation = feet.into()).unwrap();
        }
        let eye = middle.extend(50.0);
        scene.set_light(light, PointLight::new(eye - Vec3::Z * 45.0, Vec3::ONE)).unwrap();
        scene.set_time(Duration::from_millis(16) * frame);
        renderer.draw(&scene, &plain(Camera::look_at(eye, middle.extend(0.0) + Vec3::X))).unwrap();
        assert_eq!(renderer.stats().instances, units.len());

        let peak = &mut peaks[(frame / ROUND) as usize];
        *peak = heap_bytes().max(*peak);
    }
    // The inspector's buffers are on the heap too. Eight bytes lost in each frame would show.
    assert!(peaks[3] < peaks[1] + 4096, "{peaks:?}");
}
