//! Draws one character: white, with a black outline.

use ab_glyph::{Font as _, FontRef, GlyphId, ScaleFont as _, point};

/// The pixels from a font's ascent to its descent.
const FONT_PIXELS: usize = 40;
/// The width of the dark edge that keeps text legible against any ground.
const OUTLINE: usize = 2;
/// The height of every glyph's image, and so of a line.
pub(super) const LINE_PIXELS: usize = FONT_PIXELS + 2 * OUTLINE;
/// A wider glyph is cut off, so that a damaged font cannot ask for much memory.
const MAX_WIDTH: usize = 4 * LINE_PIXELS;

/// A glyph in an image that is as wide as its advance and as high as a line.
///
/// The image holds all of the outline, so a text's glyphs never overlap. If they did, they would
/// fight over depth.
pub(super) struct GlyphImage {
    pub width: usize,
    /// How much of each pixel the glyph covers, row by row.
    pub fill: Vec<u8>,
}

impl GlyphImage {
    pub fn draw(font: &FontRef, id: GlyphId) -> Self {
        let scaled = font.as_scaled(FONT_PIXELS as f32);
        let baseline = scaled.ascent().round() + OUTLINE as f32;
        let glyph = id.with_scale_and_position(scaled.scale, point(0.0, baseline));
        let advance = scaled.h_advance(id).round() as usize;
        let outlined = font.outline_glyph(glyph).filter(|outlined| {
            let ink = outlined.px_bounds();
            ink.width().max(ink.height()) <= MAX_WIDTH as f32
        });
        let Some(outlined) = outlined else { return Self::blank(advance) };

        let ink = outlined.px_bounds();
        let left = (ink.min.x as usize).clamp(OUTLINE, MAX_WIDTH);
        let mut image = Self::blank(advance.max(left + ink.width() as usize + OUTLINE));
        outlined.draw(|x, y, coverage| {
            let column = left + x as usize;
            let row = ink.min.y + y as f32;
            if column < image.width && (0.0..LINE_PIXELS as f32).contains(&row) {
                image.fill[row as usize * image.width + column] = (coverage * 255.0).round() as u8;
            }
        });
        image
    }

    fn blank(width: usize) -> Self {
        let width = width.min(MAX_WIDTH);
        Self { width, fill: vec![0; width * LINE_PIXELS] }
    }

    /// Whether the glyph draws nothing, as a space does.
    pub fn is_blank(&self) -> bool {
        self.fill.iter().all(|&coverage| coverage == 0)
    }

    /// The RGBA of each pixel, row by row.
    pub fn texels(&self) -> Vec<[u8; 4]> {
        // The outline is the fill, moved to each point of a disc.
        let mut alpha = vec![0; self.fill.len()];
        let reach = OUTLINE as isize;
        for down in -reach..=reach {
            for across in -reach..=reach {
                if down * down + across * across <= reach * reach + 1 {
                    self.add_moved_fill(&mut alpha, across, down);
                }
            }
        }
        self.fill.iter().zip(alpha).map(|(&white, alpha)| [white, white, white, alpha]).collect()
    }

    fn add_moved_fill(&self, alpha: &mut [u8], across: isize, down: isize) {
        let from_rows = self.fill.chunks_exact(self.width).skip((-down).max(0) as usize);
        let to_rows = alpha.chunks_exact_mut(self.width).skip(down.max(0) as usize);
        for (from_row, to_row) in from_rows.zip(to_rows) {
            let from = from_row.iter().skip((-across).max(0) as usize);
            let to = to_row.iter_mut().skip(across.max(0) as usize);
            for (from, to) in from.zip(to) {
                *to = (*to).max(*from);
            }
        }
    }
}
