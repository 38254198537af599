//! The portals, solid faces and fogs of WMOs.

use benilla_data::{Files, World};
use benilla_math::glam::{Affine3A, Vec3, vec3, vec4};
use benilla_math::grid::TileId;
use benilla_math::portal::ScreenRect;
use benilla_scene::low_level::{FaceKinds, Ray, Simulation};
use benilla_scene::{Building, Camera, Group, Scene, Size, View};

use crate::{
    assert_fails, load, load_lone,
    make::{
        self, Put,
        m2::M2,
        wmo::{self, EXTERIOR, INTERIOR},
    },
    outside,
};

fn root() -> Vec<u8> {
    wmo::root(&[EXTERIOR, INTERIOR], "")
}

fn room() -> Vec<u8> {
    wmo::Group { flags: INTERIOR, doodads: vec![0, 0], ..wmo::Group::default() }.bytes()
}

/// `inn.wmo` with its room, group 1, and without the file of group 0.
fn inn(root: Vec<u8>, room: Vec<u8>) -> Files {
    Files::default().with("inn.wmo", root).with("inn_001.wmo", room).with("chair.m2", M2::empty().0)
}

fn groups(scene: &Scene) -> &[Group] {
    &scene.buildings().next().unwrap().1.desc().groups
}

/// Gives the root's chunk of this `tag` other contents.
fn with_chunk(root: Vec<u8>, tag: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    let start = make::find(&root, tag);
    let length = u32::from_le_bytes(root[start + 4..start + 8].try_into().unwrap()) as usize;
    [&root[..start], &make::chunk(tag, contents), &root[start + 8 + length..]].concat()
}

#[test]
fn a_missing_group_keeps_its_number_its_kind_and_its_portals() {
    let references = make::bytes(&[[0_i16, 0, 1, 0], [0, 1, -1, 0]]);
    let (scene, subject) = load("inn.wmo", &inn(with_chunk(root(), b"MOPR", &references), room()));
    let [porch, room] = groups(&scene) else { panic!() };
    assert!(porch.is_exterior() && porch.batches.is_empty() && room.interior);
    assert_eq!((room.portals[0].beyond, room.portals[0].plane), (0, vec4(1.0, 0.0, 0.0, 0.0)));
    assert_eq!((porch.portals[0].beyond, porch.portals[0].plane), (1, vec4(-1.0, 0.0, 0.0, 0.0)));
    let listing = scene.instance(subject.instances[0]).unwrap().in_building.clone().unwrap();
    assert_eq!((listing.building, &listing.groups[..]), (subject.buildings[0], &[1][..]));
}

#[test]
fn a_reference_that_leads_nowhere_or_to_junk_gives_no_portal() {
    let [corners, portal, reference] =
        [b"MOPV", b"MOPT", b"MOPR"].map(|tag| make::find(&root(), tag) + 8);
    for root in [
        root().put(reference, 7_u16),
        root().put(reference + 2, 0xFFFF_u16),
        root().put(portal + 2, 2_u16),
        root().put(portal + 2, 5_u16),
        root().put(portal + 4, 0.0_f32),
        root().put(portal + 16, f32::NAN),
        root().put(corners, f32::INFINITY),
    ] {
        let (scene, subject) = load("inn.wmo", &inn(root, room()));
        assert!(groups(&scene)[1].portals.is_empty() && subject.report.errors.is_empty());
    }
}

#[test]
fn references_cannot_multiply_corners_past_the_limit() {
    let root = with_chunk(root(), b"MOPV", &vec![0; 12 * 60_000]);
    let root = with_chunk(root, b"MOPR", &make::bytes(&[[0_u16, 1, 1, 0]; 100]));
    let corner_count = make::find(&root, b"MOPT") + 8 + 2;
    let files = inn(root.put(corner_count, 60_000_u16), room().put(20 + 38, 100_u16));
    let result = benilla_data::Subject::from_files(&mut Scene::new(), "inn.wmo", &files);
    assert_fails(result, &["inn.wmo", "corners of portals", "limit"]);
}

#[test]
fn a_face_is_solid_unless_it_is_a_detail() {
    let faces = make::find(&room(), b"MOPY") + 8;
    let room = room().put(faces, [0x24_u8, 0, 0x20, 1, 0x04, 0, 0x08, 255]);
    let (scene, _) = load("inn.wmo", &inn(root(), room));
    assert_eq!(groups(&scene)[1].solid, [false, true, false, true]);
}

#[test]
fn a_lone_fog_record_and_a_flagged_one_do_not_apply() {
    let record = |flags: u32, end: f32| vec![0; 48].put(0, flags).put(16, [9.0_f32, 9.0, end]);
    let end_of_fog = |records: &[Vec<u8>]| {
        let root = with_chunk(root(), b"MFOG", &records.concat());
        let (scene, _) =
            load("inn.wmo", &inn(root, room().put(20 + 48, [records.len() as u8 - 1; 4])));
        let view = View::new(Camera::look_at(vec3(5.0, 1.0, 2.0), Vec3::ZERO), Size::new(4, 4));
        scene.surroundings(&view).room_fog().map(|fog| fog.end)
    };
    assert_eq!(end_of_fog(&[record(0, 90.0)]), None);
    assert_eq!(end_of_fog(&[record(1, 90.0), record(0, 20.0)]), Some(20.0));
    assert_eq!(end_of_fog(&[record(1, 90.0), record(1, 20.0)]), Some(90.0));
}

/// A level view of 60° and 16:9 along ±x.
fn level_view(eye: Vec3, facing: f32) -> View {
    View::new(Camera::look_at(eye, eye + Vec3::X * facing).with_fov(60.0), Size::new(160, 90))
}

fn flood(scene: &Scene, view: &View) -> (Vec<usize>, Vec<ScreenRect>) {
    let (id, placed) = scene.tables().buildings.iter().next().unwrap();
    let mut simulation = Simulation::default();
    let visibility = simulation.advance(scene, view).unwrap().visibility;
    let seen = (0..placed.groups.len()).filter(|&group| visibility.sees_group(id, placed, group));
    (seen.collect(), visibility.windows().collect())
}

#[track_caller]
fn assert_rect(rect: ScreenRect, expected: [f32; 4]) {
    let found = vec4(rect.min.x, rect.min.y, rect.max.x, rect.max.y);
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found}");
}

/// The rectangle of the portal from one group to another.
fn portal_rect(scene: &Scene, view: &View, from: usize, to: usize) -> ScreenRect {
    let portal = groups(scene)[from].portals.iter().find(|portal| portal.beyond == to).unwrap();
    let opening = benilla_math::portal::Opening { corners: &portal.corners, plane: portal.plane };
    let eye = view.camera.eye.as_vec3();
    let to_clip = |corner: Vec3| {
        let clip = view.camera.view_projection(view.size) * (corner - eye).extend(1.0);
        vec3(clip.x, clip.y, clip.w)
    };
    opening.screen_rect(eye, to_clip).unwrap()
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_inn_has_its_eye_in_the_right_group() {
    let folder = outside("public/wmo");
    let (scene, _) = load_lone(folder.join("inn.wmo"));
    let portal_counts: Vec<_> = groups(&scene).iter().map(|group| group.portals.len()).collect();
    assert_eq!(portal_counts, [1, 2, 2, 2, 1, 2, 1, 1, 1, 4, 3]);
    let solid = &groups(&scene)[3].solid;
    assert_eq!((solid.len(), solid.iter().filter(|&&is_solid| is_solid).count()), (2026, 948));

    let eye = vec3(-25.0, 2.0, 2.0);
    let down = Ray::new(eye, Vec3::NEG_Z, 0.0..=99.0).unwrap();
    let (face, hit) = scene.geometry().raycast_solid(&down).unwrap();
    assert_eq!((face.group_index, face.first_index / 3), (3, 1901));
    assert!((eye.z - hit.distance - 0.4232).abs() < 1e-4);
    let drawn = scene.geometry().raycast(&down, FaceKinds::BUILDINGS, |_| true).unwrap();
    assert!(drawn.intersection.distance < hit.distance);

    let surroundings = scene.surroundings(&level_view(vec3(-25.0, -7.0, 2.0), 1.0));
    let over_the_stairs = surroundings.inside().unwrap();
    assert_eq!((over_the_stairs.group_index, over_the_stairs.second_root), (3, Some(6)));
    let fog = surroundings.room_fog().unwrap();
    assert_eq!((fog.end.round(), fog.start_fraction), (100.0, 0.25));
    assert!((fog.color * 255.0).abs_diff_eq(vec3(250.0, 216.0, 144.0), 1e-3));
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_inn_is_flooded_from_outside_and_from_inside() {
    let folder = outside("public/wmo");
    let (scene, _) = load_lone(folder.join("inn.wmo"));
    let at_the_door = level_view(vec3(30.0, -2.5, 2.0), -1.0);
    assert_eq!(flood(&scene, &at_the_door), (vec![0, 1, 2], vec![ScreenRect::FULL]));
    let outer_door = portal_rect(&scene, &at_the_door, 0, 1);
    let inner_door = portal_rect(&scene, &at_the_door, 1, 2);
    assert_rect(outer_door.intersection(inner_door), [-0.1431, -0.1722, 0.1287, 0.2560]);

    let in_the_kitchen = vec3(-25.0, 2.0, 2.0);
    let inwards = level_view(in_the_kitchen, 1.0);
    assert_eq!(flood(&scene, &inwards), (vec![3, 9, 10], vec![]));
    let first_door = portal_rect(&scene, &inwards, 3, 10);
    let second_door = portal_rect(&scene, &inwards, 10, 9);
    assert_rect(first_door.intersection(second_door), [-0.1895, 0.4569, -0.1452, 0.6810]);
    assert_eq!(flood(&scene, &level_view(in_the_kitchen, -1.0)), (vec![3], vec![]));

    // The file of group 2 is absent, so it gets a floor to stand on.
    let mut desc = scene.buildings().next().unwrap().1.desc().clone();
    let vertex = desc.groups[3].vertices[0];
    let floor = [vec3(11.0, -4.0, 1.0), vec3(14.0, -2.0, 1.0), vec3(11.0, -1.0, 1.0)];
    desc.groups[2].vertices =
        floor.map(|position| benilla_scene::GroupVertex { position, ..vertex }).into();
    desc.groups[2].indices = vec![0, 1, 2];
    desc.groups[2].solid = vec![true];
    let mut scene = Scene::new();
    scene.add_building(Building::new(desc).unwrap(), Affine3A::IDENTITY).unwrap();
    let (seen, windows) = flood(&scene, &level_view(vec3(12.0, -2.5, 2.0), 1.0));
    assert_eq!((seen, windows.len()), (vec![0, 1, 2], 1));
    assert_rect(windows[0], [-0.2417, -0.3235, 0.2687, 0.4809]);
}

/// The expected counts are those of the public benilla client. From the room it finds two fewer:
/// those of a far house whose door is in the window, which the flood reaches from outside.
#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_portals_of_the_town_leave_what_another_client_finds() {
    let folder = outside("town");
    let mut scene = Scene::new();
    let mut world = World::open(&Files::open(&folder).unwrap(), "Azeroth", &mut scene).unwrap();
    assert!(world.load(&mut scene, TileId::all()).errors.is_empty());
    let mut buildings = scene.tables().buildings.iter();
    let (id, city) = buildings.find(|(_, placed)| placed.groups.len() == 260).unwrap();
    let groups_left = |line: &str| {
        let numbers: Vec<f32> = line.split(' ').skip(1).map(|word| word.parse().unwrap()).collect();
        let camera = Camera::look_at(Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]));
        let view = View::new(camera.with_fov(70.0), Size::new(160, 90));
        Simulation::default().advance(&scene, &view).unwrap().visibility.groups_left(id, city)
    };
    let cameras = std::fs::read_to_string(folder.join("cameras.txt")).unwrap();
    let counts: Vec<_> = cameras.lines().skip(1).map(groups_left).collect();
    assert_eq!(counts, [53 + 2, 77, 68, 105, 99]);
}
