//! A frame that has been read back.

use benilla_frame::Size;
use benilla_scene::{Error, check};

/// An image of RGBA bytes, top row first.
///
/// ```
/// let picture = benilla_plan::Picture::new(benilla_scene::Size::new(1, 1), vec![9, 8, 7, 255])?;
/// assert_eq!(picture.pixel(0, 0), Some([9, 8, 7, 255]));
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: Size,
    rgba: Vec<u8>,
}

impl Picture {
    /// A picture of `size` with these bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the size is empty, or `rgba` has not four bytes for each pixel.
    pub fn new(size: Size, rgba: Vec<u8>) -> Result<Self, Error> {
        check::texels("picture", size, rgba.len(), 4)?;
        Ok(Self { size, rgba })
    }

    /// The picture's width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The picture's bytes, four to a pixel.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Takes the picture's bytes, four to a pixel.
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
