//! A buffer on the device that holds many arrays, and grows.

use std::ops::Range;

use benilla_frame::{BufferId, Recorder};
use bytemuck::NoUninit;
use range_alloc::RangeAllocator;

#[derive(Debug)]
pub(crate) struct Heap {
    pub id: BufferId,
    space: RangeAllocator<u64>,
    /// Doubling stops here; only a real need takes the size past it.
    limit: u64,
}

/// An array in a heap, at a multiple of its element's size.
#[derive(Debug, Default)]
pub(crate) struct HeapRange {
    bytes: Range<u64>,
    /// The place of its first element.
    pub first: u32,
}

impl HeapRange {
    pub fn bytes(&self) -> usize {
        (self.bytes.end - self.bytes.start) as usize
    }

    /// The places of the elements of an array of indices.
    pub fn indices(&self) -> Range<u32> {
        self.first..self.first + (self.bytes() / size_of::<u32>()) as u32
    }
}

impl Heap {
    pub fn new(recorder: &mut Recorder, size: u64, limit: u64) -> Self {
        Self { id: recorder.buffer(size), space: RangeAllocator::new(0..size), limit }
    }

    pub fn size(&self) -> u64 {
        self.space.initial_range().end
    }

    pub fn add<T: NoUninit>(&mut self, recorder: &mut Recorder, array: &[T]) -> HeapRange {
        let (length, element) = (size_of_val(array) as u64, size_of::<T>() as u64);
        if length == 0 {
            return HeapRange::default();
        }
        loop {
            if let Ok(bytes) = self.space.allocate_range_aligned(length, element) {
                recorder.write_buffer(self.id, bytes.start, array);
                return HeapRange { first: (bytes.start / element) as u32, bytes };
            }
            let size = (2 * self.size()).min(self.limit & !3).max(self.size() + length + element);
            self.space.grow_to(size);
            recorder.grow_buffer(self.id, size);
        }
    }

    /// Frees an array, leaving an empty one.
    pub fn free(&mut self, span: &mut HeapRange) {
        let bytes = std::mem::take(span).bytes;
        if !bytes.is_empty() {
            self.space.free_range(bytes);
        }
    }
}
