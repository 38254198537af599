//! ADT: one tile of terrain, and what stands on it.

mod alpha;
mod chunk;

pub(crate) use alpha::AlphaDepth;
use benilla_math::{grid::TileId, placement::Origin};
use benilla_scene::{Chunk, Texture};
use chunk::Mcnk;

use super::{
    UNNAMED_TEXTURE,
    chunks::Chunks,
    placement::{Kind, Placement},
    span::{Fields, Flaws, Span},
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
    /// Why a placement, an alpha map or a liquid was left out. [`Adt::chunks`] adds to it.
    pub flaws: Flaws,
    chunks: Vec<Mcnk<'a>>,
}

impl<'a> Adt<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Span::new(source);
        let parts = Chunks::of_file(file, "ADT", VERSION)?;
        let count = parts.all(b"MCNK").count();
        if count < CHUNKS {
            return Err(parts.ends_early(format!("it ends after {count} of {CHUNKS} MCNK chunks")));
        }
        let mut chunks = Vec::with_capacity(CHUNKS);
        for (number, span) in parts.all(b"MCNK").take(CHUNKS).enumerate() {
            let may_be_cut = number == count - 1 && parts.overrun().is_some();
            chunks.push(Mcnk::new(span, may_be_cut)?);
        }

        let (names, mut textures, mut offset) = (parts.optional(b"MTEX"), Vec::new(), 0);
        while offset < names.bytes.len() {
            let name = names.name(offset)?;
            offset += name.bytes().len() + 1;
            textures.push(name);
            file.limit("textures", textures.len(), limits::TEXTURES)?;
        }

        let flaws = Flaws::default();
        let not_drawn = [
            (!parts.optional(b"MH2O").bytes.is_empty()).then_some(Feature::LaterWater),
            chunks.iter().any(Mcnk::has_colors).then_some(Feature::TerrainColors),
        ];
        Ok(Self {
            textures,
            doodads: placements(&parts, Kind::Doodad, &flaws)?,
            wmos: placements(&parts, Kind::Wmo, &flaws)?,
            not_drawn: not_drawn.into_iter().flatten().collect(),
            flaws,
            chunks,
        })
    }

    /// Where its content says that it lies: the first chunk that is on the map decides.
    pub fn place(&self) -> Result<TileId> {
        let on_the_map = self.chunks.iter().find_map(|chunk| chunk.tile().ok());
        on_the_map.map_or_else(|| self.chunks[0].tile(), Ok)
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
        let mut texture = |index: usize| match self.textures.get(index) {
            Some(name) => loaded[index].get_or_insert_with(|| load(name)).clone(),
            None => load(&UNNAMED_TEXTURE.into()),
        };
        let mut chunks = Vec::with_capacity(CHUNKS);
        for chunk in &self.chunks {
            self.flaws.note(chunk.check_textures(self.textures.len()));
            chunks.push(chunk.read(depth, &self.flaws, &mut texture)?);
        }
        Ok(chunks)
    }
}

/// Reads MDDF or MODF. A record that cannot be used is noted and left out.
fn placements(parts: &Chunks, kind: Kind, flaws: &Flaws) -> Result<Vec<Placement>> {
    let [table_tag, offsets_tag, names_tag] = match kind {
        Kind::Doodad => [b"MDDF", b"MMID", b"MMDX"],
        Kind::Wmo => [b"MODF", b"MWID", b"MWMO"],
    };
    let table = parts.optional(table_tag);
    let offsets = parts.optional(offsets_tag);
    let names = parts.optional(names_tag);
    let name = |index| names.name(offsets.nth::<4>(index)?.long(0));

    let size = kind.record_size();
    parts.require_whole_records(table_tag, size)?;
    let count = table.limit("placements", table.bytes.len() / size, limits::OBJECTS)?;
    let read = |index| Placement::read(kind, table.skip(index * size), Origin::MapCorner, name);
    Ok((0..count).filter_map(|index| flaws.note(read(index))).collect())
}
