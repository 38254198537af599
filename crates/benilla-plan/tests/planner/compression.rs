//! Compressed textures stay so where they can, and look the same where they cannot.

use benilla_frame::{Format, Limits};
use benilla_math::light::Sun;
use benilla_math::model::BlendMode;
use benilla_scene::{
    BlockAlpha, BlockFormat, Camera, Chunk, Instance, Layer, Model, Scene, Size, Texture, View,
    Weights,
};
use glam::{Affine3A, Vec3};

use crate::meter::{WEB, metered};
use crate::props::*;

const FORMATS: [BlockFormat; 3] = [BlockFormat::Bc1, BlockFormat::Bc2, BlockFormat::Bc3];
const WITHOUT_BLOCKS: Limits = Limits { block_compression: false, ..WEB };

/// A texture of arbitrary blocks, with every mip level.
pub fn noise(size: Size, format: BlockFormat, alpha: BlockAlpha, seed: u32) -> Texture {
    let mut state = seed;
    let mut levels = Vec::new();
    for level in 0..=size.width.max(size.height).ilog2() {
        let mut blocks = vec![0; format.image_bytes(size.level(level))];
        for byte in &mut blocks {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *byte = (state >> 24) as u8;
        }
        levels.push(blocks);
    }
    Texture::from_blocks(size, format, levels, alpha).unwrap()
}

fn decoded(texture: &Texture) -> Texture {
    Texture::with_levels(texture.size(), texture.levels().to_vec()).unwrap()
}

/// Ground with `layer` as its second layer, under a gem that blends `skin`.
fn scene_of(layer: Texture, skin: Texture) -> Scene {
    let layers = vec![
        Layer::new(texture(7), Weights::Full),
        Layer::new(layer, Weights::nibbles(|x, _| (x % 16) as u8)),
    ];
    let mut scene = land(1, |at| Chunk { layers: layers.clone(), ..hill(at, 0.0) });
    let mut gem = gem_desc(1);
    gem.batches[0].stage.texture = skin;
    gem.batches[0].material.blend = BlendMode::Alpha;
    let transform = Affine3A::from_translation(CENTER) * Affine3A::from_scale(Vec3::splat(3.0));
    scene.add_instance(Instance::new(Model::new(gem).unwrap(), transform)).unwrap();
    scene
}

/// Looks into the sheen, so that the alpha of layers shows.
fn view() -> View {
    let mut view = plain(Camera::look_at(CENTER + Vec3::new(2.0, 0.0, 12.0), CENTER));
    let light = Vec3::splat(0.4);
    let sun = Sun { direction: Vec3::Z, ambient: light, diffuse: Vec3::ZERO, specular: light };
    view.overrides.sun = Some(sun);
    view
}

/// Checks the picture against that of decoded textures, and counts the compressed images.
fn compressed_images(layer: &Texture, skin: &Texture, limits: Limits) -> usize {
    let wanted = metered(WEB).render(&scene_of(decoded(layer), decoded(skin)), &view()).unwrap();
    let mut renderer = metered(limits);
    let scene = scene_of(layer.clone(), skin.clone());
    assert!(renderer.render(&scene, &view()).unwrap() == wanted, "{layer:?}, {skin:?}");
    renderer.backend().images(|format| matches!(format, Format::Compressed(_)))
}

#[test]
fn blocks_are_uploaded_as_they_are_or_decoded_to_the_same_picture() {
    for format in FORMATS {
        let layer = noise(Size::new(32, 32), format, BlockAlpha::Stored, 1);
        let skin = noise(Size::new(24, 8), format, BlockAlpha::Stored, 2);
        assert_eq!(compressed_images(&layer, &skin, WEB), 2);
        assert_eq!(compressed_images(&layer, &skin, WITHOUT_BLOCKS), 0);
    }
}

#[test]
fn a_texture_that_is_not_of_whole_blocks_is_decoded() {
    for format in FORMATS {
        let layer = noise(Size::new(2, 2), format, BlockAlpha::Stored, 1);
        let skin = noise(Size::new(8, 6), format, BlockAlpha::Stored, 2);
        assert_eq!(compressed_images(&layer, &skin, WEB), 0);
    }
}

#[test]
fn a_matte_layer_stays_compressed_and_has_no_sheen() {
    for format in FORMATS {
        // The second size needs the general terrain program.
        for size in [Size::new(32, 32), Size::new(32, 16)] {
            let matte = noise(size, format, BlockAlpha::Zero, 1);
            assert_eq!(compressed_images(&matte, &texture(1), WEB), 1);
            assert_eq!(compressed_images(&matte, &texture(1), WITHOUT_BLOCKS), 0);

            let shiny = noise(size, format, BlockAlpha::Stored, 1);
            let draw = |layer| metered(WEB).render(&scene_of(layer, texture(1)), &view()).unwrap();
            assert!(draw(matte) != draw(shiny));
        }
    }
}

#[test]
fn bc1_is_decoded_where_its_blocks_cannot_hold_its_alpha() {
    let [opaque, matte] = [BlockAlpha::Opaque, BlockAlpha::Zero]
        .map(|alpha| noise(Size::new(16, 16), BlockFormat::Bc1, alpha, 1));
    assert_eq!(compressed_images(&opaque, &opaque, WEB), 0);
    assert_eq!(compressed_images(&matte, &matte, WEB), 1);
}
