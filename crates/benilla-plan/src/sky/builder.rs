//! The sky, the weather and the glares, as triangles.
//!
//! A frame follows from the seed and the scene's time alone, but for what eases in: that takes its
//! course only while the time moves forward from frame to frame, so a still shows it settled.

use benilla_math::color::from_byte;
use benilla_math::daylight::Record;
use benilla_math::random::Rng;
use benilla_math::sky::clouds::Lighting;
use benilla_math::sky::{replaces_sky, star_alpha};
use benilla_scene::View;
use benilla_scene::low_level::Scene;

use crate::sky::mesh::SkyMesh;
use crate::sky::{bodies, clouds, fall, glare, gradient, mesh};

/// What the planner has found out about a frame, whose camera is in perspective.
#[derive(Clone, Copy)]
pub struct SkyInputs<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub record: &'a Record,
    /// The seconds since the last frame, or none for a still.
    pub elapsed: Option<f32>,
    /// How many yards of liquid are over the eye, if it is in one.
    pub depth_under_liquid: Option<f32>,
    /// Whether the eye is in a room.
    pub indoors: bool,
    /// From 0, where there is no skybox, to 1.
    pub skybox_weight: f32,
}

/// What is left for the planner to do, besides drawing the sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkyOutputs {
    /// How much the sun [dazzles](Record::dazzled).
    pub look_factor: f32,
    /// The alpha at which to draw the scene's model of the stars, if it shows.
    pub stars: Option<f32>,
}

/// Keeps what one frame's sky can use of the last one's.
#[derive(Debug)]
pub struct SkyBuilder {
    pub mesh: SkyMesh,
    pub clouds: clouds::Clouds,
    seed: u64,
    stars: bodies::Stars,
    gradient: gradient::GradientDome,
    precipitation: fall::Precipitation,
    glares: glare::Glares,
}

impl SkyBuilder {
    pub fn new(seed: u64) -> Self {
        Self {
            mesh: SkyMesh::default(),
            clouds: clouds::Clouds::new(seed),
            seed,
            stars: bodies::Stars::new(Rng::new(seed).at(0)),
            gradient: Default::default(),
            precipitation: Default::default(),
            glares: Default::default(),
        }
    }

    /// Fills the sheet, in ladder order.
    pub fn draw(&mut self, inputs: &SkyInputs) -> SkyOutputs {
        let SkyInputs { scene, view, record, .. } = *inputs;
        if view.seed != self.seed {
            *self = Self::new(view.seed);
        }
        let (mesh, eye) = (&mut self.mesh, &mesh::SkyCamera::new(&view.camera, view.size));
        let (dry, replaced) =
            (inputs.depth_under_liquid.is_none(), replaces_sky(inputs.skybox_weight));
        let mut stars = None;
        mesh.clear();
        if !replaced {
            let lighting = Lighting::new(record, view.time, view.weather.storm_weight());
            self.clouds.update(scene.time().as_secs_f64(), lighting);
        }
        if dry && !replaced {
            stars = star_alpha(view.time).map(from_byte);
            if let Some(alpha) = stars.take_if(|_| scene.sky.stars.is_none()) {
                self.stars.paint(mesh, eye, alpha);
            }
            bodies::discs(mesh, eye, inputs);
            self.gradient.paint(mesh, eye, record, view.time);
            self.clouds.paint(mesh, eye);
        }
        if let Some(fall) = view.weather.fall(scene.sky.quality).filter(|_| dry) {
            self.precipitation.paint(mesh, eye, inputs, fall);
        }
        SkyOutputs { look_factor: self.glares.paint(mesh, eye, inputs, &self.clouds), stars }
    }
}
