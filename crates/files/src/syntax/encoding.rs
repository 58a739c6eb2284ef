//! From bytes to text with `\n` line ends. An encoding is never guessed.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;

use super::quoted;

pub(crate) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Files that people send by mistake, by their first bytes.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (ZIP_SIGNATURE, "a workbook or ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "an old or password-protected Office file"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "rich text"),
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
];

/// The encoding of a text file that has no byte-order mark, by its WHATWG label. The default is UTF-8.
///
/// ```
/// use quarterdeck_files::Charset;
/// let cyrillic: Charset = "cp1251".parse().unwrap();
/// assert_eq!(cyrillic.to_string(), "windows-1251");
/// assert!("klingon".parse::<Charset>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Charset(&'static Encoding);

impl Default for Charset {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}

/// A label that names no encoding.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("There is no encoding {}. Use a WHATWG label, such as windows-1252 or shift_jis.", quoted(.0))]
pub struct UnknownCharset(String);

impl FromStr for Charset {
    type Err = UnknownCharset;

    fn from_str(label: &str) -> Result<Self, UnknownCharset> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| UnknownCharset(label.to_owned()))
    }
}

impl TryFrom<String> for Charset {
    type Error = UnknownCharset;

    fn try_from(label: String) -> Result<Self, UnknownCharset> {
        label.parse()
    }
}

/// Bytes that are not text in the encoding that they were read in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "Line {line} is not {charset} text. Save the file as UTF-8, or name its encoding, \
     as in `?charset=windows-1252` or `--charset windows-1252`."
)]
pub struct EncodingError {
    /// The first line at fault, from 1.
    pub line: usize,
    pub charset: Charset,
}

/// Why a file is refused, if its first bytes show that it is no text.
pub(crate) fn binary_refusal(bytes: &[u8]) -> Option<String> {
    let (_, kind) = NOT_TEXT.iter().find(|(signature, _)| bytes.starts_with(signature))?;
    Some(format!("The file is {kind}. Save it as CSV or plain text, in UTF-8."))
}

/// The text of a file. A byte-order mark overrides `charset`. Lines keep their numbers.
pub(crate) fn decode(bytes: &[u8], charset: Charset) -> Result<Cow<'_, str>, EncodingError> {
    let (text, encoding, is_malformed) = charset.0.decode(bytes);
    tidy(text, Charset(encoding), is_malformed)
}

/// As [`decode`], with no use of the other encodings' tables.
pub(crate) fn decode_utf8(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let text = String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    let is_malformed = matches!(text, Cow::Owned(_));
    tidy(text, Charset::default(), is_malformed)
}

fn tidy(mut text: Cow<'_, str>, charset: Charset, is_malformed: bool) -> Result<Cow<'_, str>, EncodingError> {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    // UTF-16 without its mark is well-formed UTF-8, but full of NULs, which no text holds.
    let fault = if is_malformed { text.find(['\0', char::REPLACEMENT_CHARACTER]) } else { text.find('\0') };
    if let Some(offset) = fault {
        let line = 1 + text[..offset].matches('\n').count();
        return Err(EncodingError { line, charset });
    }
    Ok(without_fence(&text).map_or(text, Cow::Owned))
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
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// Counts from 1.
    pub(crate) fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|end| *end < offset)
    }
}
