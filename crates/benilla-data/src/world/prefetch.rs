//! A tile that is loaded before it is needed.

use std::sync::{Arc, Mutex};

use benilla_math::grid::TileId;

use super::{Map, load::Loaded};
use crate::{Result, assets::lock};

/// Whoever locks it first does the loading, so nobody waits on a job that has not started.
#[derive(Debug, Default)]
pub(super) struct Prefetch(Mutex<State>);

#[derive(Debug, Default)]
enum State {
    #[default]
    Waiting,
    Ready(Result<Loaded>),
    Taken,
}

impl Prefetch {
    pub fn start(map: Arc<Map>, tile: TileId) -> Arc<Self> {
        let prefetch = Arc::new(Self::default());
        let wanted = Arc::downgrade(&prefetch);
        rayon::spawn(move || {
            let Some(prefetch) = wanted.upgrade() else { return };
            let mut state = lock(&prefetch.0);
            if let State::Waiting = *state {
                *state = State::Ready(map.load(tile));
            }
        });
        prefetch
    }

    pub fn take(&self, map: &Map, tile: TileId) -> Result<Loaded> {
        let state = std::mem::replace(&mut *lock(&self.0), State::Taken);
        if let State::Ready(loaded) = state { loaded } else { map.load(tile) }
    }
}
