//! Fonts, and the text of names.

mod atlas;
mod font;
mod glyph_image;
mod layout;
#[cfg(test)]
mod tests;

pub use font::Font;
pub use layout::{PlacedGlyph, Text};
