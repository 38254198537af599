//! The methods of a scene that look through the cameras of models.

use benilla_frame::Size;
use benilla_math::fog::Fog;
use benilla_math::light::Sun;
use glam::Vec3;

use crate::camera::Camera;
use crate::check;
use crate::error::Error;
use crate::instance::InstanceId;
use crate::model::CameraRole;
use crate::scene::Scene;
use crate::view::View;

/// The sun of a login scene, which has only its own lights.
const NO_SUN: Sun =
    Sun { direction: Vec3::Z, ambient: Vec3::ZERO, diffuse: Vec3::ZERO, specular: Vec3::ZERO };

/// The cameras of models.
impl Scene {
    /// Where a camera of an instance's model is at the scene's time, for a picture of `size`.
    ///
    /// `index` counts [`ModelDesc::cameras`](crate::ModelDesc::cameras).
    /// [`Model::camera`](crate::Model::camera) finds it by its role.
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the instance is not in the scene.
    /// - [`Error::Invalid`] if `size` is empty, if the model has no such camera, or if its tracks or
    ///   the instance's transform leave a camera that shows nothing.
    pub fn model_camera(&self, id: InstanceId, index: usize, size: Size) -> Result<Camera, Error> {
        check::require(size.area() > 0, "size", "it has no pixels")?;
        let instance = self.instance(id)?;
        let cameras = &instance.model.desc().cameras;
        let Some(camera) = cameras.get(index) else {
            let why = match cameras.len() {
                0 => "the model has no cameras".into(),
                1 => format!("the model has no camera {index}, only camera 0"),
                count => format!("the model has no camera {index}, only 0 to {}", count - 1),
            };
            return Err(Error::invalid("camera", why));
        };
        let playhead = self.poser(None).playhead(instance);
        let camera = camera.placed(&self.world_transform(id)?, playhead, size);
        camera.check()?;
        Ok(camera)
    }

    /// The view through a [model's camera](Self::model_camera), as the game's interface shows it.
    ///
    /// It has no sky, horizon or fog, and is black behind the model. A [scene](CameraRole::Scene)
    /// with lights of its own has no other light. A portrait takes the daylight.
    ///
    /// ```
    /// use benilla_scene::{Instance, Model, ModelCamera, ModelDesc, Scene, Size};
    /// use glam::{Affine3A, Vec3};
    ///
    /// let cameras = vec![ModelCamera::look_at(Vec3::X * 3.0, Vec3::ZERO)];
    /// let model = Model::new(ModelDesc { cameras, ..ModelDesc::default() })?;
    /// let mut scene = Scene::new();
    /// let id = scene.add_instance(Instance::new(model, Affine3A::from_translation(Vec3::X)))?;
    /// let view = scene.model_view(id, 0, Size::new(640, 480))?;
    /// assert_eq!(view.camera.eye.x, 4.0);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Self::model_camera`].
    pub fn model_view(&self, id: InstanceId, index: usize, size: Size) -> Result<View, Error> {
        let mut view = View::new(self.model_camera(id, index, size)?, size);
        view.interface = true;
        view.show.sky = false;
        view.show.horizon = false;
        view.overrides.fog = Some(Fog::NONE);
        let desc = self.instance(id)?.model.desc();
        let has_lights = !desc.lights.is_empty() || !desc.directional_lights.is_empty();
        if has_lights && desc.cameras[index].role == CameraRole::Scene {
            view.overrides.sun = Some(NO_SUN);
        }
        Ok(view)
    }
}
