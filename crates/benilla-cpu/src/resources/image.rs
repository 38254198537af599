//! The texels of an image, and how frames write and read them.

use benilla_frame::{BackendError, Format, ImageDesc, Region, Size};

use super::bytes::AlignedBytes;
use crate::compressed::{CompressedLevel, DecodeBudget, DecodedLevel};
use crate::texture::Texels;

/// An image: the rows of each level, from the top. The samples of a pixel lie together.
///
/// Two-channel texels are kept as the four bytes that they read as, so there is one sampler.
#[derive(Debug)]
pub struct StoredImage {
    /// The image's format, size and number of levels.
    pub desc: ImageDesc,
    /// The texels or blocks of each level, for one layer after another.
    pub levels: Vec<AlignedBytes>,
    /// What has been decoded of each level, if the image is compressed.
    decoded: Vec<DecodedLevel>,
}

impl StoredImage {
    pub(super) fn new(desc: ImageDesc) -> Result<Self, BackendError> {
        let level = |level| {
            let mut memory = AlignedBytes::default();
            let blocks = desc.format.blocks(desc.size.level(level));
            let count = blocks.area() * desc.usage.samples().count() as usize;
            memory.grow(count * desc.format.bytes().max(4), "an image")?;
            Ok(memory)
        };
        let chains = (0..desc.usage.layers()).flat_map(|_| 0..desc.levels);
        let levels: Vec<_> = chains.map(level).collect::<Result<_, _>>()?;
        Ok(Self { desc, decoded: vec![DecodedLevel::new(); levels.len()], levels })
    }

    /// Frees what has been decoded of the image's levels.
    pub(super) fn drop_decoded_levels(&mut self) {
        self.decoded.fill_with(DecodedLevel::new);
    }

    /// The index in `levels` of a level of a layer.
    fn index(&self, layer: usize, level: u32) -> usize {
        layer * self.desc.levels as usize + level as usize
    }

    /// The texels of a level, for a sampler.
    pub(super) fn texels<'a>(
        &'a self,
        layer: usize,
        level: u32,
        budget: &'a DecodeBudget,
    ) -> Texels<'a> {
        let index = self.index(layer, level);
        let memory = &self.levels[index];
        let Format::Compressed(format) = self.desc.format else {
            return Texels::Plain(memory.records());
        };
        Texels::Compressed(CompressedLevel {
            format,
            size: self.desc.size.level(level),
            blocks: memory.records(),
            decoded: &self.decoded[index],
            budget,
        })
    }

    /// Writes a region of every layer. `bytes` holds one layer after another.
    pub(super) fn write(&mut self, region: Region, bytes: &[u8]) {
        for (layer, bytes) in bytes.chunks(self.desc.format.image_bytes(region.size)).enumerate() {
            self.write_layer(layer, region, bytes);
        }
    }

    fn write_layer(&mut self, layer: usize, region: Region, bytes: &[u8]) {
        let Region { level, origin, size } = region;
        let index = self.index(layer, level);
        self.decoded[index].take();
        // A compressed image is copied as if its blocks were texels.
        let format = self.desc.format;
        let Size { width, .. } = format.blocks(self.desc.size.level(level));
        let [x, y] = origin.map(|texel| texel / format.block_side());
        let size = format.blocks(size);
        let texel = format.bytes().max(4);
        let rows = self.levels[index].records_mut().chunks_mut(width as usize * texel);
        let sources = bytes.chunks(size.width as usize * format.bytes());
        for (row, source) in rows.skip(y as usize).zip(sources) {
            let row: &mut [u8] = &mut row[x as usize * texel..][..size.width as usize * texel];
            if format == Format::Rg8 {
                for (texel, &[r, g]) in row.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
                    *texel = [r, g, 0, 255];
                }
            } else {
                row.copy_from_slice(source);
            }
        }
    }

    /// A copy of the first level, in the image's own format.
    pub(super) fn read(&self) -> Vec<u8> {
        let level = &self.levels[0];
        match self.desc.format {
            Format::Rg8 => {
                level.records::<[u8; 4]>().iter().flat_map(|&[r, g, _, _]| [r, g]).collect()
            }
            _ => level.records().to_vec(),
        }
    }
}
