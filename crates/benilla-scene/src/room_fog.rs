//! The fog inside a building.

use benilla_math::color::Rgb8;
use benilla_math::portal::fog_weight;
use glam::{FloatExt, Vec3};

use crate::limits;
use crate::placed_building::BuildingId;

/// A fog that applies while the eye is in a group, and within a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupFog {
    /// The sphere's centre, in model space.
    pub center: Vec3,
    /// The sphere's radius, which may be infinite.
    pub radius: f32,
    /// The fog's colour.
    pub color: Rgb8,
    /// The depth at which the fog hides everything.
    pub end: f32,
    /// The depth at which the fog starts, as a fraction of `end`.
    pub start_fraction: f32,
}

/// A fog that is mixed into its group's, more strongly as the eye comes nearer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlendedFog {
    /// The fog, and the sphere outside which it has no effect.
    pub fog: GroupFog,
    /// The distance from the sphere's centre within which the fog applies in full.
    pub inner_radius: f32,
}

/// The fog at the eye, blended from those of its group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoomFog {
    /// The building whose rooms take the fog. Everything else keeps the scene's.
    pub building: BuildingId,
    /// The fog's colour.
    pub color: Vec3,
    /// The depth at which the fog hides everything.
    pub end: f32,
    /// The depth at which the fog starts, as a fraction of `end`.
    pub start_fraction: f32,
}

impl GroupFog {
    pub(crate) fn is_sound(&self) -> bool {
        (self.end * self.start_fraction).is_finite()
    }

    fn holds(&self, eye: Vec3) -> bool {
        self.center.distance(eye) <= self.radius
    }
}

impl BlendedFog {
    pub(crate) fn is_sound(&self) -> bool {
        self.fog.is_sound() && self.inner_radius.is_finite() && self.fog.radius.is_finite()
    }
}

impl RoomFog {
    /// The fog for an eye, in model space, in a group with these `fogs` and `blended` fogs.
    pub(crate) fn blend(
        building: BuildingId,
        fogs: &[GroupFog],
        blended: &[BlendedFog],
        eye: Vec3,
    ) -> Option<Self> {
        let base = fogs.iter().rfind(|fog| fog.holds(eye))?;
        let GroupFog { color, end, start_fraction, .. } = *base;
        let mut mixed = Self { building, color: color.to_vec3(), end, start_fraction };

        let distance = |index: usize| blended[index].fog.center.distance(eye);
        let mut order: [usize; limits::BLENDED_FOGS] = std::array::from_fn(|index| index);
        let order = &mut order[..blended.len()];
        order.sort_unstable_by(|&a, &b| distance(b).total_cmp(&distance(a)).then(a.cmp(&b)));
        for &mut index in order {
            let BlendedFog { fog, inner_radius } = blended[index];
            if fog.holds(eye) {
                let weight = fog_weight(distance(index), inner_radius, fog.radius);
                mixed.color = mixed.color.lerp(fog.color.to_vec3(), weight);
                mixed.end = mixed.end.lerp(fog.end, weight);
                mixed.start_fraction = mixed.start_fraction.lerp(fog.start_fraction, weight);
            }
        }
        Some(mixed)
    }
}
