//! Generated textures for the decals under a unit.

use benilla_math::color::{sat, to_byte};

use crate::art::square::square;
use crate::texture::Texture;

/// Generates a selection ring: a white band, strongest on the side that faces the eye.
pub fn ring() -> Texture {
    square(|position| {
        let band = sat(1.5 - (position.length() - 0.82).abs() * 11.0);
        [255, 255, 255, to_byte(band * (0.7 + 0.3 * position.y))]
    })
}

/// Generates a blob shadow: a black disc with a soft edge.
pub fn shadow() -> Texture {
    square(|position| [0, 0, 0, to_byte(0.6 * sat((0.98 - position.length()) * 2.0))])
}
