//! The parts that every card has, whatever its system.

use quarterdeck_cards::catalogue::Card;

use super::canvas::{Align, Area, CARD, Canvas, TextStyle};
use super::font::Style;
use super::text::Passage;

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
    canvas.rect(CARD, 30, &format!(r#"fill="{INK}""#));
    canvas.blend("frame", CARD.inset(16, 16), 18, colours);
    canvas.rect(CARD.inset(20, 20), 14, r##"fill="none" stroke="#ffffff50" stroke-width="2""##);
}

pub(super) fn panel(canvas: &mut Canvas, area: Area) {
    canvas.rect(area, 10, &format!(r#"fill="{PAPER}" stroke="{INK}" stroke-width="3""#));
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

/// The artwork's place on a card whose long text takes up to `max_shrink` of its height.
pub(super) fn art_area(passages: &[Passage], max_shrink: usize) -> Area {
    const SHORT_TEXT: usize = 200;
    let letters: usize = passages.iter().map(|(_, text)| text.chars().count()).sum();
    Area { height: ART.height - (letters.saturating_sub(SHORT_TEXT) / 2).min(max_shrink) as i32, ..ART }
}

/// Draws artwork, cut to an area whose top left corner is its origin.
pub(super) fn window(canvas: &mut Canvas, area: Area, artwork: impl FnOnce(&mut Canvas)) {
    canvas.push(r#"<clipPath id="window">"#);
    canvas.rect(area, 10, "");
    canvas.push("</clipPath>");
    canvas.group(r#"clip-path="url(#window)""#, |canvas| canvas.place((area.x, area.y), 100, artwork));
    canvas.rect(area, 10, &format!(r#"fill="none" stroke="{INK}" stroke-width="3""#));
}

pub(super) fn text_box(canvas: &mut Canvas, passages: &[Passage], area: Area, align: Align) {
    panel(canvas, area);
    canvas.write(passages, area.inset(20, 10), TextStyle { size: 30, align, colour: INK });
}

/// Labelled numbers side by side, each `(label, value, colour)`.
pub(super) fn badges(canvas: &mut Canvas, badges: &[(&str, String, &'static str)], row: Area) {
    let width = (row.width + GAP) / badges.len().max(1) as i32 - GAP;
    for ((label, value, colour), index) in badges.iter().zip(0..) {
        let area = Area { x: row.x + index * (width + GAP), width, ..row };
        let pen = |size| TextStyle { size, align: Align::Centre, colour };
        panel(canvas, area);
        canvas.write(&[(Style::Bold, value)], Area { height: 64, ..area }.inset(6, 0), pen(52));
        canvas.write(
            &[(Style::Regular, &caption(label))],
            Area { y: area.y + 58, height: 26, ..area }.inset(6, 0),
            pen(20),
        );
    }
}

/// The system, and where the card was last printed.
pub(super) fn footer(canvas: &mut Canvas, system: &str, card: &Card, colour: &'static str) {
    let half = Area::new(LEFT + 6, BOTTOM + 4, WIDTH / 2 - 12, 24);
    let pen = |align| TextStyle { size: 17, align, colour };
    canvas.write(&[(Style::Regular, system)], half, pen(Align::Left));
    let printing = card.printings.last().map(|printing| match &printing.number {
        Some(number) => format!("{} · {number}", printing.set),
        None => printing.set.to_string(),
    });
    let right = Area { x: half.x + WIDTH / 2, ..half };
    canvas.write(&[(Style::Regular, printing.as_deref().unwrap_or("withdrawn"))], right, pen(Align::Right));
}

/// `support_craft` as `Support craft`.
pub(super) fn caption(label: &str) -> String {
    let mut letters = label.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
