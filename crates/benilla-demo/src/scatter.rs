//! Where the plants and rocks stand.

use std::f32::consts::TAU;

use benilla_math::{model::Receiver, random::Rng};
use benilla_scene::Scene;
use benilla_scene::procedural::smoothstep;
use benilla_scene::{Error, Instance, InstanceLight};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use crate::{
    EYE,
    land::{COTTAGE, LAKE, Relief, path_distance},
    plants::{self, Plant},
    shadows::Caster,
    textures,
};

/// A plant at a place.
pub struct Prop {
    plant: Plant,
    transform: Affine3A,
}

impl Prop {
    pub fn shade(&self) -> impl Iterator<Item = Caster> {
        let scale = self.transform.z_axis.z;
        self.plant
            .shade
            .iter()
            .map(move |&(center, radius)| (self.transform.transform_point3(center), radius * scale))
    }
}

struct Sower<'a> {
    relief: &'a Relief<'a>,
    rng: Rng,
    props: Vec<Prop>,
}

impl Sower<'_> {
    fn put(&mut self, plant: &Plant, at: Vec2, scale: f32) {
        let turn = Quat::from_rotation_z(self.rng.range(0.0, TAU));
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            turn,
            self.relief.point(at),
        );
        self.props.push(Prop { plant: plant.clone(), transform });
    }

    /// Tries a spot in each cell of a square that reaches `reach` from the origin, keeping `room`
    /// yards from the path and the cottage.
    fn sow(
        &mut self,
        kinds: &[&Plant],
        [reach, cell, room]: [f32; 3],
        chance: impl Fn(Vec3) -> f32,
    ) {
        let cells = (2.0 * reach / cell) as u32;
        for index in 0..cells * cells {
            let jitter = vec2(self.rng.unit(), self.rng.unit());
            let at = (vec2((index / cells) as f32, (index % cells) as f32) + jitter) * cell - reach;
            if self.rng.unit() < chance(self.relief.point(at))
                && self.relief.steepness(at) < 0.2
                && path_distance(at).min(at.distance(COTTAGE) - 5.0) > room
            {
                let (kind, scale) =
                    (self.rng.bits() as usize % kinds.len(), self.rng.range(0.7, 1.3));
                self.put(kinds[kind], at, scale);
            }
        }
    }
}

pub fn props(relief: &Relief, rng: Rng) -> Result<Vec<Prop>, Error> {
    let (land, noise) = (relief.land, relief.land.noise);
    let wood = textures::wood(noise);
    let (green, gold) =
        (plants::leaves(noise, 0x284C24, 0x88B040)?, plants::leaves(noise, 0x8C4418, 0xF0B440)?);
    let (oak, elm) =
        (plants::oak(&wood, &green, rng.at(0))?, plants::oak(&wood, &green, rng.at(1))?);
    let (maple, bush) = (plants::oak(&wood, &gold, rng.at(2))?, plants::bush(&green, rng.at(3))?);
    let (pine, rock, grass) =
        (plants::pine(noise, &wood)?, plants::rock(noise)?, plants::tuft(noise, None)?);
    let (daisy, poppy) =
        (plants::tuft(noise, Some(0xF8F0D0))?, plants::tuft(noise, Some(0xE86040))?);

    let mut sower = Sower { relief, rng, props: Vec::new() };
    let dry = |at: Vec3| smoothstep(0.7, 1.6, at.z);
    // Nothing tall is left to chance between the default camera and the lake.
    let open = |at: Vec3| smoothstep(50.0, 60.0, at.truncate().distance(EYE + vec2(22.0, 8.0)));
    let woods = |at: Vec3| {
        dry(at) * open(at) * (0.04 + smoothstep(-0.1, 0.5, land.woodland(at.truncate())))
    };
    let upland = |at: Vec3| smoothstep(70.0, 190.0, at.truncate().distance(LAKE));
    sower.sow(&[&pine], [500.0, 13.0, 5.0], |at| {
        woods(at) * (0.15 + 0.7 * upland(at)) * smoothstep(120.0, 60.0, at.z)
    });
    sower.sow(&[&oak, &elm, &oak, &elm, &maple], [240.0, 13.0, 6.0], |at| {
        (woods(at) + 0.1 * dry(at) * open(at)) * (1.0 - upland(at))
    });
    sower.sow(&[&bush, &bush, &rock], [150.0, 9.0, 3.5], |at| 0.2 * dry(at));
    sower.sow(&[&rock], [150.0, 5.0, 3.5], |at| 0.25 * smoothstep(0.7, 0.0, (at.z - 0.1).abs()));
    let meadow = |at: Vec3| smoothstep(-0.4, 0.6, noise.fractal(at.truncate() / 5.0, 1));
    sower.sow(
        &[&grass, &grass, &grass, &grass, &grass, &grass, &daisy, &poppy],
        [42.0, 0.9, 2.0],
        |at| 0.7 * dry(at) * meadow(at),
    );
    for (plant, at, scale) in [
        (&maple, vec2(24.0, -13.0), 1.15),
        (&oak, vec2(12.0, -34.0), 1.35),
        (&pine, vec2(27.0, -27.0), 1.35),
        (&pine, vec2(33.0, -35.0), 1.1),
        (&elm, vec2(-12.0, 16.0), 1.2),
        (&bush, vec2(8.0, -24.5), 1.1),
        (&rock, vec2(-14.0, -5.2), 0.6),
    ] {
        sower.put(plant, at, scale);
    }
    Ok(sower.props)
}

/// Adds the props to a scene that has its terrain.
pub fn add(scene: &mut Scene, props: Vec<Prop>) -> Result<(), Error> {
    props.into_iter().try_for_each(|Prop { plant, transform }| {
        // Those that cast a shadow would always find themselves in it.
        let shadowed =
            plant.shade.is_empty() && scene.is_shadowed(transform.translation.truncate());
        let light = InstanceLight::Outdoors(Receiver::Doodad.intensity(shadowed));
        scene
            .add_instance(Instance {
                light,
                fades: plant.model.bounds().max.z < 4.0,
                ..Instance::new(plant.model, transform)
            })
            .map(drop)
    })
}
