//! Generated textures, for a sky that has none of its own.

use benilla_math::color::{sat, to_byte, to_bytes};
use benilla_math::weather::SPLASH_FRAMES;
use benilla_scene::Texture;
use benilla_scene::art::square;
use benilla_scene::sky::SkyTexture;
use glam::{Vec2, Vec3, vec2};

use crate::sky::mesh::SkyMaterial;

/// The middle, radius and darkness of each of the moon's seas.
const SEAS: [(Vec2, f32, f32); 5] = [
    (vec2(-0.2, -0.25), 0.3, 0.25),
    (vec2(0.2, -0.1), 0.22, 0.2),
    (vec2(-0.3, 0.15), 0.2, 0.18),
    (vec2(0.12, 0.35), 0.13, 0.2),
    (vec2(0.42, 0.15), 0.1, 0.15),
];

/// White, with the alpha that `falloff` gives for the distance from the middle.
fn spot(falloff: impl Fn(f32) -> f32) -> Texture {
    square(|at| [255, 255, 255, to_byte(falloff(at.length()))])
}

/// For a blend that doubles: clear at 0, and half as bright again at 1.
fn brightening(amount: f32) -> [u8; 4] {
    let grey = 128 + to_byte(amount) / 4;
    [grey, grey, grey, 255]
}

/// The texture of an ink. The clouds have an image of their own.
pub fn texture(material_kind: SkyMaterial) -> Texture {
    match material_kind {
        SkyMaterial::Plain | SkyMaterial::Clouds => Texture::solid([u8::MAX; 4]),
        SkyMaterial::Star => spot(|radius| 1.6 * sat(1.0 - radius)),
        SkyMaterial::Texture(which) => sky_texture(which),
    }
}

fn sky_texture(which: SkyTexture) -> Texture {
    match which {
        SkyTexture::Sun => {
            spot(|radius| sat((0.6 - radius) * 10.0) + 1.5 * sat(1.0 - radius).powi(2))
        }
        SkyTexture::WhiteMoon | SkyTexture::SecondMoon => square(|at| {
            let seas = SEAS.map(|(middle, radius, dark)| {
                dark * sat(2.5 * (1.0 - at.distance(middle) / radius))
            });
            let alpha = sat((0.7 - at.length()) * 25.0) + 1.5 * sat(1.0 - at.length()).powi(2);
            to_bytes(Vec3::splat(1.0 - seas.iter().sum::<f32>()).extend(alpha))
        }),
        SkyTexture::SunGlare => spot(|radius| 0.55 * sat(1.0 - radius).powi(4)),
        SkyTexture::MoonGlare => spot(|radius| 0.5 * sat(1.0 - radius).powi(2)),
        SkyTexture::RainDrop => {
            square(|at| brightening(0.7 * sat(1.0 - at.x.abs()) * sat(1.5 - 1.5 * at.y.abs())))
        }
        SkyTexture::Splash => square(|at| {
            let place = (at + 1.0) * (SPLASH_FRAMES as f32 / 2.0);
            let age = (place.floor().dot(vec2(1.0, SPLASH_FRAMES as f32)) + 1.0)
                / SPLASH_FRAMES.pow(2) as f32;
            let radius = ((place.fract() - vec2(0.5, 0.75)) * vec2(1.0, 2.2)).length();
            brightening((1.0 - age * age) * sat(1.0 - 10.0 * (radius - 0.35 * age).abs()))
        }),
        SkyTexture::Snowflake => spot(|radius| 2.0 * (0.7 - radius)),
    }
}
