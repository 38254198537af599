//! The emitters and the light of a fire.

use std::f32::consts::PI;

use benilla_math::model::BlendMode;
use benilla_math::particle::{EmitterFlags, LifeCurve, LifeKey, ParticleQuads};
use benilla_scene::procedural::{GradientNoise, paint, smoothstep};
use benilla_scene::{Emitter, ModelLight, Texture, Track};
use glam::{Vec2, Vec3, vec3};

/// A look over a life, from three pairs of `0xRRGGBBAA` and a size.
fn life_curve(midpoint: f32, keys: [(u32, f32); 3]) -> LifeCurve {
    let keys = keys.map(|(rgba, size)| LifeKey { color: rgba.to_be_bytes(), size });
    LifeCurve { midpoint, keys, ..LifeCurve::default() }
}

/// A white spot whose alpha is ragged, so that its spin shows.
fn puff(noise: &GradientNoise) -> Texture {
    paint::texture(32, |uv| {
        let spot = smoothstep(0.5, 0.05, uv.distance(Vec2::splat(0.5)));
        Vec3::ONE.extend(spot * (0.75 + 0.5 * noise.tiling(uv, [4, 4], 2)))
    })
}

/// Flames that rise from a bed around `position`, which is `width` yards across.
pub fn flames(noise: &GradientNoise, position: Vec3, width: f32) -> Emitter {
    let size = 0.1 + 0.36 * width;
    let keys = [(0xFFC86020, 0.8 * size), (0xFF7818C0, size), (0xC0280800, 0.2 * size)];
    Emitter {
        position,
        flags: EmitterFlags::UNLIT | EmitterFlags::RANDOM_SPIN,
        over_life: life_curve(0.2, keys),
        spin: 2.5,
        rate: Track::constant(30.0 + 50.0 * width),
        life: Track::constant(0.6 + 0.3 * width),
        speed: Track::constant(0.6 + 0.8 * width),
        variation: Track::constant(0.3),
        length: Track::constant(width),
        width: Track::constant(width),
        vertical_range: Track::constant(0.12),
        horizontal_range: Track::constant(PI),
        // Hot air speeds the flames up as they rise.
        gravity: Track::constant(-2.0),
        ..Emitter::new(puff(noise))
    }
}

/// A soft glow in the air around `position`.
pub fn halo(position: Vec3, radius: f32) -> Emitter {
    let glow = paint::texture(32, |uv| {
        Vec3::ONE.extend(smoothstep(0.5, 0.0, uv.distance(Vec2::splat(0.5))).powi(3))
    });
    let keys = [(0xFF903000, radius), (0xFF903024, radius), (0xFF903000, radius)];
    Emitter {
        position,
        flags: EmitterFlags::UNLIT,
        over_life: life_curve(0.5, keys),
        rate: Track::constant(4.0),
        ..Emitter::new(glow)
    }
}

/// Smoke that swells, and drifts off on the wind.
pub fn smoke(noise: &GradientNoise, position: Vec3) -> Emitter {
    Emitter {
        position,
        flags: EmitterFlags::SORTED | EmitterFlags::RANDOM_SPIN,
        blend: BlendMode::Alpha,
        over_life: life_curve(0.15, [(0x40383000, 0.3), (0x68646070, 0.55), (0xB0B0B400, 1.7)]),
        spin: 0.5,
        rate: Track::constant(8.0),
        life: Track::constant(5.0),
        speed: Track::constant(1.5),
        variation: Track::constant(0.2),
        vertical_range: Track::constant(0.15),
        horizontal_range: Track::constant(PI),
        drag: 0.1,
        wind: vec3(0.05, -0.16, 0.0),
        wind_time: 5.0,
        ..Emitter::new(puff(noise))
    }
}

/// Sparks that streak upwards.
pub fn sparks(noise: &GradientNoise, position: Vec3) -> Emitter {
    Emitter {
        position,
        flags: EmitterFlags::UNLIT,
        quads: ParticleQuads::Tail,
        over_life: life_curve(0.6, [(0xFFE090FF, 0.03), (0xFF9830FF, 0.025), (0xFF401000, 0.015)]),
        tail_time: 0.07,
        rate: Track::constant(7.0),
        life: Track::constant(1.4),
        speed: Track::constant(2.8),
        variation: Track::constant(0.4),
        vertical_range: Track::constant(0.35),
        horizontal_range: Track::constant(PI),
        drag: 0.6,
        ..Emitter::new(puff(noise))
    }
}

/// A warm light that wavers around a strength of `base` + 1.
pub fn light(position: Vec3, base: f32) -> ModelLight {
    let keys =
        [(0, 1.0), (130, 0.88), (240, 1.06), (410, 0.93), (520, 1.1), (700, 0.9), (830, 1.0)];
    let flicker = Track::linear(keys.map(|(time, strength)| (time, base + strength)));
    ModelLight {
        position,
        color: Track::constant(vec3(1.4, 0.87, 0.4)),
        intensity: Track { global_length: Some(830), ..flicker },
        ..ModelLight::default()
    }
}
