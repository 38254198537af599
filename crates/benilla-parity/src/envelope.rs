//! The range that a pixel may take, where no single picture of the CPU's is the right one.

use benilla::Picture;

use super::compare::BackendPictures;

/// For each byte of a picture, the least and the greatest value that the CPU has drawn for it.
struct ByteRanges(Vec<(u8, u8)>);

impl ByteRanges {
    /// The ranges over `pictures`, which have one size, and over the pixels within `radius`.
    fn new(pictures: &[&Picture], radius: usize) -> Self {
        let width = pictures[0].size().width as usize;
        let height = pictures[0].size().height as usize;
        let around = |at: usize, end: usize| at.saturating_sub(radius)..end.min(at + radius + 1);
        let mut ranges = vec![(u8::MAX, 0); 4 * width * height];
        for (pixel, ranges) in ranges.chunks_mut(4).enumerate() {
            for row in around(pixel / width, height) {
                let columns = around(pixel % width, width);
                let bytes = 4 * (row * width + columns.start)..4 * (row * width + columns.end);
                for picture in pictures {
                    for (at, &byte) in picture.rgba()[bytes.clone()].iter().enumerate() {
                        let (least, greatest) = ranges[at % 4];
                        ranges[at % 4] = (least.min(byte), greatest.max(byte));
                    }
                }
            }
        }
        Self(ranges)
    }

    fn nearest(&self, picture: &Picture) -> Picture {
        let bytes = picture.rgba().iter().zip(&self.0);
        let clamped = bytes.map(|(&byte, &(least, greatest))| byte.clamp(least, greatest));
        Picture::new(picture.size(), clamped.collect()).expect("it has the picture's own size")
    }
}

/// Everything that lies between several pictures of the CPU's, before and after glow.
pub struct Envelope {
    before: ByteRanges,
    after: ByteRanges,
}

impl Envelope {
    /// Each pixel may be like any within `radius` of it in one of `pictures`, or between those.
    pub fn new(pictures: &[BackendPictures], radius: usize) -> Self {
        let before: Vec<_> = pictures.iter().map(|it| &it.before).collect();
        let after: Vec<_> = pictures.iter().map(|it| &it.after).collect();
        Self { before: ByteRanges::new(&before, radius), after: ByteRanges::new(&after, radius) }
    }

    /// The pictures inside the envelope that are nearest to a GPU's. The gates measure against them.
    pub fn nearest(&self, gpu: &BackendPictures) -> BackendPictures {
        BackendPictures {
            backend: "cpu",
            before: self.before.nearest(&gpu.before),
            after: self.after.nearest(&gpu.after),
        }
    }
}

#[cfg(test)]
mod tests {
    use benilla::Size;

    use super::*;

    fn row(greys: [u8; 4]) -> Picture {
        Picture::new(Size::new(4, 1), greys.map(|grey| [grey; 4]).concat()).unwrap()
    }

    #[test]
    fn a_pixel_is_held_to_what_was_drawn_within_the_radius() {
        let drawn = [&row([10, 20, 30, 40]), &row([15, 20, 30, 90])];
        let seen = row([12, 0, 255, 0]);
        assert!(ByteRanges::new(&drawn, 0).nearest(&seen) == row([12, 20, 30, 40]));
        assert!(ByteRanges::new(&drawn, 1).nearest(&seen) == row([12, 10, 90, 30]));
    }
}
