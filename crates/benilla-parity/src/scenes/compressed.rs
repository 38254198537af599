//! Block-compressed textures, which a GPU decodes by itself.

use anyhow::Result;
use benilla::glam::{Vec3, vec3};
use benilla::math::light::Sun;
use benilla::math::model::BlendMode;
use benilla::{BlockAlpha, BlockFormat, Chunk, Layer, Scene, Size, Texture, Weights};

use super::props::*;
use super::{Harness, Sampling};

const FORMATS: [BlockFormat; 3] = [BlockFormat::Bc1, BlockFormat::Bc2, BlockFormat::Bc3];
const WHITE_565: u16 = 0xFFFF;

/// A block of these endpoints. `indices` has two bits a texel, and BC1 leaves `alpha` out.
fn block(format: BlockFormat, alpha: [u8; 8], endpoints: [u16; 2], indices: u32) -> Vec<u8> {
    let mut bytes = if format == BlockFormat::Bc1 { Vec::new() } else { alpha.to_vec() };
    bytes.extend(endpoints[0].to_le_bytes());
    bytes.extend(endpoints[1].to_le_bytes());
    bytes.extend(indices.to_le_bytes());
    bytes
}

/// A texture of opaque blocks with every mip level, each of the one colour `color(level)`.
fn flat_levels(
    format: BlockFormat,
    size: Size,
    alpha: BlockAlpha,
    color: impl Fn(u32) -> u16,
) -> Result<Texture> {
    let mut levels = Vec::new();
    for level in 0..=size.width.max(size.height).ilog2() {
        let count = BlockFormat::blocks(size.level(level)).area();
        levels.push(block(format, [255; 8], [color(level); 2], 0).repeat(count));
    }
    Ok(Texture::from_blocks(size, format, levels, alpha)?)
}

/// Cards of arbitrary blocks: a row that shows their colours, and a row that shows their alpha.
pub fn blocks(harness: &mut Harness) -> Result<()> {
    let mut state = 1_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as u32
    };
    let size = Size::new(16, 16);
    let mut scene = scene_of(ground([0; 4]))?;
    for (column, format) in FORMATS.into_iter().enumerate() {
        let mut colored = Vec::new();
        let mut white = Vec::new();
        for _ in 0..BlockFormat::blocks(size).area() {
            let alpha = [(); 8].map(|()| random() as u8);
            colored.extend(block(format, alpha, [random() as u16, random() as u16], random()));
            white.extend(block(format, alpha, [WHITE_565; 2], random()));
        }
        for (row, level, blend) in [(0, colored, BlendMode::Opaque), (1, white, BlendMode::Alpha)] {
            let texture = Texture::from_blocks(size, format, vec![level], BlockAlpha::Stored)?;
            scene.add_instance(place(
                card(3.5, texture, translucent(blend)),
                slot(4 * row + column),
            )?)?;
        }
    }
    harness.compare(&scene, &overhead(WHITE_LIGHT), Sampling::Compressed)?.shows_detail();
    Ok(())
}

/// Blocks whose endpoints are equal, which leave a decoder less than a byte of freedom.
pub fn mip_chains(harness: &mut Harness) -> Result<()> {
    // Red is full, blue is 0, and green counts the levels in steps of 7 of its 63.
    let color = |level: u32| 0xF800 | (7 * level as u16) << 5;
    let wanted = |level: f32| vec3(255.0, 7.0 * level * 255.0 / 63.0, 0.0);
    for format in FORMATS {
        // A repeat is 16 pixels wide, so a pixel covers a sixteenth of the longer side.
        let sizes = [Size::new(128, 128), Size::new(256, 4), Size::new(4, 512), Size::new(64, 6)];
        let mut scene = Scene::new();
        for (at, size) in (0..).zip(sizes) {
            let texture = flat_levels(format, size, BlockAlpha::Stored, color)?;
            let layers = vec![Layer::new(texture, Weights::Full)];
            scene.set_chunk(chunk(at % 2, at / 2)?, Chunk { layers, ..Chunk::flat(0.0) })?;
        }
        harness
            .compare(&scene, &map_view(2, WHITE_LIGHT), Sampling::Mipped)?
            .within(2.0)
            .expect("the mips are the texture's own", spot(0.0, 0.0, 0.0), wanted(3.0))
            .expect("a level may be lower than a block", spot(0.0, -CHUNK_YARDS, 0.0), wanted(4.0))
            .expect(
                "a level may be narrower than a block",
                spot(-CHUNK_YARDS, 0.0, 0.0),
                wanted(5.0),
            )
            .expect(
                "a texture of partial blocks is decoded",
                spot(-CHUNK_YARDS, -CHUNK_YARDS, 0.0),
                wanted(2.0),
            );
    }
    Ok(())
}

/// Two white BC1 layers under the sun's reflection, of which one is matte.
pub fn matte_layers(harness: &mut Harness) -> Result<()> {
    let white = |alpha| flat_levels(BlockFormat::Bc1, Size::new(4, 4), alpha, |_| WHITE_565);
    let sun = Sun { ambient: Vec3::splat(0.2), specular: Vec3::splat(0.6), ..WHITE_LIGHT };
    let middle = spot(0.0, 0.0, 0.0);
    for (base, upper, mask) in [
        (BlockAlpha::Zero, BlockAlpha::Opaque, 1.0 / 3.0),
        (BlockAlpha::Opaque, BlockAlpha::Zero, 2.0 / 3.0),
    ] {
        let layers = vec![
            Layer::new(white(base)?, Weights::Full),
            Layer::new(white(upper)?, Weights::nibbles(|_, _| 5)),
        ];
        let scene = scene_of(Chunk { layers, ..Chunk::flat(0.0) })?;
        harness
            .compare(&scene, &view_down(middle + Vec3::Z * 60.0, sun), Sampling::Magnified)?
            .within(2.0)
            .expect("a matte layer adds no sheen", middle, Vec3::splat(255.0 * (0.2 + 0.6 * mask)));
    }
    Ok(())
}
