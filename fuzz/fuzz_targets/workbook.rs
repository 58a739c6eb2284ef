//! A workbook's parts, separated by NUL bytes. They are zipped here, so that the fuzzer gets past the checksums.
#![no_main]

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PARTS: [&str; 6] = [
    "xl/worksheets/sheet1.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "_rels/.rels",
];

libfuzzer_sys::fuzz_target!(|parts: &[u8]| {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in PARTS.into_iter().zip(parts.split(|byte| *byte == 0)) {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .unwrap();
        zip.write_all(part).unwrap();
    }
    quarterdeck_fuzz::read_sheet(zip.finish().unwrap().get_ref());
});
