//! Draws many files on one device. While one is drawn, other threads load the next ones and write
//! the earlier ones.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
};

use anyhow::{Context, Result};
use benilla::{Backend, Error, MemoryBudget, Renderer, Size, data::Files};
use rayon::{ScopeFifo, ThreadPoolBuilder};

use super::{
    job::{FRAMES_WAITING, PictureJob},
    readback::{FRAMES_AHEAD, ReadbackQueue},
    summary::BatchSummary,
};
use crate::{args::InputFile, atomic, console};

/// The models that are loaded ahead for each core. A building or a tile counts as all of them.
const MODELS_PER_CORE: usize = 4;
/// Memory for the frames that wait to be written.
const QUEUE_BYTES: usize = 256 << 20;
/// What the device keeps of earlier pictures. No later one uses it.
const CACHE_BYTES: u64 = 64 << 20;
/// The writers that can be waiting for a frame: those of the frames on the device, and the next.
const WAITING_WRITERS: usize = FRAMES_AHEAD + 1;

/// The files to draw, and how.
pub struct Batch<'a> {
    pub inputs: &'a [InputFile],
    /// The path of each input's picture.
    pub paths: &'a [PathBuf],
    pub data: &'a Files,
    pub size: Size,
    pub load: &'a (dyn Fn(&InputFile, &Files) -> Result<PictureJob> + Sync),
}

/// What has come of loading an input, and what was said meanwhile.
type LoadOutcome = (Result<PictureJob>, Vec<String>);

impl Batch<'_> {
    /// Draws every input. One that fails goes into `summary`; only a failure of the device is an error.
    pub fn draw(
        &self,
        renderer: &mut Renderer<impl Backend>,
        summary: &mut BatchSummary,
    ) -> Result<()> {
        renderer.set_memory_budget(MemoryBudget { cache_bytes: CACHE_BYTES, ..Default::default() });
        let cores = rayon::current_num_threads();
        // Writers wait for frames, so they must not fill the pool that the CPU backend draws on.
        let pool = ThreadPoolBuilder::new().num_threads(cores + WAITING_WRITERS).build()?;
        let writer_bytes = (FRAMES_WAITING + 2) * 4 * self.size.area();
        let most_writers = (QUEUE_BYTES / writer_bytes).min(2 * cores).max(WAITING_WRITERS);

        pool.in_place_scope_fifo(|scope| {
            let mut loader = InputLoader::new(self, cores * MODELS_PER_CORE);
            let mut writers = RunningWriters::new();
            let mut queue = ReadbackQueue::new(renderer);
            for (index, path) in self.paths.iter().enumerate() {
                let (job, notes) = loader.next(scope)?;
                summary.add_notes(index, &notes);
                let mut job = match job {
                    Ok(job) => job,
                    Err(error) => {
                        summary.finish(index, Err(error));
                        continue;
                    }
                };
                summary.add_report(index, std::mem::take(&mut job.loaded.report));

                writers.wait_until(most_writers - 1, summary)?;
                let (frames, writer) = job.writer();
                writers.start(scope, index, move || {
                    atomic::make_folder(atomic::folder_of(path))?;
                    writer.save(Some(path)).map(drop)
                });
                match job.submit(&mut queue, frames) {
                    Err(error @ Error::Backend(_)) => return Err(error.into()),
                    Err(error) => summary.fail(index, &error.into()),
                    Ok(()) => {}
                }
            }
            queue.finish()?;
            writers.wait_until(0, summary)
        })
    }
}

/// Loads inputs on other threads, a few ahead of the one that is drawn.
struct InputLoader<'a> {
    batch: &'a Batch<'a>,
    /// The index of the next input to start.
    next: usize,
    /// The inputs that have been started and not yet taken, with their weights.
    started: VecDeque<(Receiver<LoadOutcome>, usize)>,
    /// How much more weight may be started.
    room: usize,
    /// The game's files beside the last input on disk. They have listed its folder already.
    beside: Files,
}

impl<'a> InputLoader<'a> {
    fn new(batch: &'a Batch<'a>, room: usize) -> Self {
        Self { batch, next: 0, started: VecDeque::new(), room, beside: batch.data.clone() }
    }

    /// Waits for the next input in order.
    fn next(&mut self, scope: &ScopeFifo<'a>) -> Result<LoadOutcome> {
        self.start_more(scope);
        let (outcome, weight) = self.started.pop_front().context("no input is left")?;
        let outcome = outcome.recv()?;
        self.room += weight;
        self.start_more(scope);
        Ok(outcome)
    }

    fn start_more(&mut self, scope: &ScopeFifo<'a>) {
        while let Some(input) = self.batch.inputs.get(self.next)
            && weight(input) <= self.room
        {
            let files = match input {
                InputFile::InGame(_) => self.batch.data.clone(),
                InputFile::OnDisk(path) => {
                    self.beside = self.beside.beside(path);
                    self.beside.clone()
                }
            };
            let (sender, outcome) = mpsc::channel();
            let load = self.batch.load;
            scope.spawn_fifo(move |_| {
                _ = sender.send(console::collect_notes(|| load(input, &files)))
            });
            self.started.push_back((outcome, weight(input)));
            self.room -= weight(input);
            self.next += 1;
        }
    }
}

/// How many models an input counts as.
fn weight(input: &InputFile) -> usize {
    let name = input.to_string().to_lowercase();
    if name.ends_with(".wmo") || name.ends_with(".adt") { MODELS_PER_CORE } else { 1 }
}

/// The pictures that other threads are writing.
struct RunningWriters {
    count: usize,
    sender: Sender<(usize, Result<()>)>,
    finished: Receiver<(usize, Result<()>)>,
}

impl RunningWriters {
    fn new() -> Self {
        let (sender, finished) = mpsc::channel();
        Self { count: 0, sender, finished }
    }

    fn start<'a>(
        &mut self,
        scope: &ScopeFifo<'a>,
        index: usize,
        write: impl FnOnce() -> Result<()> + Send + 'a,
    ) {
        let sender = self.sender.clone();
        self.count += 1;
        scope.spawn_fifo(move |_| _ = sender.send((index, write())));
    }

    /// Waits until no more than `left` are running.
    fn wait_until(&mut self, left: usize, summary: &mut BatchSummary) -> Result<()> {
        while self.count > left {
            let (index, written) = self.finished.recv()?;
            self.count -= 1;
            summary.finish(index, written);
        }
        Ok(())
    }
}
