#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("stored"), |bytes: &[u8]| { gamelab::fuzzing::stored(bytes); });
