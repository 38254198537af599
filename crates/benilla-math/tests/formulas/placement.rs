//! From a transform back to what a file stores.

use benilla_math::glam::{Affine3A, Vec3, vec3};
use benilla_math::placement::{Origin, doodad_scale, stored_scale};
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_is_stored_for_a_transform_gives_it_back(
        position in prop::array::uniform3(0.0_f32..34_000.0),
        degrees in prop::array::uniform3(prop_oneof![-360.0_f32..360.0, Just(90.0_f32), Just(0.0_f32)]),
        scale in 1..=u16::MAX,
        origin in prop_oneof![Just(Origin::MapCorner), Just(Origin::World)],
    ) {
        let transform = origin.transform(position.into(), degrees.into(), doodad_scale(scale));
        let stored = origin.stored(&transform).unwrap();
        prop_assert!(stored.position.abs_diff_eq(position.into(), 0.004));
        prop_assert_eq!(stored_scale(stored.scale), scale);
        let again = origin.transform(stored.position, stored.degrees, stored.scale);
        prop_assert!(again.matrix3.abs_diff_eq(transform.matrix3, 1e-5 * stored.scale));
    }
}

#[test]
fn no_file_holds_a_stretch_a_mirror_or_a_point() {
    for scale in [vec3(1.0, 2.0, 1.0), vec3(1.0, -1.0, 1.0), Vec3::ZERO, Vec3::NAN] {
        assert_eq!(Origin::World.stored(&Affine3A::from_scale(scale)), None, "{scale}");
    }
}
