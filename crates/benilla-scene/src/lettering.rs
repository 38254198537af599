//! The image of a name.

use benilla_frame::Size;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::limits;
use crate::texture::Texture;

const WEIGHT: FontWeight = FontWeight::Bold;
const HEIGHT: RasterHeight = RasterHeight::Size32;
/// The width of the dark edge that keeps text legible against any ground.
const OUTLINE: usize = 2;

/// White text with a black edge. A character that the font lacks shows as `?`.
pub(crate) fn texture(text: &str) -> Texture {
    let glyph = |letter| get_raster(letter, WEIGHT, HEIGHT).or(get_raster('?', WEIGHT, HEIGHT));
    let glyphs: Vec<_> = text.chars().take(limits::NAME_LENGTH).filter_map(glyph).collect();
    let advance = get_raster_width(WEIGHT, HEIGHT);
    let margin = OUTLINE + 1;
    // How much of a texel the glyphs cover. Its arguments are `OUTLINE` more than the texel's
    // place, so that the texels around one on the image's edge are not negative.
    let coverage = |x: usize, y: usize| {
        let x = x.checked_sub(margin + OUTLINE)?;
        let y = y.checked_sub(margin + OUTLINE)?;
        glyphs.get(x / advance)?.pixel(x % advance, y)
    };
    let width = glyphs.len() * advance + 2 * margin;
    let height = HEIGHT.val() + 2 * margin;
    Texture::from_fn(Size::new(width as u32, height as u32), |x, y| {
        let [x, y] = [x as usize, y as usize];
        let mut alpha = 0;
        for near_y in y..=y + 2 * OUTLINE {
            for near_x in x..=x + 2 * OUTLINE {
                alpha = alpha.max(coverage(near_x, near_y).unwrap_or(0));
            }
        }
        let white = coverage(x + OUTLINE, y + OUTLINE).unwrap_or(0);
        [white, white, white, alpha]
    })
}
