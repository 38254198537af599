//! The atlas images, called pages, that hold the weight and shadow maps of chunks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use benilla_frame::codes::PAGE_MAPS;
use benilla_frame::{Format, ImageDesc, ImageId, Region, Size, Usage};
use benilla_math::terrain::MAP_SIZE;
use benilla_scene::MAP_TEXELS;

use crate::uploader::Uploader;

const MAP_SIDE: u32 = MAP_SIZE as u32;
const SLOTS_PER_PAGE: u32 = PAGE_MAPS * PAGE_MAPS;

/// The weights of a chunk's three upper layers, then `lit`.
pub(crate) type MapPlanes = [[u8; MAP_TEXELS]; 4];

/// A map with four bits of each plane, which is all that they have unless weights are bytes.
pub(crate) fn pack_nibbles(planes: &MapPlanes) -> [[u8; 2]; MAP_TEXELS] {
    let [first, second, third, lit] = planes;
    std::array::from_fn(|at| {
        [first[at] & 0xF0 | lit[at] & 0x0F, second[at] & 0xF0 | third[at] & 0x0F]
    })
}

/// A map with a byte of each plane.
pub(crate) fn pack_bytes(planes: &MapPlanes) -> [[u8; 4]; MAP_TEXELS] {
    std::array::from_fn(|at| [planes[0][at], planes[1][at], planes[2][at], planes[3][at]])
}

/// The page that a map is in, and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PageSlot {
    pub page: ImageId,
    pub index: u32,
}

/// Pages with `TEXEL_BYTES` bytes to a texel.
///
/// The lowest free slot is taken first, which keeps the chunks in view on few pages.
#[derive(Debug, Default)]
pub(crate) struct MapPages<const TEXEL_BYTES: usize> {
    free: BinaryHeap<Reverse<PageSlot>>,
    /// How many slots of each page are in use.
    used_slots: BTreeMap<ImageId, usize>,
}

impl<const TEXEL_BYTES: usize> MapPages<TEXEL_BYTES> {
    const FORMAT: Format =
        if TEXEL_BYTES == Format::Rg8.bytes() { Format::Rg8 } else { Format::Rgba8 };
    pub const MAP_BYTES: usize = MAP_TEXELS * TEXEL_BYTES;

    /// Uploads a map. If that would pass a limit, the frame fails.
    pub fn add(
        &mut self,
        uploader: &mut Uploader,
        map: &[[u8; TEXEL_BYTES]; MAP_TEXELS],
    ) -> PageSlot {
        uploader.admit(Self::MAP_BYTES);
        let slot = match self.free.pop() {
            Some(Reverse(slot)) => slot,
            None => self.add_page(uploader),
        };
        *self.used_slots.entry(slot.page).or_default() += 1;
        let origin = [slot.index % PAGE_MAPS * MAP_SIDE, slot.index / PAGE_MAPS * MAP_SIDE];
        let region = Region { level: 0, origin, size: Size::new(MAP_SIDE, MAP_SIDE) };
        uploader.upload_to_image(slot.page, region, map.as_flattened());
        uploader.uploaded.maps += Self::MAP_BYTES;
        slot
    }

    /// Makes a page, and takes its first slot.
    fn add_page(&mut self, uploader: &mut Uploader) -> PageSlot {
        let size = Size::new(PAGE_MAPS * MAP_SIDE, PAGE_MAPS * MAP_SIDE);
        let desc = ImageDesc { size, levels: 1, format: Self::FORMAT, usage: Usage::Sampled };
        let page = uploader.image(desc);
        self.free.extend((1..SLOTS_PER_PAGE).map(|index| Reverse(PageSlot { page, index })));
        PageSlot { page, index: 0 }
    }

    pub fn free(&mut self, slot: PageSlot) {
        self.free.push(Reverse(slot));
        self.used_slots.entry(slot.page).and_modify(|used| *used -= 1);
    }

    /// Gives up a page that holds no map, if there is one, for the caller to drop.
    pub fn take_empty_page(&mut self) -> Option<ImageId> {
        let (&page, _) = self.used_slots.iter().find(|(_, used)| **used == 0)?;
        self.used_slots.remove(&page);
        self.free.retain(|Reverse(slot)| slot.page != page);
        Some(page)
    }

    /// The bytes of the slots in use.
    pub fn bytes(&self) -> usize {
        self.used_slots.values().sum::<usize>() * Self::MAP_BYTES
    }
}
