//! The twins of `glow_blur.wgsl` and `glow_combine.wgsl`.

use std::array::from_fn;

use benilla_frame::Format;
use benilla_math::glow::fixed::{self, GlowParams, Tap};
use glam::{UVec2, UVec3, UVec4};
use rayon::prelude::*;

use crate::resources::{AlignedBytes, BindGroup};

/// Downsamples the frame, then blurs it across and down.
pub fn blur(group: BindGroup, output: &mut AlignedBytes) {
    let params: &GlowParams = group.uniform(0);
    let frame = group.image(1);
    let texels = &frame.levels[0];
    let across = match frame.desc.format {
        Format::Rgba32Float => blur_across(params, texels.records(), fixed::channels),
        _ => blur_across(params, texels.records(), fixed::byte_channels),
    };
    let rows = output.records_mut::<UVec2>().par_chunks_mut(params.blur.x as usize);
    rows.take(across.len()).enumerate().for_each(|(y, row)| {
        let lines: [&Vec<_>; 7] = from_fn(|i| clamped(&across, (y + i) as i32 - 3));
        for (x, words) in row.iter_mut().enumerate() {
            *words = fixed::pack(fixed::gauss4(lines.map(|line| line[x])));
        }
    });
}

/// The rows of the downsampled frame, each blurred along its length.
fn blur_across<T: Copy + Sync>(
    params: &GlowParams,
    frame: &[T],
    channels: impl Fn(T) -> UVec4 + Sync,
) -> Vec<Vec<UVec3>> {
    /// Reads no texel whose weight is zero.
    fn box4(tap: Tap, texel: impl Fn(i32) -> UVec3) -> UVec3 {
        let odd = |i| if tap.fraction == 0 { UVec3::ZERO } else { texel(tap.first + i) };
        fixed::box4([texel(tap.first), odd(1), texel(tap.first + 2), odd(3)], tap.fraction)
    }

    let lines: Vec<_> = frame.chunks(params.frame.x as usize).collect();
    let row = |y| {
        let down = Tap::down(y, params.down.y);
        let texel = |x| {
            let across = Tap::down(x, params.down.x);
            box4(down, |y| {
                box4(across, |x| channels(*clamped(clamped::<&[T]>(&lines, y), x)).truncate())
            })
        };
        let small: Vec<_> = (0..params.blur.x).map(texel).collect();
        let taps = |x| from_fn(|i| *clamped(&small, (x + i) as i32 - 3));
        (0..small.len()).map(|x| fixed::gauss4(taps(x))).collect()
    };
    (0..params.blur.y).into_par_iter().map(row).collect()
}

/// Combines the frame with its blur.
pub fn combine(group: BindGroup, output: &mut AlignedBytes) {
    let params = group.uniform(0);
    let frame = group.image(1);
    let blur = group.storage(2);
    let texels = &frame.levels[0];
    let output = output.records_mut();
    match frame.desc.format {
        Format::Rgba32Float => {
            combine_rows(params, texels.records(), fixed::channels, blur, output)
        }
        _ => combine_rows(params, texels.records(), fixed::byte_channels, blur, output),
    }
}

fn combine_rows<T: Copy + Sync>(
    params: &GlowParams,
    frame: &[T],
    channels: impl Fn(T) -> UVec4 + Sync,
    blur: &[UVec2],
    output: &mut [[u8; 4]],
) {
    /// Rows in one task. Neighbouring rows share most of their upsampling.
    const BAND: usize = 32;

    let width = params.frame.x as usize;
    let lines: Vec<_> = blur.chunks(params.blur.x as usize).take(params.blur.y as usize).collect();
    let columns: Vec<_> = (0..params.frame.x).map(|x| Tap::up(x, params.up.x)).collect();
    let upsampled = |row: i32| -> Vec<UVec3> {
        let line = *clamped(&lines, row);
        let texel = |x| fixed::unpack(*clamped(line, x));
        columns
            .iter()
            .map(|x| fixed::lerp(texel(x.first), texel(x.first + 1), x.fraction))
            .collect()
    };
    let bands = output.par_chunks_mut(BAND * width).zip(frame.par_chunks(BAND * width));
    bands.enumerate().for_each(|(band, (output, frame))| {
        let top = (band * BAND) as u32;
        let mut row = Tap::up(top, params.up.y).first;
        let mut above = upsampled(row);
        let mut below = upsampled(row + 1);
        for (y, (output, frame)) in (top..).zip(output.chunks_mut(width).zip(frame.chunks(width))) {
            let tap = Tap::up(y, params.up.y);
            while row < tap.first {
                row += 1;
                above = std::mem::replace(&mut below, upsampled(row + 1));
            }
            let blurred = above.iter().zip(&below).map(|(&a, &b)| fixed::lerp(a, b, tap.fraction));
            for ((pixel, &texel), blurred) in output.iter_mut().zip(frame).zip(blurred) {
                *pixel = params.combine(channels(texel), blurred).to_array().map(|byte| byte as u8);
            }
        }
    });
}

/// The item at `index`, or the nearest one.
#[inline]
fn clamped<T>(items: &[T], index: i32) -> &T {
    &items[(index.max(0) as usize).min(items.len() - 1)]
}
