#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("position"), |bytes: &[u8]| { gamelab::fuzzing::position(bytes); });
