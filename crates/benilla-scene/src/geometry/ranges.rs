//! The triangles that batches draw, given each batch's range of indices.

use std::ops::Range;

/// The part of a mesh's indices that a batch's range names.
#[inline]
pub(crate) fn indices_in<'a>(indices: &'a [u32], range: &Range<u32>) -> &'a [u32] {
    &indices[range.start as usize..range.end as usize]
}

/// Whether one of a range's triangles starts at this place in the indices.
#[inline]
pub(crate) fn has_triangle(range: &Range<u32>, first_index: u32) -> bool {
    range.contains(&first_index) && (first_index - range.start).is_multiple_of(3)
}

/// Where each triangle of the ranges starts in the indices. Ranges may overlap, but each triangle
/// is listed once.
pub(crate) fn triangles_of_ranges(ranges: impl Iterator<Item = Range<u32>>) -> Vec<u32> {
    let mut ranges: Vec<_> = ranges.collect();
    ranges.sort_unstable_by_key(|range| range.start);
    let mut triangles = Vec::new();
    // Ranges share triangles only if their starts are equal modulo 3.
    let mut listed_until = [0; 3];
    for range in ranges {
        let listed_until = &mut listed_until[range.start as usize % 3];
        triangles.extend((range.start.max(*listed_until)..range.end).step_by(3));
        *listed_until = range.end.max(*listed_until);
    }
    triangles
}
