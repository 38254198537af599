//! The ways in which texture files store their texels.

use benilla_frame::BlockFormat;

/// How a texture's file stores its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TexelEncoding {
    /// An index into 256 colours, and a separate alpha plane.
    Palette,
    /// DXT1, also called BC1.
    Dxt1,
    /// DXT3, also called BC2.
    Dxt3,
    /// DXT5, also called BC3.
    Dxt5,
    /// Four bytes a texel: blue, green, red and alpha.
    Bgra,
    /// Any kind of TGA.
    Tga,
}

impl TexelEncoding {
    /// The block format, for the three DXT encodings.
    pub(crate) fn block_format(self) -> Option<BlockFormat> {
        match self {
            Self::Dxt1 => Some(BlockFormat::Bc1),
            Self::Dxt3 => Some(BlockFormat::Bc2),
            Self::Dxt5 => Some(BlockFormat::Bc3),
            Self::Palette | Self::Bgra | Self::Tga => None,
        }
    }
}
