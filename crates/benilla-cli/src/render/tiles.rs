//! The tiles of a map that a picture needs.

use anyhow::{Result, ensure};
use benilla::{
    View,
    data::World,
    glam::DVec2,
    math::grid::{TILE_SIZE, TileId},
};
use benilla_viewer::{Content, LoadedScene};

/// From farther away than this, in yards, not even the horizon shows a tile.
const HORIZON_REACH: f64 = 4000.0;

/// Loads the tiles of a map that a view can show.
pub fn load_view(loaded: &mut LoadedScene, view: &View) -> Result<()> {
    if let Content::Map(world) = &loaded.content {
        check_on_map(world, view)?;
    }
    loaded.load_tiles(|world, scene| world.load_view(scene, &view.camera, view.size));
    Ok(())
}

/// Refuses an eye from which nothing of the map could show, whichever way it looked.
fn check_on_map(world: &World, view: &View) -> Result<()> {
    let eye = view.camera.eye.truncate();
    let distance =
        |tile: &TileId| ((tile.center() - eye).abs() - TILE_SIZE / 2.0).max(DVec2::ZERO).length();
    let nearest = world.tiles().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let Some(nearest) = nearest else { return Ok(()) };
    ensure!(
        distance(nearest) <= HORIZON_REACH.max(view.camera.far_clip.into()),
        "map {} has no terrain in sight of {:.0},{:.0}; its nearest tile, {nearest}, is around \
         {:.0},{:.0} (x is north and y west)",
        world.map().name,
        eye.x,
        eye.y,
        nearest.center().x,
        nearest.center().y,
    );
    Ok(())
}
