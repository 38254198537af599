//! The light at one place and time, for a person or a script.

use benilla_math::color::Rgb8;
use benilla_scene::sky::{Conditions, Daylight};

/// The light at one place and time, as plain values. Colours are gamma bytes, lengths yards.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    /// The fog's colour.
    pub fog_color: [u8; 3],
    /// The depth at which fog starts. It may be negative.
    pub fog_start: f32,
    /// The depth at which fog hides everything.
    pub fog_end: f32,
    /// The weight of the glow pass, from 0 to 1.
    pub glow: f32,
    /// The model that replaces the sky, as the tables name it. Only a ghost has one.
    pub skybox: Option<String>,
    /// The light that reaches everything.
    pub ambient: [u8; 3],
    /// Sunlight on a surface that faces it.
    pub diffuse: [u8; 3],
    /// The sheen, and the tint of the sun and the moon.
    pub specular: [u8; 3],
    /// The unit vector towards the light.
    pub sun_direction: [f32; 3],
    /// The sky's gradient, from the zenith down.
    pub sky: [[u8; 3]; 5],
    /// From 0, a clear sky, to 1, a covered one.
    pub cloud_density: f32,
    /// The RGBA of shallow and of deep river.
    pub river: [[u8; 4]; 2],
    /// The RGBA of shallow and of deep ocean.
    pub ocean: [[u8; 4]; 2],
}

impl Summary {
    /// Sums up the light that `daylight` gives under `at`, with the far clip `far_clip` yards away.
    pub fn new(daylight: &Daylight, at: &Conditions, far_clip: f32) -> Self {
        let record = daylight.record(at);
        let fog = record.fog(far_clip);
        let river = record.river_ramp();
        let ocean = record.ocean_ramp();
        Self {
            fog_color: record.fog_color.to_array(),
            fog_start: fog.start,
            fog_end: fog.end,
            glow: record.glow_weight(),
            skybox: daylight.ghost_skybox().filter(|_| at.ghost).map(str::to_owned),
            ambient: record.ambient.to_array(),
            diffuse: record.diffuse.to_array(),
            specular: record.specular.to_array(),
            sun_direction: record.sun(at.time).direction.to_array(),
            sky: record.sky.map(Rgb8::to_array),
            cloud_density: record.cloud_density,
            river: [river.shallow, river.deep],
            ocean: [ocean.shallow, ocean.deep],
        }
    }
}
