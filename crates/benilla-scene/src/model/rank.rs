//! Ranks: hashes of contents that break ties in the draw order.
//!
//! A handle or an address would break a tie differently from one run to the next. A rank does not.

use std::hash::{Hash, Hasher};

use glam::Vec3;
use rustc_hash::FxHasher;

use crate::texture::Texture;

/// A hash of some points, which breaks ties in the draw order alike in every run.
pub fn rank(points: impl IntoIterator<Item = Vec3>) -> u32 {
    let mut hasher = FxHasher::default();
    for point in points {
        point.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    hasher.finish() as u32
}

/// The first texel of a texture's smallest mip level. It tells most textures apart at little cost.
pub(crate) fn sample_color(texture: &Texture) -> Vec3 {
    let texel = texture.rgba_rows(texture.level_count() - 1, 0..1);
    Vec3::new(texel[0].into(), texel[1].into(), texel[2].into())
}
