//! Turns a tile's file into scene data. This is the slow part of loading, and needs no scene.

use std::{collections::BTreeSet, sync::Arc};

use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;
use benilla_scene::{Chunk, LiquidKind, Texture, Tile};

use crate::{
    Assets, Error, Result,
    convert::{placement::Placement, tile::TileContents},
    formats::adt::{Adt, AlphaDepth},
    object::{self, ObjectLimit, ObjectPart},
};

/// A doodad or a WMO as one file lists it.
#[derive(Debug)]
pub(crate) struct MapObject {
    pub placement: Placement,
    pub parts: Vec<ObjectPart>,
    /// The file that lists it.
    pub origin: Arc<str>,
}

/// A tile, ready to go into a scene.
#[derive(Debug)]
pub(crate) struct LoadedTile {
    pub tile: Tile,
    /// In the order of their ids, each once.
    pub objects: Vec<Arc<MapObject>>,
    pub frames: LiquidFrames,
}

/// The animation frames of each kind of liquid in a tile or a building.
#[derive(Debug)]
pub(crate) struct LiquidFrames(Vec<(LiquidKind, Vec<Texture>)>);

impl LiquidFrames {
    pub fn load<'a>(
        assets: &Assets,
        chunks: &[Chunk],
        parts: impl Iterator<Item = &'a ObjectPart>,
    ) -> Self {
        let ground = chunks.iter().flat_map(|chunk| &chunk.liquids).map(|liquid| liquid.kind);
        let kinds: BTreeSet<_> = ground.chain(parts.flat_map(ObjectPart::liquids)).collect();
        Self(kinds.into_iter().map(|kind| (kind, assets.liquid_frames(kind))).collect())
    }

    /// Gives the scene the frames of each liquid that has none there yet.
    pub fn install(self, scene: &mut Scene) {
        for (kind, frames) in self.0 {
            let slot = &mut scene.art.liquids[kind as usize];
            if slot.is_empty() {
                *slot = frames;
            }
        }
    }
}

impl LoadedTile {
    /// Loads all that `adt` names. `depth` is the alpha depth in the map's WDT, if there is one.
    pub fn new(
        assets: &Assets,
        origin: &str,
        adt: Adt,
        id: TileId,
        depth: Option<AlphaDepth>,
    ) -> Result<Self> {
        let TileContents { chunks, mut placements } = TileContents::new(
            &adt,
            adt.alpha_depth(depth)?,
            |name| assets.layer(name),
            |effect_id| assets.clutter_set(effect_id),
        )?;
        assets.or_report(adt.flaws.check());

        placements.sort_by_key(Placement::key);
        placements.dedup_by_key(|placement| placement.key());
        let limit = ObjectLimit::new(origin);
        let origin = Arc::<str>::from(origin);
        let load = |placement| {
            let parts = object::parts(assets, &placement, &limit)?;
            Ok(Arc::new(MapObject { placement, parts, origin: origin.clone() }))
        };
        let objects: Vec<_> = placements.into_iter().map(load).collect::<Result<_>>()?;

        let frames =
            LiquidFrames::load(assets, &chunks, objects.iter().flat_map(|object| &object.parts));
        let tile = Tile::new(id, id.chunks().zip(chunks)).map_err(Error::refused(&origin))?;
        Ok(Self { tile, objects, frames })
    }
}
