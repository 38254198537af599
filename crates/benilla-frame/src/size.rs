//! The size of an image.

/// A width and a height in pixels.
///
/// ```
/// use benilla_frame::Size;
///
/// let size = Size::new(256, 64);
/// assert_eq!(size.level(7), Size::new(2, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Size {
    /// A size of `width` by `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The size of mip level `level`: halved that many times, and at least 1 by 1.
    pub fn level(self, level: u32) -> Self {
        let halve = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        Self::new(halve(self.width), halve(self.height))
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
