//! Turns users' text into paragraphs of letters and symbols that are safe to draw.

use quarterdeck_cards::catalogue::{Symbols, rgb};
use quarterdeck_cards::markup::{self, Span};

use super::font::Style;

/// More than a whole card can show at the smallest size.
const MAX_GLYPHS: usize = 8000;
/// Accents stacked on one letter. A taller pile would leave its line.
const MAX_ACCENTS: usize = 2;
/// A symbol's disc with its margins, in font sizes.
const DISC_WIDTH: f32 = 1.1;

/// Text, and the style that it has where no markup says more. Its own line breaks are kept.
pub(super) type Passage<'a> = (Style, &'a str);

#[derive(Debug, Clone, Copy)]
pub(super) enum Glyph<'a> {
    Letter(Style, char),
    /// A symbol's text on a disc of a colour.
    Disc(&'a str, [u8; 3]),
}

impl Glyph<'_> {
    pub(super) fn is_space(&self) -> bool {
        matches!(self, Self::Letter(_, ' '))
    }

    /// `None` for a disc.
    pub(super) fn style(&self) -> Option<Style> {
        match self {
            Self::Letter(style, _) => Some(*style),
            Self::Disc(..) => None,
        }
    }

    pub(super) fn letter(&self) -> Option<char> {
        match self {
            Self::Letter(_, letter) => Some(*letter),
            Self::Disc(..) => None,
        }
    }
}

/// In font sizes.
pub(super) fn width(glyphs: &[Glyph]) -> f32 {
    let width = |glyph: &Glyph| match *glyph {
        Glyph::Letter(style, letter) => advance(style, letter),
        Glyph::Disc(..) => DISC_WIDTH,
    };
    glyphs.iter().map(width).sum()
}

/// Paragraphs that are not empty, with single spaces. Markup is read only where `symbols` are given.
pub(super) fn paragraphs<'a>(passages: &[Passage<'a>], symbols: Option<&'a Symbols>) -> Vec<Vec<Glyph<'a>>> {
    let mut paragraphs = Vec::new();
    let mut glyphs_left = MAX_GLYPHS;
    for &(style, text) in passages {
        let as_written = || vec![Span { text, symbol: None, is_bold: false, is_italic: false }];
        let spans = symbols.map_or_else(as_written, |symbols| markup::parse(text, symbols));
        let glyphs: Vec<_> = spans.iter().flat_map(|span| glyphs_of(span, style)).take(glyphs_left).collect();
        glyphs_left -= glyphs.len();
        let lines = glyphs.split(|glyph| matches!(glyph, Glyph::Letter(_, '\n' | '\r')));
        paragraphs.extend(lines.map(tidy).filter(|line| !line.is_empty()));
    }
    paragraphs
}

fn glyphs_of<'a>(span: &Span<'a>, style: Style) -> Vec<Glyph<'a>> {
    if let Some(colour) = span.symbol.and_then(|symbol| rgb(symbol.colour.as_deref()?)) {
        return vec![Glyph::Disc(span.shown(), colour)];
    }
    let style = style.with(span.is_bold, span.is_italic);
    let letters = span.shown().chars().filter(|letter| !is_invisible(*letter));
    letters.map(|letter| Glyph::Letter(style, letter)).collect()
}

/// Makes each run of white space one space, drops it at the ends, and cuts piles of accents.
fn tidy<'a>(line: &[Glyph<'a>]) -> Vec<Glyph<'a>> {
    let mut tidied: Vec<Glyph> = Vec::with_capacity(line.len());
    let mut accents = 0;
    for &glyph in line {
        accents = if glyph.letter().is_some_and(is_accent) { accents + 1 } else { 0 };
        match glyph {
            Glyph::Letter(style, letter) if letter.is_whitespace() => {
                let follows_word = tidied.last().is_some_and(|last| !last.is_space());
                tidied.extend(follows_word.then_some(Glyph::Letter(style, ' ')));
            }
            _ if accents > MAX_ACCENTS => {}
            _ => tidied.push(glyph),
        }
    }
    tidied.pop_if(|last| last.is_space());
    tidied
}

/// The text on one line, as [`paragraphs`] would show it.
pub(super) fn printable(text: &str) -> String {
    let lines = paragraphs(&[(Style::Regular, text)], None);
    let lines: Vec<String> =
        lines.iter().map(|line| line.iter().filter_map(Glyph::letter).collect()).collect();
    lines.join(" ")
}

/// What XML forbids, or what would reorder its neighbours.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        || (letter.is_control() && !letter.is_whitespace())
}

/// A letter's width in font sizes. For one that the font lacks this is an estimate, to which it is scaled.
pub(super) fn advance(style: Style, letter: char) -> f32 {
    match style.advance(letter) {
        _ if is_modifier(letter) => 0.0,
        Some(advance) => advance,
        None if letter < '\u{2100}' => 0.55,
        None => 1.0,
    }
}

fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}')
}

/// Whether a character only changes the one before it: an accent, a joiner, a variation selector or a skin tone.
pub(super) fn is_modifier(letter: char) -> bool {
    is_accent(letter)
        || matches!(letter, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}')
}
