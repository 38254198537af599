//! The buffers of the group that every program of the world binds.

use benilla_frame::layout::{CameraRecord, Environment, LightRecord};
use benilla_frame::{Binding, BufferId, GroupId, Limits, Program, Recorder};
use benilla_scene::{Error, check};
use bytemuck::{bytes_of, cast_slice};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;

/// No buffer is smaller, so each holds one of any record even when nothing is written to it.
const LEAST_SIZE: usize = 1024;
/// Contents are compared in pieces as large as a light.
const PIECE: usize = size_of::<LightRecord>();

/// A buffer, and a copy of what was last written to its start.
#[derive(Debug, Default)]
struct MirroredBuffer {
    buffer: Option<(BufferId, u64)>,
    held: Vec<u8>,
}

impl MirroredBuffer {
    /// The buffer and its size, with room for `length` bytes.
    fn reserve(&mut self, recorder: &mut Recorder, length: usize, limit: u64) -> (BufferId, u64) {
        let size = (length.max(LEAST_SIZE).next_power_of_two() as u64).min(limit & !3);
        let (id, held) = self.buffer.get_or_insert_with(|| (recorder.buffer(size), size));
        if *held < length as u64 {
            *held = size;
            recorder.grow_buffer(*id, size);
        }
        (*id, *held)
    }

    /// Makes the buffer begin with `bytes`, in one write of the span that differs, and returns the
    /// length of that.
    fn set(&mut self, recorder: &mut Recorder, id: BufferId, bytes: &[u8]) -> usize {
        let known = self.held.len().min(bytes.len());
        let pairs = || bytes[..known].chunks(PIECE).zip(self.held[..known].chunks(PIECE));
        let start = pairs().position(|(new, old)| new != old).map_or(known, |at| at * PIECE);
        let end = match bytes.len() > known {
            true => bytes.len(),
            false if start == known => known,
            false => pairs().rposition(|(new, old)| new != old).map_or(0, |at| (at + 1) * PIECE),
        };
        let changed = start..end.min(bytes.len());
        recorder.write_buffer(id, start as u64, &bytes[changed.clone()]);
        self.held.resize(self.held.len().max(bytes.len()), 0);
        self.held[changed.clone()].copy_from_slice(&bytes[changed.clone()]);
        changed.len()
    }
}

#[derive(Debug, Default)]
pub(crate) struct WorldBindings {
    camera: MirroredBuffer,
    lights: MirroredBuffer,
    tints: MirroredBuffer,
    stream: MirroredBuffer,
    /// The light block as it should be, and the revision of the table in it.
    block: Vec<u8>,
    light_revision: u64,
    tint_revision: u64,
    /// With the sizes of the buffers that it names: one that grows is another buffer.
    group: Option<(GroupId, [u64; 3])>,
}

impl WorldBindings {
    /// Uploads what has changed, once all else is painted, and returns the group.
    pub fn upload(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        limits: Limits,
    ) -> Result<GroupId, Error> {
        let FrameBuilder { recorder, resources, stream, stats, .. } = builder;
        let (table, tints) = (&context.scene.tables().lights, context.scene.tints());
        const HEAD: usize = size_of::<Environment>();
        let mut stale = HEAD;
        if std::mem::replace(&mut self.light_revision, table.revision) != table.revision {
            self.block.resize(HEAD, 0);
            for &light in &table.table {
                self.block.extend_from_slice(bytes_of(&LightRecord::from(light)));
            }
            stale = self.block.len();
        }
        self.block.resize(self.block.len().max(HEAD), 0);
        self.block[..HEAD].copy_from_slice(bytes_of(&context.environment()));

        let limit = limits.buffer_bytes;
        check::limit("bytes of lights", self.block.len() as u64, limit & !3)?;
        let (camera, _) = self.camera.reserve(recorder, size_of::<CameraRecord>(), limit);
        let (lights, lights_size) = self.lights.reserve(recorder, self.block.len(), limit);
        let (words, _) = self.tints.reserve(recorder, size_of_val(tints.words()), limit);
        let (records, records_size) = self.stream.reserve(recorder, stream.bytes.len(), limit);

        let uploaded = &mut stats.uploaded;
        uploaded.view = self.camera.set(recorder, camera, bytes_of(&context.camera()))
            + self.stream.set(recorder, records, &stream.bytes);
        uploaded.lights = self.lights.set(recorder, lights, &self.block[..stale]);
        if std::mem::replace(&mut self.tint_revision, tints.revision) != tints.revision {
            uploaded.tints = self.tints.set(recorder, words, cast_slice(tints.words()));
        }

        let sizes = [lights_size, records_size, resources.vertices.size()];
        if let Some((old, _)) = self.group.take_if(|(_, old)| *old != sizes) {
            recorder.drop_group(old);
        }
        let (group, _) = self.group.get_or_insert_with(|| {
            let bindings = [
                Binding::Uniform(camera, size_of::<CameraRecord>() as u32),
                Binding::Uniform(lights, HEAD as u32),
                Binding::Storage(lights),
                Binding::Storage(words),
                Binding::Storage(resources.vertices.id),
                Binding::Storage(records),
                Binding::Storage(records),
                Binding::Storage(records),
                Binding::Storage(records),
            ];
            (recorder.group(Program::WORLD, &bindings), sizes)
        });
        Ok(*group)
    }
}
