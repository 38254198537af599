//! 10,000 frames of streaming, editing and resizing, in a process of their own so that its heap
//! can be counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use benilla::glam::{Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::grid::TileId;
use benilla::math::light::PointLight;
use benilla::{Camera, Name, Renderer, Size, Tile, View};

use crate::driver::{Wrapped, state};
use crate::{in_own_process, scenes};

const FRAMES: u32 = 10_000;
/// Memory is measured by its peak in each round of this many frames. The first rounds warm up.
const ROUND: u32 = 1_000;

struct Counting;

static HEAP: AtomicUsize = AtomicUsize::new(0);

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it only counts what it passes to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HEAP.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn soak(open: fn() -> Wrapped) {
    let device = open();
    let mut renderer = Renderer::new(device.backend().unwrap());
    let (mut scene, figure) = scenes::glade();
    let mut last_tile = None;
    let mut last_light = None;
    let mut last_name = None;
    let mut peaks = [[0; 3]; (FRAMES / ROUND) as usize];
    for frame in 0..FRAMES {
        // A thousand tiles, none of which comes twice, each with textures of its own.
        let stop = frame / 10;
        let step = frame % 10;
        let tile = TileId::new(stop % 50, stop / 50).unwrap();
        let at = tile.chunk(0);
        let middle = at.center().as_vec2().extend(1.0);
        if step == 0 {
            let textures = scenes::textures(stop as u8);
            let chunks =
                [0, 1, 16].map(|n| (tile.chunk(n), scenes::ground(tile.chunk(n), &textures)));
            scene.insert_tile(Tile::new(tile, chunks).unwrap());
            last_tile.replace(tile).map(|last| scene.remove_tile(last));
            let light = scene.add_light(PointLight::new(middle, Vec3::ONE)).unwrap();
            last_light.replace(light).map(|last| scene.remove_light(last).unwrap());
            let name = Name::at(middle, &format!("{stop:04}"), Rgb8::new(255, 255, 0));
            let name = scene.add_mark(name).unwrap();
            last_name.replace(name).map(|last| scene.remove_mark(last).unwrap());
        }
        scene
            .edit_chunk(at, |chunk| match step % 3 {
                0 => chunk.heights[70] = step as f32,
                1 => chunk.shadow = Some(Box::new([frame as u8; 512])),
                _ => chunk.layers.reverse(),
            })
            .unwrap();
        scene.set_time(Duration::from_millis(16) * frame);
        figure.place(&mut scene, middle, step as f32).unwrap();

        let camera = Camera::look_at(middle + vec3(9.0, 9.0, 6.0), middle);
        let mut view = View::new(camera, Size::new(8 + frame / 5 % 20, 8 + frame / 25 % 8));
        view.ghost = stop % 4 == 0;
        view.show.sky = stop % 10 == 0;
        if step == 9 {
            renderer.render(&scene, &view).unwrap();
        } else {
            renderer.draw(&scene, &view).unwrap();
        }
        assert!(renderer.stats().chunks > 0);

        let state = state();
        let now = [state.objects as u64, state.memory.values().sum(), HEAP.load(Relaxed) as u64];
        let peak = &mut peaks[(frame / ROUND) as usize];
        *peak = std::array::from_fn(|at| peak[at].max(now[at]));
    }

    println!("objects, device bytes and heap bytes of each {ROUND} frames: {peaks:?}");
    // The slack is for what is in flight. A leak of one object or 64 bytes a tile exceeds it.
    let (early, late) = peaks.split_at(3);
    for (at, slack) in [30, 1 << 20, 40 << 10].into_iter().enumerate() {
        let most = |rounds: &[[u64; 3]]| rounds.iter().map(|peak| peak[at]).max().unwrap();
        assert!(most(late) <= most(early) + slack, "measure {at} grows");
    }
}

#[test]
fn a_steady_vulkan_frame_allocates_nothing_and_makes_no_object() {
    let device = Wrapped::vulkan();
    let mut renderer = Renderer::new(device.backend().unwrap());
    let (scene, _) = scenes::glade();
    let mut view = scenes::view(16, 9);
    let mut ten_frames = || {
        let before = (ALLOCATIONS.get(), state().calls);
        for _ in 0..10 {
            view.camera.eye.x += 0.001;
            renderer.draw(&scene, &view).unwrap();
        }
        (ALLOCATIONS.get() - before.0, state().calls - before.1)
    };
    ten_frames();
    assert_eq!(ten_frames(), (0, 10), "ten submissions, and nothing else");
}

#[test]
fn vulkan_stays_flat() {
    in_own_process("soak::vulkan_stays_flat", || soak(Wrapped::vulkan));
}

#[test]
fn wgpu_stays_flat() {
    in_own_process("soak::wgpu_stays_flat", || soak(Wrapped::wgpu));
}
