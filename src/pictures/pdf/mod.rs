//! Cards as a PDF to print and cut out, nine to a page. It is written a page at a time, so its size costs no memory.

mod file;
mod fonts;
mod painter;

use pdf_writer::{Content, Filter, Finish, Name, Rect, Ref, TextStr};
use serde::Deserialize;
use utoipa::ToSchema;

use self::file::{File, deflate};
use self::fonts::Fonts;
use self::painter::Painter;
use super::canvas::{Align, Area, CARD, Canvas, Target, TextStyle};
use super::font::Style;
use super::{ArtBytes, Design, PrintStyle, RenderError, Subject, card_markup, parse};

const COLUMNS: usize = 3;
const ROWS: usize = 3;
pub const CARDS_ON_A_PAGE: usize = COLUMNS * ROWS;

// Pages are laid out in millimetres, from the bottom left corner of the block of cards.
const POINTS_IN_A_MILLIMETRE: f32 = 72.0 / 25.4;
const CARD_WIDTH: f32 = CARD.width as f32 / 10.0;
const CARD_HEIGHT: f32 = CARD.height as f32 / 10.0;
const BLOCK_WIDTH: f32 = COLUMNS as f32 * CARD_WIDTH;
const BLOCK_HEIGHT: f32 = ROWS as f32 * CARD_HEIGHT;
/// How far from the cards a cut mark starts and ends. Letter paper has a margin of 7.7.
const CUT_MARK: (f32, f32) = (0.8, 6.0);
const CROSS_ARM: f32 = 1.2;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    #[default]
    #[serde(alias = "A4")]
    A4,
    #[serde(alias = "Letter")]
    Letter,
}

impl Paper {
    fn millimetres(self) -> (f32, f32) {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }
}

/// A card that has been written to the file. It can be placed any number of times.
#[derive(Debug, Clone, Copy)]
pub struct Drawing(Ref);

pub struct Document {
    file: File,
    fonts: Fonts,
    paper: Paper,
    style: PrintStyle,
    page_tree: Ref,
    pages: Vec<Ref>,
}

impl Document {
    pub fn new(paper: Paper, style: PrintStyle) -> Self {
        let mut file = File::new();
        Self { page_tree: file.reserve(), file, fonts: Fonts::default(), paper, style, pages: Vec::new() }
    }

    pub fn draw(
        &mut self,
        design: &Design,
        subject: &Subject,
        art: Option<&ArtBytes>,
    ) -> Result<Drawing, RenderError> {
        self.add_drawing(&card_markup(design, subject, art, Target::Print(self.style)), art)
    }

    fn add_drawing(&mut self, svg: &str, art: Option<&ArtBytes>) -> Result<Drawing, RenderError> {
        Painter::new(&mut self.file, &mut self.fonts).form(&parse(svg, art)?).map(Drawing)
    }

    /// Adds a page of up to nine cards, with two short notes in its left margin.
    pub fn add_page(&mut self, cards: &[Drawing], notes: [&str; 2]) -> Result<(), RenderError> {
        let (width, height) = self.paper.millimetres();
        let mut content = Content::new();
        content.transform([POINTS_IN_A_MILLIMETRE, 0.0, 0.0, POINTS_IN_A_MILLIMETRE, 0.0, 0.0]);
        content.transform([1.0, 0.0, 0.0, 1.0, (width - BLOCK_WIDTH) / 2.0, (height - BLOCK_HEIGHT) / 2.0]);

        let mut placed = Vec::new();
        for (slot, card) in cards.iter().enumerate() {
            let left = (slot % COLUMNS) as f32 * CARD_WIDTH;
            let top = BLOCK_HEIGHT - (slot / COLUMNS) as f32 * CARD_HEIGHT;
            placed.push((*card, [CARD_WIDTH, 0.0, 0.0, -CARD_HEIGHT, left, top]));
        }
        for (index, note) in notes.into_iter().enumerate() {
            // It reads upward, between two cut marks.
            let start = index as f32 * CARD_HEIGHT + 4.0;
            placed.push((self.note(note)?, [0.0, 1.25 * CARD_WIDTH, 1.25 * CARD_HEIGHT, 0.0, -5.5, start]));
        }
        for (index, (_, matrix)) in placed.iter().enumerate() {
            content
                .save_state()
                .transform(*matrix)
                .x_object(Name(format!("C{index}").as_bytes()))
                .restore_state();
        }
        cut_marks(&mut content, cards.len());

        let content = deflate(&content.finish())?;
        let contents =
            self.file.add(|chunk, id| chunk.stream(id, &content).filter(Filter::FlateDecode).finish());
        let page = self.file.add(|chunk, id| {
            let mut page = chunk.page(id);
            page.parent(self.page_tree).contents(contents);
            page.media_box(Rect::new(
                0.0,
                0.0,
                width * POINTS_IN_A_MILLIMETRE,
                height * POINTS_IN_A_MILLIMETRE,
            ));
            let mut resources = page.resources();
            let mut drawings = resources.x_objects();
            for (index, (Drawing(id), _)) in placed.iter().enumerate() {
                drawings.pair(Name(format!("C{index}").as_bytes()), *id);
            }
        });
        self.pages.push(page);
        Ok(())
    }

    /// A line of text along the top of a blank card.
    fn note(&mut self, text: &str) -> Result<Drawing, RenderError> {
        let mut canvas = Canvas::new(Target::Print(self.style), None);
        let look = TextStyle { size: 21, align: Align::Left, colour: "#555555" };
        canvas.write(&[(Style::Regular, text)], Area { height: 28, ..CARD }, look);
        self.add_drawing(&canvas.finish(text), None)
    }

    /// The bytes that have been written since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        self.file.take_bytes()
    }

    /// The last bytes of the file.
    pub fn finish(mut self, title: &str) -> Result<Vec<u8>, RenderError> {
        self.fonts.write(&mut self.file)?;
        self.file.put(self.page_tree, |chunk, id| {
            chunk.pages(id).count(self.pages.len() as i32).kids(self.pages.iter().copied());
        });
        let catalog = self.file.add(|chunk, id| {
            let mut catalog = chunk.indirect(id).start::<pdf_writer::writers::Catalog>();
            // Viewers shrink a page to the printer's margins unless they are told not to.
            catalog.pages(self.page_tree).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
        });
        let info = self
            .file
            .add(|chunk, id| chunk.indirect(id).dict().pair(Name(b"Title"), TextStr(title)).finish());
        Ok(self.file.finish(catalog, info))
    }
}

/// Marks in the margins for a guillotine, and a cross at each card's corners for scissors.
fn cut_marks(content: &mut Content, cards: usize) {
    let (near, far) = CUT_MARK;
    let line = |content: &mut Content, (x1, y1), (x2, y2)| {
        content.move_to(x1, y1).line_to(x2, y2);
    };
    content.set_line_width(0.15).set_stroke_gray(0.0);
    for x in (0..=COLUMNS).map(|column| column as f32 * CARD_WIDTH) {
        line(content, (x, -near), (x, -far));
        line(content, (x, BLOCK_HEIGHT + near), (x, BLOCK_HEIGHT + far));
    }
    for y in (0..=ROWS).map(|row| row as f32 * CARD_HEIGHT) {
        line(content, (-near, y), (-far, y));
        line(content, (BLOCK_WIDTH + near, y), (BLOCK_WIDTH + far, y));
    }
    // Grey shows on both a dark edge and white paper.
    content.stroke().set_stroke_gray(0.6);
    for row in 0..=cards.div_ceil(COLUMNS) {
        let in_row_above = cards.saturating_sub(row.saturating_sub(1) * COLUMNS).min(COLUMNS);
        for column in 0..=in_row_above {
            let x = column as f32 * CARD_WIDTH;
            let y = BLOCK_HEIGHT - row as f32 * CARD_HEIGHT;
            line(content, (x - CROSS_ARM, y), (x + CROSS_ARM, y));
            line(content, (x, y - CROSS_ARM), (x, y + CROSS_ARM));
        }
    }
    content.stroke();
}
