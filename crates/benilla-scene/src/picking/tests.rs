//! Rays and obstacles against brute force, and the rules of the mouse.

use benilla_math::random::Rng;
use benilla_math::terrain;
use glam::{Affine3A, DVec3, Quat, Vec2, Vec3, vec2, vec3};

use crate::geometry::tests::{hills, place, rubble, spot, vector};
use crate::{
    AttachmentId, AttachmentPoint, Batch, Bounds, Building, Camera, CollisionMesh, HitRules,
    HitTarget, Instance, InstanceId, InstanceKind, Liquid, LiquidKind, Material, Model, ModelDesc,
    PartId, Pool, Ray, Scene, Sequence, Size, Texture, Track, Vertex, View,
};

const ALL_RULES: [HitRules; 5] =
    [HitRules::Drawn, HitRules::Mouse, HitRules::Camera, HitRules::Walker, HitRules::WaterWalker];
const KINDS: [InstanceKind; 4] =
    [InstanceKind::Doodad, InstanceKind::GameObject, InstanceKind::Unit, InstanceKind::DeadUnit];

/// A triangle in the world, as the table of the rules has it.
struct Triangle {
    corners: [DVec3; 3],
    target: HitTarget,
    is_two_sided: bool,
    is_posed: bool,
}

/// Loose triangles: one-sided ones in part 0, two-sided ones in part 1, and others for collision.
fn thicket(rng: &mut Rng) -> Model {
    let mut points = |count| (0..count).map(|_| vector(rng, 4.0)).collect::<Vec<_>>();
    let batch = |indices| Batch::new(indices, Texture::solid([9; 4]));
    let material = Material { two_sided: true, ..Material::default() };
    Model::new(ModelDesc {
        vertices: points(36).into_iter().map(|at| Vertex::new(at, Vec3::Z, Vec2::ZERO)).collect(),
        indices: (0..36).collect(),
        batches: vec![batch(0..18), Batch { part: PartId(1), material, ..batch(18..33) }],
        collision: CollisionMesh { positions: points(24), indices: (0..24).collect() },
        ..ModelDesc::default()
    })
    .unwrap()
}

/// Rubble with flags for each triangle, and a pool.
fn flagged_rubble(rng: &mut Rng) -> Building {
    let mut desc = rubble(rng).desc().clone();
    for group in &mut desc.groups {
        // The flags are for triangles that start at a multiple of 3.
        group.batches.retain(|batch| batch.indices.start % 3 == 0);
        let mut flags = || (0..group.indices.len() / 3).map(|_| rng.unit() < 0.6).collect();
        group.solid = flags();
        group.stops_camera = flags();
    }
    desc.groups[2].batches[0].two_sided = true;
    let liquid = Liquid::level(LiquidKind::Slime, 2.0, 9);
    desc.groups[1].pool =
        Some(Pool { liquid, corner: vec2(-9.0, -4.0), color: Default::default(), flows: false });
    Building::new(desc).unwrap()
}

fn random_transform(rng: &mut Rng) -> Affine3A {
    let mirror = if rng.unit() < 0.2 { -1.0 } else { 1.0 };
    let rotation = Quat::from_scaled_axis(vector(rng, 2.0));
    Affine3A::from_scale_rotation_translation(
        (vector(rng, 0.5) + 1.0) * mirror,
        rotation,
        spot(rng),
    )
}

/// Runs `check` on a scene with something of everything, before and after its instances change.
fn in_a_crowded_scene(mut check: impl FnMut(&Scene, &mut Rng)) {
    let mut rng = Rng::new(8);
    let mut scene = hills();
    let building = flagged_rubble(&mut rng);
    (0..5).for_each(|_| place(&mut scene, &building, &mut rng));
    let model = thicket(&mut rng);
    let rig = scene.add_rig().unwrap();
    scene.set_pose(rig, &[Affine3A::from_translation(Vec3::Z * 3.0)]).unwrap();
    let mut ids = Vec::new();
    for number in 0..280 {
        let mut instance = Instance::new(model.clone(), random_transform(&mut rng));
        instance.kind = KINDS[number % 4];
        instance.rig = (number % 5 == 0).then_some(rig);
        if number % 3 == 0 {
            instance.appearance = instance.appearance.with_parts([PartId(1)]);
        }
        ids.push(scene.add_instance(instance).unwrap());
    }
    check(&scene, &mut rng);
    for pair in ids.chunks(7) {
        scene.remove_instance(pair[0]).unwrap();
        let transform = random_transform(&mut rng);
        scene.edit_instance(pair[1], |instance| instance.transform = transform).unwrap();
        scene.edit_instance(pair[2], |instance| instance.kind = InstanceKind::Doodad).unwrap();
    }
    check(&scene, &mut rng);
}

fn all_triangles(scene: &Scene, rules: HitRules) -> Vec<Triangle> {
    let mut all = Vec::new();
    let mut add = |corners, target, is_two_sided: bool, is_posed| {
        let is_two_sided = is_two_sided || rules != HitRules::Drawn;
        all.push(Triangle { corners, target, is_two_sided, is_posed });
    };
    let placed = |transform: Affine3A, corners: [Vec3; 3]| {
        corners.map(|corner| transform.as_daffine3().transform_point3(corner.as_dvec3()))
    };
    let has_liquids = matches!(rules, HitRules::Drawn | HitRules::WaterWalker);
    for (chunk, data) in scene.tiles().flat_map(|tile| tile.chunks()) {
        for indices in terrain::triangles(data.holes) {
            let uvs = indices.map(|index| terrain::vertex_uv(index as u32));
            let cell = ((uvs[0] + uvs[1] + uvs[2]) / 3.0 * 8.0).as_uvec2();
            let corner =
                |at: usize| chunk.point(uvs[at]).extend(data.heights[indices[at] as usize].into());
            let target = HitTarget::Terrain { chunk, row: cell.y, column: cell.x };
            add([0, 1, 2].map(corner), target, false, false);
        }
        for liquid in data.liquids.iter().filter(|_| has_liquids) {
            let corner = |index| chunk.point(liquid.place(index).as_vec2() / 8.0).extend(1.0);
            for indices in liquid.triangles() {
                add(
                    indices.map(corner),
                    HitTarget::Liquid { kind: liquid.kind, chunk },
                    true,
                    false,
                );
            }
        }
    }
    for (id, building, transform) in scene.buildings() {
        for (number, group) in building.desc().groups.iter().enumerate() {
            for (index, corners) in group.vertices.as_chunks::<3>().0.iter().enumerate() {
                let first = 3 * index as u32;
                let mut batches = group.batches.iter().filter(|it| it.indices.contains(&first));
                let counts = match rules {
                    HitRules::Drawn => batches.clone().next().is_some(),
                    HitRules::Camera => group.stops_camera[index],
                    _ => group.solid[index],
                };
                if counts {
                    let corners = placed(transform, corners.map(|vertex| vertex.position));
                    let target = HitTarget::Building { id, group: number };
                    add(corners, target, batches.any(|batch| batch.two_sided), false);
                }
            }
            for pool in group.pool.iter().filter(|_| has_liquids) {
                let target = HitTarget::Pool { kind: pool.liquid.kind, id, group: number };
                for [a, b, c] in pool.liquid.triangles() {
                    add(placed(transform, [a, c, b].map(|at| pool.point(at))), target, true, false);
                }
            }
        }
    }
    for (id, instance) in scene.instances() {
        let desc = instance.model.desc();
        let target = HitTarget::Instance(id);
        let is_doodad = instance.kind == InstanceKind::Doodad;
        if rules == HitRules::Drawn || (rules == HitRules::Mouse && !is_doodad) {
            let lift = if instance.rig.is_some() { Vec3::Z * 3.0 } else { Vec3::ZERO };
            for batch in desc.batches.iter().filter(|batch| instance.appearance.shows(batch.part)) {
                for first in batch.indices.clone().step_by(3) {
                    let corners =
                        placed(instance.transform, desc.triangle(first).map(|at| at + lift));
                    add(corners, target, batch.material.two_sided, true);
                }
            }
        } else if is_doodad || instance.kind == InstanceKind::GameObject {
            let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
            for &[a, b, c] in desc.collision.positions.as_chunks::<3>().0 {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                add(placed(instance.transform, corners), target, true, false);
            }
        }
    }
    all
}

impl Triangle {
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize()
    }

    /// Where a line meets the triangle's plane, if that is inside all three edges.
    fn distance(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a - origin) / normal.dot(direction);
        let point = origin + direction * distance;
        let is_within = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(normal) >= 0.0;
        let is_facing = self.is_two_sided || normal.dot(direction) < 0.0;
        (is_facing && is_within(a, b) && is_within(b, c) && is_within(c, a)).then_some(distance)
    }
}

#[test]
fn a_ray_hits_the_nearest_triangle_that_its_rules_name() {
    let mut kinds_hit = std::collections::HashSet::new();
    let accept = |target| !matches!(target, HitTarget::Instance(id) if id.index() % 11 == 0);
    in_a_crowded_scene(|scene, rng| {
        for rules in ALL_RULES {
            let triangles = all_triangles(scene, rules);
            for step in 0..80 {
                let origin = spot(rng) + vector(rng, [0.0, 90.0][step % 2]);
                let far = if step % 3 == 0 { rng.range(5.0, 90.0) } else { f32::INFINITY };
                let ray = Ray::new(origin, spot(rng) - origin, 1.0..=far).unwrap();
                let expected = triangles
                    .iter()
                    .filter(|triangle| accept(triangle.target))
                    .filter_map(|it| {
                        Some((it.distance(origin.as_dvec3(), ray.direction().as_dvec3())?, it))
                    })
                    .filter(|(distance, _)| (1.0..=f64::from(far)).contains(distance))
                    .min_by(|a, b| a.0.total_cmp(&b.0));

                let hit = scene.raycast_where(&ray, rules, accept);
                let expected_target = expected.map(|(_, triangle)| triangle.target);
                assert_eq!(hit.map(|hit| hit.target), expected_target, "{rules:?} {ray:?}");
                let (Some(hit), Some((distance, triangle))) = (hit, expected) else { continue };
                assert!(hit.point.distance(ray.point_at(distance as f32)) < 0.01, "{ray:?}");
                assert!(hit.normal.as_dvec3().dot(triangle.normal()).abs() > 0.999, "{ray:?}");
                assert!(hit.normal.dot(ray.direction()) <= 0.0, "{ray:?}");
                kinds_hit.insert((std::mem::discriminant(&hit.target), triangle.is_posed));
            }
        }
    });
    assert_eq!(kinds_hit.len(), 6, "each kind of target, and an instance by both of its meshes");
}

#[test]
fn a_box_gives_the_obstacles_in_it_facing_outwards() {
    let mut total = 0;
    in_a_crowded_scene(|scene, rng| {
        for rules in [HitRules::Camera, HitRules::Walker, HitRules::WaterWalker] {
            let triangles = all_triangles(scene, rules);
            for _ in 0..20 {
                let area = Bounds::around(spot(rng), rng.range(1.0, 9.0));
                let origin = area.center();
                let mut found = Vec::new();
                scene.geometry().visit_obstacles(area, origin, rules, |corners| {
                    found.push(corners.map(|corner| corner.as_dvec3() + origin.as_dvec3()));
                });
                let is_same =
                    |a: &[DVec3; 3], b: &[DVec3; 3]| (0..3).all(|at| a[at].distance(b[at]) < 0.01);
                for corners in &found {
                    assert!(triangles.iter().any(|it| is_same(&it.corners, corners)), "{rules:?}");
                }
                let is_inside =
                    |point: &DVec3| area.touches(Bounds::around(point.as_vec3(), -0.01));
                for triangle in triangles.iter().filter(|it| it.corners.iter().any(is_inside)) {
                    let is_found = found.iter().any(|it| is_same(it, &triangle.corners));
                    assert!(is_found, "{rules:?} misses {:?}", triangle.target);
                    total += 1;
                }
            }
        }
    });
    assert!(total > 1000, "{total}");
}

/// A square of one yard that faces south, with its normals outwards and a point to attach at.
fn sign() -> Model {
    let corners =
        [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]].map(|[y, z]| vec3(0.0, y, z));
    let indices = vec![0, 1, 2, 0, 2, 3];
    Model::new(ModelDesc {
        vertices: corners.map(|at| Vertex::new(at, at.normalize(), Vec2::ZERO)).into(),
        batches: vec![Batch::new(0..6, Texture::solid([9; 4]))],
        collision: CollisionMesh { positions: corners.into(), indices: indices.clone() },
        sequences: vec![Sequence {
            bounds: Bounds::around(Vec3::ZERO, 0.6),
            ..Sequence::default()
        }],
        attachment_points: vec![AttachmentPoint { position: Vec3::Z * 5.0, ..Default::default() }],
        indices,
        ..ModelDesc::default()
    })
    .unwrap()
}

fn add_sign(scene: &mut Scene, kind: InstanceKind, position: Vec3) -> InstanceId {
    let instance = Instance::new(sign(), Affine3A::from_translation(position));
    scene.add_instance(Instance { kind, ..instance }).unwrap()
}

fn north_from(y: f32, z: f32) -> Ray {
    Ray::new(vec3(0.0, y, z), Vec3::X, 0.0..=100.0).unwrap()
}

#[test]
fn the_mouse_takes_the_nearest_hit_and_else_the_best_near_miss() {
    let mut scene = Scene::new();
    let chest = add_sign(&mut scene, InstanceKind::GameObject, Vec3::X * 5.0);
    let corpse = add_sign(&mut scene, InstanceKind::DeadUnit, Vec3::X * 10.0);
    let far_unit = add_sign(&mut scene, InstanceKind::Unit, Vec3::X * 20.0);
    let unit = add_sign(&mut scene, InstanceKind::Unit, Vec3::X * 15.0);
    assert_eq!(scene.hover(&north_from(0.1, 0.0), Some(unit)), Some(chest));

    let near_miss = north_from(0.9, 0.0);
    assert_eq!(scene.raycast(&near_miss, HitRules::Mouse), None);
    assert_eq!(scene.hover(&near_miss, Some(chest)), Some(chest));
    // This meets the inflated meshes, which reach 1.21, but not the spheres, which reach 1.04.
    assert_eq!(scene.hover(&north_from(1.15, 0.0), None), None);
    for expected in [unit, far_unit, corpse, chest] {
        assert_eq!(scene.hover(&near_miss, None), Some(expected));
        scene.remove_instance(expected).unwrap();
    }
}

#[test]
fn only_what_is_strictly_nearer_hides_a_unit_from_the_mouse() {
    for (wall, is_seen) in [(9.0, false), (10.0, true), (11.0, true)] {
        let mut scene = Scene::new();
        let unit = add_sign(&mut scene, InstanceKind::Unit, Vec3::X * 10.0);
        add_sign(&mut scene, InstanceKind::Doodad, Vec3::X * wall);
        assert_eq!(scene.hover(&north_from(0.25, 0.0), None), is_seen.then_some(unit), "{wall}");
    }
}

#[test]
fn an_attachment_stands_for_its_owner_and_stops_no_walker() {
    let mut scene = Scene::new();
    let unit = add_sign(&mut scene, InstanceKind::Unit, Vec3::X * 10.0);
    let banner = scene.add_instance(Instance::attached(sign(), unit, AttachmentId(0))).unwrap();
    let ray = north_from(0.1, 5.0);
    assert_eq!(scene.raycast(&ray, HitRules::Drawn).unwrap().target, HitTarget::Instance(banner));
    assert_eq!(scene.hover(&ray, None), Some(unit));
    assert_eq!(scene.raycast(&ray, HitRules::Walker), None);
}

#[test]
fn a_pick_passes_through_what_the_view_does_not_draw() {
    let mut scene = Scene::new();
    let id = add_sign(&mut scene, InstanceKind::Doodad, Vec3::X * 300.0);
    let mut view = View::new(Camera::default(), Size::new(64, 36));
    let is_picked = |scene: &Scene, view: &View| scene.pick(view, vec2(32.0, 18.0)).is_some();
    assert!(is_picked(&scene, &view));
    assert!(!is_picked(&scene, &View::new(Camera { far_clip: 299.0, ..view.camera }, view.size)));
    view.show.models = false;
    assert!(!is_picked(&scene, &view));
    view.show.models = true;
    scene.edit_instance(id, |instance| instance.fades = true).unwrap();
    assert!(!is_picked(&scene, &view));
}

#[test]
fn a_ray_passes_through_a_batch_whose_alpha_is_zero() {
    for (alpha, is_hit) in [(0.0, false), (0.1, true)] {
        let mut desc = sign().desc().clone();
        desc.batches[0].alpha = Track::constant(alpha);
        let transform = Affine3A::from_translation(Vec3::X * 5.0);
        let mut scene = Scene::new();
        scene.add_instance(Instance::new(Model::new(desc).unwrap(), transform)).unwrap();
        assert_eq!(scene.raycast(&north_from(0.1, 0.0), HitRules::Drawn).is_some(), is_hit);
    }
}

#[test]
fn a_ray_and_a_projection_agree_with_the_matrix_that_draws() {
    let mut rng = Rng::new(9);
    let size = Size::new(300, 200);
    for step in 0..100 {
        let eye = vector(&mut rng, 50.0);
        let camera = match step % 2 {
            0 => Camera::look_at(eye, vector(&mut rng, 50.0)).with_fov(rng.range(10.0, 120.0)),
            _ => Camera::top_down(eye.as_dvec3(), rng.range(10.0, 500.0)),
        };
        let pixel = vec2(rng.range(0.0, 300.0), rng.range(0.0, 200.0));
        let ray = camera.ray(size, pixel).unwrap();
        let point = ray.point_at(rng.range(10.0, 200.0));
        let clip = camera.view_projection(size).project_point3(point - eye);
        let drawn_at = vec2(1.0 + clip.x, 1.0 - clip.y) * vec2(150.0, 100.0);
        assert!(drawn_at.abs_diff_eq(pixel, 0.01), "{drawn_at} for {pixel}");
        assert!(camera.project(size, point).unwrap().abs_diff_eq(pixel, 0.01));
        assert_eq!(camera.project(size, ray.point_at(-1.0)), None);
    }
    assert!(Camera::default().ray(Size::new(0, 0), Vec2::ZERO).is_none());
    assert!(Camera::default().ray(size, Vec2::NAN).is_none());
}

#[test]
fn a_malformed_collision_mesh_is_refused() {
    for (corner, indices) in
        [(Vec3::X, vec![0, 0, 1]), (Vec3::X, vec![0; 4]), (Vec3::NAN, vec![0; 3])]
    {
        let collision = CollisionMesh { positions: vec![corner], indices };
        let error = Model::new(ModelDesc { collision, ..ModelDesc::default() }).unwrap_err();
        assert!(error.to_string().contains("collision mesh"), "{error}");
    }
}
