//! The glares, and how much of the sun or the moon is in plain view.

use benilla_math::color::sat;
use benilla_math::model::BlendMode;
use benilla_math::order::{FARTHEST_VIEW_Z, Rung};
use benilla_math::sky::glare::{Glare, look_factor};
use benilla_math::sky::{Body, Disc};
use benilla_scene::Bounds;
use benilla_scene::sky::SkyTexture;
use glam::Vec3;

use crate::sky::bodies;
use crate::sky::builder::SkyInputs;
use crate::sky::clouds::Clouds;
use crate::sky::mesh::{SkyCamera, SkyMaterial, SkyMesh, WHOLE};

/// A disc is tested in so many columns, and so many rows.
const SAMPLES: [u8; 2] = [3, 8];
/// Each look at the ground is this many times as far away as the last.
const STRIDE: f32 = 1.12;

/// The envelopes of the sun's glare and the moon's.
#[derive(Debug, Default)]
pub struct Glares([f32; 2]);

impl Glares {
    /// Moves the envelopes on, and returns the sun's look factor.
    pub fn paint(
        &mut self,
        mesh: &mut SkyMesh,
        eye: &SkyCamera,
        inputs: &SkyInputs,
        clouds: &Clouds,
    ) -> f32 {
        let SkyInputs { view, record, .. } = inputs;
        let mut look = 0.0;
        let kinds = [
            (Glare::Sun, Body::Sun, SkyTexture::SunGlare),
            (Glare::Moon, Body::WhiteMoon, SkyTexture::MoonGlare),
        ];
        for ((glare, body, texture), envelope) in kinds.into_iter().zip(&mut self.0) {
            let disc = bodies::disc(view, body);
            let depth = inputs.depth_under_liquid.unwrap_or(0.0);
            let mut target =
                glare.target(view.time, clouds.cover(disc.center()), inputs.skybox_weight, depth);
            if target > 0.0 {
                target *= in_plain_view(eye, inputs, &disc);
            }
            *envelope = glare.follow(*envelope, target, inputs.elapsed.unwrap_or(f32::INFINITY));

            let facing = eye.forward.dot(disc.direction);
            let (side, body_alpha) =
                (glare.side(&disc, facing), body.alpha(view.weather.storm_weight()));
            let alpha = glare.alpha(body_alpha.unwrap_or(0), facing, *envelope);
            if alpha > 0 && eye.sees(disc.center().into(), side).is_some() {
                mesh.square(eye, disc.center(), side, WHOLE, record.specular.with_alpha(alpha));
                mesh.close(Rung::Glare, SkyMaterial::Texture(texture), BlendMode::AlphaAdd);
            }
            if glare == Glare::Sun {
                look = look_factor(facing, *envelope);
            }
        }
        look
    }
}

/// The part of a disc that is in the picture and behind neither ground nor building.
///
/// It stands in for an occlusion query, whose answer would come a frame late and differ by driver.
fn in_plain_view(eye: &SkyCamera, inputs: &SkyInputs, disc: &Disc) -> f32 {
    if inputs.indoors || eye.sees(disc.center().into(), disc.size).is_none() {
        return 0.0;
    }
    let spread = |count: u8| {
        (0..count).map(move |at| ((f32::from(at) + 0.5) / f32::from(count) - 0.5) * disc.size)
    };
    let column = |across| {
        let middle = disc.center() + eye.right * across;
        if is_behind_a_building(inputs, middle) {
            return 0.0;
        }
        let slope = |offset: Vec3| offset.z / offset.truncate().length();
        let skyline = skyline(inputs, middle);
        let half = eye.up * (disc.size / f32::from(SAMPLES[1]) / 2.0);
        let share = |at: Vec3| {
            let (a, b) = (slope(at - half), slope(at + half));
            sat((a.max(b) - skyline) / (a - b).abs())
        };
        let samples = spread(SAMPLES[1]).map(|up| middle + eye.up * up);
        samples.filter(|&at| eye.sees(at.into(), 0.0).is_some()).map(share).sum()
    };
    spread(SAMPLES[0]).map(column).sum::<f32>() / f32::from(SAMPLES[0] * SAMPLES[1])
}

/// The greatest slope from the eye up to the ground that is drawn below `toward`.
fn skyline(SkyInputs { scene, view, .. }: &SkyInputs, toward: Vec3) -> f32 {
    let (from, heading) = (view.camera.eye.as_vec3(), toward.truncate().normalize_or_zero());
    let distances = std::iter::successors(Some(2.0), |distance| Some(distance * STRIDE));
    let slope = |distance: f32| {
        let at = from.truncate() + heading * distance;
        let height = match distance < view.camera.far_clip {
            true => scene.ground_height(at),
            false => scene.horizon_height(at).filter(|_| view.show.horizon),
        };
        Some((height? - from.z) / distance)
    };
    distances
        .take_while(|&distance| distance < -FARTHEST_VIEW_Z)
        .filter_map(slope)
        .fold(f32::MIN, f32::max)
}

/// Whether a ray enters the box of a building's group. One that the eye is in does not count.
fn is_behind_a_building(SkyInputs { scene, view, .. }: &SkyInputs, ray: Vec3) -> bool {
    let (from, per_yard) = (view.camera.eye.as_vec3(), ray.normalize().recip());
    let crossing = |bounds: &Bounds| {
        let (a, b) = ((bounds.min - from) * per_yard, (bounds.max - from) * per_yard);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        (!bounds.is_empty() && enters.max(0.0) <= leaves.min(view.camera.far_clip))
            .then_some(enters)
    };
    let buildings = scene
        .tables()
        .buildings
        .iter()
        .filter(|(_, placed)| view.show.models && crossing(&placed.bounds).is_some());
    buildings.flat_map(|(_, placed)| &placed.groups).filter_map(crossing).any(|enters| enters > 0.0)
}
