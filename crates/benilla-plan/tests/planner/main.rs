//! The planner against brute force. All backends replay the same plan, so parity cannot see these
//! faults.

mod allocation;
mod animators;
mod appearances;
mod attachments;
mod brushes;
mod buildings;
mod clutter;
mod compression;
mod crowd;
mod culling;
mod editing;
mod floors;
mod fog;
mod inspector;
mod lights;
mod memory;
mod meter;
mod moved_buildings;
mod names;
mod particles;
mod portals;
mod props;
mod refusals;
mod ribbons;
mod rooms;
mod samples;
mod simulation;
mod uploads;
mod variations;

/// Seeded, so that a run is repeatable.
fn config(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5875),
        failure_persistence: None,
        ..Default::default()
    }
}
