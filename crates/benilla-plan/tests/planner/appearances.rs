//! An appearance hides parts and swaps textures, and costs no second mesh.

use benilla_scene::{Appearance, Batch, Instance, Model, PartId, Scene, Stage, TextureSlot};
use glam::{Affine3A, Vec3};

use crate::inspector::renderer;
use crate::props::*;

const TOP: PartId = PartId(0);
const BOTTOM: PartId = PartId(401);

/// A gem whose top has 3 triangles and a body slot, and whose bottom has 5 and a fixed texture.
fn two_part_gem() -> Model {
    let mut top = Batch { part: TOP, ..Batch::new(0..9, texture(1)) };
    top.stage.slot = Some(TextureSlot::BODY);
    let mut desc = gem_desc(0);
    desc.batches = vec![top, Batch { part: BOTTOM, ..Batch::new(9..24, texture(2)) }];
    Model::new(desc).unwrap()
}

fn body(seed: u8) -> Appearance {
    Appearance::default().with_texture(TextureSlot::BODY, texture(seed))
}

/// One instance for each appearance, each farther from a camera above than the last.
fn crowd(model: &Model, appearances: impl IntoIterator<Item = Appearance>) -> Scene {
    let mut scene = Scene::new();
    for (index, appearance) in appearances.into_iter().enumerate() {
        let transform = Affine3A::from_translation(CENTER - Vec3::Z * index as f32);
        let instance = Instance { appearance, ..Instance::new(model.clone(), transform) };
        scene.add_instance(instance).unwrap();
    }
    scene
}

#[test]
fn only_the_parts_that_an_appearance_names_are_drawn() {
    let triangles = |appearance| {
        let mut renderer = renderer();
        renderer.draw(&crowd(&two_part_gem(), [appearance]), &from_above()).unwrap();
        let items = renderer.backend().model_items();
        items.iter().map(|item| item.draw.elements.len() / 3).collect::<Vec<_>>()
    };
    let only = |parts: &[PartId]| Appearance::default().with_parts(parts.iter().copied());
    assert_eq!(triangles(Appearance::default()), [3, 5]);
    assert_eq!(triangles(only(&[BOTTOM, TOP])), [3, 5]);
    assert_eq!(triangles(only(&[TOP])), [3]);
    assert_eq!(triangles(only(&[BOTTOM, PartId(999)])), [5]);
    assert_eq!(triangles(only(&[])), [0; 0]);
}

#[test]
fn a_second_skin_uploads_its_texture_and_no_mesh() {
    let mut scene = crowd(&two_part_gem(), [Appearance::default(), Appearance::default()]);
    let mut renderer = renderer();
    renderer.draw(&scene, &from_above()).unwrap();
    assert!(renderer.stats().uploaded.meshes > 0);

    let skin = texture(3);
    let appearance = Appearance::default().with_texture(TextureSlot::BODY, skin.clone());
    let (id, _) = scene.instances().next().unwrap();
    scene.edit_instance(id, |instance| instance.appearance = appearance).unwrap();
    renderer.draw(&scene, &from_above()).unwrap();
    assert_eq!(renderer.stats().uploaded.meshes, 0);
    assert_eq!(renderer.stats().uploaded.textures, skin.bytes());

    let items = renderer.backend().model_items();
    let materials: Vec<_> = items.iter().map(|item| item.draw.groups[1]).collect();
    assert_ne!(materials[0], materials[1], "the tops differ");
    assert_eq!(materials[2], materials[3], "the bottoms do not");
}

#[test]
fn a_stage_keeps_its_own_texture_unless_its_slot_is_filled() {
    let fixed = Stage::new(texture(1));
    let hair = Stage { slot: Some(TextureSlot::HAIR), ..fixed.clone() };
    let skin = Stage { slot: Some(TextureSlot::BODY), ..fixed.clone() };
    let appearance = body(2);
    assert_eq!(appearance.texture_of(&fixed), &fixed.texture);
    assert_eq!(appearance.texture_of(&hair), &fixed.texture);
    assert_eq!(Some(appearance.texture_of(&skin)), appearance.texture(TextureSlot::BODY));
}

#[test]
fn equal_appearances_share_their_draws() {
    // The last two skins have the same texels, but are different textures.
    let skins = [texture(3), texture(4), texture(4)];
    let built_anew = |index: usize| {
        let parts = if index.is_multiple_of(2) { [TOP, BOTTOM] } else { [BOTTOM, TOP] };
        let skin = skins[index % 3].clone();
        Appearance::default().with_parts(parts).with_texture(TextureSlot::BODY, skin)
    };
    let model = two_part_gem();
    let draws = |scene: &Scene| {
        let mut renderer = renderer();
        renderer.draw(scene, &from_above()).unwrap();
        renderer.stats().draws
    };
    // Each skin draws its tops, and one draw serves all the bottoms.
    assert_eq!(draws(&crowd(&model, (0..60).map(built_anew))), draws(&Scene::new()) + 3 + 1);
}
