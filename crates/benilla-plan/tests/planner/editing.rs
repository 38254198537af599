//! A scene edited step by step draws what a fresh one does.

use benilla_cpu::CpuBackend;
use benilla_frame::Size;
use benilla_math::color::Rgb8;
use benilla_math::grid::ChunkId;
use benilla_math::light::PointLight;
use benilla_math::terrain::{Holes, ROW_STRIDE};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{
    BuildingId, Camera, Instance, InstanceId, LightId, Liquid, LiquidKind, Tile, View, Weights,
};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::inspector::renderer;
use crate::props::*;

/// One edit: what to do, to which object, and two values to do it with.
type Step = (u8, Index, u8, Vec3);

#[derive(Default)]
struct Editor {
    scene: Scene,
    lights: Vec<LightId>,
    instances: Vec<InstanceId>,
    buildings: Vec<(BuildingId, Affine3A)>,
}

fn take<T>(list: &mut Vec<T>, which: Index) -> Option<T> {
    (!list.is_empty()).then(|| list.swap_remove(which.index(list.len())))
}

impl Editor {
    fn apply(&mut self, (what, which, seed, at): Step) {
        let Self { scene, lights, instances, buildings } = self;
        let chunk = *which.get(&chunks(2).collect::<Vec<_>>());
        let place = Affine3A::from_scale_rotation_translation(Vec3::splat(9.0), Quat::IDENTITY, at);
        let light = PointLight::new(at, Vec3::splat(f32::from(seed) / 20.0));
        match what {
            0 => scene.set_chunk(chunk, painted(chunk, seed)).unwrap(),
            1 => {
                _ = scene.edit_chunk(chunk, |it| {
                    it.heights = hill(chunk, f32::from(seed) / 16.0).heights
                })
            }
            // Within the distance of a weld.
            2 => _ = scene.edit_chunk(chunk, |it| it.heights.iter_mut().for_each(|z| *z += 0.008)),
            3 => {
                _ = scene.edit_chunk(chunk, |it| {
                    it.layers[1].weights = Weights::nibbles(|_, _| seed % 16)
                })
            }
            4 => {
                _ = scene
                    .edit_chunk(chunk, |it| it.shadow = (seed > 99).then(|| Box::new([seed; 512])))
            }
            5 => _ = scene.edit_chunk(chunk, |it| it.holes = Holes(u16::from(seed) * 129)),
            6 => {
                _ = scene.edit_chunk(chunk, |it| {
                    it.liquids = vec![Liquid::level(LiquidKind::River, at.z, seed)]
                })
            }
            7 => _ = scene.remove_tile(chunk.tile()),
            8 => scene.insert_tile(tile(chunk, |at| Some(painted(at, seed)))),
            9 => lights.push(scene.add_light(light).unwrap()),
            10 => lights.first().into_iter().for_each(|&id| scene.set_light(id, light).unwrap()),
            11 => _ = take(lights, which).map(|id| scene.remove_light(id).unwrap()),
            12 | 13 => {
                let rig = (what == 13).then(|| scene.add_rig().unwrap());
                rig.iter()
                    .for_each(|&rig| scene.set_tint(rig, Rgb8::new(seed, 0, 255).into()).unwrap());
                let alpha = if seed > 127 { 1.0 } else { 0.5 };
                instances.push(
                    scene
                        .add_instance(Instance { rig, alpha, ..Instance::new(gem(seed), place) })
                        .unwrap(),
                );
            }
            14 => instances
                .last()
                .into_iter()
                .for_each(|&id| scene.edit_instance(id, |it| it.transform = place).unwrap()),
            15 => {
                let removed = take(instances, which).map(|id| scene.remove_instance(id).unwrap());
                removed
                    .and_then(|it| it.rig)
                    .into_iter()
                    .for_each(|rig| scene.remove_rig(rig).unwrap());
            }
            16 => buildings.push((scene.add_building(hut(), place).unwrap(), place)),
            _ => _ = take(buildings, which).map(|(id, _)| scene.remove_building(id).unwrap()),
        }
    }

    /// The same things in a new scene, added in another order.
    fn rebuilt(&self) -> Scene {
        let (old, mut scene) = (&self.scene, Scene::new());
        for id in old.tiles().map(Tile::id).collect::<Vec<_>>().into_iter().rev() {
            scene.insert_tile(tile(id.chunk(0), |at| old.chunk(at).cloned()));
        }
        old.lights().for_each(|&light| _ = scene.add_light(light).unwrap());
        for &id in self.instances.iter().rev() {
            let mut instance = old.instance(id).unwrap().clone();
            if let Some(rig) = &mut instance.rig {
                let tint = old.tints().words()[rig.slot().index()];
                *rig = scene.add_rig().unwrap();
                scene.set_tint(*rig, tint).unwrap();
            }
            scene.add_instance(instance).unwrap();
        }
        self.buildings
            .iter()
            .rev()
            .for_each(|&(_, place)| _ = scene.add_building(hut(), place).unwrap());
        scene
    }
}

/// The part of the test's land that is in the tile of `inside`.
fn tile(inside: ChunkId, chunk: impl Fn(ChunkId) -> Option<benilla_scene::Chunk>) -> Tile {
    let own = chunks(2).filter(|at| at.tile() == inside.tile());
    Tile::new(inside.tile(), own.filter_map(|at| Some((at, chunk(at)?)))).unwrap()
}

proptest! {
    #![proptest_config(crate::config(16))]

    #[test]
    fn an_edited_scene_draws_what_a_fresh_one_does(
        steps in prop::collection::vec((0..18u8, any::<Index>(), any::<u8>(), spot(60.0)), 1..40),
    ) {
        let mut editor = Editor { scene: land(2, |at| painted(at, 77)), ..Editor::default() };
        let [mut renderer, mut steady] = [(); 2].map(|()| Renderer::new(CpuBackend::new()));
        let view = plain(Camera::look_at(CENTER + vec3(-80.0, 10.0, 70.0), CENTER));
        for step in steps {
            editor.apply(step);
            // One camera stands still, so that only an edit makes it plan anew.
            let now = Renderer::new(CpuBackend::new()).render(&editor.scene, &view).unwrap();
            prop_assert!(steady.render(&editor.scene, &view).unwrap() == now);
            // Other views, so that some edits are met late and under other settings.
            let (seed, size) = (step.2, Size::new(8 + u32::from(step.2 % 2), 8));
            let camera = if seed % 3 == 0 { Camera::look_at(CENTER + Vec3::Z * 9.0, step.3) } else { view.camera };
            renderer.draw(&editor.scene, &View { camera, size, anisotropy: 1 + seed % 5 / 4, ..view.clone() }).unwrap();
        }
        let fresh = Renderer::new(CpuBackend::new()).render(&editor.rebuilt(), &view).unwrap();
        prop_assert!(renderer.render(&editor.scene, &view).unwrap() == fresh);
    }

    #[test]
    fn chunks_that_differ_by_rounding_share_their_border_heights(
        order in Just(chunks(2).collect::<Vec<_>>()).prop_shuffle(),
        errors in prop::collection::vec(-0.004f32..0.004, 16),
    ) {
        let (mut scene, mut renderer) = (Scene::new(), renderer());
        for (&at, error) in order.iter().zip(errors) {
            let mut chunk = hill(at, 5.0);
            chunk.heights.iter_mut().for_each(|z| *z += error);
            scene.set_chunk(at, chunk).unwrap();
        }
        renderer.draw(&scene, &from_above()).unwrap();
        let mut heights = std::collections::HashMap::new();
        for (at, record) in renderer.backend().chunks() {
            for (row, column) in (0..81).map(|at| (at / 9, at % 9)) {
                let height = renderer.backend().height(&record, ROW_STRIDE * row + column);
                prop_assert_eq!(*heights.entry((8 * at.row() + row, 8 * at.column() + column)).or_insert(height), height);
            }
        }
        prop_assert_eq!(heights.len(), 33 * 33);
    }
}
