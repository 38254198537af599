//! The texture layers of a tile's chunks.

use benilla_math::{
    color::{from_byte, to_byte},
    terrain::chain_weights,
};
use benilla_scene::{Layer, MAP_TEXELS, Texture, Weights};
use glam::Vec3;

use crate::{
    Name, Result,
    convert::texture::UNNAMED_TEXTURE,
    formats::adt::{Adt, AlphaDepth, AlphaMap, Mcnk, records::McnkLayer},
};

/// Converts the layers of one tile. A texture is loaded when a layer first uses it.
pub(super) struct LayerConverter<'a, Load> {
    adt: &'a Adt<'a>,
    depth: AlphaDepth,
    load: Load,
    /// The textures that have been used so far, by their index in MTEX.
    textures: Vec<Option<Texture>>,
}

impl<'a, Load: Fn(&Name) -> Texture> LayerConverter<'a, Load> {
    pub fn new(adt: &'a Adt<'a>, depth: AlphaDepth, load: Load) -> Self {
        Self { adt, depth, load, textures: vec![None; adt.textures.len()] }
    }

    /// The layers of a chunk, as a chain of mixes.
    pub fn layers(&mut self, mcnk: &Mcnk) -> Result<Vec<Layer>> {
        let records = mcnk.layers()?;
        let mut layers = Vec::with_capacity(records.len());
        for (index, record) in records.iter().enumerate() {
            layers.push(Layer {
                texture: self.texture(mcnk, record.texture as usize),
                weights: if index == 0 { Weights::Full } else { self.weights(mcnk, &record) },
                unlit: record.has(McnkLayer::UNLIT),
                scroll: record.flags,
            });
        }
        sum_to_chain(&mut layers);
        Ok(layers)
    }

    /// An index that MTEX lacks is noted as a flaw, and gets a stand-in.
    fn texture(&mut self, mcnk: &Mcnk, index: usize) -> Texture {
        let Some(name) = self.adt.textures.get(index) else {
            self.adt.flaws.add(mcnk.span.damaged(format_args!("MTEX has no texture {index}")));
            return (self.load)(&UNNAMED_TEXTURE.into());
        };
        self.textures[index].get_or_insert_with(|| (self.load)(name)).clone()
    }

    /// An alpha map that cannot be read is noted as a flaw, and covers nothing.
    fn weights(&self, mcnk: &Mcnk, layer: &McnkLayer) -> Weights {
        match mcnk.alpha_map(layer, self.depth) {
            Ok(None) => Weights::Full,
            Ok(Some(AlphaMap::Nibbles(map))) => Weights::Nibbles(map),
            Ok(Some(AlphaMap::Bytes(map))) => Weights::Bytes(map),
            Err(flaw) => {
                self.adt.flaws.add(flaw);
                Weights::Nibbles(Box::new([0; MAP_TEXELS / 2]))
            }
        }
    }
}

/// Turns 8-bit maps, which hold the weights of a sum, into those of a chain of mixes.
fn sum_to_chain(layers: &mut [Layer]) {
    let mut maps = Vec::new();
    for layer in layers {
        if let Weights::Bytes(map) = &mut layer.weights {
            maps.push(map);
        }
    }
    // A single map means the same in both.
    if maps.len() < 2 {
        return;
    }
    for texel in 0..MAP_TEXELS {
        let sum = std::array::from_fn(|i| maps.get(i).map_or(0.0, |map| from_byte(map[texel])));
        let chain = chain_weights(Vec3::from(sum));
        for (map, weight) in maps.iter_mut().zip(chain.to_array()) {
            map[texel] = to_byte(weight);
        }
    }
}
