#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("record"), |bytes: &[u8]| { gamelab::fuzzing::record(bytes); });
