//! A building's batches share draws, and look as they do when each is drawn alone.

use benilla_frame::{Size, Wrap};
use benilla_math::color::Rgb8;
use benilla_math::daylight::TimeOfDay;
use benilla_math::wmo::{BlendMode, Surface};
use benilla_scene::low_level::Scene;
use benilla_scene::{
    Building, BuildingDesc, Camera, Group, GroupBatch, GroupVertex, Reflection, Texture, View,
};
use glam::{Affine3A, Vec2, Vec3, vec3};
use proptest::prelude::*;

use crate::inspector::renderer;
use crate::meter::{WEB, metered};
use crate::props::*;

/// A strip of squares along y, one for each batch. Neighbours share two vertices.
fn strip(batches: Vec<GroupBatch>) -> Group {
    let width = 600.0 / batches.len() as f32;
    let mut group = Group { interior: true, ..Group::default() };
    for edge in 0..=batches.len() {
        for x in [-50.0, 50.0] {
            let position = vec3(x, edge as f32 * width - 300.0, 0.0);
            let uv = position.truncate() / 40.0;
            let color = [200, 150, 100, 60];
            group.vertices.push(GroupVertex { position, normal: Vec3::Z, uv, color });
        }
    }
    for (batch, number) in batches.into_iter().zip(0..) {
        group.indices.extend([0, 1, 3, 0, 3, 2].map(|corner| 2 * number + corner));
        group.batches.push(GroupBatch { indices: 6 * number..6 * number + 6, ..batch });
    }
    group
}

/// A scene with one building for each group.
fn scene_of(groups: impl IntoIterator<Item = Group>) -> Scene {
    let mut scene = Scene::new();
    for group in groups {
        let building = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap();
        scene.add_building(building, Affine3A::from_translation(CENTER)).unwrap();
    }
    scene
}

fn assert_looks_as_its_batches_do(group: Group) {
    let alone = |batch: &GroupBatch| Group { batches: vec![batch.clone()], ..group.clone() };
    let apart = scene_of(group.batches.iter().map(alone));
    let view = View { time: TimeOfDay::from_fraction(0.0), ..from_above() };
    let render = |scene: &Scene| metered(WEB).render(scene, &view).unwrap();
    let expected = render(&apart);
    assert!(expected.rgba() != render(&Scene::new()).rgba());
    assert!(expected.rgba() == render(&scene_of([group])).rgba());
}

/// The draws of a scene, less the backdrop's.
fn draws(scene: &Scene) -> usize {
    let mut renderer = renderer();
    renderer.draw(scene, &from_above()).unwrap();
    renderer.stats().draws - 1
}

fn batch() -> impl Strategy<Value = GroupBatch> {
    let rare = || prop::bool::weighted(0.15);
    let surface = prop::sample::select(&Surface::ALL[..]);
    (any::<[u8; 2]>(), surface, any::<bool>(), [rare(), rare(), rare(), rare()]).prop_map(
        |([seed, glow], surface, window, [is_small, clamps, blends, reflects])| GroupBatch {
            surface,
            window,
            night_glow: Rgb8::new(glow, 0, 0),
            wrap: [if clamps { Wrap::Clamp } else { Wrap::Repeat }; 2],
            blend: if blends { BlendMode::Alpha } else { BlendMode::Opaque },
            reflection: reflects.then(|| Reflection::Environment(texture(!seed))),
            ..GroupBatch::new(
                0..0,
                if is_small { Texture::solid([seed; 4]) } else { texture(seed) },
            )
        },
    )
}

proptest! {
    #![proptest_config(crate::config(12))]

    #[test]
    fn batches_that_share_vertices_keep_their_own_looks(
        batches in prop::collection::vec(batch(), 12),
    ) {
        assert_looks_as_its_batches_do(strip(batches));
    }
}

#[test]
fn neighbouring_batches_share_a_draw_if_their_textures_have_one_shape() {
    let mut batches: Vec<_> = (0..5).map(|seed| GroupBatch::new(0..0, texture(seed))).collect();
    batches[1].surface = Surface::Unlit;
    assert_eq!(draws(&scene_of([strip(batches.clone())])), 1);
    batches[2].texture = Texture::from_fn(Size::new(8, 4), |_, _| [255; 4]);
    assert_eq!(draws(&scene_of([strip(batches)])), 3);
}

#[test]
fn textures_that_overfill_an_array_go_into_the_next() {
    let batch = |number: u32| GroupBatch::new(0..0, texture((number % 251) as u8));
    let group = strip((0..300).map(batch).collect());
    assert_eq!(draws(&scene_of([group.clone()])), 2);
    assert_looks_as_its_batches_do(group);
}

#[test]
fn a_buildings_arrays_are_freed_with_it() {
    let mut scene = scene_of([strip(vec![GroupBatch::new(0..0, texture(1))])]);
    let mut renderer = renderer();
    renderer.draw(&scene, &from_above()).unwrap();
    assert_eq!(renderer.stats().texture_bytes, texture(1).bytes());
    let (id, ..) = scene.buildings().next().unwrap();
    scene.remove_building(id).unwrap();
    renderer.draw(&scene, &from_above()).unwrap();
    assert_eq!(renderer.stats().texture_bytes, 0);
}

#[test]
fn batches_that_repeat_too_many_indices_are_refused() {
    let mut group = strip(vec![GroupBatch::new(0..0, texture(1))]);
    group.indices = group.indices.repeat(1000);
    group.batches = vec![GroupBatch::new(0..6000, texture(1)); 3000];
    let error = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap_err();
    assert!(error.to_string().contains("indices in a group's batches"), "{error}");
}

/// A row of closed cubes, whose faces look outwards.
fn cubes(two_sided: bool) -> Group {
    let mut group = Group::default();
    for center in [-6.0, 0.0, 6.0].map(|x| Vec3::X * x) {
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let right = vec3(normal.z, normal.x, normal.y);
            let up = normal.cross(right);
            let first = group.vertices.len() as u32;
            for uv in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from) {
                let position = center + normal + right * uv.x + up * uv.y;
                group.vertices.push(GroupVertex { position, normal, uv, color: [255; 4] });
            }
            group.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
    }
    group.batches.push(GroupBatch { two_sided, ..GroupBatch::new(0..108, texture(1)) });
    group
}

#[test]
fn triangles_that_face_away_are_not_sent_and_the_picture_stays() {
    let scenes = [false, true].map(|two_sided| scene_of([cubes(two_sided)]));
    let mut renderers = [(); 2].map(|()| metered(WEB));
    // From a corner three faces of each cube may show. From beside the row, both ends may too.
    for (eye, sent) in
        [(vec3(15.1, 9.2, 7.3), 18), (vec3(0.3, -14.1, 6.2), 24), (vec3(-17.1, -9.3, -5.2), 18)]
    {
        let view = View { camera: Camera::look_at(CENTER + eye, CENTER), ..from_above() };
        let [culled, whole] = [0, 1].map(|at| renderers[at].render(&scenes[at], &view).unwrap());
        assert!(culled == whole);
        let left_out = renderers[1].stats().triangles - renderers[0].stats().triangles;
        assert_eq!(36 - left_out, sent, "from {eye}");
    }
}
