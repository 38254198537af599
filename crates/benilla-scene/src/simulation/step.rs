//! What each part of the simulation is told about a frame.

use crate::scene::Scene;
use crate::simulation::view_cone::ViewCone;
use crate::surroundings::Surroundings;
use crate::view::View;
use crate::visibility::Visibility;

/// The inputs of one step, whose camera is in perspective.
pub(super) struct SimulationStep<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub surroundings: Surroundings<'a>,
    pub visibility: &'a Visibility,
    pub cone: ViewCone,
    /// The seconds since the last frame, or `None` for a still.
    pub elapsed: Option<f32>,
}

impl<'a> SimulationStep<'a> {
    pub fn new(
        scene: &'a Scene,
        view: &'a View,
        surroundings: Surroundings<'a>,
        visibility: &'a Visibility,
        elapsed: Option<f32>,
    ) -> Self {
        let cone = ViewCone::new(&view.camera, view.size);
        Self { scene, view, surroundings, visibility, cone, elapsed }
    }
}
