//! Drawing inside a host's own wgpu program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use benilla_frame::{BackendError, Encoding};
use benilla_frame::{Format, Frame, HostUse};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Error, Glow, View};

use crate::WgpuBackend;
use crate::replay::{HostImages, begin_pass, size_of_view};
use crate::resources::texture_format;

/// A host's encoder and texture, for one frame to fill.
///
/// The host submits the encoder, and submits those of one renderer in the order that they were
/// drawn into. If it drops one instead, the next frame uploads the scene again.
pub struct Target<'a> {
    encoder: &'a mut wgpu::CommandEncoder,
    view: &'a wgpu::TextureView,
    format: wgpu::TextureFormat,
}

/// The world as it stands when a host may add to it: the opaque things and the sky are drawn,
/// and water, other translucents and glow are still to come.
pub struct World<'a> {
    /// The target's encoder.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// Gamma values, in [`World::COLOR`].
    pub color: &'a wgpu::TextureView,
    /// Reverse-Z depth, in [`World::DEPTH`]. A clone can be sampled, copied or tested against
    /// after the frame too, until the next one.
    pub depth: &'a wgpu::TextureView,
}

impl World<'_> {
    /// The format of [`color`](Self::color).
    pub const COLOR: wgpu::TextureFormat = texture_format(Format::Rgba8);
    /// The format of [`depth`](Self::depth).
    pub const DEPTH: wgpu::TextureFormat = texture_format(Format::Depth32);

    /// A pass that draws over both.
    pub fn render_pass(&mut self) -> wgpu::RenderPass<'_> {
        begin_pass(self.encoder, "host", self.color, Some(self.depth), None, None)
    }
}

impl<'a> Target<'a> {
    /// Aims at a view of a texture's first level. The texture needs `RENDER_ATTACHMENT` usage, one
    /// sample, and an RGBA or BGRA format: UNORM, sRGB or float.
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, view: &'a wgpu::TextureView) -> Self {
        Self { encoder, view, format: view.texture().format() }
    }

    /// Gives the view's format where that is not its texture's, since wgpu does not tell.
    #[must_use]
    pub fn viewed_as(self, format: wgpu::TextureFormat) -> Self {
        Self { format, ..self }
    }

    /// Records a frame. The view's size must be the target's.
    pub fn draw(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        scene: &Scene,
        view: &View,
    ) -> Result<(), Error> {
        self.draw_with(renderer, scene, view, |_| {})
    }

    /// Records a frame, in which `geometry` draws the host's own things.
    pub fn draw_with(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        scene: &Scene,
        view: &View,
        mut geometry: impl FnMut(&mut World),
    ) -> Result<(), Error> {
        let encoding = self.encoding()?;
        let mut geometry = |encoder: &mut _, color: &_, depth: &_| {
            geometry(&mut World { encoder, color, depth });
        };
        let target = Some((self.view, self.format));
        let mut host = HostImages { target, source: None, geometry: Some(&mut geometry) };
        HostUse { target: Some(view.size), image: None }.check(host.sizes())?;
        resuming(|| {
            renderer.draw_with(scene, view, encoding, |backend, frame| {
                backend.record_for_host(frame, self.encoder, &mut host)
            })
        })
    }

    /// Records glow alone. `source` is another texture of the target's size, with
    /// `TEXTURE_BINDING` usage, that holds gamma values as bytes or floats. An sRGB one must list
    /// its UNORM format in `view_formats`.
    pub fn glow(
        self,
        renderer: &mut Renderer<WgpuBackend>,
        source: &wgpu::Texture,
        glow: Glow,
    ) -> Result<(), Error> {
        let encoding = self.encoding()?;
        require(source != self.view.texture(), "the source is the target")?;
        let source = renderer.backend().source_view(source)?;
        let (size, target) = (size_of_view(self.view), Some((self.view, self.format)));
        let mut host = HostImages { target, source: Some(&source), geometry: None };
        HostUse { target: Some(size), image: Some(size) }.check(host.sizes())?;
        resuming(|| {
            renderer.glow_with(size, glow, encoding, |backend, frame| {
                backend.record_for_host(frame, self.encoder, &mut host)
            })
        })
    }

    fn encoding(&self) -> Result<Encoding, BackendError> {
        use wgpu::TextureFormat::*;
        check_texture(self.view.texture(), "target", wgpu::TextureUsages::RENDER_ATTACHMENT)?;
        match self.format {
            Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | Rgba16Unorm => Ok(Encoding::Gamma),
            Rgba8UnormSrgb | Bgra8UnormSrgb | Rg11b10Ufloat | Rgba16Float | Rgba32Float => {
                Ok(Encoding::Linear)
            }
            other => Err(BackendError::HostImage(format!("a target cannot be {other:?}"))),
        }
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), BackendError> {
    if holds { Ok(()) } else { Err(BackendError::HostImage(otherwise.into())) }
}

fn check_texture(
    texture: &wgpu::Texture,
    role: &str,
    usage: wgpu::TextureUsages,
) -> Result<(), BackendError> {
    let fault = if !texture.usage().contains(usage) {
        format!("the {role} lacks {usage:?}")
    } else if texture.sample_count() != 1 || texture.dimension() != wgpu::TextureDimension::D2 {
        format!("the {role} is not two-dimensional with one sample")
    } else {
        return Ok(());
    };
    Err(BackendError::HostImage(fault))
}

/// Tries again if a dropped encoder has broken the sequence, which the failure itself restarts.
fn resuming(mut draw: impl FnMut() -> Result<(), Error>) -> Result<(), Error> {
    match draw() {
        Err(Error::Backend(BackendError::OutOfSequence)) => draw(),
        drawn => drawn,
    }
}

impl WgpuBackend {
    fn source_view(&self, source: &wgpu::Texture) -> Result<wgpu::TextureView, BackendError> {
        check_texture(source, "source", wgpu::TextureUsages::TEXTURE_BINDING)?;
        let format = source.format().remove_srgb_suffix();
        let floats =
            matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
        require(floats, "the source holds neither UNORM nor float colours")?;
        let watch = self.gpu.watch();
        let view = source.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        });
        watch.finish(Ok(view)).map_err(|error| match error {
            BackendError::Driver(why) => BackendError::HostImage(why),
            other => other,
        })
    }

    fn record_for_host(
        &mut self,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: &mut HostImages,
    ) -> Result<(), BackendError> {
        let watch = self.gpu.watch();
        let recorded = self.record(frame, encoder, host);
        watch.finish(recorded)?;
        let receipt = Receipt(Some(self.abandoned.clone()));
        encoder.on_submitted_work_done(move || receipt.sign());
        self.cursor.finish(frame);
        Ok(())
    }
}

/// Travels with a host's encoder, and raises its flag if that is dropped without having run.
struct Receipt(Option<Arc<AtomicBool>>);

impl Receipt {
    fn sign(mut self) {
        self.0 = None;
    }
}

impl Drop for Receipt {
    fn drop(&mut self) {
        if let Some(abandoned) = &self.0 {
            abandoned.store(true, Ordering::Relaxed);
        }
    }
}
