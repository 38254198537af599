//! The parts, texture slots and attachment points of an M2.

use std::time::Duration;

use approx::assert_abs_diff_eq;
use benilla_data::{Files, Warning};
use benilla_math::glam::{Affine3A, Vec3, vec3};
use benilla_scene::{
    Appearance, AttachmentId, AttachmentPoint, Instance, Model, PartId, Scene, Texture, TextureSlot,
};

use crate::make::{Put, bytes, m2::M2};
use crate::{load, outside};

/// The model in an M2, and the warnings about parts of it that were left out.
fn read(file: Vec<u8>) -> (Model, Vec<Warning>) {
    let (scene, subject) = load("a.m2", &Files::default().with("a.m2", file));
    let (_, instance) = scene.instances().next().unwrap();
    let mut warnings = subject.report.warnings;
    warnings.retain(|warning| matches!(warning, Warning::SkippedPart(_)));
    (instance.model.clone(), warnings)
}

fn attachment(id: u32, bone: u32, position: [f32; 3]) -> Vec<u8> {
    vec![0; 48].put(0, [id, bone]).put(8, position)
}

#[test]
fn a_batch_has_its_submeshs_part_and_its_textures_slot() {
    let m2 = M2::triangle("a.blp");
    let submesh = m2.offset(m2.offset(M2::VIEWS) + 24);
    let texture = m2.offset(M2::TEXTURES);
    let cases =
        [(0, None), (1, Some(TextureSlot::BODY)), (12, Some(TextureSlot::CREATURE_SKINS[1]))];
    for (texture_type, slot) in cases {
        let (model, _) = read(m2.0.clone().put(submesh, 402_u16).put::<u32>(texture, texture_type));
        let batch = &model.desc().batches[0];
        assert_eq!(batch.part, PartId(402));
        assert_eq!(batch.stage.slot, slot);
    }
}

#[test]
fn the_lookup_decides_which_attachment_has_an_id() {
    let mut m2 = M2::triangle("a.blp");
    let records =
        [attachment(1, 0, [1.0; 3]), attachment(1, 1, [2.0; 3]), attachment(4, 99, [3.0; 3])];
    m2.set(M2::ATTACHMENTS, &records);
    m2.set(M2::ATTACHMENT_LOOKUP, &[-1_i16, 1, 7, -1, 2].map(|index| bytes(&[index])));
    let (model, warnings) = read(m2.0);
    let expected = [
        AttachmentPoint {
            id: AttachmentId(1),
            bone: Some(1),
            position: Vec3::splat(2.0),
            ..Default::default()
        },
        AttachmentPoint {
            id: AttachmentId(4),
            bone: None,
            position: Vec3::splat(3.0),
            ..Default::default()
        },
    ];
    assert_eq!(model.desc().attachment_points, expected);
    assert_eq!(warnings, []);
}

#[test]
fn a_damaged_attachment_costs_the_model_nothing_else() {
    let mut m2 = M2::triangle("a.blp");
    m2.set(M2::ATTACHMENTS, &[attachment(0, 0, [f32::NAN; 3]), attachment(1, 0, [1.0; 3])]);
    m2.set(M2::ATTACHMENT_LOOKUP, &[0_u16, 1].map(|index| bytes(&[index])));
    let past_the_end = m2.0.clone().put(M2::ATTACHMENTS + 4, u32::MAX);
    for (file, points) in [(m2.0, 1), (past_the_end, 0)] {
        let (model, warnings) = read(file);
        assert_eq!(model.desc().attachment_points.len(), points);
        assert_eq!(model.desc().batches.len(), 1);
        assert!(warnings[0].to_string().contains("the attachments"), "{warnings:?}");
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_rabbit_takes_a_second_skin_and_carries_an_attachment_as_it_runs() {
    let path = outside("public/m2/Creature/Rabbit2/Rabbit2.m2");
    let (rabbit, _) = read(std::fs::read(path).unwrap());
    let skin = Texture::solid([1, 2, 3, 255]);
    let appearance =
        Appearance::default().with_texture(TextureSlot::CREATURE_SKINS[0], skin.clone());
    assert_eq!(appearance.texture_of(&rabbit.desc().batches[0].stage), &skin);
    assert_eq!(rabbit.attachment_point(AttachmentId(11)), None);

    let mut running = Instance::new(rabbit.clone(), Affine3A::IDENTITY);
    running.playback.sequence = rabbit.sequence(5);
    let mut scene = Scene::new();
    let parent = scene.add_instance(running).unwrap();
    let child = scene.add_instance(Instance::attached(rabbit, parent, AttachmentId(15))).unwrap();
    scene.set_time(Duration::from_millis(250));
    let position = Vec3::from(scene.world_transform(child).unwrap().translation);
    assert_abs_diff_eq!(position.distance(vec3(0.0160, -0.0180, 0.2824)), 0.0, epsilon = 2e-4);
}
