//! The rasteriser.
//!
//! Draws are cut into [`Job`]s, whose triangles are shaded at the vertices and clipped, all in
//! parallel. Then the rows of tiles are filled in parallel: each row sorts the triangles that
//! cross it into its tiles, and each tile takes them in the order in which they were drawn. No
//! pixel has two writers and no sum has two orders, so threads cannot change a byte.

mod bins;
mod blend;
mod clip;
mod geometry;
#[cfg(test)]
mod tests;
mod tile;
mod triangle;

use benilla_frame::Size;
use rayon::prelude::*;

use bins::Bins;
pub use clip::Snapping;
pub use geometry::{Draw, Drawable};
use geometry::{Job, Triangles};

/// The longest side of a target.
pub const MAX_SIDE: u32 = 16_384;

/// The size of a tile. Ground lies flat on the screen, and short rows share out well.
const TILE: Size = Size::new(64, 16);

/// Triangles held at once. It bounds memory, however much is drawn.
const TRIANGLES_PER_WAVE: usize = 1 << 20;

/// A pass's attachments.
pub struct Target<'a> {
    /// The size of both.
    pub size: Size,
    /// Rows of pixels, from the top.
    pub color: &'a mut [[u8; 4]],
    /// Their depths, if the pass has any.
    pub depth: Option<&'a mut [f32]>,
}

/// Runs a render pass.
pub fn render(mut target: Target, mut clear: Option<[u8; 4]>, draws: &[Box<dyn Drawable + '_>]) {
    let mut jobs = draws.iter().flat_map(|draw| Job::cut(draw.as_ref())).peekable();
    while clear.is_some() || jobs.peek().is_some() {
        let (mut wave, mut count) = (Vec::new(), 0);
        while let Some(job) = jobs.next_if(|_| count < TRIANGLES_PER_WAVE) {
            count += job.triangles();
            wave.push(job);
        }
        let wave: Vec<_> = wave.par_iter().map(|job| job.run(target.size)).collect();
        fill(&mut target, clear.take(), &wave);
    }
}

fn fill(target: &mut Target, clear: Option<[u8; 4]>, wave: &[Triangles]) {
    let width = target.size.width;
    let band = (width * TILE.height) as usize;
    let mut depths = target.depth.as_deref_mut().map(|depth| depth.chunks_mut(band));
    let bands = target.color.chunks_mut(band).map(|color| Target {
        size: Size::new(width, color.len() as u32 / width),
        color,
        depth: depths.as_mut().and_then(Iterator::next),
    });
    let bands: Vec<_> = bands.collect();
    let new_bins = || Bins::new(width);
    bands.into_par_iter().enumerate().with_max_len(1).for_each_init(new_bins, |bins, numbered| {
        let (row, mut band) = numbered;
        if let Some(color) = clear {
            band.color.fill(color);
            band.depth.iter_mut().for_each(|depth| depth.fill(0.0));
        }
        bins.fill(&mut band, row as u16, wave);
    });
}
