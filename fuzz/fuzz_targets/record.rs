#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("record"), |bytes: &[u8]| _ = gamelab::fuzzing::record(bytes));
