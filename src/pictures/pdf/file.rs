//! The objects of a PDF, and the table of where each starts. `pdf_writer::Pdf` would hold the whole file in memory.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Chunk, Ref};

use crate::pictures::RenderError;

/// The second line marks the file as binary.
const HEADER: &[u8] = b"%PDF-1.7\n%\x80\x80\x80\x80\n";

pub(super) struct File {
    /// Where each object starts, from object 1 on.
    offsets: Vec<usize>,
    /// How many bytes have been handed out.
    taken: usize,
    pending: Vec<u8>,
}

impl File {
    pub(super) fn new() -> Self {
        Self { offsets: Vec::new(), taken: 0, pending: HEADER.to_vec() }
    }

    /// The id for an object that [`Self::put`] will write.
    pub(super) fn reserve(&mut self) -> Ref {
        self.offsets.push(0);
        Ref::new(self.offsets.len() as i32)
    }

    /// `write` writes the one object that has the id.
    pub(super) fn put(&mut self, id: Ref, write: impl FnOnce(&mut Chunk, Ref)) {
        let mut chunk = Chunk::new();
        write(&mut chunk, id);
        self.offsets[id.get() as usize - 1] = self.taken + self.pending.len();
        self.pending.extend(chunk.as_bytes());
    }

    pub(super) fn add(&mut self, write: impl FnOnce(&mut Chunk, Ref)) -> Ref {
        let id = self.reserve();
        self.put(id, write);
        id
    }

    pub(super) fn take_bytes(&mut self) -> Vec<u8> {
        self.taken += self.pending.len();
        std::mem::take(&mut self.pending)
    }

    pub(super) fn finish(mut self, catalog: Ref, info: Ref) -> Vec<u8> {
        let start = self.taken + self.pending.len();
        let size = self.offsets.len() + 1;
        let entries: String = self.offsets.iter().map(|offset| format!("{offset:010} 00000 n\r\n")).collect();
        let trailer = format!("<< /Size {size} /Root {} 0 R /Info {} 0 R >>", catalog.get(), info.get());
        let end = format!(
            "xref\n0 {size}\n0000000000 65535 f\r\n{entries}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n"
        );
        self.pending.extend(end.as_bytes());
        self.pending
    }
}

/// For a stream with the filter `FlateDecode`.
pub(super) fn deflate(bytes: &[u8]) -> Result<Vec<u8>, RenderError> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).map_err(RenderError::of)
}
