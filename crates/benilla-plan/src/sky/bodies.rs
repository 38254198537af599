//! The sun, the moons, and stars for a sky that has no model of them.

use std::f32::consts::TAU;

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::random::Rng;
use benilla_math::sky::{Body, Disc, DiscEdge};
use benilla_scene::View;
use benilla_scene::sky::SkyTexture;
use glam::{Vec2, Vec3};

use crate::sky::builder::SkyInputs;
use crate::sky::mesh::{SkyCamera, SkyMaterial, SkyMesh, WHOLE};

const STARS: usize = 700;
/// A star is never drawn smaller than this, or it would come and go between pixels.
const LEAST_STAR_PIXELS: f32 = 2.5;

/// Where a body stands in this view.
pub fn disc(view: &View, body: Body) -> Disc {
    let moved = view.overrides.white_moon.filter(|_| body == Body::WhiteMoon);
    moved.unwrap_or_else(|| body.disc(view.day, view.time))
}

pub fn discs(mesh: &mut SkyMesh, eye: &SkyCamera, SkyInputs { view, record, .. }: &SkyInputs) {
    for (body, rung, texture) in [
        (Body::Sun, Rung::Sun, SkyTexture::Sun),
        (Body::WhiteMoon, Rung::WhiteMoon, SkyTexture::WhiteMoon),
        (Body::SecondMoon, Rung::SecondMoon, SkyTexture::SecondMoon),
    ] {
        let Some(alpha) = body.alpha(view.weather.storm_weight()) else { continue };
        let disc = disc(view, body);
        if eye.sees(disc.center().into(), disc.size).is_none() {
            continue;
        }
        let ends = |DiscEdge { v, alpha }| {
            [0.0, 1.0].map(|u: f32| {
                let position =
                    disc.center() + (eye.right * (u - 0.5) + eye.up * (0.5 - v)) * disc.size;
                SpriteVertex::new(
                    position,
                    Vec2::new(u, v),
                    body.tint(record.specular).with_alpha(alpha),
                )
            })
        };
        for (upper, lower) in disc.edges(alpha).zip(disc.edges(alpha).skip(1)) {
            if upper.alpha.max(lower.alpha) > 0 {
                let [[a, b], [c, d]] = [upper, lower].map(ends);
                mesh.vertices.extend([a, c, b, b, c, d]);
            }
        }
        mesh.close(rung, SkyMaterial::Texture(texture), BlendMode::Alpha);
    }
}

#[derive(Debug)]
struct Star {
    direction: Vec3,
    /// In radians.
    size: f32,
    brightness: f32,
    color: Rgb8,
}

#[derive(Debug)]
pub struct Stars(Vec<Star>);

impl Stars {
    pub fn new(mut rng: Rng) -> Self {
        let star = |_| {
            let (height, magnitude) = (rng.range(0.02, 1.0), rng.unit().powi(4));
            Star {
                direction: (Vec2::from_angle(rng.range(0.0, TAU)) * (1.0 - height * height).sqrt())
                    .extend(height),
                size: 0.003 + 0.005 * magnitude,
                brightness: (0.3 + 1.2 * magnitude).min(1.0) * (height * 8.0).min(1.0),
                color: Rgb8::from_vec3(
                    Vec3::new(0.8, 0.88, 1.0).lerp(Vec3::new(1.0, 0.96, 0.88), rng.unit()),
                ),
            }
        };
        Self((0..STARS).map(star).collect())
    }

    pub fn paint(&self, mesh: &mut SkyMesh, eye: &SkyCamera, alpha: f32) {
        for star in &self.0 {
            let size = star.size.max(LEAST_STAR_PIXELS * eye.pixel);
            if let Some(depth) = eye.sees(star.direction.into(), size) {
                let color = star.color.with_alpha(to_byte(alpha * star.brightness));
                mesh.square(eye, star.direction, size * depth, WHOLE, color);
            }
        }
        mesh.close(Rung::Stars, SkyMaterial::Star, BlendMode::Alpha);
    }
}
