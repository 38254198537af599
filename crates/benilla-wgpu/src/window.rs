//! Presents frames to a window or a canvas.

use benilla_frame::{BackendError, BackendOptions, Encoding, Frame, Size};

use crate::backend::WgpuBackend;
use crate::device::{WgpuDevice, WgpuInstance};
use crate::host::{HostImages, encoding};

/// The formats that a window is drawn in, from the most wanted to the least.
const FORMATS: [wgpu::TextureFormat; 4] = [
    wgpu::TextureFormat::Bgra8Unorm,
    wgpu::TextureFormat::Rgba8Unorm,
    wgpu::TextureFormat::Bgra8UnormSrgb,
    wgpu::TextureFormat::Rgba8UnormSrgb,
];

/// The surface of a window or a canvas. For each frame, [`acquire`](Self::acquire) its next image,
/// plan the frame, and [`present`](Self::present) it.
#[derive(Debug)]
pub struct WindowSurface {
    /// The image that has been acquired and not yet presented.
    acquired: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    encoding: Encoding,
    /// The size that the surface is configured for, while that configuration is valid.
    configured: Option<Size>,
}

impl WindowSurface {
    /// Opens the surface of `window`, and a backend on an adapter that can present to it.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if none can, and any failure of the driver.
    pub async fn open(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        options: &BackendOptions,
    ) -> Result<(Self, WgpuBackend), BackendError> {
        let instance = WgpuInstance::new(options.validation).await?;
        let surface = instance.raw.create_surface(window);
        let surface = surface.map_err(|error| BackendError::NoAdapter(error.to_string()))?;
        let (gpu, adapter) = instance.open(options, Some(&surface)).await?;
        let offered = surface.get_capabilities(&adapter).formats;
        let Some(format) = FORMATS.into_iter().find(|format| offered.contains(format)) else {
            let problem = format!("the window takes no 8-bit format, only {offered:?}");
            return Err(BackendError::NoAdapter(problem));
        };
        let encoding = encoding(format)?;
        let surface = Self { acquired: None, surface, format, encoding, configured: None };
        Ok((surface, WgpuBackend::from_device(gpu, options.timings)))
    }

    /// Acquires the next image, at `size`, and returns the encoding to plan its frame with.
    /// Returns `None` while the window is empty, hidden or changing size.
    ///
    /// # Errors
    ///
    /// [`BackendError::DeviceLost`] if the device or the surface is gone, and any failure of the
    /// driver.
    pub fn acquire(
        &mut self,
        backend: &WgpuBackend,
        size: Size,
    ) -> Result<Option<Encoding>, BackendError> {
        use wgpu::CurrentSurfaceTexture::*;
        self.acquired = None;
        if size.area() == 0 {
            return Ok(None);
        }
        if self.configured != Some(size) {
            self.configure(&backend.gpu, size)?;
        }
        let errors = backend.gpu.catch_errors();
        let current = errors.finish(Ok(self.surface.get_current_texture()))?;
        if matches!(current, Suboptimal(_) | Outdated) {
            self.configured = None;
        }
        match current {
            Success(image) | Suboptimal(image) => {
                self.acquired = Some(image);
                Ok(Some(self.encoding))
            }
            Timeout | Occluded | Outdated => Ok(None),
            Lost | Validation => {
                Err(BackendError::DeviceLost("the window's surface is gone".into()))
            }
        }
    }

    /// Draws `frame` into the acquired image, and shows it at the display's next refresh.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if no image is acquired, and otherwise as
    /// [`Backend::submit`](benilla_frame::Backend::submit).
    pub fn present(
        &mut self,
        backend: &mut WgpuBackend,
        frame: &Frame,
    ) -> Result<(), BackendError> {
        let errors = backend.gpu.catch_errors();
        let presented = self.draw_and_present(backend, frame);
        errors.finish(presented)
    }

    fn draw_and_present(
        &mut self,
        backend: &mut WgpuBackend,
        frame: &Frame,
    ) -> Result<(), BackendError> {
        let Some(image) = &self.acquired else {
            return Err(BackendError::HostImage("no image of the window is acquired".into()));
        };
        let view = image.texture.create_view(&Default::default());
        backend.submit_with(frame, Some(&mut HostImages::new(&view, self.format)?))?;
        if let Some(image) = self.acquired.take() {
            backend.gpu.queue.present(image);
        }
        Ok(())
    }

    fn configure(&mut self, gpu: &WgpuDevice, size: Size) -> Result<(), BackendError> {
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
        self.configured = None;
        let errors = gpu.catch_errors();
        self.surface.configure(&gpu.device, &configuration);
        self.configured = Some(errors.finish(Ok(size))?);
        Ok(())
    }
}
