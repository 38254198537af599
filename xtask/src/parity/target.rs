//! The programs that end a frame in a host's target, which the CPU backend does not have.

#[path = "../../../crates/benilla/examples/support/textures.rs"]
#[allow(dead_code)]
mod textures;

use anyhow::Result;
use benilla::data::demo::Demo;
use benilla::{Picture, Renderer, Size, View};
use benilla_parity::DrawnPrograms;
use benilla_wgpu::{HostImages, WgpuBackend};
use wgpu::TextureFormat;

/// Each kind of target, and the bytes by which it may differ from a still. The hardware encodes an
/// sRGB target's values again, and may round them either way.
const TARGETS: [(TextureFormat, u8); 2] =
    [(TextureFormat::Rgba8Unorm, 0), (TextureFormat::Rgba8UnormSrgb, 1)];

/// Draws the demo into each kind of target, with and without glow, and returns how each that is
/// unlike the backend's own still differs.
pub fn check(backend: WgpuBackend, programs: &DrawnPrograms) -> Result<Vec<String>> {
    let (device, queue) = backend.device();
    let device = device.clone();
    let queue = queue.clone();
    let mut renderer = Renderer::new(backend);
    let Demo { scene, camera, .. } = Demo::new(0)?;
    let mut view = View::new(camera, Size::new(128, 72));
    let mut failures = Vec::new();
    for (format, bound) in TARGETS {
        for glow in [false, true] {
            view.show.glow = glow;
            let still = renderer.render(&scene, &view)?;
            let texture = textures::create(&device, format, view.size);
            let target = texture.create_view(&Default::default());
            let mut host = HostImages::new(&target, format)?;
            let mut encoder = device.create_command_encoder(&Default::default());
            renderer.draw_with(&scene, &view, host.encoding(), |backend, frame| {
                programs.note(frame)?;
                backend.record(frame, &mut encoder, &mut host)
            })?;
            queue.submit([encoder.finish()]);
            let drawn = Picture::new(view.size, textures::read(&device, &queue, &texture))?;
            let worst = benilla_parity::errors(&drawn, &still).into_iter().max().unwrap_or(0);
            if worst > bound {
                failures.push(format!("a {format:?} target with glow {glow} is {worst} bytes out"));
            }
        }
    }
    Ok(failures)
}
