//! Frees what has been out of view for long, or does not fit the memory budget.

use crate::budget::MemoryBudget;
use crate::builder::FrameBuilder;
use crate::horizon::HorizonPainter;
use crate::resources::DeviceResources;
use crate::terrain::TerrainPainter;
use crate::tuft_cache::TuftCache;

/// Frames between searches for what nothing uses any longer.
pub(crate) const SWEEP_PERIOD: u64 = 256;

/// The bytes of textures, meshes and terrain on the device.
pub(crate) fn resident_bytes(resources: &DeviceResources, terrain: &TerrainPainter) -> u64 {
    (resources.bytes() + terrain.chunks.map_bytes()) as u64
}

#[derive(Debug, Default)]
pub(crate) struct Evictor {
    /// What the last eviction left. It may be past the budget, if that much was in view.
    bytes_left: u64,
}

impl Evictor {
    /// Evicts if that is due. The frame must be painted, so that all which it draws is marked.
    ///
    /// Everything last seen before one frame goes together. A group is never marked later than its
    /// images, nor a chunk later than its group, so nothing that stays refers to anything freed.
    pub fn run(
        &mut self,
        budget: MemoryBudget,
        builder: &mut FrameBuilder,
        terrain: &mut TerrainPainter,
        tufts: &mut TuftCache,
        horizon: &HorizonPainter,
    ) {
        let frame = builder.uploader.frame;
        let bytes = resident_bytes(builder.resources, terrain);
        let is_over_budget = bytes > budget.cache_bytes;
        let has_changed = bytes != self.bytes_left;
        if !(frame.is_multiple_of(SWEEP_PERIOD) || (is_over_budget && has_changed)) {
            return;
        }
        terrain.mark_seen(builder);
        horizon.mark_seen(builder);
        builder.resources.textures.mark_images();

        let mut earliest = frame.saturating_sub(budget.idle_frames);
        if is_over_budget {
            let mut uses = Vec::new();
            terrain.chunks.list_uses(&mut uses);
            tufts.list_uses(&mut uses);
            builder.resources.meshes.list_uses(&mut uses);
            builder.resources.textures.list_uses(&mut uses);
            earliest = budget.earliest_frame_that_fits(uses).clamp(earliest, frame);
        }
        terrain.chunks.evict(earliest, builder);
        tufts.evict(&mut builder.resources.meshes.vertices, earliest);
        builder.resources.meshes.evict(&mut builder.uploader, earliest);
        builder.resources.textures.evict(&mut builder.uploader, earliest);
        self.bytes_left = resident_bytes(builder.resources, terrain);
    }
}
