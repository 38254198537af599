//! Values as the words that a probe reads and writes: fields in order, with no padding.

use std::any::Any;
use std::fmt::Debug;

use benilla_math::color::Rgb8;
use benilla_math::decal::DecalBox;
use benilla_math::fog::Fog;
use benilla_math::glow::fixed::{GlowParams, Tap};
use benilla_math::light::{PointLight, Sun};
use benilla_math::model::{BlendMode, Directional, Rows, StageOperation};
use benilla_math::order::{KeyDepth, Offset, Rung};
use benilla_math::tint::Tint;
use benilla_math::water::Ramp;
use benilla_math::wmo::{Gloss, Surface};
use glam::{UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// A value that a probe can take or give.
pub trait ProbeValue: Any + Debug + Send + Sync {
    /// Appends the value's words.
    fn put(&self, words: &mut Vec<u32>);

    /// The value as words.
    fn words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        self.put(&mut words);
        words
    }
}

impl ProbeValue for u32 {
    fn put(&self, words: &mut Vec<u32>) {
        words.push(*self);
    }
}

impl<T: ProbeValue, const N: usize> ProbeValue for [T; N] {
    fn put(&self, words: &mut Vec<u32>) {
        self.iter().for_each(|item| item.put(words));
    }
}

macro_rules! tuples {
    ($(($($type:ident $place:tt),*))*) => {$(
        impl<$($type: ProbeValue),*> ProbeValue for ($($type,)*) {
            fn put(&self, words: &mut Vec<u32>) {
                $(self.$place.put(words);)*
            }
        }
    )*};
}

tuples! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) }

macro_rules! as_parts {
    ($($($type:ty),*: |$value:ident| $parts:expr;)*) => {$($(
        impl ProbeValue for $type {
            fn put(&self, words: &mut Vec<u32>) {
                let $value = *self;
                $parts.put(words);
            }
        }
    )*)*};
}

as_parts! {
    f32: |v| v.to_bits();
    bool, u8, i32, BlendMode, StageOperation, Rung, Surface, Gloss: |v| v as u32;
    Vec2, Vec3, Vec4, UVec2, UVec3, UVec4, Rgb8: |v| v.to_array();
    Tint: |v| v.word();
    Offset, KeyDepth: |v| v.steps();
    Sun: |v| [v.direction, v.ambient, v.diffuse, v.specular];
    PointLight: |v| (v.position, v.color, v.range);
    Directional: |v| (v.direction, v.color);
    Fog: |v| (v.color, v.start, v.end);
    Rows: |v| [v.x, v.y, v.z];
    Ramp: |v| (u32::from_le_bytes(v.shallow), u32::from_le_bytes(v.deep), v.ocean);
    DecalBox: |v| (v.center, v.half_size, v.v_axis);
    Tap: |v| (v.first, v.fraction);
    GlowParams: |v| bytemuck::cast::<_, [u32; 12]>(v);
}
