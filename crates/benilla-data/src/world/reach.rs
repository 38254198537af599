//! Which tiles a point or a camera needs.

use benilla_math::grid::{TILE_SIZE, TileId};
use benilla_scene::{Bounds, Camera, Size};
use glam::Vec2;

/// From this far outside a view, a tile's lights and shadows can still show in it.
const MARGIN: f32 = 64.0;

/// A tile's heights are not known before it is loaded, so it is tested as a stack of slabs that
/// covers any real terrain. One tall box would pass most of a tilted camera's planes.
const SLABS: std::ops::Range<i16> = -64..64;
const SLAB_HEIGHT: f32 = 128.0;

const HALF_TILE: f32 = (TILE_SIZE / 2.0) as f32;

/// The distance in yards from a point to the nearest point of a tile.
pub(super) fn distance(tile: TileId, point: Vec2) -> f32 {
    let outside = (point - tile.center().as_vec2()).abs() - HALF_TILE;
    if outside.is_nan() { f32::INFINITY } else { outside.max(Vec2::ZERO).length() }
}

/// Whether anything on a tile can show in the camera's picture.
pub(super) fn is_in_view(tile: TileId, camera: &Camera, size: Size) -> bool {
    let center = tile.center().as_vec2();
    let sees = |bottom: i16, top: i16| {
        let min = (center - (HALF_TILE + MARGIN)).extend(f32::from(bottom) * SLAB_HEIGHT);
        let max = (center + (HALF_TILE + MARGIN)).extend(f32::from(top) * SLAB_HEIGHT);
        camera.sees(size, Bounds { min, max })
    };
    sees(SLABS.start, SLABS.end) && SLABS.into_iter().any(|slab| sees(slab, slab + 1))
}
