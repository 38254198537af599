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
    loaded_tile::{LoadedTile, MapObject},
    map_reader::MapReader,
    read_ahead::ReadAhead,
};
use crate::{Error, Result};

/// The steps of reading ahead in one call, for a world that has no thread.
const STEPS_PER_CALL: usize = 2;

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
    /// The caller, who does a little in each [`Loader::take`].
    Caller(CallerLoader),
}

#[derive(Debug)]
struct CallerLoader {
    map: Arc<MapReader>,
    /// What is left to read of the oldest pending tile, once that is begun.
    reading: Option<ReadAhead>,
    /// Whether a trim waits for that tile, whose textures and models nothing holds yet.
    is_trim_due: bool,
}

impl CallerLoader {
    fn run(&mut self, job: LoaderJob) {
        match job {
            // The tile waits in `Loader::pending` until `advance` comes to it.
            LoaderJob::Load(_) => {}
            LoaderJob::Trim if self.reading.is_some() => self.is_trim_due = true,
            job => _ = job.run(&self.map),
        }
    }

    /// Reads a little more of `tile`, and loads it once all has been read.
    fn advance(&mut self, tile: TileId) -> Option<FinishedTile> {
        let reading = self.reading.get_or_insert_with(|| ReadAhead::new(tile));
        if (0..STEPS_PER_CALL).all(|_| reading.step(&self.map)) {
            return None;
        }
        let loaded = self.map.load(tile);
        self.reading = None;
        self.map.assets.forget_read_ahead();
        if std::mem::take(&mut self.is_trim_due) {
            self.map.assets.trim();
        }
        Some((tile, loaded))
    }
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
        // The message reads "cannot read tiles on another thread", with the system's reason.
        spawned.map_err(Error::io(std::path::Path::new("tiles on another thread")))?;
        Ok(Self { worker: LoaderWorker::Thread { jobs, results }, pending: VecDeque::new() })
    }

    pub fn without_thread(map: Arc<MapReader>) -> Self {
        let caller = CallerLoader { map, reading: None, is_trim_due: false };
        Self { worker: LoaderWorker::Caller(caller), pending: VecDeque::new() }
    }

    pub fn send(&mut self, job: LoaderJob) {
        if let LoaderJob::Load(tile) = job {
            self.pending.push_back(tile);
        }
        match &mut self.worker {
            // The thread listens for as long as the channel exists, so sending cannot fail.
            LoaderWorker::Thread { jobs, .. } => _ = jobs.send(job),
            LoaderWorker::Caller(caller) => caller.run(job),
        }
    }

    /// The oldest pending tile, if it is ready. Without a thread, this is where it is loaded.
    pub fn take(&mut self) -> Option<FinishedTile> {
        let finished = match &mut self.worker {
            LoaderWorker::Thread { results, .. } => results.try_recv().ok()?,
            LoaderWorker::Caller(caller) => caller.advance(*self.pending.front()?)?,
        };
        self.pending.pop_front();
        Some(finished)
    }
}
