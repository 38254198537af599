//! A safe wrapper may report any limits. The device must still be given only what it can take.

use benilla::low_level::{Format, Frame, ImageDesc, Recorder, Size, Usage};
use benilla::math::grid::ChunkId;
use benilla::{
    Adapter, Backend, BackendError, BlockAlpha, BlockFormat, Camera, Chunk, Error, Layer, Limits,
    PassTime, Renderer, Scene, Texture, View, VulkanBackend, Weights,
};
use benilla_shaders::Programs;

use crate::hosts::ash_host;
use crate::{assert_valid, backends, scenes};

/// A backend that reports limits of its own choice.
struct Misreporting {
    inner: Box<dyn Backend>,
    adapter: Adapter,
}

impl Misreporting {
    fn new(inner: Box<dyn Backend>, limits: Limits) -> Self {
        let adapter = Adapter { limits, ..inner.adapter().clone() };
        Self { inner, adapter }
    }
}

impl Backend for Misreporting {
    fn adapter(&self) -> &Adapter {
        &self.adapter
    }
    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        self.inner.submit(frame)
    }
    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        self.inner.read()
    }
    fn wait(&mut self) -> Result<(), BackendError> {
        self.inner.wait()
    }
    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.inner.timings()
    }
    fn messages(&mut self) -> Vec<String> {
        self.inner.messages()
    }
}

/// Submits the first frame of a new sequence, and returns the limit that it was refused for.
fn refusal(backend: &mut dyn Backend, record: impl FnOnce(&mut Recorder)) -> u64 {
    // SAFETY: the callers only make resources, which breaks no rule of frames.
    let mut recorder = unsafe { Recorder::unchecked() };
    record(&mut recorder);
    match backend.submit(recorder.finish()) {
        Err(BackendError::Limit { limit, .. }) => limit,
        other => panic!("the frame was not refused for its size: {other:?}"),
    }
}

#[test]
fn a_frame_past_the_devices_own_limits_is_refused_and_the_backend_goes_on() {
    let (scene, _) = scenes::glade();
    for backend in backends(&Programs::default()) {
        let Limits { image_side, buffer_bytes, .. } = backend.adapter().limits;
        let boundless =
            Limits { image_side: u32::MAX, buffer_bytes: u64::MAX, ..backend.adapter().limits };
        let mut backend = Misreporting::new(backend, boundless);

        let too_long = (buffer_bytes + 1).next_multiple_of(4);
        assert_eq!(refusal(&mut backend, |recorder| _ = recorder.buffer(too_long)), buffer_bytes);
        for size in [Size::new(image_side + 1, 1), Size::new(1, image_side + 1)] {
            let desc = ImageDesc { size, levels: 1, format: Format::Rgba8, usage: Usage::Target };
            let limit = refusal(&mut backend, |recorder| _ = recorder.image(desc));
            assert_eq!(limit, u64::from(image_side));
        }

        let mut renderer = Renderer::new(backend);
        renderer.render(&scene, &scenes::view(16, 9)).unwrap();
        assert_valid(renderer.backend_mut());
    }
}

#[test]
fn limits_too_small_for_any_frame_are_an_error() {
    let (scene, _) = scenes::glade();
    for backend in backends(&Programs::default()) {
        let mut backend: Box<dyn Backend> = backend;
        for buffer_bytes in [0, 3, 256, 1023] {
            let limits = Limits {
                image_side: 8192,
                buffer_bytes,
                block_compression: false,
                ..backend.adapter().limits
            };
            let mut renderer = Renderer::new(Misreporting::new(backend, limits));
            let drawn = renderer.render(&scene, &scenes::view(1, 1));
            assert!(matches!(drawn, Err(Error::Limit { .. })), "{buffer_bytes}: {drawn:?}");
            assert_valid(renderer.backend_mut());
            backend = renderer.into_backend().inner;
        }
    }
}

#[test]
fn a_hosts_vulkan_device_is_not_assumed_to_have_block_compression() {
    let host = ash_host::Host::new().unwrap();
    // SAFETY: the backend is dropped before the host, and there is one thread.
    let mut backend = unsafe { VulkanBackend::on_device(host.lend()) }.unwrap();
    let size = Size::new(4, 4);
    let format = Format::Compressed(BlockFormat::Bc1);
    let desc = ImageDesc { size, levels: 1, format, usage: Usage::Sampled };
    assert_eq!(refusal(&mut backend, |recorder| _ = recorder.image(desc)), 0);

    let block = vec![0x00, 0xF8, 0x1F, 0x00, 0x1B, 0xE4, 0x1B, 0xE4];
    let blocks =
        Texture::from_blocks(size, BlockFormat::Bc1, vec![block], BlockAlpha::Stored).unwrap();
    let decoded = Texture::with_levels(size, blocks.levels().to_vec()).unwrap();
    let mut renderer = Renderer::new(backend);
    let pictures = [blocks, decoded, Texture::solid([0; 4])].map(|texture| {
        let mut scene = Scene::new();
        let layers = vec![Layer::new(texture, Weights::Full)];
        let chunk = Chunk { layers, ..Chunk::flat(0.0) };
        scene.set_chunk(ChunkId::new(512, 512).unwrap(), chunk).unwrap();
        let camera = Camera::top_down([-16.0, -16.0, 100.0].into(), 8.0);
        renderer.render(&scene, &View::new(camera, Size::new(32, 32))).unwrap()
    });
    assert!(pictures[0] == pictures[1] && pictures[0] != pictures[2]);
    assert_eq!(*host.messages.lock().unwrap(), [""; 0]);
}
