//! Puts a texture into an image: as its blocks if the device can use them, and otherwise as RGBA.

use std::borrow::Cow;

use benilla_frame::{BlockFormat, Format, ImageDesc, ImageId, Limits, Region, Size, Usage};
use benilla_scene::low_level::TextureBlocks;
use benilla_scene::{BlockAlpha, Texture};

use crate::uploader::{STAGING_BYTES, Uploader};

/// Whether a texture has alpha 0 that its blocks cannot hold. The terrain programs apply that
/// themselves, so that such a layer can stay compressed.
pub(crate) fn is_matte(texture: &Texture) -> bool {
    texture.blocks().is_some_and(|blocks| blocks.alpha == BlockAlpha::Zero)
}

/// A texture, and the form that it takes on a device.
pub(crate) struct TextureUpload<'a> {
    texture: &'a Texture,
    /// The texture's blocks, if they are uploaded as they are.
    blocks: Option<&'a TextureBlocks>,
    side_limit: u32,
}

impl<'a> TextureUpload<'a> {
    /// With `ignores_alpha`, the image's alpha may differ from the texture's.
    pub fn new(texture: &'a Texture, ignores_alpha: bool, limits: Limits) -> Self {
        let Size { width, height } = texture.size();
        // WebGPU takes a compressed image only if its first level is of whole blocks.
        let device_takes_blocks = limits.block_compression
            && width.is_multiple_of(BlockFormat::SIDE)
            && height.is_multiple_of(BlockFormat::SIDE);
        let blocks = texture.blocks().filter(|blocks| {
            device_takes_blocks && (ignores_alpha || blocks.alpha == BlockAlpha::Stored)
        });
        Self { texture, blocks, side_limit: limits.image_side }
    }

    fn format(&self) -> Format {
        self.blocks.map_or(Format::Rgba8, |blocks| Format::Compressed(blocks.format))
    }

    /// The number of bytes that the image takes.
    pub fn bytes(&self) -> usize {
        let level_bytes = |level| self.format().image_bytes(self.texture.size().level(level));
        (0..self.texture.level_count()).map(level_bytes).sum()
    }

    /// Makes the image and fills it. If that would pass a limit, the frame fails.
    pub fn record(&self, uploader: &mut Uploader) -> ImageId {
        let size = self.texture.size();
        let side = size.width.max(size.height);
        uploader.check_limit("pixels along a texture", side.into(), self.side_limit.into());
        uploader.admit(self.bytes());
        let levels = self.texture.level_count();
        let image = uploader.image(ImageDesc {
            size,
            levels,
            format: self.format(),
            usage: Usage::Sampled,
        });
        for level in 0..levels {
            self.write_level(uploader, image, level);
        }
        uploader.uploaded.textures += self.bytes();
        image
    }

    /// Writes a level in strips, each of which fits the staging memory even when it is decoded.
    fn write_level(&self, uploader: &mut Uploader, image: ImageId, level: u32) {
        let Size { width, height } = self.texture.size().level(level);
        let bytes_of_rows = |rows| self.format().image_bytes(Size::new(width, rows));
        let block_rows = STAGING_BYTES / bytes_of_rows(BlockFormat::SIDE);
        let strip_rows = block_rows as u32 * BlockFormat::SIDE;
        for top in (0..height).step_by(strip_rows as usize) {
            if uploader.has_failed() {
                return;
            }
            let bottom = height.min(top + strip_rows);
            let bytes = match self.blocks {
                Some(blocks) => {
                    let strip = bytes_of_rows(top)..bytes_of_rows(bottom);
                    Cow::Borrowed(&blocks.levels[level as usize][strip])
                }
                None => self.texture.rgba_rows(level, top..bottom),
            };
            let region = Region { level, origin: [0, top], size: Size::new(width, bottom - top) };
            uploader.upload_to_image(image, region, &bytes);
        }
    }
}
