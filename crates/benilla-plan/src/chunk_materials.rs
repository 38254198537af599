//! What a chunk is textured with: its program, its map and its layers.

use benilla_frame::{GroupId, Layers, Program, Size};
use benilla_math::terrain;
use benilla_math::terrain::MAX_LAYERS;
use benilla_scene::{Chunk, Layer, Texture, Weights};
use glam::Vec2;

use crate::builder::FrameBuilder;
use crate::pages::{MapPages, PageSlot, pack_bytes, pack_nibbles};
use crate::texture_upload::is_matte;

/// Which pages a chunk's map is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MapKind {
    /// The one map that all chunks with a single layer and no shadow share.
    Plain,
    Nibbles,
    /// A map for the general program.
    Bytes,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkMaterial {
    pub program: Program,
    pub slot: PageSlot,
    /// The `sizes` of the chunk's record.
    pub sizes: u32,
    /// Bit i is set if layer i has no sheen mask.
    pub matte: u8,
    map_kind: MapKind,
    pub group: GroupId,
    pub anisotropy: u8,
}

impl ChunkMaterial {
    /// The bytes of the map that this material alone uses.
    pub fn map_bytes(&self) -> usize {
        match self.map_kind {
            MapKind::Plain => 0,
            MapKind::Nibbles => MapPages::<2>::MAP_BYTES,
            MapKind::Bytes => MapPages::<4>::MAP_BYTES,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct ChunkMaterials {
    nibble_pages: MapPages<2>,
    byte_pages: MapPages<4>,
    plain_slot: Option<PageSlot>,
    /// Stands in for the layers that a chunk lacks.
    white: Option<Texture>,
}

/// Whether only the general program can draw this as layer `index` of a chunk.
fn needs_general_program(layer: &Layer, index: usize) -> bool {
    let Size { width, height } = layer.texture.size();
    layer.unlit
        || !(width == height && width.is_power_of_two())
        || terrain::layer_scroll(layer.scroll, 0.5) != Vec2::ZERO
        || (index > 0 && matches!(layer.weights, Weights::Bytes(_)))
}

impl ChunkMaterials {
    /// Makes the material of `chunk`. If the device already holds its map, that is in `kept_slot`.
    pub fn make(
        &mut self,
        chunk: &Chunk,
        kept_slot: Option<PageSlot>,
        anisotropy: u8,
        builder: &mut FrameBuilder,
    ) -> ChunkMaterial {
        let white = self.white.get_or_insert_with(|| Texture::solid([255, 255, 255, 0]));
        let mut textures = [&*white; MAX_LAYERS];
        let mut count = 0;
        let mut is_general = false;
        for layer in chunk.showing_layers().take(MAX_LAYERS) {
            textures[count] = &layer.texture;
            is_general |= needs_general_program(layer, count);
            count += 1;
        }
        let mut sizes = 0;
        let mut matte = 0;
        for (index, texture) in textures.iter().enumerate() {
            sizes |= texture.size().width.ilog2() << (4 * index);
            matte |= u8::from(is_matte(texture)) << index;
        }

        let layers = [Layers::One, Layers::One, Layers::Two, Layers::Three, Layers::Four][count];
        let program = match anisotropy {
            _ if is_general => Program::TerrainGeneral,
            1 => Program::Terrain(layers),
            _ => Program::TerrainAnisotropic(layers),
        };
        let map_kind = if is_general {
            MapKind::Bytes
        } else if count > 1 || chunk.shadow.is_some() {
            MapKind::Nibbles
        } else {
            MapKind::Plain
        };

        let uploader = &mut builder.uploader;
        let slot = kept_slot.unwrap_or_else(|| match map_kind {
            MapKind::Bytes => self.byte_pages.add(uploader, &pack_bytes(&chunk.planes())),
            MapKind::Nibbles => self.nibble_pages.add(uploader, &pack_nibbles(&chunk.planes())),
            MapKind::Plain => *self.plain_slot.get_or_insert_with(|| {
                self.nibble_pages.add(uploader, &pack_nibbles(&chunk.planes()))
            }),
        });
        let group = builder.resources.textures.layers(uploader, textures, slot.page, anisotropy);
        ChunkMaterial { program, slot, sizes, matte, map_kind, group, anisotropy }
    }

    /// Frees a material's map.
    pub fn free(&mut self, material: ChunkMaterial) {
        match material.map_kind {
            MapKind::Plain => {}
            MapKind::Nibbles => self.nibble_pages.free(material.slot),
            MapKind::Bytes => self.byte_pages.free(material.slot),
        }
    }

    /// Gives the pages that hold no map back to the device.
    pub fn drop_empty_pages(&mut self, builder: &mut FrameBuilder) {
        while let Some(page) =
            self.nibble_pages.take_empty_page().or_else(|| self.byte_pages.take_empty_page())
        {
            builder.resources.textures.forget_page(&mut builder.uploader, page);
            builder.uploader.drop_image(page);
        }
    }

    /// The bytes of the maps in use.
    pub fn bytes(&self) -> usize {
        self.nibble_pages.bytes() + self.byte_pages.bytes()
    }
}
