//! Draws tiles. While one is drawn, the next are loaded and earlier ones are read and encoded.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::mpsc,
};

use anyhow::Result;
use benilla::{
    Backend, Bounds, Camera, Picture, Renderer, Scene, Size, View,
    data::{Error, Report, World},
    glam::{DVec3, uvec2},
    math::grid::TileId,
};
use indicatif::ProgressBar;

use super::{
    export::Export,
    folder::ExportFolder,
    grid::Piece,
    inputs,
    owned::FileKind,
    stamp::{AdapterId, Stamp},
};
use crate::console;

/// The height of the eye, which is above everything on the game's own maps.
const EYE_HEIGHT: f32 = 2500.0;
/// How far from the ground an object may reach, in yards.
const HEADROOM: f32 = 500.0;
/// Frames that are submitted before the oldest is waited for.
const FRAMES_AHEAD: usize = 2;
/// Memory for the tiles that wait to be encoded. There is always room for one.
const QUEUE_BYTES: usize = 256 << 20;

/// How many tiles were drawn, and the warnings and errors of loading them.
#[derive(Default)]
pub struct DrawSummary {
    pub tiles: usize,
    pub report: Report,
}

/// The part of a frame that belongs to one tile.
#[derive(Clone, Copy)]
struct TilePart {
    tile: TileId,
    piece: Piece,
    stamp: Stamp,
}

/// Draws `tiles`, which are in block order, and prints each warning and error as it comes up. Missing
/// files are left in the report, to be summed up.
pub fn draw(
    renderer: &mut Renderer<impl Backend>,
    export: &mut Export,
    tiles: &[TileId],
    folder: &ExportFolder,
    progress: &ProgressBar,
) -> Result<DrawSummary> {
    let grid = export.grid;
    let adapter = AdapterId::of(renderer.backend().adapter());
    let mut blocks = tiles.chunk_by(|&a, &b| grid.block(a) == grid.block(b)).peekable();
    // What is wrong with the map's own files is printed even when every tile is kept.
    let mut summary = DrawSummary { tiles: 0, report: export.world.assets().report() };
    progress.suspend(|| console::print_other_problems(&summary.report));
    let mut input_stamps = BTreeMap::new();
    rayon::in_place_scope(|scope| {
        let mut writer = TileWriter::new(scope, folder, grid.tile_size, progress);
        while let Some(block) = blocks.next() {
            let surroundings = export.surroundings(block[0]);
            let report = export.world.load(&mut export.scene, surroundings.clone());
            let next = blocks.peek().map(|next| export.surroundings(next[0]));
            export.world.prefetch(next.unwrap_or_default());
            progress.suspend(|| console::print_other_problems(&report));

            let Export { world, scene, view, .. } = &*export;
            for near in surroundings {
                let list = inputs::encode(&world.dependencies(near).unwrap_or_default())?;
                let stamp = Stamp::of([&list]);
                if input_stamps.insert(near, stamp) != Some(stamp) {
                    folder.write_inputs(near, &list)?;
                }
            }
            let mut parts = Vec::new();
            for &tile in block {
                if world.failed_tiles().contains_key(&tile) {
                    FileKind::Picture.remove(&folder.tile(tile))?;
                    progress.inc(1);
                    continue;
                }
                let stamp = export
                    .stamp(tile, &adapter, &input_stamps)
                    .filter(|_| loaded_cleanly(world, tile, &report));
                let stamp = stamp.unwrap_or(Stamp::PROVISIONAL);
                for piece in grid.pieces(tile) {
                    parts.push(TilePart { tile, piece, stamp });
                }
                summary.tiles += 1;
            }
            summary.report.extend(report);

            let height = f64::from(grid.frame_side()) * grid.yards_per_pixel();
            let camera = camera(scene, world.building(), height as f32);
            for frame in parts.chunk_by(|a, b| a.piece.center == b.piece.center) {
                let camera = Camera { eye: frame[0].piece.center.extend(camera.eye.z), ..camera };
                renderer.submit(scene, &View { camera, ..view.clone() })?;
                writer.frames.push_back(frame.to_vec());
                writer.collect(renderer, FRAMES_AHEAD)?;
            }
        }
        writer.collect(renderer, 0)?;
        writer.wait(0)
    })?;
    Ok(summary)
}

/// Whether `tile` loaded with no error. The others are drawn by every run, which names the damage.
fn loaded_cleanly(world: &World, tile: TileId, report: &Report) -> bool {
    // An object that the scene refuses is not traced to a tile, so it counts against the block.
    let is_of_failed_tile =
        |error: &Error| world.failed_tiles().values().any(|e| e.to_string() == error.to_string());
    let mut refusals = report.errors.iter().filter(|error| matches!(error, Error::Refused { .. }));
    refusals.all(is_of_failed_tile)
        && !world.dependencies(tile).is_some_and(|used| used.has_errors())
}

/// Looks down on the origin from above all that is loaded, and sees to its bottom.
fn camera(scene: &Scene, building: Option<Bounds>, height: f32) -> Camera {
    let all =
        scene.tiles().map(|tile| tile.bounds()).fold(building.unwrap_or_default(), Bounds::union);
    let eye = EYE_HEIGHT.max(all.max.z + HEADROOM);
    let camera = Camera::top_down(DVec3::Z * f64::from(eye), height);
    Camera { far_clip: camera.far_clip.max(eye - all.min.z + HEADROOM), ..camera }
}

/// Takes frames from the renderer, joins them into tiles, and has those written on other threads.
struct TileWriter<'a, 'scope> {
    scope: &'a rayon::Scope<'scope>,
    folder: &'scope ExportFolder,
    progress: &'a ProgressBar,
    size: Size,
    /// The parts of each frame that has been submitted, and not yet read.
    frames: VecDeque<Vec<TilePart>>,
    /// The tile that is being joined.
    canvas: Vec<u8>,
    /// How many tiles other threads are writing. Each sends its result when it is done.
    writing: usize,
    sender: mpsc::Sender<Result<()>>,
    receiver: mpsc::Receiver<Result<()>>,
}

impl<'a, 'scope> TileWriter<'a, 'scope> {
    fn new(
        scope: &'a rayon::Scope<'scope>,
        folder: &'scope ExportFolder,
        side: u32,
        progress: &'a ProgressBar,
    ) -> Self {
        let size = Size::new(side, side);
        let (sender, receiver) = mpsc::channel();
        Self {
            scope,
            folder,
            progress,
            size,
            frames: VecDeque::new(),
            canvas: Vec::new(),
            writing: 0,
            sender,
            receiver,
        }
    }

    /// Reads frames until `left` are under way.
    fn collect(&mut self, renderer: &mut Renderer<impl Backend>, left: usize) -> Result<()> {
        while self.frames.len() > left
            && let Some(parts) = self.frames.pop_front()
        {
            let frame = renderer.read()?;
            for TilePart { tile, piece, stamp } in parts {
                self.paste(&frame, piece);
                if piece.offset + piece.size == uvec2(self.size.width, self.size.height) {
                    self.write(tile, stamp)?;
                }
            }
        }
        Ok(())
    }

    fn paste(&mut self, frame: &Picture, piece: Piece) {
        let Piece { offset, size, inset, .. } = piece;
        if self.canvas.is_empty() {
            self.canvas = vec![0; self.size.area() * 4];
        }
        let from = frame.rgba().chunks(frame.size().width as usize * 4).skip(inset.y as usize);
        let to = self.canvas.chunks_mut(self.size.width as usize * 4).skip(offset.y as usize);
        let bytes = |start: u32| start as usize * 4..(start + size.x) as usize * 4;
        for (from, to) in from.zip(to).take(size.y as usize) {
            to[bytes(offset.x)].copy_from_slice(&from[bytes(inset.x)]);
        }
    }

    fn write(&mut self, tile: TileId, stamp: Stamp) -> Result<()> {
        self.wait((QUEUE_BYTES / self.canvas.len()).min(rayon::current_num_threads()))?;
        let picture = Picture::new(self.size, std::mem::take(&mut self.canvas))?;
        let folder = self.folder;
        let done = self.sender.clone();
        self.writing += 1;
        self.scope.spawn(move |_| {
            _ = done.send(folder.write_tile(tile, &picture.with_straight_alpha(), stamp));
        });
        Ok(())
    }

    /// Waits until no more than `left` tiles are being written.
    fn wait(&mut self, left: usize) -> Result<()> {
        while self.writing > left {
            self.receiver.recv()??;
            self.writing -= 1;
            self.progress.inc(1);
        }
        Ok(())
    }
}
