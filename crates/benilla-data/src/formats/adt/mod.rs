//! ADT: one tile of terrain, and what stands on it.

mod alpha;
mod chunk;
pub(crate) mod records;
mod water;

pub(crate) use alpha::{AlphaDepth, AlphaMap};
use benilla_math::grid::TileId;
pub(crate) use chunk::Mcnk;
pub(crate) use water::{LiquidLayer, Mh2o};

use super::{
    chunks::Chunks,
    placement::{DoodadPlacement, PlacementTable, WmoPlacement},
    span::{FileSpan, Flaws},
};
use crate::{Name, Result, Source, limits};

/// The version of an ADT, a WDT and a WDL, from 1.12 to long after.
pub(super) const VERSION: u32 = 18;

const CHUNKS_PER_TILE: usize = 256;

pub(crate) struct Adt<'a> {
    /// The 256 chunks of terrain, row by row.
    pub chunks: Vec<Mcnk<'a>>,
    pub textures: Vec<Name>,
    pub doodads: PlacementTable<'a, DoodadPlacement>,
    pub wmos: PlacementTable<'a, WmoPlacement>,
    pub water: Mh2o<'a>,
    /// Why the conversion left out a placement, an alpha map or a liquid.
    pub flaws: Flaws,
}

impl<'a> Adt<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Chunks::of_file(FileSpan::new(source), "ADT", VERSION)?;
        let chunks = terrain_chunks(&file)?;
        Ok(Self {
            chunks,
            textures: texture_names(file.optional(b"MTEX"))?,
            doodads: PlacementTable::find(&file, b"MDDF", b"MMID", b"MMDX")?,
            wmos: PlacementTable::find(&file, b"MODF", b"MWID", b"MWMO")?,
            water: Mh2o(file.optional(b"MH2O")),
            flaws: Flaws::default(),
        })
    }

    /// The tile that its content says that it is: the first chunk that is on the map decides.
    pub fn tile_id(&self) -> Result<TileId> {
        match self.chunks.iter().find_map(|chunk| chunk.tile().ok()) {
            Some(tile) => Ok(tile),
            None => self.chunks[0].tile(),
        }
    }

    /// The depth of its alpha maps. Only a WDT states it, so without one it is inferred.
    pub fn alpha_depth(&self, stated: Option<AlphaDepth>) -> Result<AlphaDepth> {
        for chunk in &self.chunks {
            if chunk.has_compressed_alpha()?
                || (stated.is_none() && chunk.has_byte_sized_alpha()?)
            {
                return Ok(AlphaDepth::Eight);
            }
        }
        Ok(stated.unwrap_or(AlphaDepth::Four))
    }
}

fn terrain_chunks<'a>(file: &Chunks<'a>) -> Result<Vec<Mcnk<'a>>> {
    let count = file.all(b"MCNK").count();
    if count < CHUNKS_PER_TILE {
        let problem = format!("it ends after {count} of {CHUNKS_PER_TILE} MCNK chunks");
        return Err(file.ends_early(problem));
    }
    let mut chunks = Vec::with_capacity(CHUNKS_PER_TILE);
    for (number, span) in file.all(b"MCNK").take(CHUNKS_PER_TILE).enumerate() {
        let may_be_cut = number == count - 1 && file.overrun().is_some();
        chunks.push(Mcnk::new(span, may_be_cut)?);
    }
    Ok(chunks)
}

/// Reads MTEX, a run of names that each end in a NUL.
fn texture_names(chunk: FileSpan) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    let mut offset = 0;
    while offset < chunk.bytes.len() {
        let name = chunk.name(offset)?;
        offset += name.bytes().len() + 1;
        names.push(name);
        chunk.limit("textures", names.len(), limits::TEXTURES)?;
    }
    Ok(names)
}
