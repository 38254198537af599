//! Lays text out in centred lines.

use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::limits;
use crate::text::font::Font;
use crate::texture::Texture;

/// Lines of text in a font, each centred. Cloning it is cheap.
///
/// Its unit of length is the height of a line. Its origin is the middle of its lower edge, with x to
/// the right and y up.
///
/// ```
/// use benilla_scene::{Font, Text};
///
/// let text = Text::new(&Font::built_in(), "Тралл\n<Warchief>");
/// assert_eq!(text.size().y, 2.0);
/// assert_eq!(text.glyphs().len(), 15);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    atlas: Texture,
    glyphs: Arc<[PlacedGlyph]>,
    size: Vec2,
}

/// One character of a [`Text`]: a rectangle that shows a part of the font's atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedGlyph {
    /// The rectangle's top left and bottom right corners, in the text.
    pub corners: [Vec2; 2],
    /// The texture coordinates of those corners.
    pub uv: [Vec2; 2],
}

impl Text {
    /// Lays out the first [`limits::NAME_LENGTH`] characters of `text`. `\n` or `\r\n` ends a line.
    pub fn new(font: &Font, text: &str) -> Self {
        let end = text.char_indices().nth(limits::NAME_LENGTH).map_or(text.len(), |(at, _)| at);
        let text = &text[..end];
        let mut size = vec2(0.0, text.lines().count() as f32);
        let mut placed = Vec::new();
        for (number, line) in text.lines().enumerate() {
            let glyphs = line.chars().filter_map(|character| font.glyph(character));
            let width: f32 = glyphs.clone().map(|glyph| glyph.width).sum();
            size.x = size.x.max(width);
            let top = size.y - number as f32;
            let mut left = -0.5 * width;
            for glyph in glyphs {
                let right = left + glyph.width;
                let corners = [vec2(left, top), vec2(right, top - 1.0)];
                placed.extend(glyph.corners.map(|uv| PlacedGlyph { corners, uv }));
                left = right;
            }
        }
        Self { atlas: font.atlas().clone(), glyphs: placed.into(), size }
    }

    /// The width of the widest line, and the number of lines.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The characters that draw something, in the order of reading. No two of them overlap.
    pub fn glyphs(&self) -> &[PlacedGlyph] {
        &self.glyphs
    }

    /// The font's atlas.
    pub fn atlas(&self) -> &Texture {
        &self.atlas
    }
}
