//! What each part of the planner paints with.

use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Cull, Depth, Frame, GroupId, Limits, Pipeline, Program, Recorder, Wrap};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::SortKey;
use benilla_scene::low_level::QueryBuffers;
use benilla_scene::{Error, Texture, check, limits};

use crate::queue::{DrawItem, DrawQueue};
use crate::resources::DeviceResources;
use crate::stats::Stats;
use crate::stream::RecordStream;

#[derive(Debug)]
pub(crate) struct FrameBuilder {
    pub recorder: Recorder,
    pub resources: DeviceResources,
    pub stream: RecordStream,
    pub queue: DrawQueue,
    pub stats: Stats,
    /// Working memory for searches of the scene's geometry.
    pub query_buffers: QueryBuffers,
    /// Counts frames, from 1.
    pub frame: u64,
    /// The batches that this frame has found in view so far.
    batches: usize,
    most_stream_bytes: u64,
}

/// How a run of sprites is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpriteStyle {
    /// A [`Program::MATERIAL`] group, of which the first image is used.
    pub material: GroupId,
    pub mode: BlendMode,
    /// Used as it is, whatever the mode.
    pub fog: Fog,
    pub space: Space,
    pub depth: Depth,
}

impl SpriteStyle {
    /// Unfogged, and tested against depth without writing it.
    pub fn new(material: GroupId, mode: BlendMode, space: Space) -> Self {
        Self { material, mode, fog: Fog::NONE, space, depth: Depth::TEST }
    }
}

impl FrameBuilder {
    pub fn new(limits: Limits) -> Self {
        // SAFETY: The planner records only checked scenes and views, names only resources that it has
        // made, and refuses a frame that passes `limits` before a backend can see it.
        #[allow(unsafe_code)]
        let mut recorder = unsafe { Recorder::unchecked() };
        let resources = DeviceResources::new(&mut recorder, limits);
        let (stream, queue, stats) = Default::default();
        Self {
            recorder,
            resources,
            stream,
            queue,
            stats,
            query_buffers: QueryBuffers::default(),
            frame: 0,
            batches: 0,
            most_stream_bytes: limits::VIEW_BYTES.min(limits.buffer_bytes & !3),
        }
    }

    pub fn begin(&mut self) {
        self.frame += 1;
        self.batches = 0;
        self.stats = Stats::default();
        self.stream.bytes.clear();
        self.queue.clear();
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
        self.check().is_ok()
    }

    /// Refuses a frame that has passed a limit, and may therefore be incomplete.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        check::limit("batches in view", self.batches as u64, limits::BATCHES as u64)?;
        check::limit("draws in a frame", self.queue.len() as u64, limits::DRAWS as u64)?;
        let bytes = self.stream.bytes.len() as u64;
        check::limit("bytes of records for what is in view", bytes, self.most_stream_bytes)
    }

    pub fn finish(&mut self) -> &Frame {
        let uploaded = &mut self.stats.uploaded;
        uploaded.meshes = std::mem::take(&mut self.resources.mesh_bytes);
        uploaded.textures = std::mem::take(&mut self.resources.texture_bytes);
        uploaded.total = self.recorder.written();
        self.recorder.finish()
    }

    /// The group of one texture, for use in this frame.
    pub fn material(&mut self, texture: &Texture, wrap: [Wrap; 2], anisotropy: u8) -> GroupId {
        self.resources.stages(&mut self.recorder, [texture; 2], [wrap; 2], anisotropy)
    }

    /// Puts two-sided triangles on the ladder.
    pub fn sprites(
        &mut self,
        key: SortKey,
        style: SpriteStyle,
        vertices: impl IntoIterator<Item = SpriteVertex>,
    ) {
        let elements = self.stream.extend(vertices);
        self.triangles(key, style, Program::Sprite, SpriteRecord::default(), elements);
    }

    /// Puts the sprite vertices at `elements` of the stream on the ladder. `record` gives what
    /// `style` does not.
    pub fn triangles(
        &mut self,
        key: SortKey,
        style: SpriteStyle,
        program: Program,
        record: SpriteRecord,
        elements: std::ops::Range<u32>,
    ) {
        let SpriteStyle { material, mode, fog, space, depth } = style;
        let record =
            SpriteRecord { fog: fog.into(), mode: mode as u32, space: space as u32, ..record };
        let place = self.stream.push(&record);
        // A decal is on its receiver's front; a sprite has two.
        let cull = if program == Program::Decal { Cull::Back } else { Cull::None };
        let pipeline = Pipeline { program, blend: mode.blend(0.0), depth, cull };
        let (material, instances) = (Some(material), place..place + 1);
        self.queue.ladder(
            key,
            DrawItem { pipeline, material, space, indexed: None, elements, instances },
        );
    }
}
