//! Wraps and shrinks text to fit a box.

use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::canvas::Area;
use super::glyphs::{Glyph, width};

/// In tenths of a millimetre: about four points, the least that print can show.
const MIN_SIZE: i32 = 14;
/// From one baseline to the next, in font sizes.
const LEADING: f32 = 1.2;
const PARAGRAPH_GAP: f32 = 0.4;

/// One line of fitted text.
pub(super) struct Row<'a> {
    pub(super) glyphs: Vec<Glyph<'a>>,
    pub(super) size: i32,
    pub(super) baseline: f32,
}

/// A word, or a part of one that is wider than a line. Widths are in font sizes.
#[derive(Debug, Clone, Copy)]
struct Word<'a> {
    glyphs: &'a [Glyph<'a>],
    width: f32,
    /// The space that follows; `None` within a word.
    space: Option<Glyph<'a>>,
}

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.width.into()
    }

    fn whitespace_width(&self) -> f64 {
        width(self.space.as_slice()).into()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

impl<'a> Word<'a> {
    /// `glyphs` may end in a space.
    fn new(glyphs: &'a [Glyph<'a>]) -> Self {
        let space = glyphs.last().copied().filter(Glyph::is_space);
        let glyphs = &glyphs[..glyphs.len() - space.iter().len()];
        Self { glyphs, width: width(glyphs), space }
    }

    /// The word whole if it fits a line, or else letter by letter, as text without spaces needs.
    fn pieces(&self, line_width: f32) -> Vec<Self> {
        if self.width <= line_width {
            return vec![*self];
        }
        let mut pieces: Vec<_> = self.glyphs.chunks(1).map(Self::new).collect();
        pieces.last_mut().into_iter().for_each(|last| last.space = self.space);
        pieces
    }
}

/// The paragraphs at the largest size, up to `largest`, at which they fit, centred from top to bottom. What
/// does not fit at the smallest size ends in an ellipsis.
pub(super) fn fit<'a>(paragraphs: &'a [Vec<Glyph<'a>>], area: Area, largest: i32) -> Vec<Row<'a>> {
    let words_of =
        |paragraph: &'a Vec<Glyph<'a>>| paragraph.split_inclusive(Glyph::is_space).map(Word::new).collect();
    let paragraphs: Vec<Vec<_>> = paragraphs.iter().map(words_of).collect();
    let longest_word = paragraphs.iter().flatten().map(|word| word.width).fold(1.0, f32::max);
    // A word is broken only if keeping it whole would more than halve the text.
    let unbroken = (area.width as f32 / longest_word) as i32;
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
fn lay_out<'a>(paragraphs: &[Vec<Word<'a>>], area: Area, size: i32) -> (Vec<Row<'a>>, bool) {
    let em = size as f32;
    let line_width = area.width as f32 / em;
    let mut rows = Vec::new();
    let mut baseline = 0.0;
    for words in paragraphs {
        let pieces: Vec<_> = words.iter().flat_map(|word| word.pieces(line_width)).collect();
        for line in wrap_first_fit(&pieces, &[line_width.into()]) {
            baseline += LEADING * em;
            if baseline > area.height as f32 {
                return (rows, false);
            }
            let mut glyphs: Vec<_> =
                line.iter().flat_map(|word| word.glyphs.iter().copied().chain(word.space)).collect();
            glyphs.pop_if(|last| last.is_space());
            rows.push(Row { glyphs, size, baseline });
        }
        baseline += PARAGRAPH_GAP * em;
    }
    (rows, true)
}

impl Row<'_> {
    pub(super) fn width(&self) -> f32 {
        width(&self.glyphs) * self.size as f32
    }

    fn cut_short(&mut self, area: Area) {
        let Some(style) = self.glyphs.iter().rev().find_map(Glyph::style) else { return };
        self.glyphs.push(Glyph::Letter(style, '…'));
        while self.width() > area.width as f32 && self.glyphs.len() > 1 {
            self.glyphs.remove(self.glyphs.len() - 2);
        }
    }
}
