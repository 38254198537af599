//! `benilla glow`.

use image::{Rgba, RgbaImage};
use png::{BitDepth, ColorType};

use super::{BACKENDS, Folder, distance, open, run};

fn noise(folder: &Folder) -> RgbaImage {
    let texel =
        |x: u32, y: u32| Rgba((x * 91 + y * 57 + 1).wrapping_mul(0x9E37_79B9).to_be_bytes());
    let picture = RgbaImage::from_fn(37, 21, texel);
    picture.save(folder.path("in.png")).unwrap();
    picture
}

#[track_caller]
fn glow(folder: &Folder, options: &str) -> RgbaImage {
    run(folder, 0, &format!("glow in.png -o out.png {options}"));
    open(folder.path("out.png"))
}

fn png(size: [u32; 2], (color, depth): (ColorType, BitDepth), data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 128, 128, 128][..]);
        encoder.set_trns(&[0, 77][..]);
    }
    let mut writer = encoder.write_header().unwrap();
    if writer.write_image_data(data).is_err() {
        writer.write_chunk(png::chunk::IDAT, data).unwrap();
    }
    drop(writer);
    file
}

#[test]
fn every_backend_gives_the_same_bytes_and_keeps_alpha() {
    let folder = Folder::new();
    let input = noise(&folder);
    let [cpu, wgpu, vulkan] =
        BACKENDS.map(|name| glow(&folder, &format!("--haze 0.3 --backend {name}")));
    assert!(cpu == wgpu && cpu == vulkan && cpu != input && cpu != glow(&folder, ""));
    assert!(cpu.pixels().zip(input.pixels()).all(|(after, before)| after[3] == before[3]));
    assert!(glow(&folder, "--weight 0") == input);
}

#[test]
fn mid_grey_blooms_alike_in_every_kind_of_png() {
    let folder = Folder::new();
    for (kind, data, alpha) in [
        ((ColorType::Grayscale, BitDepth::Eight), &[128][..], 255),
        ((ColorType::Grayscale, BitDepth::Sixteen), &[128, 128], 255),
        ((ColorType::GrayscaleAlpha, BitDepth::Eight), &[128, 9], 9),
        ((ColorType::Indexed, BitDepth::One), &[0x80], 77),
        ((ColorType::Rgb, BitDepth::Eight), &[128; 3], 255),
        ((ColorType::Rgba, BitDepth::Sixteen), &[128; 8], 128),
    ] {
        folder.write("in.png", png([1, 1], kind, data));
        assert_eq!(glow(&folder, "--backend cpu")[(0, 0)].0, [170, 170, 170, alpha], "{kind:?}");
    }
}

#[test]
fn a_ghost_sees_the_death_combine() {
    let folder = Folder::new();
    folder.write("in.png", png([1, 1], (ColorType::Grayscale, BitDepth::Eight), &[64]));
    assert!(distance(glow(&folder, "--ghost --backend cpu")[(0, 0)].0, [146, 200, 218, 255]) <= 1);
}

#[test]
fn bad_input_is_refused_by_name() {
    let folder = Folder::new();
    noise(&folder);
    let whole = std::fs::read(folder.path("in.png")).unwrap();
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    folder.write("text.png", "no picture").write("cut.png", &whole[..whole.len() / 2]);
    folder.write("vast.png", png([60_000, 9], grey, &[0]));
    folder.write("hollow.png", png([16_000, 16_000], grey, &[0]));
    for (name, why) in [
        ("absent.png", "cannot read"),
        ("text.png", "not a PNG"),
        ("cut.png", "cannot read"),
        ("vast.png", "16384"),
        ("hollow.png", "too short"),
    ] {
        run(&folder, 1, &format!("glow {name} -o out.png --backend cpu")).mentions(&[name, why]);
    }
    for option in ["--weight 1.1", "--weight -0.1", "--haze nan"] {
        run(&folder, 2, &format!("glow in.png -o out.png {option}")).mentions(&["from 0 to 1"]);
    }
    assert!(!folder.path("out.png").exists());
}
