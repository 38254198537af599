//! Draws scenes through wgpu: on a device of its own, into a host's [`Target`], or in a [`Window`].

use benilla_frame::HostUse;
use benilla_wgpu::{HostImages, WindowSurface};
pub use benilla_wgpu::{WgpuBackend, World, wgpu};

use crate::{BackendError, BackendOptions, Error, Glow, Renderer, Scene, View};

/// A host's encoder and texture, for one frame to fill.
///
/// The host submits the encoder, and submits those of one renderer in the order that they were
/// drawn into. If it drops one instead, the next frame uploads the scene again.
///
/// ```no_run
/// use benilla::wgpu::{Target, WgpuBackend};
/// # fn frame(renderer: &mut benilla::Renderer<WgpuBackend>, scene: &benilla::Scene,
/// #     view: &benilla::View, texture: &benilla::wgpu::wgpu::TextureView) -> Result<(), benilla::Error> {
/// # let (device, queue) = renderer.backend().device();
/// # let (device, queue) = (device.clone(), queue.clone());
/// let mut encoder = device.create_command_encoder(&Default::default());
/// Target::new(&mut encoder, texture).draw(renderer, scene, view)?;
/// queue.submit([encoder.finish()]);
/// # Ok(()) }
/// ```
pub struct Target<'a> {
    encoder: &'a mut wgpu::CommandEncoder,
    view: &'a wgpu::TextureView,
    format: wgpu::TextureFormat,
}

impl<'a> Target<'a> {
    /// Takes a view of a texture's first level. The texture needs `RENDER_ATTACHMENT` usage, one
    /// sample, and an RGBA or BGRA format: UNORM, sRGB or float.
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, view: &'a wgpu::TextureView) -> Self {
        Self { encoder, view, format: view.texture().format() }
    }

    /// Gives the view's format where that is not its texture's, since wgpu does not tell.
    #[must_use]
    pub fn viewed_as(self, format: wgpu::TextureFormat) -> Self {
        Self { format, ..self }
    }

    /// Records a frame of `scene` into the encoder.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if the texture is not as [`new`](Self::new) asks, or not of the
    /// view's size. Otherwise as [`Renderer::render`].
    pub fn draw(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        scene: &Scene,
        view: &View,
    ) -> Result<(), Error> {
        self.draw_with(renderer, scene, view, |_| {})
    }

    /// Records a frame, in the middle of which `geometry` draws the host's own things.
    ///
    /// # Errors
    ///
    /// As [`draw`](Self::draw).
    pub fn draw_with(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        scene: &Scene,
        view: &View,
        mut geometry: impl FnMut(&mut World),
    ) -> Result<(), Error> {
        let mut host = HostImages::new(self.view, self.format)?.with_geometry(&mut geometry);
        // Checked before planning, since a frame that fails later costs a whole upload.
        HostUse { target: Some(view.size), image: None }.check(host.sizes())?;
        retry_after_dropped_encoder(|| {
            renderer.draw_with(scene, view, host.encoding(), |backend, frame| {
                backend.record(frame, self.encoder, &mut host)
            })
        })
    }

    /// Records the glow pass alone. `source` is another texture of the target's size, with
    /// `TEXTURE_BINDING` usage, that holds gamma values as bytes or floats. An sRGB one must list
    /// its UNORM format in `view_formats`.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if either texture does not suit, and any failure of the device.
    pub fn glow(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        source: &wgpu::Texture,
        glow: Glow,
    ) -> Result<(), Error> {
        let mut host = HostImages::new(self.view, self.format)?;
        renderer.backend().set_source(&mut host, source)?;
        let size = host.size();
        HostUse { target: Some(size), image: Some(size) }.check(host.sizes())?;
        retry_after_dropped_encoder(|| {
            renderer.glow_with(size, glow, host.encoding(), |backend, frame| {
                backend.record(frame, self.encoder, &mut host)
            })
        })
    }
}

/// A renderer with a device of its own, and the surface of a window or a canvas.
#[derive(Debug)]
pub struct Window {
    surface: WindowSurface,
    renderer: Renderer<WgpuBackend>,
}

impl Window {
    /// Opens an adapter that can present to `window`, such as an `Arc` of winit's, and waits for it.
    ///
    /// # Errors
    ///
    /// As [`open_async`](Self::open_async).
    #[cfg(not(target_family = "wasm"))]
    pub fn open(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        options: &BackendOptions,
    ) -> Result<Self, BackendError> {
        pollster::block_on(Self::open_async(window, options))
    }

    /// Opens an adapter that can present to `window`, which in a browser is a canvas.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if none can, and any failure of the driver.
    pub async fn open_async(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        options: &BackendOptions,
    ) -> Result<Self, BackendError> {
        let (surface, backend) = WindowSurface::open(window, options).await?;
        Ok(Self { surface, renderer: Renderer::new(backend) })
    }

    /// The window's renderer, for screenshots and statistics.
    pub fn renderer(&mut self) -> &mut Renderer<WgpuBackend> {
        &mut self.renderer
    }

    /// Draws a frame and shows it at the display's next refresh. The view's size is the window's.
    /// Returns false, having drawn nothing, while the window is empty, hidden or changing size.
    ///
    /// # Errors
    ///
    /// [`BackendError::DeviceLost`] if the device or the window's surface is gone: drop this and
    /// open another. Otherwise as [`Renderer::render`].
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<bool, Error> {
        let Some(encoding) = self.surface.acquire(self.renderer.backend(), view.size)? else {
            return Ok(false);
        };
        retry_after_dropped_encoder(|| {
            self.renderer.submit_with(scene, view, encoding, |backend, frame| {
                self.surface.present(backend, frame)
            })
        })?;
        Ok(true)
    }
}

/// A dropped encoder breaks the sequence of frames. The failure makes the renderer start a new
/// sequence, so a second try succeeds.
fn retry_after_dropped_encoder(mut draw: impl FnMut() -> Result<(), Error>) -> Result<(), Error> {
    match draw() {
        Err(Error::Backend(BackendError::OutOfSequence)) => draw(),
        drawn => drawn,
    }
}
