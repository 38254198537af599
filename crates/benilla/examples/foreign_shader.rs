//! Calls the WGSL formulas from another renderer's shader, and compares its pixels with the same
//! formulas in Rust. That takes only `benilla-shaders`, and none of benilla's bindings.

#[path = "support/textures.rs"]
mod textures;

use benilla::Size;
use benilla::glam::vec3;
use benilla::math::color::Rgb8;
use benilla::math::{fog::Fog, light};
use benilla::wgpu::wgpu;

/// Column x shows a torch's light x yards from it, through fog that is 2x yards deep.
const SHADER: &str = "
    //#import formulas/fog formulas/light
    @vertex
    fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
        return vec4(vec2f(vec2(at & 1u, at >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
    }
    @fragment
    fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let lit = saturate(vec3(1.4, 0.87, 0.4) * light_attenuation(at.x));
        return vec4(fog_apply(Fog(vec3(0.2, 0.3, 0.5), 20.0, 100.0), lit, 2.0 * at.x), 1.0);
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wgsl = benilla_shaders::Sources::default().compose(SHADER)?;

    let (device, queue) = textures::open()?;
    let texture = textures::create(&device, wgpu::TextureFormat::Rgba8Unorm, Size::new(64, 1));
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    let samples = benilla::Samples::One;
    pass.set_pipeline(&textures::strip_pipeline(&device, &wgsl, texture.format(), None, samples));
    pass.draw(0..4, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let fog = Fog { color: vec3(0.2, 0.3, 0.5), start: 20.0, end: 100.0 };
    for (column, pixel) in textures::read(&device, &queue, &texture).chunks(4).enumerate() {
        let x = column as f32 + 0.5;
        let lit = (vec3(1.4, 0.87, 0.4) * light::attenuation(x)).saturate();
        let expected = Rgb8::from_vec3(fog.apply(lit, 2.0 * x)).to_array();
        let close = expected.iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= 1);
        assert!(close, "column {column} is {pixel:?}, not {expected:?}");
    }
    println!("all 64 pixels agree with benilla-math");
    Ok(())
}
