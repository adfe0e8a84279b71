//! Gives the same bytes to every parser. docs/limits.md says how to run it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wetpaint::fuzzing::parse_as_every_kind(bytes));
