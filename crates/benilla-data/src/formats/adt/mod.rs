//! ADT: one tile of terrain, and what stands on it.

mod alpha;
mod chunk;

pub(crate) use alpha::AlphaDepth;
use benilla_frame::{Chunk, Texture};
use benilla_math::{grid::TileId, placement::Origin};
use chunk::Mcnk;

use super::{
    placement::{Kind, Placement},
    span::{Fields, Span},
};
use crate::{Feature, Name, Result, Source, limits};

/// Of an ADT, a WDT and a WDL, from 1.12 to long after.
pub(super) const VERSION: u32 = 18;

const CHUNKS: usize = 256;

pub(crate) struct Adt<'a> {
    pub textures: Vec<Name>,
    pub doodads: Vec<Placement>,
    pub wmos: Vec<Placement>,
    pub not_drawn: Vec<Feature>,
    chunks: Vec<Mcnk<'a>>,
}

impl<'a> Adt<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Span::new(source);
        let parts = file.versioned_chunks("ADT", VERSION, 0)?;
        let chunks = parts.all(b"MCNK").take(CHUNKS).map(Mcnk::new).collect::<Result<Vec<_>>>()?;
        if chunks.len() < CHUNKS {
            let problem = format!("it ends after {} of {CHUNKS} MCNK chunks", chunks.len());
            return Err(parts.end().damaged(problem));
        }

        let (names, mut textures, mut offset) = (parts.optional(b"MTEX"), Vec::new(), 0);
        while offset < names.bytes.len() {
            let name = names.name(offset)?;
            offset += name.bytes().len() + 1;
            textures.push(name);
            file.limit("textures", textures.len(), limits::TEXTURES)?;
        }

        let placements = |kind, [table, offsets, names]: [&[u8; 4]; 3]| {
            let [table, offsets, names] = [table, offsets, names].map(|tag| parts.optional(tag));
            let name = |index| names.name(offsets.nth::<4>(index)?.long(0));
            Placement::table(kind, table, Origin::MapCorner, name)
        };
        let not_drawn = [
            (!parts.optional(b"MH2O").bytes.is_empty()).then_some(Feature::LaterWater),
            chunks.iter().any(Mcnk::has_colors).then_some(Feature::TerrainColors),
        ];
        Ok(Self {
            textures,
            doodads: placements(Kind::Doodad, [b"MDDF", b"MMID", b"MMDX"])?,
            wmos: placements(Kind::Wmo, [b"MODF", b"MWID", b"MWMO"])?,
            not_drawn: not_drawn.into_iter().flatten().collect(),
            chunks,
        })
    }

    /// Where its content says that it lies.
    pub fn place(&self) -> Result<TileId> {
        self.chunks[0].tile()
    }

    /// The depth of its alpha maps. Only a WDT states it, so without one it is inferred.
    pub fn alpha_depth(&self, stated: Option<AlphaDepth>) -> Result<AlphaDepth> {
        for chunk in &self.chunks {
            let layers = chunk.layers()?;
            let wide = stated.is_none() && alpha::has_wide_span(layers, chunk.alpha_size());
            if wide || alpha::any_compressed(layers) {
                return Ok(AlphaDepth::Eight);
            }
        }
        Ok(stated.unwrap_or(AlphaDepth::Four))
    }

    /// Its 256 chunks. `load` is asked once for each texture that a layer uses.
    pub fn chunks(&self, depth: AlphaDepth, load: impl Fn(&Name) -> Texture) -> Result<Vec<Chunk>> {
        let mut loaded = vec![None; self.textures.len()];
        let mut texture = |index: usize| {
            Some(loaded.get_mut(index)?.get_or_insert_with(|| load(&self.textures[index])).clone())
        };
        let mut chunks = Vec::with_capacity(CHUNKS);
        for chunk in &self.chunks {
            chunks.push(chunk.read(depth, &mut texture)?);
        }
        Ok(chunks)
    }
}
