//! BLP2 and TGA textures.

use std::{borrow::Cow, io::Cursor};

use image::{DynamicImage, ImageDecoder, codecs::tga::TgaDecoder};

use super::span::{Fields, Span};
use crate::{Files, Name, Result, Source, limits};

const HEADER: usize = 148;

/// How a texture's file stores its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// An index into 256 colours, and a separate alpha plane.
    Palette,
    /// DXT1, also called BC1.
    Dxt1,
    /// DXT3, also called BC2.
    Dxt3,
    /// DXT5, also called BC3.
    Dxt5,
    /// Four bytes a texel.
    Bgra,
    /// Any kind of TGA.
    Tga,
}

impl Encoding {
    fn dxt(self) -> Option<texpresso::Format> {
        match self {
            Self::Dxt1 => Some(texpresso::Format::Bc1),
            Self::Dxt3 => Some(texpresso::Format::Bc2),
            Self::Dxt5 => Some(texpresso::Format::Bc3),
            Self::Palette | Self::Bgra | Self::Tga => None,
        }
    }
}

/// A decoded texture, with the mip levels that its file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Texels across level 0.
    pub width: u32,
    /// Texels down level 0.
    pub height: u32,
    /// How the file stored it.
    pub encoding: Encoding,
    /// Bits of alpha that the file stored. With 0, every texel is opaque.
    pub alpha_bits: u8,
    /// RGBA bytes, top row first. Each level has half the sides of the one before, at least 1.
    pub levels: Vec<Vec<u8>>,
}

impl Image {
    /// Reads the texture that a reference means, if it is there: `.blp` and then `.tga`, or the
    /// reverse for a name that ends in `.tga`.
    pub fn open(files: &Files, name: impl Into<Name>) -> Result<Option<Self>> {
        let name = name.into();
        let mut kinds = [(".blp", Self::from_blp as fn(&Source) -> _), (".tga", Self::from_tga)];
        if name.has_extension("tga") {
            kinds.reverse();
        }
        for (ending, decode) in kinds {
            if let Some(source) = files.read(name.with_ending(ending))? {
                return decode(&source).map(Some);
            }
        }
        Ok(None)
    }

    /// Decodes a BLP2 file.
    pub fn from_blp(source: &Source) -> Result<Self> {
        let file = Span::new(source);
        if let [b'B', b'L', b'P', version @ (b'0' | b'1'), ..] = *file.bytes {
            return Err(file.unsupported(format_args!("BLP{}", version as char), "BLP2"));
        }
        file.expect_magic(b"BLP2")?;
        let header = file.record::<HEADER>("the header", 0)?;
        let [kind, alpha_bits, alpha_kind, mipped] = header.at(8);
        let encoding = match (header.at::<u32>(4), kind, alpha_kind) {
            (0, ..) => return Err(file.unsupported("a JPEG BLP", "palette, DXT and BGRA")),
            (_, 1, _) if matches!(alpha_bits, 0 | 1 | 4 | 8) => Encoding::Palette,
            (_, 2, 1) => Encoding::Dxt3,
            (_, 2, 7) => Encoding::Dxt5,
            (_, 2, _) => Encoding::Dxt1,
            (_, 3, _) => Encoding::Bgra,
            _ => {
                let problem = format!("there is no encoding {kind} with {alpha_bits} alpha bits");
                return Err(file.part("the encoding", 8, 2)?.damaged(problem));
            }
        };
        let [width, height] = header.at(12);
        check_size(file.part("the size", 12, 8)?, width, height)?;

        let mut image = Self { width, height, encoding, alpha_bits, levels: Vec::new() };
        let count = if mipped == 0 { 1 } else { width.max(height).ilog2() as usize + 1 };
        for level in 0..count {
            let offset = header.long(20 + 4 * level);
            let size = header.long(84 + 4 * level);
            // Converters leave entries for levels that they never wrote.
            if level > 0 && (size == 0 || !(HEADER..file.bytes.len()).contains(&offset)) {
                break;
            }
            let stored = image.stored_level(file, level, offset)?;
            let texels = image.decode(file, level, &stored)?;
            image.levels.push(texels);
        }
        if encoding == Encoding::Bgra && alpha_bits > 0 {
            // These files often hold junk there.
            image.alpha_bits = 8;
        }
        Ok(image)
    }

    /// The width and height of a mip level.
    fn level_size(&self, level: usize) -> [usize; 2] {
        [self.width, self.height].map(|side| (side as usize >> level).max(1))
    }

    /// The bytes of the mip level at `offset`, whatever size the file's table gives it.
    ///
    /// The game's encoder rounds a level down to whole blocks, and the game reads on into the
    /// levels that follow. What would lie past the end of the file is zeros.
    fn stored_level<'a>(
        &self,
        file: Span<'a>,
        level: usize,
        offset: usize,
    ) -> Result<Cow<'a, [u8]>> {
        let [width, height] = self.level_size(level);
        let texels = width * height;
        let alpha_bits = texels * usize::from(self.alpha_bits);
        // What decoding takes, and the least that any writer stores.
        let (needed, least) = match self.encoding.dxt() {
            Some(format) => {
                let whole_blocks = ((width / 4) * (height / 4)).max(1);
                (format.compressed_size(width, height), whole_blocks * format.block_size())
            }
            None if self.encoding == Encoding::Palette => {
                (texels + alpha_bits.div_ceil(8), texels + alpha_bits / 8)
            }
            None => (4 * texels, 4 * texels),
        };
        let is_smallest = level > 0 && width.min(height) < 4;
        let start = file.part("a mip level", offset, if is_smallest { 0 } else { least })?;
        if offset < HEADER {
            return Err(start.damaged("it lies inside the header"));
        }
        let mut stored = Cow::from(file.skip(offset).named("a mip level", needed).bytes);
        if stored.len() < needed {
            stored.to_mut().resize(needed, 0);
        }
        Ok(stored)
    }

    /// The RGBA of a mip level, from its stored bytes.
    fn decode(&self, file: Span, level: usize, stored: &[u8]) -> Result<Vec<u8>> {
        let [width, height] = self.level_size(level);
        let texels = width * height;
        let bits = usize::from(self.alpha_bits);
        let mut rgba = vec![[0; 4]; texels];
        if let Some(format) = self.encoding.dxt() {
            format.decompress(stored, width, height, rgba.as_flattened_mut());
        } else if self.encoding == Encoding::Palette {
            let palette = file.record::<1024>("the palette", HEADER)?.as_chunks().0;
            let (indices, alphas) = stored.split_at(texels);
            let full = ((1_u16 << bits) - 1) as u8;
            let scale = u8::MAX.checked_div(full).unwrap_or(0);
            for (n, (texel, &index)) in rgba.iter_mut().zip(indices).enumerate() {
                let [b, g, r, _] = palette[usize::from(index)];
                let alpha = alphas.get(n * bits / 8).map_or(0, |byte| byte >> (n * bits % 8));
                *texel = [r, g, b, (alpha & full) * scale];
            }
        } else {
            for (texel, &[b, g, r, a]) in rgba.iter_mut().zip(stored.as_chunks().0) {
                *texel = [r, g, b, a];
            }
        }
        if bits == 0 {
            rgba.iter_mut().for_each(|texel| texel[3] = u8::MAX);
        }
        Ok(rgba.into_flattened())
    }

    /// Decodes a TGA file, which has one level.
    pub fn from_tga(source: &Source) -> Result<Self> {
        let file = Span::new(source);
        let decoder = TgaDecoder::new(Cursor::new(file.bytes));
        let decoder = decoder.map_err(|error| file.named("the header", 18).damaged(error))?;
        let (width, height) = decoder.dimensions();
        check_size(file.part("the size", 12, 4)?, width, height)?;
        // The best packing is two bytes for a run of 128 texels.
        file.part("the texels", 18, width as usize * height as usize / 64)?;
        let alpha_bits = if decoder.color_type().has_alpha() { 8 } else { 0 };
        let image = DynamicImage::from_decoder(decoder);
        let image = image.map_err(|error| file.skip(18).named("the texels", 0).damaged(error))?;
        let levels = vec![image.into_rgba8().into_raw()];
        Ok(Self { width, height, encoding: Encoding::Tga, alpha_bits, levels })
    }
}

fn check_size(field: Span, width: u32, height: u32) -> Result<()> {
    field.limit("texels on a side", width.max(height) as usize, limits::TEXTURE_SIDE)?;
    if width == 0 || height == 0 {
        return Err(field.damaged(format_args!("it is {width} by {height} texels")));
    }
    Ok(())
}
