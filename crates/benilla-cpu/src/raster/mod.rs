//! The rasteriser.
//!
//! Draws are cut into [`VertexJob`]s, whose triangles are shaded at the vertices and clipped, all in
//! parallel. Then the rows of tiles are filled in parallel: each row sorts the triangles that
//! cross it into its tiles, and each tile takes them in the order in which they were drawn. No
//! pixel has two writers and no sum has two orders, so threads cannot change a byte.

mod bins;
mod blend;
mod clip;
mod geometry;
mod mask;
mod multisample;
mod resolve;
mod target;
#[cfg(test)]
mod tests;
mod tile;
mod triangle;

use benilla_frame::Size;
use rayon::prelude::*;

use bins::Bins;
pub use clip::Snapping;
pub use geometry::{DrawCall, Drawable};
use geometry::{TriangleList, VertexJob};
pub use resolve::resolve;
use target::TILE;
pub use target::{Attachments, MAX_SIDE};

/// The most triangles that are held at once. This bounds memory, however much is drawn.
const TRIANGLES_PER_BATCH: usize = 1 << 20;

/// Runs a render pass.
pub fn render(
    mut target: Attachments,
    mut clear: Option<[u8; 4]>,
    draws: &[Box<dyn Drawable + '_>],
) {
    let mut jobs = draws.iter().flat_map(|draw| VertexJob::split(draw.as_ref())).peekable();
    while clear.is_some() || jobs.peek().is_some() {
        let mut batch = Vec::new();
        let mut count = 0;
        while let Some(job) = jobs.next_if(|_| count < TRIANGLES_PER_BATCH) {
            count += job.triangles();
            batch.push(job);
        }
        let batch: Vec<_> =
            batch.par_iter().map(|job| job.run(target.size, target.samples)).collect();
        fill(&mut target, clear.take(), &batch);
    }
}

/// Draws a batch of triangles, with the rows of tiles in parallel.
fn fill(target: &mut Attachments, clear: Option<[u8; 4]>, batch: &[TriangleList]) {
    let width = target.size.width;
    let samples = target.samples;
    let row_samples = width * samples.count();
    let band = (row_samples * TILE.height) as usize;
    let mut depths = target.depth.as_deref_mut().map(|depth| depth.chunks_mut(band));
    let bands = target.color.chunks_mut(band).map(|color| Attachments {
        size: Size::new(width, color.len() as u32 / row_samples),
        samples,
        color,
        depth: depths.as_mut().and_then(Iterator::next),
    });
    let bands: Vec<_> = bands.collect();
    let new_bins = || Bins::new(width, samples);
    bands.into_par_iter().enumerate().with_max_len(1).for_each_init(new_bins, |bins, numbered| {
        let (row, mut band) = numbered;
        if let Some(color) = clear {
            band.color.fill(color);
            band.depth.iter_mut().for_each(|depth| depth.fill(0.0));
        }
        bins.fill(&mut band, row as u16, batch);
    });
}
