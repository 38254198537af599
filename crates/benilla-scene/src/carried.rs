//! What moves with a building: its doodads and its lights.

use glam::{Affine3A, DAffine3, Vec3};

use crate::instance::{Instance, InstanceLight};

/// A part of a scene's object that depends on where the object's building stands.
pub(crate) trait Movable: Clone + PartialEq {
    /// The value after `motion`, which takes the world to the world.
    fn moved(&self, motion: DAffine3) -> Self;
}

/// The position of a light.
impl Movable for Vec3 {
    fn moved(&self, motion: DAffine3) -> Self {
        motion.transform_point3(self.as_dvec3()).as_vec3()
    }
}

/// Where a doodad stands, and its light, whose lamps shine from directions in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DoodadPlace {
    pub transform: Affine3A,
    pub light: InstanceLight,
}

impl DoodadPlace {
    pub fn of(instance: &Instance) -> Self {
        Self { transform: instance.transform, light: instance.light.clone() }
    }
}

impl Movable for DoodadPlace {
    fn moved(&self, motion: DAffine3) -> Self {
        let mut light = self.light.clone();
        if let InstanceLight::Indoors { lamps, .. } = &mut light {
            for lamp in std::sync::Arc::make_mut(lamps) {
                let turned = motion.transform_vector3(lamp.direction.as_dvec3());
                lamp.direction = turned.normalize_or_zero().as_vec3();
            }
        }
        Self { transform: (motion * self.transform.as_daffine3()).as_affine3a(), light }
    }
}

/// A value that a building has moved.
///
/// An `f32` position rounds by up to 0.001 yard, and a drag is hundreds of moves. So each move starts
/// again from the value as the host gave it, and moving back restores that exactly.
#[derive(Clone, Debug)]
pub(crate) struct Carried<T> {
    /// The value as the host gave it.
    original: T,
    /// The building's transform at that time.
    original_building: Affine3A,
    /// The value after the last move.
    pub current: T,
}

impl<T: Movable> Carried<T> {
    /// Takes `value` along as its building goes `from` one transform `to` another. `last` is the
    /// result of the move before, which no longer counts if the host has since changed the value.
    pub fn follow(last: Option<&Self>, value: T, from: Affine3A, to: Affine3A) -> Self {
        let (original, original_building) = match last {
            Some(last) if last.current == value => (last.original.clone(), last.original_building),
            _ => (value, from),
        };
        let current = if to == original_building {
            original.clone()
        } else {
            original.moved(to.as_daffine3() * original_building.as_daffine3().inverse())
        };
        Self { original, original_building, current }
    }
}
