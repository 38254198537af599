//! A camera that circles a subject.

use benilla::{
    Bounds, Camera, Lens,
    glam::{Mat3, Vec2, Vec3},
};

use super::Heading;

/// The nearest and the farthest that the eye goes, in radii of the subject.
const DISTANCES: [f32; 2] = [0.05, 30.0];
/// The near plane is at most this share of the distance.
const NEAR_SHARE: f32 = 0.05;

/// A camera that circles a subject, whose middle keeps its place in the picture as it does.
#[derive(Clone, Copy)]
pub struct Orbit {
    /// The camera at the start, whose lens and far clip stay.
    first: Camera,
    /// The middle of the subject.
    pivot: Vec3,
    radius: f32,
    /// The way from the eye to the pivot, along the camera's right, up and forward.
    offset: Vec3,
    heading: Heading,
}

impl Orbit {
    /// An orbit that starts at `camera`, unless the middle of `subject` is behind that.
    pub fn around(subject: Bounds, camera: Camera) -> Option<Self> {
        let subject = if subject.is_empty() { Bounds::around(Vec3::ZERO, 1.0) } else { subject };
        Self::new(subject.center(), subject.half_size().length().max(1e-3), camera)
    }

    /// An orbit of the same subject that starts at `camera`, unless the subject is behind that.
    pub fn seen_from(self, camera: Camera) -> Option<Self> {
        Self::new(self.pivot, self.radius, camera)
    }

    fn new(pivot: Vec3, radius: f32, camera: Camera) -> Option<Self> {
        let offset = Vec3::from(camera.axes().map(|axis| axis.dot(pivot - camera.eye.as_vec3())));
        let heading = Heading::of(&camera);
        (offset.z > 0.0).then_some(Self { first: camera, pivot, radius, offset, heading })
    }

    /// Turns the subject's near side by these radians, right and down.
    pub fn turn(&mut self, by: Vec2) {
        self.heading.turn(by);
    }

    /// Moves the subject right and down by these shares of the picture's height, but not far out of it.
    pub fn pan(&mut self, by: Vec2) {
        let Lens::Perspective { fov, .. } = self.first.lens else { return };
        let height = 2.0 * self.offset.z * (fov.to_radians() / 2.0).tan();
        let reach = self.radius + height / 2.0;
        self.offset.x = (self.offset.x + by.x * height).clamp(-reach, reach);
        self.offset.y = (self.offset.y - by.y * height).clamp(-reach, reach);
    }

    /// Comes `factor` times nearer, along the middle of the picture.
    pub fn zoom(&mut self, factor: f32) {
        let distance = self.offset.z;
        // An eye that began outside the limits does not jump into them.
        let [least, most] = DISTANCES.map(|radii| radii * self.radius);
        let wanted = distance / factor;
        self.offset.z = wanted.clamp(least.min(distance), most.max(distance));
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera { forward: self.heading.forward(), ..self.first };
        let [right, up, forward] = camera.axes();
        camera.eye = (self.pivot - Mat3::from_cols(right, up, forward) * self.offset).as_dvec3();
        if let Lens::Perspective { near, .. } = &mut camera.lens {
            *near = near.min(self.offset.z * NEAR_SHARE).max(1e-5);
        }
        camera
    }
}

#[cfg(test)]
mod tests {
    use benilla::{
        Size,
        glam::{vec2, vec3},
    };

    use super::*;

    const SIZE: Size = Size::new(100, 100);
    const MIDDLE: Vec3 = vec3(3.0, -2.0, 1.0);

    fn orbit() -> Orbit {
        let subject = Bounds::around(MIDDLE, 1.0);
        let camera = Camera::framing(subject, vec3(-1.0, -0.7, -0.5), 40.0, SIZE);
        let orbit = Orbit::around(subject, camera).unwrap();
        assert!(orbit.camera().eye.distance(camera.eye) < 1e-4);
        orbit
    }

    /// Where a point is in the picture, from -1 to 1, right and up.
    fn on_screen(orbit: &Orbit, point: Vec3) -> Vec2 {
        let camera = orbit.camera();
        camera.view_projection(SIZE).project_point3(point - camera.eye.as_vec3()).truncate()
    }

    #[test]
    fn no_turn_moves_the_subject_in_the_picture() {
        let mut orbit = orbit();
        let place = on_screen(&orbit, MIDDLE);
        for by in [vec2(1.0, 0.0), vec2(2.5, 9.0), vec2(-0.3, -20.0)] {
            let eye = orbit.camera().eye;
            orbit.turn(by);
            assert!(orbit.camera().eye.distance(eye) > 1.0);
            assert!(on_screen(&orbit, MIDDLE).distance(place) < 1e-4);
        }
    }

    #[test]
    fn the_subject_follows_a_drag() {
        let mut orbit = orbit();
        let near_side = MIDDLE - orbit.camera().axes()[2];
        let before = on_screen(&orbit, near_side);
        orbit.turn(Vec2::splat(0.1));
        assert_eq!((on_screen(&orbit, near_side) - before).signum(), vec2(1.0, -1.0));

        let before = on_screen(&orbit, MIDDLE);
        orbit.pan(vec2(0.1, 0.2));
        assert!((on_screen(&orbit, MIDDLE) - before).distance(vec2(0.2, -0.4)) < 1e-4);
    }

    #[test]
    fn zooming_stops_before_the_middle_and_while_the_subject_shows() {
        let mut orbit = orbit();
        let depth = |it: &Orbit| it.camera().axes()[2].dot(MIDDLE - it.camera().eye.as_vec3());
        orbit.zoom(1e6);
        assert!((orbit.camera().near()..0.1).contains(&depth(&orbit)));
        orbit.zoom(1e-6);
        assert!((50.0..53.0).contains(&depth(&orbit)));
    }
}
