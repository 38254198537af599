//! Turns a texture's file into a scene's texture.

use std::{borrow::Cow, sync::LazyLock};

use benilla_scene::{BlockAlpha, Size, Texture};

use crate::{
    Error, Name, Result,
    formats::texture::{Blp, Image, TextureFile},
};

/// What a drawn texture is called if its file gives it no name. It is missing, like any other.
pub(super) const UNNAMED_TEXTURE: &str = "(unnamed)";

/// What becomes of a texture's alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AlphaChannel {
    Keep,
    /// Alpha is 0 everywhere, for a terrain layer that has no sheen mask.
    Zero,
}

/// Makes the texture in `file`, and leaves DXT blocks compressed. An error of the scene calls it
/// `name`.
pub(crate) fn texture(file: &TextureFile, name: &Name, alpha: AlphaChannel) -> Result<Texture> {
    if let TextureFile::Blp(source) = file
        && let blp = Blp::parse(source)?
        && let Some(format) = blp.encoding.block_format()
    {
        let alpha = match alpha {
            AlphaChannel::Zero => BlockAlpha::Zero,
            AlphaChannel::Keep if blp.alpha_bits == 0 => BlockAlpha::Opaque,
            AlphaChannel::Keep => BlockAlpha::Stored,
        };
        let levels = blp.levels.into_iter().map(Cow::into_owned).collect();
        return Texture::from_blocks(Size::new(blp.width, blp.height), format, levels, alpha)
            .map_err(Error::refused(&name.to_string()));
    }
    let Image { width, height, mut levels, .. } = file.decode()?;
    if alpha == AlphaChannel::Zero {
        for level in &mut levels {
            for texel in level.as_chunks_mut::<4>().0 {
                texel[3] = 0;
            }
        }
    }
    Texture::with_levels(Size::new(width, height), levels)
        .map_err(Error::refused(&name.to_string()))
}

/// What a batch with no texture samples.
pub(crate) fn white() -> Texture {
    static WHITE: LazyLock<Texture> = LazyLock::new(|| Texture::solid([u8::MAX; 4]));
    WHITE.clone()
}
