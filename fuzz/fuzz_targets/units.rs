#![no_main]

use benilla_test_files::harness;

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(harness::units(input)));
