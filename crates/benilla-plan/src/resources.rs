//! What the device holds of the data that scenes share: textures, meshes, and index patterns.

use std::ops::Range;

use benilla_frame::{
    Binding, BufferId, Format, GroupId, ImageDesc, ImageId, Limits, Program, Recorder, Region,
    Sampler, Usage, Wrap,
};
use benilla_math::terrain::{Holes, MAX_LAYERS};
use benilla_math::water::VERTICES_PER_SIDE;
use benilla_math::{terrain, water};
use benilla_scene::low_level::{Shared, WeakShared};
use benilla_scene::{Error, Texture, check};
use bytemuck::NoUninit;
use rustc_hash::FxHashMap;

use crate::heap::{Heap, HeapRange};

/// Frames after which an index pattern that nothing has drawn is freed.
const PATTERN_LIFE: u64 = 1000;

/// Triangles that many chunks share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IndexPattern {
    Ground(Holes),
    /// One bit for each cell of a chunk's liquid.
    Wet(u64),
}

impl IndexPattern {
    fn indices(self) -> Vec<u32> {
        const CELLS: u32 = VERTICES_PER_SIDE - 1;
        match self {
            Self::Ground(holes) => terrain::triangles(holes).flatten().map(u32::from).collect(),
            Self::Wet(cells) => (0..u64::BITS)
                .filter(|cell| cells >> cell & 1 == 1)
                .flat_map(|cell| water::cell_triangles(cell / CELLS, cell % CELLS, CELLS + 1))
                .flatten()
                .collect(),
        }
    }
}

/// Where a mesh is in the heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshOffsets {
    pub vertices: u32,
    pub indices: u32,
}

impl MeshOffsets {
    /// The places of some of its indices.
    pub fn elements(self, indices: &Range<u32>) -> Range<u32> {
        self.indices + indices.start..self.indices + indices.end
    }
}

/// The textures of a group by their ids, and how they are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum MaterialKey {
    Stages([u64; 2], [[Wrap; 2]; 2], u8),
    Layers([u64; MAX_LAYERS], ImageId, u8),
}

#[derive(Debug)]
pub(crate) struct DeviceResources {
    pub vertices: Heap,
    indices: Heap,
    images: FxHashMap<u64, (WeakShared, ImageId)>,
    materials: FxHashMap<MaterialKey, GroupId>,
    /// By owner and part.
    meshes: FxHashMap<(u64, usize), (WeakShared, HeapRange, HeapRange)>,
    /// With the frame that last drew each.
    patterns: FxHashMap<IndexPattern, (HeapRange, u64)>,
    limits: Limits,
    widest: u32,
    /// Bytes uploaded since these were last taken.
    pub mesh_bytes: usize,
    pub texture_bytes: usize,
}

impl DeviceResources {
    pub fn new(recorder: &mut Recorder, limits: Limits) -> Self {
        Self {
            vertices: Heap::new(recorder, 1 << 20, limits.buffer_bytes),
            indices: Heap::new(recorder, 1 << 18, limits.buffer_bytes),
            images: FxHashMap::default(),
            materials: FxHashMap::default(),
            meshes: FxHashMap::default(),
            patterns: FxHashMap::default(),
            limits,
            widest: 0,
            mesh_bytes: 0,
            texture_bytes: 0,
        }
    }

    pub fn index_buffer(&self) -> BufferId {
        self.indices.id
    }

    /// Checks that the device can take all that has been asked of it.
    pub fn check(&self) -> Result<(), Error> {
        let Limits { image_side, buffer_bytes, .. } = self.limits;
        check::limit("pixels along a texture", self.widest.into(), image_side.into())?;
        let largest = self.vertices.size().max(self.indices.size());
        check::limit("bytes of meshes", largest, buffer_bytes)
    }

    pub fn add_vertices<T: NoUninit>(
        &mut self,
        recorder: &mut Recorder,
        vertices: &[T],
    ) -> HeapRange {
        self.mesh_bytes += size_of_val(vertices);
        self.vertices.add(recorder, vertices)
    }

    fn add_indices(&mut self, recorder: &mut Recorder, indices: &[u32]) -> HeapRange {
        self.mesh_bytes += size_of_val(indices);
        self.indices.add(recorder, indices)
    }

    /// Mesh `part` of `owner`, which `build` makes if the device lacks it.
    pub fn mesh<O: Send + Sync + 'static, T: NoUninit, I: AsRef<[u32]>>(
        &mut self,
        recorder: &mut Recorder,
        (owner, part): (&Shared<O>, usize),
        build: impl FnOnce() -> (Vec<T>, I),
    ) -> MeshOffsets {
        if let Some((_, vertices, indices)) = self.meshes.get(&(owner.id(), part)) {
            return MeshOffsets { vertices: vertices.first, indices: indices.first };
        }
        let (vertices, indices) = build();
        let vertices = self.add_vertices(recorder, &vertices);
        let indices = self.add_indices(recorder, indices.as_ref());
        let mesh = MeshOffsets { vertices: vertices.first, indices: indices.first };
        self.meshes.insert((owner.id(), part), (owner.watch(), vertices, indices));
        mesh
    }

    /// The places of a pattern's indices, for use in this frame.
    pub fn pattern(
        &mut self,
        recorder: &mut Recorder,
        pattern: IndexPattern,
        frame: u64,
    ) -> Range<u32> {
        if let Some((span, used)) = self.patterns.get_mut(&pattern) {
            *used = frame;
            return span.indices();
        }
        let span = self.add_indices(recorder, &pattern.indices());
        self.patterns.entry(pattern).or_insert((span, frame)).0.indices()
    }

    fn image(&mut self, recorder: &mut Recorder, texture: &Texture) -> Binding {
        let (_, id) = self.images.entry(texture.data().id()).or_insert_with(|| {
            let (size, levels) = (texture.size(), texture.levels().len() as u32);
            let desc = ImageDesc { size, levels, format: Format::Rgba8, usage: Usage::Sampled };
            let id = recorder.image(desc);
            for (rgba, level) in texture.levels().iter().zip(0..) {
                let region = Region { level, origin: [0; 2], size: size.level(level) };
                recorder.write_image(id, region, rgba);
                self.texture_bytes += rgba.len();
            }
            self.widest = self.widest.max(size.width).max(size.height);
            (texture.data().watch(), id)
        });
        Binding::Image(*id)
    }

    /// The [`Program::MATERIAL`] group of two textures.
    pub fn stages(
        &mut self,
        recorder: &mut Recorder,
        textures: [&Texture; 2],
        wraps: [[Wrap; 2]; 2],
        anisotropy: u8,
    ) -> GroupId {
        let key =
            MaterialKey::Stages(textures.map(|texture| texture.data().id()), wraps, anisotropy);
        if let Some(&group) = self.materials.get(&key) {
            return group;
        }
        let [first, second] = textures.map(|texture| self.image(recorder, texture));
        let samplers = wraps.map(|wrap| Binding::Sampler(Sampler { wrap, anisotropy }));
        let group = recorder.group(Program::MATERIAL, &[first, samplers[0], second, samplers[1]]);
        *self.materials.entry(key).or_insert(group)
    }

    /// The [`Program::TERRAIN`] group of four layers and a page. It lasts as long as they do.
    pub fn layers(
        &mut self,
        recorder: &mut Recorder,
        textures: [&Texture; MAX_LAYERS],
        page: ImageId,
        anisotropy: u8,
    ) -> GroupId {
        let key =
            MaterialKey::Layers(textures.map(|texture| texture.data().id()), page, anisotropy);
        if let Some(&group) = self.materials.get(&key) {
            return group;
        }
        let [a, b, c, d] = textures.map(|texture| self.image(recorder, texture));
        let repeating = Binding::Sampler(Sampler { wrap: [Wrap::Repeat; 2], anisotropy });
        let clamped = Binding::Sampler(Sampler { wrap: [Wrap::Clamp; 2], anisotropy: 1 });
        let bindings = [a, b, c, d, Binding::Image(page), repeating, clamped];
        *self.materials.entry(key).or_insert(recorder.group(Program::TERRAIN, &bindings))
    }

    /// Frees what has no owner any longer.
    pub fn sweep(&mut self, recorder: &mut Recorder, frame: u64) {
        let dead: Vec<_> = self.images.extract_if(|_, (watch, _)| !watch.is_alive()).collect();
        if !dead.is_empty() {
            let orphaned = |material: &MaterialKey, _: &mut GroupId| {
                let ids: &[u64] = match material {
                    MaterialKey::Stages(ids, ..) => ids,
                    MaterialKey::Layers(ids, ..) => ids,
                };
                !ids.iter().all(|id| self.images.contains_key(id))
            };
            self.materials.extract_if(orphaned).for_each(|(_, group)| recorder.drop_group(group));
            dead.into_iter().for_each(|(_, (_, image))| recorder.drop_image(image));
        }
        for (_, mut mesh) in self.meshes.extract_if(|_, (watch, ..)| !watch.is_alive()) {
            self.vertices.free(&mut mesh.1);
            self.indices.free(&mut mesh.2);
        }
        for (_, (mut span, _)) in self.patterns.extract_if(|_, (_, at)| *at + PATTERN_LIFE < frame)
        {
            self.indices.free(&mut span);
        }
    }
}
