//! The horizon behind the far clip.

use anyhow::{Context, Result};
use benilla::glam::{Vec3, vec3};
use benilla::math::fog::Fog;
use benilla::math::grid::TileId;
use benilla::{Camera, HorizonTile, Scene};

use super::props::*;
use super::{Harness, Sampling::Magnified};

pub fn ridge(harness: &mut Harness) -> Result<()> {
    // The second tile north of the origin is level, but for a ridge of 200 yards 800 yards away.
    let corners = std::array::from_fn(|at| if at / 17 == 8 { 200 } else { 0 });
    let centers = std::array::from_fn(|at| if matches!(at / 16, 7 | 8) { 100 } else { 0 });
    let mut scene = Scene::new();
    let tile = TileId::new(32, 30).context("the tile is off the map")?;
    scene.set_horizon(tile, Some(&HorizonTile { corners, centers }));

    let camera = Camera::look_at(vec3(0.0, -260.0, 120.0), vec3(800.0, -260.0, 120.0));
    let mut view = plain(Camera { far_clip: 650.0, ..camera }.with_fov(40.0), SIZE, LOW_SUN);
    view.show.horizon = true;
    view.overrides.fog = Some(Fog { color: vec3(0.2, 0.4, 0.6), start: 5000.0, end: 6000.0 });
    let fog = Vec3::new(51.0, 102.0, 153.0);
    harness
        .compare(&scene, &view, Magnified)?
        .expect("the horizon is flat fog colour", vec3(800.0, -260.0, 190.0), fog)
        .expect("up to its ridge", vec3(800.0, -260.0, 210.0), rgb(BACKGROUND))
        .expect("and to the tile's side", vec3(800.0, 10.0, 100.0), rgb(BACKGROUND))
        .expect("it begins 33 yards before the far clip", vec3(635.0, -260.0, 0.0), fog)
        .expect("and no nearer", vec3(600.0, -260.0, 0.0), rgb(BACKGROUND));
    Ok(())
}
