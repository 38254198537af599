//! The backend's own submissions: a ring of command buffers, each with its fence.

use std::sync::Arc;

use ash::vk;
use benilla_frame::BackendError;
use benilla_frame::replay::FRAMES_IN_FLIGHT;

use crate::device::{Owned, VulkanDevice};
use crate::error::Context;

struct CommandSlot {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
}

/// Submits command buffers and tracks which are done.
///
/// Submissions are numbered from 1. One that fails leaves its number to the next.
pub(crate) struct Queue {
    device: Arc<VulkanDevice>,
    slots: Vec<CommandSlot>,
    submitted: u64,
    done: u64,
}

impl Queue {
    pub fn new(device: &Arc<VulkanDevice>) -> Result<Self, BackendError> {
        let slot = |_| {
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::TRANSIENT)
                .queue_family_index(device.properties.family);
            // SAFETY: the device has a queue of this family, and the buffer goes with its pool.
            unsafe {
                let pool = device.own(device.create_command_pool(&info, None))?;
                let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw);
                let buffers = device.allocate_command_buffers(&info.command_buffer_count(1));
                let buffer = buffers.context("a command buffer")?[0];
                let fence = device.own(device.create_fence(&Default::default(), None))?;
                Ok(CommandSlot { pool, buffer, fence })
            }
        };
        let slots = (0..FRAMES_IN_FLIGHT).map(slot).collect::<Result<_, BackendError>>()?;
        Ok(Self { device: device.clone(), slots, submitted: 0, done: 0 })
    }

    /// The last submission known to have finished.
    pub fn done(&self) -> u64 {
        self.done
    }

    fn slot(&self, serial: u64) -> &CommandSlot {
        &self.slots[(serial % FRAMES_IN_FLIGHT as u64) as usize]
    }

    /// Waits for a slot, and returns the next submission's number and its buffer, recording.
    pub fn begin(&mut self) -> Result<(u64, vk::CommandBuffer), BackendError> {
        let serial = self.submitted + 1;
        self.wait(serial.saturating_sub(FRAMES_IN_FLIGHT as u64))?;
        let slot = self.slot(serial);
        let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
        let info = vk::CommandBufferBeginInfo::default().flags(once);
        // SAFETY: the slot's last submission is done.
        unsafe {
            let reset = self.device.reset_command_pool(slot.pool.raw, Default::default());
            reset.and_then(|()| self.device.begin_command_buffer(slot.buffer, &info))
        }
        .context("a command buffer")?;
        Ok((serial, slot.buffer))
    }

    /// Submits what was recorded since [`Queue::begin`].
    pub fn submit(&mut self, signal: Option<vk::Semaphore>) -> Result<(), BackendError> {
        let slot = self.slot(self.submitted + 1);
        let info = vk::SubmitInfo::default()
            .command_buffers(std::slice::from_ref(&slot.buffer))
            .signal_semaphores(signal.as_slice());
        // SAFETY: the buffer is recording, no submission holds the fence, and the queue is locked.
        unsafe {
            self.device.end_command_buffer(slot.buffer).context("a command buffer")?;
            self.device.reset_fences(&[slot.fence.raw]).context("a fence")?;
            self.device.queue_submit(*self.device.queue(), &[info], slot.fence.raw)
        }
        .context("a submission")?;
        self.submitted += 1;
        Ok(())
    }

    /// Whether [`wait`](Self::wait) would block. If the device has failed, it would not.
    pub fn is_running(&self, serial: u64) -> bool {
        // SAFETY: the fence is this device's, and still belongs to a submission that is not done.
        serial > self.done
            && unsafe { self.device.get_fence_status(self.slot(serial).fence.raw) } == Ok(false)
    }

    /// Waits for submissions up to `serial`.
    pub fn wait(&mut self, serial: u64) -> Result<(), BackendError> {
        while self.done < serial.min(self.submitted) {
            let fence = self.slot(self.done + 1).fence.raw;
            // SAFETY: the fence is this device's, and was submitted.
            unsafe { self.device.wait_for_fences(&[fence], true, u64::MAX) }.context("a frame")?;
            self.done += 1;
        }
        Ok(())
    }
}
