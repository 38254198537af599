//! What a chunk is textured with: its program, its map and its layers.

use benilla_frame::{GroupId, Layers, Program, Size};
use benilla_math::terrain;
use benilla_math::terrain::MAX_LAYERS;
use benilla_scene::{Chunk, Texture, Weights};
use glam::Vec2;

use crate::builder::FrameBuilder;
use crate::pages;
use crate::pages::{PageSlot, Pages};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkMaterial {
    pub program: Program,
    pub slot: PageSlot,
    /// As a chunk's record has them.
    pub sizes: u32,
    /// Whether the slot is its own, or the one that all plain chunks share.
    owns_slot: bool,
    pub material: GroupId,
    pub anisotropy: u8,
}

#[derive(Debug, Default)]
pub(crate) struct ChunkMaterials {
    nibbles: Pages<2>,
    /// For the general program.
    bytes: Pages<4>,
    plain: Option<PageSlot>,
    white: Option<Texture>,
}

impl ChunkMaterials {
    /// Makes the surface of `chunk`. One that is `kept` still has the right map.
    pub fn make(
        &mut self,
        chunk: &Chunk,
        kept: Option<ChunkMaterial>,
        anisotropy: u8,
        builder: &mut FrameBuilder,
    ) -> ChunkMaterial {
        let FrameBuilder { recorder, resources, stats, .. } = builder;
        let before = self.bytes();
        let white = self.white.get_or_insert_with(|| Texture::solid([255, 255, 255, 0]));
        let (mut textures, mut count, mut general) = ([&*white; MAX_LAYERS], 0, false);
        for (texture, layer) in textures.iter_mut().zip(chunk.showing_layers()) {
            *texture = &layer.texture;
            let Size { width, height } = layer.texture.size();
            general |= layer.unlit
                || !(width == height && width.is_power_of_two())
                || terrain::layer_scroll(layer.scroll, 0.5) != Vec2::ZERO
                || (count > 0 && matches!(layer.weights, Weights::Bytes(_)));
            count += 1;
        }
        let layers = [Layers::One, Layers::One, Layers::Two, Layers::Three, Layers::Four][count];
        let program = match anisotropy {
            _ if general => Program::TerrainGeneral,
            1 => Program::Terrain(layers),
            _ => Program::TerrainAnisotropic(layers),
        };
        let sizes = textures.iter().rfold(0, |sizes, it| sizes << 4 | it.size().width.ilog2());
        let owns_slot = general || count > 1 || chunk.shadow.is_some();
        let mut upload = || match general {
            true => self.bytes.add(recorder, &pages::bytes(&chunk.planes())),
            false => self.nibbles.add(recorder, &pages::nibbles(&chunk.planes())),
        };
        let slot = match kept {
            Some(kept) => kept.slot,
            None if owns_slot => upload(),
            None => *self.plain.get_or_insert_with(upload),
        };
        let material = resources.layers(recorder, textures, slot.page, anisotropy);
        stats.uploaded.maps += self.bytes() - before;
        ChunkMaterial { program, slot, sizes, owns_slot, material, anisotropy }
    }

    pub fn free(&mut self, surface: Option<ChunkMaterial>) {
        match surface.filter(|surface| surface.owns_slot) {
            Some(ChunkMaterial { program: Program::TerrainGeneral, slot, .. }) => {
                self.bytes.free(slot)
            }
            Some(ChunkMaterial { slot, .. }) => self.nibbles.free(slot),
            None => {}
        }
    }

    /// The bytes of the maps in use.
    pub fn bytes(&self) -> usize {
        self.nibbles.bytes() + self.bytes.bytes()
    }
}
