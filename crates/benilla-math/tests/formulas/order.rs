//! The ladder and its keys.

use benilla_math::order::*;
use benilla_math::strategies::*;
use proptest::prelude::*;

#[test]
fn offsets_match_their_definitions() {
    let near = |offset: Offset, wanted: f32| {
        assert!((offset.to_f32() - wanted).abs() < 2e-5, "{offset:?}")
    };
    near(Offset::TWIN, -8.0);
    near(Offset::batch(7), 0.007);
    near(Offset::batch(u32::MAX), 0.9);
    near(Offset::skybox_batch(16), 0.25);
    near(Offset::skybox_batch(u32::MAX), 0.9);
    for (reach, wanted) in [(-3.0, 1.0), (f32::NAN, 1.0), (0.9, 1.0), (4.2, 5.0), (1e30, 32.0)] {
        near(Offset::effect(reach), wanted);
    }
    near(Offset::TWIN + Offset::TWIN, -8.0);
    near(Offset::effect(40.0) + Offset::effect(40.0), 32.9);
}

#[test]
fn the_exact_key_keeps_batches_that_the_float_key_swallows() {
    let [first, second] = [0, 1].map(Offset::batch);
    assert_eq!(float_key(Rung::FarSide, -50.0, first), float_key(Rung::FarSide, -50.0, second));
    assert!(
        SortKey::new(Rung::FarSide, -50.0, first, 9)
            < SortKey::new(Rung::FarSide, -50.0, second, 0)
    );
}

#[test]
fn sky_and_water_ignore_depth() {
    let water = [
        (Offset::OCEAN, -1.0),
        (Offset::RIVER, -500.0),
        (Offset::WMO_LIQUID, -900.0),
        (Offset::FOAM, -3000.0),
    ];
    assert!(water.map(|(offset, z)| SortKey::new(Rung::Water, z, offset, 0)).is_sorted());
    assert_eq!(float_key(Rung::Clouds, -2000.0, Offset::NONE), -600_000.0);
    assert_eq!(float_key(Rung::World, f32::NAN, Offset::NONE), 0.0);
}

#[test]
fn the_far_side_flips_with_the_eye() {
    let rung =
        |height, submerged| Rung::of_translucent(WaterSide::of(height, 1.0, Some(0.0)), submerged);
    assert_eq!(
        [-1.5, -0.3, 1.5].map(|e| rung(e, false)),
        [Rung::FarSide, Rung::World, Rung::World]
    );
    assert_eq!(
        [-1.5, -0.3, 1.5].map(|e| rung(e, true)),
        [Rung::World, Rung::FarSide, Rung::FarSide]
    );
    assert_eq!(WaterSide::of(-100.0, 1.0, None), WaterSide::Above);
}

#[test]
fn raster_bias_pulls_less_than_twenty_centimetres_at_thirty_yards() {
    assert_eq!(RasterBias::GROUND_EFFECT.depth_scale(), 1.0 + 1.0 / 1024.0);
    assert_eq!(RasterBias::BLOB_SHADOW.depth_scale(), 1.0 + 1.0 / 256.0);
    assert!(30.0 - 30.0 / RasterBias::BLOB_SHADOW.depth_scale() < 0.2);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_draw_leaves_its_rung(a in draw_order(), b in draw_order(), ids in any::<[u32; 2]>()) {
        let key = SortKey::new(a.0, a.1, a.2, ids[0]);
        prop_assert_eq!((key.rung(), key.id()), (a.0, ids[0]));
        if a.0 < b.0 {
            prop_assert!(key < SortKey::new(b.0, b.1, b.2, ids[1]));
            prop_assert!(float_key(a.0, a.1, a.2) < float_key(b.0, b.1, b.2));
        }
    }

    #[test]
    fn both_keys_agree_beyond_their_rounding((rung, z, offset) in draw_order(), b in draw_order()) {
        let (first, second) = (float_key(rung, z, offset), float_key(rung, b.1, b.2));
        if second - first > 2.0 * f32::EPSILON * first.abs() + 1.0 / KEY_STEPS as f32 {
            prop_assert!(SortKey::new(rung, z, offset, 1) < SortKey::new(rung, b.1, b.2, 0));
        }
    }

    #[test]
    fn an_effect_follows_its_owners_farthest_batch(z in -2000.0f32..-50.0, reach in 0.0f32..30.0) {
        let batch = SortKey::new(Rung::World, z + reach.floor(), Offset::batch(u32::MAX), 1);
        prop_assert!(batch < SortKey::new(Rung::World, z, Offset::effect(reach), 0));
    }
}
