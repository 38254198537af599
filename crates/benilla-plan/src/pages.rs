//! The images that hold the weight and shadow maps of chunks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use benilla_frame::codes::PAGE_MAPS;
use benilla_frame::{Format, ImageDesc, ImageId, Recorder, Region, Size, Usage};
use benilla_math::terrain::MAP_SIZE;
use benilla_scene::MAP_TEXELS;

const SLOTS: u32 = PAGE_MAPS * PAGE_MAPS;

/// The weights of a chunk's three upper layers, then `lit`.
pub(crate) type Planes = [[u8; MAP_TEXELS]; 4];

/// Four bits of each plane, which is all that they have unless a layer's weights are bytes.
pub(crate) fn nibbles([first, second, third, lit]: &Planes) -> [[u8; 2]; MAP_TEXELS] {
    std::array::from_fn(|at| {
        [first[at] & 0xF0 | lit[at] & 0x0F, second[at] & 0xF0 | third[at] & 0x0F]
    })
}

pub(crate) fn bytes(planes: &Planes) -> [[u8; 4]; MAP_TEXELS] {
    std::array::from_fn(|at| [planes[0][at], planes[1][at], planes[2][at], planes[3][at]])
}

/// Where a map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PageSlot {
    pub page: ImageId,
    pub index: u32,
}

/// Pages of `TEXEL` bytes to a texel. The lowest free slot goes first, which keeps the chunks in
/// view on few pages.
#[derive(Debug, Default)]
pub(crate) struct Pages<const TEXEL: usize> {
    free: BinaryHeap<Reverse<PageSlot>>,
    taken: usize,
}

impl<const TEXEL: usize> Pages<TEXEL> {
    const FORMAT: Format = if TEXEL == Format::Rg8.bytes() { Format::Rg8 } else { Format::Rgba8 };

    pub fn add(&mut self, recorder: &mut Recorder, map: &[[u8; TEXEL]; MAP_TEXELS]) -> PageSlot {
        let Reverse(slot) = self.free.pop().unwrap_or_else(|| {
            let size = Size::new(PAGE_MAPS * MAP_SIZE as u32, PAGE_MAPS * MAP_SIZE as u32);
            let desc = ImageDesc { size, levels: 1, format: Self::FORMAT, usage: Usage::Sampled };
            let page = recorder.image(desc);
            self.free.extend((1..SLOTS).map(|index| Reverse(PageSlot { page, index })));
            Reverse(PageSlot { page, index: 0 })
        });
        let origin = [slot.index % PAGE_MAPS, slot.index / PAGE_MAPS].map(|n| n * MAP_SIZE as u32);
        let region = Region { level: 0, origin, size: Size::new(MAP_SIZE as u32, MAP_SIZE as u32) };
        recorder.write_image(slot.page, region, map.as_flattened());
        self.taken += 1;
        slot
    }

    pub fn free(&mut self, slot: PageSlot) {
        self.free.push(Reverse(slot));
        self.taken -= 1;
    }

    /// The bytes of the slots in use.
    pub fn bytes(&self) -> usize {
        self.taken * MAP_TEXELS * TEXEL
    }
}
