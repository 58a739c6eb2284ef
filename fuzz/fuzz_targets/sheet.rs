#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| quarterdeck_fuzz::read_sheet(file));
