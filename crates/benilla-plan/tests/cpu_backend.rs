//! The backend's side of the contract. gpu-parity checks its pictures.

use benilla_cpu::CpuBackend;
use benilla_frame::{
    Backend, BackendError, Binding, Dispatch, Format, ImageDesc, Layout, Program, Readback,
    Recorder, Region, Size, Slot, Usage,
};
use benilla_math::grid::TileId;
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Camera, Chunk, Layer, Liquid, LiquidKind, Texture, View, Weights};
use glam::{DVec2, vec3};

#[allow(unsafe_code)]
fn recorder() -> Recorder {
    // SAFETY: these frames are valid, and go only to the CPU backend, which has no unsafe code.
    unsafe { Recorder::unchecked() }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let mut scene = Scene::new();
    let texture =
        Texture::from_fn(Size::new(64, 64), |x, y| [4 * x, 4 * y, x * y, 99].map(|n| n as u8));
    for id in TileId::new(31, 31).unwrap().chunks() {
        let hills = |at: DVec2| (9.0 * (at.x / 20.0).sin() * (at.y / 30.0).cos()) as f32;
        let layers = vec![Layer::new(texture.clone(), Weights::Full)];
        let liquids = vec![Liquid::level(LiquidKind::River, -3.0, 20)];
        scene.set_chunk(id, Chunk { layers, liquids, ..Chunk::from_surface(id, hills) }).unwrap();
    }
    let camera = Camera::look_at(vec3(30.0, 30.0, 25.0), vec3(150.0, 150.0, 0.0));
    let view = View { anisotropy: 4, ..View::new(camera, Size::new(203, 131)) };
    let [alone, shared] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Renderer::new(CpuBackend::new()).render(&scene, &view).unwrap())
    });
    assert!(alone == shared);
    assert!(alone.rgba().chunks(4).collect::<std::collections::HashSet<_>>().len() > 1000);
}

#[test]
fn what_is_written_is_read_back() {
    let mut recorder = recorder();
    let mut backend = CpuBackend::new();
    let buffer = recorder.buffer(8);
    recorder.write_buffer(buffer, 4, &[1_u8, 2, 3, 4]);
    recorder.grow_buffer(buffer, 12);
    let size = Size::new(2, 2);
    let image =
        recorder.image(ImageDesc { size, levels: 1, format: Format::Rg8, usage: Usage::Sampled });
    recorder.write_image(image, Region { level: 0, origin: [0, 0], size }, &[9; 8]);
    let column = Region { level: 0, origin: [1, 0], size: Size::new(1, 2) };
    recorder.write_image(image, column, &[1, 2, 3, 4]);
    recorder.read(Readback::Buffer(buffer));
    recorder.read(Readback::Image(image));
    backend.submit(recorder.finish()).unwrap();
    assert_eq!(backend.read().unwrap(), [0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0]);
    assert_eq!(backend.read().unwrap(), [9, 9, 1, 2, 9, 9, 3, 4]);
    assert_eq!(backend.read(), Err(BackendError::NothingToRead));
}

#[test]
fn a_foreign_program_is_refused_and_nothing_builds_on_that_frame() {
    const LAYOUT: Layout = &[Slot::StorageMut];
    let mut recorder = recorder();
    let mut backend = CpuBackend::new();
    let buffer = recorder.buffer(4);
    let group = recorder.group(LAYOUT, &[Binding::Storage(buffer)]);
    let program = Program::Foreign { name: "mine", layouts: &[LAYOUT] };
    recorder.dispatch(Dispatch { label: "mine", program, group, workgroups: [1, 1] });
    assert_eq!(backend.submit(recorder.finish()), Err(BackendError::UnknownProgram("mine")));
    assert_eq!(backend.submit(recorder.finish()), Err(BackendError::OutOfSequence));
}

#[test]
fn a_frame_for_a_host_is_refused() {
    let mut recorder = recorder();
    recorder.use_host_image(Size::new(1, 1));
    let refused = CpuBackend::new().submit(recorder.finish());
    assert!(matches!(refused, Err(BackendError::HostImage(_))));
}
