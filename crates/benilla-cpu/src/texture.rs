//! Trilinear and anisotropic sampling, by the formulas of the Vulkan specification.

use benilla_frame::{Sampler, Size, Wrap};
use glam::{BVec4A, Vec2, Vec4, Vec4Swizzles};

use crate::compressed::CompressedLevel;
use crate::unorm;

/// An image with its sampler.
pub struct SampledImage<'a> {
    levels: Vec<Level<'a>>,
    /// Whether u, v, u and v repeat.
    repeats: BVec4A,
    anisotropy: f32,
    /// Multiplies the sides of every pixel's footprint.
    pub footprint_scale: f32,
}

/// Where the texels of one mip level come from.
pub enum Texels<'a> {
    Plain(&'a [[u8; 4]]),
    Compressed(CompressedLevel<'a>),
}

struct Level<'a> {
    texels: Texels<'a>,
    extent: Vec2,
    columns: Axis,
    rows: Axis,
}

/// One side of a level, with the texels that stand in just beyond its ends.
struct Axis {
    len: u32,
    before_first: u32,
    after_last: u32,
}

impl Axis {
    fn new(len: u32, wrap: Wrap) -> Self {
        match wrap {
            Wrap::Repeat => Self { len, before_first: len - 1, after_last: 0 },
            Wrap::Clamp => Self { len, before_first: 0, after_last: len - 1 },
        }
    }

    /// The texels on either side of a boundary, which counts from 0 to `len`.
    #[inline]
    fn around(&self, boundary: u32) -> [usize; 2] {
        let before = boundary.wrapping_sub(1);
        let before = if before < self.len { before } else { self.before_first };
        let after = if boundary < self.len { boundary } else { self.after_last };
        [before as usize, after as usize]
    }
}

impl Level<'_> {
    #[inline(always)]
    fn gather(&self, corner: [u32; 2]) -> [[u8; 4]; 4] {
        let [left, right] = self.columns.around(corner[0]);
        let [top, bottom] = self.rows.around(corner[1]).map(|row| row * self.columns.len as usize);
        let texels = match &self.texels {
            Texels::Plain(texels) => texels,
            Texels::Compressed(level) => match level.texels() {
                Some(texels) => texels,
                None => {
                    return level.decode_texels([
                        top + left,
                        top + right,
                        bottom + left,
                        bottom + right,
                    ]);
                }
            },
        };
        [texels[top + left], texels[top + right], texels[bottom + left], texels[bottom + right]]
    }

    /// Mixes the four texels that meet at a corner, giving channels from 0 to 255.
    #[inline(always)]
    fn bilinear(&self, corner: [u32; 2], across: Vec4, down: Vec4) -> Vec4 {
        bilinear(self.gather(corner), across, down)
    }
}

/// Mixes gathered texels, giving channels from 0 to 255.
#[inline(always)]
pub fn bilinear([a, b, c, d]: [[u8; 4]; 4], across: Vec4, down: Vec4) -> Vec4 {
    let upper = mix(unorm::widen(a), unorm::widen(b), across);
    let lower = mix(unorm::widen(c), unorm::widen(d), across);
    mix(upper, lower, down)
}

/// Exact where `a` equals `b`, so a flat texture reads as its own bytes.
#[inline]
fn mix(a: Vec4, b: Vec4, share: Vec4) -> Vec4 {
    a + (b - a) * share
}

/// How far texture coordinates move from one pixel to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient {
    /// The step to the pixel on the right.
    pub x: Vec2,
    /// The step to the pixel below.
    pub y: Vec2,
}

impl<'a> SampledImage<'a> {
    /// `levels` are the texels of a mip chain that starts at `size`.
    pub fn new(size: Size, levels: impl Iterator<Item = Texels<'a>>, sampler: Sampler) -> Self {
        let levels = levels.zip(0..).map(|(texels, level)| {
            let Size { width, height } = size.level(level);
            Level {
                texels,
                extent: Vec2::new(width as f32, height as f32),
                columns: Axis::new(width, sampler.wrap[0]),
                rows: Axis::new(height, sampler.wrap[1]),
            }
        });
        let [u, v] = sampler.wrap.map(|wrap| wrap == Wrap::Repeat);
        let anisotropy = f32::from(sampler.anisotropy);
        Self {
            levels: levels.collect(),
            repeats: BVec4A::new(u, v, u, v),
            anisotropy,
            footprint_scale: 1.0,
        }
    }

    /// The texels of the first level that meet at a corner: upper left and right, then lower.
    #[inline]
    pub fn gather(&self, corner: [u32; 2]) -> [[u8; 4]; 4] {
        self.levels[0].gather(corner)
    }

    /// Chooses the levels and taps for one quad of pixels. `bias` is added to the level of detail.
    #[inline(always)]
    pub fn filter(&self, gradient: Gradient, bias: f32) -> Filter<'_> {
        let extent = self.levels[0].extent;
        let steps = [gradient.x, gradient.y].map(|step| step * self.footprint_scale);
        let [x, y] = steps.map(|step| (step * extent).length_squared());
        let axis = if x > y { steps[0] } else { steps[1] };
        let major = if x > y { x } else { y };
        let minor = if x > y { y } else { x };

        let mut taps = 1;
        let mut footprint = major;
        if self.anisotropy > 1.0 && major > 1.0 {
            // Taps closer together than a texel would add nothing.
            let ratio = (major / minor.max(1.0)).sqrt().min(self.anisotropy);
            taps = (ratio + 0.99) as u32;
            footprint = major / (ratio * ratio);
        }

        let last = self.levels.len() - 1;
        let level_of_detail = (0.5 * log2(footprint) + bias).max(0.0).min(last as f32);
        let fine = level_of_detail as u32;
        let share = level_of_detail - fine as f32;
        Filter {
            texture: self,
            fine: &self.levels[fine as usize],
            coarse: (share > 0.0).then(|| (&self.levels[fine as usize + 1], share)),
            taps,
            axis,
        }
    }

    /// One tap, with channels from 0 to 255. The two halves of each vector serve the two levels.
    #[inline(always)]
    fn trilinear(&self, fine: &Level, coarse: Option<(&Level, f32)>, uv: Vec2) -> Vec4 {
        let uv = Vec4::from((uv, uv));
        let repeated = uv - unorm::round(uv - 0.5);
        let uv = Vec4::select(self.repeats, repeated, uv).saturate();

        let at = uv * Vec4::from((fine.extent, coarse.map_or(fine, |(level, _)| level).extent));
        let corners = unorm::round_to_integers(at);
        let shares = at - unorm::round(at) + 0.5;
        let color = fine.bilinear([corners.x, corners.y], shares.xxxx(), shares.yyyy());
        let Some((coarse, share)) = coarse else { return color };
        let coarser = coarse.bilinear([corners.z, corners.w], shares.zzzz(), shares.wwww());
        mix(color, coarser, Vec4::splat(share))
    }
}

/// A texture, set up for one quad of pixels.
pub struct Filter<'a> {
    texture: &'a SampledImage<'a>,
    fine: &'a Level<'a>,
    coarse: Option<(&'a Level<'a>, f32)>,
    taps: u32,
    /// The longer side of a pixel's footprint, along which the taps are spread.
    axis: Vec2,
}

impl Filter<'_> {
    /// The colour at `uv`.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2) -> Vec4 {
        match self.taps {
            1 => self.texture.trilinear(self.fine, self.coarse, uv) * (1.0 / 255.0),
            _ => self.sample_along_axis(uv),
        }
    }

    #[inline(never)]
    fn sample_along_axis(&self, uv: Vec2) -> Vec4 {
        let tap = |uv| self.texture.trilinear(self.fine, self.coarse, uv);
        let share = 1.0 / self.taps as f32;
        let offsets = (0..self.taps).map(|tap| (tap as f32 + 0.5) * share - 0.5);
        offsets.map(|offset| tap(uv + self.axis * offset)).sum::<Vec4>() * (share / 255.0)
    }
}

/// log₂ of a positive number, to within 0.008 and exact at powers of two: the exponent, plus a
/// parabola through the mantissa.
#[inline]
fn log2(value: f32) -> f32 {
    let bits = value.to_bits();
    let exponent = (bits >> 23 & 0xFF) as f32 - 127.0;
    let mantissa = (bits & 0x7F_FFFF) as f32 / 8_388_608.0;
    exponent + mantissa + 0.3466 * mantissa * (1.0 - mantissa)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texture(
        levels: &[Vec<[u8; 4]>],
        size: Size,
        wrap: Wrap,
        anisotropy: u8,
    ) -> SampledImage<'_> {
        let sampler = Sampler { wrap: [wrap; 2], anisotropy };
        SampledImage::new(size, levels.iter().map(|texels| Texels::Plain(texels)), sampler)
    }

    /// Flat levels of 0, 40, 80 and so on, from 16 × 16.
    fn numbered(levels: u8) -> Vec<Vec<[u8; 4]>> {
        (0..levels).map(|level| vec![[40 * level; 4]; 256 >> (2 * level)]).collect()
    }

    /// The level of detail for a pixel that covers `x` by `y` texels.
    fn detail(levels: u8, anisotropy: u8, [x, y]: [f32; 2], bias: f32) -> f32 {
        let levels = numbered(levels);
        let texture = texture(&levels, Size::new(16, 16), Wrap::Repeat, anisotropy);
        let gradient = Gradient { x: Vec2::X * x / 16.0, y: Vec2::Y * y / 16.0 };
        let level = texture.filter(gradient, bias).sample(Vec2::splat(0.3)).x * 255.0 / 40.0;
        (level * 100.0).round() / 100.0
    }

    #[test]
    fn edges_repeat_or_clamp() {
        let levels = [vec![[0; 4], [90; 4], [240; 4]]];
        let read = |wrap, u| {
            let texture = texture(&levels, Size::new(3, 1), wrap, 1);
            unorm::encode(texture.filter(Gradient::default(), 0.0).sample(Vec2::new(u, -7.3)))[0]
        };
        let places = [0.0, 1.0 / 6.0, 1.0 / 3.0, 0.5, 1.0, -2.5, 4.0];
        assert_eq!(places.map(|u| read(Wrap::Repeat, u)), [120, 0, 45, 90, 120, 90, 120]);
        assert_eq!(places.map(|u| read(Wrap::Clamp, u)), [0, 0, 45, 90, 240, 0, 240]);
    }

    #[test]
    fn the_level_follows_the_longer_side_and_the_bias() {
        assert_eq!(detail(5, 1, [0.3, 0.9], 0.0), 0.0);
        assert_eq!(detail(5, 1, [4.0, 1.0], 0.0), 2.0);
        assert_eq!(detail(5, 1, [1.0, 3.0], 0.0), 1.58);
        assert_eq!(detail(5, 1, [4.0, 1.0], -0.5), 1.5);
    }

    #[test]
    fn a_short_chain_stops_at_its_last_level() {
        assert_eq!(detail(2, 1, [16.0, 16.0], 0.0), 1.0);
        assert_eq!(detail(1, 1, [16.0, 16.0], 0.0), 0.0);
    }

    #[test]
    fn anisotropy_follows_the_shorter_side_as_far_as_it_can() {
        assert_eq!(detail(5, 8, [8.0, 2.0], 0.0), 1.0);
        assert_eq!(detail(5, 2, [8.0, 1.0], 0.0), 2.0);
    }

    #[test]
    fn anisotropic_taps_average_along_the_footprint_only() {
        let stripes = [(0..16).map(|at| [if at % 2 == 0 { 0 } else { 200 }; 4]).collect()];
        let texture = texture(&stripes, Size::new(4, 4), Wrap::Repeat, 4);
        let read = |x, y| texture.filter(Gradient { x, y }, 0.0).sample(Vec2::splat(0.375));
        assert_eq!(unorm::encode(read(Vec2::X, Vec2::Y / 4.0))[0], 100);
        assert_eq!(unorm::encode(read(Vec2::X / 4.0, Vec2::Y))[0], 200);
    }

    #[test]
    fn wild_coordinates_read_some_texel() {
        let levels = vec![vec![[7; 4]; 4], vec![[7; 4]]];
        let texture = texture(&levels, Size::new(2, 2), Wrap::Repeat, 16);
        for wild in [f32::INFINITY, -1e30, 5e6, f32::NAN].map(Vec2::splat) {
            let color = texture.filter(Gradient { x: wild, y: wild }, 0.0).sample(wild);
            assert!(color.is_nan() || unorm::encode(color) == [7; 4]);
        }
    }
}
