//! The textures and the geometry that a host brings to a frame.

use benilla_frame::{BackendError, Encoding, Format, HostUse, Size};

use crate::device::WgpuDevice;
use crate::formats::{size_of_view, texture_format};
use crate::render_pass::{PassViews, begin_render_pass};

/// The half-drawn frame to which a host adds its own geometry. The opaque things and the sky are
/// drawn; water, other translucents and glow are still to come.
///
/// Both attachments have the view's number of samples, and so must the host's pipelines.
pub struct World<'a> {
    /// The encoder that the frame is being recorded into.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The colour attachment: gamma values, in [`World::COLOR`].
    pub color: &'a wgpu::TextureView,
    /// The depth attachment: reverse Z, in [`World::DEPTH`]. A clone can be sampled, copied or
    /// tested against after the frame too, until the next one.
    pub depth: &'a wgpu::TextureView,
}

impl World<'_> {
    /// The format of [`color`](Self::color).
    pub const COLOR: wgpu::TextureFormat = texture_format(Format::Rgba8);
    /// The format of [`depth`](Self::depth).
    pub const DEPTH: wgpu::TextureFormat = texture_format(Format::Depth32);

    /// Begins a render pass that draws over the colour and the depth.
    pub fn render_pass(&mut self) -> wgpu::RenderPass<'_> {
        let views = PassViews { color: self.color, depth: Some(self.depth), resolve: None };
        begin_render_pass(self.encoder, "host", views, None, None)
    }
}

/// A host's target texture for a frame, and optionally a source texture and its own geometry.
pub struct HostImages<'a> {
    pub(crate) target: &'a wgpu::TextureView,
    pub(crate) format: wgpu::TextureFormat,
    encoding: Encoding,
    pub(crate) source: Option<wgpu::TextureView>,
    pub(crate) geometry: Option<&'a mut dyn FnMut(&mut World)>,
}

impl<'a> HostImages<'a> {
    /// Takes a view, in `format`, of the first level of the texture that the frame is to fill.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] unless the texture has `RENDER_ATTACHMENT` usage and one sample,
    /// and the format is RGBA or BGRA: UNORM, sRGB or float.
    pub fn new(
        target: &'a wgpu::TextureView,
        format: wgpu::TextureFormat,
    ) -> Result<Self, BackendError> {
        check_texture(target.texture(), "target", wgpu::TextureUsages::RENDER_ATTACHMENT)?;
        Ok(Self { target, format, encoding: encoding(format)?, source: None, geometry: None })
    }

    /// Has `draw` add the host's own geometry in the middle of the frame.
    #[must_use]
    pub fn with_geometry(self, draw: &'a mut dyn FnMut(&mut World)) -> Self {
        Self { geometry: Some(draw), ..self }
    }

    /// The encoding that a frame for this target must be planned with.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The size of the target.
    pub fn size(&self) -> Size {
        size_of_view(self.target)
    }

    /// The sizes of the target and the source, for [`HostUse::check`].
    pub fn sizes(&self) -> HostUse {
        HostUse { target: Some(self.size()), image: self.source.as_ref().map(size_of_view) }
    }

    pub(crate) fn set_source(
        &mut self,
        gpu: &WgpuDevice,
        source: &wgpu::Texture,
    ) -> Result<(), BackendError> {
        if source == self.target.texture() {
            return Err(BackendError::HostImage("the source is the target".into()));
        }
        check_texture(source, "source", wgpu::TextureUsages::TEXTURE_BINDING)?;
        let format = source.format().remove_srgb_suffix();
        if !matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. })) {
            let problem = "the source holds neither UNORM nor float colours";
            return Err(BackendError::HostImage(problem.into()));
        }
        let errors = gpu.catch_errors();
        let view = source.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        });
        errors.finish(Ok(())).map_err(|error| match error {
            BackendError::Driver(problem) => BackendError::HostImage(problem),
            other => other,
        })?;
        self.source = Some(view);
        Ok(())
    }
}

/// The encoding that a target of this format takes.
pub(crate) fn encoding(format: wgpu::TextureFormat) -> Result<Encoding, BackendError> {
    use wgpu::TextureFormat::*;
    match format {
        Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | Rgba16Unorm => Ok(Encoding::Gamma),
        Rgba8UnormSrgb | Bgra8UnormSrgb | Rg11b10Ufloat | Rgba16Float | Rgba32Float => {
            Ok(Encoding::Linear)
        }
        other => Err(BackendError::HostImage(format!("a target cannot be {other:?}"))),
    }
}

fn check_texture(
    texture: &wgpu::Texture,
    role: &str,
    usage: wgpu::TextureUsages,
) -> Result<(), BackendError> {
    if !texture.usage().contains(usage) {
        return Err(BackendError::HostImage(format!("the {role} lacks {usage:?}")));
    }
    if texture.sample_count() != 1 || texture.dimension() != wgpu::TextureDimension::D2 {
        let problem = format!("the {role} is not two-dimensional with one sample");
        return Err(BackendError::HostImage(problem));
    }
    Ok(())
}
