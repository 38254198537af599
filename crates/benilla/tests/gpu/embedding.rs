//! Frames and glow in a host's targets.

use benilla::math::color::{from_byte, srgb_decode};
use benilla::wgpu::Target;
use benilla::wgpu::wgpu::{self, TextureFormat as F};
use benilla::{BackendError, Error, Glow, Size};

use crate::hosts::{Host, WgpuHost, on_each_host, textures};
use crate::scenes;

const BYTE_FORMATS: [F; 4] = [F::Rgba8Unorm, F::Bgra8Unorm, F::Rgba8UnormSrgb, F::Bgra8UnormSrgb];
const NO_GLOW: Glow = Glow { weight: 0, haze: 0, death: false };

/// RGBA bytes in the order of `format`.
fn ordered(rgba: &[u8], format: F) -> Vec<u8> {
    let swapped = format.remove_srgb_suffix() == F::Bgra8Unorm;
    let pixels = rgba.as_chunks().0.iter();
    pixels.flat_map(|&[r, g, b, a]| if swapped { [b, g, r, a] } else { [r, g, b, a] }).collect()
}

fn every_byte() -> (Size, Vec<u8>) {
    (Size::new(16, 16), (0..=255).flat_map(|n: u8| [n, !n, n.wrapping_mul(7), n]).collect())
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    match result.err() {
        Some(Error::Backend(BackendError::HostImage(why))) if why.contains(cause) => {}
        other => panic!("{other:?} is not about {cause}"),
    }
}

#[test]
fn every_byte_format_and_size_gets_the_bytes_of_a_still() {
    let (scene, _) = scenes::glade();
    on_each_host(|host| {
        for (format, (width, height)) in
            BYTE_FORMATS.into_iter().zip([(64, 36), (1, 1), (37, 50), (64, 36)])
        {
            for (glow, ghost) in [(true, false), (false, false), (true, true)] {
                let mut view = scenes::view(width, height);
                view.show.glow = glow;
                view.ghost = ghost;
                let drawn = host.draw((format, view.size), &scene, &view).unwrap();
                let still = host.render(&scene, &view);
                assert!(drawn == ordered(still.rgba(), format), "{format:?} {glow} {ghost}");
            }
        }
    });
}

#[test]
fn all_256_bytes_survive_every_byte_target() {
    let (size, rgba) = every_byte();
    on_each_host(|host| {
        for from in BYTE_FORMATS {
            for to in BYTE_FORMATS {
                let got = host.glow((from, &ordered(&rgba, from)), (to, size), NO_GLOW).unwrap();
                assert_eq!(got, ordered(&rgba, to), "{from:?} to {to:?}");
            }
        }
    });
}

#[test]
fn a_float_target_gets_linear_values() {
    let (size, rgba) = every_byte();
    on_each_host(|host| {
        let got = host.glow((F::Rgba8Unorm, &rgba), (F::Rgba32Float, size), NO_GLOW).unwrap();
        for (at, (&byte, &float)) in rgba.iter().zip(got.as_chunks().0).enumerate() {
            let expected = if at % 4 == 3 { from_byte(byte) } else { srgb_decode(from_byte(byte)) };
            assert!((f32::from_ne_bytes(float) - expected).abs() < 1e-5, "byte {byte}");
        }
    });
}

#[test]
fn a_float_source_of_8_glows_like_1() {
    let size = Size::new(40, 24);
    let lit = |at: usize| (16..22).contains(&(at / 4 % 40)) || at % 4 == 3;
    fn bar<T: bytemuck::Pod>(length: usize, lit: impl Fn(usize) -> bool, value: T) -> Vec<u8> {
        let texels =
            Vec::from_iter((0..length).map(|at| if lit(at) { value } else { T::zeroed() }));
        bytemuck::cast_slice(&texels).to_vec()
    }
    let length = 4 * size.area();
    let to = (F::Rgba8Unorm, size);
    let half_8 = 0x4800_u16;
    on_each_host(|host| {
        let mut glow = |format, bytes: Vec<u8>| host.glow((format, &bytes), to, Glow::default());
        let expected = glow(F::Rgba8Unorm, bar(length, lit, 255_u8)).unwrap();
        assert!(expected[4 * 15] > 0, "it blooms beside the bar");
        assert_eq!(glow(F::Rgba32Float, bar(length, lit, 8.0_f32)).unwrap(), expected);
        assert_eq!(glow(F::Rgba16Float, bar(length, lit, half_8)).unwrap(), expected);
    });
}

#[test]
fn an_unfit_image_is_refused_and_the_next_frame_is_right() {
    let (scene, _) = scenes::glade();
    let view = scenes::view(16, 16);
    on_each_host(|host| {
        let target = (F::Rgba8Unorm, view.size);
        let expected = host.draw(target, &scene, &view).unwrap();
        assert_refused(host.draw((F::Rgba8Unorm, Size::new(8, 16)), &scene, &view), "8x16");
        assert_refused(host.draw((F::Rgba8Uint, view.size), &scene, &view), "target");
        assert_refused(host.glow((F::Rgba8Uint, &expected), target, NO_GLOW), "source");
        assert_eq!(host.draw(target, &scene, &view).unwrap(), expected);
    });
}

#[test]
fn two_frames_share_an_encoder_and_a_dropped_one_loses_nothing() {
    let (scene, _) = scenes::glade();
    let noon = scenes::view(32, 18);
    let views = [noon.clone(), benilla::View { ghost: true, ..noon }];
    let mut host = WgpuHost::new();
    let targets = [0, 1].map(|_| textures::create(&host.device, F::Rgba8Unorm, views[0].size));
    for submitted in [false, true] {
        let mut encoder = host.device.create_command_encoder(&Default::default());
        for (view, target) in views.iter().zip(&targets) {
            let target = target.create_view(&Default::default());
            Target::new(&mut encoder, &target).draw(&mut host.renderer, &scene, view).unwrap();
        }
        host.queue.submit(submitted.then(|| encoder.finish()));
    }
    let mut fresh = WgpuHost::new();
    for (view, target) in views.iter().zip(&targets) {
        assert!(
            textures::read(&host.device, &host.queue, target) == fresh.render(&scene, view).rgba()
        );
    }
}

#[test]
fn depth_can_be_read_after_the_frame() {
    let mut scene = benilla::Scene::new();
    scene.set_chunk(scenes::home(), benilla::Chunk::flat(0.0)).unwrap();
    let view = scenes::view(9, 9);
    let mut host = WgpuHost::new();
    let target = textures::create(&host.device, F::Rgba8UnormSrgb, view.size);
    let format = Some(F::Rgba8Unorm);
    let target = target.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
    let mut encoder = host.device.create_command_encoder(&Default::default());
    let mut depth = None;
    Target::new(&mut encoder, &target)
        .viewed_as(F::Rgba8Unorm)
        .draw_with(&mut host.renderer, &scene, &view, |world| depth = Some(world.depth.clone()))
        .unwrap();
    host.queue.submit([encoder.finish()]);

    let depths = textures::read(&host.device, &host.queue, depth.unwrap().texture());
    let middle = f32::from_ne_bytes(depths.as_chunks().0[40]);
    // The camera looks at a point of the ground.
    let expected = view.camera.view_projection(view.size).project_point3(view.camera.forward).z;
    assert!((middle / expected - 1.0).abs() < 1e-3, "{middle} is not {expected}");
}
