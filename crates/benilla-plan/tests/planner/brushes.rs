//! Shaping and painting the ground across the borders of chunks and tiles.

use std::collections::HashMap;

use benilla_cpu::CpuBackend;
use benilla_math::grid::ChunkId;
use benilla_math::terrain::{ROW_STRIDE, vertex_uv};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Brush, Camera, Chunk, Error, Texture};
use glam::{Vec2, Vec3, vec2, vec3};
use proptest::prelude::*;

use crate::props::*;

fn ground(scene: &Scene) -> Vec<Chunk> {
    chunks(2).map(|id| scene.chunk(id).unwrap().clone()).collect()
}

fn brush() -> impl Strategy<Value = Brush> {
    (spot(40.0), 3f32..30.0, 0f32..=1.0).prop_map(|(center, radius, hardness)| Brush {
        hardness,
        ..Brush::new(center.truncate(), radius)
    })
}

/// Whether every two chunks that share a vertex give it the same normal.
fn has_no_seam(scene: &Scene) -> bool {
    let mut normals = HashMap::new();
    chunks(2).all(|id| {
        (0..81).all(|corner| {
            let row = corner / 9;
            let column = corner % 9;
            let normal = scene.chunk(id).unwrap().normals[(ROW_STRIDE * row + column) as usize];
            let place = (8 * id.row() + row, 8 * id.column() + column);
            *normals.entry(place).or_insert(normal) == normal
        })
    })
}

proptest! {
    #![proptest_config(crate::config(24))]

    #[test]
    fn a_stroke_leaves_no_seam_and_can_be_undone(brush in brush(), lift in -9f32..9.0) {
        let mut scene = land(2, |_| Chunk::flat(0.0));
        let original = ground(&scene);
        let before = scene.sculpt(&brush, |_, height| height + lift).unwrap();
        prop_assert!(has_no_seam(&scene));
        for id in chunks(2) {
            for (vertex, height) in (0..).zip(scene.chunk(id).unwrap().heights) {
                let expected = lift * brush.strength_at(id.point(vertex_uv(vertex)));
                prop_assert!((height - expected).abs() < 1e-5);
            }
        }

        // The stroke has mended every normal that its heights bear on.
        let sculpted = ground(&scene);
        scene.recompute_normals(chunks(2));
        prop_assert!(ground(&scene) == sculpted);

        let after = scene.set_chunks(before).unwrap();
        prop_assert!(ground(&scene) == original);
        scene.set_chunks(after).unwrap();
        prop_assert!(ground(&scene) == sculpted);
    }
}

#[test]
fn a_slope_gets_its_own_normal() {
    let slope = |id| Chunk::from_surface(id, |at| 0.75 * (at.x as f32 - CENTER.x));
    let mut scene = land(2, |id| Chunk { heights: slope(id).heights, ..Chunk::flat(0.0) });
    scene.recompute_normals(chunks(2));
    // (−0.6, 0, 0.8), in 127ths.
    let normals = ground(&scene).into_iter().flat_map(|chunk| chunk.normals);
    normals.for_each(|normal| assert_eq!(normal, [-76, 0, 102]));
}

#[test]
fn recomputing_one_chunk_mends_its_neighbours_borders() {
    let mut scene = land(2, |_| Chunk::flat(0.0));
    let id = ChunkId::new(33 * 16, 49 * 16).unwrap();
    // Vertex 9 is the middle of the cell in the corner where four tiles meet.
    scene.edit_chunk(id, |chunk| chunk.heights[9] = 3.0).unwrap();
    scene.recompute_normals([id]);
    assert!(has_no_seam(&scene));
    let changed = ground(&scene).into_iter().filter(|chunk| *chunk != Chunk::flat(0.0));
    assert_eq!(changed.count(), 4);
}

#[test]
fn paint_covers_what_is_under_the_brush_and_nothing_else() {
    let mut scene = land(2, |id| Chunk { shadow: None, ..painted(id, 77) });
    let mut view = plain(Camera::top_down((CENTER + Vec3::Z * 100.0).as_dvec3(), 100.0));
    view.show.glow = false;
    let mut renderer = Renderer::new(CpuBackend::new());
    let original = renderer.render(&scene, &view).unwrap();
    let brush = Brush { hardness: 0.8, ..Brush::new(CENTER.truncate() + vec2(4.0, -7.0), 25.0) };
    let before = scene.paint(&brush, &Texture::solid([255, 0, 0, 0])).unwrap();

    let picture = renderer.render(&scene, &view).unwrap();
    for (x, y) in (0..96).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let ray = view.camera.ray(view.size, vec2(x as f32, y as f32) + 0.5).unwrap();
        let distance = ray.origin().truncate().distance(brush.center);
        let [red, green, blue, _] = picture.pixel(x, y).unwrap();
        assert!(distance > 18.0 || (red > 99 && green == 0 && blue == 0), "{x}, {y}");
        assert!(distance < 27.0 || picture.pixel(x, y) == original.pixel(x, y), "{x}, {y}");
    }
    scene.set_chunks(before).unwrap();
    assert!(renderer.render(&scene, &view).unwrap() == original);
}

#[test]
fn a_stroke_that_fails_changes_nothing() {
    let mut scene = land(2, |id| painted(id, 77));
    let small = Brush::new((CENTER - vec3(20.0, 20.0, 0.0)).truncate(), 5.0);
    for seed in [1, 2] {
        scene.paint(&small, &texture(seed)).unwrap();
    }
    let original = ground(&scene);
    let wide = Brush::new(CENTER.truncate(), 60.0);
    assert!(matches!(scene.paint(&wide, &texture(3)), Err(Error::Limit { .. })));
    let bad_in_the_south = |at: Vec2, _| if at.x < CENTER.x { f32::NAN } else { 5.0 };
    assert!(scene.sculpt(&wide, bad_in_the_south).is_err());
    assert!(scene.sculpt(&Brush { radius: f32::NAN, ..wide }, |_, _| 5.0).is_err());
    assert!(ground(&scene) == original);
}
