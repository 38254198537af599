//! The thread on which a streaming world loads tiles and frees them.

use std::{
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use benilla_math::grid::TileId;
use benilla_scene::Tile;

use super::{
    Map,
    load::{Loaded, Object},
};
use crate::{Error, Result};

pub(super) enum Job {
    Load(TileId),
    Free(Option<Tile>, Vec<Arc<Object>>),
    Trim,
}

/// Its thread ends when this is dropped.
#[derive(Debug)]
pub(super) struct Loader {
    jobs: Sender<Job>,
    results: Receiver<(TileId, Result<Loaded>)>,
    /// Asked for, and not yet taken.
    pub pending: Vec<TileId>,
}

impl Loader {
    pub fn start(map: Arc<Map>) -> Result<Self> {
        let ((jobs, inbox), (outbox, results)) = (channel(), channel());
        let failed = Error::io(std::path::Path::new("tiles on another thread"));
        let work = move || {
            for job in inbox {
                match job {
                    // Nobody listens once the world is gone.
                    Job::Load(tile) => _ = outbox.send((tile, map.load(tile))),
                    Job::Free(tile, objects) => drop((tile, objects)),
                    Job::Trim => map.assets.trim(),
                }
            }
        };
        thread::Builder::new().name("benilla tiles".into()).spawn(work).map_err(failed)?;
        Ok(Self { jobs, results, pending: Vec::new() })
    }

    pub fn send(&mut self, job: Job) {
        if let Job::Load(tile) = job {
            self.pending.push(tile);
        }
        // The thread listens for as long as this exists.
        _ = self.jobs.send(job);
    }

    /// A finished tile, if there is one.
    pub fn take(&mut self) -> Option<(TileId, Result<Loaded>)> {
        let (tile, result) = self.results.try_recv().ok()?;
        self.pending.retain(|&pending| pending != tile);
        Some((tile, result))
    }
}
