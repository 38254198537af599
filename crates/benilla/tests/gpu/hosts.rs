//! A wgpu host and an ash host behind one trait, so that each test runs on both.

#[path = "../../examples/ash_host/host.rs"]
pub mod ash_host;
#[path = "../../examples/support/textures.rs"]
#[allow(dead_code)]
pub mod textures;

use benilla::vulkan::ash::vk;
use benilla::vulkan::{SourceImage, TargetImage, VulkanBackend};
use benilla::wgpu::{WgpuBackend, wgpu};
use benilla::{Error, Glow, Picture, Renderer, Scene, Size, View};
use wgpu::TextureFormat as F;

pub trait Host {
    /// Draws into a new target, and returns its bytes.
    fn draw(&mut self, target: (F, Size), scene: &Scene, view: &View) -> Result<Vec<u8>, Error>;
    /// Applies glow from a new texture to another of the same size.
    fn glow(&mut self, from: (F, &[u8]), to: (F, Size), glow: Glow) -> Result<Vec<u8>, Error>;
    /// Draws with no target, on the same renderer.
    fn render(&mut self, scene: &Scene, view: &View) -> Picture;
}

/// Runs `test` on each host, and fails on any validation message.
pub fn on_each_host(test: impl Fn(&mut dyn Host)) {
    test(&mut WgpuHost::new());
    let host = ash_host::Host::new().unwrap();
    let messages = host.messages.clone();
    // SAFETY: `AshHost` drops the renderer first.
    let renderer = Renderer::new(unsafe { VulkanBackend::on_device(host.lend()) }.unwrap());
    test(&mut AshHost { renderer, host });
    assert_eq!(*messages.lock().unwrap(), [""; 0]);
}

pub struct WgpuHost {
    pub renderer: Renderer<WgpuBackend>,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Opens the device, with validation.
    owner: WgpuBackend,
}

impl WgpuHost {
    pub fn new() -> Self {
        let owner = WgpuBackend::with_options(&crate::options()).unwrap();
        let (device, queue) = owner.device();
        let renderer = Renderer::new(WgpuBackend::on_device(device, queue).unwrap());
        Self { renderer, device: device.clone(), queue: queue.clone(), owner }
    }

    fn fill(
        &mut self,
        (format, size): (F, Size),
        record: impl FnOnce(benilla::wgpu::Target, &mut Renderer<WgpuBackend>) -> Result<(), Error>,
    ) -> Result<Vec<u8>, Error> {
        let texture = textures::create(&self.device, format, size);
        let view = texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(benilla::wgpu::Target::new(&mut encoder, &view), &mut self.renderer);
        self.queue.submit([encoder.finish()]);
        recorded.map(|()| textures::read(&self.device, &self.queue, &texture))
    }
}

impl Drop for WgpuHost {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            crate::assert_valid(&mut self.owner);
        }
    }
}

impl Host for WgpuHost {
    fn draw(&mut self, target: (F, Size), scene: &Scene, view: &View) -> Result<Vec<u8>, Error> {
        self.fill(target, |target, renderer| target.draw(renderer, scene, view))
    }

    fn glow(&mut self, from: (F, &[u8]), to: (F, Size), glow: Glow) -> Result<Vec<u8>, Error> {
        let source = textures::create(&self.device, from.0, to.1);
        let bytes_per_row = Some(from.1.len() as u32 / to.1.height);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(source.as_image_copy(), from.1, layout, source.size());
        self.fill(to, |target, renderer| target.glow(renderer, &source, glow))
    }

    fn render(&mut self, scene: &Scene, view: &View) -> Picture {
        self.renderer.render(scene, view).unwrap()
    }
}

struct AshHost {
    renderer: Renderer<VulkanBackend>,
    host: ash_host::Host,
}

pub fn as_target(
    ash_host::Image { image, view, format, size, .. }: ash_host::Image,
) -> TargetImage {
    TargetImage { image, view, format, size, final_layout: vk::ImageLayout::TRANSFER_SRC_OPTIMAL }
}

impl AshHost {
    fn image(&mut self, (format, size): (F, Size)) -> ash_host::Image {
        let texel = format.block_copy_size(None).unwrap() as usize;
        let format = match format {
            F::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
            F::Bgra8Unorm => vk::Format::B8G8R8A8_UNORM,
            F::Rgba8UnormSrgb => vk::Format::R8G8B8A8_SRGB,
            F::Bgra8UnormSrgb => vk::Format::B8G8R8A8_SRGB,
            F::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
            F::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
            F::Rgba8Uint => vk::Format::R8G8B8A8_UINT,
            other => panic!("the tests do not use {other:?}"),
        };
        self.host.image(format, texel, size).unwrap()
    }

    fn upload(&mut self, image: &ash_host::Image, bytes: &[u8]) {
        use vk::{AccessFlags as A, ImageLayout as L, PipelineStageFlags as S};
        let device = self.host.device.clone();
        let barrier = vk::ImageMemoryBarrier::default().image(image.image);
        let barrier = barrier.subresource_range(ash_host::COLOR);
        let to_copy =
            barrier.new_layout(L::TRANSFER_DST_OPTIMAL).dst_access_mask(A::TRANSFER_WRITE);
        let to_read = (barrier.old_layout(to_copy.new_layout).src_access_mask(A::TRANSFER_WRITE))
            .new_layout(L::SHADER_READ_ONLY_OPTIMAL);
        let all = S::ALL_COMMANDS;
        let flags = Default::default();
        // SAFETY: the image is new, and its buffer is as long as the bytes.
        let uploaded = self.host.frame(|out, _| unsafe {
            (*image.mapped).copy_from_slice(bytes);
            device.cmd_pipeline_barrier(out, all, all, flags, &[], &[], &[to_copy]);
            let layout = to_copy.new_layout;
            device.cmd_copy_buffer_to_image(out, image.buffer, image.image, layout, &image.whole());
            device.cmd_pipeline_barrier(out, all, all, flags, &[], &[], &[to_read]);
        });
        uploaded.unwrap();
    }

    fn fill(
        &mut self,
        target: (F, Size),
        record: impl FnOnce(benilla::vulkan::Target, &mut Renderer<VulkanBackend>) -> Result<(), Error>,
    ) -> Result<Vec<u8>, Error> {
        let own = self.image(target);
        let recorded = self.host.frame(|commands, frame| {
            let target = benilla::vulkan::Target { commands, frame, image: as_target(own) };
            record(target, &mut self.renderer)
        });
        recorded.unwrap().map(|()| self.host.read(&own).unwrap())
    }
}

impl Host for AshHost {
    fn draw(&mut self, target: (F, Size), scene: &Scene, view: &View) -> Result<Vec<u8>, Error> {
        // SAFETY: `fill` submits the commands, and the host keeps its images.
        self.fill(target, |target, renderer| unsafe { target.draw(renderer, scene, view) })
    }

    fn glow(&mut self, from: (F, &[u8]), to: (F, Size), glow: Glow) -> Result<Vec<u8>, Error> {
        let own = self.image((from.0.remove_srgb_suffix(), to.1));
        self.upload(&own, from.1);
        let source = SourceImage { view: own.view, format: own.format };
        // SAFETY: as above.
        self.fill(to, |target, renderer| unsafe { target.glow(renderer, source, glow) })
    }

    fn render(&mut self, scene: &Scene, view: &View) -> Picture {
        self.renderer.render(scene, view).unwrap()
    }
}
