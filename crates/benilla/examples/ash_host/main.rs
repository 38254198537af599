//! Draws inside an ash program that keeps its device and its command buffers, has two frames in
//! flight, resizes its target, and adds geometry of its own.

#![allow(unsafe_code)]

mod host;
#[path = "../support/pond.rs"]
mod pond;
mod post;

use benilla::vulkan::ash::vk;
use benilla::vulkan::{Target, TargetImage, VulkanBackend};
use benilla::{Picture, Renderer, Samples, Size, View};
use benilla_shaders::Module;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut host = host::Host::new()?;
    let device = host.device.clone();
    let messages = host.messages.clone();
    // SAFETY: the host is as it says, outlives the renderer, and has one thread.
    let mut renderer = Renderer::new(unsafe { VulkanBackend::on_device(host.lend())? });
    let scene = pond::scene()?;

    for (size, samples) in
        [(Size::new(320, 180), Samples::One), (Size::new(201, 300), Samples::Four)]
    {
        let view = View { samples, ..pond::view(size) };
        let module = Module::compile(pond::post_wgsl(&view))?;
        let post = post::pipeline(&device, module.spirv(), samples)?;
        let own = host.image(vk::Format::R8G8B8A8_SRGB, 4, size)?;
        let image = TargetImage {
            image: own.image,
            view: own.view,
            format: own.format,
            size,
            final_layout: vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        };
        for _ in 0..5 {
            // SAFETY: the host submits each buffer in turn, and keeps the image to the end.
            host.frame(|commands, frame| unsafe {
                Target { commands, frame, image }.draw_with(&mut renderer, &scene, &view, |world| {
                    world.rendering(|| {
                        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, post);
                        device.cmd_draw(commands, 4, 1, 0, 0);
                    });
                })
            })??;
        }
        pond::check(&Picture::new(size, host.read(&own)?)?, &view);
        // SAFETY: reading has left the queue idle.
        unsafe { device.destroy_pipeline(post, None) };
    }

    // The layer would tell of anything that benilla had leaked, or destroyed for the host.
    drop(renderer);
    drop(host);
    assert_eq!(*messages.lock().expect("nothing panicked"), [""; 0]);
    Ok(())
}
