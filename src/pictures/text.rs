//! Wraps and shrinks text to fit a box.

use super::canvas::Area;
use super::font::Style;

/// In tenths of a millimetre: about four points, the least that print can show.
const SMALLEST: i32 = 14;
/// From one baseline to the next, in font sizes.
const LEADING: f32 = 1.2;
const PARAGRAPH_GAP: f32 = 0.4;
/// More than a whole card can show at the smallest size.
const MOST_LETTERS: usize = 8000;
/// Accents stacked on one letter. A taller pile would leave its line.
const MOST_ACCENTS: usize = 2;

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

/// Each letter with its width, in font sizes.
struct Paragraph {
    style: Style,
    letters: Vec<(char, f32)>,
}

/// The passages at the largest size, up to `largest`, at which they fit, centred from top to bottom. What
/// does not fit at the smallest size ends in an ellipsis.
pub(super) fn fit(passages: &[Passage], area: Area, largest: i32) -> Vec<Row> {
    let paragraphs = measure(passages);
    let longest_word = paragraphs.iter().flat_map(|paragraph| paragraph.letters.split(is_space)).map(width);
    // A word is broken only if keeping it whole would more than halve the text.
    let unbroken = (area.width as f32 / longest_word.fold(1.0, f32::max)) as i32;
    let mut size = if unbroken >= largest / 2 { largest.min(unbroken) } else { largest };
    let mut rows = loop {
        let (mut rows, is_whole) = lay_out(&paragraphs, area, size);
        if is_whole {
            break rows;
        } else if size <= SMALLEST {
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
    let (mut rows, mut baseline, em) = (Vec::new(), 0.0, size as f32);
    for Paragraph { style, letters } in paragraphs {
        let mut rest = letters.as_slice();
        while !rest.is_empty() {
            baseline += LEADING * em;
            if baseline > area.height as f32 {
                return (rows, false);
            }
            let (line, after) = rest.split_at(line_length(rest, area.width as f32 / em));
            let text = line.iter().map(|(letter, _)| letter).collect();
            rows.push(Row { style: *style, text, size, width: width(line) * em, baseline });
            rest = &after[after.iter().take_while(|letter| is_space(letter)).count()..];
        }
        baseline += PARAGRAPH_GAP * em;
    }
    (rows, true)
}

/// How many letters go on the next line: whole words if possible, and always at least one letter.
fn line_length(letters: &[(char, f32)], mut room: f32) -> usize {
    let overflow = letters.iter().position(|(_, advance)| {
        room -= advance;
        room < 0.0
    });
    overflow.map_or(letters.len(), |overflow| {
        letters[..=overflow].iter().rposition(is_space).unwrap_or(overflow).max(1)
    })
}

impl Row {
    fn cut_short(&mut self, area: Area) {
        let (style, em) = (self.style, self.size as f32);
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
    let (mut paragraphs, mut room) = (Vec::new(), MOST_LETTERS);
    for &(style, passage) in passages {
        for line in passage.split(['\n', '\r']).map(printable) {
            let letters: Vec<_> =
                line.chars().take(room).map(|letter| (letter, advance(style, letter))).collect();
            room -= letters.len();
            paragraphs.extend((!letters.is_empty()).then_some(Paragraph { style, letters }));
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
        accents <= MOST_ACCENTS
    };
    let shown: String = text.chars().filter(|letter| !is_invisible(*letter)).filter(is_shown).collect();
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For a letter that the font lacks this is a guess, to which the canvas then holds the renderer.
fn advance(style: Style, letter: char) -> f32 {
    match style.advance(letter) {
        _ if is_accent(letter) => 0.0,
        Some(advance) => advance,
        None if letter < '\u{2100}' => 0.55,
        None => 1.0,
    }
}

fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}')
}

fn is_space((letter, _): &(char, f32)) -> bool {
    *letter == ' '
}

fn width(letters: &[(char, f32)]) -> f32 {
    letters.iter().map(|(_, advance)| advance).sum()
}
