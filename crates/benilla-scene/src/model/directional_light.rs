//! The directional lights that a model carries.

use benilla_math::animation::Playhead;
use benilla_math::light::unit;
use benilla_math::model::{Directional, Lighting};
use glam::Vec3;

use crate::animation::Track;

/// Ambient and directional light that a model sheds on itself, and on what is attached to it.
///
/// It adds to the sun's or the room's, and does not count among the three point lights. A track
/// with no keys is white, or 1.
#[derive(Clone, Debug)]
pub struct DirectionalLight {
    /// The light comes from this bone's +z axis, or with no bone from the model's.
    pub bone: Option<usize>,
    /// The colour of the light that reaches every vertex.
    pub ambient_color: Track<Vec3>,
    /// Multiplies the ambient colour.
    pub ambient_intensity: Track<f32>,
    /// The colour of the light that comes from the direction.
    pub color: Track<Vec3>,
    /// Multiplies the colour.
    pub intensity: Track<f32>,
    /// The light is off while this track is 0.
    pub visible: Track<f32>,
}

impl Default for DirectionalLight {
    /// White light from above, with no ambient light.
    fn default() -> Self {
        Self {
            bone: None,
            ambient_color: Track::default(),
            ambient_intensity: Track::constant(0.0),
            color: Track::default(),
            intensity: Track::default(),
            visible: Track::default(),
        }
    }
}

impl DirectionalLight {
    /// Whether any of the light's own tracks changes with time.
    pub(crate) fn changes(&self) -> bool {
        let ambient = self.ambient_color.changes() || self.ambient_intensity.changes();
        ambient || self.color.changes() || self.intensity.changes() || self.visible.changes()
    }

    /// What the light adds, coming from `axis`. It is off if its tracks hold nonsense.
    pub(crate) fn lighting(&self, playhead: Playhead, axis: Vec3, alpha: f32) -> Option<Lighting> {
        let term = |color: &Track<Vec3>, intensity: &Track<f32>| {
            color.sample(playhead, Vec3::ONE) * intensity.sample(playhead, 1.0) * alpha
        };
        let ambient = term(&self.ambient_color, &self.ambient_intensity);
        let key = Directional { direction: unit(axis), color: term(&self.color, &self.intensity) };
        let is_finite = (ambient + key.direction + key.color).is_finite();
        let is_on = self.visible.sample(playhead, 1.0) > 0.0;
        (is_on && is_finite).then_some(Lighting { ambient, key })
    }
}
