#![no_main]

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

// The checksum is made right, so that the fuzzer gets past it.
libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let mut bytes = [b"\x05naval", body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_be_bytes());
    quarterdeck_fuzz::import(format!("QD1{}", BASE64_URL_SAFE_NO_PAD.encode(bytes)).as_bytes());
});
