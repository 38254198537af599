//! What the device holds of each terrain chunk: its vertices, its material and its liquids.

use benilla_frame::codes::NONE;
use benilla_frame::layout::{Chosen, TerrainVertex, chosen};
use benilla_math::grid::ChunkId;
use benilla_math::terrain::VERTICES;
use benilla_math::{light, water};
use benilla_scene::low_level::{
    ChunkRevisions, ChunkSummary, LocalRevision, ShownLights, WeldedChunk,
};
use benilla_scene::{Chunk, Scene, Tile};
use rustc_hash::FxHashMap;

use crate::budget::LastUse;
use crate::builder::FrameBuilder;
use crate::chunk_materials::{ChunkMaterial, ChunkMaterials};
use crate::heap::{Heap, HeapRange};
use crate::liquids;
use crate::texture_cache::TextureCache;

/// One of a chunk's liquids on the device.
#[derive(Debug)]
pub(crate) struct ResidentLiquid {
    pub vertices: HeapRange,
    /// One bit for each cell that the liquid covers.
    pub cells: u64,
}

/// The point lights of one chunk, which are chosen again when the chunk or a light near it has moved.
#[derive(Debug, Default)]
pub(crate) struct ChunkLights {
    /// The revision of the mesh for which they were chosen.
    mesh_revision: u64,
    /// The revision of all the lights when the choice was last checked.
    light_revision: u64,
    /// The revision of the lights from which they were chosen.
    local_revision: LocalRevision,
    chosen: Chosen,
}

impl ChunkLights {
    #[inline]
    pub fn get(&mut self, at: ChunkId, summary: &ChunkSummary, table: ShownLights) -> Chosen {
        let is_same_mesh = self.mesh_revision == summary.revisions.mesh;
        if is_same_mesh && self.light_revision == table.revision {
            return self.chosen;
        }
        let low = summary.ground.min.z;
        let high = summary.ground.max.z;
        let anchor = at.anchor(low, high);
        let reach = light::reach(high - low);
        let local_revision = table.chunk_revision(anchor, reach);
        if !is_same_mesh || self.local_revision != local_revision {
            self.chosen = chosen(&table.for_chunk(anchor, reach));
        }
        self.mesh_revision = summary.revisions.mesh;
        self.light_revision = table.revision;
        self.local_revision = local_revision;
        self.chosen
    }
}

/// What the device holds of one chunk. Each part is uploaded when a frame first needs it.
#[derive(Debug, Default)]
pub(crate) struct ResidentChunk {
    /// The last frame that saw the chunk, or 0 if the device holds nothing of it.
    pub last_seen: u64,
    /// The revisions of the chunk that the parts below were made from.
    revisions: ChunkRevisions,
    vertices: HeapRange,
    material: Option<ChunkMaterial>,
    lights: ChunkLights,
    liquids: Vec<ResidentLiquid>,
}

/// The parts of the cache that all chunks share.
#[derive(Debug, Default)]
pub(crate) struct ChunkStorage {
    materials: ChunkMaterials,
    /// The bytes of the vertices of every chunk's ground.
    vertex_bytes: usize,
}

impl ResidentChunk {
    /// The vertices of the chunk's ground.
    ///
    /// `chunk` is called only for an upload, so that a steady frame does not read the chunk's memory.
    #[inline]
    pub fn vertices<'a>(
        &mut self,
        chunk: impl Fn() -> &'a WeldedChunk,
        revision: u64,
        storage: &mut ChunkStorage,
        builder: &mut FrameBuilder,
    ) -> &HeapRange {
        if self.revisions.mesh != revision {
            self.revisions.mesh = revision;
            self.upload_vertices(chunk(), storage, builder);
        }
        &self.vertices
    }

    #[cold]
    fn upload_vertices(
        &mut self,
        chunk: &WeldedChunk,
        storage: &mut ChunkStorage,
        builder: &mut FrameBuilder,
    ) {
        let mut vertices = [TerrainVertex::default(); 2 * VERTICES];
        let (ground, colors) = vertices.split_at_mut(VERTICES);
        for (at, vertex) in ground.iter_mut().enumerate() {
            let [x, y, z] = chunk.chunk.normals[at].map(i8::cast_unsigned);
            *vertex = TerrainVertex { height: chunk.welded[at], bytes: [x, y, z, 0] };
        }
        let mut count = VERTICES;
        if let Some(given) = &chunk.chunk.colors {
            for (vertex, color) in colors.iter_mut().zip(given.iter()) {
                vertex.bytes = color.with_alpha(0);
            }
            count += VERTICES;
        }
        let heap = &mut builder.resources.meshes.vertices;
        storage.vertex_bytes -= self.vertices.bytes();
        heap.free(&mut self.vertices);
        self.vertices = heap.add(&mut builder.uploader, &vertices[..count]);
        storage.vertex_bytes += self.vertices.bytes();
    }

    /// The place of the chunk's colours, which follow its [`vertices`](Self::vertices), or [`NONE`].
    #[inline]
    pub fn colors(&self) -> u32 {
        let has_colors = self.vertices.bytes() > size_of::<[TerrainVertex; VERTICES]>();
        if has_colors { self.vertices.first + VERTICES as u32 } else { NONE }
    }

    /// The chunk's material. `chunk` is called only if that must be made.
    #[inline]
    pub fn material<'a>(
        &mut self,
        chunk: impl Fn() -> &'a WeldedChunk,
        revision: u64,
        anisotropy: u8,
        storage: &mut ChunkStorage,
        builder: &mut FrameBuilder,
    ) -> ChunkMaterial {
        if self.revisions.surface != revision {
            self.revisions.surface = revision;
            self.free_material(storage);
        }
        match self.material {
            Some(material) if material.anisotropy == anisotropy => material,
            outdated => {
                let slot = outdated.map(|material| material.slot);
                let material = storage.materials.make(&chunk().chunk, slot, anisotropy, builder);
                *self.material.insert(material)
            }
        }
    }

    /// The point lights that reach the chunk.
    #[inline]
    pub fn lights(&mut self, at: ChunkId, summary: &ChunkSummary, table: ShownLights) -> Chosen {
        self.lights.get(at, summary, table)
    }

    /// The chunk's liquids, in the order that it has them.
    pub fn liquids(
        &mut self,
        chunk: &Chunk,
        revision: u64,
        builder: &mut FrameBuilder,
    ) -> &[ResidentLiquid] {
        if self.revisions.liquids != revision {
            self.revisions.liquids = revision;
            let heap = &mut builder.resources.meshes.vertices;
            self.free_liquids(heap);
            for liquid in &chunk.liquids {
                let vertices = liquids::vertices(liquid, water::UV_PER_CELL);
                self.liquids.push(ResidentLiquid {
                    vertices: heap.add(&mut builder.uploader, &vertices),
                    cells: liquid.wet.iter().rfold(0, |bits, &wet| bits << 1 | u64::from(wet)),
                });
            }
        }
        &self.liquids
    }

    fn bytes(&self) -> usize {
        let liquids: usize = self.liquids.iter().map(|liquid| liquid.vertices.bytes()).sum();
        let map = self.material.as_ref().map_or(0, ChunkMaterial::map_bytes);
        self.vertices.bytes() + map + liquids
    }

    fn free_material(&mut self, storage: &mut ChunkStorage) {
        if let Some(material) = self.material.take() {
            storage.materials.free(material);
        }
    }

    fn free_liquids(&mut self, heap: &mut Heap) {
        for mut liquid in self.liquids.drain(..) {
            heap.free(&mut liquid.vertices);
        }
    }

    fn free(&mut self, storage: &mut ChunkStorage, heap: &mut Heap) {
        storage.vertex_bytes -= self.vertices.bytes();
        heap.free(&mut self.vertices);
        self.free_material(storage);
        self.free_liquids(heap);
        *self = Self::default();
    }
}

#[derive(Debug, Default)]
struct CachedTile {
    /// By chunk number.
    chunks: Vec<ResidentChunk>,
    last_seen: u64,
}

#[derive(Debug, Default)]
pub(crate) struct ChunkCache {
    /// By tile identity.
    tiles: FxHashMap<u64, CachedTile>,
    storage: ChunkStorage,
}

impl ChunkCache {
    /// The chunks of a tile that `frame` sees, by their numbers, and the storage that they share.
    pub fn tile(&mut self, tile: &Tile, frame: u64) -> (&mut [ResidentChunk], &mut ChunkStorage) {
        let resident = self.tiles.entry(tile.identity()).or_default();
        resident.last_seen = frame;
        resident.chunks.resize_with(tile.welded_chunks().len(), ResidentChunk::default);
        (&mut resident.chunks, &mut self.storage)
    }

    /// Marks all that frame `since` saw as seen in `frame` too, and each chunk's textures as seen
    /// when the chunk was.
    pub fn mark_seen(&mut self, since: u64, frame: u64, textures: &mut TextureCache) {
        for tile in self.tiles.values_mut() {
            if tile.last_seen >= since {
                tile.last_seen = frame;
            }
            for chunk in &mut tile.chunks {
                if chunk.last_seen >= since {
                    chunk.last_seen = frame;
                }
                if let Some(material) = &chunk.material {
                    textures.mark_seen(material.group, chunk.last_seen);
                }
            }
        }
    }

    /// Adds each chunk to `uses`.
    pub fn list_uses(&self, uses: &mut Vec<LastUse>) {
        for tile in self.tiles.values() {
            for chunk in tile.chunks.iter().filter(|chunk| chunk.last_seen > 0) {
                uses.push(LastUse { frame: chunk.last_seen, bytes: chunk.bytes() });
            }
        }
    }

    /// Frees the chunks of tiles that have left the scene.
    pub fn free_orphans(&mut self, scene: &Scene, heap: &mut Heap) {
        let is_gone =
            |identity: &u64, _: &mut _| scene.tiles().all(|tile| tile.identity() != *identity);
        for (_, mut tile) in self.tiles.extract_if(is_gone) {
            for chunk in &mut tile.chunks {
                chunk.free(&mut self.storage, heap);
            }
        }
    }

    /// Frees the chunks that were last seen before frame `earliest`, and then the empty pages.
    pub fn evict(&mut self, earliest: u64, builder: &mut FrameBuilder) {
        for tile in self.tiles.values_mut() {
            for chunk in &mut tile.chunks {
                if (1..earliest).contains(&chunk.last_seen) {
                    chunk.free(&mut self.storage, &mut builder.resources.meshes.vertices);
                }
            }
        }
        self.tiles.retain(|_, tile| tile.last_seen >= earliest);
        self.storage.materials.drop_empty_pages(builder);
    }

    /// The bytes of the chunks' weight and shadow maps.
    pub fn map_bytes(&self) -> usize {
        self.storage.materials.bytes()
    }

    /// The bytes of the vertices of the chunks' ground.
    pub fn vertex_bytes(&self) -> usize {
        self.storage.vertex_bytes
    }
}
