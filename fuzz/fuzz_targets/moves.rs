#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("moves"), |bytes: &[u8]| { gamelab::fuzzing::moves(bytes); });
