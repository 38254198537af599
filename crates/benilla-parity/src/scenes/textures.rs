//! Mip chains, and uploads too large for one piece.

use anyhow::Result;
use benilla::glam::Vec3;
use benilla::math::model::BlendMode;
use benilla::{Chunk, Layer, Scene, Size, Texture, Weights};

use super::props::*;
use super::{Harness, Sampling};

fn paved(texture: Texture) -> Chunk {
    Chunk { layers: vec![Layer::new(texture, Weights::Full)], ..Chunk::flat(0.0) }
}

pub fn mip_chains(harness: &mut Harness) -> Result<()> {
    // Each level is flat, and no average of the one before. A pixel covers 8 texels: level 3.
    let size = Size::new(128, 128);
    let color = |level: u32| [200, 10 + 16 * level as u8, 50, 0];
    let chain = |levels| {
        let level = |level| color(level).repeat(size.level(level).area());
        Texture::with_levels(size, (0..levels).map(level).collect())
    };
    let mut scene = Scene::new();
    for (at, levels) in [(0, 8), (1, 2), (2, 1)] {
        scene.set_chunk(chunk(at % 2, at / 2)?, paved(chain(levels)?))?;
    }
    harness
        .compare(&scene, &map_view(2, WHITE_LIGHT), Sampling::Mipped)?
        .expect(
            "a short chain stops at its last level",
            spot(0.0, -CHUNK_YARDS, 0.0),
            rgb(color(1)),
        )
        .expect(
            "a texture with no mips shows its one level",
            spot(-CHUNK_YARDS, 0.0, 0.0),
            rgb(color(0)),
        )
        .within(2.0)
        .expect("the mips are the texture's own", spot(0.0, 0.0, 0.0), rgb(color(3)));
    Ok(())
}

/// Two meshes that no one page of the heap holds, and a texture that is staged in two strips.
pub fn large_uploads(harness: &mut Harness) -> Result<()> {
    const PADDING: u32 = 400_000;
    let upper = [200, 40, 40, 255];
    let lower = [40, 40, 200, 255];
    let size = Size::new(2048, 2048);
    let halves = [upper, lower].map(|color| color.repeat(size.area() / 2)).concat();
    let texture = Texture::with_levels(size, vec![halves])?;
    let mut scene = Scene::new();
    for (number, half) in [(0, 3.0), (1, 1.0)] {
        let mut model = card(half, texture.clone(), translucent(BlendMode::Opaque));
        model.vertices.splice(0..0, vec![model.vertices[0]; PADDING as usize]);
        model.indices.iter_mut().for_each(|index| *index += PADDING);
        scene.add_instance(place(model, slot(number))?)?;
    }
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Sampling::Magnified)?
        .expect("the first strip arrives", slot(0) + Vec3::X * 2.0, rgb(upper))
        .expect("the second strip arrives", slot(0) - Vec3::X * 2.0, rgb(lower))
        .expect("a mesh on a second page is drawn", slot(1) + Vec3::X * 0.5, rgb(upper))
        .expect("it has its own vertices", slot(1) + Vec3::X * 2.0, rgb(BACKGROUND));
    Ok(())
}
