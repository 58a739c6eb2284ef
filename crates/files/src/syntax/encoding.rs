//! From bytes in any common encoding to text with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file is looked at to tell what it is.
const SAMPLE: usize = 4096;

pub(crate) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

const NOT_TEXT: [(&[u8], &str); 6] = [
    (ZIP_SIGNATURE, "a workbook or ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "an old or password-protected Office file"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "rich text"),
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
];

/// The text of a file, or why it has none. Lines keep their numbers.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    if let Some((_, kind)) = NOT_TEXT.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(format!("The file is {kind}. Save it as CSV or plain text, in UTF-8."));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let bytes = &bytes[mark..];
    let mut text = match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => text,
        None if encoding == UTF_8 => with_windows_1252(bytes),
        None => return Err("The file is UTF-16, but damaged or cut short.".to_owned()),
    };
    let controls = text.chars().take(SAMPLE).filter(|letter| letter.is_control() && !letter.is_whitespace());
    if controls.count() > 2 + text.len().min(SAMPLE) / 25 {
        return Err("The file is not text.".to_owned());
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Ok(without_fence(&text).map_or(text, Cow::Owned))
}

/// UTF-16 shows in the zero half of each Latin letter, digit and space.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let zeros = |offset| sample.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > sample.len() / 8 + even * 4 => UTF_16LE,
        (even, odd) if even > sample.len() / 8 + odd * 4 => UTF_16BE,
        _ => UTF_8,
    }
}

/// Windows-1252 throughout, unless the file is mostly UTF-8 with a few such bytes pasted in.
fn with_windows_1252(bytes: &[u8]) -> Cow<'_, str> {
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let (valid, invalid) = bytes.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        let accented = chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        (valid + accented, invalid + chunk.invalid().len())
    });
    if valid < invalid {
        return legacy(bytes);
    }
    let parts = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())]);
    parts.collect::<String>().into()
}

/// The inside of a Markdown code fence, as copied from a chat.
fn without_fence(text: &str) -> Option<String> {
    let (blank, fenced) = text.split_at(text.len() - text.trim_start().len());
    let inside = fenced.trim_end().strip_prefix("```")?.strip_suffix("```")?;
    let (language, body) = inside.split_at(inside.find('\n')?);
    let is_language = language.trim().chars().all(|letter| letter.is_ascii_alphabetic());
    Some([blank, if is_language { body } else { inside }].concat())
}

/// Finds the line that a place in a text is on.
pub(crate) struct LineNumbers(Vec<usize>);

impl LineNumbers {
    pub(crate) fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// Counts from 1.
    pub(crate) fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|end| *end < offset)
    }
}
