//! Models, their tint, and the order of draws.

use benilla_math::blend::{KEY_THRESHOLD, passes_alpha_test};
use benilla_math::color::{self, from_byte};
use benilla_math::model::{self, BlendMode, StageOperation};
use benilla_math::order::{self, KeyDepth};
use benilla_math::strategies::*;
use benilla_math::tint::{self as tints, Tint};
use glam::Vec3;
use proptest::array::uniform4;
use proptest::prelude::*;

use super::super::bounds::*;
use super::super::probe::call;
use super::common::{Probes, nudged};

const ROWS: &str = "fn rows() -> Rows { return Rows(v4(), v4(), v4()); }";

fn mode() -> impl Strategy<Value = BlendMode> {
    one_of(BlendMode::ALL)
}

pub fn all() -> Probes {
    vec![
        call("blend_alpha_test", "", "put_u(u32(blend_passes_alpha_test(f(), f())))", || {
            (
                prop_oneof![share(), byte().prop_map(from_byte)],
                one_of([0.0, 1.0, 134.0, KEY_THRESHOLD]),
            )
        })
        .near_border(|(alpha, threshold), side| {
            passes_alpha_test(nudged(alpha, alpha, side), threshold)
        }),
        call("tint_pack", "", "put_u(tint_pack(u3()))", rgb8).exact(Tint::new),
        call("tint_unpack", "", "put3(tint_unpack(u()))", tint).within(SHORT, Tint::to_vec3),
        call("tint_lit", "", "put3(tint_lit(tint_unpack(u()), v3(), v3()))", || {
            (tint(), light_sum(), color())
        })
        .within(SHORT, |(tint, light, emission)| tints::lit(tint.to_vec3(), light, emission)),
        call(
            "model_directional",
            "",
            "put3(model_directional(Directional(v3(), v3()), v3(), v3()))",
            || (directional(), model_normal(), direction()),
        )
        .within_scaled(
            SHORT,
            |(light, _, _)| light.color.max_element(),
            |(light, normal, axis)| light.light(normal, axis),
        ),
        call(
            "model_material_color",
            "",
            "put_u4(color_to_bytes(vec4(model_material_color(u(), v3()), 0.0)))",
            || (tint(), light_sum()),
        )
        .near_border(|(tint, track), side| {
            color::to_bytes(
                model::material_color(tint, track.map(|c| nudged(c, c, side))).extend(0.0),
            )
        }),
        call("model_alpha_threshold", "", "put(model_alpha_threshold(u(), f()))", || {
            (mode(), share())
        })
        .exact(|(mode, alpha)| mode.alpha_threshold(alpha)),
        call("model_fog_color", "", "put3(model_fog_color(u(), v3()))", || (mode(), color()))
            .exact(|(mode, scene)| mode.fog_color(scene)),
        call("model_base_color", "", "put4(model_base_color(u(), v3(), f()))", || {
            (mode(), color(), share())
        })
        .exact(|(mode, color, alpha)| mode.base_color(color, alpha)),
        call("model_stage_operation", "", "put_u(model_stage_operation(u()))", mode)
            .exact(BlendMode::stage_operation),
        call("model_apply_stage", "", "put4(model_apply_stage(u(), v4(), v4(), f()))", || {
            (one_of(StageOperation::ALL), texel(), texel(), share())
        })
        .within(SHORT, |(operation, color, texel, alpha)| operation.apply(color, texel, alpha)),
        call("model_shade", "", "put4(model_shade(u(), v4(), v3(), f()))", || {
            (mode(), texel(), color(), share())
        })
        .within(SHORT, |(mode, texel, color, alpha)| mode.shade(texel, color, alpha)),
        call("model_sphere_map", "", "put2(model_sphere_map(v3(), v3()))", || {
            (vector(800.0), model_normal())
        })
        .within(SHORT, |(position, normal)| model::sphere_map(position, normal)),
        call(
            "model_skin",
            ROWS,
            "put3(model_point(model_skin(u(), rows(), rows(), rows(), rows()), v3()))",
            || (uniform4(byte()).prop_map(u32::from_le_bytes), uniform4(rows()), vector(2.0)),
        )
        // The terms are up to 4 each, and may cancel.
        .within_scaled(
            LONG,
            |_| 4.0,
            |(weights, bones, point)| model::skin(weights.to_le_bytes(), |i| bones[i]).point(point),
        ),
        call("model_normal", ROWS, "put3(model_normal(rows(), v3()))", || (rows(), model_normal()))
            .within_scaled(
                SHORT,
                // Normalising magnifies the error of a normal that the bone has nearly flattened.
                |(rows, normal)| {
                    1.0 + 4.0 / (rows.point(normal) - rows.point(Vec3::ZERO)).length().max(STEP)
                },
                |(rows, normal)| rows.normal(normal),
            ),
        call("order_key_depth", "", "put_u(u32(order_key_depth(f())))", || {
            float(-50.0..=3200.0, [0.0, 3000.0, 1e30])
        })
        .exact(KeyDepth::new),
        call("order_float_key", "", "put(order_float_key(u(), f(), i32(u())))", draw_order)
            .within_scaled(
                SHORT,
                |(_, _, offset)| offset.to_f32().abs(),
                |(rung, view_z, offset)| order::float_key(rung, view_z, offset),
            ),
    ]
}
