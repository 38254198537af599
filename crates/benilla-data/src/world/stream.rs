//! Follows a camera, with a little loading and unloading in each frame.

use std::sync::Arc;

use benilla_math::grid::TileId;
use benilla_scene::{Camera, Scene, Size};
use glam::Vec2;

use super::{
    World,
    loader::{Loader, LoaderJob},
    reach,
};
use crate::Report;

/// Tiles that a stream has asked for at once. Few, so that it follows a camera that turns back.
const PENDING_TILES: usize = 2;
/// Doodads, lights and buildings that one call of [`World::stream`] adds or removes.
const STREAM_STEPS: usize = 128;
/// How much farther than its radius a stream keeps tiles, so that none flickers in and out.
const STREAM_SLACK: f32 = 100.0;

/// Streaming.
impl World {
    /// Moves the scene a little towards the tiles within `radius` yards of a world (x, y),
    /// nearest first. Call it once a frame.
    ///
    /// Files are read, and memory is freed, on a thread of its own. A call never waits: it adds
    /// or removes at most one tile and 128 doodads. [Without threads](Self::without_threads), a
    /// call also reads two files or models, so call it as often as the frame has time for.
    pub fn stream(&mut self, scene: &mut Scene, point: Vec2, radius: f32) -> Report {
        self.stream_where(scene, point, radius, |_| true)
    }

    /// [Streams](Self::stream) around the camera, and asks only for the tiles that can show in a
    /// picture of `size`. It brings a first picture with the least reading.
    pub fn stream_view(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        size: Size,
        radius: f32,
    ) -> Report {
        let point = camera.eye.as_vec3().truncate();
        self.stream_where(scene, point, radius, |tile| reach::is_in_view(tile, camera, size))
    }

    fn stream_where(
        &mut self,
        scene: &mut Scene,
        point: Vec2,
        radius: f32,
        is_wanted: impl Fn(TileId) -> bool,
    ) -> Report {
        let map = Arc::clone(&self.map);
        let loader = self.loader.take().or_else(|| self.start_loader());
        let Some(mut loader) = loader else { return map.assets.report() };
        let is_stale = |tile: TileId| reach::distance(tile, point) > radius + STREAM_SLACK;

        let stale: Vec<_> = self.resident.keys().copied().filter(|&tile| is_stale(tile)).collect();
        let stale = stale.into_iter().find(|&tile| !self.is_edited(scene, tile));
        if let Some(tile) = stale {
            let (tile, objects) = self.unload(scene, tile);
            loader.send(LoaderJob::Free(tile, objects));
            self.needs_trim = true;
        } else if let Some((tile, result)) = loader.take() {
            match result {
                Ok(loaded) if is_stale(tile) || !self.needs_loading(tile) => {
                    loader.send(LoaderJob::Free(Some(loaded.tile), loaded.objects));
                    self.needs_trim = true;
                }
                result => self.insert(scene, tile, result),
            }
        } else {
            self.objects.settle(scene, &map.assets, STREAM_STEPS);
        }

        self.request_nearest_tiles(&mut loader, point, radius, is_wanted);
        if self.objects.is_settled() && std::mem::take(&mut self.needs_trim) {
            loader.send(LoaderJob::Trim);
        }
        self.streaming =
            stale.is_some() || !loader.pending.is_empty() || !self.objects.is_settled();
        self.loader = Some(loader);
        map.assets.report()
    }

    /// Whether the last call of [`stream`](Self::stream) left work to do.
    pub fn is_streaming(&self) -> bool {
        self.streaming
    }

    /// The tiles within `radius` yards of a world (x, y) that are not in the scene yet, and have
    /// not failed. Their count is a stream's progress.
    pub fn missing_tiles(&self, point: Vec2, radius: f32) -> impl Iterator<Item = TileId> {
        let tiles = self.tiles().iter().copied();
        tiles
            .filter(move |&tile| reach::distance(tile, point) <= radius && self.needs_loading(tile))
    }

    /// Asks for the nearest missing tiles, until [`PENDING_TILES`] are on their way.
    fn request_nearest_tiles(
        &self,
        loader: &mut Loader,
        point: Vec2,
        radius: f32,
        is_wanted: impl Fn(TileId) -> bool,
    ) {
        let distance = |tile: TileId| reach::distance(tile, point);
        while loader.pending.len() < PENDING_TILES {
            let missing = self.missing_tiles(point, radius);
            let wanted = missing.filter(|&tile| !loader.pending.contains(&tile) && is_wanted(tile));
            let nearest = wanted.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            let Some(tile) = nearest else { break };
            if !self.check_tile_limit(self.resident.len() + loader.pending.len() + 1) {
                break;
            }
            loader.send(LoaderJob::Load(tile));
        }
    }

    fn start_loader(&self) -> Option<Loader> {
        if self.uses_threads {
            self.map.assets.or_report(Loader::with_thread(self.map.clone()))
        } else {
            Some(Loader::without_thread(self.map.clone()))
        }
    }
}
