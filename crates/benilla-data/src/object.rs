//! A placed doodad or WMO, as the things that it adds to a scene.

use std::sync::Arc;

use benilla_math::{
    light::PointLight,
    model::{Directional, Receiver},
};
use benilla_scene::low_level::Scene;
use benilla_scene::{
    Appearance, Bounds, Building, BuildingId, BuildingStyle, InBuilding, Instance, InstanceId,
    InstanceLight, LightId, LiquidKind, Model,
};
use glam::{Affine3A, Vec2, Vec3};

use crate::{
    Assets, Result,
    assets::{Furniture, Wmo},
    convert::{
        building::BuildingLight,
        placement::{Placement, PlacementKind},
    },
    formats::span::RunningLimit,
    limits,
};

/// This many lights of a room, shining on one doodad, take about as much memory as a doodad.
const LAMPS_PER_OBJECT: usize = 16;
/// A placed building keeps a box for each group. This many take about as much memory as a doodad.
const GROUPS_PER_OBJECT: usize = 16;

/// One thing to add to a scene.
#[derive(Clone, Debug)]
pub(crate) enum ObjectPart {
    Building(Building, Affine3A),
    /// A light of the last building before it.
    Light(PointLight),
    Doodad(Instance),
    /// A doodad of the last building before it, with the groups that list it.
    Furniture(Instance, Arc<[usize]>),
}

/// The handle of a part that is in a scene.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PartHandle {
    Building(BuildingId),
    Light(LightId),
    Doodad(InstanceId),
}

type SceneResult<T> = Result<T, benilla_scene::Error>;

/// Counts what one tile or one building places, against [`limits::OBJECTS`].
pub(crate) struct ObjectLimit<'a> {
    /// The file that an error names.
    origin: &'a str,
    total: RunningLimit,
}

impl<'a> ObjectLimit<'a> {
    pub fn new(origin: &'a str) -> Self {
        Self { origin, total: RunningLimit::new("objects", limits::OBJECTS) }
    }

    fn spend(&self, count: usize) -> Result<()> {
        self.total.spend(self.origin, count)
    }
}

/// Loads what a placement names.
pub(crate) fn parts(
    assets: &Assets,
    placement: &Placement,
    limit: &ObjectLimit,
) -> Result<Vec<ObjectPart>> {
    let Placement { kind, name, transform, doodad_set, .. } = placement;
    let model = match kind {
        PlacementKind::Doodad => assets.model(name),
        PlacementKind::Wmo => match assets.find_wmo(name) {
            Some(wmo) => return wmo_parts(assets, &wmo, *transform, *doodad_set, limit),
            None => assets.stand_in(name),
        },
    };
    limit.spend(doodad_cost(&model, 0))?;
    Ok(vec![ObjectPart::Doodad(doodad(model, *transform))])
}

/// A placed building, its lights, and its doodads of set 0 and of `doodad_set`.
///
/// They are counted against `limit` before any of them is made.
pub(crate) fn wmo_parts(
    assets: &Assets,
    wmo: &Wmo,
    transform: Affine3A,
    doodad_set: usize,
    limit: &ObjectLimit,
) -> Result<Vec<ObjectPart>> {
    let lights = wmo.lights.iter().filter(|light| light.is_point);
    let furniture = assets.furniture(wmo, doodad_set);
    let models: Vec<_> = furniture.iter().map(|piece| assets.model(&piece.doodad.name)).collect();
    let mut cost = building_cost(&wmo.building) + lights.clone().count();
    for (piece, model) in furniture.iter().zip(&models) {
        // With fewer lights than this in its room, a doodad's lamps round down to no cost.
        let is_large = piece.room.as_ref().is_some_and(|room| room.len() >= LAMPS_PER_OBJECT);
        let lamp_count = if is_large { lamps(piece, transform).count() } else { 0 };
        cost += doodad_cost(model, lamp_count);
    }
    limit.spend(cost)?;

    let mut parts = vec![ObjectPart::Building(wmo.building.clone(), transform)];
    for light in lights {
        let position = transform.transform_point3(light.position);
        parts.push(ObjectPart::Light(PointLight::new(position, light.color)));
    }
    for (piece, model) in furniture.into_iter().zip(models) {
        let mut instance = doodad(model, transform * piece.doodad.transform);
        if piece.room.is_some() {
            instance.light = InstanceLight::Indoors {
                color: piece.doodad.color,
                receiver: Receiver::Doodad,
                daylight: 0,
                lamps: lamps(piece, transform).collect(),
            };
        }
        parts.push(ObjectPart::Furniture(instance, piece.groups.clone()));
    }
    Ok(parts)
}

/// The lights of its room that reach a doodad, in a building that `transform` places.
fn lamps(piece: &Furniture, transform: Affine3A) -> impl Iterator<Item = Directional> {
    let position = Vec3::from((transform * piece.doodad.transform).translation);
    let lamp = move |light: &BuildingLight| {
        let [start, end] = light.attenuation;
        let light_position = transform.transform_point3(light.position);
        Directional::from_room_light(position, light_position, light.color, start, end)
    };
    let room = piece.room.as_deref().unwrap_or_default();
    room.iter().map(lamp).filter(|lamp| lamp.color != Vec3::ZERO)
}

/// How many objects a doodad counts for: itself, its model's lights, and the lamps on it.
fn doodad_cost(model: &Model, lamp_count: usize) -> usize {
    1 + model.desc().lights.len() + lamp_count / LAMPS_PER_OBJECT
}

/// How many objects a building counts for, without its lights and doodads.
fn building_cost(building: &Building) -> usize {
    1 + building.desc().groups.len() / GROUPS_PER_OBJECT
}

fn doodad(model: Model, transform: Affine3A) -> Instance {
    Instance {
        fades: true,
        appearance: Appearance::base(&model),
        ..Instance::new(model, transform)
    }
}

/// Whether a doodad in a scene is the one that was placed, in sun or in shadow.
fn is_same_but_for_shadow(placed: Instance, now: &Instance) -> bool {
    let sun = InstanceLight::Outdoors(Receiver::Doodad.intensity(false));
    let shadow = InstanceLight::Outdoors(Receiver::Doodad.intensity(true));
    let is_sunlight = |light: &InstanceLight| *light == sun || *light == shadow;
    let same_light =
        now.light == placed.light || (is_sunlight(&now.light) && is_sunlight(&placed.light));
    same_light && *now == Instance { light: now.light.clone(), ..placed }
}

impl ObjectPart {
    /// The part's instance, if it is a doodad of either kind.
    fn instance(&self) -> Option<&Instance> {
        match self {
            Self::Doodad(doodad) | Self::Furniture(doodad, _) => Some(doodad),
            Self::Building(..) | Self::Light(_) => None,
        }
    }

    /// The groups that the part stands in, once its building is in a scene as `building`.
    fn in_building(&self, building: Option<BuildingId>) -> Option<InBuilding> {
        let Self::Furniture(_, groups) = self else { return None };
        Some(InBuilding { building: building?, groups: groups.clone() })
    }

    /// The point of the ground's shadow map that decides an outdoor doodad's light.
    pub fn shadow_point(&self) -> Option<Vec2> {
        let doodad = self.instance()?;
        matches!(doodad.light, InstanceLight::Outdoors(_)).then(|| doodad.position().truncate())
    }

    fn sunlight(&self, scene: &Scene) -> Option<InstanceLight> {
        let shadowed = scene.is_shadowed(self.shadow_point()?);
        Some(InstanceLight::Outdoors(Receiver::Doodad.intensity(shadowed)))
    }

    /// How many point lights the part brings into a scene.
    pub fn light_count(&self) -> usize {
        match self {
            Self::Building(..) => 0,
            Self::Light(_) => 1,
            Self::Doodad(doodad) | Self::Furniture(doodad, _) => doodad.model.desc().lights.len(),
        }
    }

    /// The liquid of each pool in a building.
    pub fn liquids(&self) -> impl Iterator<Item = LiquidKind> {
        let groups = match self {
            Self::Building(building, _) => &building.desc().groups[..],
            Self::Light(_) | Self::Doodad(_) | Self::Furniture(..) => &[],
        };
        groups.iter().filter_map(|group| Some(group.pool.as_ref()?.liquid.kind))
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Building(building, transform) => building.bounds().transformed(transform),
            Self::Light(_) => Bounds::EMPTY,
            Self::Doodad(doodad) | Self::Furniture(doodad, _) => {
                doodad.appearance.bounds_of(&doodad.model).transformed(&doodad.transform)
            }
        }
    }

    /// Adds the part to a scene. `building` is the handle of the last building before it.
    pub fn add(&self, scene: &mut Scene, building: Option<BuildingId>) -> SceneResult<PartHandle> {
        match self {
            Self::Building(building, transform) => {
                scene.add_building(building.clone(), *transform).map(PartHandle::Building)
            }
            Self::Light(light) => {
                let added = match building.filter(|&id| scene.building(id).is_ok()) {
                    Some(building) => scene.add_building_light(building, *light),
                    None => scene.add_light(*light),
                };
                added.map(PartHandle::Light)
            }
            Self::Doodad(doodad) | Self::Furniture(doodad, _) => {
                let mut doodad =
                    Instance { in_building: self.in_building(building), ..doodad.clone() };
                doodad.light = self.sunlight(scene).unwrap_or(doodad.light);
                scene.add_instance(doodad).map(PartHandle::Doodad)
            }
        }
    }

    /// Whether the host has changed or removed what was added for this part, with that `building`.
    pub fn is_edited(
        &self,
        scene: &Scene,
        added: PartHandle,
        building: Option<BuildingId>,
    ) -> bool {
        let is_as_added = match (self, added) {
            (Self::Building(building, transform), PartHandle::Building(id)) => {
                scene.building(id) == Ok((building, *transform))
                    && scene.building_style(id) == Ok(BuildingStyle::default())
            }
            (Self::Light(light), PartHandle::Light(id)) => scene.light(id) == Ok(light),
            (Self::Doodad(doodad) | Self::Furniture(doodad, _), PartHandle::Doodad(id)) => {
                let placed = Instance { in_building: self.in_building(building), ..doodad.clone() };
                scene.instance(id).is_ok_and(|now| is_same_but_for_shadow(placed, now))
            }
            _ => false,
        };
        !is_as_added
    }

    /// Lights an outdoor doodad again, by the ground's shadow map as it is now.
    pub fn relight(&self, scene: &mut Scene, added: PartHandle) {
        if let (PartHandle::Doodad(id), Some(light)) = (added, self.sunlight(scene))
            && scene.instance(id).is_ok_and(|doodad| doodad.light != light)
        {
            // The edit cannot fail: the doodad is there, and the light is valid.
            _ = scene.edit_instance(id, |doodad| doodad.light = light);
        }
    }
}

impl PartHandle {
    /// Takes the part out of the scene, unless the host has removed it already.
    pub fn remove(self, scene: &mut Scene) {
        match self {
            Self::Building(id) => _ = scene.remove_building(id),
            Self::Light(id) => _ = scene.remove_light(id),
            Self::Doodad(id) => _ = scene.remove_instance(id),
        }
    }
}
