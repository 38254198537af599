//! A placed doodad or WMO, as the things that it adds to a scene.

use std::sync::Arc;

use benilla_math::{
    light::PointLight,
    model::{Directional, Receiver},
};
use benilla_scene::low_level::Scene;
use benilla_scene::{
    Bounds, Building, BuildingId, Instance, InstanceId, InstanceLight, LightId, LiquidKind, Model,
};
use glam::{Affine3A, Vec2, Vec3};

use crate::{
    Assets,
    assets::{Furniture, Wmo},
    formats::{
        placement::{Kind, Placement},
        wmo::Light,
    },
};

/// So many of a room's lights on a doodad take the memory of one more doodad.
const LAMPS_PER_OBJECT: usize = 16;
/// A placed building keeps a box for each group. So many of them take the memory of one doodad.
const GROUPS_PER_OBJECT: usize = 16;

/// One thing to add to a scene.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Building(Building, Affine3A),
    Light(PointLight),
    Doodad(Instance),
}

/// A part that is in a scene.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Added {
    Building(BuildingId),
    Light(LightId),
    Doodad(InstanceId),
}

type SceneResult<T> = Result<T, benilla_scene::Error>;

/// Loads what a placement names.
pub(crate) fn parts(assets: &Assets, placement: &Placement) -> Vec<Part> {
    let Placement { kind, name, transform, set, .. } = placement;
    let model = match kind {
        Kind::Doodad => assets.model(name),
        Kind::Wmo => match assets.find_wmo(name) {
            Some(wmo) => return wmo_parts(assets, &wmo, *transform, *set),
            None => assets.stand_in(name),
        },
    };
    vec![Part::Doodad(doodad(model, *transform))]
}

pub(crate) fn wmo_parts(assets: &Assets, wmo: &Wmo, transform: Affine3A, set: usize) -> Vec<Part> {
    let place = |light: &Light| transform.transform_point3(light.position);
    let lights = wmo.lights.iter().filter(|light| light.is_point);
    let lights = lights.map(|light| Part::Light(PointLight::new(place(light), light.color)));
    let furnish = |Furniture { doodad: piece, room }: &Furniture| {
        let mut instance = doodad(assets.model(&piece.name), transform * piece.transform);
        if let Some(room) = room {
            let lamp = |light: &Light| {
                let [start, end] = light.attenuation;
                Directional::from_room_light(
                    instance.position(),
                    place(light),
                    light.color,
                    start,
                    end,
                )
            };
            let lamps: Arc<_> =
                room.iter().map(lamp).filter(|lamp| lamp.color != Vec3::ZERO).collect();
            let (color, receiver) = (piece.color, Receiver::Doodad);
            instance.light = InstanceLight::Indoors { color, receiver, daylight: 0, lamps };
        }
        Part::Doodad(instance)
    };
    let building = Part::Building(wmo.building.clone(), transform);
    [building]
        .into_iter()
        .chain(lights)
        .chain(assets.furniture(wmo, set).into_iter().map(furnish))
        .collect()
}

fn doodad(model: Model, transform: Affine3A) -> Instance {
    Instance { fades: true, ..Instance::new(model, transform) }
}

/// Whether a doodad in a scene is the one that was placed, in sun or in shadow.
fn is_same_but_for_shadow(placed: &Instance, now: &Instance) -> bool {
    let is_sunlight = |light: &InstanceLight| {
        [false, true]
            .map(|shadowed| InstanceLight::Outdoors(Receiver::Doodad.intensity(shadowed)))
            .contains(light)
    };
    let same_light =
        now.light == placed.light || (is_sunlight(&now.light) && is_sunlight(&placed.light));
    same_light && *now == Instance { light: now.light.clone(), ..placed.clone() }
}

impl Part {
    /// The point whose shadow bit decides its light, if one does.
    pub fn shadow_point(&self) -> Option<Vec2> {
        match self {
            Self::Doodad(doodad @ Instance { light: InstanceLight::Outdoors(_), .. }) => {
                Some(doodad.position().truncate())
            }
            _ => None,
        }
    }

    fn sunlight(&self, scene: &Scene) -> Option<InstanceLight> {
        let shadowed = scene.is_shadowed(self.shadow_point()?);
        Some(InstanceLight::Outdoors(Receiver::Doodad.intensity(shadowed)))
    }

    /// The point lights that it brings.
    pub fn lights(&self) -> usize {
        match self {
            Self::Building(..) => 0,
            Self::Light(_) => 1,
            Self::Doodad(doodad) => doodad.model.desc().lights.len(),
        }
    }

    /// What it counts for against a limit or a frame's share: itself, and the lights it carries.
    pub fn count(&self) -> usize {
        match self {
            Self::Doodad(Instance { light: InstanceLight::Indoors { lamps, .. }, .. }) => {
                1 + self.lights() + lamps.len() / LAMPS_PER_OBJECT
            }
            Self::Doodad(_) => 1 + self.lights(),
            Self::Building(building, _) => 1 + building.desc().groups.len() / GROUPS_PER_OBJECT,
            Self::Light(_) => 1,
        }
    }

    pub fn liquids(&self) -> impl Iterator<Item = LiquidKind> {
        let groups =
            if let Self::Building(building, _) = self { &building.desc().groups[..] } else { &[] };
        groups.iter().filter_map(|group| Some(group.pool.as_ref()?.liquid.kind))
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Building(building, transform) => building.bounds().transformed(transform),
            Self::Light(_) => Bounds::EMPTY,
            Self::Doodad(doodad) => doodad.model.bounds().transformed(&doodad.transform),
        }
    }

    pub fn add(&self, scene: &mut Scene) -> SceneResult<Added> {
        match self {
            Self::Building(building, at) => {
                scene.add_building(building.clone(), *at).map(Added::Building)
            }
            Self::Light(light) => scene.add_light(*light).map(Added::Light),
            Self::Doodad(doodad) => {
                let mut doodad = doodad.clone();
                doodad.light = self.sunlight(scene).unwrap_or(doodad.light);
                scene.add_instance(doodad).map(Added::Doodad)
            }
        }
    }

    /// Whether the host has changed or removed what was added for this part.
    pub fn is_edited(&self, scene: &Scene, added: Added) -> bool {
        let is_as_added = match (self, added) {
            (Self::Building(building, transform), Added::Building(id)) => {
                scene.building(id) == Ok((building, *transform))
            }
            (Self::Light(light), Added::Light(id)) => scene.light(id) == Ok(light),
            (Self::Doodad(doodad), Added::Doodad(id)) => {
                scene.instance(id).is_ok_and(|now| is_same_but_for_shadow(doodad, now))
            }
            _ => false,
        };
        !is_as_added
    }

    /// Reads its shadow bit again.
    pub fn relight(&self, scene: &mut Scene, added: Added) {
        if let (Added::Doodad(id), Some(light)) = (added, self.sunlight(scene))
            && scene.instance(id).is_ok_and(|doodad| doodad.light != light)
        {
            // It is there, and its light is sound.
            _ = scene.edit_instance(id, |doodad| doodad.light = light);
        }
    }
}

impl Added {
    /// Does nothing if the host has removed it already.
    pub fn remove(self, scene: &mut Scene) {
        match self {
            Self::Building(id) => _ = scene.remove_building(id),
            Self::Light(id) => _ = scene.remove_light(id),
            Self::Doodad(id) => _ = scene.remove_instance(id),
        }
    }
}
