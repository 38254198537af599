//! The laws of decals, names and effects, and of the order of translucents.

use anyhow::Result;
use benilla::glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::decal::DecalBox;
use benilla::math::fog::Fog;
use benilla::math::grid::ChunkId;
use benilla::math::model::BlendMode;
use benilla::{
    Bounds, Camera, Chunk, Effect, GroundEffect, Group, Instance, InstanceId, Mark, Material,
    ModelDesc, Name, Quad, Scene, Sequence, Texture,
};

use super::buildings::{add_floor, build};
use super::liquids::{CLEAR_WATER, CLEAR_WATER_ALPHA, lake};
use super::props::*;
use super::{Harness, Sampling::Magnified, Sampling::Mipped};

const WHITE: [u8; 4] = [255; 4];

/// Adds a unit too small to see, whose Stand box reaches `half` yards around and twice that up.
fn add_unit(scene: &mut Scene, feet: Vec3, half: f32) -> Result<InstanceId> {
    let bounds = Bounds { min: vec3(-half, -half, 0.0), max: vec3(half, half, 2.0 * half) };
    let speck = card(1e-4, Texture::solid(WHITE), Material::default());
    let model = ModelDesc { sequences: vec![Sequence { bounds, ..Sequence::default() }], ..speck };
    Ok(scene.add_instance(place(model, feet - Vec3::Z * 0.01)?)?)
}

pub fn puffs(harness: &mut Harness) -> Result<()> {
    let view = overhead(WHITE_LIGHT);
    let stack = |count, color| -> Result<Scene> {
        let mut scene = scene_of(ground([20, 30, 40, 0]))?;
        let quads = vec![Quad::billboard(spot(0.0, 0.0, 1.0), 5.3, color); count];
        scene.add_mark(Effect::new(Texture::solid(WHITE), BlendMode::Add, quads))?;
        Ok(scene)
    };
    let one = harness.compare(&stack(1, WHITE)?, &view, Magnified)?.drawn.clone();
    harness
        .compare(&stack(400, [60, 40, 20, 255])?, &view, Magnified)?
        .expect("400 additive puffs saturate", spot(0.0, 0.0, 1.0), Vec3::splat(255.0))
        .same_as("and glow no more than one white one", &one);

    let mut foggy = view;
    foggy.overrides.fog = Some(Fog { color: Vec3::ZERO, start: 0.0, end: 40.0 });
    harness.compare(&stack(1, [200, 0, 0, 255])?, &foggy, Magnified)?.within(2.0).expect(
        "half-way through the fog a puff adds half its colour",
        spot(0.0, 0.0, 1.0),
        Vec3::X * 100.0 + vec3(20.0, 30.0, 40.0) * (19.0 / 40.0),
    );
    Ok(())
}

pub fn effect_order(harness: &mut Harness) -> Result<()> {
    // Each effect is a yard farther from the eye than the pane above it.
    let mut scene = scene_of(ground([0; 4]))?;
    for (n, owned, no_depth_write) in [(5, true, true), (6, false, true), (9, false, false)] {
        let material = Material { no_depth_write, ..translucent(BlendMode::Alpha) };
        let pane = card(3.0, Texture::solid([250, 0, 0, 153]), material);
        let pane = scene.add_instance(place(pane, slot(n) + Vec3::Z)?)?;
        let quads = vec![Quad::billboard(slot(n), 4.0, [0, 250, 0, 153])];
        let effect = Effect::new(Texture::solid(WHITE), BlendMode::Alpha, quads);
        scene.add_mark(Effect { owner: owned.then_some(pane), ..effect })?;
    }
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .within(2.0)
        .expect("an effect follows its owner", slot(5), [60.0, 150.0, 0.0])
        .expect("and every other model's batches", slot(6), [60.0, 150.0, 0.0])
        .expect("it is hidden where those wrote depth", slot(9), [150.0, 0.0, 0.0]);
    Ok(())
}

pub fn insertion_order(harness: &mut Harness) -> Result<()> {
    let scene = |order: [u8; 9]| -> Result<Scene> {
        let mut scene = scene_of(ground([90, 90, 90, 0]))?;
        for n in order {
            let color = [28 * n, 250 - 25 * n, 70 * (n % 4), 150];
            let step = f32::from(n);
            let at = spot(0.0, 0.0, 1.0 + 0.4 * step) + Vec2::from_angle(step).extend(0.0) * 3.0;
            let blend = BlendMode::ALL[2 + usize::from(n) % 5];
            if n % 3 == 0 {
                let quads = vec![Quad::billboard(at, 9.0, color)];
                scene.add_mark(Effect::new(Texture::solid(WHITE), blend, quads))?;
            } else {
                scene.add_instance(place(
                    card(4.5, Texture::solid(color), translucent(blend)),
                    at,
                )?)?;
            }
        }
        Ok(scene)
    };
    let view = overhead(WHITE_LIGHT);
    let first =
        harness.compare(&scene([0, 1, 2, 3, 4, 5, 6, 7, 8])?, &view, Magnified)?.drawn.clone();
    harness
        .compare(&scene([8, 3, 5, 0, 7, 1, 6, 4, 2])?, &view, Magnified)?
        .same_as("the order of adding changes no byte", &first);
    Ok(())
}

pub fn ring_and_shadow(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground([200, 100, 100, 0]))?;
    let mut storey = Group::default();
    add_floor(&mut storey, slot(7), 4.0, WHITE, Texture::solid([200, 100, 100, 255]));
    build(&mut scene, vec![storey], Affine3A::IDENTITY)?;
    scene.art.ring = Some(Texture::solid(WHITE));
    scene.art.shadow = Some(Texture::solid([0, 0, 0, 153]));
    // The shadow reaches 3 yards, and the ring √(½√72) = 2.06.
    let on_ground = slot(5).with_z(0.0);
    let on_floor = slot(7);
    for feet in [on_ground, on_floor] {
        let unit = add_unit(&mut scene, feet, 3.0)?;
        scene.add_mark(Mark::Ring(unit, Rgb8::new(0, 150, 0)))?;
        scene.add_mark(Mark::Shadow(unit))?;
    }
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .expect("a decal ends at its box", on_ground + Vec3::X * 3.3, [200.0, 100.0, 100.0])
        .within(2.0)
        .expect("the shadow multiplies the ground", on_ground + Vec3::X * 2.5, [80.0, 40.0, 40.0])
        .expect("the ring covers the shadow", on_ground + Vec3::X * 1.7, [80.0, 190.0, 40.0])
        .expect("on a building's floor too", on_floor + Vec3::X * 1.7, [80.0, 190.0, 40.0]);
    Ok(())
}

pub fn decal_depth(harness: &mut Harness) -> Result<()> {
    let feet = vec3(-9999.3, 10_001.7, 80.0);
    let normal = vec3(-0.5, -0.2, 1.0).normalize();
    let slope = |at: benilla::glam::DVec2| {
        let from_feet = (at - feet.truncate().as_dvec2()).as_vec2();
        feet.z - from_feet.dot(normal.truncate()) / normal.z
    };
    let mut scene = Scene::new();
    let middle = ChunkId::containing(feet.truncate().as_dvec2()).into_iter();
    let around =
        middle.flat_map(|id| (0..9).map(move |n| (id.column() + n % 3 - 1, id.row() + n / 3 - 1)));
    for id in around.filter_map(|(column, row)| ChunkId::new(column, row)) {
        let layers = ground([100, 100, 100, 0]).layers;
        scene.set_chunk(id, Chunk { layers, ..Chunk::from_surface(id, slope) })?;
    }
    let area = DecalBox::between(feet - vec3(9.0, 9.0, 20.0), feet + vec3(9.0, 9.0, 20.0));
    let texture = Texture::solid(WHITE);
    let color = [100, 0, 0, 255];
    scene.add_mark(GroundEffect { area, texture, color, blend: BlendMode::Add })?;
    scene.art.ring = Some(Texture::solid(WHITE));
    scene.art.shadow = Some(Texture::solid([0, 0, 0, 153]));
    let unit = add_unit(&mut scene, feet, 5.0)?;
    scene.add_mark(Mark::Shadow(unit))?;
    scene.add_mark(Mark::Ring(unit, Rgb8::new(0, 150, 0)))?;
    // A tile that floats 20 cm above the slope.
    let tile = feet + normal * 0.219;
    let transform =
        Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Z, normal), tile);
    let model = card(0.15, Texture::solid([0, 0, 250, 255]), Material::default());
    scene.add_instance(Instance { transform, ..place(model, tile)? })?;

    for (distance, fov) in [(1.0, 70.0), (8.0, 30.0), (30.0, 8.0)] {
        let camera = Camera::look_at(feet + vec3(-0.6, 0.3, 0.7).normalize() * distance, feet);
        harness
            .compare(&scene, &plain(camera.with_fov(fov), SIZE, WHITE_LIGHT), Magnified)?
            .expect("no decal bleeds through what is 20 cm in front", tile, [0.0, 0.0, 250.0])
            .within(2.0)
            .everywhere("no decal stipples on a slope at 10⁴ yards", |ray| {
                let from = |point| ray.at(ray.depth(point, normal)) - point;
                let in_ring = from(feet).length() < 2.2 && from(tile).length() > 0.25;
                in_ring.then_some(vec3(140.0, 190.0, 40.0))
            });
    }
    Ok(())
}

pub fn text(harness: &mut Harness) -> Result<()> {
    const LINE_YARDS: f32 = 9.0;
    let mut scene = Scene::new();
    let green = Rgb8::new(0, 250, 0);
    // Two lines of one upright stroke each.
    let bottom = spot(-9.0, 14.0, 1.0);
    scene.add_mark(Name { height: LINE_YARDS, ..Name::at(bottom, "I\nІ", green) })?;
    for (north, height) in [(2.0, 3.0), (-4.0, 2.0), (-8.0, 1.0)] {
        let name = Name::at(spot(north, -4.0, 1.0), "Großknecht\n<Штормград>", Rgb8::WHITE);
        scene.add_mark(Name { height, ..name })?;
    }
    let far_bottom = spot(-9.0, 9.0, 1.0);
    scene.add_mark(Name { height: LINE_YARDS, range: 20.0, ..Name::at(far_bottom, "I", green) })?;
    let lines_up = |from: Vec3, lines: f32| from + Vec3::X * lines * LINE_YARDS;
    let background = rgb(BACKGROUND);
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Mipped)?
        .expect("text has its name's colour", lines_up(bottom, 0.5), [0.0, 250.0, 0.0])
        .expect("also in Cyrillic, a line higher", lines_up(bottom, 1.5), [0.0, 250.0, 0.0])
        .expect("lines are clear between their letters", lines_up(bottom, 1.0), background)
        .expect("a name beyond its range is left out", lines_up(far_bottom, 0.5), background);
    Ok(())
}

pub fn names(harness: &mut Harness) -> Result<()> {
    let mut view = view_down(spot(0.0, 0.0, 30.0), WHITE_LIGHT);
    let mut scene = lake(&mut view)?;
    // All three are under the water, and two are under a wall as well.
    let [open, walled, floating] = [8.0, 0.0, -8.0].map(|west| spot(0.0, west, 5.0));
    for (at, floats) in [(open, false), (walled, false), (floating, true)] {
        let name = Name::at(at - Vec3::X, "", Rgb8::new(0, 250, 0));
        scene.add_mark(Name {
            image: Texture::solid(WHITE),
            height: 2.0,
            floating: floats,
            ..name
        })?;
    }
    let wall = card(6.0, Texture::solid([200, 0, 0, 255]), Material::default());
    scene.add_instance(place(wall, spot(0.0, -4.0, 12.0))?)?;
    harness
        .compare(&scene, &view, Magnified)?
        .expect("a name shows over water", open, [0.0, 250.0, 0.0])
        .expect("which is there beside it", open + Vec3::X * 2.0, CLEAR_WATER * CLEAR_WATER_ALPHA)
        .expect("but not through a wall", walled, [200.0, 0.0, 0.0])
        .expect("unless it is combat text", floating, [0.0, 250.0, 0.0]);
    Ok(())
}
