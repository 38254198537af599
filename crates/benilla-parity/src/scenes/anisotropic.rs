//! Anisotropic filtering, which the driver does as it likes.

use anyhow::{Context, Result};
use benilla::data::demo::Demo;
use benilla::glam::Vec3;
use benilla::{Camera, Chunk, Layer, Picture, Samples, Scene, Size, Texture, View, Weights};

use super::props::*;
use super::{Harness, Sampling};
use crate::BackendPictures;

/// The farthest that a pixel of the mixed layers may be from their sum. The write may round by a
/// byte, and so may those of the single layers. Each of three shares is rounded by half a byte, and
/// multiplies a contrast of at most 170 in 255.
const MIX_BOUND: f32 = 1.0 + 1.0 + 3.0 * (0.5 * 170.0 / 255.0);

/// Nine level chunks in front of [`low_view`].
fn field(layers: impl Fn(i32) -> Vec<Layer>) -> Result<Scene> {
    let mut scene = Scene::new();
    for at in 0..9 {
        let ground = Chunk { layers: layers(at), ..Chunk::flat(0.0) };
        scene.set_chunk(chunk(at % 3 - 1, -at / 3)?, ground)?;
    }
    Ok(scene)
}

fn paved(texture: &Texture) -> Result<Scene> {
    field(|_| vec![Layer::new(texture.clone(), Weights::Full)])
}

fn low_view(height: f32) -> View {
    plain(Camera::look_at(spot(0.0, 0.0, height), spot(40.0, 0.0, 0.0)), SIZE, WHITE_LIGHT)
}

pub fn stripes(harness: &mut Harness) -> Result<()> {
    // Stripes that run away from the eye, two to a repeat. Only anisotropy keeps them apart.
    let stripes = Texture::from_fn(Size::new(64, 64), |x, _| [if x < 32 { 40 } else { 220 }; 4]);
    let scene = paved(&stripes)?;
    let mut view = low_view(3.0);
    let stripe = spot(52.0, -CHUNK_YARDS / 32.0, 0.0);
    harness.compare(&scene, &view, Sampling::Mipped)?.within(30.0).expect(
        "without anisotropy, far stripes blur",
        stripe,
        Vec3::splat(130.0),
    );
    view.anisotropy = 16;
    harness.compare(&scene, &view, Sampling::Anisotropic)?.within(30.0).expect(
        "with it, they stay apart",
        stripe,
        Vec3::splat(40.0),
    );
    Ok(())
}

/// Chunks of two, three and four layers, each of which covers some ground wholly and some not at all.
fn patchy(textures: &[Texture; 4]) -> Result<Scene> {
    field(|at| {
        let layer = |(number, texture): (i32, &Texture)| {
            let pace = 0.09 + 0.04 * number as f32;
            let wave = |x: f32, y: f32| (x * pace + at as f32).sin() * (y * pace).cos();
            let patches =
                Weights::nibbles(|x, y| (24.0 * wave(x as f32, y as f32)).min(15.0) as u8);
            Layer::new(texture.clone(), if number == 0 { Weights::Full } else { patches })
        };
        (0..2 + (at + at / 3) % 3).zip(textures).map(layer).collect()
    })
}

/// The terrain programs skip a layer where it does not show, and still let the driver take its
/// derivatives. That must give what sampling every layer everywhere gives, and a chunk of one layer
/// does that.
pub fn layers(harness: &mut Harness) -> Result<()> {
    let textures = [0, 1, 2, 3].map(|seed| {
        // Finer blocks would alias, and by how much is up to the driver.
        let grain = |x: u32, y: u32, channel: u32| ((x + 4 * channel) / 16 + y / 16 + seed) % 3;
        let texel = move |x, y| [0, 1, 2, 3].map(|it| 40 + 85 * grain(x, y, it) as u8);
        Texture::from_fn(Size::new(64, 64), texel)
    });
    let primaries = [[0; 4], [255, 0, 0, 0], [0, 255, 0, 0], [0, 0, 255, 0]].map(Texture::solid);
    for (anisotropy, samples) in [(8, Samples::One), (8, Samples::Four), (1, Samples::Four)] {
        let view = View { anisotropy, samples, ..low_view(8.0) };
        let sampling = if anisotropy > 1 { Sampling::Anisotropic } else { Sampling::Mipped };
        let shares = harness.draw_all(&patchy(&primaries)?, &view)?;
        let mut alone = Vec::new();
        for texture in &textures {
            alone.push(harness.draw_all(&paved(texture)?, &view)?);
        }
        let law = "skipping layers changes nothing";
        harness.compare(&patchy(&textures)?, &view, sampling)?.law(law, |drawn| {
            let own = |all| own_picture(all, drawn).map_err(|error| error.to_string());
            let alone: Vec<_> = alone.iter().map(|all| own(all)).collect::<Result<_, _>>()?;
            is_the_mix(&drawn.before, own(&shares)?, &alone)
        });
    }
    Ok(())
}

/// The picture among `all` that is of the same backend as `drawn`.
fn own_picture<'a>(all: &'a [BackendPictures], drawn: &BackendPictures) -> Result<&'a Picture> {
    let own = all.iter().find(|it| it.backend == drawn.backend);
    Ok(&own.context("the backend did not draw each layer")?.before)
}

/// Checks that each pixel is the sum of the `layers`. `shares` has those of layers 1 to 3 in its
/// red, green and blue. Pixels that the ground does not fill are left out.
fn is_the_mix(picture: &Picture, shares: &Picture, layers: &[&Picture]) -> Result<(), String> {
    let color = |picture: &Picture, at: usize| rgb(picture.rgba().as_chunks().0[at]);
    let width = picture.size().width as usize;
    let is_background = |at: usize| color(layers[0], at) == rgb(BACKGROUND);
    let mut told = 0;
    for at in width..picture.size().area() {
        if is_background(at - width) || is_background(at) {
            continue;
        }
        let base = color(layers[0], at);
        let mut sum = base;
        for (layer, share) in layers[1..].iter().zip((color(shares, at) / 255.0).to_array()) {
            sum += (color(layer, at) - base) * share;
        }
        let seen = color(picture, at);
        if !seen.abs_diff_eq(sum, MIX_BOUND) {
            return Err(format!("({}, {}) is {seen}, not {sum:.2}", at % width, at / width));
        }
        told += 1;
    }
    if told < picture.size().area() / 3 {
        Err(format!("{told} pixels show ground"))
    } else {
        Ok(())
    }
}

/// The demo as the benchmark draws its views.
pub fn demo(harness: &mut Harness) -> Result<()> {
    let Demo { scene, camera, .. } = Demo::new(0)?;
    let view = View { anisotropy: 8, ..View::new(camera, Size::new(480, 270)) };
    harness.compare(&scene, &view, Sampling::Anisotropic)?.shows_detail();
    Ok(())
}
