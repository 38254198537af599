//! Synchronisation, kept simple: one full barrier between steps, which carries any changes of
//! layout. Copies share a step unless they overlap.

use std::ops::Range;

use ash::vk::{self, Handle};

use crate::device::Commands;
use crate::memory::{DeviceImage, all_levels};

/// Copies that may share a step. It bounds the search for overlaps.
const MOST_COPIES: usize = 256;

/// Part of a buffer or an image that a copy writes.
pub(crate) struct CopyDestination {
    object: u64,
    level: u32,
    columns: Range<u64>,
    rows: Range<u64>,
}

impl CopyDestination {
    pub fn buffer(buffer: vk::Buffer, bytes: Range<u64>) -> Self {
        Self { object: buffer.as_raw(), level: 0, columns: bytes, rows: 0..1 }
    }

    pub fn image(image: vk::Image, copy: &vk::BufferImageCopy) -> Self {
        let span = |start: i32, length: u32| start as u64..start as u64 + u64::from(length);
        Self {
            object: image.as_raw(),
            level: copy.image_subresource.mip_level,
            columns: span(copy.image_offset.x, copy.image_extent.width),
            rows: span(copy.image_offset.y, copy.image_extent.height),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<u64>, b: &Range<u64>| a.start < b.end && b.start < a.end;
        self.object == other.object
            && self.level == other.level
            && meet(&self.columns, &other.columns)
            && meet(&self.rows, &other.rows)
    }
}

#[derive(Default)]
pub(crate) struct Barriers {
    transitions: Vec<vk::ImageMemoryBarrier<'static>>,
    /// The copies of the current step. With none, the last step was something else.
    copies: Vec<CopyDestination>,
}

const ANY_ACCESS: vk::AccessFlags = vk::AccessFlags::from_raw(
    vk::AccessFlags::MEMORY_READ.as_raw() | vk::AccessFlags::MEMORY_WRITE.as_raw(),
);

impl Barriers {
    /// Has the next barrier put `image` in `layout`. One barrier takes one change for an image.
    pub fn request_layout(&mut self, image: &mut DeviceImage, layout: vk::ImageLayout) {
        if image.layout != layout {
            self.transition(image.raw(), image.aspect(), image.layout, layout);
            image.layout = layout;
        }
    }

    pub fn transition(
        &mut self,
        image: vk::Image,
        aspect: vk::ImageAspectFlags,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(ANY_ACCESS)
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image)
            .subresource_range(all_levels(aspect));
        self.transitions.push(barrier);
    }

    /// Call before a copy that writes `place`, and reads nothing that this step's copies write.
    pub fn before_copy(&mut self, commands: Commands, place: CopyDestination) {
        let shares = (1..MOST_COPIES).contains(&self.copies.len())
            && self.transitions.is_empty()
            && !self.copies.iter().any(|earlier| earlier.overlaps(&place));
        if !shares {
            self.step(commands);
        }
        self.copies.push(place);
    }

    /// Makes what follows wait for, and see, everything before it on the queue.
    pub fn step(&mut self, commands: Commands) {
        self.barrier(commands, vk::PipelineStageFlags::ALL_COMMANDS, ANY_ACCESS);
    }

    /// Lets the processor see everything before it, once the submission's fence has signalled.
    pub fn step_to_host(&mut self, commands: Commands) {
        self.barrier(commands, vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
    }

    fn barrier(&mut self, commands: Commands, stage: vk::PipelineStageFlags, to: vk::AccessFlags) {
        let memory = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
        // SAFETY: the images are live, and each is in the layout that its change starts from.
        unsafe {
            commands.device.cmd_pipeline_barrier(
                commands.buffer,
                vk::PipelineStageFlags::ALL_COMMANDS,
                stage,
                vk::DependencyFlags::empty(),
                &[memory.dst_access_mask(to)],
                &[],
                &self.transitions,
            );
        }
        self.forget();
    }

    /// Forgets the current step, so that the next copy begins a new one.
    pub fn forget(&mut self) {
        self.transitions.clear();
        self.copies.clear();
    }
}
