//! Puts a texture into an image: as its blocks if the device can use them, and otherwise as RGBA.

use std::borrow::Cow;
use std::ops::Range;

use benilla_frame::{
    ARRAY_LAYERS, BlockFormat, Format, ImageDesc, ImageId, Limits, Region, Size, Usage,
};
use benilla_scene::low_level::TextureBlocks;
use benilla_scene::{BlockAlpha, Texture};

use crate::uploader::{STAGING_BYTES, Uploader};

/// Whether a texture has alpha 0 that its blocks cannot hold. The terrain programs apply that
/// themselves, so that such a layer can stay compressed.
pub(crate) fn is_matte(texture: &Texture) -> bool {
    texture.blocks().is_some_and(|blocks| blocks.alpha == BlockAlpha::Zero)
}

/// What the textures of one array must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageShape {
    size: Size,
    levels: u32,
    format: Format,
}

impl ImageShape {
    /// The number of bytes that one image of this shape takes.
    fn bytes(self) -> usize {
        (0..self.levels).map(|level| self.format.image_bytes(self.size.level(level))).sum()
    }

    /// The most layers that an array of this shape gets. An array is uploaded whole, so one of
    /// several layers is no larger than the staging memory.
    pub fn most_layers(self) -> usize {
        (STAGING_BYTES / self.bytes()).clamp(1, ARRAY_LAYERS as usize)
    }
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

    pub fn shape(&self) -> ImageShape {
        let format = self.blocks.map_or(Format::Rgba8, |blocks| Format::Compressed(blocks.format));
        ImageShape { size: self.texture.size(), levels: self.texture.level_count(), format }
    }

    /// Some rows of a level, in the image's format.
    fn rows(&self, level: u32, rows: Range<u32>) -> Cow<'a, [u8]> {
        let Some(blocks) = self.blocks else { return self.texture.rgba_rows(level, rows) };
        let width = self.texture.size().level(level).width;
        let offset = |row| blocks.format.image_bytes(Size::new(width, row));
        Cow::Borrowed(&blocks.levels[level as usize][offset(rows.start)..offset(rows.end)])
    }
}

/// Makes an image and fills its layers, which are of one shape. Returns it with its number of
/// bytes. If that would pass a limit, the frame fails.
pub(crate) fn upload_image(
    uploader: &mut Uploader,
    layers: &[TextureUpload],
    usage: Usage,
) -> (ImageId, usize) {
    let shape = layers[0].shape();
    let ImageShape { size, levels, format } = shape;
    let bytes = shape.bytes() * layers.len();
    let side = size.width.max(size.height);
    uploader.check_limit("pixels along a texture", side.into(), layers[0].side_limit.into());
    uploader.admit(bytes);
    let image = uploader.image(ImageDesc { size, levels, format, usage });
    for level in 0..levels {
        write_level(uploader, layers, image, level);
    }
    uploader.uploaded.textures += bytes;
    (image, bytes)
}

/// Writes a level in strips, each of which fits the staging memory even when it is decoded.
fn write_level(uploader: &mut Uploader, layers: &[TextureUpload], image: ImageId, level: u32) {
    let ImageShape { size, format, .. } = layers[0].shape();
    let Size { width, height } = size.level(level);
    let block_row = Size::new(width, height.min(BlockFormat::SIDE));
    let block_rows = STAGING_BYTES / (format.image_bytes(block_row) * layers.len());
    let strip_rows = block_rows as u32 * BlockFormat::SIDE;
    for top in (0..height).step_by(strip_rows as usize) {
        if uploader.has_failed() {
            return;
        }
        let bottom = height.min(top + strip_rows);
        let mut bytes = layers[0].rows(level, top..bottom);
        for layer in &layers[1..] {
            bytes.to_mut().extend_from_slice(&layer.rows(level, top..bottom));
        }
        let region = Region { level, origin: [0, top], size: Size::new(width, bottom - top) };
        uploader.upload_to_image(image, region, &bytes);
    }
}
