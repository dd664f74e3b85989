#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("description"), |bytes: &[u8]| { gamelab::fuzzing::description(bytes); });
