//! The frame under construction, which every painter adds to.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Cull, Depth, GroupId, Limits, Pipeline, Program, Wrap};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::SortKey;
use benilla_scene::low_level::{QueryBuffers, Shared};
use benilla_scene::{Error, Texture, check, limits};
use bytemuck::NoUninit;

use crate::mesh_cache::{IndexPattern, IndexRange, MeshOffsets};
use crate::queue::{DrawItem, DrawQueue};
use crate::resources::DeviceResources;
use crate::stats::Stats;
use crate::stream::RecordStream;
use crate::uploader::Uploader;

/// The lists of a finished frame, which the next one fills again without allocating.
#[derive(Debug, Default)]
pub(crate) struct FrameLists {
    stream: RecordStream,
    queue: DrawQueue,
    query_buffers: QueryBuffers,
}

pub(crate) struct FrameBuilder<'a> {
    pub uploader: Uploader<'a>,
    pub resources: &'a mut DeviceResources,
    pub stream: RecordStream,
    pub queue: DrawQueue,
    pub stats: Stats,
    /// Working memory for searches of the scene's geometry.
    pub query_buffers: QueryBuffers,
    /// The batches that this frame has found in view so far.
    batches: usize,
    stream_limit: u64,
}

/// How a run of sprites is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpriteStyle {
    /// A [`Program::MATERIAL`] group, of which the first image is used.
    pub material: GroupId,
    pub mode: BlendMode,
    /// The fog's colour is not changed to suit the blend mode.
    pub fog: Fog,
    pub space: Space,
    pub depth: Depth,
}

impl SpriteStyle {
    /// A style with no fog, which tests depth and does not write it.
    pub fn new(material: GroupId, mode: BlendMode, space: Space) -> Self {
        Self { material, mode, fog: Fog::NONE, space, depth: Depth::TEST }
    }
}

impl<'a> FrameBuilder<'a> {
    pub fn new(
        uploader: Uploader<'a>,
        resources: &'a mut DeviceResources,
        lists: FrameLists,
        limits: Limits,
    ) -> Self {
        let FrameLists { mut stream, mut queue, query_buffers } = lists;
        stream.bytes.clear();
        queue.clear();
        Self {
            uploader,
            resources,
            stream,
            queue,
            stats: Stats::default(),
            query_buffers,
            batches: 0,
            stream_limit: limits::VIEW_BYTES.min(limits.buffer_bytes & !3),
        }
    }

    /// Counts more batches in view, and says whether the frame is still within its limits.
    ///
    /// A small scene can ask for a vast frame, since placements multiply batches. So every loop
    /// over such a product asks before each step, and stops once the answer is no.
    #[inline]
    pub fn has_room_for(&mut self, batches: usize) -> bool {
        self.batches = self.batches.saturating_add(batches);
        self.is_within_limits()
    }

    #[inline]
    pub fn is_within_limits(&self) -> bool {
        self.check_counts().is_ok() && !self.uploader.has_failed()
    }

    /// Refuses a frame that has passed a limit or failed to upload, and may therefore be incomplete.
    pub fn check(&self) -> Result<(), Error> {
        self.uploader.check()?;
        self.check_counts()
    }

    #[inline]
    fn check_counts(&self) -> Result<(), Error> {
        check::limit("batches in view", self.batches as u64, limits::BATCHES as u64)?;
        check::limit("draws in a frame", self.queue.len() as u64, limits::DRAWS as u64)?;
        let bytes = self.stream.bytes.len() as u64;
        check::limit("bytes of records for what is in view", bytes, self.stream_limit)
    }

    /// The frame's statistics, and its lists for the next frame.
    pub fn finish(mut self) -> (Stats, FrameLists) {
        let mut uploaded = self.uploader.uploaded;
        uploaded.total += self.uploader.written();
        let Self { stream, queue, query_buffers, stats, .. } = self;
        (Stats { uploaded, ..stats }, FrameLists { stream, queue, query_buffers })
    }

    /// Mesh `part` of `owner`, for use in this frame. If the device lacks it, `build` makes its
    /// vertices and indices.
    pub fn mesh<O: Send + Sync + 'static, T: NoUninit, I: AsRef<[u32]>>(
        &mut self,
        owner: &Shared<O>,
        part: usize,
        build: impl FnOnce() -> (Vec<T>, I),
    ) -> MeshOffsets {
        self.resources.meshes.mesh(&mut self.uploader, owner, part, build)
    }

    /// The indices of a pattern, for use in this frame.
    pub fn pattern(&mut self, pattern: IndexPattern) -> IndexRange {
        self.resources.meshes.pattern(&mut self.uploader, pattern)
    }

    /// The group of one texture, for use in this frame.
    pub fn material(&mut self, texture: &Texture, wrap: [Wrap; 2], anisotropy: u8) -> GroupId {
        self.stages([texture; 2], [wrap; 2], anisotropy)
    }

    /// The group of the textures of two stages, for use in this frame.
    pub fn stages(
        &mut self,
        textures: [&Texture; 2],
        wraps: [[Wrap; 2]; 2],
        anisotropy: u8,
    ) -> GroupId {
        self.resources.textures.stages(&mut self.uploader, textures, wraps, anisotropy)
    }

    /// Queues two-sided triangles among the sorted draws.
    pub fn sprites(
        &mut self,
        key: SortKey,
        style: SpriteStyle,
        vertices: impl IntoIterator<Item = SpriteVertex>,
    ) {
        let elements = self.stream.extend(vertices);
        self.triangles(key, style, Program::Sprite, SpriteRecord::default(), elements);
    }

    /// Queues the sprite vertices at `elements` of the stream among the sorted draws. `record` gives
    /// what `style` does not.
    pub fn triangles(
        &mut self,
        key: SortKey,
        style: SpriteStyle,
        program: Program,
        record: SpriteRecord,
        elements: Range<u32>,
    ) {
        let SpriteStyle { material, mode, fog, space, depth } = style;
        let record =
            SpriteRecord { fog: fog.into(), mode: mode as u32, space: space as u32, ..record };
        let place = self.stream.push(&record);
        // A decal shows only on the front of its receiver, and a sprite on both sides.
        let cull = if program == Program::Decal { Cull::Back } else { Cull::None };
        let item = DrawItem {
            pipeline: Pipeline { program, blend: mode.blend(0.0), depth, cull },
            material: Some(material),
            space,
            indexed: None,
            elements,
            instances: place..place + 1,
        };
        self.queue.ladder(key, item);
    }
}
