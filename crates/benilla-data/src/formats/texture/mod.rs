//! BLP2 and TGA textures.

mod blp;
mod encoding;
mod size;

use std::io::Cursor;

pub(crate) use blp::Blp;
pub use encoding::TexelEncoding;
use image::{DynamicImage, ImageDecoder, codecs::tga::TgaDecoder};
use size::check_size;

use super::span::FileSpan;
use crate::{Files, Name, Result, Source};

const TGA_HEADER_BYTES: usize = 18;
/// Where a TGA's header has its width and its height, of two bytes each.
const TGA_SIZE_OFFSET: usize = 12;

/// The file that a texture's name stands for.
pub(crate) enum TextureFile {
    Blp(Source),
    Tga(Source),
}

impl TextureFile {
    /// Tries `.blp` and then `.tga`, or the reverse for a name that ends in `.tga`.
    pub fn find(files: &Files, name: &Name) -> Result<Option<Self>> {
        let endings = if name.has_extension("tga") { [".tga", ".blp"] } else { [".blp", ".tga"] };
        for ending in endings {
            match files.read(name.with_ending(ending))? {
                Some(source) if ending == ".tga" => return Ok(Some(Self::Tga(source))),
                Some(source) => return Ok(Some(Self::Blp(source))),
                None => {}
            }
        }
        Ok(None)
    }

    /// The bytes that a scene's texture of this file takes, found without decoding it.
    pub fn kept_bytes(&self) -> Result<usize> {
        match self {
            Self::Blp(source) => Ok(Blp::parse(source)?.kept_bytes()),
            Self::Tga(source) => {
                let (width, height) = open_tga(FileSpan::new(source))?.dimensions();
                Ok(4 * width as usize * height as usize)
            }
        }
    }

    pub fn decode(&self) -> Result<Image> {
        match self {
            Self::Blp(source) => Image::from_blp(source),
            Self::Tga(source) => Image::from_tga(source),
        }
    }
}

/// A decoded texture, with the mip levels that its file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The width of mip level 0, in texels.
    pub width: u32,
    /// The height of mip level 0, in texels.
    pub height: u32,
    /// How the file stored the texels.
    pub encoding: TexelEncoding,
    /// Bits of alpha that the file stored. With 0, every texel is opaque.
    pub alpha_bits: u8,
    /// RGBA bytes, top row first. Each level has half the sides of the one before, at least 1.
    pub levels: Vec<Vec<u8>>,
}

impl Image {
    /// Reads the texture that a name stands for, if it is there: `.blp` and then `.tga`, or the
    /// reverse for a name that ends in `.tga`.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, and as [`Self::from_blp`] and [`Self::from_tga`] do.
    pub fn open(files: &Files, name: impl Into<Name>) -> Result<Option<Self>> {
        match TextureFile::find(files, &name.into())? {
            Some(file) => file.decode().map(Some),
            None => Ok(None),
        }
    }

    /// Decodes a BLP2 file.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, is an older BLP or a JPEG one, or has a side longer than
    /// [`limits::TEXTURE_SIDE`](crate::limits::TEXTURE_SIDE).
    pub fn from_blp(source: &Source) -> Result<Self> {
        let blp = Blp::parse(source)?;
        let Blp { width, height, encoding, alpha_bits, .. } = blp;
        Ok(Self { width, height, encoding, alpha_bits, levels: blp.decode() })
    }

    /// Decodes a TGA file, which has one mip level.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, or has a side longer than
    /// [`limits::TEXTURE_SIDE`](crate::limits::TEXTURE_SIDE).
    pub fn from_tga(source: &Source) -> Result<Self> {
        let file = FileSpan::new(source);
        let decoder = open_tga(file)?;
        let (width, height) = decoder.dimensions();
        // The best packing is two bytes for a run of 128 texels.
        let least_bytes = width as usize * height as usize / 64;
        let texels = file.part("the texels", TGA_HEADER_BYTES, least_bytes)?;
        let alpha_bits = if decoder.color_type().has_alpha() { 8 } else { 0 };
        let image = DynamicImage::from_decoder(decoder).map_err(|error| texels.damaged(error))?;
        let levels = vec![image.into_rgba8().into_raw()];
        Ok(Self { width, height, encoding: TexelEncoding::Tga, alpha_bits, levels })
    }
}

/// Reads and checks the header of a TGA file.
fn open_tga(file: FileSpan<'_>) -> Result<TgaDecoder<Cursor<&[u8]>>> {
    let header = file.named("the header", TGA_HEADER_BYTES);
    let decoder =
        TgaDecoder::new(Cursor::new(file.bytes)).map_err(|error| header.damaged(error))?;
    let (width, height) = decoder.dimensions();
    check_size(file.part("the size", TGA_SIZE_OFFSET, 4)?, width, height)?;
    Ok(decoder)
}
