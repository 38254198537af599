//! Draws inside a wgpu program that keeps its device, its encoder and its target, resizes that,
//! and adds geometry of its own.

#[path = "support/pond.rs"]
mod pond;
#[path = "support/textures.rs"]
mod textures;

use benilla::wgpu::{Target, WgpuBackend, wgpu};
use benilla::{Picture, Renderer, Samples, Size, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = textures::open()?;
    let mut renderer = Renderer::new(WgpuBackend::on_device(&device, &queue)?);
    let scene = pond::scene()?;

    for (size, samples) in
        [(Size::new(320, 180), Samples::One), (Size::new(201, 300), Samples::Four)]
    {
        let view = View { samples, ..pond::view(size) };
        let texture = textures::create(&device, wgpu::TextureFormat::Rgba8UnormSrgb, size);
        let target = texture.create_view(&Default::default());
        let post = textures::world_pipeline(&device, &pond::post_wgsl(&view), samples);

        let mut encoder = device.create_command_encoder(&Default::default());
        Target::new(&mut encoder, &target).draw_with(&mut renderer, &scene, &view, |world| {
            let mut pass = world.render_pass();
            pass.set_pipeline(&post);
            pass.draw(0..4, 0..1);
        })?;
        queue.submit([encoder.finish()]);

        pond::check(&Picture::new(size, textures::read(&device, &queue, &texture))?, &view);
    }
    Ok(())
}
