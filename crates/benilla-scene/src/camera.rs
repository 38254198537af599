//! Where a frame is seen from.

use benilla_frame::Size;
use benilla_math::animation::CameraAxes;
use benilla_math::fog::DEFAULT_FAR_CLIP;
use benilla_math::portal::ScreenRect;
use glam::{DVec3, Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::frustum::Frustum;
use crate::{check, limits};

/// An eye, and the way it looks. Axes are x north, y west and z up, in yards.
///
/// ```
/// use benilla_math::glam::{Vec3, vec3};
/// use benilla_scene::{Bounds, Camera, Size};
///
/// let camera = Camera::look_at(vec3(-10.0, 0.0, 2.0), Vec3::ZERO).with_fov(45.0);
/// assert!(camera.sees(Size::new(640, 360), Bounds::around(Vec3::ZERO, 1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The position of the eye. It is in double precision, since an `f32` moves in steps of 0.002
    /// yard at the map's edge.
    pub eye: DVec3,
    /// The view axis, of any length.
    pub forward: Vec3,
    /// Roughly the top of the picture. Where it is parallel to `forward`, north is used.
    pub up: Vec3,
    /// The projection.
    pub lens: Lens,
    /// Nothing of the detailed world shows past this depth. Infinity turns it off.
    pub far_clip: f32,
}

/// A camera's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// A perspective projection, as the game has.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f32,
        /// The depth of the near plane.
        near: f32,
    },
    /// A parallel projection, for maps. It has no fog, sky, horizon or distance fade, and needs a
    /// finite far clip.
    Orthographic {
        /// Yards from the top of the picture to its bottom.
        height: f32,
    },
}

impl Default for Camera {
    /// At the origin, facing north.
    fn default() -> Self {
        Self::look_at(Vec3::ZERO, Vec3::X)
    }
}

impl Camera {
    const FOV: f32 = 70.0;
    const NEAR: f32 = 0.25;
    /// How much of the picture's width or height a framed subject spans.
    const FILL: f32 = 0.92;

    /// A perspective camera of 70°, with the game's far clip.
    pub fn look_at(eye: Vec3, target: Vec3) -> Self {
        Self {
            eye: eye.as_dvec3(),
            forward: target - eye,
            up: Vec3::Z,
            lens: Lens::Perspective { fov: Self::FOV, near: Self::NEAR },
            far_clip: DEFAULT_FAR_CLIP,
        }
    }

    /// Straight down from `eye` with north up, on a picture `height` yards tall.
    ///
    /// It sees 6000 yards deep. Translucents are ordered in the first 3000.
    pub fn top_down(eye: DVec3, height: f32) -> Self {
        let lens = Lens::Orthographic { height };
        Self { eye, forward: Vec3::NEG_Z, up: Vec3::X, lens, far_clip: 6000.0 }
    }

    /// Looks along `forward` from where all of `subject` fits a picture of `size`, with a field
    /// of view of `fov` degrees and no far clip.
    pub fn framing(subject: Bounds, forward: Vec3, fov: f32, size: Size) -> Self {
        if subject.is_empty() {
            return Self::framing_points(&[], forward, fov, size);
        }
        Self::framing_points(&subject.corners(), forward, fov, size)
    }

    /// Looks along `forward` from where `points` just fit a picture of `size`, with a field of
    /// view of `fov` degrees and no far clip. With no points it frames the space around the origin.
    pub fn framing_points(points: &[Vec3], forward: Vec3, fov: f32, size: Size) -> Self {
        if points.is_empty() {
            return Self::framing(Bounds::around(Vec3::ZERO, 1.0), forward, fov, size);
        }
        let camera = Self { forward, far_clip: f32::INFINITY, ..Self::default() }.with_fov(fov);
        let [right, up, forward] = camera.axes();
        let slope = camera.half_view(size) * Self::FILL;
        let bounds = Bounds::of(points.iter().copied());

        // Each side plane of the view moves in until it touches a point. These are the places
        // where the planes then cross the depth of the subject's centre.
        let mut high = Vec2::MIN;
        let mut low = Vec2::MAX;
        let mut nearest = f32::MAX;
        for point in points {
            let offset = *point - bounds.center();
            let across = Vec2::new(offset.dot(right), offset.dot(up));
            let depth = offset.dot(forward);
            high = high.max(across - slope * depth);
            low = low.min(across + slope * depth);
            nearest = nearest.min(depth);
        }
        let middle = (high + low) * 0.5;
        let least_gap = (bounds.half_size().length() * 0.05).max(1e-3);
        let distance = ((high - middle) / slope).max_element().max(least_gap - nearest);
        let offset = right * middle.x + up * middle.y - forward * distance;
        let near = ((distance + nearest) * 0.1).clamp(1e-4, Self::NEAR);
        Self {
            eye: bounds.center().as_dvec3() + offset.as_dvec3(),
            lens: Lens::Perspective { fov, near },
            ..camera
        }
    }

    /// The same camera, in perspective with a vertical field of view of `degrees`.
    ///
    /// A very wide view also gets a nearer near plane, which would otherwise cut into the ground.
    #[must_use]
    pub fn with_fov(self, degrees: f32) -> Self {
        let near = match self.lens {
            Lens::Perspective { near, .. } => near,
            Lens::Orthographic { .. } => Self::NEAR,
        };
        /// How far the near plane may reach above and below the view axis, in yards.
        const REACH: f32 = 0.5;
        let Vec2 { x: cos, y: sin } = Vec2::from_angle(degrees.to_radians() * 0.5);
        let near = near.min((REACH * cos / sin).max(1e-6));
        Self { lens: Lens::Perspective { fov: degrees, near }, ..self }
    }

    /// The camera's right, up and forward, as unit vectors.
    pub fn axes(&self) -> [Vec3; 3] {
        let forward = self.forward.normalize_or(Vec3::X);
        let across = |up: Vec3| forward.cross(up).try_normalize();
        let right = across(self.up).or(across(Vec3::X)).unwrap_or(Vec3::NEG_Y);
        [right, right.cross(forward), forward]
    }

    /// The camera's [axes](Self::axes), as billboard bones take them.
    pub(crate) fn billboard_axes(&self) -> CameraAxes {
        let [right, up, forward] = self.axes();
        CameraAxes { forward, right, up }
    }

    /// The matrix from world positions less [`eye`](Self::eye) to clip space, with the depths of the
    /// frame's reverse-Z buffer. A host draws its own geometry with it, testing greater-or-equal.
    pub fn view_projection(&self, size: Size) -> Mat4 {
        match self.lens {
            Lens::Perspective { near, .. } => self.projection(size, near, f32::INFINITY),
            Lens::Orthographic { .. } => self.projection(size, 0.0, self.far_clip),
        }
    }

    /// Whether some of `bounds` may show on a picture of `size`.
    pub fn sees(&self, size: Size, bounds: Bounds) -> bool {
        self.frustum(size, self.near(), self.far_clip).sees(bounds)
    }

    /// The depth of the near plane, which is 0 for an orthographic lens.
    pub fn near(&self) -> f32 {
        match self.lens {
            Lens::Perspective { near, .. } => near,
            Lens::Orthographic { .. } => 0.0,
        }
    }

    /// Whether the lens is orthographic.
    pub fn is_parallel(&self) -> bool {
        matches!(self.lens, Lens::Orthographic { .. })
    }

    /// Half the picture's width and height: in yards, or in perspective at a depth of 1.
    pub fn half_view(&self, size: Size) -> Vec2 {
        let half = match self.lens {
            Lens::Perspective { fov, .. } => {
                let Vec2 { x: cos, y: sin } = Vec2::from_angle(fov.to_radians() * 0.5);
                sin / cos
            }
            Lens::Orthographic { height } => height * 0.5,
        };
        Vec2::new(half * size.width as f32 / size.height as f32, half)
    }

    /// The matrix from positions less the eye to clip space, in reverse Z: 1 at `near`, 0 at `far`.
    pub fn projection(&self, size: Size, near: f32, far: f32) -> Mat4 {
        let [right, up, forward] = self.axes();
        let scale = self.half_view(size).recip();
        // The columns that take view depth, and then the constant 1, to clip z and w.
        let (depth, constant);
        if self.is_parallel() {
            depth = Vec4::new(0.0, 0.0, -1.0 / (far - near), 0.0);
            constant = Vec4::new(0.0, 0.0, far / (far - near), 1.0);
        } else {
            depth = Vec4::new(0.0, 0.0, -near / (far - near), 1.0);
            constant = Vec4::Z * (near / (1.0 - near / far));
        }
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, depth, constant)
            * Mat4::from_mat3(Mat3::from_cols(right, up, forward).transpose())
    }

    /// The volume that shows on a picture of `size`, between the depths `near` and `far`.
    pub fn frustum(&self, size: Size, near: f32, far: f32) -> Frustum {
        self.frustum_within(size, ScreenRect::FULL, near, far)
    }

    /// The volume that shows in a part of a picture of `size`, between the depths `near` and `far`.
    pub fn frustum_within(&self, size: Size, rect: ScreenRect, near: f32, far: f32) -> Frustum {
        let [right, up, forward] = self.axes();
        let low = self.half_view(size) * rect.min;
        let high = self.half_view(size) * rect.max;
        // `reach` is how far the side is from the view axis, against `inward`.
        let side = |inward: Vec3, reach: f32| {
            if self.is_parallel() {
                inward.extend(reach)
            } else {
                (inward + forward * reach).normalize_or_zero().extend(0.0)
            }
        };
        let sides =
            [side(right, -low.x), side(-right, high.x), side(up, -low.y), side(-up, high.y)];
        let far_plane = (-forward).extend(far.min(f32::MAX));
        Frustum::new(self.eye.as_vec3a(), sides, forward.extend(-near), far_plane)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "camera", why);
        require(limits::is_position(self.eye.as_vec3()), "the eye is not a position in the world")?;
        require(self.forward.try_normalize().is_some(), "it looks in no direction")?;
        require(self.up.is_finite(), "up is not finite")?;
        require(self.far_clip > self.near(), "the far clip is not past the near plane")?;
        match self.lens {
            Lens::Perspective { fov, near } => {
                require(
                    (0.01..180.0).contains(&fov),
                    "the field of view is not within 0° to 180°",
                )?;
                require(near >= 1e-6, "the near plane is not in front of the eye")
            }
            Lens::Orthographic { height } => {
                require((1e-3..=1e7).contains(&height), "its height is not 0.001 to 10⁷ yards")?;
                require(self.far_clip.is_finite(), "an orthographic lens needs a far clip")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_near_plane_of_a_wide_view_stays_clear_of_the_ground() {
        for fov in [70.0, 150.0, 179.0, 179.9] {
            let camera = Camera::default().with_fov(fov);
            let below_eye = camera.near() * camera.half_view(Size::new(16, 9)).y;
            assert!(below_eye < 0.51, "{below_eye} yards at {fov}°");
            camera.check().unwrap();
        }
        assert_eq!(Camera::default().with_fov(120.0).near(), Camera::NEAR);
    }
}
