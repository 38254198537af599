//! The walker, in worlds of a few solids.

mod laws;
mod rules;

use benilla_math::glam::{DAffine3, DVec3, dvec3};
use benilla_math::movement::MoveFlags;
use benilla_math::walk::{Controls, Obstacles, Walker};

const FORWARD: Controls = Controls::holding(MoveFlags::FORWARD);
const STILL: Controls = Controls::holding(MoveFlags::NONE);

/// The triangles of a box that reaches from -1 to 1 on each axis before `transform`, facing out.
fn cuboid(transform: DAffine3) -> Vec<[DVec3; 3]> {
    let mut faces = Vec::new();
    for axis in 0..3 {
        for sign in [-1.0, 1.0] {
            let out = DVec3::AXES[axis] * sign;
            let right = DVec3::AXES[(axis + 1) % 3] * sign;
            let up = DVec3::AXES[(axis + 2) % 3];
            let corners = [out - right - up, out + right - up, out + right + up, out - right + up];
            let [a, b, c, d] = corners.map(|corner| transform.transform_point3(corner));
            faces.extend([[a, b, c], [a, c, d]]);
        }
    }
    faces
}

/// Triangles, and water up to some height.
#[derive(Default)]
struct Course {
    faces: Vec<[DVec3; 3]>,
    water: Option<f64>,
}

impl Course {
    /// A floor at a height of 0.
    fn flat() -> Self {
        Self::default().with_block(dvec3(-99.0, -99.0, -1.0), dvec3(99.0, 99.0, 0.0))
    }

    fn with_block(mut self, min: DVec3, max: DVec3) -> Self {
        let scale = DAffine3::from_scale((max - min) / 2.0);
        self.faces.extend(cuboid(DAffine3::from_translation((min + max) / 2.0) * scale));
        self
    }

    /// Ground that runs north through these (x, z), and is the same from east to west.
    fn profile(points: &[(f64, f64)]) -> Self {
        let mut faces = Vec::new();
        for pair in points.windows(2) {
            let [a, d] = [-99.0, 99.0].map(|y| dvec3(pair[0].0, y, pair[0].1));
            let [b, c] = [-99.0, 99.0].map(|y| dvec3(pair[1].0, y, pair[1].1));
            faces.extend([[a, b, c], [a, c, d]]);
        }
        Self { faces, water: None }
    }

    /// Runs at a frame rate, and returns whether the walker was ever in the air.
    fn run(&self, walker: &mut Walker, controls: Controls, seconds: f64, rate: f64) -> bool {
        let mut has_fallen = false;
        for _ in 0..(seconds * rate).round() as u32 {
            walker.advance(self, controls, 1.0 / rate);
            has_fallen |= walker.is_falling();
        }
        has_fallen
    }
}

impl Obstacles for Course {
    /// Rounds the corners as a scene does: to `f32` offsets from a point that moves with the query.
    fn visit_faces(&self, min: DVec3, max: DVec3, mut visit: impl FnMut([DVec3; 3])) {
        let round = |corner: DVec3| min + (corner - min).as_vec3().as_dvec3();
        self.faces[..].visit_faces(min, max, |corners| visit(corners.map(round)));
    }

    fn liquid_depth(&self, feet: DVec3) -> Option<f64> {
        self.water.map(|surface| surface - feet.z).filter(|&depth| depth > 0.0)
    }
}
