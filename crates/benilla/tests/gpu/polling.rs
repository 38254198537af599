//! The calls that never wait, which are all that a browser has.

use benilla::wgpu::WgpuBackend;
use benilla::{Backend, BackendError, CpuBackend, Error, Picture, Renderer};
use benilla_shaders::Programs;

use crate::{assert_valid, backends, options, scenes};

fn poll(renderer: &mut Renderer<impl Backend>) -> Picture {
    loop {
        if let Some(picture) = renderer.try_read().unwrap() {
            return picture;
        }
        std::thread::yield_now();
    }
}

#[test]
fn polled_pictures_are_the_awaited_ones_in_order() {
    let (scene, _) = scenes::glade();
    // More than the frames in flight, so that Vulkan's fences are used again.
    let views = [16, 24, 32, 40, 48].map(|width| scenes::view(width, 9));
    let mut all = Vec::from(backends(&Programs::default()));
    all.push(Box::new(CpuBackend::new()));
    for backend in all {
        let mut renderer = Renderer::new(backend);
        let expected = views.each_ref().map(|view| renderer.render(&scene, view).unwrap());
        for view in &views {
            renderer.submit(&scene, view).unwrap();
        }
        for picture in expected {
            assert!(poll(&mut renderer) == picture, "on {}", renderer.backend().adapter().backend);
        }
        assert!(matches!(renderer.try_read(), Err(Error::Backend(BackendError::NothingToRead))));
        assert_valid(renderer.backend_mut());
    }
}

#[test]
fn a_new_renderer_does_not_get_the_pictures_of_the_last() {
    let (scene, _) = scenes::glade();
    let backend = pollster::block_on(WgpuBackend::with_options_async(&options())).unwrap();
    let mut first = Renderer::new(backend);
    let expected = first.render(&scene, &scenes::view(16, 9)).unwrap();
    first.submit(&scene, &scenes::view(32, 18)).unwrap();

    let mut second = Renderer::new(first.into_backend());
    second.submit(&scene, &scenes::view(16, 9)).unwrap();
    assert!(poll(&mut second) == expected);
    assert_valid(second.backend_mut());
}

/// A browser's backend, as far as readbacks go: each is ready at the second call of `try_read`.
struct NeverWaits {
    inner: CpuBackend,
    is_ready: bool,
}

impl Backend for NeverWaits {
    fn adapter(&self) -> &benilla::Adapter {
        self.inner.adapter()
    }
    fn submit(&mut self, frame: &benilla::low_level::Frame) -> Result<(), BackendError> {
        self.inner.submit(frame)
    }
    fn try_read(&mut self) -> Result<Option<Vec<u8>>, BackendError> {
        self.is_ready = !self.is_ready;
        if self.is_ready { Ok(None) } else { self.inner.try_read() }
    }
    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        Err(BackendError::WouldBlock)
    }
    fn wait(&mut self) -> Result<(), BackendError> {
        Err(BackendError::WouldBlock)
    }
    fn timings(&mut self) -> Result<Vec<benilla::PassTime>, BackendError> {
        Err(BackendError::WouldBlock)
    }
    fn messages(&mut self) -> Vec<String> {
        Vec::new()
    }
}

#[test]
fn a_picture_that_cannot_be_awaited_can_still_be_polled() {
    let (scene, _) = scenes::glade();
    let view = scenes::view(16, 9);
    let mut renderer = Renderer::new(NeverWaits { inner: CpuBackend::new(), is_ready: false });
    let refused = renderer.render(&scene, &view);
    assert!(matches!(refused, Err(Error::Backend(BackendError::WouldBlock))));
    assert!(renderer.try_read().unwrap().is_none());
    let expected = Renderer::new(CpuBackend::new()).render(&scene, &view).unwrap();
    assert!(renderer.try_read().unwrap() == Some(expected));
}
