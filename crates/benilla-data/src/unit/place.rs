//! Where a unit stands, how large it is, and how it leans.

use benilla_math::unit::{GroundTilt, MountScales};
use benilla_scene::{
    InstanceId, InstanceLight, Parent, Scene,
    low_level::{FaceKinds, Ray},
};
use glam::{Affine3A, Vec3};

use super::Unit;
use crate::{Error, Result};

/// A unit leans to ground that is at most this many yards above or below its feet.
const GROUND_REACH: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stance {
    pub feet: Vec3,
    pub facing: f32,
    pub scale: f32,
    /// The normal of the ground, as far as the unit has leant to it.
    pub normal: Vec3,
}

impl Stance {
    pub fn new(scale: f32) -> Self {
        Self { feet: Vec3::ZERO, facing: 0.0, scale, normal: Vec3::Z }
    }

    fn transform(&self, tilt: GroundTilt, scale: f32) -> Affine3A {
        Affine3A::from_mat3_translation(tilt.rotation(self.facing, self.normal) * scale, self.feet)
    }
}

/// Position and size.
impl Unit {
    /// Where the unit's feet are, or its mount's.
    pub fn position(&self) -> Vec3 {
        self.stance.feet
    }

    /// The unit's heading in radians, from north towards west.
    pub fn facing(&self) -> f32 {
        self.stance.facing
    }

    /// The unit's scale. At first it is that of its [outfit](crate::Outfit::scale).
    pub fn scale(&self) -> f32 {
        self.stance.scale
    }

    /// Puts the unit somewhere, in the light of that place. `facing` is in radians, from north
    /// towards west. A model that leans with the ground does so at once. For a unit that walks
    /// there, see [`Self::update`].
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the position or the heading is not finite or is out of range.
    pub fn place(&mut self, scene: &mut Scene, feet: Vec3, facing: f32) -> Result<()> {
        let normal = self.ground_normal(scene, feet);
        self.take_stance(scene, Stance { feet, facing, normal, ..self.stance })?;
        self.motion.placed_at = scene.time();
        Ok(())
    }

    /// Sets the scale that a server sends as `OBJECT_FIELD_SCALE_X`. It replaces that of the tables.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the scale is not above 0, or is out of range.
    pub fn set_scale(&mut self, scene: &mut Scene, scale: f32) -> Result<()> {
        benilla_scene::check::require(scale > 0.0, "scale", "it is not above 0")
            .map_err(Error::Unit)?;
        self.take_stance(scene, Stance { scale, ..self.stance })
    }

    /// Puts the unit where it is, after its mount has changed.
    pub(super) fn settle(&mut self, scene: &mut Scene) -> Result<()> {
        self.place(scene, self.stance.feet, self.stance.facing)
    }

    /// The normal of the ground at `feet`. It is straight up in the air, and for an upright model.
    pub(super) fn ground_normal(&self, scene: &Scene, feet: Vec3) -> Vec3 {
        let root = scene.instance(self.root());
        if !root.is_ok_and(|root| root.model.desc().ground_tilt != GroundTilt::None) {
            return Vec3::Z;
        }
        let solid = FaceKinds { liquids: false, ..FaceKinds::ALL };
        let ray = Ray::new(feet, Vec3::NEG_Z, -GROUND_REACH..=GROUND_REACH);
        let Some(hit) = ray.and_then(|ray| scene.geometry().raycast(&ray, solid, |_| true)) else {
            return Vec3::Z;
        };
        let [a, b, c] = hit.face.corners_from(feet);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
        normal * normal.z.signum()
    }

    /// Gives the unit a stance, which it keeps only if the scene accepts it.
    pub(super) fn take_stance(&mut self, scene: &mut Scene, stance: Stance) -> Result<()> {
        self.place_instances(scene, stance).map_err(Error::Unit)?;
        self.stance = stance;
        Ok(())
    }

    /// Places and lights the mount, if there is one, and the body.
    fn place_instances(
        &self,
        scene: &mut Scene,
        stance: Stance,
    ) -> Result<(), benilla_scene::Error> {
        let light = scene.unit_light(stance.feet);
        let mut stand = |id, scale| {
            let tilt = scene.instance(id)?.model.desc().ground_tilt;
            put(scene, id, None, stance.transform(tilt, scale), &light)
        };
        let Some(mount) = &self.mount else { return stand(self.body, stance.scale) };
        let scales = MountScales::new(stance.scale, mount.display_scale);
        stand(mount.instance, scales.mount)?;
        if mount.saddle.is_none() {
            return stand(self.body, stance.scale);
        }
        let seated = Affine3A::from_scale(Vec3::splat(scales.rider));
        put(scene, self.body, mount.saddle, seated, &light)
    }
}

/// Places and lights an instance. An unchanged one is not edited, so that it is not culled again.
fn put(
    scene: &mut Scene,
    id: InstanceId,
    parent: Option<Parent>,
    transform: Affine3A,
    light: &InstanceLight,
) -> Result<(), benilla_scene::Error> {
    let now = scene.instance(id)?;
    if now.parent == parent && now.transform == transform && now.light == *light {
        return Ok(());
    }
    scene.edit_instance(id, |instance| {
        instance.parent = parent;
        instance.transform = transform;
        instance.light = light.clone();
    })
}
