//! A small world with no game content: a valley with a lake, a cottage, a campfire and a wanderer.
//!
//! ```
//! use benilla_demo::{Action, Demo};
//!
//! let Demo { mut scene, camera, figure } = Demo::new(0)?;
//! figure.play(&mut scene, Action::Walk)?;
//! assert!(scene.ground_height(camera.eye.as_vec3().truncate()).is_some());
//! # Ok::<(), benilla_scene::Error>(())
//! ```

mod action;
mod campfire;
mod cottage;
mod cottage_room;
mod figure;
mod fire;
mod ground;
mod land;
mod meadow;
mod plants;
mod scatter;
mod shadows;
mod textures;
mod torch;
mod wanderer;

use benilla_math::random::Rng;
use benilla_scene::procedural::{GradientNoise, ghost_sky};
use benilla_scene::sky::Ambience;
use benilla_scene::{Camera, Error, LiquidKind, Scene};
use glam::vec3;

pub use action::Action;
pub use figure::Figure;

use land::{EYE, Heightfield, Land};
use shadows::ShadowMask;

/// The x of the figure, which stands on the path.
const FIGURE_NORTH: f32 = -13.5;

/// The demo world: four tiles around the origin, and a horizon.
#[derive(Debug)]
pub struct Demo {
    /// Everything in the world, under the built-in day cycle.
    pub scene: Scene,
    /// A view over the figure to the lake, behind which the sun and the moon rise.
    pub camera: Camera,
    /// The wanderer on the path.
    pub figure: Figure,
}

impl Demo {
    /// Generates the world. The seed shapes its hills and woods; lake, path and cottage stay put.
    ///
    /// # Errors
    ///
    /// Passes on an error of the scene. What is generated is valid, so no seed is expected to fail.
    pub fn new(seed: u64) -> Result<Self, Error> {
        let rng = Rng::new(seed);
        let noise = GradientNoise::new(rng);
        let land = Land::new(&noise);
        let (heightfield, (textures, ripples, ghost_sky)) = rayon::join(
            || Heightfield::new(land),
            || (textures::ground(&noise), textures::ripples(&noise), ghost_sky()),
        );

        let mut scene = Scene::new();
        scene.sky.skyboxes.insert(Ambience::DEATH_CLOUDS.to_owned(), ghost_sky?);
        scene.art.liquids[LiquidKind::River as usize] = ripples;
        let props = scatter::props(&heightfield, rng.at(1))?;
        let mut casters = cottage::shadow_casters(&heightfield);
        casters.extend(props.iter().flat_map(scatter::Prop::shadow_casters));
        let shadows = ShadowMask::bake(&heightfield, &casters);
        ground::add(&mut scene, &heightfield, &shadows, &textures)?;
        scatter::add(&mut scene, props)?;
        cottage::add(&mut scene, &heightfield)?;
        torch::add(&mut scene, &heightfield)?;
        campfire::add(&mut scene, &heightfield)?;

        let feet = heightfield.point(land::on_path(FIGURE_NORTH, 0.0));
        let figure = Figure::add(&mut scene, feet, 2.6)?;
        let eye = heightfield.point(EYE) + vec3(0.0, 0.0, 3.9);
        let camera = Camera::look_at(eye, eye + vec3(1.0, 0.3, -0.05)).with_fov(50.0);
        Ok(Self { scene, camera, figure })
    }
}
