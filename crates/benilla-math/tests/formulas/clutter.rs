//! Ground clutter: the generator, the scatter, and the shading.

use approx::assert_abs_diff_eq;
use benilla_math::blend::passes_alpha_test;
use benilla_math::clutter::{self, CellGrowth, ChunkCell, ClutterRng, Tuft};
use benilla_math::glam::{Vec2, dvec2, vec2, vec3};
use benilla_math::grid::ChunkId;
use proptest::prelude::*;

const CHUNK: ChunkId = ChunkId::new(515, 780).unwrap();
const GROWTH: CellGrowth = CellGrowth { tufts: 3, filled_slots: [true, false, true, true] };

fn tufts(growth: impl Fn(ChunkCell) -> Option<CellGrowth>) -> Vec<Tuft> {
    let mut tufts = Vec::new();
    clutter::scatter(CHUNK, clutter::DEFAULT_DENSITY, growth, |tuft| tufts.push(tuft));
    tufts
}

#[test]
fn a_chunk_seeds_the_generator_and_picks_a_column_before_a_row() {
    assert_eq!(clutter::seed(CHUNK), 0x030C_0203);
    let mut rng = ClutterRng::new(clutter::seed(CHUNK));
    assert_eq!([rng.word(), rng.word(), rng.word()], [0x32FD_F686, 0xF74A_CA8A, 0xAF01_F5BC]);
    let picks: Vec<_> = clutter::picks(CHUNK, 3).map(|cell| (cell.row, cell.column)).collect();
    assert_eq!(picks, [(2, 6), (3, 4), (6, 0)]);
}

#[test]
fn tufts_stand_where_the_game_puts_them() {
    let tufts = tufts(|_| Some(GROWTH));
    assert_eq!(tufts.len(), 36);
    assert_abs_diff_eq!(tufts[0].scale, 0.9038, epsilon = 1e-4);
    assert_abs_diff_eq!(tufts[0].turn, 2.4927, epsilon = 1e-4);
    for (number, model, point) in [
        (0, 'a', dvec2(-8944.566, -128.492)),
        (1, 'b', dvec2(-8943.698, -128.321)),
        (35, 'a', dvec2(-8959.988, -126.630)),
    ] {
        let tuft = tufts[number];
        assert_eq!(['a', ' ', 'b', 'a'][tuft.slot], model);
        assert!(CHUNK.point(tuft.uv).abs_diff_eq(point, 1e-3), "{tuft:?}");
    }
}

#[test]
fn a_skipped_pick_uses_no_draws_and_a_row_of_empty_slots_does() {
    let first_pick = ChunkCell { row: 2, column: 6 };
    let full = CellGrowth { filled_slots: [true; 4], ..GROWTH };
    let empty = CellGrowth { filled_slots: [false; 4], ..GROWTH };
    let first_tuft = |growth| tufts(|cell| if cell == first_pick { growth } else { Some(full) })[0];

    let after_skip = first_tuft(None);
    assert_eq!(after_skip.turn, first_tuft(Some(full)).turn);
    assert_eq!(after_skip.slot, 1, "a skipped pick still counts towards the slot");
    assert_ne!(first_tuft(Some(empty)).turn, after_skip.turn);
}

#[test]
fn a_stored_count_of_zero_means_eight() {
    assert_eq!([0, 1, 99].map(clutter::tufts_per_cell), [8, 1, 99]);
}

#[test]
fn the_fade_cuts_clutter_off_at_61_yards() {
    assert_abs_diff_eq!(255.0 * clutter::fade(1.0), 252.0, epsilon = 1e-3);
    assert_abs_diff_eq!(255.0 * clutter::fade(60.0), 144.29, epsilon = 0.01);
    assert_abs_diff_eq!(clutter::LAST_VISIBLE_DEPTH, 61.113, epsilon = 1e-3);
    let shows = |depth| passes_alpha_test(clutter::fade(depth), clutter::ALPHA_THRESHOLD);
    assert!(shows(61.112) && !shows(61.115));
    assert!(clutter::is_chunk_near(93.0, 23.5) && !clutter::is_chunk_near(94.0, 23.5));
}

#[test]
fn shadow_dims_a_tuft_before_the_clamp() {
    let color = clutter::vertex_color(vec3(1.0, 1.25, 2.0), 0.0) * 255.0;
    assert!(color.abs_diff_eq(vec3(192.0, 240.0, 255.0), 1e-3), "{color}");
}

#[test]
fn a_tuft_turns_from_north_to_west_and_stays_upright() {
    assert_eq!(clutter::vertex_offset(vec3(1.0, 0.0, 3.0), Vec2::Y, 2.0), vec3(0.0, 2.0, 6.0));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_pick_fills_its_own_cell(
        column in 0..1024u32,
        row in 0..1024u32,
        density in 1..=48u16,
    ) {
        let chunk = ChunkId::new(column, row).unwrap();
        let growth = CellGrowth { tufts: 2, filled_slots: [true; 4] };
        let mut tufts = Vec::new();
        clutter::scatter(chunk, density, |_| Some(growth), |tuft| tufts.push(tuft));
        prop_assert_eq!(tufts.len(), 2 * usize::from(density));
        for (pair, cell) in tufts.chunks(2).zip(clutter::picks(chunk, density)) {
            for tuft in pair {
                let in_cell = tuft.uv * 8.0 - vec2(cell.column as f32, cell.row as f32);
                prop_assert!(in_cell.min_element() >= 0.0 && in_cell.max_element() <= 1.0);
                prop_assert!((0.9..=1.1).contains(&tuft.scale));
                prop_assert!(tuft.turn.abs() <= std::f32::consts::PI);
            }
        }
    }

    #[test]
    fn the_fade_never_rises_with_depth(depth in 0.0..80f32, step in 0.0..20f32) {
        prop_assert!(clutter::fade(depth + step) <= clutter::fade(depth));
    }
}
