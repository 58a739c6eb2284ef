//! The parts that every card has, whatever its system.

use quarterdeck_cards::catalogue::Symbols;

use super::canvas::{Align, Area, CARD, Canvas, TextStyle};
use super::font::Style;
use super::glyphs::Passage;
use super::subject::{Artwork, Subject};

pub(super) const INK: &str = "#221a17";
pub(super) const PAPER: &str = "#faf4e4";
/// The left edge and the width of the panels.
pub(super) const LEFT: i32 = 40;
pub(super) const WIDTH: i32 = 550;
/// Where the lowest panel ends.
pub(super) const BOTTOM: i32 = 830;
pub(super) const BADGE_HEIGHT: i32 = 88;
/// The space between panels.
pub(super) const GAP: i32 = 10;

/// The dark edge, which hides an uneven cut, and the colours within it.
pub(super) fn border(canvas: &mut Canvas, colours: [&str; 2]) {
    if canvas.saves_ink() {
        let outline = format!(r#"fill="none" stroke="{}" stroke-width="5""#, colours[0]);
        return canvas.rect(CARD.inset(20, 20), 18, &outline);
    }
    canvas.rect(CARD, corner_radius(canvas), &format!(r#"fill="{INK}""#));
    canvas.blend("frame", CARD.inset(16, 16), 18, colours);
    canvas.rect(CARD.inset(20, 20), 14, r##"fill="none" stroke="#ffffff50" stroke-width="2""##);
}

/// Printed cards touch each other, and are cut straight.
fn corner_radius(canvas: &Canvas) -> i32 {
    if canvas.is_for_print() { 0 } else { 30 }
}

/// The colour of writing on the frame, where that would be `usual` on a coloured one.
pub(super) fn lettering(canvas: &Canvas, usual: &'static str) -> &'static str {
    if canvas.saves_ink() { INK } else { usual }
}

pub(super) fn panel(canvas: &mut Canvas, area: Area) {
    if canvas.saves_ink() {
        return canvas.rect(area, 10, r##"fill="none" stroke="#8c8c8c" stroke-width="1.5""##);
    }
    canvas.rect(area, 10, &format!(r#"fill="{PAPER}" stroke="{INK}" stroke-width="3""#));
}

/// A picture of the whole card. One that is wider than it is tall is turned on its side.
pub(super) fn whole_card(canvas: &mut Canvas, subject: &Subject, art: &Artwork) {
    // A printer's bleed is cut off, but a picture of another shape would lose its text that way.
    let shape = art.width.min(art.height) as f32 / art.width.max(art.height) as f32;
    let scaling = if super::is_card_shaped(shape) { "slice" } else { "meet" };
    canvas.push(r#"<clipPath id="card">"#);
    canvas.rect(CARD, corner_radius(canvas), "");
    canvas.push("</clipPath>");
    canvas.group(r#"clip-path="url(#card)""#, |canvas| {
        canvas.rect(CARD, 0, &format!(r#"fill="{INK}""#));
        if art.width <= art.height {
            return canvas.art(CARD, scaling);
        }
        let turned = format!(r#"transform="translate(0 {}) rotate(-90)""#, CARD.height);
        canvas.group(&turned, |canvas| canvas.art(Area::new(0, 0, CARD.height, CARD.width), scaling));
    });
    if canvas.is_for_print() {
        let tag = Area::new(CARD.width - 100, CARD.height - 34, 72, 22);
        canvas.rect(tag, 6, r##"fill="#ffffff""##);
        let revision = format!("rev. {}", subject.revision);
        canvas.write(
            &[(Style::Regular, &revision)],
            tag.inset(3, 0),
            TextStyle { size: 17, align: Align::Centre, colour: INK },
        );
    }
}

pub(super) fn title(canvas: &mut Canvas, name: &str) {
    let area = Area::new(LEFT, 36, WIDTH, 68);
    panel(canvas, area);
    canvas.write(
        &[(Style::Bold, name)],
        area.inset(16, 5),
        TextStyle { size: 40, align: Align::Centre, colour: INK },
    );
}

/// The strip under the title.
pub(super) const STRIP: Area = Area::new(LEFT + 6, 108, WIDTH - 12, 42);

/// The artwork's place on a card with little text.
pub(super) const ART: Area = Area::new(LEFT, STRIP.y + STRIP.height + 4, WIDTH, 370);

/// Draws the uploaded art or else the `generated` one, and gives the top of the space below it. Long text takes up
/// to `max_shrink` of its height.
pub(super) fn artwork(
    canvas: &mut Canvas,
    passages: &[Passage],
    max_shrink: usize,
    generated: impl FnOnce(&mut Canvas, Area),
) -> i32 {
    const SHORT_TEXT: usize = 200;
    const MAX_SHRINK_OF_UPLOADED: usize = 130;
    if canvas.saves_ink() {
        return ART.y;
    }
    let max_shrink = if canvas.has_art() { MAX_SHRINK_OF_UPLOADED } else { max_shrink };
    let letters: usize = passages.iter().map(|(_, text)| text.chars().count()).sum();
    let shrink = (letters.saturating_sub(SHORT_TEXT) / 2).min(max_shrink);
    let area = Area { height: ART.height - shrink as i32, ..ART };
    window(canvas, area, |canvas| match canvas.has_art() {
        true => canvas.art(Area { x: 0, y: 0, ..area }, "slice"),
        false => generated(canvas, area),
    });
    area.y + area.height + GAP
}

/// Draws artwork, cut to an area whose top left corner is its origin.
pub(super) fn window(canvas: &mut Canvas, area: Area, artwork: impl FnOnce(&mut Canvas)) {
    canvas.push(r#"<clipPath id="window">"#);
    canvas.rect(area, 10, "");
    canvas.push("</clipPath>");
    canvas.group(r#"clip-path="url(#window)""#, |canvas| canvas.place((area.x, area.y), 100, artwork));
    canvas.rect(area, 10, &format!(r#"fill="none" stroke="{INK}" stroke-width="3""#));
}

pub(super) fn text_box(
    canvas: &mut Canvas,
    passages: &[Passage],
    symbols: &Symbols,
    area: Area,
    align: Align,
) {
    panel(canvas, area);
    let size = if canvas.saves_ink() { 34 } else { 30 };
    canvas.write_marked(passages, symbols, area.inset(20, 10), TextStyle { size, align, colour: INK });
}

/// Labelled numbers side by side, each `(label, value, colour)`.
pub(super) fn badges(canvas: &mut Canvas, badges: &[(String, String, &'static str)], row: Area) {
    let width = (row.width + GAP) / badges.len().max(1) as i32 - GAP;
    for ((label, value, colour), index) in badges.iter().zip(0..) {
        let area = Area { x: row.x + index * (width + GAP), width, ..row };
        let pen = |size| TextStyle { size, align: Align::Centre, colour };
        panel(canvas, area);
        canvas.write(&[(Style::Bold, value)], Area { height: 64, ..area }.inset(6, 0), pen(52));
        canvas.write(
            &[(Style::Regular, label)],
            Area { y: area.y + 58, height: 26, ..area }.inset(6, 0),
            pen(20),
        );
    }
}

/// A credit, and the set and number. A printed card also gives its revision, to tell it from an older print.
pub(super) fn footer(canvas: &mut Canvas, credit: &str, subject: &Subject, colour: &'static str) {
    let half = Area::new(LEFT + 6, BOTTOM + 4, WIDTH / 2 - 12, 24);
    let colour = lettering(canvas, colour);
    let pen = |align| TextStyle { size: 17, align, colour };
    canvas.write(&[(Style::Regular, credit)], half, pen(Align::Left));
    let mut right = Area { x: half.x + WIDTH / 2, ..half };
    if canvas.is_for_print() {
        // In an area of its own, so that a long set id cannot push it out.
        let revision = format!("rev. {}", subject.revision);
        canvas.write(
            &[(Style::Bold, &revision)],
            Area { x: right.x + right.width - 64, width: 64, ..right },
            pen(Align::Right),
        );
        right.width -= 64;
    }
    canvas.write(&[(Style::Regular, &subject.imprint)], right, pen(Align::Right));
}

/// `support_craft` as `Support craft`.
pub(super) fn caption(label: &str) -> String {
    let mut letters = label.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
