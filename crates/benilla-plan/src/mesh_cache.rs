//! The vertices and indices that the device holds.

use std::ops::Range;

use benilla_frame::Recorder;
use benilla_math::terrain::Holes;
use benilla_math::water::VERTICES_PER_SIDE;
use benilla_math::{terrain, water};
use benilla_scene::low_level::{Shared, WeakShared};
use bytemuck::NoUninit;
use rustc_hash::FxHashMap;

use crate::budget::LastUse;
use crate::heap::{Heap, HeapPageId, HeapRange};
use crate::uploader::Uploader;

/// Triangles that many chunks share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IndexPattern {
    /// A chunk's ground, less its holes.
    Ground(Holes),
    /// A chunk's liquid, with one bit set for each cell that it covers.
    Liquid(u64),
}

impl IndexPattern {
    fn indices(self) -> Vec<u32> {
        const CELLS: u32 = VERTICES_PER_SIDE - 1;
        match self {
            Self::Ground(holes) => terrain::triangles(holes).flatten().map(u32::from).collect(),
            Self::Liquid(cells) => {
                let mut indices = Vec::new();
                for cell in (0..u64::BITS).filter(|cell| cells >> cell & 1 == 1) {
                    let triangles = water::cell_triangles(cell / CELLS, cell % CELLS, CELLS + 1);
                    indices.extend(triangles.into_iter().flatten());
                }
                indices
            }
        }
    }
}

/// What an indexed draw reads: a page of each heap, and the number added to each index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MeshBinding {
    pub vertex_page: HeapPageId,
    pub index_page: HeapPageId,
    pub base_vertex: u32,
}

/// Where a mesh is in the heaps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MeshOffsets {
    pub binding: MeshBinding,
    first_index: u32,
}

impl MeshOffsets {
    /// Where a range of the mesh's indices is in their page.
    pub fn elements(self, indices: &Range<u32>) -> Range<u32> {
        self.first_index + indices.start..self.first_index + indices.end
    }
}

/// Indices in their heap, for a program that finds its first vertex in a record.
#[derive(Clone, Debug)]
pub(crate) struct IndexRange {
    pub page: HeapPageId,
    pub elements: Range<u32>,
}

impl IndexRange {
    /// What a draw of these indices reads, if its vertices are in `vertex_page`.
    pub fn binding(&self, vertex_page: HeapPageId) -> MeshBinding {
        MeshBinding { vertex_page, index_page: self.page, base_vertex: 0 }
    }
}

/// Names one of the meshes of a model, a building or a tile of the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct MeshKey {
    owner: u64,
    part: usize,
}

#[derive(Debug)]
struct ResidentMesh {
    owner: WeakShared,
    vertices: HeapRange,
    indices: HeapRange,
    last_seen: u64,
}

impl ResidentMesh {
    fn offsets(&self) -> MeshOffsets {
        let binding = MeshBinding {
            vertex_page: self.vertices.page,
            index_page: self.indices.page,
            base_vertex: self.vertices.first,
        };
        MeshOffsets { binding, first_index: self.indices.first }
    }
}

#[derive(Debug)]
struct ResidentPattern {
    indices: HeapRange,
    last_seen: u64,
}

#[derive(Debug)]
pub(crate) struct MeshCache {
    /// Terrain keeps the vertices of its chunks here too, and frees them itself.
    pub vertices: Heap,
    pub indices: Heap,
    meshes: FxHashMap<MeshKey, ResidentMesh>,
    patterns: FxHashMap<IndexPattern, ResidentPattern>,
}

impl MeshCache {
    pub fn new(recorder: &mut Recorder, buffer_limit: u64) -> Self {
        Self {
            vertices: Heap::new(recorder, 1 << 20, buffer_limit),
            indices: Heap::new(recorder, 1 << 18, buffer_limit),
            meshes: FxHashMap::default(),
            patterns: FxHashMap::default(),
        }
    }

    /// Mesh `part` of `owner`, for use in this frame. If the device lacks it, `build` makes its
    /// vertices and indices.
    pub fn mesh<O: Send + Sync + 'static, T: NoUninit, I: AsRef<[u32]>>(
        &mut self,
        uploader: &mut Uploader,
        owner: &Shared<O>,
        part: usize,
        build: impl FnOnce() -> (Vec<T>, I),
    ) -> MeshOffsets {
        let key = MeshKey { owner: owner.id(), part };
        if let Some(mesh) = self.meshes.get_mut(&key) {
            mesh.last_seen = uploader.frame;
            return mesh.offsets();
        }
        if uploader.has_failed() {
            return MeshOffsets::default();
        }
        let (vertices, indices) = build();
        let mesh = ResidentMesh {
            owner: owner.watch(),
            vertices: self.vertices.add(uploader, &vertices),
            indices: self.indices.add(uploader, indices.as_ref()),
            last_seen: uploader.frame,
        };
        self.meshes.entry(key).or_insert(mesh).offsets()
    }

    /// Notes that `frame` draws a mesh whose offsets were kept from an earlier frame.
    pub fn mark_seen(&mut self, owner: u64, part: usize, frame: u64) {
        if let Some(mesh) = self.meshes.get_mut(&MeshKey { owner, part }) {
            mesh.last_seen = frame;
        }
    }

    /// The indices of a pattern, for use in this frame.
    pub fn pattern(&mut self, uploader: &mut Uploader, pattern: IndexPattern) -> IndexRange {
        let resident = self.patterns.entry(pattern).or_insert_with(|| ResidentPattern {
            indices: self.indices.add(uploader, &pattern.indices()),
            last_seen: 0,
        });
        resident.last_seen = uploader.frame;
        let HeapRange { page, first, .. } = resident.indices;
        let count = resident.indices.bytes() / size_of::<u32>();
        IndexRange { page, elements: first..first + count as u32 }
    }

    /// The bytes of all vertices and indices, those of terrain included.
    pub fn bytes(&self) -> usize {
        self.vertices.used_bytes + self.indices.used_bytes
    }

    /// Adds each mesh and pattern to `uses`.
    pub fn list_uses(&self, uses: &mut Vec<LastUse>) {
        for mesh in self.meshes.values() {
            let bytes = mesh.vertices.bytes() + mesh.indices.bytes();
            uses.push(LastUse { frame: mesh.last_seen, bytes });
        }
        for pattern in self.patterns.values() {
            uses.push(LastUse { frame: pattern.last_seen, bytes: pattern.indices.bytes() });
        }
    }

    /// Frees the meshes whose owners are gone.
    pub fn free_orphans(&mut self) {
        self.free_meshes(|mesh| !mesh.owner.is_alive());
    }

    /// Frees what was last seen before frame `earliest`, and then the pages that are empty.
    pub fn evict(&mut self, recorder: &mut Recorder, earliest: u64) {
        self.free_meshes(|mesh| mesh.last_seen < earliest);
        for (_, mut pattern) in self.patterns.extract_if(|_, pattern| pattern.last_seen < earliest)
        {
            self.indices.free(&mut pattern.indices);
        }
        self.vertices.shrink_empty_pages(recorder);
        self.indices.shrink_empty_pages(recorder);
    }

    fn free_meshes(&mut self, is_unwanted: impl Fn(&ResidentMesh) -> bool) {
        for (_, mut mesh) in self.meshes.extract_if(|_, mesh| is_unwanted(mesh)) {
            self.vertices.free(&mut mesh.vertices);
            self.indices.free(&mut mesh.indices);
        }
    }
}
