//! Glow, death and the sRGB decode.

use benilla_math::color::{from_byte, srgb_decode, to_byte};
use benilla_math::glam::{UVec3, Vec3, Vec4, uvec2, uvec4};
use benilla_math::glow::fixed::{self, GlowParams, ONE, POSITION_BITS, Tap};
use benilla_math::glow::*;
use benilla_math::strategies::*;
use proptest::prelude::*;

use crate::{assert_near, bytes};

#[test]
fn combines_match_their_examples() {
    let warm = [200u8, 100, 50];
    let cool = [100u8, 150, 200];
    let examples = [
        ([128; 3], [128; 3], 0, false, [169.574; 3]),
        (warm, cool, 0, false, [225.375, 157.093, 151.499]),
        (warm, cool, 84, false, [192.434, 173.564, 200.911]),
        (warm, cool, 84, true, [249.574, 255.0, 255.0]),
        ([64; 3], [64; 3], 0, true, [146.411, 200.221, 217.877]),
        ([255; 3], [255; 3], 0, true, [255.0; 3]),
    ];
    for (screen, blur, haze, dead, wanted) in examples {
        let [s, b] = [screen, blur].map(|color| bytes(color.map(f32::from)));
        let real = if dead {
            death(s, b, DEFAULT_WEIGHT)
        } else {
            glow(s, b, DEFAULT_WEIGHT, from_byte(haze))
        };
        assert_near(real * 255.0, wanted, 1e-3);
        let [s, b] = [screen, blur].map(|[r, g, b]| fixed::byte_channels([r, g, b, 7]));
        let whole = GlowParams::new(uvec2(1, 1), 165, haze, dead).combine(s, b.truncate());
        assert_near(whole.truncate().as_vec3(), wanted, 0.51);
        assert_eq!(whole.w, 7);
    }
}

#[test]
fn the_blur_is_a_quarter_and_at_least_eight() {
    assert_eq!(blur_size(uvec2(1923, 35)), uvec2(480, 8));
    assert_eq!(blur_size(uvec2(1, 36)), uvec2(8, 9));
}

#[test]
fn the_gauss_taps_come_to_the_kernel() {
    let mut kernel = [0.0; 7];
    for (offset, weight) in GAUSS_TAPS {
        kernel[(offset + 2.5) as usize] += weight * 8.0;
        kernel[(offset + 3.5) as usize] += weight * 8.0;
    }
    assert_eq!(kernel, GAUSS_KERNEL.map(|weight| weight as f32));
    for (at, weight) in GAUSS_KERNEL.into_iter().enumerate() {
        let impulse = std::array::from_fn(|i| UVec3::splat(if i == at { 16 } else { 0 }));
        assert_eq!(fixed::gauss4(impulse).x, weight);
    }
}

#[test]
fn float_texels_are_clamped_and_nan_is_zero() {
    assert_eq!(
        fixed::channels(Vec4::new(8.0, f32::NAN, -1.0, f32::INFINITY)),
        uvec4(ONE, 0, 0, ONE)
    );
}

#[test]
fn every_byte_survives_no_glow_and_an_srgb_target() {
    let encode =
        |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    let off = GlowParams::new(uvec2(1, 1), 0, 0, false);
    for byte in 0..=255 {
        assert_eq!(to_byte(encode(srgb_decode(from_byte(byte)))), byte);
        let channels = fixed::channels(Vec4::splat(from_byte(byte)));
        assert_eq!(channels, fixed::byte_channels([byte; 4]));
        assert_eq!(off.combine(channels, UVec3::splat(ONE)).to_array(), [u32::from(byte); 4]);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_integer_combine_rounds_the_real_one(
        screen in glow_channels(),
        blur in glow_channels(),
        weight in byte(),
        haze in byte(),
        dead in any::<bool>(),
    ) {
        let [s, b] = [screen, blur].map(|channels| channels.as_vec3() / ONE as f32);
        let real = if dead {
            death(s, b, from_byte(weight))
        } else {
            glow(s, b, from_byte(weight), from_byte(haze))
        };
        let whole =
            GlowParams::new(uvec2(1, 1), weight, haze, dead).combine(screen.extend(0), blur);
        assert_near(whole.truncate().as_vec3(), real * 255.0, 0.6);
    }

    #[test]
    fn taps_lie_at_pixel_centres_at_every_size(params in glow_params(), along in share()) {
        let place = |tap: Tap| {
            f64::from(tap.first) + f64::from(tap.fraction) / f64::from(1 << POSITION_BITS)
        };
        let index = |side: u32| ((side - 1) as f32 * along) as u32;
        let real = |from: u32, to: u32| {
            (f64::from(index(from)) + 0.5) * f64::from(to) / f64::from(from) - 0.5
        };
        let frame = params.frame.x;
        let blur = params.blur.x;
        let down = place(Tap::down(index(blur), params.down.x)) - real(blur, frame);
        prop_assert!((down - f64::from(BOX_TAPS[0])).abs() < 2.5e-4);
        prop_assert!(
            (place(Tap::up(index(frame), params.up.x)) - real(frame, blur)).abs() < 2.5e-4
        );
    }

    #[test]
    fn a_multiple_of_four_reads_whole_texels(blur in integer(8..=8192), along in share()) {
        let params = GlowParams::new(uvec2(4 * blur, 32), 0, 0, false);
        let index = ((blur - 1) as f32 * along) as u32;
        prop_assert!(params.is_aligned());
        prop_assert_eq!(
            Tap::down(index, params.down.x),
            Tap { first: 4 * index as i32, fraction: 0 }
        );
    }

    #[test]
    fn a_flat_image_blurs_to_itself(flat in glow_channels(), fraction in 0..1u32 << POSITION_BITS) {
        let results = [
            fixed::box4([flat; 4], fraction),
            fixed::gauss4([flat; 7]),
            fixed::lerp(flat, flat, fraction),
        ];
        prop_assert_eq!(results, [fixed::unpack(fixed::pack(flat)); 3]);
        prop_assert_eq!(results[0], flat);
    }

    #[test]
    fn glow_without_haze_only_brightens(screen in color(), blur in color(), weight in share()) {
        let out = glow(screen, blur, weight, 0.0);
        prop_assert!(out.cmpge(screen).all() && out.cmple(Vec3::ONE).all());
    }
}
