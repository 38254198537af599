//! Moves bytes to the device and back, through buffers that are used again.
//!
//! Uploads go through the encoder and not `Queue::write_buffer`, so that they keep their place
//! among a host's commands, and cost no new buffer each.

use std::sync::mpsc::{Receiver, Sender, channel};

use benilla_frame::BackendError;
use benilla_frame::replay::Spares;

use crate::device::Gpu;

const ROW_ALIGNMENT: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;

/// How rows lie in a buffer. A plain run of bytes is one row.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    bytes: usize,
    count: usize,
}

impl Rows {
    pub fn new(total: usize, count: u32) -> Self {
        Self { bytes: total / count as usize, count: count as usize }
    }

    fn pitch(self) -> usize {
        self.bytes.next_multiple_of(ROW_ALIGNMENT)
    }

    pub fn padded(self) -> u64 {
        (self.pitch() * self.count) as u64
    }

    pub fn within(self, buffer: &wgpu::Buffer, offset: u64) -> wgpu::TexelCopyBufferInfo<'_> {
        let bytes_per_row = Some(self.pitch() as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        wgpu::TexelCopyBufferInfo { buffer, layout }
    }
}

fn mappable(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
    let label = Some("benilla transfer");
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation })
}

/// Mapped memory for uploads.
pub(crate) struct Staging {
    spares: Spares<wgpu::Buffer>,
    remapped: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

/// One frame's uploads. They fill one buffer, unless they pass the device's limit for one.
pub(crate) struct Uploads<'a> {
    staging: &'a mut Staging,
    gpu: &'a Gpu,
    remaining: u64,
    chunks: Vec<Chunk>,
}

struct Chunk {
    view: wgpu::BufferViewMut,
    buffer: wgpu::Buffer,
    used: u64,
}

impl Staging {
    pub fn new() -> Self {
        Self { spares: Spares::for_staging(), remapped: channel() }
    }

    /// Begins uploads whose [`Rows::padded`] sizes add up to `total`.
    pub fn begin<'a>(&'a mut self, gpu: &'a Gpu, total: u64) -> Uploads<'a> {
        for buffer in self.remapped.1.try_iter() {
            self.spares.give(buffer.size(), buffer);
        }
        Uploads { staging: self, gpu, remaining: total, chunks: Vec::new() }
    }
}

impl Uploads<'_> {
    /// Stages `data`, and says where.
    pub fn put(&mut self, data: &[u8], rows: Rows) -> Result<(&wgpu::Buffer, u64), BackendError> {
        let size = rows.padded();
        if self.chunks.last().is_none_or(|chunk| chunk.used + size > chunk.buffer.size()) {
            let wanted = self.remaining.min(self.gpu.adapter.limits.buffer_bytes).max(size);
            let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
            let spare = self.staging.spares.take(wanted);
            let buffer = spare.unwrap_or_else(|size| mappable(self.gpu, size, usage));
            let view = buffer.get_mapped_range_mut(..);
            let view = view.map_err(|error| self.gpu.loss.report(error.to_string()))?;
            self.chunks.push(Chunk { view, buffer, used: 0 });
        }
        let last = self.chunks.len() - 1;
        let chunk = &mut self.chunks[last];
        let offset = chunk.used;
        for (at, row) in (offset as usize..).step_by(rows.pitch()).zip(data.chunks(rows.bytes)) {
            chunk.view.slice(at..at + row.len()).copy_from_slice(row);
        }
        chunk.used += size;
        self.remaining -= size;
        Ok((&chunk.buffer, offset))
    }

    /// Hands the memory to the device. It comes back once `encoder`'s commands have run.
    pub fn finish(self, encoder: &wgpu::CommandEncoder) {
        for Chunk { view, buffer, .. } in self.chunks {
            drop(view);
            buffer.unmap();
            if self.staging.spares.keeps(buffer.size()) {
                let (home, spare) = (self.staging.remapped.0.clone(), buffer.clone());
                encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |mapped| {
                    if mapped.is_ok() {
                        home.send(spare).ok();
                    }
                });
            }
        }
    }
}

/// Buffers for readbacks.
pub(crate) struct Readbacks(Spares<wgpu::Buffer>);

/// A readback on its way.
pub(crate) struct Download {
    buffer: wgpu::Buffer,
    rows: Rows,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readbacks {
    pub fn new() -> Self {
        Self(Spares::for_readback())
    }

    /// Has `copy` fill a buffer, which is mapped once `encoder`'s commands have run.
    pub fn start(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        rows: Rows,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Download {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.0.take(rows.padded()).unwrap_or_else(|size| mappable(gpu, size, usage));
        copy(encoder, &buffer);
        let (done, mapped) = channel();
        encoder.map_buffer_on_submit(
            &buffer,
            wgpu::MapMode::Read,
            ..rows.padded(),
            move |result| {
                done.send(result).ok();
            },
        );
        Download { buffer, rows, mapped }
    }

    pub fn take(
        &mut self,
        gpu: &Gpu,
        submission: wgpu::SubmissionIndex,
        Download { buffer, rows, mapped }: Download,
    ) -> Result<Vec<u8>, BackendError> {
        gpu.wait(Some(submission))?;
        // Another thread of the host's may be the one that runs the callback.
        if !matches!(mapped.recv(), Ok(Ok(()))) {
            return Err(gpu.loss.report("a readback could not be mapped"));
        }
        let view = buffer.get_mapped_range(..rows.padded());
        let view = view.map_err(|error| gpu.loss.report(error.to_string()))?;
        let mut bytes = Vec::with_capacity(rows.bytes * rows.count);
        for row in view.chunks(rows.pitch()) {
            bytes.extend_from_slice(&row[..rows.bytes]);
        }
        drop(view);
        let watch = gpu.watch();
        buffer.unmap();
        self.0.give(buffer.size(), buffer);
        watch.finish(Ok(bytes))
    }
}
