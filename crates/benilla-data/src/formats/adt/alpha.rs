//! MCAL: how much each layer of a chunk covers.

use benilla_math::{
    color::{from_byte, to_byte},
    terrain::chain_weights,
};
use benilla_scene::{MAP_TEXELS, Weights};
use glam::Vec3;

use crate::{
    Result,
    formats::span::{Fields, Flaws, Span},
};

const HAS_MAP: u32 = 0x100;
const COMPRESSED: u32 = 0x200;

/// An entry of MCLY.
pub(super) type LayerRecord = [u8; 16];

/// Bits in each value of a tile's alpha maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AlphaDepth {
    Four = 4,
    Eight = 8,
}

fn has(layer: &LayerRecord, flag: u32) -> bool {
    layer.at::<u32>(4) & flag != 0
}

pub(super) fn any_compressed(layers: &[LayerRecord]) -> bool {
    // The base layer has no map, whatever its flags say.
    layers.iter().skip(1).any(|layer| has(layer, HAS_MAP) && has(layer, COMPRESSED))
}

/// Whether a map takes a byte a texel, up to the next map or to `size`.
pub(super) fn has_wide_span(layers: &[LayerRecord], size: usize) -> bool {
    let starts = layers.iter().filter(|layer| has(layer, HAS_MAP)).map(|layer| layer.long(8));
    let ends = starts.clone().skip(1).chain([size]);
    starts.zip(ends).any(|(start, end)| end.checked_sub(start) == Some(MAP_TEXELS))
}

/// The weights of each layer, as a chain of mixes. `maps` gives MCAL from an offset on.
///
/// A layer whose map cannot be read is noted, and covers nothing.
pub(super) fn weights<'a>(
    layers: &[LayerRecord],
    depth: AlphaDepth,
    flaws: &Flaws,
    maps: impl Fn(usize) -> Result<Span<'a>>,
) -> Vec<Weights> {
    let read = |(index, layer): (usize, &LayerRecord)| {
        if index == 0 || !has(layer, HAS_MAP) {
            return Ok(Weights::Full);
        }
        let map = maps(layer.long(8))?;
        Ok(match (depth, has(layer, COMPRESSED)) {
            (_, true) => Weights::Bytes(expand(map)?),
            (AlphaDepth::Eight, _) => Weights::Bytes(Box::new(*map.record("an alpha map", 0)?)),
            (AlphaDepth::Four, _) => Weights::Nibbles(Box::new(*map.record("an alpha map", 0)?)),
        })
    };
    let clear = || Weights::Nibbles(Box::new([0; MAP_TEXELS / 2]));
    let read_or_clear = |layer| flaws.note(read(layer)).unwrap_or_else(clear);
    let mut weights: Vec<_> = layers.iter().enumerate().map(read_or_clear).collect();
    sum_to_chain(&mut weights);
    weights
}

/// Decodes runs and literals. The last may go past the end of the map.
fn expand(packed: Span) -> Result<Box<[u8; MAP_TEXELS]>> {
    let mut map = Box::new([0; MAP_TEXELS]);
    let (mut offset, mut done) = (0, 0);
    while done < MAP_TEXELS {
        let [control] = *packed.record("a compressed alpha map", offset)?;
        let (repeats, count) = (control & 0x80 != 0, usize::from(control & 0x7F));
        let target = &mut map[done..MAP_TEXELS.min(done + count)];
        let length = if repeats { 1 } else { target.len() };
        let values = packed.part("a compressed alpha map", offset + 1, length)?.bytes;
        if repeats {
            target.fill(values[0])
        } else {
            target.copy_from_slice(values)
        }
        (offset, done) = (offset + 1 + length, done + count);
    }
    Ok(map)
}

/// 8-bit maps hold the weights of a sum. A single one is the same in a chain.
fn sum_to_chain(weights: &mut [Weights]) {
    let maps = weights.iter_mut().filter_map(|weights| match weights {
        Weights::Bytes(map) => Some(map),
        _ => None,
    });
    let mut maps: Vec<_> = maps.collect();
    if maps.len() < 2 {
        return;
    }
    for texel in 0..MAP_TEXELS {
        let sum = std::array::from_fn(|i| maps.get(i).map_or(0.0, |map| from_byte(map[texel])));
        for (map, weight) in maps.iter_mut().zip(chain_weights(Vec3::from(sum)).to_array()) {
            map[texel] = to_byte(weight);
        }
    }
}
