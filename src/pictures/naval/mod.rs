//! The naval cards, laid out as the rulebook describes them.

mod scene;
mod seascape;
mod vessels;
mod works;

use quarterdeck_cards::catalogue::Face;

use super::canvas::{Align, Area, Canvas, TextStyle, draw};
use super::font::Style;
use super::frame::{self, ART, BADGE_HEIGHT, BOTTOM, GAP, INK, LEFT, PAPER, STRIP, WIDTH, caption};
use super::subject::{Design, Subject};

const GOLD: &str = "#f6c431";
/// A five-pointed star around the origin.
const STAR: &str = "M0-19l5.3 11.7 12.8 1.4-9.5 8.7 2.6 12.6L0 9l-11.2 6.4 2.6-12.6-9.5-8.7 12.8-1.4z";
const MAX_RANK: i64 = 5;
/// Clockwise from the top of the card.
const DIRECTIONS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/// The frame's colours, and that of the writing on it. The rulebook sets the first four.
fn colours(kind: &str) -> ([&'static str; 2], &'static str) {
    match kind {
        "ship" => (["#8a5a30", "#5c3a1e"], PAPER),
        "flagship" => (["#bd2a24", "#7d1515"], PAPER),
        "fortification" => (["#ffffff", "#e2e2de"], INK),
        "action" => (["#2a69b8", "#173f7a"], PAPER),
        "star" => (["#f3cd55", "#d3a02c"], INK),
        "deploy" => (["#f59a3c", "#dd7420"], INK),
        "support_craft" => (["#12858a", "#0b5559"], PAPER),
        "environment" => (["#4c8434", "#2c5520"], PAPER),
        _ => (["#6d479c", "#422a66"], PAPER),
    }
}

pub(super) fn draw(canvas: &mut Canvas, design: &Design, subject: &Subject) {
    let face = &subject.face;
    let (frame_colours, colour) = colours(&face.kind);
    let colour = frame::lettering(canvas, colour);
    frame::border(canvas, frame_colours);
    frame::title(canvas, &face.name);
    for index in 0..rank(face) {
        let outline = format!(r#"stroke="{INK}" stroke-width="2" stroke-linejoin="round""#);
        let centre = (STRIP.x + 20 + 42 * index, STRIP.y + 23);
        canvas.place(centre, 100, |canvas| {
            draw!(canvas, r#"<path class="rank" d="{STAR}" fill="{GOLD}" {outline}/>"#)
        });
    }
    let traits = ["swift", "lasting"].into_iter().filter(|flag| face.flag(flag));
    let kind = caption(&traits.chain([face.kind.as_str()]).collect::<Vec<_>>().join(" "));
    let beside_stars = Area { x: STRIP.x + 220, width: STRIP.width - 220, ..STRIP };
    canvas.write(&[(Style::Bold, &kind)], beside_stars, TextStyle { size: 28, align: Align::Right, colour });

    let passages =
        [(Style::Regular, face.text.as_str()), (Style::Italic, face.string("flavor").unwrap_or_default())];
    let top = frame::artwork(canvas, &passages, 170, |canvas, area| {
        // The sky is cropped more than the sea, to keep the subject's hull in view.
        let cropped = (area.height - ART.height) * 3 / 4;
        canvas.place((0, cropped), 100, |canvas| scene::draw(canvas, subject));
    });

    let bottom = if numbers(canvas, face) { BOTTOM - BADGE_HEIGHT - GAP } else { BOTTOM };
    frame::text_box(
        canvas,
        &passages,
        &design.system.symbols,
        Area::new(LEFT, top, WIDTH, bottom - top),
        Align::Centre,
    );
    frame::footer(canvas, "Naval", subject, colour);
}

fn rank(face: &Face) -> i32 {
    face.integer("rank").unwrap_or(0).clamp(0, MAX_RANK) as i32
}

/// Draws the bottom row, if the card has anything to put there.
fn numbers(canvas: &mut Canvas, face: &Face) -> bool {
    let inks =
        [("movement", "#1d5a96"), ("attack", "#a3241d"), ("defense", "#2c5d2a"), ("energy", "#7a5200")];
    let badge =
        |(name, ink): (&'static str, _)| Some((caption(name), face.attributes.get(name)?.to_string(), ink));
    let badges: Vec<_> = inks.into_iter().filter_map(badge).collect();
    let mut row = Area::new(LEFT, BOTTOM - BADGE_HEIGHT, WIDTH, BADGE_HEIGHT);
    let arrows = face.list("arrows");
    if !arrows.is_empty() {
        frame::panel(canvas, Area { width: row.height, ..row });
        canvas.place((row.x + row.height / 2, row.y + row.height / 2), 100, |canvas| rose(canvas, arrows));
        row = Area { x: row.x + row.height + GAP, width: row.width - row.height - GAP, ..row };
    }
    frame::badges(canvas, &badges, row);
    !(badges.is_empty() && arrows.is_empty())
}

/// An arrow for each direction that the card can move in, and a dot for each other.
fn rose(canvas: &mut Canvas, arrows: &[String]) {
    for (direction, eighths) in DIRECTIONS.into_iter().zip(0..) {
        canvas.group(&format!(r#"transform="rotate({})""#, eighths * 45), |canvas| {
            if arrows.iter().any(|arrow| arrow.eq_ignore_ascii_case(direction)) {
                draw!(
                    canvas,
                    r#"<path class="arrow-{direction}" d="M0-40l10 16H3v13h-6v-13h-7z" fill="{INK}"/>"#
                );
            } else {
                canvas.disc((0, -28), 3, "#cfc4a8");
            }
        });
    }
    canvas.disc((0, 0), 5, INK);
}
