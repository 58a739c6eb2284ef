//! An SVG document being built, measured in tenths of a millimetre. Users' text enters it only through
//! [`Canvas::write`] and [`Canvas::finish`], which escape it.

use std::collections::BTreeMap;

use super::font::{Style, system_font_attribute};
use super::text::{Passage, fit, printable};
use super::{Encoding, runs};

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

pub(super) struct Canvas {
    /// What the markup will become. A browser finds its own fonts for letters that ours lacks.
    encoding: Encoding,
    markup: String,
    /// The styles in use, and whether each needs its full font.
    styles: BTreeMap<Style, bool>,
}

impl Canvas {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self { encoding, markup: String::new(), styles: BTreeMap::new() }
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

    pub(super) fn write(&mut self, passages: &[Passage], area: Area, text_style: TextStyle) {
        for row in fit(passages, area, text_style.size) {
            let slack = area.width as f32 - row.width;
            let x = area.x as f32 + [0.0, slack / 2.0, slack][text_style.align as usize];
            let lacks_letters = row.text.chars().any(|letter| row.style.advance(letter).is_none());
            let common =
                format!(r#"y="{:.1}" font-size="{}" fill="{}""#, row.baseline, row.size, text_style.colour);
            let embedded = format!("{common}{}", row.style.attributes());
            if self.encoding == Encoding::Svg || !lacks_letters {
                let needs_full_font = row.text.chars().any(|letter| row.style.needs_full_font(letter));
                *self.styles.entry(row.style).or_default() |= needs_full_font;
                self.text(x, &embedded, &row.text, lacks_letters.then_some(row.width));
                continue;
            }
            let em = row.size as f32;
            for run in runs::split(row.style, &row.text) {
                let system = run.face.map(|face| format!("{common}{}", system_font_attribute(face)));
                let width = system.is_some().then_some(run.width * em);
                self.text(x + run.start * em, system.as_ref().unwrap_or(&embedded), &run.text, width);
            }
        }
    }

    /// Text in a font whose widths are not known here is scaled to the `width` that the layout gave it.
    fn text(&mut self, x: f32, attributes: &str, text: &str, width: Option<f32>) {
        draw!(self, r#"<text x="{x:.1}" {attributes}"#);
        if let Some(width) = width {
            draw!(self, r#" textLength="{width:.1}" lengthAdjust="spacingAndGlyphs""#);
        }
        draw!(self, ">{}</text>", escape(text));
    }

    pub(super) fn finish(self, title: &str) -> String {
        let Area { width, height, .. } = CARD;
        let fonts: String =
            self.styles.into_iter().map(|(style, is_full)| style.font_face(is_full)).collect();
        [
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="63mm" height="88mm" role="img" "#,
            &format!(r#"viewBox="0 0 {width} {height}" font-family="Vollkorn,serif" "#),
            r#"text-rendering="geometricPrecision">"#,
            &format!("<title>{}</title><style>{fonts}</style>", escape(&printable(title))),
            &self.markup,
            "</svg>",
        ]
        .concat()
    }
}

/// For an element's content; users' text never goes in an attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
