//! The transform of one bone.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

/// A bone's flags, as the file has them. Their meanings are unconfirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BoneFlags(pub u32);

impl BoneFlags {
    /// Takes no translation from its parent.
    pub const IGNORE_TRANSLATION: Self = Self(0x1);
    /// Takes no scale from its parent.
    pub const IGNORE_SCALE: Self = Self(0x2);
    /// Takes no rotation from its parent.
    pub const IGNORE_ROTATION: Self = Self(0x4);
    /// Faces the camera, and is then turned by its own rotation.
    pub const BILLBOARD: Self = Self(0x8);
    /// Turns towards the camera about its x axis.
    pub const BILLBOARD_X: Self = Self(0x10);
    /// Turns towards the camera about its y axis.
    pub const BILLBOARD_Y: Self = Self(0x20);
    /// Turns towards the camera about its z axis.
    pub const BILLBOARD_Z: Self = Self(0x40);
    /// All the flags above.
    const NOT_PLAIN: Self = Self(0x7F);

    /// Whether the bone's transform depends on the camera. A bone with more than one billboard
    /// flag is no billboard.
    pub const fn is_billboard(self) -> bool {
        let all =
            Self::BILLBOARD.0 | Self::BILLBOARD_X.0 | Self::BILLBOARD_Y.0 | Self::BILLBOARD_Z.0;
        (self.0 & all).count_ones() == 1
    }

    const fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// The camera's unit axes in model space, which billboards turn to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraAxes {
    /// The direction in which the camera looks.
    pub forward: Vec3,
    /// The camera's right.
    pub right: Vec3,
    /// The camera's up.
    pub up: Vec3,
}

impl Default for CameraAxes {
    /// A camera in front of the model, for which a billboard stays as it is at rest.
    fn default() -> Self {
        Self { forward: Vec3::NEG_X, right: Vec3::Y, up: Vec3::Z }
    }
}

/// A bone with its tracks sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    /// The bone's flags.
    pub flags: BoneFlags,
    /// The point, in model space, about which it turns and scales.
    pub pivot: Vec3,
    /// The value of the bone's translation track.
    pub translation: Vec3,
    /// The value of the bone's rotation track.
    pub rotation: Quat,
    /// The value of the bone's scale track.
    pub scale: Vec3,
}

impl Default for BonePose {
    /// A bone at rest.
    fn default() -> Self {
        Self {
            flags: BoneFlags(0),
            pivot: Vec3::ZERO,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }
}

impl BonePose {
    /// The transform from model space to posed space, given the parent's (the identity for a root).
    #[inline(always)]
    pub fn transform(&self, parent: &Affine3A, camera: &CameraAxes) -> Affine3A {
        let mut local = Affine3A::from_scale_rotation_translation(
            self.scale,
            self.rotation,
            self.pivot + self.translation,
        );
        local.translation -= local.matrix3 * Vec3A::from(self.pivot);
        if self.flags.has(BoneFlags::NOT_PLAIN) {
            self.flagged_transform(parent, &local, camera)
        } else {
            *parent * local
        }
    }

    /// The transform of a bone that has flags. Few do, so it is not inlined into a skeleton's loop.
    #[inline(never)]
    fn flagged_transform(
        self,
        parent: &Affine3A,
        local: &Affine3A,
        camera: &CameraAxes,
    ) -> Affine3A {
        let posed = self.inherited(parent) * *local;
        if self.flags.is_billboard() { self.billboarded(&posed, camera) } else { posed }
    }

    /// The parent's transform, without the parts that the flags ignore.
    #[inline]
    fn inherited(&self, parent: &Affine3A) -> Affine3A {
        let axes = parent.matrix3;
        let mut inherited = match (
            self.flags.has(BoneFlags::IGNORE_SCALE),
            self.flags.has(BoneFlags::IGNORE_ROTATION),
        ) {
            (false, false) => *parent,
            (true, false) => self.with_axes(parent, directions(&axes)),
            (false, true) => self.with_axes(parent, Mat3A::from_diagonal(lengths(&axes))),
            (true, true) => self.with_axes(parent, Mat3A::IDENTITY),
        };
        if self.flags.has(BoneFlags::IGNORE_TRANSLATION) {
            inherited.translation = Vec3A::ZERO;
        }
        inherited
    }

    fn billboarded(&self, posed: &Affine3A, camera: &CameraAxes) -> Affine3A {
        let [forward, right, up] = [camera.forward, camera.right, camera.up].map(Vec3A::from);
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = directions(&posed.matrix3);
        let turned = if self.flags.has(BoneFlags::BILLBOARD) {
            Mat3A::from_cols(-forward, right, up) * Mat3A::from_quat(self.rotation)
        } else if self.flags.has(BoneFlags::BILLBOARD_X) {
            let y = forward.cross(x).normalize_or(right);
            Mat3A::from_cols(x, y, x.cross(y).normalize_or_zero())
        } else if self.flags.has(BoneFlags::BILLBOARD_Y) {
            let x = y.cross(forward).normalize_or(right);
            Mat3A::from_cols(x, y, x.cross(y).normalize_or_zero())
        } else {
            let y = forward.cross(z).normalize_or(right);
            Mat3A::from_cols(y.cross(z).normalize_or_zero(), y, z)
        };
        self.with_axes(posed, turned * Mat3A::from_diagonal(lengths(&posed.matrix3)))
    }

    /// `transform` with other axes, still taking the pivot to the same place.
    fn with_axes(&self, transform: &Affine3A, matrix3: Mat3A) -> Affine3A {
        let pivot = Vec3A::from(self.pivot);
        Affine3A { matrix3, translation: transform.transform_point3a(pivot) - matrix3 * pivot }
    }
}

fn lengths(axes: &Mat3A) -> Vec3 {
    Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
}

fn directions(axes: &Mat3A) -> Mat3A {
    Mat3A::from_cols(
        axes.x_axis.normalize_or_zero(),
        axes.y_axis.normalize_or_zero(),
        axes.z_axis.normalize_or_zero(),
    )
}
