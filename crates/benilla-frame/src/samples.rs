//! How many samples a pixel has, and where they lie.

/// The number of points in each pixel at which coverage and depth are tested.
///
/// ```
/// use benilla_frame::Samples;
///
/// assert_eq!(Samples::default().count(), 1);
/// assert_eq!(Samples::from_count(4), Some(Samples::Four));
/// assert_eq!(Samples::from_count(2), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Samples {
    /// The pixel's centre alone, so edges are jagged.
    #[default]
    One,
    /// Multisample anti-aliasing. A triangle is still shaded once for each pixel, and the pixel is
    /// the mean of its four samples.
    Four,
}

impl Samples {
    /// The samples of this count, if it is 1 or 4.
    pub const fn from_count(count: u32) -> Option<Self> {
        match count {
            1 => Some(Self::One),
            4 => Some(Self::Four),
            _ => None,
        }
    }

    /// The number of samples, as a graphics API takes it.
    pub const fn count(self) -> u32 {
        self.positions().len() as u32
    }

    /// Where each sample lies, in pixels to the right of and below its pixel's top left corner.
    /// These are the standard positions of Vulkan, Direct3D and WebGPU.
    pub const fn positions(self) -> &'static [[f32; 2]] {
        match self {
            Self::One => &[[0.5, 0.5]],
            Self::Four => &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]],
        }
    }
}
