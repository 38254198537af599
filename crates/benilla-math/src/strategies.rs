//! Proptest strategies for the formulas' inputs, shared by this crate's tests and by GPU parity.
//!
//! Each spans what a frame can hold, and often lands on the values where a formula changes course.

use core::fmt::Debug;
use core::ops::RangeInclusive;

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};
use proptest::array::{uniform2, uniform3, uniform4, uniform6};
use proptest::prelude::*;

use crate::color::{Rgb8, from_byte};
use crate::decal::DecalBox;
use crate::fog::Fog;
use crate::glow::fixed::{self, GlowParams};
use crate::grid::{CHUNK_SIZE, HALF_EXTENT};
use crate::light::{self, HASH_CELL_SIZE, MIN_DISTANCE, PointLight, Sun};
use crate::model::{Directional, Rows};
use crate::order::{FARTHEST_VIEW_Z, Offset, Rung};
use crate::tint::Tint;
use crate::water::Ramp;

/// One of `values`. It shrinks towards the first.
pub fn one_of<T: Copy + Debug, const N: usize>(values: [T; N]) -> impl Strategy<Value = T> {
    (0..N).prop_map(move |i| values[i])
}

/// A float from `range`. One time in eight it is one of `edges` instead.
pub fn float<const N: usize>(
    range: RangeInclusive<f32>,
    edges: [f32; N],
) -> impl Strategy<Value = f32> {
    // Proptest's own floats take many times longer to make than its integers.
    const STEPS: u32 = 1 << 30;
    let start = f64::from(*range.start());
    let end = f64::from(*range.end());
    (0..=STEPS, 0..8 * N).prop_map(move |(step, edge)| {
        let within = start + (end - start) * f64::from(step) / f64::from(STEPS);
        edges.get(edge).copied().unwrap_or(within as f32)
    })
}

/// An integer from `range`, often one of its ends.
pub fn integer(range: RangeInclusive<u32>) -> impl Strategy<Value = u32> {
    let ends = [*range.start(), *range.end()];
    (range, 0..16usize).prop_map(move |(within, edge)| ends.get(edge).copied().unwrap_or(within))
}

/// A byte, often 0 or 255.
pub fn byte() -> impl Strategy<Value = u8> {
    integer(0..=255).prop_map(|byte| byte as u8)
}

/// From 0 to 1: a weight, an alpha or one channel.
pub fn share() -> impl Strategy<Value = f32> {
    float(0.0..=1.0, [0.0, 1.0, 0.5, 1.0 / 255.0])
}

/// Three gamma values from 0 to 1.
pub fn color() -> impl Strategy<Value = Vec3> {
    uniform3(share()).prop_map(Vec3::from)
}

/// A sum of light, which may pass 1.
pub fn light_sum() -> impl Strategy<Value = Vec3> {
    uniform3(float(0.0..=3.0, [0.0, 1.0, 1.6])).prop_map(Vec3::from)
}

/// A filtered texel.
pub fn texel() -> impl Strategy<Value = Vec4> {
    uniform4(share()).prop_map(Vec4::from)
}

/// A texel of a host's float image: a byte's value, any bits at all, or near the range of a frame.
pub fn float_texel() -> impl Strategy<Value = Vec4> {
    let edges = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 8.0];
    let channel = prop_oneof![
        float(-0.5..=1.5, edges),
        byte().prop_map(from_byte),
        any::<u32>().prop_map(f32::from_bits)
    ];
    uniform4(channel).prop_map(Vec4::from)
}

/// A byte colour.
pub fn rgb8() -> impl Strategy<Value = Rgb8> {
    uniform3(byte()).prop_map(Rgb8::from)
}

/// A tint, often none or black.
pub fn tint() -> impl Strategy<Value = Tint> {
    prop_oneof![1 => one_of([Tint::NONE, Tint::new(Rgb8::BLACK)]), 3 => rgb8().prop_map(Tint::new)]
}

/// A vector within `extent` of the origin on each axis.
pub fn vector(extent: f32) -> impl Strategy<Value = Vec3> {
    uniform3(float(-extent..=extent, [0.0])).prop_map(Vec3::from)
}

/// A unit vector, often along an axis.
pub fn direction() -> impl Strategy<Value = Vec3> {
    vector(1.0).prop_map(|vector| vector.normalize_or(Vec3::Z))
}

/// A model's normal: a unit vector, or sometimes zero.
pub fn model_normal() -> impl Strategy<Value = Vec3> {
    prop_oneof![1 => Just(Vec3::ZERO), 7 => direction()]
}

/// A horizontal world coordinate, often on the border of a chunk or of a hash cell.
pub fn coordinate() -> impl Strategy<Value = f32> {
    let edge = HALF_EXTENT as f32;
    prop_oneof![
        6 => float(-edge..=edge, [0.0, edge, -edge, -8949.95, -1e-3]),
        1 => (-512..=512).prop_map(|chunk| (f64::from(chunk) * CHUNK_SIZE) as f32),
        1 => (-850..=850).prop_map(|cell| cell as f32 * HASH_CELL_SIZE),
    ]
}

/// A height of the ground.
pub fn height() -> impl Strategy<Value = f32> {
    float(-600.0..=2000.0, [0.0])
}

/// A point anywhere on the map.
pub fn position() -> impl Strategy<Value = Vec3> {
    (coordinate(), coordinate(), height()).prop_map(Vec3::from)
}

/// The distance to a light, down to nothing.
pub fn distance() -> impl Strategy<Value = f32> {
    prop_oneof![
        float(0.0..=2.0, [0.0, MIN_DISTANCE, 1e-5]),
        float(0.0..=600.0, [1.0, 5.0, 10.0, 33.0])
    ]
}

/// A chunk's highest minus its lowest height.
pub fn height_range() -> impl Strategy<Value = f32> {
    float(0.0..=200.0, [0.0, 40.0, 1000.0])
}

/// A sun.
pub fn sun() -> impl Strategy<Value = Sun> {
    (direction(), color(), color(), color()).prop_map(|(direction, ambient, diffuse, specular)| {
        Sun { direction, ambient, diffuse, specular }
    })
}

/// A directional light on a model.
pub fn directional() -> impl Strategy<Value = Directional> {
    (direction(), light_sum()).prop_map(|(direction, color)| Directional { direction, color })
}

/// A vertex relative to the camera, and three lights around it, some of them right on it.
pub fn lit_vertex() -> impl Strategy<Value = (Vec3, [PointLight; 3])> {
    (vector(800.0), uniform3((direction(), distance(), light_sum()))).prop_map(
        |(vertex, lights)| {
            (
                vertex,
                lights.map(|(towards, distance, color)| {
                    PointLight::new(vertex + towards * distance, color)
                }),
            )
        },
    )
}

/// Where a chunk or a model stands, a chunk's reach, and a table of lights around it.
///
/// Half of these lie on a coarse lattice, which gives exact ties and lights exactly on a border.
pub fn light_table() -> impl Strategy<Value = (Vec3, f32, [PointLight; 6])> {
    let light = (vector(60.0), float(0.0..=100.0, [PointLight::DEFAULT_RANGE]));
    (position(), height_range(), uniform6(light), any::<bool>()).prop_map(
        |(anchor, range, lights, lattice)| {
            let snap = |vector: Vec3| if lattice { (vector / 16.0).round() * 16.0 } else { vector };
            let light = |(offset, range): (Vec3, f32)| PointLight {
                position: snap(anchor) + snap(offset),
                color: Vec3::ONE,
                range: snap(Vec3::splat(range)).x,
            };
            (snap(anchor), snap(Vec3::splat(light::reach(range))).x, lights.map(light))
        },
    )
}

/// A depth along the view axis.
pub fn depth() -> impl Strategy<Value = f32> {
    float(0.0..=1000.0, [0.0, 125.0, 500.0, 777.0])
}

/// Fog, at times a hard wall or starting behind the eye.
pub fn fog() -> impl Strategy<Value = Fog> {
    (color(), float(-0.5..=1.0, [1.0, 0.25, 1.5]), depth()).prop_map(|(color, start, end)| Fog {
        color,
        start: start * end,
        end,
    })
}

/// The rung, view z and offset of a draw. View z strays past both ends of its range.
pub fn draw_order() -> impl Strategy<Value = (Rung, f32, Offset)> {
    let offset = prop_oneof![
        one_of([Offset::NONE, Offset::TWIN, Offset::FOAM]),
        (0..2000u32).prop_map(Offset::batch),
        (0..100u32).prop_map(Offset::skybox_batch),
        float(-5.0..=50.0, [0.0, 31.0]).prop_map(Offset::effect),
    ];
    let view_z = prop_oneof![
        float(-3200.0..=50.0, [0.0, FARTHEST_VIEW_Z, -1e30]),
        float(-10.0..=0.0, [-5.0])
    ];
    (one_of(Rung::ALL), view_z, offset)
}

/// A bone's transform, which may shear and mirror.
pub fn rows() -> impl Strategy<Value = Rows> {
    uniform3(uniform4(float(-2.0..=2.0, [0.0, 1.0])).prop_map(Vec4::from))
        .prop_map(|[x, y, z]| Rows { x, y, z })
}

/// A depth ramp.
pub fn ramp() -> impl Strategy<Value = Ramp> {
    (uniform4(byte()), uniform4(byte()), any::<bool>()).prop_map(|(shallow, deep, ocean)| Ramp {
        shallow,
        deep,
        ocean,
    })
}

/// The box of a decal near the camera.
pub fn decal_box() -> impl Strategy<Value = DecalBox> {
    (vector(10.0), uniform3(float(0.2..=12.0, [1.0])), direction()).prop_map(
        |(center, half_size, turn)| DecalBox {
            center,
            half_size: half_size.into(),
            v_axis: turn.truncate().normalize_or(Vec2::X),
        },
    )
}

/// The size of a frame, from one pixel to the largest.
pub fn frame_size() -> impl Strategy<Value = UVec2> {
    uniform2(prop_oneof![integer(1..=40), integer(1..=fixed::MAX_SIDE)]).prop_map(UVec2::from)
}

/// The parameters of the glow passes.
pub fn glow_params() -> impl Strategy<Value = GlowParams> {
    (frame_size(), byte(), byte(), any::<bool>())
        .prop_map(|(size, weight, haze, death)| GlowParams::new(size, weight, haze, death))
}

/// Three channels between glow passes.
pub fn glow_channels() -> impl Strategy<Value = UVec3> {
    uniform3(integer(0..=fixed::ONE)).prop_map(UVec3::from)
}
