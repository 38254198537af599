//! The laws of buildings' batches.

use anyhow::Result;
use benilla::glam::{Affine3A, Vec2, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::daylight::TimeOfDay;
use benilla::math::fog::Fog;
use benilla::math::light::{PointLight, Sun};
use benilla::math::wmo::{BlendMode, Surface};
use benilla::{
    Building, BuildingDesc, BuildingStyle, Camera, Group, GroupBatch, GroupVertex, Reflection,
    Scene, Size, Texture,
};

use super::props::*;
use super::{Harness, Sampling::Magnified};

/// Adds a level square of one vertex colour to a group, and returns its batch.
pub fn add_floor(
    group: &mut Group,
    center: Vec3,
    half: f32,
    color: [u8; 4],
    texture: Texture,
) -> &mut GroupBatch {
    let vertex = group.vertices.len() as u32;
    let index = group.indices.len() as u32;
    let corner =
        |(position, uv): (Vec3, Vec2)| GroupVertex { position, normal: Vec3::Z, uv, color };
    group.vertices.extend(corners(center, half).map(corner));
    group.indices.extend(SQUARE.map(|corner| vertex + corner));
    group.batches.push_mut(GroupBatch::new(index..index + 6, texture))
}

/// Places a building of these groups.
pub fn build(scene: &mut Scene, groups: Vec<Group>, transform: Affine3A) -> Result<()> {
    scene.add_building(Building::new(BuildingDesc { groups, skybox: None })?, transform)?;
    Ok(())
}

pub fn surfaces(harness: &mut Harness) -> Result<()> {
    let mut outside = Group::default();
    let mut room = Group { interior: true, ..Group::default() };
    let color = [100, 150, 200, 100];
    let texel = || Texture::solid([128, 128, 128, 0]);
    add_floor(&mut outside, slot(0), 3.0, color, texel());
    add_floor(&mut outside, slot(1), 3.0, color, texel()).surface = Surface::Unlit;
    add_floor(&mut outside, slot(2), 3.0, color, texel()).night_glow = Rgb8::new(51, 0, 255);
    for (n, surface) in [(4, Surface::Transition), (5, Surface::Baked), (6, Surface::Interior)] {
        add_floor(&mut room, slot(n), 3.0, color, texel()).surface = surface;
    }
    let window = add_floor(&mut room, slot(7), 3.0, color, texel());
    window.surface = Surface::Interior;
    window.window = true;
    let mut scene = Scene::new();
    build(&mut scene, vec![outside, room], Affine3A::IDENTITY)?;
    // A building takes no point lights, so this bright lamp changes none of the colours below.
    let over_the_middle = (slot(0) + slot(7)) / 2.0 + Vec3::Z * 10.0;
    scene.add_light(PointLight::new(over_the_middle, Vec3::splat(8.0)))?;

    let c = rgb(color) / 255.0;
    let a = 100.0 / 255.0;
    let light = vec3(0.7, 0.7, 0.65);
    let through_window = (LOW_SUN.ambient + LOW_SUN.diffuse) / 2.0 * 1.5 + 16.0 / 255.0;
    let view = benilla::View { time: TimeOfDay::from_fraction(0.0), ..overhead(LOW_SUN) };
    harness
        .compare(&scene, &view, Magnified)?
        .expect("an outer wall ignores its vertex colour", slot(0), 128.0 * light)
        .expect("an unlit one is its texel", slot(1), Vec3::splat(128.0))
        .expect("a window glows at night", slot(2), 128.0 * vec3(0.9, 0.7, 1.0))
        .expect("a transition mixes lit and baked", slot(4), 128.0 * c.lerp(c * light, a))
        .expect("a baked batch is brightened by its alpha", slot(5), [128.94, 193.4, 255.0])
        .expect("a room's other batches are lit", slot(6), 128.0 * c * light)
        .expect("a window evens the sun out", slot(7), 128.0 * c * through_window);
    Ok(())
}

pub fn fog(harness: &mut Harness) -> Result<()> {
    let color = [40, 200, 80, 255];
    let mut group = Group::default();
    for (n, unfogged) in [(0, false), (1, true), (2, false)] {
        add_floor(&mut group, slot(n), 3.0, [255; 4], Texture::solid(color)).unfogged = unfogged;
    }
    let mut scene = Scene::new();
    build(&mut scene, vec![group], Affine3A::IDENTITY)?;

    let camera = Camera::look_at(slot(1) + vec3(-1.0, 0.0, 30.0), slot(1));
    let mut view = plain(camera, SIZE, WHITE_LIGHT);
    view.overrides.fog = Some(Fog { color: Vec3::X, start: 1.0, end: 2.0 });
    harness
        .compare(&scene, &view, Magnified)?
        .expect("fog hides a batch", slot(0), [255.0, 0.0, 0.0])
        .expect("an unfogged one takes none", slot(1), rgb(color))
        .expect("the next one is fogged again", slot(2), [255.0, 0.0, 0.0]);
    Ok(())
}

pub fn tint(harness: &mut Harness) -> Result<()> {
    let color = [100, 150, 200, 0];
    let texel = || Texture::solid([200, 200, 200, 0]);
    let mut outside = Group::default();
    let mut room = Group { interior: true, ..Group::default() };
    add_floor(&mut outside, slot(0), 3.0, color, texel());
    add_floor(&mut outside, slot(1), 3.0, color, texel()).surface = Surface::Unlit;
    add_floor(&mut room, slot(2), 3.0, color, texel()).surface = Surface::Baked;
    add_floor(&mut room, slot(3), 3.0, color, texel()).surface = Surface::Transition;
    let building = Building::new(BuildingDesc { groups: vec![outside, room], skybox: None })?;

    // Each row of slots is one placement: plain, tinted, and tinted with the highlight.
    let tint = Rgb8::new(255, 102, 51).into();
    let styles = [
        BuildingStyle::default(),
        BuildingStyle { tint, highlighted: false },
        BuildingStyle { tint, highlighted: true },
    ];
    let mut scene = Scene::new();
    for (row, style) in styles.into_iter().enumerate() {
        let id = scene.add_building(building.clone(), Affine3A::IDENTITY)?;
        scene.move_building(id, Affine3A::from_translation(slot(4 * row) - slot(0)))?;
        scene.set_building_style(id, style)?;
    }

    let view = benilla::View { highlight: Rgb8::new(51, 51, 102), ..overhead(LOW_SUN) };
    let comparison = harness.compare(&scene, &view, Magnified)?;
    let baked = rgb(color) / 255.0;
    for (column, light) in [vec3(0.7, 0.7, 0.65), Vec3::ONE, baked, baked].into_iter().enumerate() {
        let tinted = light * vec3(1.0, 0.4, 0.2);
        let highlighted = (tinted + vec3(0.2, 0.2, 0.4)).min(Vec3::ONE);
        comparison
            .expect("a style belongs to one placement", slot(column), 200.0 * light)
            .expect("a tint multiplies any surface's light", slot(4 + column), 200.0 * tinted)
            .expect("the highlight is added after it", slot(8 + column), 200.0 * highlighted);
    }
    Ok(())
}

pub fn blend_modes(harness: &mut Harness) -> Result<()> {
    // Each batch lies in the plane of the one before it, and so tests that the later wins.
    let mut group = Group::default();
    let key = |alpha| (BlendMode::Key, alpha);
    let modes =
        BlendMode::ALL.map(|mode| if mode == BlendMode::Key { key(224) } else { (mode, 102) });
    for (n, (blend, alpha)) in modes.into_iter().chain([key(223)]).enumerate() {
        add_floor(&mut group, slot(n), 3.0, [255; 4], Texture::solid([60, 120, 180, 255]));
        add_floor(&mut group, slot(n), 3.0, [255; 4], Texture::solid([150, 100, 50, alpha]))
            .blend = blend;
    }
    let mut scene = Scene::new();
    build(&mut scene, vec![group], Affine3A::IDENTITY)?;
    let t = vec3(150.0, 100.0, 50.0);
    let behind = vec3(60.0, 120.0, 180.0);
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .expect("the later of two coplanar batches wins", slot(0), t)
        .expect("a key keeps 224", slot(1), t)
        .expect("a key drops 223", slot(7), behind)
        .within(2.0)
        .expect("alpha", slot(2), behind.lerp(t, 0.4))
        .expect("alpha add", slot(3), behind + t * 0.4)
        .expect("multiply", slot(4), behind * t / 255.0)
        .expect("multiply 2×", slot(5), behind * t / 127.5)
        .expect("multiply and add", slot(6), behind + behind * t / 255.0);
    Ok(())
}

pub fn gloss(harness: &mut Harness) -> Result<()> {
    // Each quarter of the map has one colour. Coordinates below 0 wrap into its far halves.
    let quarter = |right: bool, lower: bool| {
        [if right { 200 } else { 40 }, if lower { 160 } else { 20 }, 90, 0]
    };
    let map = one_level(&Texture::from_fn(Size::new(32, 32), |x, y| quarter(x >= 16, y >= 16)))?;
    let reflections = [
        Reflection::Specular,
        Reflection::Environment(map.clone()),
        Reflection::EnvironmentMetal(map),
    ];
    // Each column has one reflection, on an opaque, a keyed and a fully masked batch.
    let rows = [(BlendMode::Opaque, 102), (BlendMode::Key, 255), (BlendMode::Opaque, 0)];
    let place = |row: usize, column: usize| slot([0, 8, 4][row] + column);
    let texel = vec3(100.0, 60.0, 30.0);
    let mut group = Group::default();
    for (row, (blend, mask)) in rows.into_iter().enumerate() {
        for (column, reflection) in reflections.iter().enumerate() {
            // The floors are small, so that what their corners reflect holds in their middles.
            let texture = Texture::solid([100, 60, 30, mask]);
            let batch = add_floor(&mut group, place(row, column), 0.5, [255; 4], texture);
            batch.blend = blend;
            batch.reflection = Some(reflection.clone());
        }
    }
    let mut scene = Scene::new();
    build(&mut scene, vec![group], Affine3A::IDENTITY)?;

    let sun = Sun {
        direction: vec3(0.0, 0.6, 0.8),
        ambient: Vec3::splat(0.5),
        diffuse: Vec3::ZERO,
        ..LOW_SUN
    };
    let view = overhead(sun);
    let to_eye = |point: Vec3| (view.camera.eye.as_vec3() - point).normalize();
    let highlight = |point: Vec3| {
        let at_corner = |(corner, _)| (sun.direction + to_eye(corner)).normalize().z.powi(14);
        let [north_west, _, south_east, _] = corners(point, 0.5).map(at_corner);
        255.0 * sun.specular * (north_west + south_east) / 2.0
    };
    // A level mirror keeps a ray's direction across the picture, where right is east and up north.
    let mirrored = |point: Vec3| rgb(quarter(to_eye(point).y < 0.0, to_eye(point).x > 0.0));
    let comparison = harness.compare(&scene, &view, Magnified)?.within(2.0);
    for (row, (_, mask)) in rows.into_iter().enumerate() {
        let pixel =
            |added: Vec3| (texel * 0.5 + added * f32::from(mask) / 255.0).min(Vec3::splat(255.0));
        let [specular, environment, metal] = [0, 1, 2].map(|column| place(row, column));
        comparison
            .expect("a highlight has the exponent 14", specular, pixel(highlight(specular)))
            .expect("an environment map is added", environment, pixel(mirrored(environment)))
            .expect("a metal colours it", metal, pixel(mirrored(metal) * texel / 255.0));
    }
    Ok(())
}
