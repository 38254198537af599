//! M2 models: their light, the colour of their batches, their fade with distance, and skinning.

mod batch;
mod camera;
mod lighting;
mod skin;
mod stage;

pub use batch::{
    BlendMode, DEFAULT_HIGHLIGHT, NEUTRAL_GREY, OPAQUE_ALPHA, material_color, sphere_map,
};
pub use camera::{MAIN_MENU_FOG, camera_up, vertical_fov};
pub use lighting::{
    Directional, INDOOR_DIRECTION, INTENSITY_RATE, LOBE, Lighting, Receiver, ZERO_NORMAL_LOBE,
    approach_intensity, indoor_ambient, indoor_directional, lobe,
};
pub use skin::{Rows, skin};
pub use stage::StageOperation;

/// The range over which a doodad of this bounding radius fades, or `None` if it never does.
///
/// Its ends are horizontal distances from the eye to the near side of its bounding sphere.
#[inline]
pub fn fade_range(radius: f32, far_clip: f32) -> Option<core::ops::Range<f32>> {
    let (start, length) = match radius {
        ..=0.5 => (40.0, 10.0),
        ..=2.5 => (100.0, 25.0),
        ..=7.0 => ((far_clip - 50.0).min(150.0), 50.0),
        _ => return None,
    };
    Some(start..start + length)
}

/// The alpha of a doodad whose bounding centre is `distance` yards away horizontally.
///
/// `radius` includes the instance's scale. At 0 nothing is drawn.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::model::distance_fade(2.0, 112.0, 777.0), 0.6);
/// ```
#[inline]
pub fn distance_fade(radius: f32, distance: f32, far_clip: f32) -> f32 {
    fade_range(radius, far_clip).map_or(1.0, |range| {
        crate::color::sat(1.0 - (distance - radius - range.start) / (range.end - range.start))
    })
}
