//! Turns an ADT into chunks of terrain and placements.

mod clutter;
mod layers;
mod liquid;

use benilla_math::terrain::{self, Holes, VERTICES};
use benilla_scene::{Chunk, ClutterSet, Texture};
use clutter::ClutterConverter;
use layers::LayerConverter;

use super::{
    numbers::is_coordinate,
    placement::{Placement, tile_placements},
};
use crate::{
    Name, Result,
    formats::{
        adt::{Adt, AlphaDepth, Mcnk, records::McnkHeader},
        records::Bgra,
    },
};

/// The normal of level ground.
const UP: [i8; 3] = [0, 0, 127];

/// What an ADT puts into a scene.
pub(crate) struct TileContents {
    /// The 256 chunks, row by row.
    pub chunks: Vec<Chunk>,
    /// The doodads and then the buildings, in file order.
    pub placements: Vec<Placement>,
}

impl TileContents {
    /// `load` is asked once for each texture that a layer uses, and `load_clutter` once for each
    /// effect id. A placement, an alpha map or a liquid that cannot be read is noted in
    /// [`Adt::flaws`], and left out.
    pub fn new(
        adt: &Adt,
        depth: AlphaDepth,
        load: impl Fn(&Name) -> Texture,
        load_clutter: impl Fn(u32) -> Option<ClutterSet>,
    ) -> Result<Self> {
        let placements = tile_placements(adt);
        let mut converter = LayerConverter::new(adt, depth, load);
        let mut clutter_converter = ClutterConverter::new(load_clutter);
        let mut chunks = Vec::with_capacity(adt.chunks.len());
        for (number, mcnk) in adt.chunks.iter().enumerate() {
            let holes = Holes(mcnk.header.holes);
            let layer_liquids = liquid::layer_liquids(adt, number);
            chunks.push(Chunk {
                heights: heights(mcnk, holes)?,
                normals: mcnk.normals()?.unwrap_or([UP; VERTICES]),
                colors: mcnk.colors()?.map(|colors| Box::new(colors.map(Bgra::rgb))),
                holes,
                area_id: mcnk.header.area_id,
                layers: converter.layers(mcnk)?,
                clutter: clutter_converter.clutter(mcnk)?,
                shadow: mcnk.shadow()?.map(Box::new),
                whole_maps: mcnk.header.has(McnkHeader::WHOLE_MAPS),
                ocean_at_any_height: layer_liquids.is_some(),
                liquids: layer_liquids
                    .or_else(|| adt.flaws.note(liquid::block_liquids(mcnk)))
                    .unwrap_or_default(),
            });
        }
        Ok(Self { chunks, placements })
    }
}

/// The height of each vertex in the world. One that lies in a hole is not drawn, and may be junk.
fn heights(mcnk: &Mcnk, holes: Holes) -> Result<[f32; VERTICES]> {
    let stored = mcnk.heights()?;
    let heights = stored.require(0)?.map(|height| mcnk.header.corner.z + height);
    if heights.into_iter().all(is_coordinate) {
        return Ok(heights);
    }
    for vertex in terrain::triangles(holes).flatten() {
        let height = heights[vertex as usize];
        if !is_coordinate(height) {
            return Err(stored.span.damaged(format_args!("a height is {height:?}")));
        }
    }
    let stand_in = heights.into_iter().find(|&height| is_coordinate(height)).unwrap_or(0.0);
    Ok(heights.map(|height| if is_coordinate(height) { height } else { stand_in }))
}
