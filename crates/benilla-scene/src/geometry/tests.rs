//! The index against brute force.

use benilla_math::grid::ChunkId;
use benilla_math::random::Rng;
use benilla_math::terrain::{self, Holes};
use glam::{Affine3A, DVec2, DVec3, Quat, Vec2, Vec3, vec3};

use crate::low_level::{BuildingFace, Face, FaceKinds, GridVertex, QueryBuffers, Ray, TerrainFace};
use crate::{
    Bounds, Building, BuildingDesc, Chunk, Group, GroupBatch, GroupVertex, InLiquid, Liquid,
    LiquidKind, Pool, Scene, Texture,
};

/// Where four tiles meet, at city coordinates.
const CENTER: Vec3 = vec3(-9066.667, -533.333, 0.0);

pub(crate) fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    vec3(rng.range(-reach, reach), rng.range(-reach, reach), rng.range(-reach, reach))
}

pub(crate) fn spot(rng: &mut Rng) -> Vec3 {
    CENTER + vector(rng, 1.0) * vec3(70.0, 70.0, 15.0)
}

fn group_of(positions: Vec<Vec3>, batches: &[[u32; 2]]) -> Group {
    let vertex =
        |position| GroupVertex { position, normal: Vec3::Z, uv: Vec2::ZERO, color: [9; 4] };
    let batch = |&[start, end]: &[u32; 2]| GroupBatch::new(start..end, Texture::solid([0; 4]));
    Group {
        indices: (0..positions.len() as u32).collect(),
        vertices: positions.into_iter().map(vertex).collect(),
        batches: batches.iter().map(batch).collect(),
        ..Group::default()
    }
}

fn building_of(groups: Vec<Group>) -> Building {
    Building::new(BuildingDesc { groups, skybox: None }).unwrap()
}

/// Loose triangles, in batches that are out of order, overlap, leave a gap and start anywhere.
pub(crate) fn rubble(rng: &mut Rng) -> Building {
    let mut groups = vec![Group::default()];
    for _ in 0..7 {
        let middle = vector(rng, 12.0);
        let mut positions = Vec::new();
        for _ in 0..40 {
            let near = middle + vector(rng, 6.0);
            positions.extend([(); 3].map(|()| near + vector(rng, 3.0)));
        }
        groups.push(group_of(positions, &[[60, 114], [0, 45], [30, 54], [9, 12], [7, 16], [5, 5]]));
    }
    building_of(groups)
}

pub(crate) fn place(scene: &mut Scene, building: &Building, rng: &mut Rng) {
    let scale = vector(rng, 0.5) + 1.0;
    let rotation = Quat::from_scaled_axis(vector(rng, 2.0));
    let transform = Affine3A::from_scale_rotation_translation(scale, rotation, spot(rng));
    scene.add_building(building.clone(), transform).unwrap();
}

/// Hills across four tiles, with holes, lakes and a missing chunk.
pub(crate) fn hills() -> Scene {
    let mut scene = Scene::new();
    for row in 782..786 {
        for column in (526..530).filter(|&column| (row, column) != (783, 529)) {
            let id = ChunkId::new(column, row).unwrap();
            let height = |at: DVec2| 6.0 * ((at.x / 17.0).sin() + (at.y / 11.0).cos()) as f32;
            let mut chunk = Chunk::from_surface(id, height);
            chunk.holes = Holes(if column % 2 == 0 { 0x0421 } else { 0 });
            if row % 2 == 0 {
                chunk.liquids.push(Liquid::level(LiquidKind::River, 1.0, 9));
            }
            scene.set_chunk(id, chunk).unwrap();
        }
    }
    scene
}

/// Runs `check` on a scene again and again, as buildings come and go.
fn as_buildings_come_and_go(mut check: impl FnMut(&Scene, &mut Rng)) {
    let mut rng = Rng::new(3);
    let mut scene = hills();
    let buildings = [rubble(&mut rng), rubble(&mut rng), building_of(Vec::new())];
    for (additions, share_removed) in [(0, 0.0), (13, 0.0), (6, 0.3), (2, 0.8), (9, 0.0), (1, 1.0)]
    {
        let ids: Vec<_> = scene.buildings().map(|(id, ..)| id).collect();
        for id in ids {
            if rng.unit() < share_removed {
                scene.remove_building(id).unwrap();
            }
        }
        for building in buildings.iter().cycle().take(additions) {
            place(&mut scene, building, &mut rng);
        }
        check(&scene, &mut rng);
    }
}

fn random_kinds(rng: &mut Rng) -> FaceKinds {
    FaceKinds { ground: rng.unit() < 0.7, liquids: rng.unit() < 0.5, buildings: rng.unit() < 0.8 }
}

/// Every triangle, in the order that box queries promise.
fn all_faces(scene: &Scene, kinds: FaceKinds) -> Vec<Face<'_>> {
    let mut faces = Vec::new();
    for (id, chunk) in scene.tiles().flat_map(|tile| tile.chunks()) {
        let heights = scene.tables().terrain.get(id).unwrap().welded;
        for indices in terrain::triangles(chunk.holes).filter(|_| kinds.ground) {
            let corners = indices.map(|index| GridVertex {
                half_cells: terrain::vertex_half_cells(index.into()),
                height: heights[usize::from(index)],
            });
            faces.push(Face::Terrain(TerrainFace { chunk: id, liquid: None, corners }));
        }
        for liquid in chunk.liquids.iter().filter(|_| kinds.liquids) {
            for indices in liquid.triangles() {
                let corners = indices.map(|index| GridVertex {
                    half_cells: liquid.place(index) * 2,
                    height: liquid.points[index as usize].height,
                });
                let liquid = Some(liquid.kind);
                faces.push(Face::Terrain(TerrainFace { chunk: id, liquid, corners }));
            }
        }
    }
    for (id, placed) in scene.tables().buildings.iter().filter(|_| kinds.buildings) {
        for (group_index, group) in placed.building.desc().groups.iter().enumerate() {
            for batch in &group.batches {
                for first_index in batch.indices.clone().step_by(3) {
                    faces.push(Face::Building(BuildingFace {
                        id,
                        placed,
                        group_index,
                        first_index,
                    }));
                }
            }
        }
    }
    faces
}

/// A triangle's corners in the world, worked out apart from the code under test.
fn world_corners(face: &Face) -> [DVec3; 3] {
    match face {
        Face::Terrain(face) => face.corners.map(|corner| {
            face.chunk.point(corner.half_cells.as_vec2() / 16.0).extend(corner.height.into())
        }),
        Face::Building(face) => {
            let transform = face.placed.transform.as_daffine3();
            face.vertices().map(|vertex| transform.transform_point3(vertex.position.as_dvec3()))
        }
    }
}

/// The distance at which a line meets a triangle, by Möller and Trumbore's test.
fn reference_distance(origin: Vec3, direction: Vec3, face: &Face) -> Option<f64> {
    let [a, b, c] = world_corners(face);
    let direction = direction.as_dvec3().normalize();
    let from_a = origin.as_dvec3() - a;
    let determinant = (b - a).dot(direction.cross(c - a));
    let u = from_a.dot(direction.cross(c - a)) / determinant;
    let v = direction.dot(from_a.cross(b - a)) / determinant;
    let distance = (c - a).dot(from_a.cross(b - a)) / determinant;
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(distance)
}

#[test]
fn a_box_gives_the_triangles_in_it_in_drawing_order() {
    let mut buffers = QueryBuffers::default();
    let mut total = 0;
    as_buildings_come_and_go(|scene, rng| {
        for _ in 0..60 {
            let area = Bounds::around(spot(rng), rng.unit().powi(2) * 30.0);
            let kinds = random_kinds(rng);
            // Only a triangle with a point in the box is sure to be found.
            let has_point_inside = |corners: &[DVec3; 3]| {
                let [a, b, c] = *corners;
                let points = [a, b, c, a.midpoint(b), (a + b + c) / 3.0];
                points.iter().any(|point| area.touches(Bounds::around(point.as_vec3(), -0.01)))
            };
            let mut expected: Vec<_> = all_faces(scene, kinds).iter().map(world_corners).collect();
            expected.retain(has_point_inside);

            let mut found = Vec::new();
            let geometry = scene.geometry();
            geometry
                .visit_faces(area, kinds, &mut buffers, |face| found.push(world_corners(&face)));
            let near = Bounds::around(area.center(), 6.0 * area.half_size().x + 30.0);
            assert!(found.iter().all(|[a, ..]| near.touches(Bounds::of([a.as_vec3()]))));
            found.retain(has_point_inside);
            assert!(found == expected, "{} of {} in {area:?}", found.len(), expected.len());
            total += found.len();
        }
    });
    assert!(total > 10_000, "{total}");
}

#[test]
fn a_ray_gives_the_nearest_accepted_triangle() {
    let accept = |face: &Face| match face {
        Face::Terrain(face) => face.corners[0].half_cells.x != 5,
        Face::Building(face) => face.group_index != 3,
    };
    let mut terrain_hits = 0;
    let mut building_hits = 0;
    as_buildings_come_and_go(|scene, rng| {
        for step in 0..200 {
            let origin = spot(rng) + vector(rng, [0.0, 200.0][step % 2]);
            let direction = match step % 5 {
                0 => [Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y][step % 3],
                _ => spot(rng) - origin,
            };
            let near = rng.range(-5.0, 5.0);
            let far = if step % 3 == 0 { rng.range(5.0, 90.0) } else { f32::INFINITY };
            let kinds = random_kinds(rng);

            let faces = all_faces(scene, kinds).into_iter().filter(accept);
            let distances = faces.filter_map(|face| reference_distance(origin, direction, &face));
            let in_reach = distances.map(|it| it as f32).filter(|it| (near..=far).contains(it));
            let expected = in_reach.min_by(f32::total_cmp);

            let ray = Ray::new(origin, direction, near..=far).unwrap();
            let hit = scene.geometry().raycast(&ray, kinds, accept);
            assert_eq!(hit.is_some(), expected.is_some(), "{ray:?}");
            let (Some(hit), Some(expected)) = (hit, expected) else { continue };
            assert!((hit.intersection.distance - expected).abs() < 0.01, "{ray:?}");
            let [a, b, c] = world_corners(&hit.face);
            let weights = hit.intersection.weights.as_dvec3();
            let point = (a + (b - a) * weights.y + (c - a) * weights.z).as_vec3();
            assert!(point.distance(ray.point_at(expected)) < 0.02, "{ray:?}");
            match hit.face {
                Face::Terrain(_) => terrain_hits += 1,
                Face::Building(_) => building_hits += 1,
            }
        }
    });
    assert!(terrain_hits > 200 && building_hits > 100, "{terrain_hits} and {building_hits}");
}

#[test]
fn no_ray_slips_between_the_triangles_of_the_ground() {
    let mut scene = hills();
    let ids: Vec<_> = scene.tiles().flat_map(|tile| tile.chunks()).map(|(id, _)| id).collect();
    for id in ids {
        scene.set_chunk(id, Chunk::flat(0.0)).unwrap();
    }
    let mut rng = Rng::new(4);
    let middle_chunk = ChunkId::new(527, 784).unwrap();
    for vertex in 0..terrain::VERTICES as u32 {
        let target = middle_chunk.point(terrain::vertex_uv(vertex)).as_vec2().extend(0.0);
        for offset in [Vec3::Z * 9.0, vector(&mut rng, 300.0)] {
            let ray = Ray::new(target + offset, -offset, 0.0..=f32::INFINITY).unwrap();
            assert!(scene.geometry().raycast(&ray, FaceKinds::ALL, |_| true).is_some(), "{ray:?}");
        }
    }
}

#[test]
fn a_ray_needs_a_position_a_direction_and_a_length() {
    assert!(Ray::new(Vec3::NAN, Vec3::X, 0.0..=1.0).is_none());
    assert!(Ray::new(Vec3::ZERO, Vec3::ZERO, 0.0..=1.0).is_none());
    assert!(Ray::new(Vec3::ZERO, Vec3::INFINITY, 0.0..=1.0).is_none());
    assert!(Ray::new(Vec3::ZERO, Vec3::X, 0.0..=f32::NAN).is_none());
}

fn deck(height: f32) -> Group {
    let corners = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0];
    group_of(corners.map(|corner| corner.with_z(height)).into(), &[[0, 3]])
}

#[test]
fn a_tie_goes_to_the_last_building_and_its_first_triangle() {
    let mut scene = Scene::new();
    let building = building_of(vec![deck(0.0); 9]);
    let ray = Ray::new(Vec3::ONE, Vec3::NEG_Z, 0.0..=9.0).unwrap();
    for _ in 0..20 {
        let id = scene.add_building(building.clone(), Affine3A::IDENTITY).unwrap();
        let hit = scene.geometry().raycast(&ray, FaceKinds::ALL, |_| true).unwrap();
        assert!(matches!(hit.face, Face::Building(face) if face.id == id && face.group_index == 0));
    }
}

#[test]
fn a_floor_is_found_again_from_its_own_height() {
    let mut rng = Rng::new(5);
    let mut scene = Scene::new();
    let tilt = Quat::from_rotation_x(0.3);
    let transform = Affine3A::from_rotation_translation(tilt, Vec3::Z * 700.0);
    scene.add_building(building_of(vec![deck(0.0)]), transform).unwrap();
    for _ in 0..200 {
        let point = vec3(rng.range(0.1, 1.5), rng.range(0.1, 1.5), 701.0);
        let height = scene.floor_height(point).unwrap();
        assert_eq!(scene.floor_height(point.with_z(height)), Some(height));
        assert_eq!(scene.floor_height(point.with_z(height - 0.001)), None);
    }
}

#[test]
fn a_tree_is_built_only_when_a_query_reaches_it_and_serves_every_placement() {
    let building = building_of(vec![deck(-9.0), deck(0.0), deck(9.0)]);
    let mut scene = Scene::new();
    for step in 0..7 {
        let transform = Affine3A::from_translation(Vec3::X * 10.0 * step as f32);
        scene.add_building(building.clone(), transform).unwrap();
    }
    assert!(scene.geometry().top_level.built_sizes().is_empty());
    assert_eq!(scene.floor_height(Vec3::splat(-50.0)), None);
    assert_eq!(building.data().built_triangle_trees(), [false; 3]);

    assert_eq!(scene.floor_height(vec3(1.0, 1.0, -1.0)), Some(-9.0));
    assert_eq!(scene.floor_height(vec3(61.0, 1.0, -1.0)), Some(-9.0));
    assert_eq!(building.data().built_triangle_trees(), [true, false, false]);
}

#[test]
fn a_new_building_leaves_the_large_trees_as_they_are() {
    let building = building_of(vec![deck(0.0)]);
    let mut scene = Scene::new();
    let mut add = |count: usize| {
        for _ in 0..count {
            scene.add_building(building.clone(), Affine3A::IDENTITY).unwrap();
        }
        let kept = scene.geometry().top_level.built_sizes();
        scene.floor_height(Vec3::ONE);
        kept
    };
    add(69);
    assert_eq!(add(1), [64, 4]);
    assert_eq!(add(2), [64]);
}

#[test]
fn a_point_is_in_the_pool_of_the_first_building_that_has_one_there() {
    let mut rng = Rng::new(6);
    let mut scene = Scene::new();
    let pool = Pool {
        liquid: Liquid::level(LiquidKind::Slime, 9.0, 9),
        corner: Vec2::ZERO,
        color: Default::default(),
        flows: false,
    };
    let building = building_of(vec![deck(3.0), Group { pool: Some(pool), ..deck(0.0) }]);
    for _ in 0..40 {
        scene.add_building(building.clone(), Affine3A::from_translation(spot(&mut rng))).unwrap();
    }
    let mut wet = 0;
    for _ in 0..500 {
        let point = spot(&mut rng);
        let expected = scene.buildings().find_map(|(_, _, transform)| {
            let local = point - Vec3::from(transform.translation);
            let basin = Bounds { min: Vec3::ZERO, max: vec3(33.333, 33.333, 9.01) };
            let surface = transform.translation.z + 9.0;
            basin.touches(Bounds::of([local])).then_some(surface)
        });
        let found = scene.liquid_at(point).map(|InLiquid { surface, .. }| surface);
        assert_eq!(found.is_some(), expected.is_some(), "{point}");
        assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-3, "{point}");
        wet += usize::from(found.is_some());
    }
    assert!(wet > 50, "{wet}");
}
