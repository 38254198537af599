//! The images that hold the weight and shadow maps of chunks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use benilla_math::terrain::MAP_SIZE;

use crate::MAP_TEXELS;
use crate::frame::{Format, ImageDesc, ImageId, Recorder, Region, Size, Usage};
use crate::layout::PAGE_MAPS;

const SLOTS: u32 = PAGE_MAPS * PAGE_MAPS;

/// A chunk's map, as a page holds it.
pub(super) type Map = [[u8; 4]; MAP_TEXELS];

/// Where a map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub page: ImageId,
    pub index: u32,
}

/// The lowest free slot goes first, which keeps the chunks in view on few pages.
#[derive(Debug, Default)]
pub(super) struct Pages {
    free: BinaryHeap<Reverse<Slot>>,
    taken: usize,
}

impl Pages {
    pub fn add(&mut self, recorder: &mut Recorder, map: &Map) -> Slot {
        let Reverse(slot) = self.free.pop().unwrap_or_else(|| {
            let size = Size::new(PAGE_MAPS * MAP_SIZE as u32, PAGE_MAPS * MAP_SIZE as u32);
            let desc = ImageDesc { size, levels: 1, format: Format::Rgba8, usage: Usage::Sampled };
            let page = recorder.image(desc);
            self.free.extend((1..SLOTS).map(|index| Reverse(Slot { page, index })));
            Reverse(Slot { page, index: 0 })
        });
        let origin = [slot.index % PAGE_MAPS, slot.index / PAGE_MAPS].map(|n| n * MAP_SIZE as u32);
        let region = Region { level: 0, origin, size: Size::new(MAP_SIZE as u32, MAP_SIZE as u32) };
        recorder.write_image(slot.page, region, map.as_flattened());
        self.taken += 1;
        slot
    }

    pub fn free(&mut self, slot: Slot) {
        self.free.push(Reverse(slot));
        self.taken -= 1;
    }

    /// The bytes of the slots in use.
    pub fn bytes(&self) -> usize {
        self.taken * size_of::<Map>()
    }
}
