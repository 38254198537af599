#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(benilla_fuzz::m2(input, |_, _| ())));
