//! Wraps and shrinks text to fit a box.

use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::canvas::Area;
use super::font::Style;

/// In tenths of a millimetre: about four points, the least that print can show.
const MIN_SIZE: i32 = 14;
/// From one baseline to the next, in font sizes.
const LEADING: f32 = 1.2;
const PARAGRAPH_GAP: f32 = 0.4;
/// More than a whole card can show at the smallest size.
const MAX_LETTERS: usize = 8000;
/// Accents stacked on one letter. A taller pile would leave its line.
const MAX_ACCENTS: usize = 2;

/// Text in one style. Its own line breaks are kept.
pub(super) type Passage<'a> = (Style, &'a str);

/// One line of fitted text.
pub(super) struct Row {
    pub(super) style: Style,
    pub(super) text: String,
    pub(super) size: i32,
    pub(super) width: f32,
    pub(super) baseline: f32,
}

struct Paragraph {
    style: Style,
    words: Vec<Word>,
}

/// A word, or a part of one that is wider than a line. Widths are in font sizes.
#[derive(Debug, Clone)]
struct Word {
    text: String,
    width: f32,
    /// Of the space that follows; zero within a word.
    space: f32,
}

impl Fragment for Word {
    fn width(&self) -> f64 {
        self.width.into()
    }

    fn whitespace_width(&self) -> f64 {
        self.space.into()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

impl Word {
    /// The word whole if it fits a line, or else letter by letter, as text without spaces needs.
    fn pieces(&self, style: Style, line_width: f32) -> Vec<Self> {
        if self.width <= line_width {
            return vec![self.clone()];
        }
        let piece = |letter: char| Self { text: letter.into(), width: advance(style, letter), space: 0.0 };
        let mut pieces: Vec<_> = self.text.chars().map(piece).collect();
        pieces.last_mut().into_iter().for_each(|last| last.space = self.space);
        pieces
    }
}

/// The passages at the largest size, up to `largest`, at which they fit, centred from top to bottom. What
/// does not fit at the smallest size ends in an ellipsis.
pub(super) fn fit(passages: &[Passage], area: Area, largest: i32) -> Vec<Row> {
    let paragraphs = measure(passages);
    let longest_word = paragraphs.iter().flat_map(|paragraph| &paragraph.words).map(|word| word.width);
    // A word is broken only if keeping it whole would more than halve the text.
    let unbroken = (area.width as f32 / longest_word.fold(1.0, f32::max)) as i32;
    let mut size = if unbroken >= largest / 2 { largest.min(unbroken) } else { largest };
    let mut rows = loop {
        let (mut rows, is_whole) = lay_out(&paragraphs, area, size);
        if is_whole {
            break rows;
        } else if size <= MIN_SIZE {
            rows.last_mut().into_iter().for_each(|row| row.cut_short(area));
            break rows;
        }
        size -= 1;
    };
    // The first row's capitals start this far above its baseline.
    let top = rows.first().map_or(0.0, |row| row.baseline - 0.66 * size as f32);
    let bottom = rows.last().map_or(0.0, |row| row.baseline);
    let shift = area.y as f32 + (area.height as f32 - top - bottom) / 2.0;
    rows.iter_mut().for_each(|row| row.baseline += shift);
    rows
}

/// The rows that fit, and whether they are all.
fn lay_out(paragraphs: &[Paragraph], area: Area, size: i32) -> (Vec<Row>, bool) {
    let em = size as f32;
    let line_width = area.width as f32 / em;
    let mut rows = Vec::new();
    let mut baseline = 0.0;
    for Paragraph { style, words } in paragraphs {
        let pieces: Vec<_> = words.iter().flat_map(|word| word.pieces(*style, line_width)).collect();
        for line in wrap_first_fit(&pieces, &[line_width.into()]) {
            baseline += LEADING * em;
            if baseline > area.height as f32 {
                return (rows, false);
            }
            let spaced =
                line.iter().flat_map(|word| [word.text.as_str(), if word.space > 0.0 { " " } else { "" }]);
            let text = spaced.collect::<String>().trim_end().to_owned();
            rows.push(Row { style: *style, width: width(*style, &text) * em, text, size, baseline });
        }
        baseline += PARAGRAPH_GAP * em;
    }
    (rows, true)
}

impl Row {
    fn cut_short(&mut self, area: Area) {
        let style = self.style;
        let em = self.size as f32;
        self.width += advance(style, '…') * em;
        while self.width > area.width as f32
            && let Some(letter) = self.text.pop()
        {
            self.width -= advance(style, letter) * em;
        }
        self.text.push('…');
    }
}

fn measure(passages: &[Passage]) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    let mut letters_left = MAX_LETTERS;
    for &(style, passage) in passages {
        for line in passage.split(['\n', '\r']).map(printable) {
            let line: String = line.chars().take(letters_left).collect();
            letters_left -= line.chars().count();
            let word = |text: &str| Word {
                text: text.to_owned(),
                width: width(style, text),
                space: advance(style, ' '),
            };
            let words: Vec<_> = line.split_whitespace().map(word).collect();
            paragraphs.extend((!words.is_empty()).then_some(Paragraph { style, words }));
        }
    }
    paragraphs
}

/// The text on one line with single spaces, and without what XML forbids or what would reorder its
/// neighbours.
pub(super) fn printable(text: &str) -> String {
    let is_invisible = |letter: char| {
        matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
            || (letter.is_control() && !letter.is_whitespace())
    };
    let mut accents = 0;
    let is_shown = |letter: &char| {
        accents = if is_accent(*letter) { accents + 1 } else { 0 };
        accents <= MAX_ACCENTS
    };
    let shown: String = text.chars().filter(|letter| !is_invisible(*letter)).filter(is_shown).collect();
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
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

fn width(style: Style, text: &str) -> f32 {
    text.chars().map(|letter| advance(style, letter)).sum()
}
