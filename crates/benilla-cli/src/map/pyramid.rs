//! The lower zooms: each picture is the four below it at half their size.

use anyhow::Result;
use benilla::{
    Size,
    glam::{UVec2, UVec4, uvec2},
    math::grid::TileId,
};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{
    folder::ExportFolder,
    grid::{self, Area, MAX_ZOOM},
    mosaic, stream,
};

/// Makes the pictures above `tiles` that are missing or out of date.
pub fn build(
    folder: &ExportFolder,
    tiles: &[TileId],
    side: u32,
    progress: &ProgressBar,
) -> Result<()> {
    let levels: Vec<_> =
        (0..MAX_ZOOM).rev().map(|zoom| (zoom, grid::pictures(tiles, zoom))).collect();
    progress.inc_length(levels.iter().map(|(_, pictures)| pictures.len() as u64).sum());
    for (zoom, pictures) in levels {
        let update = |at: [u32; 2]| update(folder, zoom, at.into(), side).map(|()| progress.inc(1));
        pictures.into_par_iter().try_for_each(update)?;
    }
    Ok(())
}

fn update(folder: &ExportFolder, zoom: u32, at: UVec2, side: u32) -> Result<()> {
    let first = at * 2;
    let quarters = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)].map(|step| first + step);
    let stamp = folder.stamp_of(zoom + 1, quarters);
    if stamp.is_on(&folder.picture(zoom, at)) {
        return Ok(());
    }
    let below = Area { columns: first.x..=first.x + 1, rows: first.y..=first.y + 1 };
    stream::write_rows(&folder.picture(zoom, at), Size::new(side, side), stamp, |write| {
        let mut upper = Vec::new();
        mosaic::read_rows(folder, zoom + 1, below, side, |row| {
            if upper.is_empty() {
                upper.extend_from_slice(row);
                return Ok(());
            }
            let pairs = upper.as_chunks().0.iter().zip(row.as_chunks().0);
            let halved: Vec<_> = pairs.map(|(upper, lower)| mean(upper, lower)).collect();
            upper.clear();
            write(halved.as_flattened())
        })
    })
}

/// The mean of two pairs of pixels, in which each colour counts as far as it is opaque.
fn mean(upper: &[u8; 8], lower: &[u8; 8]) -> [u8; 4] {
    const ALL_OPAQUE: u32 = 4 * 255;
    let pixel =
        |pair: &[u8; 8], at: usize| UVec4::from(std::array::from_fn(|c| pair[at + c].into()));
    let pixels = [pixel(upper, 0), pixel(upper, 4), pixel(lower, 0), pixel(lower, 4)];
    let sum: UVec4 = pixels.iter().sum();
    let mean = match sum.w {
        0 => UVec4::ZERO,
        ALL_OPAQUE => (sum + 2) / 4,
        cover => {
            let weighted: UVec4 = pixels.iter().map(|pixel| pixel * pixel.w).sum();
            ((weighted + cover / 2) / cover).with_w((cover + 2) / 4)
        }
    };
    mean.to_array().map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transparent_pixel_does_not_darken_its_neighbours() {
        assert_eq!(mean(&[200, 100, 50, 255, 0, 0, 0, 0], &[0; 8]), [200, 100, 50, 64]);
        assert_eq!(
            mean(&[200, 0, 0, 255, 0, 0, 0, 255], &[0, 0, 9, 255, 0, 0, 0, 255]),
            [50, 0, 2, 255]
        );
    }
}
