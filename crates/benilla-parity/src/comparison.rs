//! One view as every backend drew it, and the laws that are asserted on its pixels.

use std::collections::HashSet;

use benilla::glam::{UVec2, Vec2, Vec3};
use benilla::{Lens, Picture, View};
use serde::Serialize;

use super::compare::{self, Agreement, BackendPictures, Sampling};
use super::envelope::Envelope;

/// One view as every backend drew it.
#[derive(Serialize)]
pub struct Comparison {
    /// The scene's name, with a number from its second view on.
    pub name: String,
    /// What the view leaves to the driver.
    pub sampling: Sampling,
    /// Each GPU backend against the CPU.
    pub agreements: Vec<Agreement>,
    /// The laws that were asserted, on every backend.
    pub laws: Vec<String>,
    /// Every gate and law that failed.
    pub faults: Vec<String>,
    /// The GPUs' pictures, then the CPU's.
    #[serde(skip)]
    pub drawn: Vec<BackendPictures>,
    /// For each pixel, whether it lies on an edge.
    #[serde(skip)]
    pub edges: Vec<bool>,
    #[serde(skip)]
    view: View,
    #[serde(skip)]
    tolerance: f32,
}

/// The ray through a pixel's centre. It is worked out here, apart from the planner's matrices.
#[derive(Clone, Copy)]
pub struct PixelRay {
    origin: Vec3,
    /// One step is one yard of depth.
    step: Vec3,
}

impl PixelRay {
    /// The depth at which the ray meets the plane through `point`.
    pub fn depth(self, point: Vec3, normal: Vec3) -> f32 {
        (point - self.origin).dot(normal) / self.step.dot(normal)
    }

    /// The point at a depth.
    pub fn at(self, depth: f32) -> Vec3 {
        self.origin + self.step * depth
    }

    /// The (x, y) at which the ray is at height `z`.
    pub fn level(self, z: f32) -> Vec2 {
        self.at(self.depth(Vec3::Z * z, Vec3::Z)).truncate()
    }
}

impl Comparison {
    /// Applies the gates between the backends. With an envelope, the GPUs are measured against that.
    pub(super) fn new(
        name: String,
        view: View,
        sampling: Sampling,
        drawn: Vec<BackendPictures>,
        edges: Vec<bool>,
        envelope: Option<Envelope>,
    ) -> Self {
        let mut comparison = Self {
            name,
            sampling,
            agreements: Vec::new(),
            laws: Vec::new(),
            faults: Vec::new(),
            drawn: Vec::new(),
            edges,
            view,
            tolerance: 1.0,
        };
        if let [gpus @ .., cpu] = &drawn[..] {
            for gpu in gpus {
                let nearest = envelope.as_ref().map(|envelope| envelope.nearest(gpu));
                let reference = nearest.as_ref().unwrap_or(cpu);
                let (agreement, faults) = sampling.compare(gpu, reference, &comparison.edges);
                comparison.agreements.push(agreement);
                comparison.faults.extend(faults);
            }
            for pair in gpus.windows(2) {
                comparison.require_identical(["before glow", "after glow"], &pair[0], &pair[1]);
            }
        }
        Self { drawn, ..comparison }
    }

    pub(super) fn require_identical(
        &mut self,
        stages: [&str; 2],
        a: &BackendPictures,
        b: &BackendPictures,
    ) {
        for (stage, pictures) in stages.iter().zip([[&a.before, &b.before], [&a.after, &b.after]]) {
            if let Err(detail) = compare::identical(pictures[0], pictures[1]) {
                let a = a.backend;
                let b = b.backend;
                self.faults.push(format!("{a} against {b}, {stage} must be identical: {detail}"));
            }
        }
    }

    /// The comparison's faults, each under its name.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.faults.iter().map(|fault| format!("{}: {fault}", self.name))
    }

    /// Lets the colours of the laws that follow be off by this many bytes. The default is 1, since
    /// Vulkan lets a write round either way; each blend or filter on the way may add as much.
    pub fn within(&mut self, bytes: f32) -> &mut Self {
        self.tolerance = bytes;
        self
    }

    /// Asserts anything of each backend's pictures. An error says what was seen instead.
    pub fn law(
        &mut self,
        law: &str,
        holds: impl Fn(&BackendPictures) -> Result<(), String>,
    ) -> &mut Self {
        self.laws.push(law.into());
        for drawn in &self.drawn {
            if let Err(seen) = holds(drawn) {
                self.faults.push(format!("{} breaks \"{law}\": {seen}", drawn.backend));
            }
        }
        self
    }

    /// Asserts the colour, in bytes and before glow, of the pixel that shows a world point.
    pub fn expect(&mut self, law: &str, point: Vec3, color: impl Into<Vec3>) -> &mut Self {
        let wanted = vec![(self.pixel_of(point), color.into())];
        self.expect_pixels(law, &wanted, |drawn| &drawn.before)
    }

    /// Asserts the colour, in bytes and before glow, of every pixel for which `color` gives one.
    pub fn everywhere(&mut self, law: &str, color: impl Fn(PixelRay) -> Option<Vec3>) -> &mut Self {
        let wanted = self.wanted(color);
        self.expect_pixels(law, &wanted, |drawn| &drawn.before)
    }

    /// Like [`everywhere`](Self::everywhere), but after glow.
    pub fn after_glow(&mut self, law: &str, color: impl Fn(PixelRay) -> Option<Vec3>) -> &mut Self {
        let wanted = self.wanted(color);
        self.expect_pixels(law, &wanted, |drawn| &drawn.after)
    }

    /// Asserts that after glow each backend has the very bytes that it had in `earlier`, which is
    /// another comparison's [`drawn`](Self::drawn).
    pub fn same_as(&mut self, law: &str, earlier: &[BackendPictures]) -> &mut Self {
        self.law(law, |drawn| {
            let earlier = earlier.iter().find(|earlier| earlier.backend == drawn.backend);
            compare::identical(&drawn.after, &earlier.ok_or("it did not draw both")?.after)
        })
    }

    /// Asserts that the picture is not all but empty, which any two backends would agree on.
    pub fn shows_detail(&mut self) -> &mut Self {
        self.law("the picture has hundreds of colours", |drawn| {
            let colors: HashSet<_> = drawn.before.rgba().chunks(4).collect();
            (colors.len() >= 200).then_some(()).ok_or(format!("it has {}", colors.len()))
        })
    }

    /// The pixel that shows a world point. Off the picture, it is not one of its pixels.
    pub fn pixel_of(&self, point: Vec3) -> UVec2 {
        let [right, up, forward] = self.view.camera.axes();
        let offset = (point.as_dvec3() - self.view.camera.eye).as_vec3();
        let mut across = Vec2::new(offset.dot(right), -offset.dot(up)) / self.pixel_size();
        if let Lens::Perspective { .. } = self.view.camera.lens {
            across /= offset.dot(forward).max(0.0);
        }
        let at = across + self.size().as_vec2() / 2.0;
        if at.cmpge(Vec2::ZERO).all() { at.as_uvec2() } else { UVec2::MAX }
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.view.size.width, self.view.size.height)
    }

    /// The side of a pixel in yards. In perspective, that is at a depth of 1.
    fn pixel_size(&self) -> f32 {
        let height = match self.view.camera.lens {
            Lens::Perspective { fov, .. } => 2.0 * (fov.to_radians() / 2.0).tan(),
            Lens::Orthographic { height } => height,
        };
        height / self.size().y as f32
    }

    fn wanted(&self, color: impl Fn(PixelRay) -> Option<Vec3>) -> Vec<(UVec2, Vec3)> {
        let camera = self.view.camera;
        let size = self.size();
        let pixel_size = self.pixel_size();
        let [right, up, forward] = camera.axes();
        let eye = camera.eye.as_vec3();
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let wanted = pixels.filter_map(|pixel| {
            let at = (pixel.as_vec2() + 0.5 - size.as_vec2() / 2.0) * pixel_size;
            let across = right * at.x - up * at.y;
            let ray = match camera.lens {
                Lens::Perspective { .. } => PixelRay { origin: eye, step: forward + across },
                Lens::Orthographic { .. } => PixelRay { origin: eye + across, step: forward },
            };
            Some((pixel, color(ray)?))
        });
        wanted.collect()
    }

    fn expect_pixels(
        &mut self,
        law: &str,
        wanted: &[(UVec2, Vec3)],
        picture: fn(&BackendPictures) -> &Picture,
    ) -> &mut Self {
        let tolerance = self.tolerance;
        self.law(law, |drawn| {
            let mut wrong = Vec::new();
            for &(at, color) in wanted {
                let [r, g, b, _] = picture(drawn).pixel(at.x, at.y).ok_or("it is off the picture")?;
                let seen = Vec3::from([r, g, b].map(f32::from));
                if !seen.abs_diff_eq(color, tolerance) {
                    wrong.push(((seen - color).abs().max_element(), at, seen, color));
                }
            }
            match wrong.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                None if wanted.is_empty() => Err("it applies to no pixel".into()),
                None => Ok(()),
                Some((_, at, seen, color)) => Err(format!(
                    "{} of {} pixels are off by more than {tolerance}; {at} is {seen}, not {color:.2}",
                    wrong.len(),
                    wanted.len()
                )),
            }
        })
    }
}
