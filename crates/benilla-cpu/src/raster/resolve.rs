//! Resolves a target of four samples into one of a single sample.

use rayon::prelude::*;

use super::multisample::SAMPLES;

/// Gives each pixel the mean of its four samples, rounded to the nearest byte.
pub fn resolve(samples: &[[[u8; 4]; SAMPLES]], pixels: &mut [[u8; 4]]) {
    const PIXELS_PER_TASK: usize = 1 << 14;
    let tasks = pixels.par_chunks_mut(PIXELS_PER_TASK).zip(samples.par_chunks(PIXELS_PER_TASK));
    tasks.for_each(|(pixels, samples)| {
        for (pixel, &samples) in pixels.iter_mut().zip(samples) {
            *pixel = mean(samples);
        }
    });
}

#[inline]
fn mean([a, b, c, d]: [[u8; 4]; SAMPLES]) -> [u8; 4] {
    let channel = |at: usize| {
        let sum = u16::from(a[at]) + u16::from(b[at]) + u16::from(c[at]) + u16::from(d[at]);
        ((sum + 2) / 4) as u8
    };
    [channel(0), channel(1), channel(2), channel(3)]
}
