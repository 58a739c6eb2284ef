//! Font fallback for PNG: splits a row of text into runs that one font can draw whole.
//!
//! The renderer's own fallback gives up when two fonts shape a row into different numbers of glyphs, as one
//! ligature makes them do, and then draws the font's glyph for a missing letter.

use super::font::Style;
use super::glyphs::{advance, is_modifier};
use super::system_fonts::SYSTEM_FONTS;

/// Stands for a letter that no font has.
const PLACEHOLDERS: [char; 2] = [char::REPLACEMENT_CHARACTER, '?'];

#[derive(Debug, PartialEq)]
pub(super) struct Run {
    /// The number of a system font; `None` for the embedded one.
    pub(super) face: Option<usize>,
    pub(super) text: String,
    /// Its start within the row, and its width, in font sizes.
    pub(super) start: f32,
    pub(super) width: f32,
}

pub(super) fn split(style: Style, row: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut position = 0.0;
    // The renderer drops spaces at the ends of a run, so a space joins one only when a letter follows it.
    let mut follows_space = false;
    for letter in row.chars() {
        let start = position;
        position += advance(style, letter);
        if letter == ' ' {
            follows_space = true;
            continue;
        }
        let Some((face, shown)) = choose_font(style, letter, runs.last()) else { continue };
        let has_space = |face: Option<usize>| face.is_none_or(|face| SYSTEM_FONTS.has_ascii(face));
        match runs.last_mut().filter(|run| run.face == face && (!follows_space || has_space(face))) {
            Some(run) => {
                run.text.extend(follows_space.then_some(' '));
                run.text.push(shown);
                run.width = position - run.start;
            }
            None => runs.push(Run { face, text: shown.into(), start, width: position - start }),
        }
        follows_space = false;
    }
    runs
}

/// The font for a letter, and what it draws. `None` leaves out a modifier that cannot be drawn.
fn choose_font(style: Style, letter: char, current: Option<&Run>) -> Option<(Option<usize>, char)> {
    let font_of = |letter| match style.advance(letter) {
        Some(_) => Some((None, letter)),
        None => SYSTEM_FONTS.face_for(letter).map(|face| (Some(face), letter)),
    };
    let current_face = current.and_then(|run| run.face);
    // Right-to-left text is put in order within a run, so its digits and punctuation stay in that run.
    let is_right_to_left = |run: &Run| run.text.starts_with(|first| matches!(first, '\u{590}'..='\u{8ff}'));
    if matches!(letter, '!'..='@')
        && current.is_some_and(is_right_to_left)
        && current_face.is_some_and(|face| SYSTEM_FONTS.has_ascii(face))
    {
        Some((current_face, letter))
    } else if is_modifier(letter) {
        let follows_placeholder = current.is_some_and(|run| run.text.ends_with(char::REPLACEMENT_CHARACTER));
        font_of(letter).filter(|(face, _)| *face == current_face && !follows_placeholder)
    } else {
        font_of(letter).or_else(|| PLACEHOLDERS.into_iter().find_map(font_of))
    }
}
