//! What holds in any world, at any frame rate, and as far out as the map's edge.

use benilla_math::glam::{DAffine3, DQuat, DVec3, dvec3};
use benilla_math::movement::MoveFlags;
use benilla_math::random::Rng;
use benilla_math::walk::{Controls, Obstacles, SKIN, TAPER, Walker, WalkerShape};
use proptest::prelude::*;

use super::{Course, FORWARD, STILL, cuboid};
use crate::seeded;

fn between(rng: &mut Rng, low: f32, high: f32) -> f64 {
    rng.range(low, high).into()
}

fn point(rng: &mut Rng, low: f32, high: f32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| between(rng, low, high)))
}

/// A turn about any axis, about the vertical, or none.
fn rotation(rng: &mut Rng) -> DQuat {
    match rng.bits() % 3 {
        0 => DQuat::from_scaled_axis(point(rng, -2.0, 2.0)),
        1 => DQuat::from_rotation_z(between(rng, 0.0, 7.0)),
        _ => DQuat::IDENTITY,
    }
}

/// The shape's nine corners, from its feet.
fn corners(shape: &WalkerShape) -> Vec<DVec3> {
    let shoulder = (TAPER * shape.half_width).min(shape.height);
    let half = shoulder / TAPER;
    let square = |z| {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(x, y)| dvec3(x * half, y * half, z))
    };
    [DVec3::ZERO].into_iter().chain(square(shoulder)).chain(square(shape.height)).collect()
}

/// Whether the line from `from` to `to` goes through a triangle.
fn pierces(from: DVec3, to: DVec3, triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - from);
    let line = to - from;
    let normal = (b - a).cross(c - a);
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(line));
    let is_inside = sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
    is_inside && normal.dot(a) * normal.dot(a - line) < 0.0
}

/// Whether a triangle cuts the hull of `points`, by brute force: either a line between two points
/// pierces it, or one of its edges pierces a triangle of three points.
fn cuts(points: &[DVec3], triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle;
    (0..points.len()).any(|i| {
        (0..i).any(|j| {
            pierces(points[i], points[j], triangle)
                || (0..j).any(|k| {
                    let face = [points[i], points[j], points[k]];
                    [(a, b), (b, c), (c, a)].iter().any(|&(from, to)| pierces(from, to, face))
                })
        })
    })
}

fn is_in_cuboid(point: DVec3) -> bool {
    point.abs().max_element() < 1.0
}

/// A closed room around `middle`, in which stand some blocks. Returns those blocks too.
fn cluttered_room(rng: &mut Rng, middle: DVec3) -> (Course, DAffine3, Vec<DAffine3>) {
    let room = DAffine3::from_scale_rotation_translation(DVec3::splat(7.0), rotation(rng), middle);
    let mut faces: Vec<_> = cuboid(room).into_iter().map(|[a, b, c]| [c, b, a]).collect();
    let mut blocks = Vec::new();
    while blocks.len() < 14 {
        let size = point(rng, 0.1, 1.7).powf(2.0);
        let center = middle + point(rng, -7.0, 7.0).with_z(between(rng, -9.0, -2.0));
        if center.distance(middle) > size.length() + 2.5 {
            let block = DAffine3::from_scale_rotation_translation(size, rotation(rng), center);
            faces.extend(cuboid(block));
            blocks.push(block);
        }
    }
    let water = (rng.unit() < 0.25).then(|| middle.z + between(rng, -7.0, 3.0));
    (Course { faces, water }, room, blocks)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, ..seeded() })]

    #[test]
    fn a_sweep_ends_where_brute_force_finds_the_first_touch(seed: u64) {
        let rng = &mut Rng::new(seed);
        let shape = WalkerShape::new(between(rng, 0.3, 3.0), between(rng, 0.5, 3.0), 1.0, 1.0);
        let direction = point(rng, -1.0, 1.0).normalize();
        let mut triangle = [(); 3].map(|()| direction * 9.0 + DVec3::Z + point(rng, -2.5, 2.5));
        if (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).dot(direction) > 0.0 {
            triangle.swap(1, 2);
        }
        // The hull of the shape at both ends of a move is all that the move goes through.
        let is_cut_within = |distance: f64| {
            let start = corners(&shape);
            let end = start.iter().map(|&corner| corner + direction * distance);
            let hull: Vec<_> = start.iter().copied().chain(end).collect();
            cuts(&hull, triangle)
        };
        match shape.sweep_triangle(triangle, direction * 20.0) {
            Some(contact) => {
                prop_assert!(!is_cut_within(contact.distance - 1e-6));
                prop_assert!(is_cut_within(contact.distance + 1e-6));
            }
            None => prop_assert!(!is_cut_within(20.0)),
        }
        triangle.swap(1, 2);
        prop_assert_eq!(shape.sweep_triangle(triangle, direction * 20.0), None);
    }

    #[test]
    fn a_walker_never_enters_a_solid_or_leaves_a_closed_room(seed: u64) {
        let rng = &mut Rng::new(seed);
        let middle = point(rng, -17_000.0, 17_000.0);
        let (course, room, blocks) = cluttered_room(rng, middle);
        let mut walker = Walker::new(middle - DVec3::Z, 0.0);
        walker.shape = WalkerShape::new(between(rng, 0.2, 1.5), between(rng, 0.6, 2.5), 1.0, 1.0);
        walker.mover.speeds.run = [2.5, 7.0, 14.0, 200.0][(rng.bits() % 4) as usize];
        let points = corners(&walker.shape);
        // Rounding may cost the skin, but no more.
        let core = DVec3::Z * walker.shape.height / 2.0;
        let points: Vec<_> = points.iter().map(|point| point.move_towards(core, SKIN)).collect();
        let to_room = room.inverse();
        let to_blocks: Vec<_> = blocks.iter().map(DAffine3::inverse).collect();
        let longest_frame = [0.002, 0.02, 0.3][(rng.bits() % 3) as usize];

        for _ in 0..12 {
            walker.facing = rng.range(0.0, 7.0);
            walker.pitch = rng.range(-2.0, 2.0);
            let keys = MoveFlags(rng.bits() as u32 & 0x3D) | MoveFlags::FORWARD;
            walker.advance(&course, Controls::holding(keys), 0.3);
            for _ in 0..8 {
                let controls = Controls { keys, jump: rng.unit() < 0.05 };
                walker.advance(&course, controls, between(rng, 0.0, longest_frame));
                for point in points.iter().map(|point| walker.feet() + *point) {
                    let is_in = |to_box: &DAffine3| is_in_cuboid(to_box.transform_point3(point));
                    prop_assert!(is_in(&to_room), "outside the room: {walker:?}");
                    prop_assert!(!to_blocks.iter().any(is_in), "in a block: {walker:?}");
                }
            }
            let hull: Vec<_> = points.iter().map(|point| walker.feet() + *point).collect();
            let mut is_cut = false;
            let feet = walker.feet();
            course.visit_faces(feet - 1.0, feet + 2.5, |face| is_cut |= cuts(&hull, face));
            prop_assert!(!is_cut, "a face cuts the shape: {walker:?}");
        }
        // Every fall ends.
        course.run(&mut walker, STILL, 4.0, 1.0);
        prop_assert!(!walker.is_falling(), "still falling: {walker:?}");
    }

    #[test]
    fn the_seams_of_a_wall_and_a_floor_never_catch_a_walker(seed: u64) {
        let rng = &mut Rng::new(seed);
        let yaw = between(rng, 0.0, 7.0);
        let origin = point(rng, -17_000.0, 17_000.0);
        let to_world = DAffine3::from_rotation_translation(DQuat::from_rotation_z(yaw), origin);
        // The corners are rounded as those of a large building are.
        let round = |offset: DVec3| (offset + 500.0).as_vec3().as_dvec3() - 500.0;
        let place = |point: DVec3| origin + round(to_world.transform_vector3(point));
        let mut course = Course::default();
        for x in (-2..9).map(f64::from) {
            let profile = [(-3.0, 0.0), (0.6, 0.0), (0.6, 1.5), (0.6, 4.0)];
            for pair in profile.windows(2) {
                let [a, b] = [x, x + 1.0].map(|x| place(dvec3(x, pair[0].0, pair[0].1)));
                let [d, c] = [x, x + 1.0].map(|x| place(dvec3(x, pair[1].0, pair[1].1)));
                course.faces.extend([[a, b, c], [a, c, d]]);
            }
        }
        let angle = between(rng, 0.0, 1.1).powi(3);
        let mut walker = Walker::new(origin, (yaw + angle) as f32);
        let rate = between(rng, 10.0, 300.0).round();
        prop_assert!(!course.run(&mut walker, FORWARD, 1.0, rate));
        let gone = to_world.inverse().transform_point3(walker.feet());
        prop_assert!((gone.x - 7.0 * angle.cos()).abs() < 0.005 && gone.z.abs() < 0.005, "{gone}");
    }
}
