//! Textures, as RGBA bytes or as a file's compressed blocks.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use benilla_frame::{BlockFormat, Size};

use crate::error::Error;
use crate::shared::Shared;
use crate::texture_blocks::{BlockAlpha, TextureBlocks};
use crate::{check, limits};

/// An image of gamma colours and alpha, with its mip levels. Cloning it is cheap.
///
/// A renderer uploads it when it is first seen, and frees that copy once the last clone is gone.
///
/// ```
/// use benilla_scene::{Size, Texture};
///
/// let stripes = Texture::from_fn(Size::new(2, 2), |x, _| [200 * x as u8, 0, 0, 255]);
/// assert_eq!(stripes.levels()[1], [100, 0, 0, 255]);
/// ```
#[derive(Clone, PartialEq)]
pub struct Texture(Shared<TextureData>);

/// What the clones of a [`Texture`] share.
pub struct TextureData {
    size: Size,
    storage: TexelStorage,
}

enum TexelStorage {
    Rgba(Vec<Vec<u8>>),
    Compressed {
        blocks: TextureBlocks,
        /// Filled only if [`Texture::levels`] is called.
        decoded: OnceLock<Vec<Vec<u8>>>,
    },
}

impl Texture {
    /// A texture of RGBA bytes, top row first, whose mips are averaged from them.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `size` is empty or the bytes do not fill it, and [`Error::Limit`] if a
    /// side is longer than [`limits::IMAGE_SIDE`].
    pub fn new(size: Size, rgba: Vec<u8>) -> Result<Self, Error> {
        check::texels("texture", size, rgba.len(), 4)?;
        check_shape(size, 1)?;
        Ok(Self::with_averaged_mips(size, rgba))
    }

    /// A texture with these mip levels of RGBA bytes, largest first. The chain may stop short.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the texture is empty or a level has the wrong length, and
    /// [`Error::Limit`] if a side is longer than [`limits::IMAGE_SIDE`] or the levels go past 1 × 1.
    pub fn with_levels(size: Size, levels: Vec<Vec<u8>>) -> Result<Self, Error> {
        check_shape(size, levels.len())?;
        for (rgba, level) in levels.iter().zip(0..) {
            check::texels("texture", size.level(level), rgba.len(), 4)?;
        }
        Ok(Self::from_storage(size, TexelStorage::Rgba(levels)))
    }

    /// A texture with these mip levels of compressed blocks, largest first, which it keeps.
    ///
    /// A renderer uploads the blocks as they are if its device has block compression and both
    /// sides are multiples of 4. Otherwise it decodes them as it uploads. It also decodes a BC1
    /// texture that is [`BlockAlpha::Opaque`] and has transparent texels, or that is
    /// [`BlockAlpha::Zero`] and is drawn on anything but terrain.
    ///
    /// ```
    /// use benilla_scene::{BlockAlpha, BlockFormat, Size, Texture};
    ///
    /// let red = vec![0x00, 0xF8, 0x00, 0xF8, 0, 0, 0, 0];
    /// let size = Size::new(4, 4);
    /// let texture = Texture::from_blocks(size, BlockFormat::Bc1, vec![red], BlockAlpha::Stored)?;
    /// assert_eq!(texture.bytes(), 8);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`with_levels`](Self::with_levels). A level has a block for every 4 × 4 texels, or
    /// part of that.
    pub fn from_blocks(
        size: Size,
        format: BlockFormat,
        levels: Vec<Vec<u8>>,
        alpha: BlockAlpha,
    ) -> Result<Self, Error> {
        check_shape(size, levels.len())?;
        for (bytes, level) in levels.iter().zip(0..) {
            let blocks = BlockFormat::blocks(size.level(level));
            check::texels("blocks of a texture", blocks, bytes.len(), format.block_bytes())?;
        }
        let blocks = TextureBlocks::new(size, format, levels, alpha);
        Ok(Self::from_storage(size, TexelStorage::Compressed { blocks, decoded: OnceLock::new() }))
    }

    /// A texture of one texel.
    pub fn solid(rgba: [u8; 4]) -> Self {
        Self::with_averaged_mips(Size::new(1, 1), rgba.to_vec())
    }

    /// A texture of `texel(x, y)`, with averaged mips. Each side is clamped to what is allowed.
    pub fn from_fn(size: Size, mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let width = size.width.clamp(1, limits::IMAGE_SIDE);
        let height = size.height.clamp(1, limits::IMAGE_SIDE);
        let rgba = (0..width * height).flat_map(|at| texel(at % width, at / width)).collect();
        Self::with_averaged_mips(Size::new(width, height), rgba)
    }

    fn with_averaged_mips(size: Size, rgba: Vec<u8>) -> Self {
        let mut levels = vec![rgba];
        for level in 1..full_level_count(size) {
            levels.push(halve(&levels[level as usize - 1], size.level(level - 1)));
        }
        Self::from_storage(size, TexelStorage::Rgba(levels))
    }

    fn from_storage(size: Size, storage: TexelStorage) -> Self {
        Self(Shared::new(TextureData { size, storage }))
    }

    /// Gives the texture, and so all its clones, a name. A texture that has one keeps it.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.0.set_name(name.into());
        self
    }

    /// The name of the file that the texture was loaded from, or the one that a host gave it.
    pub fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The size of the texture's first level.
    pub fn size(&self) -> Size {
        self.0.size
    }

    /// The number of mip levels, which is at least 1.
    pub fn level_count(&self) -> u32 {
        self.stored_levels().len() as u32
    }

    /// The number of bytes that the texture's levels take as they are stored.
    pub fn bytes(&self) -> usize {
        self.stored_levels().iter().map(Vec::len).sum()
    }

    /// The RGBA bytes of every mip level, largest first.
    ///
    /// A compressed texture decodes itself at the first call, and keeps the result beside its
    /// blocks. [`rgba_rows`](Self::rgba_rows) keeps nothing.
    pub fn levels(&self) -> &[Vec<u8>] {
        match &self.0.storage {
            TexelStorage::Rgba(levels) => levels,
            TexelStorage::Compressed { decoded, .. } => decoded.get_or_init(|| {
                let whole = |level| self.rgba_rows(level, 0..self.size().level(level).height);
                (0..self.level_count()).map(|level| whole(level).into_owned()).collect()
            }),
        }
    }

    /// The RGBA bytes of some rows of one mip level, decoded if the texture is compressed.
    ///
    /// # Panics
    ///
    /// If the level or the rows are not there, or if the first row is not a multiple of 4.
    pub fn rgba_rows(&self, level: u32, rows: Range<u32>) -> Cow<'_, [u8]> {
        let size = self.size().level(level);
        assert!(rows.start.is_multiple_of(BlockFormat::SIDE) && rows.end <= size.height);
        match &self.0.storage {
            TexelStorage::Rgba(levels) => {
                let pitch = 4 * size.width as usize;
                let bytes = rows.start as usize * pitch..rows.end as usize * pitch;
                Cow::Borrowed(&levels[level as usize][bytes])
            }
            TexelStorage::Compressed { blocks, .. } => Cow::Owned(blocks.decode(level, size, rows)),
        }
    }

    /// The texture's blocks, if it is compressed.
    pub fn blocks(&self) -> Option<&TextureBlocks> {
        match &self.0.storage {
            TexelStorage::Rgba(_) => None,
            TexelStorage::Compressed { blocks, .. } => Some(blocks),
        }
    }

    /// The shared data, whose id tells a planner which texture this is.
    #[inline]
    pub fn data(&self) -> &Shared<TextureData> {
        &self.0
    }

    /// Whether another clone of the texture exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }

    fn stored_levels(&self) -> &[Vec<u8>] {
        match &self.0.storage {
            TexelStorage::Rgba(levels) => levels,
            TexelStorage::Compressed { blocks, .. } => &blocks.levels,
        }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}, {} levels)", self.size(), self.level_count())
    }
}

fn check_shape(size: Size, levels: usize) -> Result<(), Error> {
    let side = size.width.max(size.height);
    check::limit("pixels along a texture", side.into(), limits::IMAGE_SIDE.into())?;
    check::require(size.area() > 0 && levels > 0, "texture", "it is empty")?;
    check::limit("mip levels", levels as u64, full_level_count(size).into())
}

/// The number of mip levels from `size` down to 1 × 1.
fn full_level_count(size: Size) -> u32 {
    size.width.max(size.height).ilog2() + 1
}

/// The mip level after one of `size`. Each of its texels is the rounded mean of four.
fn halve(rgba: &[u8], size: Size) -> Vec<u8> {
    let texels = rgba.as_chunks::<4>().0;
    let texel = |x: u32, y: u32| {
        let column = x.min(size.width - 1) as usize;
        let row = y.min(size.height - 1) as usize;
        texels[row * size.width as usize + column]
    };
    let half = size.level(1);
    let mut halved = Vec::with_capacity(4 * half.area());
    for y in (0..half.height).map(|row| 2 * row) {
        for x in (0..half.width).map(|column| 2 * column) {
            let four = [texel(x, y), texel(x + 1, y), texel(x, y + 1), texel(x + 1, y + 1)];
            for channel in 0..4 {
                let sum: u32 = four.iter().map(|texel| u32::from(texel[channel])).sum();
                halved.push(((sum + 2) / 4) as u8);
            }
        }
    }
    halved
}
