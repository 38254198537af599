//! A tile that is loaded before it is needed.

use std::sync::{Arc, Mutex};

use benilla_math::grid::TileId;

use super::{loaded_tile::LoadedTile, map_reader::MapReader};
use crate::{Result, assets::lock};

/// One tile, loaded by a background job or by the caller of [`take`](Self::take), whichever locks
/// it first. So the caller never waits for a job that has not started.
#[derive(Debug, Default)]
pub(super) struct Prefetch(Mutex<PrefetchState>);

#[derive(Debug, Default)]
enum PrefetchState {
    #[default]
    Waiting,
    Ready(Box<Result<LoadedTile>>),
    Taken,
}

impl Prefetch {
    #[allow(clippy::disallowed_methods, reason = "a world in WebAssembly uses no threads")]
    pub fn start(map: Arc<MapReader>, tile: TileId) -> Arc<Self> {
        let prefetch = Arc::new(Self::default());
        let wanted = Arc::downgrade(&prefetch);
        rayon::spawn(move || {
            let Some(prefetch) = wanted.upgrade() else { return };
            let mut state = lock(&prefetch.0);
            if let PrefetchState::Waiting = *state {
                *state = PrefetchState::Ready(Box::new(map.load(tile)));
            }
        });
        prefetch
    }

    pub fn take(&self, map: &MapReader, tile: TileId) -> Result<LoadedTile> {
        let state = std::mem::replace(&mut *lock(&self.0), PrefetchState::Taken);
        if let PrefetchState::Ready(loaded) = state { *loaded } else { map.load(tile) }
    }
}
