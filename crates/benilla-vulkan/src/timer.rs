//! Times passes on the device.

use std::time::Duration;

use ash::vk;
use benilla_frame::{BackendError, Frame, PassTime};

use crate::device::{Commands, Owned, VulkanDevice};
use crate::error::Context;
use crate::pending::Pending;

/// Two timestamps for each pass of the last frame.
#[derive(Default)]
pub(crate) struct Timer {
    pool: Option<Owned<vk::QueryPool>>,
    capacity: u32,
    written: u32,
    /// Empty until the frame is submitted, so that only written queries are ever read.
    labels: Vec<&'static str>,
}

impl Timer {
    pub fn begin(
        &mut self,
        Commands { device, buffer }: Commands,
        frame: &Frame,
        pending: &mut Pending,
    ) -> Result<(), BackendError> {
        self.labels.clear();
        self.written = 0;
        let count = 2 * frame.timed_passes().count() as u32;
        if self.capacity < count {
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
            // SAFETY: the count is not 0.
            let pool = unsafe { device.create_query_pool(&info.query_count(count), None) };
            pending.discard(self.pool.replace(device.own(pool)?));
            self.capacity = count;
        }
        if let Some(pool) = &self.pool {
            // SAFETY: the range is the pool's, and a queue orders its commands on one query.
            unsafe { device.cmd_reset_query_pool(buffer, pool.raw, 0, self.capacity) };
        }
        Ok(())
    }

    /// Notes when everything recorded so far is done.
    pub fn write_timestamp(&mut self, Commands { device, buffer }: Commands) {
        if let Some(pool) = &self.pool {
            let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            // SAFETY: `begin` reset two queries for each pass, and the queue has timestamps.
            unsafe { device.cmd_write_timestamp(buffer, stage, pool.raw, self.written) };
            self.written += 1;
        }
    }

    pub fn submitted(&mut self, frame: &Frame) {
        self.labels.extend(frame.timed_passes());
    }

    /// The times of the last frame, which is done.
    pub fn read(&self, device: &VulkanDevice) -> Result<Vec<PassTime>, BackendError> {
        let mut ticks = vec![0_u64; 2 * self.labels.len()];
        if let Some(pool) = self.pool.as_ref().filter(|_| !ticks.is_empty()) {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: the frame wrote exactly these queries.
            unsafe { device.get_query_pool_results(pool.raw, 0, &mut ticks, flags) }
                .context("timestamps")?;
        }
        let valid = u64::MAX >> (64 - device.properties.timestamp_bits);
        let passes = self.labels.iter().zip(ticks.as_chunks().0).map(|(&label, [start, end])| {
            let ticks = end.wrapping_sub(*start) & valid;
            let nanoseconds = ticks as f64 * f64::from(device.properties.timestamp_period);
            PassTime { label, time: Duration::from_nanos(nanoseconds as u64) }
        });
        Ok(passes.collect())
    }
}
