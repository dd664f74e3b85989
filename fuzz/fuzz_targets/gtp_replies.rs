#![no_main]

libfuzzer_sys::fuzz_target!(init: gamelab::fuzzing::write_seeds("gtp_replies"), |bytes: &[u8]| { gamelab::fuzzing::gtp_replies(bytes); });
