//! The grid, the chunk mesh, its maps, its pixels and fog.

use approx::assert_abs_diff_eq;
use benilla_math::color::Rgb8;
use benilla_math::fog::{Fog, is_past_far_clip};
use benilla_math::glam::{DVec2, Vec2, Vec3, Vec4, dvec2, vec2, vec3};
use benilla_math::grid::{self, CHUNK_SIZE, ChunkId, HALF_EXTENT, TileId};
use benilla_math::placement::{self, Origin};
use benilla_math::strategies::*;
use benilla_math::terrain::*;
use proptest::array::uniform4;
use proptest::prelude::*;

use crate::{assert_bytes, assert_near, bytes};

fn chunk() -> impl Strategy<Value = ChunkId> {
    (integer(0..=1023), integer(0..=1023))
        .prop_map(|(column, row)| ChunkId::new(column, row).unwrap())
}

#[test]
fn a_point_finds_its_tile_chunk_and_anchor() {
    let chunk = ChunkId::containing(dvec2(-8949.95, -132.49)).unwrap();
    assert_eq!((chunk.tile().to_string(), chunk.tile().index()), ("32_48".into(), 64 * 48 + 32));
    assert_eq!((chunk.row() % 16, chunk.column() % 16, chunk.number()), (12, 3, 195));
    assert!(chunk.corner().abs_diff_eq(dvec2(-8933.333, -100.0), 1e-3));
    assert_near(grid::anchor(vec2(-8949.95, -132.49), 10.0, 50.0), [-8950.0, -116.667, 30.0], 1e-3);
}

#[test]
fn nothing_lies_off_the_map() {
    for x in [HALF_EXTENT + 0.01, -HALF_EXTENT - 0.01, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(TileId::containing(dvec2(x, 0.0)), None);
        assert_eq!(TileId::containing(dvec2(0.0, x)), None);
    }
    assert_eq!((TileId::new(64, 0), ChunkId::new(0, 1024)), (None, None));
    assert!(TileId::all().map(TileId::index).eq(0..4096));
}

#[test]
fn triangles_face_up_and_cover_the_chunk() {
    let chunk = ChunkId::new(512, 512).unwrap();
    let areas = triangles(Holes::NONE).map(|corners| {
        let [a, b, c] = corners.map(|index| chunk.point(vertex_uv(index.into())));
        (b - a).perp_dot(c - a) / 2.0
    });
    assert_eq!(areas.clone().count(), TRIANGLES);
    areas.for_each(|area| {
        assert_abs_diff_eq!(area, CHUNK_SIZE * CHUNK_SIZE / 256.0, epsilon = 1e-9)
    });
}

#[test]
fn each_hole_bit_drops_its_own_four_cells() {
    let cells =
        |holes: Holes| (0..64).map(|i| (i / 8, i % 8)).filter(move |&(r, c)| holes.contains(r, c));
    assert!(cells(Holes(0x0020)).eq([(2, 2), (2, 3), (3, 2), (3, 3)]));
    for bit in 0..16 {
        assert_eq!(cells(Holes(1 << bit)).next(), Some((bit / 4 * 2, bit % 4 * 2)));
        assert_eq!(triangles(Holes(1 << bit)).count(), 240);
    }
}

#[test]
fn stored_normals_are_in_world_order() {
    assert_near(normal([0, 0x81u8 as i8, 0]), Vec3::NEG_Y, 1e-6);
    assert_near(normal([0, 0, 127]), Vec3::Z, 1e-6);
}

#[test]
fn each_triangle_of_a_cell_has_its_own_face_normal() {
    // The middle of the first cell is raised by half a cell, so each face leans out by 45°.
    let mut heights = [0.0; VERTICES];
    heights[9] = 25.0 / 12.0;
    for (in_cell, outward) in [
        (vec2(0.5, 0.1), Vec3::X),
        (vec2(0.5, 0.9), Vec3::NEG_X),
        (vec2(0.1, 0.5), Vec3::Y),
        (vec2(0.9, 0.5), Vec3::NEG_Y),
    ] {
        let normal = face_normal_at(&heights, in_cell / 8.0);
        assert!(normal.abs_diff_eq((outward + Vec3::Z).normalize(), 1e-5), "{normal}");
    }
}

#[test]
fn a_terrain_colour_of_127_changes_nothing_and_254_doubles() {
    let factor = color_factor(Rgb8::new(0xFE, 0x40, 0x7F));
    assert_near(factor, [2.0, 0.503_937, 1.0], 1e-6);
}

#[test]
fn maps_are_read_low_bits_first() {
    assert_eq!((nibble_weights(0x3C), nibble_weights(0xF0)), ([204, 51], [0, 255]));
    let mut bits = [0; 512];
    bits[9] = 0x04;
    assert!(
        (0..4096)
            .map(|i| (i / 64, i % 64))
            .filter(|&(r, c)| is_shadowed(&bits, r, c))
            .eq([(1, 10)])
    );
}

#[test]
fn the_last_row_and_column_copy_their_neighbours() {
    let mut map = std::array::from_fn(|i| (i / 64, i % 64));
    fix_edges(&mut map);
    assert!((0..4096).all(|i| map[i] == ((i / 64).min(62), (i % 64).min(62))));
    assert_eq!(clamp_map_uv(vec2(0.0, 1.0)), vec2(1.0 / 128.0, 127.0 / 128.0));
}

#[test]
fn two_half_weights_give_a_quarter_a_quarter_and_a_half() {
    assert_eq!(splat(Vec4::AXES, vec3(0.5, 0.5, 0.0)), Vec4::new(0.25, 0.25, 0.5, 0.0));
}

#[test]
fn summed_weights_match_their_example() {
    assert_bytes(chain_weights(bytes([60.0, 50.0, 55.0])), [102.0, 63.75, 55.0]);
    assert_eq!(chain_weights(Vec3::ONE), Vec3::Z);
}

#[test]
fn only_flagged_layers_scroll() {
    assert_eq!(layer_scroll(0x3F, 16.0), Vec2::ZERO);
    assert_eq!(layer_scroll(0x40, 16.0), vec2(0.0, 0.25));
    assert_eq!(layer_scroll(0x40 | 7 << 3 | 3, 1e9 + 0.25), vec2(0.25, 0.75));
}

#[test]
fn pixels_match_their_examples() {
    let pixel = |lit| {
        shade(
            bytes([200.0, 150.0, 100.0]).extend(0.1),
            vec3(0.8, 0.7, 0.6),
            vec3(0.5, 0.5, 0.4),
            lit,
        )
    };
    let fog = Fog { color: bytes([77.0, 120.0, 143.0]), start: 125.0, end: 500.0 };
    assert_bytes(pixel(1.0), [172.75, 117.75, 70.2]);
    assert_bytes(pixel(0.0), [112.0, 73.5, 42.0]);
    assert_bytes(fog.apply(pixel(1.0), 300.0), [128.07, 118.80, 104.17]);
    assert_bytes(fog.apply(pixel(0.0), 300.0), [95.67, 95.20, 89.13]);
}

#[test]
fn the_far_clip_keeps_its_own_plane() {
    assert!(!is_past_far_clip(777.0, 777.0) && is_past_far_clip(777.001, 777.0));
    assert!(!is_past_far_clip(f32::MAX, f32::INFINITY));
}

#[test]
fn a_placement_matches_its_example() {
    let stored = vec3(17200.0, 80.0, 26000.0);
    let transform =
        Origin::MapCorner.transform(stored, vec3(10.0, 30.0, 20.0), placement::doodad_scale(1536));
    assert_near(transform.transform_point3(Vec3::ZERO), [-8933.333, -133.3333, 80.0], 1e-3);
    assert_near(
        transform.transform_point3(vec3(1.0, 2.0, 3.0)),
        [-8934.763, -135.6367, 84.9144],
        1e-3,
    );
    let bounds = Origin::World.bounds(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0));
    assert_eq!(bounds.map(|corner| corner.to_array()), [[-6.0, -4.0, 2.0], [-3.0, -1.0, 5.0]]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn neighbours_share_their_vertices_exactly(chunk in chunk(), i in 0..=8u32) {
        let at = |chunk: ChunkId, row, column| chunk.point(vertex_uv(ROW_STRIDE * row + column));
        if let Some(east) = ChunkId::new(chunk.column() + 1, chunk.row()) {
            prop_assert_eq!(at(chunk, i, 8), at(east, i, 0));
        }
        if let Some(south) = ChunkId::new(chunk.column(), chunk.row() + 1) {
            prop_assert_eq!(at(chunk, 8, i), at(south, 0, i));
        }
    }

    #[test]
    fn every_point_of_a_chunk_has_its_anchor(
        chunk in chunk(),
        u in 0.001f32..0.999,
        v in 0.001f32..0.999,
    ) {
        let point: DVec2 = chunk.point(vec2(u, v));
        prop_assert_eq!(ChunkId::containing(point), Some(chunk));
        prop_assert_eq!(chunk.tile().chunk(chunk.number()), chunk);
        prop_assert!(chunk.uv(point).abs_diff_eq(vec2(u, v), 1e-6));
        prop_assert_eq!(grid::anchor(point.as_vec2(), 0.0, 2.0), chunk.anchor(0.0, 2.0));
        assert_near(chunk.anchor(0.0, 2.0), chunk.center().as_vec2().extend(1.0), 2e-3);
        prop_assert_eq!(grid::chunk_center(-point.x as f32), -grid::chunk_center(point.x as f32));
    }

    #[test]
    fn the_ground_is_flat_within_each_triangle(
        seed in 1..1000usize,
        triangle in 0..TRIANGLES,
        weights in color(),
    ) {
        let heights = std::array::from_fn(|i| (i * i * seed % 23) as f32);
        let corners = triangles(Holes::NONE)
            .nth(triangle)
            .unwrap()
            .map(|i| vertex_uv(i.into()).extend(heights[usize::from(i)]));
        let weights = (weights + 1e-3) / (weights + 1e-3).element_sum();
        let point = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
        assert_abs_diff_eq!(height_at(&heights, point.truncate()), point.z, epsilon = 1e-3);
    }

    #[test]
    fn chained_weights_give_the_weighted_sum(shares in texel()) {
        let shares = (shares + 1e-2) / (shares + 1e-2).element_sum();
        prop_assert!(
            splat(Vec4::AXES, chain_weights(vec3(shares.y, shares.z, shares.w)))
                .abs_diff_eq(shares, 1e-5)
        );
    }

    #[test]
    fn a_full_weight_hides_the_layers_below(layers in uniform4(texel()), weights in color()) {
        prop_assert_eq!(splat(layers, weights.with_z(1.0)), layers[3]);
    }

    #[test]
    fn shadow_keeps_seven_tenths_and_no_sheen(
        texel in texel(),
        primary in color(),
        sheen in color(),
    ) {
        assert_near(
            shade(texel, primary, sheen, 0.0),
            shade(texel, primary, Vec3::ZERO, 1.0) * 0.7,
            1e-6,
        );
    }

    #[test]
    fn fog_only_thickens_and_is_whole_at_its_end(
        fog in fog(),
        color in color(),
        a in depth(),
        b in depth(),
    ) {
        prop_assert!(fog.visibility(a.min(b)) >= fog.visibility(a.max(b)));
        prop_assert_eq!(fog.apply(color, fog.end + a), fog.color);
        prop_assert_eq!(fog.apply(color, fog.start.min(fog.end - 0.002)), color);
        prop_assert_eq!(Fog::NONE.apply(color, a * 100.0), color);
    }
}
