//! The camera that follows a walker.

use benilla_math::walk::Walker;
use glam::{DVec3, Vec2, Vec3};

use crate::HitRules;
use crate::geometry::ray::Ray;
use crate::scene::Scene;
use crate::view::{PlayerMotion, View};

/// The yards that the eye keeps from what shortens its boom.
const CLEARANCE: f32 = 0.05;

/// The arm that holds a camera behind a walker. It shortens where anything is in its way.
///
/// ```
/// use benilla_math::walk::Walker;
/// use benilla_scene::{Boom, Scene, View};
///
/// let walker = Walker::new(glam::DVec3::ZERO, 0.0);
/// let mut view = View::default();
/// Boom { pitch: 0.0, ..Boom::behind(&walker) }.aim(&Scene::new(), &walker, &mut view);
/// assert_eq!(view.camera.eye.x, -8.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boom {
    /// The camera's heading in radians, from north towards west.
    pub yaw: f32,
    /// The camera's tilt in radians, upwards.
    pub pitch: f32,
    /// The yards from the point that the camera orbits to the eye, where nothing is between them.
    pub length: f32,
}

impl Boom {
    /// Eight yards behind a walker, and a little above it.
    pub fn behind(walker: &Walker) -> Self {
        Self { yaw: walker.facing, pitch: -0.25, length: 8.0 }
    }

    /// Puts a view's eye at the end of the boom, looking at the walker, and tells the view how the
    /// player moves. The lens and the far clip stay as they are.
    pub fn aim(&self, scene: &Scene, walker: &Walker, view: &mut View) {
        let camera = &mut view.camera;
        let tilt = Vec2::from_angle(self.pitch);
        camera.forward = (Vec2::from_angle(self.yaw) * tilt.x).extend(tilt.y);
        camera.up = Vec3::Z;
        let [right, up, forward] = camera.axes();
        let half = camera.half_view(view.size) * camera.near();

        // The orbit may be higher than the walker, and so than a ceiling.
        let waist = (walker.shape.height / 2.0).min(walker.shape.orbit_height);
        let middle = walker.feet() + DVec3::Z * waist;
        let lift = (walker.shape.orbit_height - waist) as f32;
        let headroom = free_distance(scene, middle.as_vec3(), Vec3::Z, lift + half.y) - half.y;
        let mut pivot = middle + (Vec3::Z * headroom.max(0.0)).as_dvec3();

        // The near plane may be wider than the walker, and so reach into a wall beside it.
        let overlap = |side: Vec3| half.x - free_distance(scene, pivot.as_vec3(), side, half.x);
        pivot += (right * (overlap(-right) - overlap(right))).as_dvec3();

        // A ray for each corner of the near plane keeps a wall from being cut open.
        let corners = [Vec2::ZERO, half, -half, half.with_x(-half.x), half.with_y(-half.y)];
        let length = corners.into_iter().fold(self.length, |length, corner| {
            let offset = right * corner.x + up * corner.y;
            let room = free_distance(scene, pivot.as_vec3(), offset, offset.length());
            let start = pivot.as_vec3() + offset.clamp_length_max(room);
            free_distance(scene, start, -forward, length)
        });
        camera.eye = pivot - (forward * length).as_dvec3();
        let velocity = walker.velocity().truncate().as_vec2();
        view.player = PlayerMotion { velocity, facing: Some(walker.facing) };
    }
}

/// How far a camera can go from `start`, up to `reach`.
fn free_distance(scene: &Scene, start: Vec3, direction: Vec3, reach: f32) -> f32 {
    let ray = Ray::new(start, direction, 0.0..=reach + CLEARANCE);
    let hit = ray.and_then(|ray| scene.raycast(&ray, HitRules::Camera));
    hit.map_or(reach, |hit| hit.distance - CLEARANCE).max(0.0)
}
