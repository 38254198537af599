//! Portals against brute force, and all that follows a building's groups.

use benilla_cpu::CpuBackend;
use benilla_math::color::Rgb8;
use benilla_math::portal::{MAX_DEPTH, ScreenRect};
use benilla_math::weather::{Kind, Weather};
use benilla_plan::{Picture, Renderer, Stats};
use benilla_scene::low_level::{Simulation, Snapshot};
use benilla_scene::{
    BlendedFog, Building, BuildingDesc, BuildingId, Camera, Chunk, Clutter, ClutterSet, Error,
    GroupFog, InBuilding, Instance, InstanceId, Lens, Liquid, LiquidKind, Model, ModelLight, Pool,
    Portal, Scene, Show, View, limits,
};
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, vec3};
use proptest::prelude::*;

use crate::props::{CENTER, gem, gem_desc, land, painted, plain, vector};
use crate::rooms::{Rooms, SIDE, color, corner_of};

/// Three rooms along x, and the shell.
const ROW: Rooms = Rooms { columns: 3, rows: 1 };
const SHELL: usize = 3;
/// The buildings stand clear of the hills.
const PLACE: Vec3 = vec3(CENTER.x, CENTER.y, 10.0);

/// The row, with doors between its rooms and one to the outside at its +x end.
fn row() -> BuildingDesc {
    ROW.desc(|_, _, heading| heading == IVec2::X)
}

fn place(scene: &mut Scene, desc: BuildingDesc) -> BuildingId {
    scene.add_building(Building::new(desc).unwrap(), Affine3A::from_translation(PLACE)).unwrap()
}

fn scene_of(desc: BuildingDesc) -> (Scene, BuildingId) {
    let mut scene = land(2, |at| painted(at, 40));
    let id = place(&mut scene, desc);
    (scene, id)
}

/// A view from a point in the building's model space.
fn view_from(eye: Vec3, forward: Vec3) -> View {
    let camera = Camera { forward, ..Camera::look_at(PLACE + eye, Vec3::ZERO) };
    View { show: Show { glow: false, ..Show::default() }, ..plain(camera) }
}

fn without_portals(view: &View) -> View {
    View { show: Show { portals: false, ..view.show }, ..view.clone() }
}

fn render(scene: &Scene, view: &View) -> (Picture, Stats) {
    let mut renderer = Renderer::new(CpuBackend::new());
    (renderer.render(scene, view).unwrap(), renderer.stats())
}

fn pixel(scene: &Scene, view: &View, x: usize, y: usize) -> [u8; 4] {
    let first = 4 * (y * view.size.width as usize + x);
    render(scene, view).0.rgba()[first..first + 4].try_into().unwrap()
}

fn ask<T>(scene: &Scene, view: &View, question: impl FnOnce(Snapshot) -> T) -> T {
    question(Simulation::default().advance(scene, view).unwrap())
}

fn seen_groups(scene: &Scene, id: BuildingId, view: &View) -> Vec<usize> {
    let placed = scene.tables().buildings.get(id).unwrap();
    ask(scene, view, |snapshot| {
        let groups = 0..placed.groups.len();
        groups.filter(|&group| snapshot.visibility.sees_group(id, placed, group)).collect()
    })
}

fn add_doodad(
    scene: &mut Scene,
    model: Model,
    at: Vec3,
    building: BuildingId,
    groups: &[usize],
) -> InstanceId {
    let in_building = Some(InBuilding { building, groups: groups.into() });
    let doodad = Instance::new(model, Affine3A::from_translation(at));
    scene.add_instance(Instance { in_building, ..doodad }).unwrap()
}

fn pool_in(middle: Vec3) -> Pool {
    let liquid = Liquid {
        wet: (0..64).map(|cell| cell == 0).collect(),
        ..Liquid::level(LiquidKind::Magma, 0.5, 9)
    };
    Pool { liquid, corner: middle.truncate() - 2.0, color: Rgb8::WHITE, flows: false }
}

#[test]
fn the_picture_with_portals_equals_the_picture_without() {
    let maze = Rooms { columns: 3, rows: 3 };
    let inside =
        (0..maze.count(), vector(-5.5..5.5)).prop_map(move |(room, at)| maze.middle(room) + at);
    let outside =
        vector(-30.0..30.0).prop_map(move |at| maze.middle(4) + at.with_z(at.z.abs() / 3.0));
    let is_clear_of_walls =
        move |eye: &Vec3| (*eye - maze.middle(4)).truncate().abs().max_element() > 19.0;
    let eye = prop_oneof![3 => inside, 1 => outside.prop_filter("outside", is_clear_of_walls)];
    let forward = vector(-1.0..1.0).prop_filter("a direction", |it| it.length() > 0.1);
    let cases = (any::<u64>(), any::<bool>(), -3f32..3.0, eye, forward, 30f32..120.0);
    let saved_triangles = std::cell::Cell::new(0);
    let rooms_seen_through_doors = std::cell::Cell::new(0);
    proptest!(crate::config(160), |((doors, is_sealed, turn, eye, forward, fov) in cases)| {
        let mut desc = maze.desc(|from, to, heading| {
            let bit = 5 * from as i32 + (heading.x + 2 * heading.y + 2);
            (to < maze.count() || !is_sealed) && (doors >> bit) & 3 != 0
        });
        desc.groups[4].pool = Some(pool_in(maze.middle(4)));
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_z(turn), PLACE);
        let mut scene = land(2, |at| painted(at, 40));
        let id = scene.add_building(Building::new(desc).unwrap(), transform).unwrap();
        let model = gem(7);
        for room in 0..maze.count() {
            let corner = transform.transform_point3(corner_of(maze.middle(room)));
            add_doodad(&mut scene, model.clone(), corner, id, &[room]);
            let unit = transform * Affine3A::from_translation(maze.middle(room) - Vec3::Z);
            scene.add_instance(Instance::new(model.clone(), unit)).unwrap();
            let tree = transform * Affine3A::from_translation(maze.middle(room) + Vec3::X * 40.0);
            let tree = Instance { fades: true, ..Instance::new(model.clone(), tree) };
            scene.add_instance(tree).unwrap();
        }
        let mut view = view_from(transform.transform_vector3(eye), forward * vec3(1.0, 1.0, 0.4));
        view.camera.lens = Lens::Perspective { fov, near: 0.05 };

        let (culled, culled_stats) = render(&scene, &view);
        let (whole, whole_stats) = render(&scene, &without_portals(&view));
        let pairs = culled.rgba().chunks(4).zip(whole.rgba().chunks(4)).enumerate();
        let differing: Vec<_> = pairs.filter(|(_, (a, b))| a != b).collect();
        prop_assert!(differing.is_empty(), "{} pixels differ: {:?}", differing.len(), differing[0]);
        saved_triangles.set(saved_triangles.get() + whole_stats.triangles - culled_stats.triangles);
        let further_rooms = culled_stats.portal_groups.saturating_sub(2);
        rooms_seen_through_doors.set(rooms_seen_through_doors.get() + further_rooms);
    });
    assert!(saved_triangles.get() > 100_000 && rooms_seen_through_doors.get() > 80);
}

#[test]
fn with_no_window_nothing_of_the_outside_is_drawn() {
    let (mut scene, id) = scene_of(row());
    let tree = Instance::new(gem(1), Affine3A::from_translation(PLACE + vec3(-20.0, 0.0, 6.0)));
    scene.add_instance(tree).unwrap();
    let view =
        View { weather: Weather::new(Kind::Rain, 1.0), ..view_from(ROW.middle(0), Vec3::NEG_X) };
    let stats = render(&scene, &view).1;
    assert_eq!((stats.groups, stats.portal_groups, stats.chunks, stats.instances), (1, 2, 0, 0));
    assert_eq!(stats.draws, 2, "the room and the backdrop");

    let stats = render(&scene, &without_portals(&view)).1;
    assert!(stats.chunks > 0 && stats.instances == 1 && stats.portal_groups == 4);
    assert_eq!(seen_groups(&scene, id, &view), [0]);
}

#[test]
fn a_window_is_the_last_door_and_only_what_is_in_it_is_drawn() {
    let (mut scene, id) = scene_of(row());
    let [ahead, aside] = [0.0, 20.0].map(|y| {
        let at = Affine3A::from_translation(PLACE + vec3(60.0, y, 6.0));
        scene.add_instance(Instance::new(gem(1), at)).unwrap()
    });
    let view = view_from(ROW.middle(0), Vec3::X);
    assert_eq!(seen_groups(&scene, id, &view), [0, 1, 2, SHELL]);
    ask(&scene, &view, |snapshot| {
        let [ScreenRect { min, max }] = snapshot.visibility.windows().collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        let half = Vec2::splat(2.0 / 30.0) / view.camera.half_view(view.size);
        assert!(min.abs_diff_eq(-half, 1e-5) && max.abs_diff_eq(half, 1e-5));
        assert!(snapshot.sees_instance(ahead) && !snapshot.sees_instance(aside));
    });
    assert!(render(&scene, &view).1.chunks < render(&scene, &without_portals(&view)).1.chunks);
}

#[test]
fn clutter_shows_only_through_a_window() {
    let grass = Clutter::everywhere(ClutterSet::of(gem(1), 1));
    let mut scene =
        land(3, |_| Chunk { clutter: Some(grass.clone()), ..Chunk::flat(PLACE.z - 1.0) });
    place(&mut scene, row());
    let tufts = |view: &View| render(&scene, view).1.tufts;
    let at_the_wall = view_from(ROW.middle(0), Vec3::NEG_X);
    assert_eq!(tufts(&at_the_wall), 0);
    assert!(tufts(&without_portals(&at_the_wall)) > 0);
    // From the first room, the nearest ground that the door shows is too far away for clutter.
    let at_the_door = view_from(ROW.middle(1), Vec3::X);
    assert!((1..tufts(&without_portals(&at_the_door))).contains(&tufts(&at_the_door)));
}

#[test]
fn an_eye_in_a_doorway_sees_both_groups_and_the_outside() {
    let (scene, id) = scene_of(row());
    for past_the_door in [-0.05, 0.0, 0.05] {
        let between_rooms =
            view_from(ROW.middle(0) + Vec3::X * (SIDE / 2.0 + past_the_door), Vec3::Y);
        assert_eq!(seen_groups(&scene, id, &between_rooms), [0, 1]);
        let front_door = ROW.middle(2) + Vec3::X * (SIDE / 2.0 + past_the_door);
        assert!(
            seen_groups(&scene, id, &view_from(front_door, Vec3::NEG_X)).starts_with(&[0, 1, 2])
        );
        assert!(ask(&scene, &view_from(front_door, Vec3::X), |it| it.visibility.sees_outside()));
    }
}

#[test]
fn the_eye_is_over_a_solid_face_drawn_or_not_unless_terrain_is_sooner() {
    let group_of_eye = |scene: &Scene| {
        let view = view_from(ROW.middle(0) + vec3(0.3, 0.1, 0.0), Vec3::X);
        scene.surroundings(&view).inside().map(|eye| eye.group_index)
    };
    let mut desc = row();
    let triangles = desc.groups[0].indices.len() / 3;
    desc.groups[0].solid = vec![false; triangles];
    assert_eq!(group_of_eye(&scene_of(desc.clone()).0), None);

    desc.groups[0].solid = vec![true; triangles];
    desc.groups[0].batches.clear();
    assert_eq!(group_of_eye(&scene_of(desc.clone()).0), Some(0));
    for (ground, expected) in [(2.0, None), (9.0, Some(0))] {
        let mut scene = land(2, |_| Chunk::flat(PLACE.z + ground));
        place(&mut scene, desc.clone());
        assert_eq!(group_of_eye(&scene), expected);
    }
}

#[test]
fn the_flood_passes_ten_portals_and_no_more() {
    let corridor = Rooms { columns: 14, rows: 1 };
    let (scene, id) = scene_of(corridor.desc(|_, _, heading| heading == IVec2::X));
    let seen = seen_groups(&scene, id, &view_from(corridor.middle(0), Vec3::X));
    assert_eq!(seen, Vec::from_iter(0..=MAX_DEPTH as usize));
}

#[test]
fn a_flood_with_too_many_routes_gives_up_and_shows_everything() {
    let corridor = Rooms { columns: 14, rows: 1 };
    let mut desc = corridor.desc(|_, _, heading| heading == IVec2::X);
    for group in &mut desc.groups {
        group.portals = group.portals.iter().cycle().take(60).cloned().collect();
    }
    let (scene, id) = scene_of(desc);
    let view = view_from(corridor.middle(0), Vec3::X);
    assert_eq!(seen_groups(&scene, id, &view).len(), 15);
    assert!(ask(&scene, &view, |snapshot| snapshot.visibility.windows().eq([ScreenRect::FULL])));
}

#[test]
fn a_ring_of_portals_in_one_plane_ends() {
    let mut desc = row();
    let door = desc.groups[0].portals[0].clone();
    for room in 0..3 {
        desc.groups[room].portals = vec![Portal { beyond: (room + 1) % 3, ..door.clone() }];
        desc.groups[room].portals.push(Portal { beyond: room, ..door.clone() });
    }
    let (scene, id) = scene_of(desc);
    assert_eq!(seen_groups(&scene, id, &view_from(ROW.middle(0), Vec3::X)), [0, 1, 2]);
}

#[test]
fn a_building_shows_whole_without_portals_without_a_shell_and_from_above() {
    let from_the_side = view_from(ROW.middle(1) - Vec3::Y * 40.0, Vec3::Y);
    let (scene, id) = scene_of(row());
    assert_eq!(seen_groups(&scene, id, &from_the_side), [SHELL]);
    let from_above =
        plain(Camera::top_down((PLACE + ROW.middle(1) + Vec3::Z * 99.0).as_dvec3(), 60.0));
    assert_eq!(render(&scene, &from_above).1.groups, 4);

    let mut dungeon = row();
    dungeon.groups[SHELL].batches.clear();
    assert_eq!(render(&scene_of(dungeon).0, &from_the_side).1.groups, 3);

    let (scene, _) = scene_of(ROW.desc(|_, _, _| false));
    assert_eq!(render(&scene, &from_the_side).1.groups, 4);
    assert!(render(&scene, &view_from(ROW.middle(0), Vec3::X)).1.chunks > 0);
}

#[test]
fn a_group_that_ignores_portals_is_drawn_but_not_seen_through() {
    let mut desc = row();
    desc.groups[1].ignores_portals = true;
    let (scene, id) = scene_of(desc);
    assert_eq!(seen_groups(&scene, id, &view_from(ROW.middle(0), Vec3::X)), [0, 1]);
    assert_eq!(
        seen_groups(&scene, id, &view_from(ROW.middle(1) - Vec3::Y * 40.0, Vec3::Y)),
        [1, SHELL]
    );
}

#[test]
fn a_doodad_and_its_light_follow_its_groups_until_the_building_goes() {
    let (mut scene, id) = scene_of(row());
    let mut lamp = gem_desc(3);
    lamp.lights.push(ModelLight { position: Vec3::Z, ..ModelLight::default() });
    let at = PLACE + corner_of(ROW.middle(0));
    let lamp = add_doodad(&mut scene, Model::new(lamp).unwrap(), at, id, &[0]);
    let shared = add_doodad(&mut scene, gem(4), at, id, &[0, SHELL]);
    let view = view_from(ROW.middle(0) - Vec3::Y * 40.0, vec3(0.0, 1.0, -0.3));
    let shown = |scene: &Scene, view: &View| {
        ask(scene, view, |snapshot| {
            let lights = snapshot.visibility.lights(scene).for_model(at).indices().len();
            (snapshot.sees_instance(lamp), snapshot.sees_instance(shared), lights)
        })
    };
    assert_eq!(shown(&scene, &view), (false, true, 0));
    assert_eq!(shown(&scene, &without_portals(&view)), (true, true, 1));

    // The same renderer draws each, so its caches must follow.
    let mut renderer = Renderer::new(CpuBackend::new());
    let unlit = renderer.render(&scene, &view).unwrap();
    assert!(renderer.render(&scene, &without_portals(&view)).unwrap() != unlit);
    assert!(renderer.render(&scene, &view).unwrap() == unlit);
    scene.remove_building(id).unwrap();
    assert!(renderer.render(&scene, &view).unwrap() == render(&scene, &view).0);
    assert_eq!((renderer.stats().instances, shown(&scene, &view)), (2, (true, true, 1)));
}

#[test]
fn a_pool_shows_with_its_group_or_a_neighbour() {
    let mut desc = ROW.desc(|_, to, _| to != SHELL);
    desc.groups[2].pool = Some(pool_in(ROW.middle(2)));
    let (scene, id) = scene_of(desc);
    let placed = scene.tables().buildings.get(id).unwrap();
    let shows = [0, 1, 2].map(|room| {
        ask(&scene, &view_from(ROW.middle(room), Vec3::Y), |it| {
            it.visibility.sees_pool(id, placed, 2)
        })
    });
    assert_eq!(shows, [false, true, true]);
}

#[test]
fn the_weather_and_the_skybox_need_a_group_in_sight_that_shows_them() {
    let mut desc = ROW.desc(|_, to, _| to != SHELL);
    desc.groups[2].shows_weather = true;
    desc.groups[2].shows_skybox = true;
    desc.skybox = Some(gem(9));
    let (scene, _) = scene_of(desc);
    for (forward, shows) in [(Vec3::X, true), (Vec3::NEG_X, false)] {
        let view =
            View { weather: Weather::new(Kind::Rain, 0.5), ..view_from(ROW.middle(0), forward) };
        ask(&scene, &view, |snapshot| {
            let sky = snapshot.sky.unwrap();
            assert_eq!((sky.skybox.is_some(), !sky.precipitation.drops.is_empty()), (shows, shows));
        });
    }
}

const RED_FOG: GroupFog = GroupFog {
    center: Vec3::ZERO,
    radius: f32::INFINITY,
    color: Rgb8::new(255, 0, 0),
    end: 1.0,
    start_fraction: 0.0,
};

#[test]
fn a_rooms_fog_reaches_only_the_rooms_of_its_building_and_what_is_in_them() {
    let mut desc = row();
    desc.groups[2].fogs.push(RED_FOG);
    let (mut scene, _) = scene_of(desc);
    // Another building stands in line with the front door, and has a door at its near end.
    let other =
        Building::new(ROW.desc(|from, _, heading| from == 0 && heading == IVec2::NEG_X)).unwrap();
    scene.add_building(other, Affine3A::from_translation(PLACE + Vec3::X * 40.0)).unwrap();
    let view = view_from(ROW.middle(2), Vec3::X);
    let red = [255, 0, 0, 255];
    assert_eq!(pixel(&scene, &view, 4, 32), red);
    assert_eq!(pixel(&scene, &view, 48, 32), color(0));
    assert_eq!(pixel(&scene, &view, 59, 32), color(SHELL));

    for (x, is_fogged) in [(32.0, false), (28.0, true)] {
        let at = Affine3A::from_translation(PLACE + vec3(x, 0.0, 6.0));
        scene.add_instance(Instance::new(gem(1), at)).unwrap();
        assert_eq!(pixel(&scene, &view, 48, 32) == red, is_fogged);
    }
}

#[test]
fn a_sealed_room_is_cleared_to_its_fog() {
    let mut desc = ROW.desc(|_, to, _| to != SHELL);
    desc.groups[0].fogs.push(GroupFog { end: 500.0, ..RED_FOG });
    // The room keeps only its ceiling and its floor.
    desc.groups[0].batches[0].indices.end = 2 * 9 * 6;
    let view = view_from(ROW.middle(0), Vec3::NEG_X);
    assert_eq!(pixel(&scene_of(desc).0, &view, 48, 32), [255, 0, 0, 255]);
}

#[test]
fn fogs_are_mixed_in_from_the_farthest() {
    let eye = ROW.middle(0);
    let base = GroupFog { color: Rgb8::new(250, 216, 144), end: 100.0, ..RED_FOG };
    let sphere = |distance: f32, end| {
        let center = eye + Vec3::X * distance;
        let fog = GroupFog { center, radius: 3.3611, color: Rgb8::new(253, 207, 158), end, ..base };
        BlendedFog { fog, inner_radius: 0.0 }
    };
    let blend = |fogs: &[BlendedFog]| {
        let mut desc = row();
        desc.groups[0].fogs.push(base);
        desc.groups[0].blended_fogs = fogs.into();
        scene_of(desc).0.surroundings(&view_from(eye, Vec3::X)).room_fog().unwrap()
    };
    let fog = blend(&[sphere(1.0, 83.333), sphere(3.4, 5.0)]);
    approx::assert_abs_diff_eq!(fog.end, 88.292, epsilon = 1e-3);
    assert!((fog.color * 255.0).abs_diff_eq(vec3(252.1, 209.7, 153.8), 0.05));
    assert_eq!(blend(&[sphere(0.0, 20.0), sphere(1.0, 83.333)]).end.round(), 20.0);
}

#[test]
fn bad_portals_and_groups_are_refused() {
    let faults: [fn(&mut BuildingDesc); 6] = [
        |desc| desc.groups[0].blended_fogs.push(BlendedFog { fog: RED_FOG, inner_radius: 0.0 }),
        |desc| desc.groups[0].portals[0].beyond = 4,
        |desc| desc.groups[0].portals[0].corners.truncate(2),
        |desc| desc.groups[0].portals[0].corners[1].x = f32::NAN,
        |desc| desc.groups[0].portals[0].plane *= 2.0,
        |desc| desc.groups[0].solid = vec![true],
    ];
    for fault in faults {
        let mut desc = row();
        fault(&mut desc);
        assert!(matches!(Building::new(desc), Err(Error::Invalid { .. })));
    }
    let mut desc = row();
    assert!(desc.connect(0, 9, &[Vec3::X, Vec3::Y, Vec3::Z]).is_err());
    assert!(desc.connect(0, 1, &[Vec3::X; 3]).is_err());
    desc.groups[0].portals[0].corners.resize(limits::PORTAL_CORNERS, Vec3::ZERO);
    assert!(matches!(Building::new(desc), Err(Error::Limit { .. })));

    let (mut scene, building) = scene_of(row());
    for groups in [&[4][..], &[]] {
        let in_building = Some(InBuilding { building, groups: groups.into() });
        let doodad = Instance { in_building, ..Instance::new(gem(1), Affine3A::IDENTITY) };
        assert!(scene.add_instance(doodad).is_err());
    }
}
