//! Presenting to a window.

use benilla_frame::{BackendError, BackendOptions, Size};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Error, View};

use crate::device::Instance;
use crate::{Target, WgpuBackend};

/// A renderer with a device of its own, and the surface of a window.
#[derive(Debug)]
pub struct Window {
    renderer: Renderer<WgpuBackend>,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    /// The size that the surface is set up for, while that is still good.
    configured: Option<Size>,
}

impl Window {
    /// Opens an adapter that can present to `window`, such as an `Arc` of winit's.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if none can, and any failure of the driver.
    pub fn open(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        options: &BackendOptions,
    ) -> Result<Self, BackendError> {
        use wgpu::TextureFormat::*;
        let instance = Instance::new(options.validation);
        let surface = instance.raw.create_surface(window);
        let surface = surface.map_err(|error| BackendError::NoAdapter(error.to_string()))?;
        let (gpu, adapter) = instance.open(options, Some(&surface))?;
        let offered = surface.get_capabilities(&adapter).formats;
        let mut formats = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb].into_iter();
        let format = formats.find(|format| offered.contains(format)).ok_or_else(|| {
            BackendError::NoAdapter(format!("the window takes no 8-bit format, only {offered:?}"))
        })?;
        let renderer = Renderer::new(WgpuBackend::on(gpu, options.timings));
        Ok(Self { renderer, surface, format, configured: None })
    }

    /// The renderer, for screenshots and statistics.
    pub fn renderer(&mut self) -> &mut Renderer<WgpuBackend> {
        &mut self.renderer
    }

    /// Draws a frame and shows it at the display's next refresh. The view's size is the window's.
    /// Returns false, having drawn nothing, while the window is empty, hidden or changing size.
    ///
    /// # Errors
    ///
    /// [`BackendError::DeviceLost`] if the device or the window's surface is gone: drop this and
    /// [open](Self::open) another. Otherwise as [`Renderer::render`].
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<bool, Error> {
        let Some(texture) = self.acquire(view.size)? else { return Ok(false) };
        let gpu = &self.renderer.backend().gpu;
        let watch = gpu.watch();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let target = texture.texture.create_view(&Default::default());
        let drawn = Target::new(&mut encoder, &target).draw(&mut self.renderer, scene, view);
        let gpu = &self.renderer.backend().gpu;
        let mut shown = Ok(());
        if drawn.is_ok() {
            shown = gpu.submit(encoder).map(|_| gpu.queue.present(texture));
        }
        watch.finish(shown)?;
        drawn.map(|()| true)
    }

    fn acquire(&mut self, size: Size) -> Result<Option<wgpu::SurfaceTexture>, BackendError> {
        use wgpu::CurrentSurfaceTexture::*;
        if size.area() == 0 {
            return Ok(None);
        }
        let gpu = &self.renderer.backend().gpu;
        if self.configured != Some(size) {
            self.configured = None;
            let watch = gpu.watch();
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.format,
                color_space: wgpu::SurfaceColorSpace::Auto,
                width: size.width,
                height: size.height,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            };
            self.surface.configure(&gpu.device, &configuration);
            self.configured = Some(watch.finish(Ok(size))?);
        }
        let watch = gpu.watch();
        let current = watch.finish(Ok(self.surface.get_current_texture()))?;
        if matches!(current, Suboptimal(_) | Outdated) {
            self.configured = None;
        }
        match current {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded | Outdated => Ok(None),
            Lost | Validation => {
                Err(BackendError::DeviceLost("the window's surface is gone".into()))
            }
        }
    }
}
