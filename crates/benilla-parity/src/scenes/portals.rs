//! The laws of portals, and of the reach of a room's fog.

use anyhow::Result;
use benilla::glam::{Affine3A, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::wmo::Surface;
use benilla::{Building, BuildingDesc, Group, GroupFog, Scene, Texture};

use super::buildings::add_floor;
use super::props::*;
use super::{Harness, Sampling::Magnified};

/// A foggy room is seen from 20 yards above its floor, which has three holes. Ten yards lower are a
/// yard and a cellar, each behind a portal, and a vault, which no portal leads to.
pub fn hatches(harness: &mut Harness) -> Result<()> {
    let [yard, cellar, vault] = [1, 2, 9].map(slot);
    let eye = spot(0.5, 0.5, 21.0);
    let behind = |hole: Vec3| eye + (hole - eye) * 1.5;
    let add_slab = |group: &mut Group, center, half| {
        let texture = Texture::solid([40, 200, 120, 255]);
        add_floor(group, center, half, [255; 4], texture).surface = Surface::Unlit;
    };

    let mut room = Group { interior: true, ..Group::default() };
    for center in (0..12).map(slot).filter(|center| ![yard, cellar, vault].contains(center)) {
        add_slab(&mut room, center, 4.0);
    }
    room.fogs.push(GroupFog {
        center: Vec3::ZERO,
        radius: f32::INFINITY,
        color: Rgb8::new(240, 0, 40),
        end: 40.0,
        start_fraction: 0.0,
    });
    let mut desc = BuildingDesc { groups: vec![room], skybox: None };
    for (hole, interior) in [(yard, false), (cellar, true), (vault, true)] {
        let mut group = Group { interior, ..Group::default() };
        add_slab(&mut group, behind(hole), 4.0);
        desc.groups.push(group);
    }
    desc.connect(0, 1, &corners(yard, 4.0).map(|(corner, _)| corner))?;
    desc.connect(0, 2, &corners(cellar, 4.0).map(|(corner, _)| corner))?;
    let mut scene = Scene::new();
    scene.add_building(Building::new(desc)?, Affine3A::IDENTITY)?;

    let slab = vec3(40.0, 200.0, 120.0);
    let fog = vec3(240.0, 0.0, 40.0);
    let mut view = view_down(eye, WHITE_LIGHT);
    harness
        .compare(&scene, &view, Magnified)?
        .expect("a room takes its fog", slot(5), slab.lerp(fog, 0.5))
        .expect("so does the next room", cellar, slab.lerp(fog, 0.75))
        .expect("what is outside keeps the scene's fog", yard, slab)
        .expect("a room that no portal leads to is hidden", vault, rgb(BACKGROUND));
    view.show.portals = false;
    harness.compare(&scene, &view, Magnified)?.expect(
        "without portals it shows",
        vault,
        slab.lerp(fog, 0.75),
    );
    Ok(())
}
