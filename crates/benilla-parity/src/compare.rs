//! How far a GPU's picture is from the CPU's, and how far it may be. docs/parity.md has the reasons.

use benilla::Picture;
use serde::Serialize;

/// The CPU also draws each picture moved this far, in pixels, each way along both axes. Vulkan
/// promises only 4 sub-pixel bits, so a driver may move an edge by half of this.
pub const EDGE_SHIFT: f32 = 1.0 / 8.0;
/// Past an edge there may be a surface that is seen nearly edge-on, whose colour is back at the
/// pixel's own after that shift. This one is too short for that.
pub const FINE_EDGE_SHIFT: f32 = 1.0 / 128.0;
/// A pixel is on an edge if the second difference of its three shifted samples reaches this.
/// In a smooth picture rounding makes that 1 byte at most.
const EDGE_BEND: u32 = 2;
/// The same with mips, where texels a pixel wide would otherwise count as edges.
const MIPPED_EDGE_BEND: u32 = 6;

/// Bytes by which a pixel off the edges may differ where no mip level is chosen.
const MAGNIFIED_BOUND: u8 = 2;
/// Bytes by which most pixels may differ where the driver chooses mip levels.
const MIPPED_BOUND: u8 = 3;
/// Bytes by which a GPU's decoding of a BC texel may differ from the CPU's: Direct3D's tolerance of
/// 1 byte and 3% of the span of the endpoints, and less than 1 byte that the CPU's decoder drops.
const DECODER_ERROR: f32 = 1.0 + 0.03 * 255.0 + 1.0;
/// The most that glow multiplies an error by.
const GLOW_GAIN: f32 = 2.3;
/// Bytes by which most pixels may differ after glow.
const GLOWED_BOUND: u8 = 4;
/// The share of the pixels that counts as "most" in the two bounds above.
const LEAST_SHARE: f64 = 0.995;
/// The share of a picture that may be edge pixels past the bound.
const EDGE_CAP: f64 = 0.0025;
/// The same with mips, whose choice moves the outline of an alpha cut-out.
const MIPPED_EDGE_CAP: f64 = 0.005;
/// A seam is at least this many connected pixels.
const SEAM_PIXELS: usize = 8;
/// Each pixel of a seam differs by more than this many bytes.
const SEAM_BYTES: u8 = 12;

/// What a scene leaves to the driver, which decides its gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sampling {
    /// Nothing is rasterised, so every backend must give the same bytes.
    Exact,
    /// Textures are magnified, flat or have one level, and few blends round a pixel.
    Magnified,
    /// As for `Magnified`, but the driver decodes compressed blocks, and no shading brightens them.
    Compressed,
    /// The driver chooses mip levels.
    Mipped,
    /// As for `Mipped`, and the driver's own anisotropic filter is used.
    Anisotropic,
    /// As for `Magnified`, but shading multiplies the rounding, up to this many bytes.
    Amplified(u8),
    /// A game's files: as for `Mipped`, with compressed blocks.
    Game,
}

/// One backend's picture, before and after glow.
#[derive(Clone)]
pub struct BackendPictures {
    /// The backend's name.
    pub backend: &'static str,
    /// The picture without its glow.
    pub before: Picture,
    /// The picture with its glow.
    pub after: Picture,
}

/// One GPU backend against the CPU.
#[derive(Debug, Serialize)]
pub struct Agreement {
    pub backend: &'static str,
    /// Before glow and off the edges: how many pixels differ by 0 bytes, by 1, and so on.
    pub before: Histogram,
    /// The same on the edges.
    pub edges: Histogram,
    /// The same for all pixels after glow.
    pub after: Histogram,
    /// Edge pixels past the bound.
    pub edge_misses: usize,
    /// The most pixels off the edges in one connected group that differs grossly.
    pub seam: usize,
}

/// Pixels by the greatest difference of their channels.
#[derive(Debug, Default, Serialize)]
pub struct Histogram(Vec<usize>);

impl Histogram {
    fn add(&mut self, error: u8) {
        self.0.resize(self.0.len().max(usize::from(error) + 1), 0);
        self.0[usize::from(error)] += 1;
    }

    pub fn pixels(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn worst(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    fn past(&self, bound: u8) -> usize {
        self.0.iter().skip(usize::from(bound) + 1).sum()
    }

    pub fn share_within(&self, bound: u8) -> f64 {
        1.0 - self.past(bound) as f64 / self.pixels().max(1) as f64
    }
}

fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.rgba().as_chunks().0
}

/// For each pixel, the greatest difference of its channels.
pub fn errors(a: &Picture, b: &Picture) -> Vec<u8> {
    let error = |a: &[u8; 4], b: &[u8; 4]| (0..4).fold(0, |most, i| a[i].abs_diff(b[i]).max(most));
    pixels(a).iter().zip(pixels(b)).map(|(a, b)| error(a, b)).collect()
}

/// The pixels whose colour jumps when the picture moves by [`EDGE_SHIFT`]. `shifted` holds a pair
/// of opposite moves for each axis.
///
/// These are the pixels on outlines, alpha cut-outs and intersections. An edge between two
/// triangles of one smooth surface is not among them, so a crack there fails the gates.
pub fn edges(picture: &Picture, shifted: &[[Picture; 2]], sampling: Sampling) -> Vec<bool> {
    let least = if sampling.has_mips() { MIPPED_EDGE_BEND } else { EDGE_BEND };
    let bends = |at: usize, pair: &[Picture; 2]| {
        let [left, middle, right] =
            [&pair[0], picture, &pair[1]].map(|p| pixels(p)[at].map(u32::from));
        (0..4).any(|i| (left[i] + right[i]).abs_diff(2 * middle[i]) >= least)
    };
    (0..picture.size().area()).map(|at| shifted.iter().any(|pair| bends(at, pair))).collect()
}

/// Says where two pictures differ, if they do.
pub fn identical(a: &Picture, b: &Picture) -> Result<(), String> {
    match a == b {
        true => Ok(()),
        false => Err(describe(a, b, |_, error| error > 0)),
    }
}

/// The number, extent and worst few of the pixels that `counts` picks by place and error.
fn describe(a: &Picture, b: &Picture, counts: impl Fn(usize, u8) -> bool) -> String {
    let width = a.size().width as usize;
    let errors = errors(a, b).into_iter().enumerate();
    let mut wrong: Vec<_> = errors.filter(|&(at, error)| counts(at, error)).collect();
    let span = |of: &dyn Fn(usize) -> usize| {
        let all = || wrong.iter().map(|&(at, _)| of(at));
        format!("{} to {}", all().min().unwrap_or(0), all().max().unwrap_or(0))
    };
    let columns = span(&|at| at % width);
    let rows = span(&|at| at / width);
    wrong.sort_by_key(|&(_, error)| std::cmp::Reverse(error));
    let worst = wrong.iter().take(4).map(|&(at, _)| {
        format!(
            "({}, {}) is {:?} against {:?}",
            at % width,
            at / width,
            pixels(a)[at],
            pixels(b)[at]
        )
    });
    let worst = worst.collect::<Vec<_>>().join("; ");
    format!("{} pixels in columns {columns}, rows {rows}: {worst}", wrong.len())
}

/// The pixels off the edges in the connected group of gross errors that has most of them.
fn longest_seam(errors: &[u8], edges: &[bool], width: usize, gross: u8) -> Vec<usize> {
    let mut open: Vec<_> = errors.iter().map(|&error| error > gross).collect();
    let mut longest = Vec::new();
    for start in 0..open.len() {
        let mut seam = Vec::new();
        let mut stack = vec![start];
        while let Some(at) = stack.pop() {
            if open.get_mut(at).is_some_and(std::mem::take) {
                seam.extend((!edges[at]).then_some(at));
                let x = at % width;
                let y = at / width;
                for row in y.saturating_sub(1)..y + 2 {
                    stack.extend((x.saturating_sub(1)..width.min(x + 2)).map(|x| row * width + x));
                }
            }
        }
        if seam.len() > longest.len() {
            longest = seam;
        }
    }
    longest
}

impl Sampling {
    fn has_mips(self) -> bool {
        matches!(self, Self::Mipped | Self::Anisotropic | Self::Game)
    }

    /// Whether a pixel off the edges is past the bound, where none may be.
    pub(crate) fn has_stray_pixel(self, gpu: &Picture, cpu: &Picture, edges: &[bool]) -> bool {
        let is_stray = |(error, &edge): (u8, &bool)| error > self.bound() && !edge;
        !self.has_mips() && errors(gpu, cpu).into_iter().zip(edges).any(is_stray)
    }

    /// The bytes past which a pixel counts towards a seam.
    fn seam_bytes(self) -> u8 {
        if self == Self::Game { SEAM_BYTES + DECODER_ERROR as u8 } else { SEAM_BYTES }
    }

    /// The bound before glow, in bytes.
    pub fn bound(self) -> u8 {
        match self {
            Self::Exact => 0,
            Self::Magnified => MAGNIFIED_BOUND,
            Self::Compressed => MAGNIFIED_BOUND + DECODER_ERROR as u8,
            Self::Mipped | Self::Anisotropic => MIPPED_BOUND,
            Self::Amplified(bound) => bound,
            Self::Game => MIPPED_BOUND + DECODER_ERROR as u8,
        }
    }

    /// The bound after glow, in bytes.
    pub fn glowed_bound(self) -> u8 {
        match self {
            Self::Exact => 0,
            Self::Compressed | Self::Game => GLOWED_BOUND + (GLOW_GAIN * DECODER_ERROR) as u8,
            Self::Amplified(bound) => (GLOW_GAIN * f32::from(bound)) as u8,
            _ => GLOWED_BOUND,
        }
    }

    /// Measures `gpu` against `cpu`, and says which gates it fails.
    pub fn compare(
        self,
        gpu: &BackendPictures,
        cpu: &BackendPictures,
        edges: &[bool],
    ) -> (Agreement, Vec<String>) {
        let bound = self.bound();
        let glowed_bound = self.glowed_bound();
        let wrong = errors(&gpu.before, &cpu.before);
        let seam = longest_seam(&wrong, edges, cpu.before.size().width as usize, self.seam_bytes());
        let [mut before, mut on_edges, mut after] = Default::default();
        for (&error, &edge) in wrong.iter().zip(edges) {
            Histogram::add(if edge { &mut on_edges } else { &mut before }, error);
        }
        errors(&gpu.after, &cpu.after).into_iter().for_each(|error| after.add(error));
        let edge_misses = on_edges.past(bound);

        let mut faults = Vec::new();
        let mut fail = |gate: String, detail: String| {
            faults.push(format!("{} against cpu, {gate}: {detail}", gpu.backend));
        };
        let early = |counts: &dyn Fn(usize, u8) -> bool| describe(&gpu.before, &cpu.before, counts);
        let share = |all| if all { 1.0 } else { LEAST_SHARE };
        let least = share(!self.has_mips());
        if before.share_within(bound) < least {
            let gate = format!("{}% off the edges must be within {bound}", least * 100.0);
            fail(gate, early(&|at, error| !edges[at] && error > bound));
        }
        let cap = if self.has_mips() { MIPPED_EDGE_CAP } else { EDGE_CAP };
        let cap = (cap * edges.len() as f64) as usize;
        if edge_misses > cap {
            let gate = format!("at most {cap} edge pixels may be past {bound}");
            fail(gate, early(&|at, error| edges[at] && error > bound));
        }
        if self.has_mips() && seam.len() >= SEAM_PIXELS {
            fail("there must be no seam".into(), early(&|at, _| seam.contains(&at)));
        }
        let least = share(self == Self::Exact);
        if after.share_within(glowed_bound) < least {
            let gate = format!("{}% after glow must be within {glowed_bound}", least * 100.0);
            fail(gate, describe(&gpu.after, &cpu.after, |_, error| error > glowed_bound));
        }
        let backend = gpu.backend;
        let seam = seam.len();
        (Agreement { backend, before, edges: on_edges, after, edge_misses, seam }, faults)
    }
}

#[cfg(test)]
mod tests {
    use benilla::Size;

    use super::*;

    const SIZE: Size = Size::new(400, 300);

    fn grey(value: impl Fn(u32, u32) -> u8) -> Picture {
        let pixel = |at| [value(at % SIZE.width, at / SIZE.width); 4];
        Picture::new(SIZE, (0..SIZE.area() as u32).flat_map(pixel).collect()).unwrap()
    }

    /// The gates that a picture fails against one of 100, whose first ten rows are edges.
    fn faults(sampling: Sampling, before: Picture, after: Picture) -> String {
        let cpu =
            BackendPictures { backend: "cpu", before: grey(|_, _| 100), after: grey(|_, _| 100) };
        let edges: Vec<_> = (0..SIZE.area()).map(|at| at < 4000).collect();
        sampling
            .compare(&BackendPictures { backend: "gpu", before, after }, &cpu, &edges)
            .1
            .concat()
    }

    fn before(sampling: Sampling, value: impl Fn(u32, u32) -> u8) -> String {
        faults(sampling, grey(value), grey(|_, _| 100))
    }

    #[test]
    fn rounding_passes_and_one_byte_more_does_not() {
        for (sampling, bound) in [
            (Sampling::Exact, 0),
            (Sampling::Magnified, 2),
            (Sampling::Mipped, 3),
            (Sampling::Compressed, 11),
            (Sampling::Anisotropic, 3),
            (Sampling::Amplified(7), 7),
            (Sampling::Game, 12),
        ] {
            assert_eq!(before(sampling, |_, _| 100 + bound), "");
            assert!(before(sampling, |_, _| 101 + bound).contains("off the edges"));
        }
    }

    #[test]
    fn one_wrong_pixel_fails_a_magnified_scene_and_is_named() {
        let faults = before(Sampling::Magnified, |x, y| if (x, y) == (7, 90) { 103 } else { 100 });
        assert!(faults.contains("(7, 90) is [103, 103, 103, 103]"), "{faults}");
    }

    #[test]
    fn a_short_one_pixel_seam_fails_even_with_mips() {
        let diagonal = |x, y| if x == y && (50..58).contains(&x) { 113 } else { 100 };
        assert!(before(Sampling::Mipped, diagonal).contains("no seam"));
        let specks = |x, y| if x == y && x % 2 == 0 { 113 } else { 100 };
        assert_eq!(before(Sampling::Mipped, specks), "");
    }

    #[test]
    fn edge_pixels_may_flip_up_to_their_cap() {
        let flipped = |count| move |x, y| if y == 0 && x < count { 255 } else { 100 };
        assert_eq!(before(Sampling::Magnified, flipped(300)), "");
        assert!(before(Sampling::Magnified, flipped(301)).contains("edge pixels"));
    }

    #[test]
    fn after_glow_edges_count_like_any_pixel() {
        let rows = |rows| grey(|_, y| if y < rows { 105 } else { 104 });
        assert_eq!(faults(Sampling::Mipped, grey(|_, _| 100), rows(1)), "");
        assert!(faults(Sampling::Mipped, grey(|_, _| 100), rows(2)).contains("after glow"));
    }

    #[test]
    fn a_jump_is_an_edge_and_a_slope_is_not() {
        let moved = |by: u32| {
            grey(move |x, _| if x < 5 { 20 * by as u8 } else { 9 * u8::from(x + by > 50) })
        };
        let edges = edges(&moved(1), &[[moved(0), moved(2)]], Sampling::Magnified);
        assert_eq!((0..400).filter(|&x| edges[x]).collect::<Vec<_>>(), [49, 50]);
    }
}
