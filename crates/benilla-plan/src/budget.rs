//! How much a renderer keeps on its device, and the choice of what to evict.

/// How much of the device's memory a [`Renderer`](crate::Renderer) uses for textures, meshes and
/// terrain.
///
/// What is in view is never evicted, and what has been evicted is uploaded again when it comes back
/// into view, so eviction never changes a picture.
///
/// ```
/// use benilla_plan::{MemoryBudget, Renderer};
///
/// let mut renderer = Renderer::new(benilla_cpu::CpuBackend::new());
/// renderer.set_memory_budget(MemoryBudget { cache_bytes: 128 << 20, ..MemoryBudget::default() });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryBudget {
    /// When a frame ends with more bytes than this on the device, the least recently seen are
    /// evicted. The default is 512 MiB.
    pub cache_bytes: u64,
    /// What has been out of view for this many frames is evicted, within 256 frames more. The
    /// default is 3600.
    pub idle_frames: u64,
    /// The most bytes on the device at any time. A view that needs more is refused, before the
    /// upload that would pass this. Four samples count too, at 32 bytes for each pixel. The default
    /// is 4 GiB.
    pub limit_bytes: u64,
}

impl Default for MemoryBudget {
    fn default() -> Self {
        Self { cache_bytes: 512 << 20, idle_frames: 3600, limit_bytes: 4 << 30 }
    }
}

/// The size of something on the device, and the last frame that saw it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LastUse {
    pub frame: u64,
    pub bytes: usize,
}

impl MemoryBudget {
    /// The earliest frame whose resources fit in the cache with all later ones.
    ///
    /// An eighth of the cache is left free, so that a moving camera does not evict in every frame.
    pub(crate) fn earliest_frame_that_fits(self, mut uses: Vec<LastUse>) -> u64 {
        let room = self.cache_bytes - self.cache_bytes / 8;
        uses.sort_unstable_by_key(|used| std::cmp::Reverse(used.frame));
        let mut kept = 0;
        for used in uses {
            kept += used.bytes as u64;
            if kept > room {
                return used.frame + 1;
            }
        }
        0
    }
}
