//! The images and the geometry that a host brings to a frame.

use ash::vk;
use benilla_frame::{BackendError, Encoding, Format, HostUse, Size};

use crate::barriers::Barriers;
use crate::device::Commands;
use crate::memory::{DeviceImage, image_format};
use crate::rendering::{RenderingViews, rendering};

/// A host's image for a frame to fill. What it held before is discarded.
#[derive(Clone, Copy, Debug)]
pub struct TargetImage {
    /// A two-dimensional image with one sample and one level, made with `COLOR_ATTACHMENT` usage.
    pub image: vk::Image,
    /// A view of the image.
    pub view: vk::ImageView,
    /// The view's format.
    pub format: vk::Format,
    /// The image's size in pixels.
    pub size: Size,
    /// The layout to leave the image in, such as `PRESENT_SRC_KHR`.
    pub final_layout: vk::ImageLayout,
}

/// A host's image to apply glow to, of the target's size.
#[derive(Clone, Copy, Debug)]
pub struct SourceImage {
    /// A two-dimensional view, with one sample, of an image with `SAMPLED` usage that is in
    /// `SHADER_READ_ONLY_OPTIMAL` and is not the target.
    pub view: vk::ImageView,
    /// The view's format: UNORM or float, holding gamma values. View an sRGB image as UNORM.
    pub format: vk::Format,
}

/// The half-drawn frame to which a host adds its own geometry. The opaque things and the sky are
/// drawn; water, other translucents and glow are still to come.
///
/// The host leaves both images in the layouts that it finds them in. They can also be sampled and
/// copied from. They have the view's number of samples, and so must the host's pipelines.
pub struct World<'a> {
    commands: Commands<'a>,
    /// Gamma values, in [`World::COLOR`] and `COLOR_ATTACHMENT_OPTIMAL`.
    pub color: WorldImage,
    /// Reverse-Z depth, in [`World::DEPTH`] and `DEPTH_STENCIL_ATTACHMENT_OPTIMAL`. It is in that
    /// layout after the frame too, and can be used in the same host frame until the next call.
    pub depth: WorldImage,
    /// The size of both images.
    pub size: Size,
}

/// One of the images of a [`World`].
#[derive(Clone, Copy, Debug)]
pub struct WorldImage {
    /// The Vulkan image.
    pub image: vk::Image,
    /// A view of the whole image.
    pub view: vk::ImageView,
}

impl<'a> World<'a> {
    /// The format of [`color`](Self::color).
    pub const COLOR: vk::Format = image_format(Format::Rgba8);
    /// The format of [`depth`](Self::depth).
    pub const DEPTH: vk::Format = image_format(Format::Depth32);

    pub(crate) fn new(commands: Commands<'a>, color: &DeviceImage, depth: &DeviceImage) -> Self {
        let handles = |image: &DeviceImage| WorldImage { image: image.raw(), view: image.view() };
        Self { commands, color: handles(color), depth: handles(depth), size: color.desc.size }
    }

    /// Runs `draw` inside a dynamic rendering over both images. The scissor is set, and so is a
    /// viewport of negative height, so that clip space has y up.
    pub fn rendering(&mut self, draw: impl FnOnce()) {
        let views =
            RenderingViews { color: self.color.view, depth: Some(self.depth.view), resolve: None };
        rendering(self.commands, views, self.size, None, draw);
        Barriers::default().step(self.commands);
    }
}

/// A host's target image for a frame, and optionally a source image and its own geometry.
pub struct HostImages<'a> {
    pub(crate) target: TargetImage,
    encoding: Encoding,
    pub(crate) source: Option<vk::ImageView>,
    pub(crate) geometry: Option<&'a mut dyn FnMut(&mut World)>,
}

impl<'a> HostImages<'a> {
    /// Takes the image that the frame is to fill.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] unless its format is RGBA or BGRA: UNORM, sRGB or float.
    pub fn new(target: TargetImage) -> Result<Self, BackendError> {
        Ok(Self { target, encoding: encoding(target.format)?, source: None, geometry: None })
    }

    /// Adds the image that a frame reads as its host image: the source of glow.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] unless its format is RGBA or BGRA: UNORM or float.
    pub fn with_source(self, source: SourceImage) -> Result<Self, BackendError> {
        if !UNORM.contains(&source.format) && !FLOAT.contains(&source.format) {
            return Err(wrong_format("source", source.format));
        }
        Ok(Self { source: Some(source.view), ..self })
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

    /// The sizes of the target and the source, for [`HostUse::check`].
    pub fn sizes(&self) -> HostUse {
        HostUse { target: Some(self.target.size), image: self.source.map(|_| self.target.size) }
    }
}

const UNORM: &[vk::Format] = &[
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A8B8G8R8_UNORM_PACK32,
    vk::Format::A2B10G10R10_UNORM_PACK32,
    vk::Format::A2R10G10B10_UNORM_PACK32,
    vk::Format::R16G16B16A16_UNORM,
];
const SRGB: &[vk::Format] =
    &[vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB, vk::Format::A8B8G8R8_SRGB_PACK32];
const FLOAT: &[vk::Format] = &[
    vk::Format::B10G11R11_UFLOAT_PACK32,
    vk::Format::R16G16B16A16_SFLOAT,
    vk::Format::R32G32B32A32_SFLOAT,
];

pub(crate) fn encoding(format: vk::Format) -> Result<Encoding, BackendError> {
    if UNORM.contains(&format) {
        Ok(Encoding::Gamma)
    } else if SRGB.contains(&format) || FLOAT.contains(&format) {
        Ok(Encoding::Linear)
    } else {
        Err(wrong_format("target", format))
    }
}

fn wrong_format(role: &str, format: vk::Format) -> BackendError {
    BackendError::HostImage(format!("a {role} cannot be {format:?}"))
}
