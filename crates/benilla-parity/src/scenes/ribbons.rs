//! The laws of ribbons. Each runs north through its place, and is seen from above.

use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Vec3, vec3};
use benilla::math::fog::Fog;
use benilla::math::light::Sun;
use benilla::math::model::BlendMode;
use benilla::math::particle::{EmitterFlags, LifeCurve, LifeKey};
use benilla::{
    Bone, Emitter, Instance, Material, ModelDesc, Ribbon, RibbonLayer, Scene, Texture, Track,
};

use super::liquids::{CLEAR_WATER, CLEAR_WATER_ALPHA, lake};
use super::props::*;
use super::{Harness, Sampling::Magnified};

const GROUND: [u8; 4] = [40, 80, 120, 0];
const RED: [u8; 4] = [250, 0, 0, 153];
const GREEN: [u8; 4] = [0, 250, 0, 153];
/// Green over red over black.
const GREEN_ON_RED: [f32; 3] = [60.0, 150.0, 0.0];

fn ribbon_layer(rgba: [u8; 4], blend: BlendMode) -> RibbonLayer {
    RibbonLayer { material: translucent(blend), ..RibbonLayer::new(Texture::solid(rgba)) }
}

/// A ribbon that is 6 yards wide, on bone 0.
fn wide(layers: &[RibbonLayer]) -> Ribbon {
    Ribbon {
        bone: Some(0),
        layers: layers.into(),
        above: Track::constant(3.0),
        below: Track::constant(3.0),
        ..Ribbon::new(Texture::solid(RED))
    }
}

/// A model whose bone 0 goes from 3 yards south to 3 yards north in the second before [`shown`].
fn trailing(ribbons: &[Ribbon]) -> ModelDesc {
    let mut bone = Bone::default();
    let north = Track::linear([(0, Vec3::X * -9.0), (3000, Vec3::X * 9.0)]);
    bone.motion.translation = Track { global_length: Some(3000), ..north };
    let sphere = Some((Vec3::ZERO, 1.0));
    ModelDesc { bones: vec![bone], ribbons: ribbons.into(), sphere, ..ModelDesc::default() }
}

fn shown(mut scene: Scene) -> Scene {
    scene.set_time(Duration::from_secs(2));
    scene
}

pub fn strips(harness: &mut Harness) -> Result<()> {
    let texture = quartered_texture()?;
    let quartered = wide(&[RibbonLayer { texture, ..ribbon_layer(RED, BlendMode::Alpha) }]);
    let in_cell = Ribbon { columns: 2, rows: 2, cell: Track::constant(2.0), ..quartered.clone() };
    let mut front = ribbon_layer(QUARTERS[0], BlendMode::Opaque);
    front.material = Material::default();
    let facing_down = wide(&[front]);
    let [above, below] = [-3.0; 2].map(Track::constant);
    let facing_up = Ribbon { above, below, ..facing_down.clone() };

    let mut scene = scene_of(ground(GROUND))?;
    for (n, ribbon) in [(5, quartered), (6, in_cell), (1, facing_down), (2, facing_up)] {
        scene.add_instance(place(trailing(&[ribbon]), slot(n))?)?;
    }
    let quarter = |north, west| slot(5) + vec3(north, west, 0.0) * 1.5;
    harness
        .compare(&shown(scene), &overhead(WHITE_LIGHT), Magnified)?
        .expect("u and v are 0 below the source", quarter(1.0, -1.0), rgb(QUARTERS[0]))
        .expect("u grows with age", quarter(-1.0, -1.0), rgb(QUARTERS[1]))
        .expect("v grows towards the top", quarter(1.0, 1.0), rgb(QUARTERS[2]))
        .expect("nothing outlives its life", quarter(-2.4, 0.0), rgb(GROUND))
        .expect("cells count by rows", slot(6), rgb(QUARTERS[2]))
        .expect("a one-sided ribbon has no back", slot(1), rgb(GROUND))
        .expect("and has a front", slot(2), rgb(QUARTERS[0]));
    Ok(())
}

pub fn shading(harness: &mut Harness) -> Result<()> {
    const TEXEL: [u8; 4] = [200, 100, 60, 255];
    let tinted = |blend| Ribbon {
        color: Track::constant(vec3(1.0, 0.6, 0.2)),
        alpha: Track::constant(0.8),
        ..wide(&[ribbon_layer(TEXEL, blend)])
    };
    let mut scene = scene_of(ground(GROUND))?;
    for (n, blend) in BlendMode::ALL.into_iter().enumerate() {
        scene
            .add_instance(Instance { alpha: 0.5, ..place(trailing(&[tinted(blend)]), slot(n))? })?;
    }
    for (n, alpha) in [(8, 230), (9, 220)] {
        let keyed = wide(&[ribbon_layer([200, 100, 60, alpha], BlendMode::Key)]);
        scene.add_instance(place(trailing(&[keyed]), slot(n))?)?;
    }
    let scene = shown(scene);

    // The ground has an ambient light of a half, which must not reach a ribbon.
    let mut view = overhead(Sun { ambient: Vec3::splat(0.5), ..WHITE_LIGHT });
    let behind = rgb(GROUND) * 0.5;
    let source = rgb(TEXEL) * vec3(1.0, 0.6, 0.2);
    let faded_to = |neutral: f32| Vec3::splat(neutral).lerp(rgb(TEXEL) / 255.0, 0.4);
    let over = behind.lerp(source, 0.4);
    let colors = [
        over,
        over,
        over,
        behind + source,
        behind + source * 0.4,
        behind * faded_to(1.0),
        behind * faded_to(0.5) * 2.0,
    ];
    let comparison = harness.compare(&scene, &view, Magnified)?.within(2.0);
    for (n, color) in colors.into_iter().enumerate() {
        comparison.expect(&format!("blend mode {n}, unlit, at both alphas"), slot(n), color);
    }
    comparison.expect("a key keeps an alpha of 230", slot(8), rgb(TEXEL)).expect(
        "and cuts one of 220",
        slot(9),
        behind,
    );

    let mut unfogged = ribbon_layer(TEXEL, BlendMode::Alpha);
    unfogged.material.unfogged = true;
    let layers = [BlendMode::Alpha, BlendMode::Add].map(|blend| ribbon_layer(TEXEL, blend));
    let mut scene = Scene::new();
    for (n, layer) in layers.into_iter().chain([unfogged]).enumerate() {
        scene.add_instance(place(trailing(&[wide(&[layer])]), slot(n))?)?;
    }
    view.background = Some([0, 0, 0, 255]);
    view.overrides.fog = Some(Fog { color: Vec3::Z, start: 0.0, end: 40.0 });
    let half = rgb(TEXEL) * 0.5;
    harness
        .compare(&shown(scene), &view, Magnified)?
        .expect("a ribbon takes the fog", slot(0), half + Vec3::Z * 127.5)
        .expect("an added one fogs to black", slot(1), half)
        .expect("an unfogged one takes none", slot(2), rgb(TEXEL));
    Ok(())
}

pub fn order(harness: &mut Harness) -> Result<()> {
    let [red, green] = [RED, GREEN].map(|rgba| ribbon_layer(rgba, BlendMode::Alpha));
    let in_layers = wide(&[red.clone(), green.clone()]);
    let [red, green] = [red, green].map(|layer| wide(&[layer]));
    let lower_green = Ribbon { position: Vec3::NEG_Z * 0.5, ..green };
    let mut scene = scene_of(ground([0; 4]))?;
    scene.add_instance(place(trailing(&[in_layers]), slot(1))?)?;
    scene.add_instance(place(trailing(&[red.clone(), lower_green.clone()]), slot(2))?)?;
    scene.add_instance(place(trailing(&[lower_green]), slot(5))?)?;
    let pane = card(3.0, Texture::solid(RED), translucent(BlendMode::Alpha));
    scene.add_instance(place(pane, slot(5))?)?;
    let mut smoking = trailing(std::slice::from_ref(&red));
    smoking.emitters.push(Emitter {
        flags: EmitterFlags::BURST | EmitterFlags::UNLIT,
        blend: BlendMode::Alpha,
        rate: Track::constant(1.0),
        life: Track::constant(3.0),
        over_life: LifeCurve {
            keys: [LifeKey { color: GREEN, size: 2.0 }; 3],
            ..LifeCurve::default()
        },
        ..Emitter::new(Texture::solid([255; 4]))
    });
    scene.add_instance(place(smoking, slot(6))?)?;
    let mut view = overhead(WHITE_LIGHT);
    harness
        .compare(&shown(scene), &view, Magnified)?
        .within(2.0)
        .expect("layers go in their order", slot(1), GREEN_ON_RED)
        .expect("and so do ribbons", slot(2), GREEN_ON_RED)
        .expect("a ribbon follows every batch", slot(5), GREEN_ON_RED)
        .expect("and precedes its model's emitters", slot(6), GREEN_ON_RED);

    let mut scene = lake(&mut view)?;
    let solid = wide(&[ribbon_layer(QUARTERS[0], BlendMode::Alpha)]);
    let above = spot(0.0, -4.0, 11.0);
    for at in [slot(5), above] {
        scene.add_instance(place(trailing(std::slice::from_ref(&solid)), at)?)?;
    }
    let drowned = rgb(QUARTERS[0]).lerp(CLEAR_WATER, CLEAR_WATER_ALPHA);
    harness
        .compare(&shown(scene), &view, Magnified)?
        .within(2.0)
        .expect("water covers a ribbon under it", slot(5), drowned)
        .expect("and not one above it", above, rgb(QUARTERS[0]));
    Ok(())
}
