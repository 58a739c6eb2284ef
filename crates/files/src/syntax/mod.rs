//! What deck lists and card sheets share: encodings, numbers, and the syntax of CSV, JSON and XML.

pub(super) mod delimited;
pub(super) mod encoding;
pub(super) mod json;
pub(super) mod xml;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Text that is the same however it was typed or saved: trimmed, with plain spaces and composed accents.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}');
    let text = text.trim_matches(is_padding);
    if text.is_ascii() && !text.contains(['\n', '\r']) {
        return text.into();
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ");
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    lines.join("\n").nfc().collect::<String>().into()
}

/// Reads folded text as a whole number: `3`, `+3`, `3.0`, `3,00`, `1.2e3` or `1 200`.
///
/// `1.000` and `1,200` are refused, since they mean different numbers in different countries.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if let Some((whole, fraction)) = text.split_once(['.', ','])
        && matches!(fraction, "0" | "00")
    {
        return whole.parse().ok();
    }
    if text.contains('e') {
        let number = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
        return number.map(|number| number as i64);
    }
    let is_grouped = text.split(' ').skip(1).all(|group| group.len() == 3);
    is_grouped.then(|| text.replace(' ', "").parse().ok())?
}

/// The start of a user's text, on one line and short enough to quote in a message.
pub(super) fn excerpt(text: &str, max_length: usize) -> String {
    let mut letters = text.trim().chars().map(|letter| match letter {
        '\n' | '\r' => ' ',
        _ if letter.is_control() && letter != '\t' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    });
    let mut excerpt: String = letters.by_ref().take(max_length).collect();
    excerpt.extend(letters.next().map(|_| '…'));
    excerpt
}

/// A user's text as a message quotes it.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 80))
}
