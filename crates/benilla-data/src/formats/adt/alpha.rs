//! MCAL: how much each layer of a chunk covers.

use super::records::McnkLayer;
use crate::{Result, formats::span::FileSpan};

/// The texels of an alpha map or a shadow map.
pub(super) const MAP_TEXELS: usize = 64 * 64;

/// Bits in each value of a tile's alpha maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AlphaDepth {
    Four = 4,
    Eight = 8,
}

/// The alpha map of one layer, row by row.
pub(crate) enum AlphaMap {
    /// Two texels a byte, the low nibble first. The layers are a chain of mixes.
    Nibbles(Box<[u8; MAP_TEXELS / 2]>),
    /// One texel a byte. The layers are the weights of a sum.
    Bytes(Box<[u8; MAP_TEXELS]>),
}

impl AlphaMap {
    /// Reads the map of `layer` from the start of `stored`.
    pub(super) fn read(stored: FileSpan, layer: &McnkLayer, depth: AlphaDepth) -> Result<Self> {
        if layer.has(McnkLayer::COMPRESSED) {
            return decompress(stored).map(Self::Bytes);
        }
        Ok(match depth {
            AlphaDepth::Four => Self::Nibbles(Box::new(stored.read("an alpha map", 0)?)),
            AlphaDepth::Eight => Self::Bytes(Box::new(stored.read("an alpha map", 0)?)),
        })
    }
}

/// Decodes runs and literals. The last may go past the end of the map.
fn decompress(packed: FileSpan) -> Result<Box<[u8; MAP_TEXELS]>> {
    const PLACE: &str = "a compressed alpha map";
    let mut map = Box::new([0; MAP_TEXELS]);
    let mut offset = 0;
    let mut done = 0;
    while done < MAP_TEXELS {
        let control: u8 = packed.read(PLACE, offset)?;
        offset += 1;
        let is_run = control & 0x80 != 0;
        let count = usize::from(control & 0x7F);
        let target = &mut map[done..MAP_TEXELS.min(done + count)];
        if is_run {
            target.fill(packed.read(PLACE, offset)?);
            offset += 1;
        } else {
            target.copy_from_slice(packed.part(PLACE, offset, target.len())?.bytes);
            offset += target.len();
        }
        done += count;
    }
    Ok(map)
}
