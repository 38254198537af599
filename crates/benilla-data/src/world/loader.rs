//! Runs the slow jobs of a streaming world: on a thread of its own, or a little at each call.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use benilla_math::grid::TileId;
use benilla_scene::Tile;

use super::{
    load::{LoadedTile, MapObject},
    map::MapReader,
};
use crate::{Error, Result};

pub(super) enum LoaderJob {
    Load(TileId),
    /// Frees the memory of a tile that has left the scene.
    Free(Option<Tile>, Vec<Arc<MapObject>>),
    /// Drops the cached textures and models that nothing uses.
    Trim,
}

type FinishedTile = (TileId, Result<LoadedTile>);

impl LoaderJob {
    fn run(self, map: &MapReader) -> Option<FinishedTile> {
        match self {
            Self::Load(tile) => return Some((tile, map.load(tile))),
            Self::Free(tile, objects) => drop((tile, objects)),
            Self::Trim => map.assets.trim(),
        }
        None
    }
}

#[derive(Debug)]
pub(super) struct Loader {
    worker: LoaderWorker,
    /// The tiles that have been asked for and not yet taken, oldest first.
    pub pending: VecDeque<TileId>,
}

#[derive(Debug)]
enum LoaderWorker {
    /// A thread, which ends when these channels are dropped.
    Thread { jobs: Sender<LoaderJob>, results: Receiver<FinishedTile> },
    /// The caller, who loads one tile in each [`Loader::take`].
    Caller(Arc<MapReader>),
}

impl Loader {
    #[allow(clippy::disallowed_methods, reason = "a world in WebAssembly uses no threads")]
    pub fn with_thread(map: Arc<MapReader>) -> Result<Self> {
        let (jobs, inbox) = channel::<LoaderJob>();
        let (outbox, results) = channel();
        let work = move || {
            for finished in inbox.iter().filter_map(|job| job.run(&map)) {
                // Sending fails only once the world is gone.
                _ = outbox.send(finished);
            }
        };
        let spawned = thread::Builder::new().name("benilla tiles".into()).spawn(work);
        spawned.map_err(Error::io(std::path::Path::new("tiles on another thread")))?;
        Ok(Self { worker: LoaderWorker::Thread { jobs, results }, pending: VecDeque::new() })
    }

    pub fn without_thread(map: Arc<MapReader>) -> Self {
        Self { worker: LoaderWorker::Caller(map), pending: VecDeque::new() }
    }

    pub fn send(&mut self, job: LoaderJob) {
        if let LoaderJob::Load(tile) = job {
            self.pending.push_back(tile);
        }
        match (&self.worker, job) {
            // The thread listens for as long as the channel exists, so sending cannot fail.
            (LoaderWorker::Thread { jobs, .. }, job) => _ = jobs.send(job),
            (LoaderWorker::Caller(_), LoaderJob::Load(_)) => {}
            (LoaderWorker::Caller(map), job) => _ = job.run(map),
        }
    }

    /// The oldest pending tile, if it is ready. Without a thread, this is where it is loaded.
    pub fn take(&mut self) -> Option<FinishedTile> {
        let finished = match &self.worker {
            LoaderWorker::Thread { results, .. } => results.try_recv().ok()?,
            LoaderWorker::Caller(map) => LoaderJob::Load(*self.pending.front()?).run(map)?,
        };
        self.pending.pop_front();
        Some(finished)
    }
}
