//! Parity, benchmarks and the test run.

fn main() {}
