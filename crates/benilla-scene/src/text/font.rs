//! A font, drawn once into an atlas.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontRef};
use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::text::atlas::GlyphAtlas;
use crate::text::glyph_image::{GlyphImage, LINE_PIXELS};
use crate::texture::Texture;
use crate::{check, limits};

/// ASCII, the letters of Europe's Latin alphabets, Greek, Cyrillic, and dashes and quotes.
const BUILT_IN_CHARACTERS: [RangeInclusive<char>; 8] =
    [' '..='~', '\u{A0}'..='ſ', 'Ș'..='ț', 'Ά'..='ώ', 'Ѐ'..='џ', 'Ґ'..='ґ', '–'..='…', '№'..='№'];

/// The character that is shown for those that a font lacks.
const STAND_IN: char = '?';

/// Some characters of a typeface, white with a black outline, in one texture. Cloning it is cheap.
///
/// ```
/// use benilla_scene::Font;
///
/// let font = Font::built_in();
/// assert!(font.has('ß') && font.has('Я') && !font.has('龍'));
/// ```
#[derive(Clone, Debug)]
pub struct Font(Arc<FontData>);

#[derive(Debug)]
struct FontData {
    atlas: Texture,
    glyphs: FxHashMap<char, Glyph>,
}

/// A character of a font.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    /// The glyph's width, in heights of a line.
    pub width: f32,
    /// Where the glyph is in the atlas, unless it draws nothing.
    pub corners: Option<[Vec2; 2]>,
}

impl Font {
    /// Noto Sans Bold, in the Latin, Greek and Cyrillic alphabets. It is drawn at the first call.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
            let characters = BUILT_IN_CHARACTERS.into_iter().flatten();
            Font::new(notosans::BOLD_TTF, characters).expect("the built-in font is sound")
        });
        BUILT_IN.clone()
    }

    /// Draws these `characters` of a TrueType or OpenType file, or those of them that it has.
    ///
    /// Each character is one glyph, and lines run from left to right. That suits Latin, Cyrillic,
    /// Chinese and Korean, but not scripts whose letters join.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the bytes are not a font. [`Error::Limit`] if it has more than
    /// [`limits::FONT_CHARACTERS`] of the characters, or they overflow [`limits::ATLAS_SIDE`].
    pub fn new(file: &[u8], characters: impl IntoIterator<Item = char>) -> Result<Self, Error> {
        let font = FontRef::try_from_slice(file)
            .map_err(|_| Error::invalid("font", "it is not a TrueType or OpenType file"))?;
        check::require(font.height_unscaled() > 0.0, "font", "its lines have no height")?;

        // Glyph 0 is a font's mark for a character that it lacks.
        let wanted = characters.into_iter().chain([' ', STAND_IN]);
        let found: BTreeSet<char> = wanted.filter(|&letter| font.glyph_id(letter).0 != 0).collect();
        check::limit("characters in a font", found.len() as u64, limits::FONT_CHARACTERS as u64)?;

        let draw = |&letter| GlyphImage::draw(&font, font.glyph_id(letter));
        let images: Vec<GlyphImage> = found.iter().map(draw).collect();
        let atlas = GlyphAtlas::pack(&images)?;
        let mut glyphs = FxHashMap::default();
        for (index, letter) in found.into_iter().enumerate() {
            let image = &images[index];
            let width = image.width as f32 / LINE_PIXELS as f32;
            let corners = (!image.is_blank()).then_some(atlas.corners[index]);
            glyphs.insert(letter, Glyph { width, corners });
        }
        Ok(Self(Arc::new(FontData { atlas: atlas.texture, glyphs })))
    }

    /// Whether the font has a character. One that it lacks shows as `?`.
    pub fn has(&self, character: char) -> bool {
        self.0.glyphs.contains_key(&character)
    }

    /// The texture that holds all of the font's glyphs.
    pub fn atlas(&self) -> &Texture {
        &self.0.atlas
    }

    /// The glyph that is shown for a character, if the font has any.
    pub(super) fn glyph(&self, character: char) -> Option<Glyph> {
        let stand_in = if character.is_whitespace() { ' ' } else { STAND_IN };
        let glyphs = &self.0.glyphs;
        glyphs.get(&character).or_else(|| glyphs.get(&stand_in)).copied()
    }
}
