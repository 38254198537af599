//! Moves bytes to the device and back, through buffers that are used again.
//!
//! Uploads go through the encoder and not `Queue::write_buffer`, so that they keep their place
//! among a host's commands, and cost no new buffer each.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use benilla_frame::BackendError;
use benilla_frame::replay::{BufferPool, KEPT_STAGING_BYTES};
use wgpu::util::StagingBelt;

use crate::device::{Submission, WgpuDevice};

const ROW_ALIGNMENT: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;

/// The size of a staging buffer. The uploads of a usual frame fit in one.
const STAGING_CHUNK_BYTES: u64 = 1 << 20;

/// How the rows of an image lie in a buffer. A plain run of bytes is one row.
#[derive(Clone, Copy)]
pub(crate) struct RowLayout {
    row_bytes: usize,
    rows: usize,
}

impl RowLayout {
    pub fn new(total_bytes: usize, rows: u32) -> Self {
        Self { row_bytes: total_bytes / rows as usize, rows: rows as usize }
    }

    /// The distance in bytes from one row to the next.
    fn pitch(self) -> usize {
        self.row_bytes.next_multiple_of(ROW_ALIGNMENT)
    }

    fn padded_bytes(self) -> u64 {
        (self.pitch() * self.rows) as u64
    }

    pub fn copy_info(self, buffer: &wgpu::Buffer, offset: u64) -> wgpu::TexelCopyBufferInfo<'_> {
        let bytes_per_row = Some(self.pitch() as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        wgpu::TexelCopyBufferInfo { buffer, layout }
    }
}

/// Mapped memory for uploads.
#[derive(Default)]
pub(crate) struct Uploads {
    belt: Option<StagingBelt>,
    frame_bytes: u64,
}

impl Uploads {
    /// Copies `data` to a staging buffer, and returns where it lies there.
    pub fn stage(
        &mut self,
        gpu: &WgpuDevice,
        data: &[u8],
        layout: RowLayout,
    ) -> Result<wgpu::BufferSlice<'_>, BackendError> {
        const ALIGNMENT: wgpu::BufferSize = wgpu::BufferSize::new(ROW_ALIGNMENT as u64).unwrap();
        let size = wgpu::BufferSize::new(layout.padded_bytes()).unwrap_or(ALIGNMENT);
        self.frame_bytes += size.get();
        let new_belt = || StagingBelt::new(gpu.device.clone(), STAGING_CHUNK_BYTES);
        let slice = self.belt.get_or_insert_with(new_belt).allocate(size, ALIGNMENT);
        let mapped = slice.get_mapped_range_mut();
        let mut mapped = mapped.map_err(|error| gpu.loss.report(error.to_string()))?;
        for (index, row) in data.chunks(layout.row_bytes).enumerate() {
            let start = index * layout.pitch();
            mapped.slice(start..start + row.len()).copy_from_slice(row);
        }
        Ok(slice)
    }

    /// Hands the frame's buffers to the device. They come back once `encoder`'s commands have run.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        if self.frame_bytes > KEPT_STAGING_BYTES {
            self.finish_and_free();
        } else if let Some(belt) = &mut self.belt {
            belt.discard_free_chunks();
            belt.finish_and_recall_on_submit(encoder);
        }
        self.frame_bytes = 0;
    }

    /// Hands the frame's buffers to the device for good. A belt never shrinks by itself, so this
    /// is how the memory of a burst of uploads is returned.
    pub fn finish_and_free(&mut self) {
        if let Some(mut belt) = self.belt.take() {
            belt.finish();
        }
        self.frame_bytes = 0;
    }
}

/// A readback that has been recorded, and whose bytes have not been taken.
pub(crate) struct Download {
    buffer: wgpu::Buffer,
    layout: RowLayout,
    mapping: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

/// Buffers for readbacks.
pub(crate) struct Readbacks(BufferPool<wgpu::Buffer>);

impl Readbacks {
    pub fn new() -> Self {
        Self(BufferPool::for_readback())
    }

    /// Has `copy` fill a buffer, which is mapped once `encoder`'s commands have run.
    pub fn start(
        &mut self,
        gpu: &WgpuDevice,
        encoder: &mut wgpu::CommandEncoder,
        layout: RowLayout,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Download {
        let length = layout.padded_bytes();
        let buffer = self.0.take(length).unwrap_or_else(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("benilla readback"),
                size: self.0.capacity_for(length),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        copy(encoder, &buffer);
        let (sender, mapping) = channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, ..length, move |result| {
            // Sending fails only if the readback has been discarded.
            _ = sender.send(result);
        });
        Download { buffer, layout, mapping }
    }

    /// The bytes of a readback, if the device has finished it.
    pub fn try_read(
        &mut self,
        gpu: &WgpuDevice,
        download: &Download,
    ) -> Result<Option<Vec<u8>>, BackendError> {
        gpu.poll()?;
        match download.mapping.try_recv() {
            Ok(Ok(())) => self.read_mapped(gpu, download).map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            _ => Err(gpu.loss.report("a readback could not be mapped")),
        }
    }

    /// Waits for the `submission` that holds a readback, and returns its bytes.
    pub fn read(
        &mut self,
        gpu: &WgpuDevice,
        submission: Submission,
        download: &Download,
    ) -> Result<Vec<u8>, BackendError> {
        gpu.wait(submission)?;
        // Another thread of the host's may be the one that runs the callback.
        #[allow(clippy::disallowed_methods, reason = "in a browser, the wait above has failed")]
        match download.mapping.recv() {
            Ok(Ok(())) => self.read_mapped(gpu, download),
            _ => Err(gpu.loss.report("a readback could not be mapped")),
        }
    }

    fn read_mapped(
        &mut self,
        gpu: &WgpuDevice,
        download: &Download,
    ) -> Result<Vec<u8>, BackendError> {
        let Download { buffer, layout, .. } = download;
        let mapped = buffer.get_mapped_range(..layout.padded_bytes());
        let mapped = mapped.map_err(|error| gpu.loss.report(error.to_string()))?;
        let mut bytes = Vec::with_capacity(layout.row_bytes * layout.rows);
        for row in mapped.chunks(layout.pitch()) {
            bytes.extend_from_slice(&row[..layout.row_bytes]);
        }
        drop(mapped);
        let errors = gpu.catch_errors();
        buffer.unmap();
        self.0.give(buffer.size(), buffer.clone());
        errors.finish(Ok(bytes))
    }
}
