//! Where the plants and rocks stand.

use std::f32::consts::TAU;

use benilla_math::{model::Receiver, random::Rng};
use benilla_scene::procedural::smoothstep;
use benilla_scene::{Error, Instance, InstanceLight, Scene};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use crate::{
    land::{COTTAGE, EYE, Heightfield, LAKE, path_distance},
    plants::{self, PropModel},
    shadows::ShadowCaster,
    textures,
};

/// A plant or a rock at its place in the world.
pub struct Prop {
    kind: PropModel,
    transform: Affine3A,
}

impl Prop {
    pub fn shadow_casters(&self) -> impl Iterator<Item = ShadowCaster> {
        self.kind.casters.iter().map(|caster| caster.placed(&self.transform))
    }
}

/// Where a kind of prop may be scattered, in yards.
struct Spread {
    /// How far from the origin, on each axis.
    reach: f32,
    /// The side of the square cells, in each of which one random spot is tried.
    cell: f32,
    /// The least distance from the path and the cottage.
    clearance: f32,
}

/// Collects props at random places.
struct Scatterer<'a> {
    heightfield: &'a Heightfield<'a>,
    rng: Rng,
    props: Vec<Prop>,
}

impl Scatterer<'_> {
    fn put(&mut self, kind: &PropModel, at: Vec2, scale: f32) {
        let turn = Quat::from_rotation_z(self.rng.range(0.0, TAU));
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            turn,
            self.heightfield.point(at),
        );
        self.props.push(Prop { kind: kind.clone(), transform });
    }

    /// Puts one of `kinds` at each spot that is tried, with the probability that `chance` gives.
    fn scatter(&mut self, kinds: &[&PropModel], spread: Spread, chance: impl Fn(Vec3) -> f32) {
        let Spread { reach, cell, clearance } = spread;
        let cells = (2.0 * reach / cell) as u32;
        for index in 0..cells * cells {
            let jitter = vec2(self.rng.unit(), self.rng.unit());
            let at = (vec2((index / cells) as f32, (index % cells) as f32) + jitter) * cell - reach;
            if self.rng.unit() < chance(self.heightfield.point(at))
                && self.heightfield.steepness(at) < 0.2
                && path_distance(at).min(at.distance(COTTAGE) - 5.0) > clearance
            {
                let pick = (self.rng.bits() % kinds.len() as u64) as usize;
                let scale = self.rng.range(0.7, 1.3);
                self.put(kinds[pick], at, scale);
            }
        }
    }
}

pub fn props(heightfield: &Heightfield, rng: Rng) -> Result<Vec<Prop>, Error> {
    let land = heightfield.land;
    let noise = heightfield.land.noise;
    let wood = textures::wood(noise);
    let green = plants::leaves(noise, 0x284C24, 0x88B040)?;
    let gold = plants::leaves(noise, 0x8C4418, 0xF0B440)?;
    let oak = plants::oak(&wood, &green, rng.at(0))?;
    let elm = plants::oak(&wood, &green, rng.at(1))?;
    let maple = plants::oak(&wood, &gold, rng.at(2))?;
    let bush = plants::bush(&green, rng.at(3))?;
    let pine = plants::pine(noise, &wood)?;
    let rock = plants::rock(noise)?;

    let mut scatterer = Scatterer { heightfield, rng, props: Vec::new() };
    let dry = |at: Vec3| smoothstep(0.7, 1.6, at.z);
    // No tree is scattered between the default camera and the lake.
    let open = |at: Vec3| smoothstep(50.0, 60.0, at.truncate().distance(EYE + vec2(22.0, 8.0)));
    let woods = |at: Vec3| {
        dry(at) * open(at) * (0.04 + smoothstep(-0.1, 0.5, land.woodland(at.truncate())))
    };
    let upland = |at: Vec3| smoothstep(70.0, 190.0, at.truncate().distance(LAKE));
    let spread = Spread { reach: 500.0, cell: 13.0, clearance: 5.0 };
    scatterer.scatter(&[&pine], spread, |at| {
        woods(at) * (0.15 + 0.7 * upland(at)) * smoothstep(120.0, 60.0, at.z)
    });
    let spread = Spread { reach: 240.0, cell: 13.0, clearance: 6.0 };
    scatterer.scatter(&[&oak, &elm, &oak, &elm, &maple], spread, |at| {
        (woods(at) + 0.1 * dry(at) * open(at)) * (1.0 - upland(at))
    });
    let spread = Spread { reach: 150.0, cell: 9.0, clearance: 3.5 };
    scatterer.scatter(&[&bush, &bush, &rock], spread, |at| 0.2 * dry(at));
    let spread = Spread { reach: 150.0, cell: 5.0, clearance: 3.5 };
    scatterer.scatter(&[&rock], spread, |at| 0.25 * smoothstep(0.7, 0.0, (at.z - 0.1).abs()));
    for (kind, at, scale) in [
        (&maple, vec2(24.0, -13.0), 1.15),
        (&oak, vec2(12.0, -34.0), 1.35),
        (&pine, vec2(27.0, -27.0), 1.35),
        (&pine, vec2(33.0, -35.0), 1.1),
        (&elm, vec2(-12.0, 16.0), 1.2),
        (&bush, vec2(8.0, -24.5), 1.1),
        (&rock, vec2(-14.0, -5.2), 0.6),
    ] {
        scatterer.put(kind, at, scale);
    }
    Ok(scatterer.props)
}

/// Adds the props to a scene that has its terrain.
pub fn add(scene: &mut Scene, props: Vec<Prop>) -> Result<(), Error> {
    for Prop { kind, transform } in props {
        // The shadow map is ignored, since every prop stands in its own shadow.
        let light = InstanceLight::Outdoors(Receiver::Doodad.intensity(false));
        let fades = kind.model.bounds().max.z < 4.0;
        scene.add_instance(Instance { light, fades, ..Instance::new(kind.model, transform) })?;
    }
    Ok(())
}
