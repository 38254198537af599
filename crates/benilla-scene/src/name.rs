//! Names: text that floats in the world and faces the camera.

use std::sync::LazyLock;

use benilla_math::color::Rgb8;
use glam::Vec3;

use crate::instance::InstanceId;
use crate::text::{Font, Text};
use crate::texture::Texture;

/// The image that a name has until it is given one.
static NO_IMAGE: LazyLock<Texture> = LazyLock::new(|| Texture::solid([0; 4]));

/// Text, or any image, that faces the camera. The names of one font are one draw.
///
/// ```
/// use benilla_math::{color::Rgb8, glam::Vec3};
/// use benilla_scene::{Name, Scene};
///
/// let sign = Name::at(Vec3::Z * 3.0, "Goldshire\nЗлатоземье", Rgb8::WHITE);
/// Scene::new().add_mark(Name { range: 300.0, ..sign })?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The instance over whose head the name floats.
    pub owner: Option<InstanceId>,
    /// The middle of the name's lower edge: from the top of the owner's Stand box, or with no owner
    /// in the world.
    pub position: Vec3,
    /// The height of one line, or of the image, in yards.
    pub height: f32,
    /// What the name says, and in which font.
    pub text: Text,
    /// Set this to draw an image in place of the text.
    pub image: Texture,
    /// The RGBA that multiplies the text or the image.
    pub color: [u8; 4],
    /// Whether the name shows through everything and writes no depth, as combat text does.
    pub floating: bool,
    /// The distance from the eye beyond which the name is left out, in yards. An orthographic
    /// camera shows names at any distance.
    pub range: f32,
}

impl Name {
    /// `text` in the [built-in font](Font::built_in), over the head of `owner`. Its range is 100
    /// yards, at which a line is some 4 pixels high.
    pub fn over(owner: InstanceId, text: &str, color: Rgb8) -> Self {
        Self { owner: Some(owner), range: 100.0, ..Self::at(Vec3::Z * 0.2, text, color) }
    }

    /// `text` in the [built-in font](Font::built_in), at a place in the world and at any range.
    pub fn at(position: Vec3, text: &str, color: Rgb8) -> Self {
        Self {
            owner: None,
            position,
            height: 0.45,
            text: Text::new(&Font::built_in(), text),
            image: NO_IMAGE.clone(),
            color: color.with_alpha(u8::MAX),
            floating: false,
            range: f32::INFINITY,
        }
    }

    /// Whether [`image`](Self::image) has been set, and is drawn in place of the text.
    pub fn has_image(&self) -> bool {
        self.image != *NO_IMAGE
    }
}
