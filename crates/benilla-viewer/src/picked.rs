//! What is at a pixel, and where it came from.

use std::fmt;

use benilla::{
    Hit, HitTarget, View,
    data::PlacedObject,
    glam::Vec2,
    math::grid::{ChunkId, TileId},
};
use serde::Serialize;

use crate::{Content, LoadedScene};

/// The thing at a pixel. The first four fields are always serialised, and the rest where they apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Picked {
    /// `terrain`, `building`, `model` or `liquid`, or `None` where only the sky shows.
    pub kind: Option<&'static str>,
    /// The place in the world.
    pub point: Option<[f32; 3]>,
    /// The yards from the eye.
    pub distance: Option<f32>,
    /// The file of a model, a building or a tile, or the kind of a liquid.
    pub name: Option<String>,
    /// The face's unit normal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<[f32; 3]>,
    /// The tile of the ground, or the first that lists the placement, such as `32_48`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<String>,
    /// The chunk's number in its tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunk: Option<u8>,
    /// The column and the row of the cell in its chunk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<[u32; 2]>,
    /// The chunk's row in AreaTable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_id: Option<u32>,
    /// The number of the group in its building.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// The name in the placement. For a doodad inside a building, that is the building's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<String>,
    /// The placement's id in its map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique_id: Option<u32>,
}

impl Picked {
    /// What `view` shows at a place, in pixels from the top left corner of its picture.
    pub fn at(loaded: &LoadedScene, view: &View, pixel: Vec2) -> Self {
        loaded.scene.pick(view, pixel).map_or_else(Self::default, |hit| Self::of_hit(loaded, hit))
    }

    /// The thing's name, or else its kind.
    pub fn label(&self) -> Option<&str> {
        self.name.as_deref().or(self.placement.as_deref()).or(self.kind)
    }

    fn of_hit(loaded: &LoadedScene, hit: Hit) -> Self {
        let scene = &loaded.scene;
        let mut picked = Self {
            point: Some(hit.point.into()),
            distance: Some(hit.distance),
            normal: Some(hit.normal.into()),
            ..Self::default()
        };
        match hit.target {
            HitTarget::Terrain { chunk, row, column } => {
                picked.kind = Some("terrain");
                picked.name = tile_file(loaded, chunk.tile());
                picked.cell = Some([column, row]);
                picked.set_chunk(loaded, chunk);
            }
            HitTarget::Building { id, group } => {
                let building = scene.building(id).ok();
                picked.kind = Some("building");
                picked.name = building.and_then(|(building, _)| building.name()).map(str::to_owned);
                picked.group = Some(group);
            }
            HitTarget::Instance(id) => {
                let instance = scene.instance(id).ok();
                picked.kind = Some("model");
                picked.name = instance.and_then(|it| it.model.name()).map(str::to_owned);
            }
            HitTarget::Liquid { kind, chunk } => {
                picked.kind = Some("liquid");
                picked.name = Some(format!("{kind:?}").to_lowercase());
                picked.set_chunk(loaded, chunk);
            }
            HitTarget::Pool { kind, group, .. } => {
                picked.kind = Some("liquid");
                picked.name = Some(format!("{kind:?}").to_lowercase());
                picked.group = Some(group);
            }
        }
        if let Some(PlacedObject { placement, tiles, .. }) = object_of(loaded, hit.target) {
            picked.tile = tiles.first().map(TileId::to_string);
            picked.placement = Some(placement.name.to_string());
            picked.unique_id = Some(placement.unique_id);
        }
        picked
    }

    fn set_chunk(&mut self, loaded: &LoadedScene, id: ChunkId) {
        self.tile = Some(id.tile().to_string());
        self.chunk = Some(id.number());
        self.area_id = loaded.scene.chunk(id).map(|chunk| chunk.area_id);
    }
}

/// One line, such as `model Tree.m2 at 10.0,-4.5,82.1, 12.3 yards away, unique id 7, tile 32_48`.
impl fmt::Display for Picked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(kind), Some([x, y, z]), Some(distance)) = (self.kind, self.point, self.distance)
        else {
            return f.write_str("nothing is there");
        };
        f.write_str(kind)?;
        if let Some(name) = self.name.as_ref().or(self.placement.as_ref()) {
            write!(f, " {name}")?;
        }
        write!(f, " at {x:.1},{y:.1},{z:.1}, {distance:.1} yards away")?;
        if let Some(id) = self.unique_id {
            write!(f, ", unique id {id}")?;
        }
        if let Some(tile) = &self.tile {
            write!(f, ", tile {tile}")?;
        }
        Ok(())
    }
}

fn tile_file(loaded: &LoadedScene, tile: TileId) -> Option<String> {
    match &loaded.content {
        Content::Map(world) => Some(world.map().tile_file(tile).to_string()),
        Content::File(_) => loaded.model_file.as_ref().map(|(_, name)| name.to_string()),
        Content::Demo { .. } => None,
    }
}

fn object_of(loaded: &LoadedScene, target: HitTarget) -> Option<PlacedObject> {
    match &loaded.content {
        Content::Map(world) => world.object_of(target),
        Content::File(file) => file.objects.iter().find(|object| object.has(target)).cloned(),
        Content::Demo { .. } => None,
    }
}
