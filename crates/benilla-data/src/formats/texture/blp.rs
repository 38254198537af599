//! BLP2, the game's own texture format.

use std::{borrow::Cow, mem::offset_of};

use benilla_frame::Size;
use bytemuck::{Pod, Zeroable};

use super::{encoding::TexelEncoding, size::check_size};
use crate::{Result, Source, formats::span::FileSpan};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlpHeader {
    magic: [u8; 4],
    /// 0 for JPEG data, and 1 for every other encoding.
    content: u32,
    /// 1 for a palette, 2 for DXT and 3 for BGRA.
    encoding: u8,
    alpha_bits: u8,
    /// In a DXT file: 1 for DXT3, 7 for DXT5, and anything else for DXT1.
    alpha_type: u8,
    has_mips: u8,
    width: u32,
    height: u32,
    level_offsets: [u32; 16],
    level_sizes: [u32; 16],
}

const HEADER_BYTES: usize = size_of::<BlpHeader>();

/// A BLP2 file whose mip levels are checked, and still encoded.
pub(crate) struct Blp<'a> {
    pub width: u32,
    pub height: u32,
    pub encoding: TexelEncoding,
    /// Bits of alpha in a texel. With 0, every texel is opaque, whatever a DXT block says.
    pub alpha_bits: u8,
    /// The stored bytes of each mip level, largest first. A DXT level of w by h texels has exactly
    /// ⌈w/4⌉ × ⌈h/4⌉ blocks.
    pub levels: Vec<Cow<'a, [u8]>>,
    /// 256 BGRA colours, or none if the encoding has no palette.
    palette: &'a [[u8; 4]],
}

impl<'a> Blp<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = FileSpan::new(source);
        if let [b'B', b'L', b'P', version @ (b'0' | b'1'), ..] = *file.bytes {
            return Err(file.unsupported(format_args!("BLP{}", version as char), "BLP2"));
        }
        file.expect_magic(b"BLP2")?;
        let header: BlpHeader = file.read("the header", 0)?;
        let BlpHeader { width, height, alpha_bits, .. } = header;
        let encoding = header.texel_encoding(file)?;
        let size_field = file.part("the size", offset_of!(BlpHeader, width), 8)?;
        check_size(size_field, width, height)?;

        let mut blp =
            Self { width, height, encoding, alpha_bits, levels: Vec::new(), palette: &[] };
        if encoding == TexelEncoding::Bgra && alpha_bits > 0 {
            // These files often hold junk in that field.
            blp.alpha_bits = 8;
        }
        blp.levels.push(blp.read_level(file, 0, header.level_offsets[0] as usize)?);
        if encoding == TexelEncoding::Palette {
            blp.palette = file.part("the palette", HEADER_BYTES, 256 * 4)?.bytes.as_chunks().0;
        }
        for level in 1..header.level_count() {
            let offset = header.level_offsets[level] as usize;
            let is_in_file = (HEADER_BYTES..file.bytes.len()).contains(&offset);
            // Converters leave entries for levels that they never wrote.
            if header.level_sizes[level] == 0 || !is_in_file {
                break;
            }
            blp.levels.push(blp.read_level(file, level, offset)?);
        }
        Ok(blp)
    }

    /// The width and height of a mip level.
    fn level_size(&self, level: usize) -> [usize; 2] {
        [self.width, self.height].map(|side| (side as usize >> level).max(1))
    }

    /// The bytes of the mip level at `offset`, whatever size the file's table gives it.
    ///
    /// The game's encoder rounds a level down to whole blocks, and the game reads on into the
    /// levels that follow. What would lie past the end of the file is zeros.
    fn read_level(&self, file: FileSpan<'a>, level: usize, offset: usize) -> Result<Cow<'a, [u8]>> {
        let [width, height] = self.level_size(level);
        let is_smallest = level > 0 && width.min(height) < 4;
        let required = if is_smallest { 0 } else { self.least_stored_bytes(width, height) };
        let start = file.part("a mip level", offset, required)?;
        if offset < HEADER_BYTES {
            return Err(start.damaged("it lies inside the header"));
        }
        let needed = self.needed_bytes(width, height);
        let mut stored = Cow::from(file.skip(offset).named("a mip level", needed).bytes);
        if stored.len() < needed {
            stored.to_mut().resize(needed, 0);
        }
        Ok(stored)
    }

    /// The bytes that decoding a level of this size reads.
    fn needed_bytes(&self, width: usize, height: usize) -> usize {
        let texels = width * height;
        match self.encoding.block_format() {
            Some(format) => format.image_bytes(Size::new(width as u32, height as u32)),
            None if self.encoding == TexelEncoding::Palette => {
                texels + (texels * usize::from(self.alpha_bits)).div_ceil(8)
            }
            None => 4 * texels,
        }
    }

    /// The fewest bytes that any writer stores for a level of this size: they round down.
    fn least_stored_bytes(&self, width: usize, height: usize) -> usize {
        let texels = width * height;
        match self.encoding.block_format() {
            Some(format) => ((width / 4) * (height / 4)).max(1) * format.block_bytes(),
            None if self.encoding == TexelEncoding::Palette => {
                texels + texels * usize::from(self.alpha_bits) / 8
            }
            None => 4 * texels,
        }
    }

    /// The bytes of every mip level as a scene keeps it: as blocks, or else as RGBA.
    pub fn kept_bytes(&self) -> usize {
        let mut bytes = 0;
        for (level, stored) in self.levels.iter().enumerate() {
            let [width, height] = self.level_size(level);
            bytes += if self.encoding.block_format().is_some() {
                stored.len()
            } else {
                4 * width * height
            };
        }
        bytes
    }

    /// Decodes every mip level to RGBA bytes.
    pub fn decode(&self) -> Vec<Vec<u8>> {
        (0..self.levels.len()).map(|level| self.decode_level(level)).collect()
    }

    fn decode_level(&self, level: usize) -> Vec<u8> {
        let [width, height] = self.level_size(level);
        let stored = &self.levels[level];
        let mut rgba = vec![[0; 4]; width * height];
        if let Some(format) = self.encoding.block_format() {
            let decoded = format.decode(Size::new(width as u32, height as u32), stored);
            rgba.as_flattened_mut().copy_from_slice(&decoded);
        } else if self.encoding == TexelEncoding::Palette {
            self.decode_palette(stored, &mut rgba);
        } else {
            for (texel, &[b, g, r, a]) in rgba.iter_mut().zip(stored.as_chunks().0) {
                *texel = [r, g, b, a];
            }
        }
        if self.alpha_bits == 0 {
            for texel in &mut rgba {
                texel[3] = u8::MAX;
            }
        }
        rgba.into_flattened()
    }

    /// Decodes one index byte a texel, and the alpha plane after them, which has its low bits first.
    fn decode_palette(&self, stored: &[u8], rgba: &mut [[u8; 4]]) {
        let (indices, alphas) = stored.split_at(rgba.len());
        let bits = usize::from(self.alpha_bits);
        let mask = ((1_u16 << bits) - 1) as u8;
        let scale = u8::MAX.checked_div(mask).unwrap_or(0);
        for (n, (texel, &index)) in rgba.iter_mut().zip(indices).enumerate() {
            let [b, g, r, _] = self.palette[usize::from(index)];
            let alpha = alphas.get(n * bits / 8).map_or(0, |byte| byte >> (n * bits % 8));
            *texel = [r, g, b, (alpha & mask) * scale];
        }
    }
}

impl BlpHeader {
    fn texel_encoding(&self, file: FileSpan) -> Result<TexelEncoding> {
        if self.content == 0 {
            return Err(file.unsupported("a JPEG BLP", "palette, DXT and BGRA"));
        }
        let Self { encoding, alpha_bits, .. } = *self;
        match encoding {
            1 if matches!(alpha_bits, 0 | 1 | 4 | 8) => Ok(TexelEncoding::Palette),
            2 if self.alpha_type == 1 => Ok(TexelEncoding::Dxt3),
            2 if self.alpha_type == 7 => Ok(TexelEncoding::Dxt5),
            2 => Ok(TexelEncoding::Dxt1),
            3 => Ok(TexelEncoding::Bgra),
            _ => {
                let field = file.part("the encoding", offset_of!(Self, encoding), 2)?;
                Err(field.damaged(format_args!(
                    "there is no encoding {encoding} with {alpha_bits} alpha bits"
                )))
            }
        }
    }

    /// How many mip levels the file claims. The size must have been checked.
    fn level_count(&self) -> usize {
        if self.has_mips == 0 { 1 } else { self.width.max(self.height).ilog2() as usize + 1 }
    }
}
