//! The ladder and its keys.

use benilla_math::model::BlendMode;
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

fn batch_key(rung: Rung, yards: f32, id: u32, place: BatchPlace) -> SortKey {
    SortKey::of_instance(rung, KeyDepth::new(yards), id, Place::Batch(place))
}

#[test]
fn the_exact_key_keeps_batches_that_the_float_key_swallows() {
    let float = |index| float_key(Rung::FarSide, -50.0, Offset::batch(index));
    let exact =
        |index| batch_key(Rung::FarSide, 50.0, 0, BatchPlace { index, ..Default::default() });
    assert_eq!(float(0), float(1));
    assert!(exact(0) < exact(1));
}

#[test]
fn a_twin_follows_the_colour_of_every_farther_model() {
    let key = |yards, id, writes_color| {
        batch_key(Rung::World, yards, id, BatchPlace { writes_color, ..Default::default() })
    };
    let keys = [key(12.0, 1, false), key(12.0, 1, true), key(10.0, 0, false), key(10.0, 0, true)];
    assert!(keys.is_sorted_by(|a, b| a < b));
    assert!(key(10.0, 0, true) < key(10.0, 1, false));
    let near_twin = float_key(Rung::World, -10.0, Offset::TWIN);
    assert!(near_twin < float_key(Rung::World, -12.0, Offset::NONE));
}

#[test]
fn batches_precede_effects_and_effects_precede_weather() {
    let owned = |place| SortKey::of_instance(Rung::World, KeyDepth::new(30.0), 7, place);
    let rain = SortKey::new(Rung::World, -900.0, Offset::NONE, 0);
    let keys = [
        batch_key(Rung::World, 10.0, 9, BatchPlace::default()),
        SortKey::new(Rung::World, -31.0, Offset::effect(20.0), 9),
        owned(Place::Ribbon(0)),
        owned(Place::Ribbon(1)),
        owned(Place::Emitter(0)),
        SortKey::new(Rung::World, -29.0, Offset::NONE, 0),
        SortKey { kind: DrawKind::Weather, ..rain },
    ];
    assert!(keys.is_sorted_by(|a, b| a < b));
}

#[test]
fn each_rule_for_batches_outweighs_all_that_follow_it() {
    let rules: [fn(&mut BatchPlace); 15] = [
        |place| place.writes_color = true,
        |place| place.priority_plane = 1,
        |place| place.skinned = true,
        |place| place.lit = true,
        |place| place.fogged = true,
        |place| place.mappings[0] = StageMapping::Animated,
        |place| place.mappings[1] = StageMapping::Sphere,
        |place| place.center_depth = Some(KeyDepth::new(3000.0)),
        |place| place.attachment = 1,
        |place| place.layer = 1,
        |place| place.first_bone_lookup = 1,
        |place| place.material_flags = 1,
        |place| place.blend = BlendMode::Key,
        |place| place.texture = 1,
        |place| place.index = 1,
    ];
    let mut late_by_lesser_rules = BatchPlace::default();
    for make_later in rules.iter().rev() {
        let mut late = BatchPlace::default();
        make_later(&mut late);
        assert!(late_by_lesser_rules < late, "{late:?}");
        make_later(&mut late_by_lesser_rules);
    }
}

#[test]
fn a_depth_is_clamped_and_the_farther_sorts_first() {
    assert!(KeyDepth::new(2999.0) < KeyDepth::new(2998.99));
    assert_eq!(KeyDepth::new(f32::INFINITY), KeyDepth::new(3000.0));
    assert_eq!([-5.0, f32::NAN].map(KeyDepth::new), [KeyDepth::new(0.0); 2]);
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
        if a.0 < b.0 {
            prop_assert!(key < SortKey::new(b.0, b.1, b.2, ids[1]));
            prop_assert!(float_key(a.0, a.1, a.2) < float_key(b.0, b.1, b.2));
        }
    }

    #[test]
    fn both_keys_agree_beyond_their_rounding((rung, z, offset) in draw_order(), b in draw_order()) {
        // Among models the offsets belong to the float key alone.
        let [offset, other] = if rung.sorts_by_depth() { [Offset::NONE; 2] } else { [offset, b.2] };
        let first = float_key(rung, z, offset);
        let second = float_key(rung, b.1, other);
        if second - first > 2.0 * f32::EPSILON * first.abs() + 1.0 / KEY_STEPS as f32 {
            prop_assert!(SortKey::new(rung, z, offset, 1) < SortKey::new(rung, b.1, other, 0));
        }
    }

    #[test]
    fn a_float_effect_follows_its_owners_farthest_batch(
        z in -2000.0f32..-50.0,
        reach in 0.0f32..30.0,
    ) {
        let batch = float_key(Rung::World, z + reach.floor(), Offset::batch(u32::MAX));
        prop_assert!(batch < float_key(Rung::World, z, Offset::effect(reach)));
    }
}
