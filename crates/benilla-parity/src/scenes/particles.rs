//! The laws of particles. Most of them show one particle, half a second after a burst.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Affine3A, Quat, Vec3, vec3};
use benilla::math::fog::Fog;
use benilla::math::light::PointLight;
use benilla::math::model::BlendMode;
use benilla::math::particle::{
    Atlas, CellRange, EmitterFlags, LifeCurve, LifeKey, ParticleQuads, Twinkle,
};
use benilla::{
    Camera, Emitter, EmitterShape, Instance, Material, Model, ModelDesc, Scene, Texture, Track,
};

use super::Harness;
use super::Sampling::{Magnified, Mipped};
use super::liquids::{CLEAR_WATER, CLEAR_WATER_ALPHA, lake};
use super::props::*;

const WHITE: [u8; 4] = [255; 4];
const GROUND: [u8; 4] = [40, 80, 120, 0];

fn steady_look(color: [u8; 4], size: f32) -> LifeCurve {
    LifeCurve { keys: [LifeKey { color, size }; 3], ..LifeCurve::default() }
}

/// An emitter of one unlit particle that stays where it is, and reaches 3 yards from there.
fn one_particle(texture: Texture, color: [u8; 4]) -> Emitter {
    Emitter {
        flags: EmitterFlags::BURST | EmitterFlags::UNLIT,
        blend: BlendMode::Alpha,
        rate: Track::constant(1.0),
        over_life: steady_look(color, 3.0),
        ..Emitter::new(texture)
    }
}

fn emitting(emitter: Emitter) -> ModelDesc {
    ModelDesc { emitters: vec![emitter], ..ModelDesc::default() }
}

fn after_half_a_second(mut scene: Scene) -> Scene {
    scene.set_time(Duration::from_millis(500));
    scene
}

pub fn quads(harness: &mut Harness) -> Result<()> {
    let head = one_particle(quartered_texture()?, WHITE);
    let in_cells = |head_cell, tail_cell| {
        let range = |cell| [CellRange { from: cell, to: cell }; 2];
        let over_life = LifeCurve {
            head_cells: range(head_cell),
            tail_cells: range(tail_cell),
            ..head.over_life
        };
        Emitter { atlas: Atlas::new(2, 2), over_life, ..head.clone() }
    };
    // By then it has gone 3 yards, and its tail reaches 6 yards back.
    let flying = |quads, emitter: Emitter| Emitter {
        quads,
        speed: Track::constant(6.0),
        tail_time: 1.0,
        over_life: LifeCurve { keys: steady_look(WHITE, 1.0).keys, ..emitter.over_life },
        ..emitter
    };
    let flat = Emitter { flags: head.flags | EmitterFlags::FLAT, ..head.clone() };
    let upright = Affine3A::IDENTITY;
    let northward = Affine3A::from_rotation_y(FRAC_PI_2);
    let emitters = [
        (head.clone(), upright),
        (Emitter { spin: PI, ..head.clone() }, upright),
        (in_cells(1, 0), upright),
        (in_cells(6, 0), upright),
        (flying(ParticleQuads::Tail, head.clone()), northward),
        (flying(ParticleQuads::HeadAndTail, in_cells(1, 3)), northward),
        (flat, Affine3A::from_scale(vec3(1.0, 0.5, 1.0))),
    ];
    let mut scene = scene_of(ground(GROUND))?;
    for (n, (emitter, turn)) in emitters.into_iter().enumerate() {
        let transform = Affine3A::from_translation(slot(n)) * turn;
        scene.add_instance(Instance::new(Model::new(emitting(emitter))?, transform))?;
    }
    let at = |n, north, west| slot(n) + vec3(north, west, 0.0);
    let [top_left, top_right, bottom_left, bottom_right] = QUARTERS.map(rgb);
    harness
        .compare(&after_half_a_second(scene), &overhead(WHITE_LIGHT), Magnified)?
        .expect("a head is upright", at(0, 2.5, 2.5), top_left)
        .expect("its size is half its side", at(0, 0.5, -3.4), rgb(GROUND))
        .expect("it spins anticlockwise", at(1, 1.5, 1.5), top_right)
        .expect("cells go along a row", at(2, -1.5, 1.5), top_right)
        .expect("and wrap after the last row", at(3, 1.5, -1.5), bottom_left)
        .expect("a tail begins at u = 0", at(4, 2.0, -0.5), top_left)
        .expect("and ends at u = 1", at(4, -2.5, 0.5), bottom_right)
        .expect("it has no head", at(4, 3.6, 0.0), rgb(GROUND))
        .expect("a head can have a tail", at(5, 3.6, 0.0), top_right)
        .expect("which covers it, with a cell of its own", at(5, 2.5, 0.0), bottom_right)
        .expect("a flat head has the emitter's quarter turn", at(6, -2.0, -1.0), top_left)
        .expect("and its scale", at(6, 1.0, 2.0), rgb(GROUND));
    Ok(())
}

pub fn shading(harness: &mut Harness) -> Result<()> {
    let texture = Texture::solid([200, 150, 100, 204]);
    let tinted = one_particle(texture, [255, 204, 153, 153]);
    let source = vec3(200.0, 120.0, 60.0);
    let alpha = 0.48;
    let mut scene = scene_of(ground(GROUND))?;
    for (n, blend) in BlendMode::ALL.into_iter().enumerate() {
        scene.add_instance(place(emitting(Emitter { blend, ..tinted.clone() }), slot(n))?)?;
    }
    let solid = Emitter { blend: BlendMode::Opaque, ..tinted };
    let unfogged = Emitter { flags: solid.flags | EmitterFlags::UNFOGGED, ..solid.clone() };
    scene.add_instance(place(emitting(unfogged), slot(7))?)?;
    let lit = Emitter { flags: EmitterFlags::BURST, ..solid };
    scene.add_instance(place(emitting(lit), slot(8))?)?;
    let mut scene = after_half_a_second(scene);

    let below = rgb(GROUND);
    let mut view = overhead(WHITE_LIGHT);
    harness
        .compare(&scene, &view, Magnified)?
        .within(2.0)
        .expect("an opaque particle is its texel times its colour", slot(0), source)
        .expect("a key is tested on the product of the alphas", slot(1), below)
        .expect("alpha", slot(2), below.lerp(source, alpha))
        .expect("add", slot(3), below + source)
        .expect("alpha add", slot(4), below + source * alpha)
        .expect("multiply", slot(5), below * source / 255.0)
        .expect("multiply twice", slot(6), below * source * 2.0 / 255.0);

    // The particles are half fogged, and the ground a little more.
    let fog = vec3(0.0, 0.4, 0.8);
    view.overrides.fog = Some(Fog { color: fog, start: 0.0, end: 40.0 });
    let fogged_ground = below.lerp(fog * 255.0, 21.0 / 40.0);
    harness
        .compare(&scene, &view, Magnified)?
        .within(2.0)
        .expect("a particle fogs to the scene", slot(0), source.lerp(fog * 255.0, 0.5))
        .expect("an additive one to black", slot(3), fogged_ground + source * 0.5)
        .expect("and an unfogged one not at all", slot(7), source);

    // The lamp is 5 yards from each corner.
    scene.add_light(PointLight::new(slot(8) + Vec3::Z * 7_f32.sqrt(), Vec3::X))?;
    let lamp = Vec3::X * (7_f32.sqrt() / 5.0) / (0.7 * 5.0 + 0.03 * 25.0);
    let light = LOW_SUN.ambient + LOW_SUN.diffuse * 0.5 + lamp;
    harness
        .compare(&scene, &overhead(LOW_SUN), Magnified)?
        .expect("a particle is lit as level ground is", slot(8), source * light)
        .expect("unless it is unlit", slot(0), source);
    Ok(())
}

pub fn order(harness: &mut Harness) -> Result<()> {
    let puff = |color| one_particle(Texture::solid(WHITE), color);
    let red = [250, 0, 0, 153];
    let green = [0, 250, 0, 153];
    let mut scene = scene_of(ground([0; 4]))?;
    let pane = card(3.0, Texture::solid(red), translucent(BlendMode::Alpha));
    let below_pane = Emitter { position: Vec3::NEG_Z * 0.5, ..puff(green) };
    scene
        .add_instance(place(ModelDesc { emitters: vec![below_pane.clone()], ..pane }, slot(5))?)?;
    let emitters = vec![puff(red), below_pane];
    scene.add_instance(place(ModelDesc { emitters, ..ModelDesc::default() }, slot(6))?)?;
    let child_model = Some(Model::new(emitting(puff(green)))?);
    scene.add_instance(place(emitting(Emitter { child_model, ..puff(red) }), slot(1))?)?;
    let tile = card(1.0, Texture::solid([200, 200, 200, 255]), Material::default());
    let particle_model = Some(Model::new(tile)?);
    scene.add_instance(place(emitting(Emitter { particle_model, ..puff(green) }), slot(2))?)?;
    let mut view = overhead(WHITE_LIGHT);
    harness
        .compare(&after_half_a_second(scene), &view, Magnified)?
        .within(2.0)
        .expect("particles follow their model's batches", slot(5), [60.0, 150.0, 0.0])
        .expect("emitters go in file order", slot(6), [60.0, 150.0, 0.0])
        .expect("children follow their parent", slot(1), [60.0, 150.0, 0.0])
        .expect("a model is scaled, tinted and faded", slot(2) + Vec3::X * 2.5, [0.0, 117.6, 0.0]);

    let mut scene = lake(&mut view)?;
    let solid =
        || ModelDesc { sphere: Some((Vec3::ZERO, 1.0)), ..emitting(puff([250, 0, 0, 255])) };
    let above = spot(0.0, -4.0, 11.0);
    scene.add_instance(place(solid(), slot(5))?)?;
    scene.add_instance(place(solid(), above)?)?;
    let red = vec3(250.0, 0.0, 0.0);
    harness
        .compare(&after_half_a_second(scene), &view, Magnified)?
        .within(2.0)
        .expect(
            "water covers an emitter under it",
            slot(5),
            red.lerp(CLEAR_WATER, CLEAR_WATER_ALPHA),
        )
        .expect("and not one above it", above, red);
    Ok(())
}

/// Many particles of every kind, which have no law but that the backends agree.
pub fn fountains(harness: &mut Harness) -> Result<()> {
    let key = |color, size| LifeKey { color, size };
    let keys =
        [key([255, 60, 0, 255], 0.2), key([40, 255, 90, 200], 0.5), key([0, 90, 255, 0], 0.3)];
    let cells = [CellRange { from: 0, to: 3 }, CellRange { from: 3, to: 0 }];
    let plane = Emitter {
        flags: EmitterFlags::SORTED | EmitterFlags::RANDOM_SPIN,
        blend: BlendMode::Alpha,
        atlas: Atlas::new(2, 2),
        over_life: LifeCurve { keys, head_cells: cells, ..LifeCurve::default() },
        twinkle: Twinkle { speed: 9.0, fraction: 0.9, scales: [0.8, 1.5] },
        spin: 2.0,
        tail_time: 0.2,
        rate: Track::constant(25.0),
        life: Track::constant(1.5),
        speed: Track::constant(7.0),
        vertical_range: Track::constant(0.4),
        horizontal_range: Track::constant(PI),
        width: Track::constant(1.0),
        gravity: Track::constant(8.0),
        ..Emitter::new(waves(16, 3))
    };
    let arch = [vec3(-2.0, 0.0, 0.0), vec3(-2.0, 0.0, 3.0), vec3(2.0, 0.0, 3.0), Vec3::X * 2.0];
    let sparks =
        Emitter { rate: Track::constant(1.0), life: Track::constant(0.3), ..plane.clone() };
    let emitters = [
        Emitter { child_model: Some(Model::new(emitting(sparks))?), ..plane.clone() },
        Emitter { shape: EmitterShape::Sphere, quads: ParticleQuads::Tail, ..plane.clone() },
        Emitter {
            shape: EmitterShape::Spline(arch.into()),
            blend: BlendMode::AlphaAdd,
            ..plane.clone()
        },
        Emitter {
            particle_model: Some(Model::new(ball(Texture::solid(WHITE), Material::default()))?),
            tumble: [Vec3::ZERO, Vec3::ONE],
            ..plane
        },
    ];
    let scene = |order: [usize; 4]| -> Result<Scene> {
        let mut scene = scene_of(ground(GROUND))?;
        for n in order {
            let turn = Quat::from_rotation_z(n as f32);
            let transform =
                Affine3A::from_rotation_translation(turn, slot(4 + n).lerp(slot(6), 0.5));
            scene.add_instance(Instance::new(
                Model::new(emitting(emitters[n].clone()))?,
                transform,
            ))?;
        }
        Ok(scene)
    };
    let camera = Camera::look_at(spot(-11.0, 0.0, 6.0), spot(0.0, 0.0, 3.0));
    let view = plain(camera, SIZE, LOW_SUN);
    let first = harness.compare(&scene([0, 1, 2, 3])?, &view, Mipped)?.drawn.clone();
    harness
        .compare(&scene([3, 1, 0, 2])?, &view, Mipped)?
        .same_as("the order of loading changes no particle", &first);
    Ok(())
}
