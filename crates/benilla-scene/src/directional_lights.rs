//! Finds the directional lights of models that reach an instance.

use benilla_math::model::Lighting;
use glam::{Affine3A, Vec3};

use crate::instance::Instance;
use crate::pose::Poser;

impl Poser<'_> {
    /// Calls `visit` with each [`DirectionalLight`](crate::DirectionalLight) that is on, of an
    /// instance's model and of the models above it. `palette` is scratch space.
    #[inline]
    pub fn visit_directional_lights(
        &self,
        instance: &Instance,
        palette: &mut Vec<Affine3A>,
        mut visit: impl FnMut(Lighting),
    ) {
        for owner in instance.with_ancestors(self.instances) {
            if !owner.model.desc().directional_lights.is_empty() {
                self.visit_own_lights(owner, palette, &mut visit);
            }
        }
    }

    fn visit_own_lights(
        &self,
        owner: &Instance,
        palette: &mut Vec<Affine3A>,
        visit: &mut dyn FnMut(Lighting),
    ) {
        let lights = &owner.model.desc().directional_lights;
        let playhead = self.playhead(owner);
        let axes = self.transform(owner, Vec3::ZERO).matrix3;
        let alpha = self.alpha(owner);
        if let Some(last_bone) = lights.iter().filter_map(|light| light.bone).max() {
            self.pose(owner, &axes, playhead, last_bone + 1, palette);
        }
        for light in lights {
            let axis = light.bone.map_or(Vec3::Z, |bone| palette[bone].z_axis.into());
            if let Some(lighting) = light.lighting(playhead, axes * axis, alpha) {
                visit(lighting);
            }
        }
    }
}
