//! Four samples in a host's target, and in its own geometry.

#[path = "../../examples/support/pond.rs"]
mod pond;
#[path = "../../examples/ash_host/post.rs"]
mod post;

use benilla::vulkan::VulkanBackend;
use benilla::vulkan::ash::vk;
use benilla::wgpu::wgpu::TextureFormat;
use benilla::{Picture, Renderer, Samples, Size, View};
use benilla_shaders::Module;

use crate::hosts::{WgpuHost, as_target, ash_host, on_each_host, textures};
use crate::scenes;

#[test]
fn a_target_gets_the_bytes_of_a_still_as_the_samples_change() {
    let (scene, _) = scenes::glade();
    on_each_host(|host| {
        for glow in [true, false] {
            let pictures = [Samples::Four, Samples::One, Samples::Four].map(|samples| {
                let mut view = View { samples, ..scenes::view(63, 37) };
                view.show.glow = glow;
                let target = (TextureFormat::Rgba8UnormSrgb, view.size);
                let drawn = host.draw(target, &scene, &view).unwrap();
                assert!(drawn == host.render(&scene, &view).rgba(), "{samples:?} {glow}");
                drawn
            });
            assert!(pictures[0] != pictures[1] && pictures[0] == pictures[2]);
        }
    });
}

fn post_on_wgpu(view: &View) -> Vec<u8> {
    let mut host = WgpuHost::new();
    let post = textures::world_pipeline(&host.device, &pond::post_wgsl(view), view.samples);
    let texture = textures::create(&host.device, TextureFormat::Rgba8Unorm, view.size);
    let mut encoder = host.device.create_command_encoder(&Default::default());
    benilla::wgpu::Target::new(&mut encoder, &texture.create_view(&Default::default()))
        .draw_with(&mut host.renderer, &pond::scene().unwrap(), view, |world| {
            let mut pass = world.render_pass();
            pass.set_pipeline(&post);
            pass.draw(0..4, 0..1);
        })
        .unwrap();
    host.queue.submit([encoder.finish()]);
    textures::read(&host.device, &host.queue, &texture)
}

fn post_on_vulkan(view: &View) -> Vec<u8> {
    let mut host = ash_host::Host::new().unwrap();
    let device = host.device.clone();
    // SAFETY: the host outlives the renderer, and there is one thread.
    let mut renderer = Renderer::new(unsafe { VulkanBackend::on_device(host.lend()) }.unwrap());
    let module = Module::compile(pond::post_wgsl(view)).unwrap();
    let post = post::pipeline(&device, module.spirv(), view.samples).unwrap();
    let image = host.image(vk::Format::R8G8B8A8_UNORM, 4, view.size).unwrap();
    let scene = pond::scene().unwrap();
    // SAFETY: the host submits the commands, and keeps the image.
    let recorded = host.frame(|commands, frame| unsafe {
        let target = benilla::vulkan::Target { commands, frame, image: as_target(image) };
        target.draw_with(&mut renderer, &scene, view, |world| {
            world.rendering(|| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, post);
                device.cmd_draw(commands, 4, 1, 0, 0);
            });
        })
    });
    recorded.unwrap().unwrap();
    let bytes = host.read(&image).unwrap();
    // SAFETY: reading has left the queue idle.
    unsafe { device.destroy_pipeline(post, None) };
    assert_eq!(*host.messages.lock().unwrap(), [""; 0]);
    bytes
}

#[test]
fn a_hosts_geometry_takes_its_place_in_depth_and_gets_smooth_edges() {
    let mut view = pond::view(Size::new(160, 90));
    view.samples = Samples::Four;
    view.background = Some([0; 4]);
    view.show.sky = false;
    let bytes = post_on_wgpu(&view);
    assert!(bytes == post_on_vulkan(&view));

    // The top of the post stands against the background.
    let is_partly_post = |&&[red, green, blue, alpha]: &&[u8; 4]| {
        (1..255).contains(&alpha) && [red, green, blue] == [alpha, 0, 0]
    };
    assert!(bytes.as_chunks().0.iter().filter(is_partly_post).count() > 4);
    pond::check(&Picture::new(view.size, bytes).unwrap(), &view);
}
