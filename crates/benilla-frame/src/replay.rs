//! Bookkeeping that a backend needs, whatever its API.

use crate::adapter::Limits;
use crate::error::BackendError;
use crate::frame::{Frame, HostUse, Pass, RenderPass};
use crate::pipeline::Pipeline;
use crate::program::Program;
use crate::resource::{Change, Format};
use crate::samples::Samples;
use crate::size::Size;

/// Frames that a backend lets run ahead of its device.
pub const FRAMES_IN_FLIGHT: usize = 3;

/// The most staging memory that a backend keeps from one frame for later ones.
pub const KEPT_STAGING_BYTES: u64 = 8 << 20;

/// A backend's buffers, images or groups, by the index of their ids.
#[derive(Debug)]
pub struct IdTable<T>(Vec<Option<T>>);

impl<T> Default for IdTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> IdTable<T> {
    /// Stores `value`, and returns what it replaces.
    pub fn insert(&mut self, index: usize, value: T) -> Option<T> {
        if self.0.len() <= index {
            self.0.resize_with(index + 1, || None);
        }
        self.0[index].replace(value)
    }

    /// Takes the resource at `index` out of the table.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        self.0.get_mut(index)?.take()
    }

    /// The resource at `index`.
    ///
    /// # Errors
    ///
    /// [`BackendError::Driver`] if no frame of the sequence has made it.
    pub fn get(&self, index: usize) -> Result<&T, BackendError> {
        self.0.get(index).and_then(Option::as_ref).ok_or_else(missing)
    }

    /// The resource at `index`.
    ///
    /// # Errors
    ///
    /// [`BackendError::Driver`] if no frame of the sequence has made it.
    pub fn get_mut(&mut self, index: usize) -> Result<&mut T, BackendError> {
        self.0.get_mut(index).and_then(Option::as_mut).ok_or_else(missing)
    }

    /// Every resource in the table.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }
}

#[cold]
fn missing() -> BackendError {
    BackendError::Driver("the frame names a resource that was never made".into())
}

/// Keeps a few mappable buffers for reuse. Buffers over a size limit are not kept.
#[derive(Debug)]
pub struct BufferPool<T> {
    idle: Vec<(u64, T)>,
    largest: u64,
}

impl<T> BufferPool<T> {
    /// An empty pool for staging buffers.
    pub fn for_staging() -> Self {
        Self { idle: Vec::new(), largest: KEPT_STAGING_BYTES }
    }

    /// An empty pool for readback buffers, which tend to keep their size.
    pub fn for_readback() -> Self {
        Self { idle: Vec::new(), largest: 64 << 20 }
    }

    /// Takes an idle buffer of at least `size` bytes, if there is one.
    pub fn take(&mut self, size: u64) -> Option<T> {
        if let Some(index) = self.idle.iter().position(|(capacity, _)| *capacity >= size) {
            return Some(self.idle.swap_remove(index).1);
        }
        // The caller's new buffer will take the place of one that was too small.
        if self.keeps(size) {
            self.idle.pop();
        }
        None
    }

    /// The capacity to give a new buffer for `size` bytes, so that it is likely to be reused.
    pub fn capacity_for(&self, size: u64) -> u64 {
        if self.keeps(size) { size.next_power_of_two().max(256 << 10) } else { size }
    }

    fn keeps(&self, capacity: u64) -> bool {
        capacity <= self.largest
    }

    /// Hands back a buffer that the device has finished with.
    pub fn give(&mut self, capacity: u64, buffer: T) {
        if self.keeps(capacity) && self.idle.len() <= FRAMES_IN_FLIGHT {
            self.idle.push((capacity, buffer));
        }
    }
}

/// What tells one of a backend's pipelines from another. `F` is its API's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PipelineKey<F> {
    /// A render pipeline.
    Render {
        /// Program and fixed state.
        state: Pipeline,
        /// The format of the colour attachment.
        color: F,
        /// Whether there is a depth attachment.
        depth: bool,
        /// The samples in each pixel of the attachments.
        samples: Samples,
    },
    /// A compute pipeline.
    Compute(Program),
}

impl<F> PipelineKey<F> {
    /// The key of a draw in `pass`, whose colour attachment has the format `color`.
    pub fn of_draw(state: Pipeline, pass: &RenderPass, color: F) -> Self {
        Self::Render { state, color, depth: pass.depth.is_some(), samples: pass.samples }
    }

    /// The program that the pipeline runs.
    pub fn program(&self) -> Program {
        match self {
            Self::Render { state, .. } => state.program,
            Self::Compute(program) => *program,
        }
    }
}

impl Frame {
    /// Checks the frame's buffers and images, a host's included, against a device's own limits.
    ///
    /// The planner keeps to the limits that a [`Backend`](crate::backend::Backend) reports. That is
    /// a safe trait, so the frame may have been planned for any limits at all.
    ///
    /// # Errors
    ///
    /// [`BackendError::Limit`] for the first buffer or image that is too large, or has a format
    /// or a number of samples that the device lacks.
    pub fn check_limits(&self, limits: Limits) -> Result<(), BackendError> {
        let check_image = |size: Size| {
            let side = size.width.max(size.height);
            BackendError::check_limit(
                "pixels along an image",
                side.into(),
                limits.image_side.into(),
            )
        };
        for change in self.changes() {
            match *change {
                Change::Buffer { size, .. } => {
                    BackendError::check_limit("bytes in a buffer", size, limits.buffer_bytes)?;
                }
                Change::Image { desc, .. } => {
                    check_image(desc.size)?;
                    BackendError::check_limit(
                        "samples in a pixel",
                        desc.usage.samples().count().into(),
                        limits.samples.count().into(),
                    )?;
                    if matches!(desc.format, Format::Compressed(_)) && !limits.block_compression {
                        return Err(BackendError::Limit {
                            what: "compressed images",
                            asked: 1,
                            limit: 0,
                        });
                    }
                }
                _ => {}
            }
        }
        for size in [self.host.target, self.host.image].into_iter().flatten() {
            check_image(size)?;
        }
        Ok(())
    }

    /// The pipelines that this frame uses and that are not yet `known`, each once. `format` gives
    /// the format of a pass's colour attachment.
    ///
    /// # Errors
    ///
    /// The first error of `format`.
    pub fn missing_pipelines<F: Copy + PartialEq>(
        &self,
        format: impl Fn(&RenderPass) -> Result<F, BackendError>,
        known: impl Fn(&PipelineKey<F>) -> bool,
    ) -> Result<Vec<PipelineKey<F>>, BackendError> {
        let mut missing = Vec::new();
        let mut need = |key| {
            if !known(&key) && !missing.contains(&key) {
                missing.push(key);
            }
        };
        for pass in self.passes() {
            match pass {
                Pass::Render(pass) => {
                    let color = format(pass)?;
                    for run in self.draws(pass).chunk_by(|a, b| a.pipeline == b.pipeline) {
                        need(PipelineKey::of_draw(run[0].pipeline, pass, color));
                    }
                }
                Pass::Compute(dispatch) => need(PipelineKey::Compute(dispatch.program)),
                Pass::Host { .. } | Pass::Read(_) => {}
            }
        }
        Ok(missing)
    }

    /// The labels of the passes that [`Backend::timings`](crate::backend::Backend::timings) reports.
    pub fn timed_passes(&self) -> impl Iterator<Item = &'static str> {
        self.passes().iter().filter_map(|pass| match pass {
            Pass::Render(pass) => Some(pass.label),
            Pass::Compute(dispatch) => Some(dispatch.label),
            Pass::Host { .. } | Pass::Read(_) => None,
        })
    }
}

impl HostUse {
    /// Checks that a host that has `given` these images meets what the frame needs.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if an image is missing or of another size.
    pub fn check(self, given: Self) -> Result<(), BackendError> {
        check_host_image("target", self.target, given.target)?;
        check_host_image("source", self.image, given.image)
    }
}

fn check_host_image(
    role: &str,
    needed: Option<Size>,
    given: Option<Size>,
) -> Result<(), BackendError> {
    let Some(needed) = needed else { return Ok(()) };
    let problem = match given {
        Some(given) if given == needed => return Ok(()),
        Some(given) => format!("the {role} is {given}, and the frame is {needed}"),
        None => format!("the frame needs a host's {role}, and has none"),
    };
    Err(BackendError::HostImage(problem))
}

/// Builds something slow, such as a pipeline, for each item. WebAssembly has no threads, so they
/// are built in turn.
///
/// # Errors
///
/// The first error of `build`.
#[cfg(target_family = "wasm")]
pub fn build_all<K: Copy, T>(
    items: &[K],
    build: impl Fn(K) -> Result<T, BackendError>,
) -> Result<Vec<(K, T)>, BackendError> {
    items.iter().map(|&item| Ok((item, build(item)?))).collect()
}

/// Builds something slow, such as a pipeline, for each item, on as many threads as help. The
/// results come in any order.
///
/// # Errors
///
/// Any error of `build`.
#[cfg(not(target_family = "wasm"))]
#[allow(clippy::disallowed_methods, reason = "the browser check also sees what build scripts use")]
pub fn build_all<K: Copy + Send + Sync, T: Send>(
    items: &[K],
    build: impl Fn(K) -> Result<T, BackendError> + Sync,
) -> Result<Vec<(K, T)>, BackendError> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    if items.is_empty() {
        return Ok(Vec::new());
    }
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<(K, T)>, BackendError> {
        let mut built = Vec::new();
        while let Some(&item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            built.push((item, build(item)?));
        }
        Ok(built)
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 1..threads {
            // If a thread cannot be started, the others do its share.
            workers.extend(thread::Builder::new().spawn_scoped(scope, work));
        }
        let mut built = work()?;
        for worker in workers {
            built.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(built)
    })
}
