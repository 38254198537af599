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
    let (advance, margin) = (get_raster_width(WEIGHT, HEIGHT), OUTLINE + 1);
    let ink = |x: usize, y: usize| {
        let (x, y) = (x.checked_sub(margin + OUTLINE)?, y.checked_sub(margin + OUTLINE)?);
        glyphs.get(x / advance)?.pixel(x % advance, y)
    };
    let [width, height] = [glyphs.len() * advance, HEIGHT.val()].map(|n| (n + 2 * margin) as u32);
    Texture::from_fn(Size::new(width, height), |x, y| {
        let (x, y) = (x as usize, y as usize);
        let around = (0..=2 * OUTLINE).flat_map(|i| (0..=2 * OUTLINE).map(move |j| (x + i, y + j)));
        let alpha = around.filter_map(|(x, y)| ink(x, y)).max().unwrap_or(0);
        let white = ink(x + OUTLINE, y + OUTLINE).unwrap_or(0);
        [white, white, white, alpha]
    })
}
