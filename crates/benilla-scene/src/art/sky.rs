//! Generated textures for the sky and the weather.

use benilla_math::color::{sat, to_byte, to_bytes};
use benilla_math::random::Rng;
use benilla_math::weather::SPLASH_FRAMES;
use glam::{Vec2, Vec3, vec2};

use crate::art::square::square;
use crate::procedural::{GradientNoise, smoothstep};
use crate::sky::SkyTexture;
use crate::texture::Texture;

/// A dark patch on the moon.
struct LunarSea {
    center: Vec2,
    radius: f32,
    darkness: f32,
}

const SEAS: [LunarSea; 5] = [
    LunarSea { center: vec2(-0.2, -0.25), radius: 0.3, darkness: 0.25 },
    LunarSea { center: vec2(0.2, -0.1), radius: 0.22, darkness: 0.2 },
    LunarSea { center: vec2(-0.3, 0.15), radius: 0.2, darkness: 0.18 },
    LunarSea { center: vec2(0.12, 0.35), radius: 0.13, darkness: 0.2 },
    LunarSea { center: vec2(0.42, 0.15), radius: 0.1, darkness: 0.15 },
];

/// Turns even a grey fog the colour of dust.
const DUST: Vec3 = Vec3::new(1.0, 0.8, 0.52);

/// Generates the dot that each generated star is drawn with.
pub fn star() -> Texture {
    spot(|radius| 1.6 * sat(1.0 - radius))
}

/// Generates the stand-in for a texture of the sky or the weather.
pub fn sky_texture(which: SkyTexture) -> Texture {
    match which {
        SkyTexture::Sun => spot(|radius| sat((0.6 - radius) * 10.0) + halo(radius)),
        SkyTexture::WhiteMoon | SkyTexture::SecondMoon => square(moon),
        SkyTexture::SunGlare => spot(|radius| 0.55 * sat(1.0 - radius).powi(4)),
        SkyTexture::MoonGlare => spot(|radius| 0.5 * sat(1.0 - radius).powi(2)),
        SkyTexture::RainDrop => square(raindrop),
        SkyTexture::Splash => square(splash),
        SkyTexture::Snowflake => spot(|radius| 2.0 * (0.7 - radius)),
        SkyTexture::Mist => mist(Vec3::ONE, 0.3, 0.0),
        SkyTexture::SandMist => mist(DUST, 0.5, 0.6),
    }
}

/// A white texture, with the alpha that `falloff` gives for the distance from its middle.
fn spot(falloff: impl Fn(f32) -> f32) -> Texture {
    square(|position| [255, 255, 255, to_byte(falloff(position.length()))])
}

/// The alpha of the soft light around a disc.
fn halo(radius: f32) -> f32 {
    1.5 * sat(1.0 - radius).powi(2)
}

fn moon(position: Vec2) -> [u8; 4] {
    let mut darkness = 0.0;
    for sea in &SEAS {
        darkness += sea.darkness * sat(2.5 * (1.0 - position.distance(sea.center) / sea.radius));
    }
    let alpha = sat((0.7 - position.length()) * 25.0) + halo(position.length());
    to_bytes(Vec3::splat(1.0 - darkness).extend(alpha))
}

fn raindrop(position: Vec2) -> [u8; 4] {
    brightening(0.7 * sat(1.0 - position.x.abs()) * sat(1.5 - 1.5 * position.y.abs()))
}

/// A grid of frames. Along each row a flattened ring grows and fades, and a droplet leaps from it.
fn splash(position: Vec2) -> [u8; 4] {
    let in_frames = (position + 1.0) * (SPLASH_FRAMES as f32 / 2.0);
    let Vec2 { x: column, y: row } = in_frames.floor();
    let age = (column + 0.5) / SPLASH_FRAMES as f32;
    let from_foot = in_frames.fract() - vec2(0.5, 0.8);
    let ring = 1.0 - 9.0 * ((from_foot * vec2(1.0, 2.5)).length() - 0.32 * age).abs();
    let droplet = vec2(0.06 * (row - 1.5), 2.0 * age - 2.0) * age;
    let droplet = 1.5 - 12.0 * from_foot.distance(droplet);
    brightening(1.5 * (1.0 - age * age) * sat(ring.max(droplet)))
}

/// A soft, uneven cloud, of which a share is a fine grain.
fn mist(color: Vec3, opacity: f32, graininess: f32) -> Texture {
    let noise = GradientNoise::new(Rng::new(0));
    square(|position| {
        let billows = 0.7 + 0.6 * noise.fractal(position * 2.0 + 9.3, 2);
        let grain = 1.0 + graininess * noise.fractal(position * 13.0 + 4.1, 1);
        let alpha = opacity * billows * grain * smoothstep(1.0, 0.1, position.length());
        to_bytes(color.extend(alpha))
    })
}

/// A texel for the blend that multiplies twice over: clear at 0, and half as bright again at 1.
fn brightening(amount: f32) -> [u8; 4] {
    let grey = 128 + to_byte(amount) / 4;
    [grey, grey, grey, 255]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_and_the_moon_are_solid_in_the_middle_and_clear_at_the_corners() {
        for which in [SkyTexture::Sun, SkyTexture::WhiteMoon] {
            let texture = sky_texture(which);
            let side = texture.size().width as usize;
            let alpha = |x: usize, y: usize| texture.levels()[0][4 * (y * side + x) + 3];
            assert_eq!(alpha(side / 2, side / 2), 255);
            assert_eq!([alpha(0, 0), alpha(side - 1, side - 1)], [0, 0]);
        }
    }
}
