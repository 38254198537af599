//! Drawing inside a host's own Vulkan program.

use std::sync::Arc;

use ash::vk;
use benilla_frame::{BackendError, BackendOptions, Encoding, Size};
use benilla_frame::{Format, Frame, HostUse};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Error, Glow, View};

use crate::VulkanBackend;
use crate::barriers::Barriers;
use crate::device::{Commands, Device};
use crate::instance::{Found, Instance};
use crate::memory::{Image, image_format};
use crate::pending::Clock;
use crate::replay::{HostImages, TargetImage, rendering};

/// A host's Vulkan objects, none of which the backend ever destroys.
#[derive(Clone, Copy)]
pub struct HostDevice<'a> {
    /// Made for Vulkan 1.3 or later.
    pub instance: &'a ash::Instance,
    /// The adapter that the device was opened on.
    pub physical_device: vk::PhysicalDevice,
    /// Opened with the `dynamicRendering` feature.
    pub device: &'a ash::Device,
    /// Whether it was opened with `samplerAnisotropy` too. Without, filtering is trilinear.
    pub anisotropy: bool,
    /// The queue's family, which does graphics and compute.
    pub queue_family: u32,
    /// The queue that all of the backend's commands are submitted to.
    pub queue: vk::Queue,
    /// By the time that the host records frame n, its frames up to n less this many are done.
    pub frames_in_flight: u32,
}

impl VulkanBackend {
    /// Works on a host's device. Compressed textures are decoded as they are uploaded, unless you
    /// use [`on_device_with_features`](Self::on_device_with_features).
    ///
    /// # Safety
    ///
    /// - The objects are as [`HostDevice`] describes them, and outlive the backend.
    /// - No other thread uses the queue during a [`Backend`](benilla_frame::Backend) method, or
    ///   while the backend is dropped. [`Target`] never touches it.
    pub unsafe fn on_device(host: HostDevice) -> Result<Self, BackendError> {
        // SAFETY: the caller's promise, and no feature is claimed.
        unsafe { Self::on_device_with_features(host, &vk::PhysicalDeviceFeatures::default()) }
    }

    /// Works on a host's device that was opened with the `enabled` features. With
    /// `textureCompressionBC`, compressed textures stay so on the device.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if the device lacks something that the backend needs, and any
    /// failure of the driver.
    ///
    /// # Safety
    ///
    /// As for [`on_device`](Self::on_device), and the device was opened with those features.
    pub unsafe fn on_device_with_features(
        host: HostDevice,
        enabled: &vk::PhysicalDeviceFeatures,
    ) -> Result<Self, BackendError> {
        let instance = Arc::new(Instance::wrap(host.instance.clone(), None));
        let suits = |_, family| family == host.queue_family;
        let Found { mut candidate, mut traits } =
            instance.describe(host.physical_device, Some(&suits));
        BackendOptions::default().choose(std::slice::from_ref(&candidate))?;
        candidate.adapter.limits.block_compression &= enabled.texture_compression_bc == vk::TRUE;
        if !host.anisotropy {
            traits.anisotropy = 1.0;
        }
        let device =
            Device::new(instance, host.device.clone(), host.queue, candidate.adapter, traits)?;
        let mut backend = Self::on(device, false)?;
        backend.host_frames = host.frames_in_flight.max(1).into();
        Ok(backend)
    }

    fn record_for_host(
        &mut self,
        frame: &Frame,
        target: &Target,
        host: &mut HostImages,
    ) -> Result<(), BackendError> {
        if let Some(done) = target.frame.checked_sub(self.host_frames) {
            self.replayer.pending.retire(Clock::Host(done));
        }
        self.record(frame, target.commands, Clock::Host(target.frame), host)?;
        self.cursor.finish(frame);
        Ok(())
    }
}

/// A host's command buffer and image, for one frame to fill.
///
/// The commands begin by waiting for everything earlier on the queue, and end by making their
/// results visible to everything later. They leave other pipelines, descriptor sets, viewport,
/// scissor and index buffer bound.
///
/// # Safety of its methods
///
/// - The renderer's backend came from [`VulkanBackend::on_device`], and the fields are objects of
///   that device, as described.
/// - The images and their views live until the commands are done.
/// - If the call succeeds, the command buffer is submitted once, to the backend's queue, after
///   those recorded before it. That happens before the renderer is dropped or used in any other
///   way than through a `Target`.
/// - If it fails, the command buffer is still recording and may be submitted or reset. The target's
///   layout is then undefined.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// A primary command buffer that is recording, outside any render pass.
    pub commands: vk::CommandBuffer,
    /// The number of the host's frame, which never goes down. Several calls may share one.
    pub frame: u64,
    /// The image to fill, in an RGBA or BGRA format: UNORM, sRGB or float.
    pub image: TargetImage,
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

/// The world as it stands when a host may add to it: the opaque things and the sky are drawn,
/// and water, other translucents and glow are still to come.
///
/// The host leaves both images in the layouts that it finds them in. They can also be sampled and
/// copied from.
pub struct World<'a> {
    commands: Commands<'a>,
    /// Gamma values, in [`World::COLOR`] and `COLOR_ATTACHMENT_OPTIMAL`.
    pub color: WorldImage,
    /// Reverse-Z depth, in [`World::DEPTH`] and `DEPTH_STENCIL_ATTACHMENT_OPTIMAL`. It is in that
    /// layout after the frame too, and can be used in the same host frame until the next call.
    pub depth: WorldImage,
    /// The size of both.
    pub size: Size,
}

/// One of the images of a [`World`].
#[derive(Clone, Copy, Debug)]
pub struct WorldImage {
    /// The image.
    pub image: vk::Image,
    /// A view of it.
    pub view: vk::ImageView,
}

impl World<'_> {
    /// The format of [`color`](Self::color).
    pub const COLOR: vk::Format = image_format(Format::Rgba8);
    /// The format of [`depth`](Self::depth).
    pub const DEPTH: vk::Format = image_format(Format::Depth32);

    /// Runs `draw` inside a dynamic rendering over both images. The scissor is set, and so is a
    /// viewport of negative height, so that clip space has y up.
    pub fn rendering(&mut self, draw: impl FnOnce()) {
        rendering(self.commands, self.color.view, Some(self.depth.view), self.size, None, draw);
        Barriers::default().step(self.commands);
    }
}

impl Target {
    /// Records a frame. The view's size must be the target's.
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn draw(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        scene: &Scene,
        view: &View,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.draw_with(renderer, scene, view, |_| {}) }
    }

    /// Records a frame, in which `geometry` draws the host's own things.
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn draw_with(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        scene: &Scene,
        view: &View,
        mut geometry: impl FnMut(&mut World),
    ) -> Result<(), Error> {
        let mut geometry = |commands: Commands, color: &Image, depth: &Image| {
            let lend = |image: &Image| WorldImage { image: image.raw(), view: image.view() };
            let size = color.desc.size;
            geometry(&mut World { commands, color: lend(color), depth: lend(depth), size });
        };
        let mut host =
            HostImages { target: Some(self.image), source: None, geometry: Some(&mut geometry) };
        HostUse { target: Some(view.size), image: None }.check(host.sizes())?;
        renderer.draw_with(scene, view, encoding(self.image.format)?, |backend, frame| {
            backend.record_for_host(frame, &self, &mut host)
        })
    }

    /// Records glow alone.
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn glow(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        source: SourceImage,
        glow: Glow,
    ) -> Result<(), Error> {
        if !UNORM.contains(&source.format) && !FLOAT.contains(&source.format) {
            return Err(unfit("source", source.format).into());
        }
        let (target, size) = (Some(self.image), self.image.size);
        let mut host = HostImages { target, source: Some((source.view, size)), geometry: None };
        renderer.glow_with(size, glow, encoding(self.image.format)?, |backend, frame| {
            backend.record_for_host(frame, &self, &mut host)
        })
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
        Err(unfit("target", format))
    }
}

fn unfit(role: &str, format: vk::Format) -> BackendError {
    BackendError::HostImage(format!("a {role} cannot be {format:?}"))
}
