//! Many arrays on the device, in a few buffers of bounded size.

use std::ops::Range;

use benilla_frame::{BufferId, Recorder};
use bytemuck::NoUninit;
use range_alloc::RangeAllocator;

use crate::uploader::Uploader;

/// A page doubles up to this size, which is a quarter of what WebGPU can bind by default. An array
/// that is larger gets a page to itself.
const PAGE_BYTES: u64 = 32 << 20;

/// Which buffer of a heap holds an array. The default is the first, which every heap has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HeapPageId(u32);

impl HeapPageId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An array in a heap. It starts at a multiple of its element's size.
#[derive(Debug, Default)]
pub(crate) struct HeapRange {
    pub page: HeapPageId,
    /// The index of the array's first element, with the page read as an array of such elements.
    pub first: u32,
    bytes: Range<u64>,
}

impl HeapRange {
    pub fn bytes(&self) -> usize {
        (self.bytes.end - self.bytes.start) as usize
    }
}

#[derive(Debug)]
struct HeapPage {
    buffer: BufferId,
    space: RangeAllocator<u64>,
}

impl HeapPage {
    fn new(recorder: &mut Recorder, size: u64) -> Self {
        Self { buffer: recorder.buffer(size), space: RangeAllocator::new(0..size) }
    }

    fn size(&self) -> u64 {
        self.space.initial_range().end
    }

    /// A size at which the page is sure to have room for an array.
    fn size_to_hold(&self, length: u64, alignment: u64) -> u64 {
        if self.space.is_empty() { length } else { self.size() + length + alignment }
    }
}

#[derive(Debug)]
pub(crate) struct Heap {
    pages: Vec<HeapPage>,
    /// The size of a page that is new or has been emptied.
    initial_size: u64,
    /// The size of the largest buffer that the device takes.
    buffer_limit: u64,
    /// The bytes of all the arrays.
    pub used_bytes: usize,
    /// Changes whenever a page's buffer is made or replaced, after which it must be bound again.
    pub revision: u64,
}

impl Heap {
    pub fn new(recorder: &mut Recorder, initial_size: u64, buffer_limit: u64) -> Self {
        let buffer_limit = buffer_limit & !3;
        let initial_size = initial_size.min(buffer_limit).max(4);
        let pages = vec![HeapPage::new(recorder, initial_size)];
        Self { pages, initial_size, buffer_limit, used_bytes: 0, revision: 0 }
    }

    #[inline]
    pub fn buffer(&self, page: HeapPageId) -> BufferId {
        self.pages[page.index()].buffer
    }

    /// The buffer of each page, in order.
    pub fn buffers(&self) -> impl Iterator<Item = BufferId> {
        self.pages.iter().map(|page| page.buffer)
    }

    /// Uploads an array. If that would pass a limit, the frame fails and the range is empty.
    pub fn add<T: NoUninit>(&mut self, uploader: &mut Uploader, array: &[T]) -> HeapRange {
        let data: &[u8] = bytemuck::cast_slice(array);
        let length = data.len() as u64;
        if length == 0
            || !uploader.check_limit("bytes in a mesh", length, self.buffer_limit)
            || !uploader.admit(data.len())
        {
            return HeapRange::default();
        }
        let range = loop {
            match self.allocate(length, size_of::<T>() as u64) {
                Some(range) => break range,
                None => self.grow(uploader, length, size_of::<T>() as u64),
            }
        };
        self.used_bytes += data.len();
        uploader.uploaded.meshes += data.len();
        uploader.upload_to_buffer(self.buffer(range.page), range.bytes.start, data);
        range
    }

    /// Takes room in the first page that has any, so that the later pages tend to empty.
    fn allocate(&mut self, length: u64, element_size: u64) -> Option<HeapRange> {
        for (page, number) in self.pages.iter_mut().zip(0..) {
            if let Ok(bytes) = page.space.allocate_range_aligned(length, element_size) {
                let first = (bytes.start / element_size) as u32;
                return Some(HeapRange { page: HeapPageId(number), first, bytes });
            }
        }
        None
    }

    /// Enlarges a page to hold an array, or else adds an empty page.
    fn grow(&mut self, recorder: &mut Recorder, length: u64, element_size: u64) {
        self.revision += 1;
        let full_size = PAGE_BYTES.min(self.buffer_limit);
        for page in &mut self.pages {
            let needed = page.size_to_hold(length, element_size);
            if needed <= full_size || page.space.is_empty() {
                let size = (2 * page.size()).min(full_size).max(needed);
                page.space.grow_to(size);
                recorder.grow_buffer(page.buffer, size);
                return;
            }
        }
        self.pages.push(HeapPage::new(recorder, self.initial_size));
    }

    /// Frees an array, and leaves `range` empty.
    pub fn free(&mut self, range: &mut HeapRange) {
        let range = std::mem::take(range);
        if range.bytes() > 0 {
            self.used_bytes -= range.bytes();
            self.pages[range.page.index()].space.free_range(range.bytes);
        }
    }

    /// Gives the memory of empty pages back to the device.
    pub fn shrink_empty_pages(&mut self, recorder: &mut Recorder) {
        for page in &mut self.pages {
            if page.space.is_empty() && page.size() > self.initial_size {
                recorder.drop_buffer(page.buffer);
                *page = HeapPage::new(recorder, self.initial_size);
                self.revision += 1;
            }
        }
    }
}
