//! The ways to write how many copies. All text here is folded.

use super::entry::Fault;
use crate::syntax::whole_number;
use quarterdeck_cards::deck::Count;

const TIMES: [&str; 5] = ["x", "×", "✕", "✖", "*"];
const UNITS: [&str; 7] = ["copies of", "copy of", "copies", "copy", "pcs", "-of", "of"];
const WORDS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// The number at the start of a text, with any sign and fraction, and what follows it.
pub(super) fn number(text: &str) -> Option<(&str, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let mut end = sign + Some(digits(&text[sign..])).filter(|digits| *digits > 0)?;
    if let Some(fraction) = text[end..].strip_prefix('.').map(digits).filter(|digits| *digits > 0) {
        end += 1 + fraction;
    }
    Some(text.split_at(end))
}

/// A count at the start of a line: `3`, `x3` or `three`. A sign after it is left for [`after_sign`].
pub(super) fn leading(text: &str) -> Option<(&str, &str)> {
    let word = || text.split_once(' ').filter(|(word, _)| WORDS.contains(word));
    number(text).or_else(|| signed(text)).or_else(word)
}

/// What follows `x` or `copies of`.
pub(super) fn after_sign(text: &str) -> Option<&str> {
    let unit = || UNITS.iter().filter_map(|unit| text.strip_prefix(unit)).find(|rest| ends_word(rest));
    TIMES.iter().find_map(|sign| text.strip_prefix(sign)).or_else(unit)
}

/// A number that can only be a count: `x3`, `3x` or `3 copies`.
pub(super) fn marked(text: &str) -> Option<(&str, &str)> {
    let suffixed = || {
        let (count, rest) = number(text)?;
        // In `12 x3` the sign belongs to the 3, and in `12 *F*` to a note.
        let rest = Some(rest.trim_start()).filter(|rest| signed(rest).is_none())?;
        Some((count, after_sign(rest).filter(|rest| ends_word(rest))?))
    };
    signed(text).or_else(suffixed)
}

fn signed(text: &str) -> Option<(&str, &str)> {
    let rest = TIMES.iter().find_map(|sign| text.strip_prefix(sign))?;
    number(rest.trim_start()).filter(|(_, rest)| ends_word(rest))
}

/// The count that is all of a cell or a bracket.
pub(super) fn whole(text: &str) -> Option<&str> {
    marked(text).or_else(|| number(text)).filter(|(_, rest)| rest.is_empty()).map(|(count, _)| count)
}

pub(super) fn ends_word(rest: &str) -> bool {
    !rest.starts_with(char::is_alphanumeric)
}

/// The copies that a count stands for; one where none is written.
pub(super) fn copies(count: Option<&str>) -> Result<u32, Fault> {
    let Some(count) = count else { return Ok(1) };
    let word = || WORDS.iter().zip(1..).find_map(|(word, number)| (*word == count).then_some(number));
    let number = whole_number(count).or_else(word).and_then(|number| Count::try_from(number).ok());
    number.map(Count::get).ok_or_else(|| Fault::InvalidCount(count.to_owned()))
}
