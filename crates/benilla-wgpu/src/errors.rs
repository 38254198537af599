//! Turns wgpu's errors into [`BackendError`]s, without ever waiting for one.
//!
//! Natively, an error scope has its answer as soon as it is popped. In a browser the answer comes
//! later, so an error there is returned by a later call than the one that caused it.

use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use benilla_frame::BackendError;

/// Why the device was lost, once it has been. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct DeviceLoss(Arc<OnceLock<String>>);

impl DeviceLoss {
    /// Marks the device as lost. Only the first reason is kept.
    pub fn report(&self, reason: impl Into<String>) -> BackendError {
        BackendError::DeviceLost(self.0.get_or_init(|| reason.into()).clone())
    }

    pub fn check(&self) -> Result<(), BackendError> {
        match self.0.get() {
            Some(reason) => Err(BackendError::DeviceLost(reason.clone())),
            None => Ok(()),
        }
    }
}

trait ScopeFuture: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend {}

impl<T: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend> ScopeFuture for T {}

type PoppedScope = Pin<Box<dyn ScopeFuture>>;

/// The error scopes that have been popped and have not answered yet.
#[derive(Default)]
pub(crate) struct PendingScopes(Mutex<Vec<PoppedScope>>);

impl PendingScopes {
    /// Adds `popped`, and returns the first error among the scopes that have answered.
    fn first_error(&self, popped: impl IntoIterator<Item = PoppedScope>) -> Option<wgpu::Error> {
        let mut pending = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pending.extend(popped);
        let mut context = Context::from_waker(Waker::noop());
        let mut first = None;
        pending.retain_mut(|scope| {
            let Poll::Ready(error) = scope.as_mut().poll(&mut context) else { return true };
            first = first.take().or(error);
            false
        });
        first
    }
}

/// Catches this thread's errors on a device, which wgpu would otherwise panic on.
pub(crate) struct ErrorScopes {
    /// The innermost is first, since that is the order in which they must be popped.
    scopes: [wgpu::ErrorScopeGuard; 3],
    pending: Arc<PendingScopes>,
    loss: DeviceLoss,
}

impl ErrorScopes {
    pub fn push(device: &wgpu::Device, pending: &Arc<PendingScopes>, loss: &DeviceLoss) -> Self {
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        Self {
            scopes: [memory, internal, validation],
            pending: pending.clone(),
            loss: loss.clone(),
        }
    }

    /// Returns `result`, unless wgpu has raised an error, which is then the likelier cause.
    pub fn finish<T>(self, result: Result<T, BackendError>) -> Result<T, BackendError> {
        let popped = self.scopes.map(|scope| Box::pin(scope.pop()) as PoppedScope);
        let error = self.pending.first_error(popped);
        self.loss.check()?;
        match error {
            None => result,
            Some(wgpu::Error::OutOfMemory { source }) => {
                Err(BackendError::OutOfMemory(source.to_string()))
            }
            Some(error) => Err(BackendError::Driver(error.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_that_arrives_late_is_returned_once_by_a_later_call() {
        let (sender, receiver) = std::sync::mpsc::channel();
        let late =
            std::future::poll_fn(move |_| receiver.try_recv().map_or(Poll::Pending, Poll::Ready));
        let pending = PendingScopes::default();
        assert!(pending.first_error([Box::pin(late) as PoppedScope]).is_none());
        assert!(pending.first_error([]).is_none());

        sender.send(Some(wgpu::Error::OutOfMemory { source: "a buffer".into() })).unwrap();
        assert!(matches!(pending.first_error([]), Some(wgpu::Error::OutOfMemory { .. })));
        assert!(pending.0.lock().unwrap().is_empty());
    }
}
