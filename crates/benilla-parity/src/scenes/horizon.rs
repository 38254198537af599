//! The horizon behind the far clip.

use anyhow::{Context, Result};
use benilla::glam::{DVec2, Vec3, vec2, vec3};
use benilla::math::fog::Fog;
use benilla::math::grid::TileId;
use benilla::{Camera, Chunk, HorizonTile, Scene};

use super::props::*;
use super::{Harness, Sampling::Magnified};

/// Gives a horizon to each tile within `reach` yards of the origin.
pub fn set_horizon(scene: &mut Scene, reach: f64, height: impl Fn(DVec2) -> f32) {
    for id in TileId::all().filter(|id| id.center().length() < reach) {
        let at = |index: usize, side: usize, inset: f64| {
            let chunks = DVec2::new((index / side) as f64, (index % side) as f64) + inset;
            height(id.corner() - chunks * f64::from(CHUNK_YARDS)).round() as i16
        };
        let corners = std::array::from_fn(|i| at(i, 17, 0.0));
        let centers = std::array::from_fn(|i| at(i, 16, 0.5));
        scene.set_horizon(id, Some(&HorizonTile { corners, centers }));
    }
}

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

pub fn seam(harness: &mut Harness) -> Result<()> {
    let height = |at: DVec2| 2.5 * (at.as_vec2() / vec2(17.0, 11.0)).map(f32::sin).element_sum();
    let mut scene = Scene::new();
    for at in 0..8 * 12 {
        let id = chunk(at % 12 - 6, -1 - at / 12)?;
        scene.set_chunk(
            id,
            Chunk { layers: ground([90, 120, 70, 0]).layers, ..Chunk::from_surface(id, height) },
        )?;
    }
    set_horizon(&mut scene, 1500.0, height);
    for (pitch, fov) in [(0.2, 6.0), (0.35, 30.0)] {
        let camera = Camera::look_at(vec3(0.0, 0.0, 40.0), vec3(1.0, 0.0, 40.0 - pitch));
        let mut view = plain(Camera { far_clip: 200.0, ..camera }.with_fov(fov), SIZE, LOW_SUN);
        view.show.horizon = true;
        view.overrides.fog = Some(Fog { color: Vec3::Z, start: 5000.0, end: 6000.0 });
        harness
            .compare(&scene, &view, Magnified)?
            .law("there is no gap between terrain and horizon", |drawn| {
                count(&drawn.before, SIZE.area(), |pixel| pixel != BACKGROUND)
            })
            .law("terrain shows", |drawn| count(&drawn.before, 2000, |pixel| pixel[1] > 20))
            .law("and so does the horizon", |drawn| {
                count(&drawn.before, 2000, |pixel| pixel == [0, 0, 255, 255])
            });
    }
    Ok(())
}
