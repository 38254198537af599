//! The laws of appearances and attachments.

use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Affine3A, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::light::Sun;
use benilla::math::model::BlendMode;
use benilla::{
    Appearance, AttachmentId, AttachmentPoint, Batch, Bone, Instance, Material, Model, ModelDesc,
    ModelLight, PartId, Scene, Texture, TextureSlot, Track,
};

use super::props::*;
use super::{Harness, Sampling::Magnified};

const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 200, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const GREY: [u8; 4] = [200, 200, 200, 255];
const HAND: AttachmentId = AttachmentId(1);

pub fn appearances(harness: &mut Harness) -> Result<()> {
    // Part 0 is a red card with a body slot. Part 1 is a smaller blue card just above it.
    let mut desc = card(3.0, Texture::solid(RED), Material::default());
    desc.batches[0].stage.slot = Some(TextureSlot::BODY);
    for mut vertex in desc.vertices.clone() {
        vertex.position = vertex.position / 3.0 + Vec3::Z * 0.1;
        desc.vertices.push(vertex);
    }
    desc.indices.extend(SQUARE.map(|index| index + 4));
    desc.batches.push(Batch { part: PartId(1), ..Batch::new(6..12, Texture::solid(BLUE)) });
    let model = Model::new(desc)?;

    let green = Appearance::default().with_texture(TextureSlot::BODY, Texture::solid(GREEN));
    let appearances = [
        Appearance::default(),
        Appearance::default().with_parts([PartId(0)]),
        green.clone().with_parts([PartId(1)]),
        green.clone(),
        Appearance::default().with_texture(TextureSlot::HAIR, Texture::solid(GREEN)),
    ];
    let mut scene = Scene::new();
    for (n, appearance) in appearances.into_iter().enumerate() {
        let instance = Instance::new(model.clone(), Affine3A::from_translation(slot(n)));
        scene.add_instance(Instance { appearance, ..instance })?;
    }
    let mut two_stages = card(3.0, Texture::solid(GREY), translucent(BlendMode::Alpha));
    let second = benilla::Stage::new(Texture::solid(RED));
    two_stages.batches[0].second = Some(benilla::Stage { slot: Some(TextureSlot::BODY), ..second });
    scene.add_instance(Instance { appearance: green, ..place(two_stages, slot(5))? })?;

    let rim = |n| slot(n) + Vec3::X * 2.0;
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .expect("every part shows by default", slot(0), rgb(BLUE))
        .expect("with the model's own textures", rim(0), rgb(RED))
        .expect("a hidden part shows what is behind it", slot(1), rgb(RED))
        .expect("part 0 can be hidden too", rim(2), rgb(BACKGROUND))
        .expect("a slot takes the appearance's texture", rim(3), rgb(GREEN))
        .expect("a stage with no slot keeps its own", slot(3), rgb(BLUE))
        .expect("another slot changes nothing", rim(4), rgb(RED))
        .expect("a second stage has a slot too", slot(5), [0.0, 156.86, 0.0]);
    Ok(())
}

/// A grey card whose hand is 4 yards east, on a bone that moves 4 more in the first second.
fn owner_model() -> Result<Model> {
    let mut desc = card(1.5, Texture::solid(GREY), Material::default());
    desc.bones = vec![Bone::default(); 2];
    let translation = Track::linear([(0, Vec3::ZERO), (1000, Vec3::NEG_Y * 4.0)]);
    desc.bones[1].motion.translation = Track { global_length: Some(2000), ..translation };
    let hand = AttachmentPoint {
        id: HAND,
        bone: Some(1),
        position: Vec3::NEG_Y * 4.0,
        ..AttachmentPoint::default()
    };
    desc.attachment_points.push(hand);
    Ok(Model::new(desc)?)
}

pub fn attachments(harness: &mut Harness) -> Result<()> {
    let model = owner_model()?;
    let owner_at = |n| Instance::new(model.clone(), Affine3A::from_translation(slot(n)));
    let mut scene = scene_of(ground([0; 4]))?;
    scene.set_time(Duration::from_secs(1));

    let tinted = scene.add_rig()?;
    scene.set_tint(tinted, Rgb8::new(255, 0, 0).into())?;
    let mount = scene.add_instance(Instance { rig: Some(tinted), ..owner_at(0) })?;
    let rider = scene.add_instance(Instance::attached(model.clone(), mount, HAND))?;
    scene.add_instance(Instance::attached(model.clone(), rider, HAND))?;

    let fading = scene.add_instance(Instance { alpha: 0.5, ..owner_at(4) })?;
    scene.add_instance(Instance::attached(model.clone(), fading, HAND))?;

    // The pose shifts bone 0 north. If it skinned the sword, that would shift too.
    let posed = scene.add_rig()?;
    let pose = [Vec3::X * 4.0, Vec3::NEG_Y * 12.0].map(Affine3A::from_translation);
    scene.set_pose(posed, &pose)?;
    let holder = scene.add_instance(Instance { rig: Some(posed), ..owner_at(8) })?;
    let sword = Instance::attached(model.clone(), holder, HAND);
    scene.add_instance(Instance { rig: Some(posed), ..sword })?;

    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .expect("a rider follows the playback, and takes the tint", slot(1), rgb(RED))
        .expect("and so does what the rider holds", slot(2), rgb(RED))
        .expect("an attachment takes its parent's alpha", slot(5), rgb(GREY) * 0.5)
        .expect("an attachment follows the host's pose", slot(10), rgb(GREY))
        .expect("which does not skin it", slot(10) + Vec3::X * 4.0, Vec3::ZERO);
    carried_light(harness, &model)
}

/// A torch that the host's pose holds 5 yards above a speck, which nothing else lights.
fn carried_light(harness: &mut Harness, owner: &Model) -> Result<()> {
    let mut scene = Scene::new();
    let rig = scene.add_rig()?;
    let holder = Instance::new(owner.clone(), Affine3A::from_translation(slot(4)));
    let holder = scene.add_instance(Instance { rig: Some(rig), ..holder })?;
    let light = ModelLight { color: Track::constant(vec3(1.0, 2.0, 3.0)), ..ModelLight::default() };
    let torch = Model::new(ModelDesc { lights: vec![light], ..ModelDesc::default() })?;
    scene.add_instance(Instance::attached(torch, holder, HAND))?;
    scene
        .set_pose(rig, &[Affine3A::IDENTITY, Affine3A::from_translation(vec3(0.0, -12.0, 5.0))])?;
    scene.add_instance(place(card(0.2, Texture::solid(GREY), Material::default()), slot(6))?)?;

    // At 5 yards the attenuation is 0.235294.
    let dark = Sun { ambient: Vec3::ZERO, diffuse: Vec3::ZERO, ..WHITE_LIGHT };
    harness.compare(&scene, &overhead(dark), Magnified)?.within(2.0).expect(
        "an attachment's light follows the host's pose",
        slot(6),
        [47.06, 94.12, 141.18],
    );
    Ok(())
}
