//! Vulkan's failures as typed errors.

use ash::vk;
use benilla_frame::BackendError;
use gpu_allocator::AllocationError;

/// Names what a failed call was working on.
pub(crate) trait Context<T> {
    fn context(self, what: &str) -> Result<T, BackendError>;
}

impl<T> Context<T> for Result<T, vk::Result> {
    fn context(self, what: &str) -> Result<T, BackendError> {
        self.map_err(|error| match error {
            vk::Result::ERROR_DEVICE_LOST => BackendError::DeviceLost(format!("during {what}")),
            // The remedy is the same as for a lost device: open the window's renderer again.
            vk::Result::ERROR_SURFACE_LOST_KHR => {
                BackendError::DeviceLost("the window's surface is gone".into())
            }
            vk::Result::ERROR_OUT_OF_HOST_MEMORY
            | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
            | vk::Result::ERROR_OUT_OF_POOL_MEMORY
            | vk::Result::ERROR_TOO_MANY_OBJECTS => BackendError::OutOfMemory(what.into()),
            _ => BackendError::Driver(format!("{error:?} for {what}")),
        })
    }
}

impl<T> Context<T> for Result<T, AllocationError> {
    fn context(self, what: &str) -> Result<T, BackendError> {
        self.map_err(|error| match error {
            AllocationError::OutOfMemory | AllocationError::FailedToMap(_) => {
                BackendError::OutOfMemory(what.into())
            }
            // The allocator passes on the driver's other codes only as text.
            AllocationError::Internal(text) if text.contains("ERROR_OUT_OF_HOST_MEMORY") => {
                BackendError::OutOfMemory(what.into())
            }
            _ => BackendError::Driver(format!("{error}, for {what}")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_surface_asks_the_host_to_open_the_window_again() {
        let presented: Result<(), _> = Err(vk::Result::ERROR_SURFACE_LOST_KHR);
        assert!(matches!(presented.context("presentation"), Err(BackendError::DeviceLost(_))));
    }
}
