//! Times passes on the device.

use std::time::Duration;

use benilla_frame::{BackendError, Frame, PassTime};

use crate::device::WgpuDevice;
use crate::transfer::{Readbacks, RowLayout};

/// Two timestamps for each pass of the last frame.
#[derive(Default)]
pub(crate) struct Timer {
    queries: Option<wgpu::QuerySet>,
    /// Empty until the frame is submitted, since resolving an unwritten query can hang a device.
    labels: Vec<&'static str>,
}

impl Timer {
    /// The queries for `frame` to write.
    pub fn begin(&mut self, gpu: &WgpuDevice, frame: &Frame) -> Option<&wgpu::QuerySet> {
        self.labels.clear();
        let count = 2 * frame.timed_passes().count() as u32;
        if self.queries.as_ref().map_or(0, wgpu::QuerySet::count) < count {
            let ty = wgpu::QueryType::Timestamp;
            let descriptor = wgpu::QuerySetDescriptor { label: Some("benilla"), ty, count };
            self.queries = Some(gpu.device.create_query_set(&descriptor));
        }
        self.queries.as_ref()
    }

    pub fn submitted(&mut self, frame: &Frame) {
        self.labels.extend(frame.timed_passes());
    }

    pub fn read(
        &self,
        gpu: &WgpuDevice,
        readbacks: &mut Readbacks,
    ) -> Result<Vec<PassTime>, BackendError> {
        let Some(queries) = self.queries.as_ref().filter(|_| !self.labels.is_empty()) else {
            return Ok(Vec::new());
        };
        let count = 2 * self.labels.len() as u32;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let errors = gpu.catch_errors();
        let resolved = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("benilla timestamps"),
            size,
            usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(queries, 0..count, &resolved, 0);
        let rows = RowLayout::new(size as usize, 1);
        let download = readbacks.start(gpu, &mut encoder, rows, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        });
        let submission = errors.finish(gpu.submit(encoder))?;
        let bytes = readbacks.read(gpu, submission, &download)?;
        let period = f64::from(gpu.queue.get_timestamp_period());
        let mut times = Vec::new();
        for (&label, pair) in self.labels.iter().zip(bytes.chunks(size_of::<[u64; 2]>())) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            let nanoseconds = end.saturating_sub(start) as f64 * period;
            times.push(PassTime { label, time: Duration::from_nanos(nanoseconds as u64) });
        }
        Ok(times)
    }
}
