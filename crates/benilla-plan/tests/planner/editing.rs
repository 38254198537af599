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
    BuildingId, Camera, Chunk, Instance, InstanceId, LightId, Liquid, LiquidKind, Tile, View,
    Weights,
};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::inspector::renderer;
use crate::props::*;

#[derive(Clone, Copy, Debug)]
enum Edit {
    SetChunk,
    Reshape,
    /// Raises a chunk by less than the distance of a weld.
    Nudge,
    Repaint,
    Shade,
    CutHoles,
    Flood,
    RemoveTile,
    InsertTile,
    AddLight,
    MoveLight,
    RemoveLight,
    AddInstance,
    AddTintedInstance,
    MoveInstance,
    RemoveInstance,
    AddBuilding,
    RemoveBuilding,
}

/// An edit, the object that it applies to, and two values to make it with.
#[derive(Clone, Copy, Debug)]
struct Step {
    edit: Edit,
    which: Index,
    seed: u8,
    at: Vec3,
}

fn step() -> impl Strategy<Value = Step> {
    use Edit::*;
    let terrain =
        [SetChunk, Reshape, Nudge, Repaint, Shade, CutHoles, Flood, RemoveTile, InsertTile];
    let lights = [AddLight, MoveLight, RemoveLight];
    let instances = [AddInstance, AddTintedInstance, MoveInstance, RemoveInstance];
    let edits = [&terrain[..], &lights, &instances, &[AddBuilding, RemoveBuilding]].concat();
    (prop::sample::select(edits), any::<Index>(), any::<u8>(), spot(60.0))
        .prop_map(|(edit, which, seed, at)| Step { edit, which, seed, at })
}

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
    fn apply(&mut self, Step { edit, which, seed, at }: Step) {
        let Self { scene, lights, instances, buildings } = self;
        let chunk = *which.get(&chunks(2).collect::<Vec<_>>());
        let place = Affine3A::from_scale_rotation_translation(Vec3::splat(9.0), Quat::IDENTITY, at);
        let light = PointLight::new(at, Vec3::splat(f32::from(seed) / 20.0));
        let alpha = if seed > 127 { 1.0 } else { 0.5 };
        let instance = Instance { alpha, ..Instance::new(gem(seed), place) };
        // This fails if an earlier step has removed the chunk's tile.
        let mut change = |change: &dyn Fn(&mut Chunk)| _ = scene.edit_chunk(chunk, change);
        match edit {
            Edit::SetChunk => scene.set_chunk(chunk, painted(chunk, seed)).unwrap(),
            Edit::Reshape => change(&|it| it.heights = hill(chunk, f32::from(seed) / 16.0).heights),
            Edit::Nudge => change(&|it| it.heights = it.heights.map(|z| z + 0.008)),
            Edit::Repaint => {
                change(&|it| it.layers[1].weights = Weights::nibbles(|_, _| seed % 16))
            }
            Edit::Shade => change(&|it| it.shadow = (seed > 99).then(|| Box::new([seed; 512]))),
            Edit::CutHoles => change(&|it| it.holes = Holes(u16::from(seed) * 129)),
            Edit::Flood => {
                change(&|it| it.liquids = vec![Liquid::level(LiquidKind::River, at.z, seed)])
            }
            Edit::RemoveTile => _ = scene.remove_tile(chunk.tile()),
            Edit::InsertTile => scene.insert_tile(tile(chunk, |at| Some(painted(at, seed)))),
            Edit::AddLight => lights.push(scene.add_light(light).unwrap()),
            Edit::MoveLight => {
                let Some(&id) = lights.first() else { return };
                scene.set_light(id, light).unwrap();
            }
            Edit::RemoveLight => {
                let Some(id) = take(lights, which) else { return };
                scene.remove_light(id).unwrap();
            }
            Edit::AddInstance => instances.push(scene.add_instance(instance).unwrap()),
            Edit::AddTintedInstance => {
                let rig = scene.add_rig().unwrap();
                scene.set_tint(rig, Rgb8::new(seed, 0, 255).into()).unwrap();
                instances
                    .push(scene.add_instance(Instance { rig: Some(rig), ..instance }).unwrap());
            }
            Edit::MoveInstance => {
                let Some(&id) = instances.last() else { return };
                scene.edit_instance(id, |it| it.transform = place).unwrap();
            }
            Edit::RemoveInstance => {
                let Some(id) = take(instances, which) else { return };
                if let Some(rig) = scene.remove_instance(id).unwrap().rig {
                    scene.remove_rig(rig).unwrap();
                }
            }
            Edit::AddBuilding => buildings.push((scene.add_building(hut(), place).unwrap(), place)),
            Edit::RemoveBuilding => {
                let Some((id, _)) = take(buildings, which) else { return };
                scene.remove_building(id).unwrap();
            }
        }
    }

    /// The same things in a new scene, added in another order.
    fn rebuilt(&self) -> Scene {
        let old = &self.scene;
        let mut scene = Scene::new();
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
fn tile(inside: ChunkId, chunk: impl Fn(ChunkId) -> Option<Chunk>) -> Tile {
    let own = chunks(2).filter(|at| at.tile() == inside.tile());
    Tile::new(inside.tile(), own.filter_map(|at| Some((at, chunk(at)?)))).unwrap()
}

proptest! {
    #![proptest_config(crate::config(16))]

    #[test]
    fn an_edited_scene_draws_what_a_fresh_one_does(
        steps in prop::collection::vec(step(), 1..40),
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
            let seed = step.seed;
            let size = Size::new(8 + u32::from(step.seed % 2), 8);
            let camera = if seed % 3 == 0 {
                Camera::look_at(CENTER + Vec3::Z * 9.0, step.at)
            } else {
                view.camera
            };
            renderer
                .draw(
                    &editor.scene,
                    &View { camera, size, anisotropy: 1 + seed % 5 / 4, ..view.clone() },
                )
                .unwrap();
        }
        let fresh = Renderer::new(CpuBackend::new()).render(&editor.rebuilt(), &view).unwrap();
        prop_assert!(renderer.render(&editor.scene, &view).unwrap() == fresh);
    }

    #[test]
    fn chunks_that_differ_by_rounding_share_their_border_heights(
        order in Just(chunks(2).collect::<Vec<_>>()).prop_shuffle(),
        errors in prop::collection::vec(-0.004f32..0.004, 16),
    ) {
        let mut scene = Scene::new();
        let mut renderer = renderer();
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
                prop_assert_eq!(
                    *heights
                        .entry((8 * at.row() + row, 8 * at.column() + column))
                        .or_insert(height),
                    height
                );
            }
        }
        prop_assert_eq!(heights.len(), 33 * 33);
    }
}
