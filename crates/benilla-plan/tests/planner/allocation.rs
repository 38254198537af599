//! Planning allocates nothing in a steady frame.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::Duration;

use benilla_frame::Size;
use benilla_math::color::Rgb8;
use benilla_math::grid::{ChunkId, TileId};
use benilla_math::light::PointLight;
use benilla_math::model::BlendMode;
use benilla_math::movement::{MoveFlags, Mover};
use benilla_math::particle::EmitterFlags;
use benilla_math::weather::{Kind, Weather};
use benilla_scene::{
    Appearance, AttachmentId, AttachmentPoint, Bone, Camera, Clutter, ClutterSet, Effect, Emitter,
    HorizonTile, Instance, Liquid, LiquidKind, Mark, Model, ModelDesc, Name, PartId, Quad, Ribbon,
    Track, View, Wader,
};
use glam::{Affine3A, Vec3, vec3};

use crate::inspector::renderer;
use crate::particles::fountain;
use crate::props::*;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });
thread_local!(static BYTES: Cell<isize> = const { Cell::new(0) });

/// The bytes that this thread has allocated, less those that it has freed.
pub fn heap_bytes() -> isize {
    BYTES.get()
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promises are those that this call needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        // SAFETY: `pointer` came from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing() {
    let water = || vec![Liquid::level(LiquidKind::River, -2.0, 9)];
    let grass = Clutter::everywhere(ClutterSet::of(gem(2), 2));
    let clutter = |at: ChunkId| {
        at.center().abs_diff_eq(CENTER.truncate().as_dvec2(), 60.0).then(|| grass.clone())
    };
    let mut scene = land(4, |at| benilla_scene::Chunk {
        clutter: clutter(at),
        liquids: water(),
        ..painted(at, 77)
    });
    let horizon = HorizonTile { corners: [90; 289], centers: [99; 256] };
    scene.set_horizon(TileId::new(32, 46).unwrap(), Some(&horizon));
    let mut desc = gem_desc(1);
    desc.bones.push(Bone::default());
    desc.bones[0].motion.scale =
        Track { global_length: Some(900), ..Track::linear([(0, Vec3::ONE), (900, Vec3::ZERO)]) };
    desc.ribbons.push(Ribbon { bone: Some(0), position: Vec3::X, ..Ribbon::new(texture(2)) });
    desc.attachment_points.push(AttachmentPoint { bone: Some(0), ..AttachmentPoint::default() });
    let child_model = Model::new(ModelDesc { emitters: vec![fountain()], ..ModelDesc::default() });
    desc.emitters = vec![
        Emitter { bone: Some(0), flags: EmitterFlags::SORTED, ..fountain() },
        Emitter {
            rate: Track::constant(3.0),
            particle_model: Some(gem(2)),
            child_model: child_model.ok(),
            ..fountain()
        },
    ];
    let model = Model::new(desc).unwrap();
    for step in 0..20u8 {
        let at = CENTER + vec3(f32::from(step) * 5.0, 3.0, 4.0);
        let rig = scene.add_rig().ok().filter(|_| step < 9);
        let alpha = if step % 2 == 0 { 1.0 } else { 0.5 };
        let instance =
            Instance { rig, alpha, ..Instance::new(model.clone(), Affine3A::from_translation(at)) };
        let id = scene.add_instance(instance).unwrap();
        let appearance = Appearance::default().with_parts([PartId(0), PartId(step.into())]);
        let attached = Instance::attached(model.clone(), id, AttachmentId(0));
        scene.add_instance(Instance { appearance, ..attached }).unwrap();
        let puff =
            Effect::new(texture(1), BlendMode::Add, vec![Quad::billboard(at, 1.0, [255; 4])]);
        for mark in [
            Mark::Shadow(id),
            Mark::Ring(id, Rgb8::WHITE),
            Name::over(id, "A", Rgb8::WHITE).into(),
            puff.into(),
        ] {
            scene.add_mark(mark).unwrap();
        }
        let swimmer = Instance::new(model.clone(), Affine3A::from_translation(at.with_z(-3.0)));
        let swimmer = scene.add_instance(swimmer).unwrap();
        scene
            .set_wader(swimmer, Wader { velocity: glam::Vec2::X * 7.0, ..Wader::new(2.0) })
            .unwrap();
        scene.add_light(PointLight::new(at, Vec3::ONE)).unwrap();
        scene.add_building(hut(), Affine3A::from_translation(at)).unwrap();
    }

    let mut renderer = renderer();
    renderer.backend_mut().awake = false;
    // The camera circles and time runs, so the second lap meets nothing new.
    let mut lap = |first: u32| {
        let before = COUNT.get();
        for frame in first..first + 300 {
            let turn = glam::Vec2::from_angle((frame % 300) as f32 / 48.0);
            let camera =
                Camera::look_at(CENTER + (turn * 60.0).extend(25.0), CENTER + Vec3::Z * 15.0);
            scene.set_time(Duration::from_secs(frame.into()) / 60);
            renderer.draw(&scene, &View::new(camera, Size::new(640, 360))).unwrap();
        }
        COUNT.get() - before
    };
    assert!(lap(0) > 0);
    assert_eq!(lap(300), 0);
}

#[test]
fn moving_animating_and_drawing_a_unit_allocates_nothing() {
    let mut scene = benilla_scene::Scene::new();
    let id = scene.add_instance(Instance::new(crate::animators::unit(), Affine3A::IDENTITY));
    let id = id.unwrap();
    let mut renderer = renderer();
    renderer.backend_mut().awake = false;
    let mut events = Vec::new();
    let mut lap = |first: u32| {
        let before = COUNT.get();
        for frame in first..first + 300 {
            let since = scene.time();
            scene.set_time(Duration::from_secs(frame.into()) / 60);
            let transform = Affine3A::from_translation(CENTER + Vec3::Z * (frame % 2) as f32);
            scene.edit_instance(id, |unit| unit.transform = transform).unwrap();
            let mut mover = Mover { flags: MoveFlags(frame / 20 % 5), ..Mover::default() };
            mover.speeds.run += (frame % 3) as f32;
            scene.follow_mover(id, &mover).unwrap();
            if frame % 30 == 0 {
                scene.play_animation(id, if frame % 60 == 0 { 16 } else { 9 }).unwrap();
            }
            scene.animation_events(id, since, &mut events).unwrap();
            renderer.draw(&scene, &from_above()).unwrap();
            assert_eq!(renderer.stats().instances, 1);
        }
        COUNT.get() - before
    };
    assert!(lap(0) > 0);
    assert_eq!(lap(300), 0);
}

#[test]
fn a_steady_frame_of_weather_allocates_nothing() {
    let mut scene = land(4, |at| painted(at, 77));
    scene.add_building(hut(), Affine3A::from_translation(CENTER)).unwrap();
    let mut renderer = renderer();
    renderer.backend_mut().awake = false;
    for kind in [Kind::Rain, Kind::Snow, Kind::Sand] {
        // The player speeds up and the weather thickens, and the second lap does so again.
        let mut lap = || {
            let before = COUNT.get();
            for frame in 0..30u8 {
                let eye = CENTER + vec3(f32::from(frame) - 20.0, 0.0, 5.0);
                let mut view = View::new(Camera::look_at(eye, eye + Vec3::X), Size::new(640, 360));
                view.weather = Weather::new(kind, 0.7 + 0.01 * f32::from(frame));
                view.player.velocity.x = 0.3 * f32::from(frame);
                scene.set_time(Duration::from_secs(frame.into()) / 10);
                renderer.draw(&scene, &view).unwrap();
                assert!(renderer.stats().particles > 1000);
            }
            COUNT.get() - before
        };
        lap();
        assert_eq!(lap(), 0, "{kind:?}");
    }
}
