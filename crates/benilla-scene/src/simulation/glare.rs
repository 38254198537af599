//! The glares of the sun and the moon, which weaken as their discs are hidden.

use benilla_math::color::sat;
use benilla_math::order::FARTHEST_VIEW_Z;
use benilla_math::sky::glare::{Glare, look_factor};
use benilla_math::sky::{Body, Disc};
use benilla_math::wmo::BlendMode;
use glam::Vec3;

use crate::geometry::face::{Face, FaceKinds};
use crate::geometry::ray::Ray;
use crate::simulation::clouds::CloudField;
use crate::simulation::discs::disc_in_view;
use crate::simulation::step::SimulationStep;
use crate::sky::SkyTexture;

/// A disc's occlusion is sampled on a grid of so many columns and rows.
const SAMPLE_COLUMNS: u8 = 3;
const SAMPLE_ROWS: u8 = 8;
/// The skyline's first sample of the ground is this many yards from the eye.
const SKYLINE_START: f32 = 2.0;
/// Each later sample is this many times as far away as the last.
const SKYLINE_GROWTH: f32 = 1.12;

/// A glare as it is drawn: a square that faces the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlareSprite {
    /// The texture that the square shows.
    pub texture: SkyTexture,
    /// The square's centre, as an offset from the eye.
    pub center: Vec3,
    /// The length of the square's side.
    pub side: f32,
    /// The square's opacity. At 0 there is nothing to draw.
    pub alpha: u8,
}

/// The envelope of each glare: its strength from 0 to 1, which changes at a limited rate.
#[derive(Debug, Default)]
pub(super) struct GlareSimulation {
    sun_envelope: f32,
    moon_envelope: f32,
}

impl GlareSimulation {
    pub fn advance(
        &mut self,
        step: &SimulationStep,
        clouds: &CloudField,
        skybox_weight: f32,
    ) -> [GlareSprite; 2] {
        let view = step.view;
        let depth = depth_under_liquid(step);
        let seconds = step.elapsed.unwrap_or(f32::INFINITY);
        let advance = |glare: Glare, body: Body, texture, envelope: &mut f32| {
            let disc = disc_in_view(view, body);
            let cover = clouds.cover(disc.center());
            let mut target = glare.target(view.time, cover, skybox_weight, depth);
            if target > 0.0 {
                target *= unoccluded_fraction(step, &disc);
            }
            *envelope = glare.follow(*envelope, target, seconds);

            let facing = step.cone.forward.dot(disc.direction);
            let body_alpha = body.alpha(view.weather.storm_weight()).unwrap_or(0);
            GlareSprite {
                texture,
                center: disc.center(),
                side: glare.side(&disc, facing),
                alpha: glare.alpha(body_alpha, facing, *envelope),
            }
        };
        [
            advance(Glare::Sun, Body::Sun, SkyTexture::SunGlare, &mut self.sun_envelope),
            advance(Glare::Moon, Body::WhiteMoon, SkyTexture::MoonGlare, &mut self.moon_envelope),
        ]
    }

    /// How much the sun dazzles the eye, from 0 to 1.
    pub fn look_factor(&self, step: &SimulationStep) -> f32 {
        let sun = disc_in_view(step.view, Body::Sun);
        look_factor(step.cone.forward.dot(sun.direction), self.sun_envelope)
    }
}

/// The yards of liquid over the eye. A liquid that lets no light through counts as endless.
fn depth_under_liquid(step: &SimulationStep) -> f32 {
    let eye = step.view.camera.eye.as_vec3();
    match step.surroundings.submerged {
        None => 0.0,
        Some(kind) if kind.is_opaque() => f32::INFINITY,
        Some(_) => step.scene.liquid_at(eye).map_or(0.0, |liquid| liquid.surface - eye.z),
    }
}

/// The part of a disc that is in the picture, and behind neither the ground nor a building.
///
/// It stands in for an occlusion query, whose answer would come a frame late and differ by driver.
fn unoccluded_fraction(step: &SimulationStep, disc: &Disc) -> f32 {
    let cone = &step.cone;
    let is_indoors = step.surroundings.room().is_some() || !step.visibility.sees_outside();
    if is_indoors || !cone.sees(disc.center().into(), disc.size) {
        return 0.0;
    }
    let offset =
        |index: u8, count: u8| ((f32::from(index) + 0.5) / f32::from(count) - 0.5) * disc.size;
    let half_row = cone.up * (disc.size / f32::from(SAMPLE_ROWS) / 2.0);
    let mut in_disc = 0.0;
    for column in 0..SAMPLE_COLUMNS {
        let middle = disc.center() + cone.right * offset(column, SAMPLE_COLUMNS);
        let skyline = skyline_slope(step, middle);
        let mut in_column = 0.0;
        for row in 0..SAMPLE_ROWS {
            let sample = middle + cone.up * offset(row, SAMPLE_ROWS);
            if !cone.sees(sample.into(), 0.0) {
                continue;
            }
            let bottom = slope(sample - half_row);
            let top = slope(sample + half_row);
            let above_skyline = sat((bottom.max(top) - skyline) / (bottom - top).abs());
            if above_skyline > 0.0 && !is_behind_a_building(step, sample) {
                in_column += above_skyline;
            }
        }
        in_disc += in_column;
    }
    in_disc / f32::from(SAMPLE_COLUMNS * SAMPLE_ROWS)
}

fn slope(offset: Vec3) -> f32 {
    offset.z / offset.truncate().length()
}

/// The greatest slope from the eye up to the ground, or the horizon, on the heading of `toward`.
///
/// Unlike a ray's hit or miss, a slope tells how much of a sample is hidden, so a glare fades
/// smoothly as its body sinks behind a ridge.
fn skyline_slope(step: &SimulationStep, toward: Vec3) -> f32 {
    let SimulationStep { scene, view, .. } = step;
    let eye = view.camera.eye.as_vec3();
    let heading = toward.truncate().normalize_or_zero();
    let mut greatest = f32::MIN;
    let mut distance = SKYLINE_START;
    while distance < -FARTHEST_VIEW_Z {
        let point = eye.truncate() + heading * distance;
        let height = if distance < view.camera.far_clip {
            scene.ground_height(point)
        } else {
            scene.horizon_height(point).filter(|_| view.show.horizon)
        };
        if let Some(height) = height {
            greatest = greatest.max((height - eye.z) / distance);
        }
        distance *= SKYLINE_GROWTH;
    }
    greatest
}

/// Whether a building is drawn in `direction` from the eye. Batches that blend hide nothing.
fn is_behind_a_building(step: &SimulationStep, direction: Vec3) -> bool {
    let camera = &step.view.camera;
    let ray = Ray::new(camera.eye.as_vec3(), direction, 0.0..=camera.far_clip);
    let Some(ray) = ray.filter(|_| step.view.show.models) else { return false };
    let is_opaque = |face: &Face| match face {
        Face::Building(face) => face.batches().any(|batch| batch.blend <= BlendMode::Key),
        Face::Terrain(_) => true,
    };
    step.scene.geometry().raycast(&ray, FaceKinds::BUILDINGS, is_opaque).is_some()
}
