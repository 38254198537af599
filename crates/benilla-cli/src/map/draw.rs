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

use super::{folder::Folder, grid::Piece, inputs, owned::Owned, source::Source, stamp::Stamp};
use crate::console;

/// The height of the eye, which is above everything on the game's own maps.
const EYE_HEIGHT: f32 = 2500.0;
/// How far from the ground an object may reach, in yards.
const HEADROOM: f32 = 500.0;
/// Frames that are submitted before the oldest is waited for.
const FRAMES_AHEAD: usize = 2;
/// Memory for the tiles that wait to be encoded. There is always room for one.
const QUEUE_BYTES: usize = 256 << 20;

/// What came of drawing.
#[derive(Default)]
pub struct Drawn {
    pub tiles: usize,
    pub report: Report,
}

/// The part of a frame that belongs to one tile.
#[derive(Clone, Copy)]
struct Part {
    tile: TileId,
    piece: Piece,
    stamp: Stamp,
}

/// Draws `tiles`, which are in block order, and says each warning and error as it comes up. Missing
/// files are left in the report, to be summed up.
pub fn draw(
    renderer: &mut Renderer<impl Backend>,
    source: &mut Source,
    tiles: &[TileId],
    folder: &Folder,
    progress: &ProgressBar,
) -> Result<Drawn> {
    let grid = source.grid;
    let mut blocks = tiles.chunk_by(|&a, &b| grid.block(a) == grid.block(b)).peekable();
    // What is wrong with the map's own files is said even when every tile is kept.
    let mut drawn = Drawn { tiles: 0, report: source.world.assets().report() };
    progress.suspend(|| console::tell_all_but_missing(&drawn.report));
    let mut inputs = BTreeMap::new();
    rayon::in_place_scope(|scope| {
        let mut output = Output::new(scope, folder, grid.tile_size, progress);
        while let Some(block) = blocks.next() {
            let surroundings = source.surroundings(block[0]);
            let report = source.world.load(&mut source.scene, surroundings.clone());
            let next = blocks.peek().map(|next| source.surroundings(next[0]));
            source.world.prefetch(next.unwrap_or_default());
            progress.suspend(|| console::tell_all_but_missing(&report));

            let Source { world, scene, view, .. } = &*source;
            for near in surroundings {
                let list = inputs::encode(&world.dependencies(near).unwrap_or_default())?;
                let stamp = Stamp::of([&list]);
                if inputs.insert(near, stamp) != Some(stamp) {
                    folder.write_inputs(near, &list)?;
                }
            }
            let mut parts = Vec::new();
            for &tile in block {
                if world.failed_tiles().contains_key(&tile) {
                    Owned::Picture.remove(&folder.tile(tile))?;
                    progress.inc(1);
                    continue;
                }
                let stamp = source.stamp(tile, &inputs).filter(|_| is_sound(world, tile, &report));
                let stamp = stamp.unwrap_or(Stamp::PROVISIONAL);
                parts.extend(grid.pieces(tile).into_iter().map(|piece| Part {
                    tile,
                    piece,
                    stamp,
                }));
                drawn.tiles += 1;
            }
            drawn.report.warnings.extend(report.warnings);
            drawn.report.errors.extend(report.errors);

            let height = f64::from(grid.frame_side()) * grid.yards_per_pixel();
            let camera = camera(scene, world.building(), height as f32);
            for frame in parts.chunk_by(|a, b| a.piece.center == b.piece.center) {
                let camera = Camera { eye: frame[0].piece.center.extend(camera.eye.z), ..camera };
                renderer.submit(scene, &View { camera, ..view.clone() })?;
                output.frames.push_back(frame.to_vec());
                output.collect(renderer, FRAMES_AHEAD)?;
            }
        }
        output.collect(renderer, 0)?;
        output.wait(0)
    })?;
    Ok(drawn)
}

/// Whether `tile` loaded with no error. The others are drawn by every run, which names the damage.
fn is_sound(world: &World, tile: TileId, report: &Report) -> bool {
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
struct Output<'a, 'scope> {
    scope: &'a rayon::Scope<'scope>,
    folder: &'scope Folder,
    progress: &'a ProgressBar,
    size: Size,
    /// Submitted, and not yet read.
    frames: VecDeque<Vec<Part>>,
    /// The tile that is being joined.
    canvas: Vec<u8>,
    writing: usize,
    written: (mpsc::Sender<Result<()>>, mpsc::Receiver<Result<()>>),
}

impl<'a, 'scope> Output<'a, 'scope> {
    fn new(
        scope: &'a rayon::Scope<'scope>,
        folder: &'scope Folder,
        side: u32,
        progress: &'a ProgressBar,
    ) -> Self {
        let (size, frames, canvas) = (Size::new(side, side), VecDeque::new(), Vec::new());
        Self { scope, folder, progress, size, frames, canvas, writing: 0, written: mpsc::channel() }
    }

    /// Reads frames until `left` are under way.
    fn collect(&mut self, renderer: &mut Renderer<impl Backend>, left: usize) -> Result<()> {
        while self.frames.len() > left
            && let Some(parts) = self.frames.pop_front()
        {
            let frame = renderer.read()?;
            for Part { tile, piece, stamp } in parts {
                self.paste(&frame, piece);
                if piece.offset + piece.size == uvec2(self.size.width, self.size.height) {
                    self.write(tile, stamp)?;
                }
            }
        }
        Ok(())
    }

    fn paste(&mut self, frame: &Picture, Piece { offset, size, inset, .. }: Piece) {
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
        let (folder, done) = (self.folder, self.written.0.clone());
        self.writing += 1;
        self.scope.spawn(move |_| {
            _ = done.send(folder.write_tile(tile, &picture.with_straight_alpha(), stamp));
        });
        Ok(())
    }

    /// Waits until no more than `left` tiles are being written.
    fn wait(&mut self, left: usize) -> Result<()> {
        while self.writing > left {
            self.written.1.recv()??;
            self.writing -= 1;
            self.progress.inc(1);
        }
        Ok(())
    }
}
