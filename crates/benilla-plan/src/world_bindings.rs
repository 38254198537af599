//! The buffers and groups that every program of the world binds.

use std::ops::Range;

use benilla_frame::layout::{CameraRecord, Environment, LightRecord};
use benilla_frame::{Binding, BufferId, GroupId, Limits, Program};
use benilla_scene::{Error, check};
use bytemuck::{bytes_of, cast_slice};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::uploader::Uploader;

/// No buffer is smaller, so each holds one of any record even when nothing is written to it.
const LEAST_SIZE: usize = 1024;
/// Old and new contents are compared in pieces as large as a light.
const PIECE: usize = size_of::<LightRecord>();
/// The light block begins with the environment, and the point lights follow.
const ENVIRONMENT_BYTES: usize = size_of::<Environment>();

/// A buffer at one size. Once it has grown, it must be bound again.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SizedBuffer {
    id: BufferId,
    size: u64,
}

/// A buffer, and a copy of what was last written to its start.
#[derive(Debug, Default)]
struct MirroredBuffer {
    buffer: Option<SizedBuffer>,
    contents: Vec<u8>,
}

impl MirroredBuffer {
    /// The buffer, made or enlarged to hold `length` bytes. An error calls those `what`.
    fn reserve(
        &mut self,
        uploader: &mut Uploader,
        what: &'static str,
        length: usize,
        limits: Limits,
    ) -> Result<SizedBuffer, Error> {
        let length = length.max(LEAST_SIZE) as u64;
        let limit = limits.buffer_bytes & !3;
        check::limit(what, length, limit)?;
        let size = length.next_power_of_two().min(limit);
        let buffer =
            self.buffer.get_or_insert_with(|| SizedBuffer { id: uploader.buffer(size), size });
        if buffer.size < length {
            buffer.size = size;
            uploader.grow_buffer(buffer.id, size);
        }
        Ok(*buffer)
    }

    /// Makes the buffer begin with `bytes`, and returns how many of them had to be uploaded.
    fn set(&mut self, uploader: &mut Uploader, id: BufferId, bytes: &[u8]) -> usize {
        let changed = self.changed_range(bytes);
        uploader.upload_to_buffer(id, changed.start as u64, &bytes[changed.clone()]);
        self.contents.resize(self.contents.len().max(bytes.len()), 0);
        self.contents[changed.clone()].copy_from_slice(&bytes[changed.clone()]);
        changed.len()
    }

    /// As [`Self::set`], but saves a copy by keeping `bytes`. It leaves an empty list in their place.
    fn take(&mut self, uploader: &mut Uploader, id: BufferId, bytes: &mut Vec<u8>) -> usize {
        let changed = self.changed_range(bytes);
        uploader.upload_to_buffer(id, changed.start as u64, &bytes[changed.clone()]);
        std::mem::swap(&mut self.contents, bytes);
        // Both lists grow in the same frame, so that the next one allocates nothing.
        bytes.clear();
        bytes.reserve_exact(self.contents.capacity());
        changed.len()
    }

    /// The range of `bytes` from the first piece that differs from the contents to the last.
    fn changed_range(&self, bytes: &[u8]) -> Range<usize> {
        let known = self.contents.len().min(bytes.len());
        let mut pieces = bytes[..known].chunks(PIECE).zip(self.contents[..known].chunks(PIECE));
        let first = pieces.clone().position(|(new, old)| new != old);
        let start = first.map_or(known, |piece| piece * PIECE);
        if first.is_none() || bytes.len() > known {
            return start..bytes.len();
        }
        let last = pieces.rposition(|(new, old)| new != old).unwrap_or(0);
        start..known.min((last + 1) * PIECE)
    }
}

/// What the world's groups bind. When any of it changes, they are made again.
#[derive(Clone, Copy, Debug, PartialEq)]
struct WorldBuffers {
    camera: SizedBuffer,
    lights: SizedBuffer,
    tints: SizedBuffer,
    stream: SizedBuffer,
    vertex_heap_revision: u64,
}

#[derive(Debug, Default)]
pub(crate) struct WorldBindings {
    camera: MirroredBuffer,
    lights: MirroredBuffer,
    tints: MirroredBuffer,
    stream: MirroredBuffer,
    /// What the buffer of lights should hold.
    light_block: Vec<u8>,
    /// The revision of the point lights in `light_block`.
    light_revision: u64,
    tint_revision: u64,
    bound: Option<WorldBuffers>,
    /// A [`Program::WORLD`] group for each page of the heap of vertices.
    groups: Vec<GroupId>,
}

impl WorldBindings {
    /// Uploads what has changed, once all else is painted, and empties the builder's stream.
    /// Returns a group for each vertex page.
    pub fn upload(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        limits: Limits,
    ) -> Result<&[GroupId], Error> {
        let FrameBuilder { uploader, resources, stream, .. } = builder;
        let stale_light_bytes = self.update_light_block(context);
        let tints = context.scene.tints();
        let tint_bytes: &[u8] = cast_slice(tints.words());
        let camera = context.camera();
        let buffers = WorldBuffers {
            camera: self.camera.reserve(
                uploader,
                "bytes of the camera",
                size_of_val(&camera),
                limits,
            )?,
            lights: self.lights.reserve(
                uploader,
                "bytes of lights",
                self.light_block.len(),
                limits,
            )?,
            tints: self.tints.reserve(uploader, "bytes of tints", tint_bytes.len(), limits)?,
            stream: self.stream.reserve(
                uploader,
                "bytes of records",
                stream.bytes.len(),
                limits,
            )?,
            vertex_heap_revision: resources.meshes.vertices.revision,
        };

        uploader.uploaded.view = self.camera.set(uploader, buffers.camera.id, bytes_of(&camera))
            + self.stream.take(uploader, buffers.stream.id, &mut stream.bytes);
        let stale_lights = &self.light_block[..stale_light_bytes];
        uploader.uploaded.lights = self.lights.set(uploader, buffers.lights.id, stale_lights);
        if self.tint_revision != tints.revision {
            self.tint_revision = tints.revision;
            uploader.uploaded.tints = self.tints.set(uploader, buffers.tints.id, tint_bytes);
        }

        if self.bound != Some(buffers) {
            self.bound = Some(buffers);
            for group in self.groups.drain(..) {
                uploader.drop_group(group);
            }
            for vertices in resources.meshes.vertices.buffers() {
                self.groups.push(uploader.group(Program::WORLD, &buffers.bindings(vertices)));
            }
        }
        Ok(&self.groups)
    }

    /// Brings the light block up to date, and returns how many of its first bytes may have changed.
    fn update_light_block(&mut self, context: &FrameContext) -> usize {
        let lights = &context.scene.tables().lights;
        let mut stale_bytes = ENVIRONMENT_BYTES;
        if self.light_revision != lights.revision || self.light_block.is_empty() {
            self.light_revision = lights.revision;
            self.light_block.resize(ENVIRONMENT_BYTES, 0);
            for &light in &lights.table {
                self.light_block.extend_from_slice(bytes_of(&LightRecord::from(light)));
            }
            stale_bytes = self.light_block.len();
        }
        self.light_block[..ENVIRONMENT_BYTES].copy_from_slice(bytes_of(&context.environment()));
        stale_bytes
    }
}

impl WorldBuffers {
    /// The bindings of [`Program::WORLD`], with one page of vertices.
    fn bindings(&self, vertices: BufferId) -> [Binding; 9] {
        [
            Binding::Uniform(self.camera.id, size_of::<CameraRecord>() as u32),
            Binding::Uniform(self.lights.id, ENVIRONMENT_BYTES as u32),
            Binding::Storage(self.lights.id),
            Binding::Storage(self.tints.id),
            Binding::Storage(vertices),
            Binding::Storage(self.stream.id),
            Binding::Storage(self.stream.id),
            Binding::Storage(self.stream.id),
            Binding::Storage(self.stream.id),
        ]
    }
}
