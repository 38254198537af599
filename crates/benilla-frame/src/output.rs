//! How a frame is finished, and what comes of it.

use crate::{Error, Size};

/// The full-screen pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glow {
    /// The zone's glow weight, in 255ths.
    pub weight: u8,
    /// How far the picture moves towards its blur, in 255ths.
    pub haze: u8,
    /// The death combine, which ignores `haze`, in place of the glow combine.
    pub death: bool,
}

impl Default for Glow {
    /// Elwynn's.
    fn default() -> Self {
        Self { weight: 165, haze: 0, death: false }
    }
}

/// What a host's target does with the values written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// A UNORM target stores the frame's gamma values as they are.
    Gamma,
    /// An sRGB or float target takes linear values, so the frame is decoded as its last step.
    Linear,
}

/// An image of RGBA bytes, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: Size,
    rgba: Vec<u8>,
}

impl Picture {
    /// A picture of `size`, if that is not empty and `rgba` has four bytes for each pixel.
    pub fn new(size: Size, rgba: Vec<u8>) -> Result<Self, Error> {
        Error::check_texels("picture", size, rgba.len(), 4)?;
        Ok(Self { size, rgba })
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its bytes.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Its bytes.
    pub fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }

    /// The pixel in column `x` of row `y`, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let at = y as usize * self.size.width as usize + x as usize;
        self.rgba.as_chunks().0.get(at).copied().filter(|_| x < self.size.width)
    }

    /// Converts a frame drawn on a transparent background, whose colours are premultiplied, to
    /// the straight alpha of a PNG. Added light that covers nothing gets the alpha that shows it.
    #[must_use]
    pub fn with_straight_alpha(mut self) -> Self {
        for pixel in self.rgba.as_chunks_mut::<4>().0 {
            let alpha = pixel.iter().fold(0, |most, &byte| most.max(u32::from(byte)));
            if !matches!(alpha, 0 | 255) {
                *pixel = pixel.map(|byte| ((u32::from(byte) * 255 + alpha / 2) / alpha) as u8);
            }
            pixel[3] = alpha as u8;
        }
        self
    }
}
