//! The indexed, cached choice of lights equals a search of the whole table.

use benilla_math::light::{Nearest, PointLight, chunk_lights, model_lights, reach};
use benilla_scene::{Bounds, Instance};
use glam::{Affine3A, Vec3};
use proptest::prelude::*;

use crate::inspector::renderer;
use crate::props::*;

/// On a coarse grid, so that ties are common, and with every kind of range.
fn light() -> impl Strategy<Value = PointLight> {
    let range = prop_oneof![4 => Just(48.0), 2 => 0f32..200.0, 1 => Just(f32::INFINITY)];
    (spot(190.0), vector(0.0..2.0), range, any::<bool>()).prop_map(|(at, color, range, snap)| {
        PointLight { position: if snap { (at / 16.0).round() * 16.0 } else { at }, color, range }
    })
}

/// Whether to add, replace, nudge or remove a light, which one, and a new light.
fn edit() -> impl Strategy<Value = (u8, prop::sample::Index, PointLight)> {
    (0..4u8, any::<prop::sample::Index>(), light())
}

proptest! {
    #![proptest_config(crate::config(48))]

    #[test]
    fn the_index_chooses_what_a_full_search_does(
        steepness in 0f32..150.0,
        origins in prop::collection::vec(spot(150.0), 30),
        crowded in any::<bool>(),
        rounds in prop::collection::vec(prop::collection::vec(edit(), 0..150), 3),
        single_edits in prop::collection::vec(edit(), 12),
    ) {
        let mut scene = land(4, |at| hill(at, steepness));
        let mut renderer = renderer();
        let mut ids = Vec::new();
        let origins: Vec<_> = origins.into_iter().map(|at| (at / 8.0).round() * 8.0).collect();
        for &at in &origins {
            scene.add_instance(Instance::new(gem(1), Affine3A::from_translation(at))).unwrap();
        }
        // After a single edit, most choices are kept.
        let rounds = rounds.into_iter().chain(single_edits.into_iter().map(|edit| vec![edit]));
        for (round, edits) in rounds.enumerate() {
            for (what, which, mut light) in edits {
                if crowded {
                    // So many lights in a cell of the index make it build a tree.
                    light.position = ((light.position - CENTER) / 8.0).round() + CENTER.round();
                }
                match what {
                    _ if round == 0 || ids.is_empty() => ids.push(scene.add_light(light).unwrap()),
                    0 => ids.push(scene.add_light(light).unwrap()),
                    1 => scene.set_light(*which.get(&ids), light).unwrap(),
                    2 => {
                        let id = *which.get(&ids);
                        let old = *scene.light(id).unwrap();
                        let position = old.position.lerp(light.position, 0.1);
                        scene.set_light(id, PointLight { position, ..old }).unwrap();
                    }
                    _ => _ = scene.remove_light(ids.swap_remove(which.index(ids.len()))).unwrap(),
                }
            }
            renderer.draw(&scene, &from_above()).unwrap();
            let frame = renderer.backend();
            let table = scene.lights().copied().collect::<Vec<_>>();
            let expected = |nearest: Nearest| -> Vec<_> {
                nearest.indices().iter().map(|&at| table[at as usize]).collect()
            };
            prop_assert_eq!(frame.chunks().len(), 64);
            for (at, record) in frame.chunks() {
                let Bounds { min, max } =
                    Bounds::of(scene.chunk(at).unwrap().heights.map(Vec3::splat));
                let full = chunk_lights(at.anchor(min.z, max.z), reach(max.z - min.z), &table);
                prop_assert_eq!(frame.lights(record.lights), expected(full));
            }
            let instances = frame.instances();
            prop_assert_eq!(instances.len(), origins.len());
            for (origin, chosen) in instances {
                prop_assert_eq!(
                    frame.lights(chosen),
                    expected(model_lights(origin.round(), &table))
                );
            }
        }
    }
}
