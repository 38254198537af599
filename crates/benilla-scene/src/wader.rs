//! Units that disturb the liquid that they are in.

use glam::Vec2;

use crate::error::Error;
use crate::{check, limits};

/// What makes an instance a unit that leaves ripples and a wake in any liquid that it enters.
///
/// The instance's origin is its feet. Set the wader again whenever the unit's motion changes.
///
/// ```
/// use benilla_scene::{Instance, Model, ModelDesc, Scene, Wader};
/// use glam::{Affine3A, vec2};
///
/// let mut scene = Scene::new();
/// let model = Model::new(ModelDesc::default())?;
/// let unit = scene.add_instance(Instance::new(model, Affine3A::IDENTITY))?;
/// scene.set_wader(unit, Wader { velocity: vec2(7.0, 0.0), ..Wader::new(2.0) })?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wader {
    /// The unit's collision height, in yards. With its feet twice as deep it makes no ripples.
    pub height: f32,
    /// The unit's level velocity, in yards a second. Unless it is zero, the unit leaves a wake.
    pub velocity: Vec2,
    /// Whether the unit is turning, which widens the rings that it makes on the spot.
    pub is_turning: bool,
    /// Whether the unit is the player, whose ripples no crowd can displace.
    pub is_player: bool,
}

impl Wader {
    /// A unit of this collision height that stands still, and is not the player.
    pub const fn new(height: f32) -> Self {
        Self { height, velocity: Vec2::ZERO, is_turning: false, is_player: false }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "wader", why);
        let has_height = (0.0..=limits::COORDINATE).contains(&self.height);
        require(has_height, "its height is negative or out of bounds")?;
        require(limits::is_position(self.velocity.extend(0.0)), "its velocity is out of bounds")
    }
}
