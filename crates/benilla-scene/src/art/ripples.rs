//! Generated textures for ripples and wakes. They are dark, since they are added to the water.

use benilla_math::color::{sat, to_byte};
use benilla_math::ripple::RippleShape;
use glam::Vec2;

use crate::art::square::square;
use crate::texture::Texture;

/// Generates the stand-in for a ripple's texture: two rings, of which a wake has only the front.
pub fn ripple(shape: RippleShape) -> Texture {
    square(|position| {
        let alpha = match shape {
            RippleShape::Ring => crests(position),
            RippleShape::Wake => crests(position) * sat(0.35 - position.y) * 0.7,
        };
        [84, 92, 96, to_byte(alpha)]
    })
}

fn crests(position: Vec2) -> f32 {
    let crest = |radius: f32| sat(1.0 - 8.0 * (position.length() - radius).abs());
    crest(0.82) + 0.5 * crest(0.52)
}
