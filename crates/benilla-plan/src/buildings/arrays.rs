//! Sorts a building's textures into arrays, so that batches of different textures can share a draw.

use benilla_scene::{Building, GroupBatch, Reflection, Texture};
use rustc_hash::FxHashMap;

use crate::texture_cache::TextureCache;

/// Where a texture is among a building's arrays.
#[derive(Clone, Copy, Debug)]
pub(super) struct ArrayPlace {
    pub array: u32,
    pub layer: u8,
}

/// Finds a texture in its building. A clone would keep the texture alive after the building.
#[derive(Clone, Copy, Debug)]
struct TextureSource {
    group: usize,
    batch: usize,
    stage: usize,
}

/// Each texture of a building is in one array, with others of the same size, format and mip levels.
#[derive(Debug, Default)]
pub(super) struct TextureArrays {
    /// The layers of each array.
    arrays: Vec<Vec<TextureSource>>,
    /// By the ids of the textures.
    places: FxHashMap<u64, ArrayPlace>,
}

/// A batch's texture and its environment map. A batch with no map binds its texture twice.
fn stages(batch: &GroupBatch) -> [&Texture; 2] {
    let map = batch.reflection.as_ref().and_then(Reflection::environment_map);
    [&batch.texture, map.unwrap_or(&batch.texture)]
}

impl TextureArrays {
    pub fn new(building: &Building, cache: &TextureCache) -> Self {
        let Self { mut arrays, mut places } = Self::default();
        // For each shape, the array that is being filled.
        let mut open_arrays = FxHashMap::default();
        let mut add = |texture: &Texture, source| {
            places.entry(texture.data().id()).or_insert_with(|| {
                let shape = cache.shape(texture);
                let array = *open_arrays.entry(shape).or_insert_with(|| {
                    arrays.push(Vec::new());
                    arrays.len() - 1
                });
                let layers = &mut arrays[array];
                let place = ArrayPlace { array: array as u32, layer: layers.len() as u8 };
                layers.push(source);
                if layers.len() == shape.most_layers() {
                    open_arrays.remove(&shape);
                }
                place
            });
        };
        for (group, contents) in building.desc().groups.iter().enumerate() {
            for (batch, textures) in contents.batches.iter().map(stages).enumerate() {
                for (stage, texture) in textures.into_iter().enumerate() {
                    add(texture, TextureSource { group, batch, stage });
                }
            }
        }
        Self { arrays, places }
    }

    /// The places of a batch's texture and of its environment map.
    pub fn places(&self, batch: &GroupBatch) -> [ArrayPlace; 2] {
        stages(batch).map(|texture| self.places[&texture.data().id()])
    }

    /// The layers of one array.
    pub fn textures<'a>(&self, building: &'a Building, array: u32) -> Vec<&'a Texture> {
        let groups = &building.desc().groups;
        let texture = |at: &TextureSource| stages(&groups[at.group].batches[at.batch])[at.stage];
        self.arrays[array as usize].iter().map(texture).collect()
    }
}
