//! A crowd's names share an atlas and a draw.

use benilla_math::color::Rgb8;
use benilla_plan::Stats;
use benilla_scene::{Camera, Error, Instance, Name, Scene, Texture};
use glam::{Affine3A, Vec3, vec3};

use crate::inspector::renderer;
use crate::props::{CENTER, from_above, gem, plain};

/// What is drawn of `scene`, looking north from [`CENTER`].
fn stats(scene: &Scene) -> Stats {
    let mut renderer = renderer();
    renderer.draw(scene, &plain(Camera::look_at(CENTER, CENTER + Vec3::X))).unwrap();
    renderer.stats()
}

fn name(north: f32, text: &str) -> Name {
    Name::at(CENTER + Vec3::X * north, text, Rgb8::WHITE)
}

fn scene_of(names: impl IntoIterator<Item = Name>) -> Scene {
    let mut scene = Scene::new();
    for name in names {
        scene.add_mark(name).unwrap();
    }
    scene
}

#[test]
fn a_thousand_names_take_one_draw_and_one_texture() {
    let one = stats(&scene_of([name(10.0, "000\nЖ")]));
    let numbered = |number| name(10.0 + 0.1 * number as f32, &format!("{number:03}\nЖ"));
    let crowd = stats(&scene_of((0..1000).map(numbered)));
    assert_eq!(crowd.draws, stats(&Scene::new()).draws + 1);
    assert_eq!(crowd.texture_bytes, one.texture_bytes);
    assert_eq!(crowd.triangles - one.triangles, 999 * 4 * 2);
}

#[test]
fn an_image_splits_the_draw_only_where_it_stands_between_texts() {
    let draws_with_image_at = |north| {
        let image = Name { image: Texture::solid([255; 4]), ..name(north, "unseen") };
        stats(&scene_of([name(10.0, "a"), image, name(30.0, "b")])).draws
    };
    let none = stats(&Scene::new()).draws;
    assert_eq!([5.0, 20.0, 40.0].map(draws_with_image_at), [none + 2, none + 3, none + 2]);
}

#[test]
fn a_units_name_is_left_out_beyond_its_range_except_on_a_map() {
    for (north, is_shown) in [(98.0, true), (102.0, false)] {
        let mut scene = Scene::new();
        let place = Affine3A::from_translation(CENTER + vec3(north, 0.0, 0.0));
        let unit = scene.add_instance(Instance::new(gem(1), place)).unwrap();
        let mut map = renderer();
        map.draw(&scene, &from_above()).unwrap();
        let unnamed_on_map = map.stats().triangles;
        let unnamed = stats(&scene).triangles;

        scene.add_mark(Name::over(unit, "A", Rgb8::WHITE)).unwrap();
        assert_eq!(stats(&scene).triangles > unnamed, is_shown);
        map.draw(&scene, &from_above()).unwrap();
        assert_eq!(map.stats().triangles, unnamed_on_map + 2);
    }
}

#[test]
fn a_range_that_is_no_distance_is_refused() {
    for range in [f32::NAN, -1.0] {
        let added = Scene::new().add_mark(Name { range, ..name(1.0, "a") });
        assert!(matches!(added, Err(Error::Invalid { .. })));
    }
}
