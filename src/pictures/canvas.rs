//! An SVG document being built, measured in tenths of a millimetre. Users' text enters it only through
//! [`Canvas::write`], [`Canvas::write_marked`] and [`Canvas::finish`], which escape it.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use quarterdeck_cards::catalogue::Symbols;

use super::font::{Style, system_font_attribute};
use super::glyphs::{self, Glyph, Passage, printable};
use super::palette::lettering_on;
use super::text::fit;
use super::{PrintStyle, runs};

/// Adds formatted markup to a canvas.
macro_rules! draw {
    ($canvas:expr, $($markup:tt)*) => {
        $canvas.push(&format!($($markup)*))
    };
}
pub(super) use draw;

pub(super) const CARD: Area = Area::new(0, 0, 630, 880);

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i32,
    pub(super) height: i32,
}

impl Area {
    pub(super) const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    pub(super) fn inset(self, across: i32, down: i32) -> Self {
        Self::new(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// How text is set. It shrinks from `size` as needed.
#[derive(Debug, Clone, Copy)]
pub(super) struct TextStyle {
    pub(super) size: i32,
    pub(super) align: Align,
    pub(super) colour: &'static str,
}

/// What the markup will become.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// A browser finds its own fonts for letters that ours lacks, and loads no file besides the SVG.
    Browser,
    Raster,
    Print(PrintStyle),
}

/// Where a line of text starts, and how it looks.
#[derive(Clone, Copy)]
struct Pen {
    x: f32,
    baseline: f32,
    size: f32,
    colour: &'static str,
}

pub(super) struct Canvas<'a> {
    target: Target,
    /// The card's uploaded art, as a JPEG.
    art: Option<&'a [u8]>,
    markup: String,
    /// The styles in use, and whether each needs its full font.
    styles: BTreeMap<Style, bool>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(target: Target, art: Option<&'a [u8]>) -> Self {
        Self { target, art, markup: String::new(), styles: BTreeMap::new() }
    }

    pub(super) fn is_for_print(&self) -> bool {
        matches!(self.target, Target::Print(_))
    }

    pub(super) fn saves_ink(&self) -> bool {
        self.target == Target::Print(PrintStyle::InkSaving)
    }

    pub(super) fn has_art(&self) -> bool {
        self.art.is_some()
    }

    /// Draws the card's art. `scaling` is `slice` to fill the area, or `meet` to show all of the art.
    pub(super) fn art(&mut self, Area { x, y, width, height }: Area, scaling: &str) {
        let source = match (self.art, self.target) {
            (None, _) => return,
            (Some(jpeg), Target::Browser) => {
                format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))
            }
            // The renderer is given the bytes, whatever the address.
            (Some(_), _) => "art".to_owned(),
        };
        draw!(self, r#"<image x="{x}" y="{y}" width="{width}" height="{height}" "#);
        draw!(self, r#"preserveAspectRatio="xMidYMid {scaling}" href="{source}"/>"#);
    }

    pub(super) fn push(&mut self, markup: &str) {
        self.markup.push_str(markup);
    }

    /// Draws within a `<g>` that has these attributes.
    pub(super) fn group(&mut self, attributes: &str, content: impl FnOnce(&mut Self)) {
        draw!(self, "<g {attributes}>");
        content(self);
        self.push("</g>");
    }

    /// Draws around an origin at `(x, y)`, at `percent` of the full size.
    pub(super) fn place(&mut self, (x, y): (i32, i32), percent: i32, content: impl FnOnce(&mut Self)) {
        self.group(&format!(r#"transform="translate({x} {y}) scale({})""#, percent as f32 / 100.0), content);
    }

    pub(super) fn rect(&mut self, Area { x, y, width, height }: Area, radius: i32, attributes: &str) {
        draw!(
            self,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {attributes}/>"#
        );
    }

    pub(super) fn fill(&mut self, path: &str, colour: &str) {
        draw!(self, r#"<path d="{path}" fill="{colour}"/>"#);
    }

    pub(super) fn stroke(&mut self, path: &str, colour: &str, width: i32) {
        draw!(self, r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#);
    }

    /// A row of equal dashes, such as gunports or battlements.
    pub(super) fn dashes(&mut self, path: &str, colour: &str, width: i32, (dash, gap): (i32, i32)) {
        self.group(&format!(r#"stroke-dasharray="{dash} {gap}""#), |canvas| {
            canvas.stroke(path, colour, width)
        });
    }

    pub(super) fn disc(&mut self, (x, y): (i32, i32), radius: i32, colour: &str) {
        draw!(self, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>"#);
    }

    /// Fills an area with colours that blend from top to bottom. `id` is unique in the picture.
    pub(super) fn blend(&mut self, id: &str, area: Area, radius: i32, [top, bottom]: [&str; 2]) {
        draw!(self, r#"<linearGradient id="{id}" x2="0" y2="1"><stop stop-color="{top}"/>"#);
        draw!(self, r#"<stop offset="1" stop-color="{bottom}"/></linearGradient>"#);
        self.rect(area, radius, &format!(r#"fill="url(#{id})""#));
    }

    /// Writes text as it is.
    pub(super) fn write(&mut self, passages: &[Passage], area: Area, text_style: TextStyle) {
        self.paragraphs(&glyphs::paragraphs(passages, None), area, text_style);
    }

    /// Writes text with its bold, italics and symbols.
    pub(super) fn write_marked(
        &mut self,
        passages: &[Passage],
        symbols: &Symbols,
        area: Area,
        text_style: TextStyle,
    ) {
        self.paragraphs(&glyphs::paragraphs(passages, Some(symbols)), area, text_style);
    }

    fn paragraphs(
        &mut self,
        paragraphs: &[Vec<Glyph>],
        area: Area,
        TextStyle { size, align, colour }: TextStyle,
    ) {
        for row in fit(paragraphs, area, size) {
            let slack = area.width as f32 - row.width();
            let x = area.x as f32 + [0.0, slack / 2.0, slack][align as usize];
            let mut pen = Pen { x, baseline: row.baseline, size: row.size as f32, colour };
            for alike in
                row.glyphs.chunk_by(|left, right| left.style().is_some() && left.style() == right.style())
            {
                let width = glyphs::width(alike) * pen.size;
                match alike[0] {
                    Glyph::Letter(style, _) => {
                        self.letters(pen, style, &String::from_iter(alike.iter().filter_map(Glyph::letter)));
                    }
                    Glyph::Disc(text, colour) => {
                        self.symbol(Pen { x: pen.x + width / 2.0, ..pen }, text, colour)
                    }
                }
                pen.x += width;
            }
        }
    }

    /// A disc that is centred on the pen, with text that shrinks to fit it.
    fn symbol(&mut self, pen: Pen, text: &str, colour @ [red, green, blue]: [u8; 3]) {
        let middle = pen.baseline - 0.3 * pen.size;
        draw!(self, r#"<circle cx="{:.1}" cy="{middle:.1}" r="{:.1}" "#, pen.x, pen.size / 2.0);
        draw!(self, r##"fill="rgb({red},{green},{blue})" stroke="#00000070"/>"##);
        let text = printable(text);
        let width = text_width(Style::Bold, &text);
        let size = pen.size * 0.74 / width.max(1.0);
        let x = pen.x - width * size / 2.0;
        self.letters(
            Pen { x, baseline: middle + 0.33 * size, size, colour: lettering_on(colour) },
            Style::Bold,
            &text,
        );
    }

    fn letters(&mut self, pen: Pen, style: Style, text: &str) {
        // SVG drops the spaces at the ends of an element.
        let x = pen.x + if text.starts_with(' ') { text_width(style, " ") * pen.size } else { 0.0 };
        let text = text.trim_matches(' ');
        if text.is_empty() {
            return;
        }
        let common = format!(r#"y="{:.1}" font-size="{}" fill="{}""#, pen.baseline, pen.size, pen.colour);
        let embedded = format!("{common}{}", style.attributes());
        let lacks_letters = text.chars().any(|letter| style.advance(letter).is_none());
        if self.target == Target::Browser || !lacks_letters {
            *self.styles.entry(style).or_default() |=
                text.chars().any(|letter| style.needs_full_font(letter));
            return self.text(x, &embedded, text, lacks_letters.then(|| text_width(style, text) * pen.size));
        }
        for run in runs::split(style, text) {
            let system = run.face.map(|face| format!("{common}{}", system_font_attribute(face)));
            let width = system.is_some().then_some(run.width * pen.size);
            self.text(x + run.start * pen.size, system.as_ref().unwrap_or(&embedded), &run.text, width);
        }
    }

    /// Text in a font whose widths are not known here is scaled to the `width` that the layout gave it.
    fn text(&mut self, x: f32, attributes: &str, text: &str, width: Option<f32>) {
        draw!(self, r#"<text x="{x:.1}" {attributes}"#);
        if let Some(width) = width {
            draw!(self, r#" textLength="{width:.1}" lengthAdjust="spacingAndGlyphs""#);
        }
        draw!(self, ">{}</text>", html_escape::encode_text(text));
    }

    pub(super) fn finish(self, title: &str) -> String {
        let Area { width, height, .. } = CARD;
        let embedded = self.styles.into_iter().filter(|_| self.target == Target::Browser);
        let fonts: String = embedded.map(|(style, is_full)| style.font_face(is_full)).collect();
        [
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="63mm" height="88mm" role="img" "#,
            &format!(r#"viewBox="0 0 {width} {height}" font-family="Vollkorn,serif" "#),
            r#"text-rendering="geometricPrecision">"#,
            &format!("<title>{}</title><style>{fonts}</style>", html_escape::encode_text(&printable(title))),
            &self.markup,
            "</svg>",
        ]
        .concat()
    }
}

/// In font sizes.
fn text_width(style: Style, text: &str) -> f32 {
    text.chars().map(|letter| glyphs::advance(style, letter)).sum()
}
