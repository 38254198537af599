//! An attachment follows its parent's bone, inherits how it is shown, and keeps its own bones.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use benilla_frame::Blend;
use benilla_frame::codes::NONE;
use benilla_math::animation::BoneFlags;
use benilla_math::color::Rgb8;
use benilla_math::light::PointLight;
use benilla_scene::{
    Appearance, AttachmentId, AttachmentPoint, Bone, Camera, Error, Instance, InstanceId,
    InstanceLight, Model, ModelDesc, ModelLight, Outline, Parent, PartId, Scene, Track, View,
    limits,
};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;

use crate::inspector::{DrawnItem, renderer};
use crate::props::*;

const HAND: AttachmentId = AttachmentId(1);

/// A track that goes from one value to another in the first second of every two.
fn in_a_second<T: benilla_math::animation::Key>(from: T, to: T) -> Track<T> {
    Track { global_length: Some(2000), ..Track::linear([(0, from), (1000, to)]) }
}

/// A gem with a hand 2 yards in front, on bone 1. In a second bone 0 rises by 4 yards and bone 1
/// turns left by 90°, which takes the hand to (0, 2, 4).
fn body_desc() -> ModelDesc {
    let mut desc = gem_desc(1);
    desc.bones = vec![Bone::default(), Bone { parent: Some(0), ..Bone::default() }];
    desc.bones[0].motion.translation = in_a_second(Vec3::ZERO, Vec3::Z * 4.0);
    desc.bones[1].motion.rotation = in_a_second(Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2));
    desc.attachment_points = vec![AttachmentPoint {
        id: HAND,
        bone: Some(1),
        position: Vec3::X * 2.0,
        ..Default::default()
    }];
    desc
}

fn body_model() -> Model {
    Model::new(body_desc()).unwrap()
}

fn body() -> Instance {
    Instance::new(body_model(), Affine3A::from_translation(CENTER))
}

/// A still gem with a white light 1 yard in front.
fn torch() -> Model {
    let light = ModelLight { position: Vec3::X, ..ModelLight::default() };
    Model::new(ModelDesc { lights: vec![light], ..gem_desc(2) }).unwrap()
}

fn attach(scene: &mut Scene, model: Model, parent: InstanceId) -> InstanceId {
    scene.add_instance(Instance::attached(model, parent, HAND)).unwrap()
}

fn drawn(scene: &Scene, view: &View) -> Vec<DrawnItem> {
    let mut renderer = renderer();
    renderer.draw(scene, view).unwrap();
    renderer.backend().model_items()
}

/// The last item that is drawn with its origin this far from [`CENTER`].
#[track_caller]
fn item_at(items: &[DrawnItem], offset: Vec3) -> &DrawnItem {
    let found = items.iter().rfind(|item| item.origin.distance(CENTER + offset) < 0.01);
    found.unwrap_or_else(|| panic!("nothing is drawn at {offset}"))
}

#[track_caller]
fn assert_only_light_at(scene: &Scene, offset: Vec3) {
    let lights: Vec<_> = scene.lights().map(|light| light.position - CENTER).collect();
    assert!(lights.len() == 1 && lights[0].distance(offset) < 0.01, "{lights:?}");
}

#[test]
fn a_chain_follows_the_playback_of_each_link() {
    let mut scene = Scene::new();
    let mount = scene.add_instance(body()).unwrap();
    let rider = attach(&mut scene, body_model(), mount);
    let sword = attach(&mut scene, gem(2), rider);
    scene.edit_instance(sword, |sword| sword.transform.translation.x = 1.0).unwrap();

    // One renderer and one view, so that the second frame reuses the first one's culling.
    let mut renderer = renderer();
    let moments = [
        (0, vec3(2.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0)),
        (1, vec3(0.0, 2.0, 4.0), vec3(-3.0, 2.0, 8.0)),
    ];
    for (seconds, rider_at, sword_at) in moments {
        scene.set_time(Duration::from_secs(seconds));
        renderer.draw(&scene, &from_above()).unwrap();
        let items = renderer.backend().model_items();
        assert_ne!(item_at(&items, rider_at).instance.palette, NONE);
        assert_eq!(item_at(&items, sword_at).instance.palette, NONE);
        let reported = scene.world_transform(sword).unwrap().transform_point3(Vec3::ZERO);
        assert!(reported.distance(CENTER + sword_at) < 0.01);
    }
}

#[test]
fn a_hosts_pose_moves_an_attachment_and_never_skins_it() {
    let mut scene = Scene::new();
    let rig = scene.add_rig().unwrap();
    let owner = scene.add_instance(Instance { rig: Some(rig), ..body() }).unwrap();
    let sword = attach(&mut scene, gem(2), owner);
    scene.set_pose(rig, &[Affine3A::from_translation(Vec3::Y * 7.0); 2]).unwrap();
    let palette =
        |scene: &Scene| item_at(&drawn(scene, &from_above()), vec3(2.0, 7.0, 0.0)).instance.palette;
    assert_eq!(palette(&scene), NONE);

    scene.edit_instance(sword, |sword| sword.rig = Some(rig)).unwrap();
    assert_eq!(palette(&scene), NONE, "not even if it names its owner's rig");

    let own_rig = scene.add_rig().unwrap();
    scene.set_pose(own_rig, &[Affine3A::from_rotation_x(1.0)]).unwrap();
    scene.edit_instance(sword, |sword| sword.rig = Some(own_rig)).unwrap();
    assert_ne!(palette(&scene), NONE, "but a rig of its own poses it");
}

#[test]
fn an_attachment_on_a_billboard_turns_with_the_camera() {
    let mut desc = body_desc();
    desc.bones[1] = Bone { flags: BoneFlags::BILLBOARD, ..Bone::default() };
    let mut scene = Scene::new();
    let model = Model::new(desc).unwrap();
    let owner = scene.add_instance(Instance { model, ..body() }).unwrap();
    attach(&mut scene, gem(2), owner);
    let view = plain(Camera::look_at(CENTER + Vec3::Y * 30.0, CENTER));
    assert_eq!(item_at(&drawn(&scene, &view), Vec3::Y * 2.0).instance.palette, NONE);
}

#[test]
fn an_attachment_is_tinted_faded_highlighted_and_lit_as_its_root() {
    let mut scene = Scene::new();
    let rig = scene.add_rig().unwrap();
    scene.set_tint(rig, Rgb8::new(0, 0, 255).into()).unwrap();
    let root = Instance {
        rig: Some(rig),
        alpha: 0.5,
        fades: true,
        highlighted: true,
        light: InstanceLight::Outdoors(2.5),
        ..body()
    };
    let root = scene.add_instance(root).unwrap();
    let rider = attach(&mut scene, body_model(), root);
    scene.add_instance(Instance { alpha: 0.5, ..Instance::attached(gem(2), rider, HAND) }).unwrap();
    // This light is in range of the root's origin, and not of the sword's.
    let lamp = PointLight { range: 3.0, ..PointLight::new(CENTER - Vec3::X * 2.0, Vec3::ONE) };
    scene.add_light(lamp).unwrap();

    // With a radius of 1, a doodad 111 yards away has faded to 0.6.
    let items = drawn(&scene, &plain(Camera::look_at(CENTER + Vec3::X * 111.0, CENTER)));
    let root = item_at(&items, Vec3::ZERO);
    let sword = item_at(&items, Vec3::X * 4.0);
    approx::assert_relative_eq!(root.alpha, 0.3, epsilon = 1e-3);
    approx::assert_relative_eq!(sword.alpha, 0.15, epsilon = 1e-3);
    assert_eq!(sword.instance.rig as usize, rig.slot().index());
    assert_eq!(sword.instance.highlighted, 1);
    assert_eq!(sword.instance.intensity, 2.5);
    assert_eq!(sword.instance.lights, [0, NONE, NONE]);

    let beyond = plain(Camera::look_at(CENTER + Vec3::X * 127.0, CENTER));
    assert!(drawn(&scene, &beyond).is_empty());
}

#[test]
fn a_fading_unit_and_its_attachment_fill_depth_together() {
    let mut scene = Scene::new();
    let owner = scene.add_instance(Instance { alpha: 0.5, ..body() }).unwrap();
    attach(&mut scene, gem(2), owner);
    // By its own distance this one would come between the owner and the attachment.
    let between = Instance::new(gem(3), Affine3A::from_translation(CENTER + Vec3::X));
    scene.add_instance(Instance { alpha: 0.5, ..between }).unwrap();

    let items = drawn(&scene, &plain(Camera::look_at(CENTER + Vec3::X * 30.0, CENTER)));
    let mut order = Vec::new();
    for item in items {
        let is_depth_only = item.draw.pipeline.blend == Blend::Keep;
        order.push(((item.origin - CENTER).x.round() as i32, is_depth_only));
    }
    assert_eq!(order, [(0, true), (2, true), (0, false), (2, false), (1, true), (1, false)]);
}

#[test]
fn a_models_light_follows_the_hosts_pose_until_that_is_cleared() {
    let mut desc = body_desc();
    desc.lights = vec![ModelLight { bone: Some(1), position: Vec3::X, ..ModelLight::default() }];
    let mut scene = Scene::new();
    scene.set_time(Duration::from_secs(1));
    let rig = scene.add_rig().unwrap();
    let model = Model::new(desc).unwrap();
    scene.add_instance(Instance { model, rig: Some(rig), ..body() }).unwrap();
    assert_only_light_at(&scene, vec3(0.0, 1.0, 4.0));

    let lift = Affine3A::from_translation(Vec3::Z * 9.0);
    scene.set_pose(rig, &[lift, lift]).unwrap();
    assert_only_light_at(&scene, vec3(1.0, 0.0, 9.0));
    scene.set_pose(rig, &[lift]).unwrap();
    assert_only_light_at(&scene, Vec3::X);
    scene.remove_rig(rig).unwrap();
    assert_only_light_at(&scene, vec3(0.0, 1.0, 4.0));
}

#[test]
fn an_attachments_light_follows_whatever_moves_or_fades_its_parent() {
    let mut scene = Scene::new();
    let rig = scene.add_rig().unwrap();
    let owner = scene.add_instance(Instance { rig: Some(rig), ..body() }).unwrap();
    attach(&mut scene, torch(), owner);
    assert_only_light_at(&scene, vec3(3.0, 0.0, 0.0));
    scene.set_time(Duration::from_secs(1));
    assert_only_light_at(&scene, vec3(0.0, 3.0, 4.0));
    scene.set_pose(rig, &[Affine3A::from_translation(Vec3::Z * 9.0); 2]).unwrap();
    assert_only_light_at(&scene, vec3(3.0, 0.0, 9.0));
    scene.edit_instance(owner, |owner| owner.transform.translation.y += 5.0).unwrap();
    assert_only_light_at(&scene, vec3(3.0, 5.0, 9.0));
    scene.edit_instance(owner, |owner| owner.alpha = 0.25).unwrap();
    assert_eq!(scene.lights().next().unwrap().color, Vec3::splat(0.25));
}

#[test]
fn removing_a_parent_removes_what_is_still_attached_to_it() {
    let mut scene = Scene::new();
    let mount = scene.add_instance(body()).unwrap();
    let rider = attach(&mut scene, body_model(), mount);
    let carried = attach(&mut scene, torch(), rider);
    let dropped = attach(&mut scene, gem(2), rider);
    let transform = scene.world_transform(dropped).unwrap();
    scene.edit_instance(dropped, |it| *it = Instance::new(it.model.clone(), transform)).unwrap();

    scene.remove_instance(mount).unwrap();
    assert_eq!(scene.instance(carried), Err(Error::Stale("instance")));
    assert_eq!(scene.lights().count(), 0);
    let items = drawn(&scene, &from_above());
    assert_eq!(items.len(), 1);
    item_at(&items, Vec3::X * 4.0);
}

#[test]
fn a_broken_chain_is_refused_and_changes_nothing() {
    let mut scene = Scene::new();
    let mount = scene.add_instance(body()).unwrap();
    let rider = attach(&mut scene, body_model(), mount);
    let gone = scene.add_instance(body()).unwrap();
    scene.remove_instance(gone).unwrap();
    let snapshot = |scene: &Scene| scene.instances().map(|(_, it)| it.clone()).collect::<Vec<_>>();
    let before = snapshot(&scene);

    for instance in [mount, rider] {
        let circle = Some(Parent { instance, point: HAND });
        let error = scene.edit_instance(mount, |mount| mount.parent = circle).unwrap_err();
        assert!(error.to_string().contains("attached to itself"), "{error}");
    }
    let stale = scene.add_instance(Instance::attached(gem(2), gone, HAND));
    assert_eq!(stale, Err(Error::Stale("parent instance")));
    let error = scene.add_instance(Instance::attached(gem(2), mount, AttachmentId(7))).unwrap_err();
    assert!(error.to_string().contains("no attachment point 7"), "{error}");
    let error = scene.edit_instance(mount, |mount| mount.model = gem(2)).unwrap_err();
    assert!(error.to_string().contains("no attachment point 1"), "{error}");
    assert_eq!(snapshot(&scene), before);
}

#[test]
fn a_chain_is_limited_however_it_is_built() {
    let mut scene = Scene::new();
    let root = scene.add_instance(body()).unwrap();
    let mut last = root;
    for _ in 0..limits::ATTACHMENT_DEPTH {
        last = attach(&mut scene, body_model(), last);
    }
    let below = scene.add_instance(Instance::attached(gem(2), last, HAND));
    assert!(matches!(below, Err(Error::Limit { asked: 9, .. })));

    let carrier = scene.add_instance(body()).unwrap();
    let parent = Some(Parent { instance: carrier, point: HAND });
    let above = scene.edit_instance(root, |root| root.parent = parent);
    assert!(matches!(above, Err(Error::Limit { asked: 9, .. })));
    scene.remove_instance(last).unwrap();
    scene.edit_instance(root, |root| root.parent = parent).unwrap();
}

#[test]
fn a_model_with_a_bad_point_is_refused() {
    let good = body_desc().attachment_points.remove(0);
    let cases = [
        (vec![good.clone(), good.clone()], "same id"),
        (vec![AttachmentPoint { bone: Some(2), ..good.clone() }], "bone that it lacks"),
        (vec![AttachmentPoint { position: Vec3::NAN, ..good }], "not at a position"),
    ];
    for (attachment_points, why) in cases {
        let error = Model::new(ModelDesc { attachment_points, ..body_desc() }).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

/// A body with a torch in its hand, which holds another. The hand shows in every other second.
fn blinking_chain() -> (Scene, InstanceId) {
    let mut desc = body_desc();
    desc.attachment_points[0].visible = Track { interpolated: false, ..in_a_second(1.0, 0.0) };
    let mut scene = Scene::new();
    let root = scene.add_instance(Instance { model: Model::new(desc).unwrap(), ..body() }).unwrap();
    let held = attach(&mut scene, body_model(), root);
    attach(&mut scene, torch(), held);
    (scene, root)
}

#[test]
fn a_points_track_hides_all_that_hangs_below_it_and_puts_out_its_lights() {
    let (mut scene, _) = blinking_chain();
    let mut renderer = renderer();
    for (milliseconds, items, lights) in [(0, 3, 1), (1500, 1, 0), (2000, 3, 1)] {
        scene.set_time(Duration::from_millis(milliseconds));
        renderer.draw(&scene, &from_above()).unwrap();
        assert_eq!(renderer.backend().model_items().len(), items);
        assert_eq!(scene.lights().count(), lights);
    }
}

#[test]
fn an_outline_takes_in_attachments_and_leaves_out_what_is_hidden() {
    let (mut scene, root) = blinking_chain();
    let gem = body_model().bounds();
    let bounds = |scene: &Scene, milliseconds| {
        let time = Duration::from_millis(milliseconds);
        Outline::of_instance(scene, root, time, Vec3::X).unwrap().bounds()
    };
    let assert_at = |corner: Vec3, offset| assert!(corner.distance(CENTER + offset) < 0.01);
    assert_at(bounds(&scene, 0).min, gem.min);
    assert_at(bounds(&scene, 0).max, gem.max + Vec3::X * 4.0);
    assert_at(bounds(&scene, 1500).max, gem.max + Vec3::Z * 4.0);
    let hidden = Appearance::default().with_parts([PartId(7)]);
    scene.edit_instance(root, |root| root.appearance = hidden).unwrap();
    assert_at(bounds(&scene, 0).min, gem.min + Vec3::X * 2.0);
    assert!(bounds(&scene, 1500).is_empty());
}

#[test]
fn attachments_out_of_view_are_culled() {
    let mut scene = Scene::new();
    let owner = scene.add_instance(body()).unwrap();
    attach(&mut scene, gem(2), owner);
    let away = Camera::look_at(CENTER + Vec3::X * 20.0, CENTER + Vec3::X * 30.0);
    assert!(drawn(&scene, &plain(away)).is_empty());
}

proptest! {
    #![proptest_config(crate::config(96))]

    #[test]
    fn culling_drops_no_visible_attachment(
        throw in vector(-60.0..60.0),
        offset in vector(-20.0..20.0),
        growth in 0.2f32..4.0,
        scale in 0.2f32..3.0,
        by_host in any::<bool>(),
    ) {
        let mut desc = body_desc();
        let mut scene = Scene::new();
        let rig = scene.add_rig().unwrap();
        if by_host {
            let bone =
                Affine3A::from_translation(throw) * Affine3A::from_scale(Vec3::splat(growth));
            scene.set_pose(rig, &[Affine3A::IDENTITY, bone]).unwrap();
        } else {
            desc.bones[0].motion.translation = in_a_second(Vec3::ZERO, throw);
            desc.bones[0].motion.scale = in_a_second(Vec3::ONE, Vec3::splat(growth));
        }
        scene.set_time(Duration::from_secs(1));
        let transform =
            Affine3A::from_translation(CENTER) * Affine3A::from_scale(Vec3::splat(scale));
        let mount =
            Instance { rig: Some(rig), ..Instance::new(Model::new(desc).unwrap(), transform) };
        let mount = scene.add_instance(mount).unwrap();
        let rider = attach(&mut scene, body_model(), mount);
        let sword = attach(&mut scene, gem(2), rider);
        scene.edit_instance(sword, |sword| sword.transform.translation = offset.into()).unwrap();

        // Each camera has its back to the mount, and one corner of the sword just in front of it.
        let to_world = scene.world_transform(sword).unwrap();
        for corner in CORNERS.map(|corner| to_world.transform_point3(corner)) {
            let eye = corner - (corner - CENTER).normalize();
            let items = drawn(&scene, &plain(Camera::look_at(eye, corner)));
            let origin = Vec3::from(to_world.translation);
            prop_assert!(items.iter().any(|item| item.origin.distance(origin) < 0.01));
        }
    }
}
