//! Packs glyphs into one texture, in rows.

use benilla_frame::Size;
use glam::{UVec2, Vec2};

use crate::check;
use crate::error::Error;
use crate::limits::ATLAS_SIDE;
use crate::text::glyph_image::{GlyphImage, LINE_PIXELS};
use crate::texture::Texture;

/// The clear pixels between two glyphs, which keep them apart in the first mip levels.
const GUTTER: u32 = 4;
const ROW_PIXELS: u32 = LINE_PIXELS as u32 + GUTTER;
/// The sides are multiples of this, so that the mip levels which can be read halve exactly.
const SIDE_STEP: u32 = 64;

/// Glyphs in one texture.
pub(super) struct GlyphAtlas {
    pub texture: Texture,
    /// The texture coordinates of each glyph's top left and bottom right corners.
    pub corners: Vec<[Vec2; 2]>,
}

impl GlyphAtlas {
    /// Fails if the images do not fit in [`ATLAS_SIDE`] pixels square.
    pub fn pack(images: &[GlyphImage]) -> Result<Self, Error> {
        let row_length: u32 = images.iter().map(|image| image.width as u32 + GUTTER).sum();
        let square_side = (row_length * ROW_PIXELS).isqrt();
        let width = square_side.next_multiple_of(SIDE_STEP).clamp(4 * SIDE_STEP, ATLAS_SIDE);

        let mut places = Vec::with_capacity(images.len());
        let mut next = UVec2::splat(GUTTER);
        for image in images {
            let taken = image.width as u32 + GUTTER;
            if next.x + taken > width {
                next = UVec2::new(GUTTER, next.y + ROW_PIXELS);
            }
            places.push(next);
            next.x += taken;
        }
        let height = (next.y + ROW_PIXELS).next_multiple_of(SIDE_STEP);
        check::limit("pixels along a font's atlas", height.into(), ATLAS_SIDE.into())?;

        let size = Size::new(width, height);
        let extent = UVec2::new(width, height).as_vec2();
        let mut texels = vec![[0; 4]; size.area()];
        let mut corners = Vec::with_capacity(images.len());
        for (image, place) in images.iter().zip(places) {
            let far_corner = place + UVec2::new(image.width as u32, LINE_PIXELS as u32);
            corners.push([place.as_vec2() / extent, far_corner.as_vec2() / extent]);
            if image.is_blank() {
                continue;
            }
            for (row, y) in image.texels().chunks_exact(image.width).zip(place.y..) {
                let start = (y * width + place.x) as usize;
                texels[start..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(Self { texture: Texture::new(size, texels.into_flattened())?, corners })
    }
}
