//! The layout for any system, and the card back.

use quarterdeck_cards::catalogue::{AttributeKind, System, Value};

use super::art_rng::ArtRng;
use super::canvas::{Align, Area, CARD, Canvas, TextStyle};
use super::font::Style;
use super::frame::{self, BADGE_HEIGHT, BOTTOM, GAP, INK, LEFT, STRIP, WIDTH, caption};
use super::palette::Tint;
use super::subject::{Design, Subject};

/// Further numbers go in the text box.
const MAX_BADGES: usize = 6;
const FLAVOUR: [&str; 4] = ["flavor", "flavour", "flavor_text", "flavour_text"];
const ARTIST: [&str; 2] = ["artist", "illustrator"];

pub(super) fn draw(canvas: &mut Canvas, design: &Design, subject: &Subject) {
    let system = &design.system;
    let face = &subject.face;
    let [top_tint, foot_tint] = subject.tints;
    frame::border(canvas, [&top_tint.css(), &foot_tint.darker()]);
    frame::title(canvas, &face.name);
    let colour = frame::lettering(canvas, top_tint.lettering);
    canvas.write(
        &[(Style::Bold, &caption(&face.kind))],
        STRIP,
        TextStyle { size: 28, align: Align::Centre, colour },
    );

    let mut badges = Vec::new();
    let mut facts = Vec::new();
    let mut flavour = String::new();
    let mut credit = system.name.clone();
    for (name, kind) in &system.attributes {
        let label = design.label(name);
        match face.attributes.get(name) {
            None | Some(Value::Boolean(false)) => {}
            Some(Value::Boolean(true)) => facts.push(format!("<b>{label}</b>")),
            Some(value) if *kind == AttributeKind::Integer && badges.len() < MAX_BADGES => {
                badges.push((label, value.to_string(), INK));
            }
            Some(value) if FLAVOUR.contains(&name.as_str()) => flavour = value.to_string(),
            Some(value) if ARTIST.contains(&name.as_str()) => credit = format!("{label}: {value}"),
            Some(value) => facts.push(format!("<b>{label}:</b> {value}")),
        }
    }
    frame::footer(canvas, &credit, subject, foot_tint.lettering);
    let facts = facts.join(" · ");
    let passages =
        [(Style::Regular, facts.as_str()), (Style::Regular, &face.text), (Style::Italic, &flavour)];

    let top = frame::artwork(canvas, &passages, 320, |canvas, area| {
        ornament(canvas, area, top_tint, &mut ArtRng::new(subject.id.as_str()));
    });
    let bottom = if badges.is_empty() { BOTTOM } else { BOTTOM - BADGE_HEIGHT - GAP };
    frame::text_box(
        canvas,
        &passages,
        &system.symbols,
        Area::new(LEFT, top, WIDTH, bottom - top),
        Align::Left,
    );
    frame::badges(canvas, &badges, Area::new(LEFT, BOTTOM - BADGE_HEIGHT, WIDTH, BADGE_HEIGHT));
}

/// A symmetrical pattern of tiles, which tells a card from its neighbours and suits any theme.
fn ornament(canvas: &mut Canvas, area: Area, mut tint: Tint, rng: &mut ArtRng) {
    const TILE: i32 = 92;
    const SHAPES: [&str; 5] = [
        "M-46-46H46A92 92 0 0 1-46 46z",
        "M-46-46H46L-46 46z",
        "M-46-46a46 46 0 0 0 92 0zM-46 0a46 46 0 0 0 92 0z",
        "M0-32a32 32 0 1 0 .1 0z",
        "M-46 46A92 92 0 0 1 46-46A92 92 0 0 1-46 46z",
    ];
    tint.saturation = tint.saturation.min(48.0);
    let accent = Tint::of_hue(tint.hue + rng.pick([-60.0, -35.0, 35.0, 60.0, 150.0, 180.0]));
    let colours = [tint.shade(42.0), tint.shade(64.0), accent.shade(58.0), accent.shade(82.0)];
    canvas.rect(Area { x: 0, y: 0, ..area }, 0, &format!(r#"fill="{}""#, tint.shade(16.0)));
    let shapes = [rng.pick(SHAPES), rng.pick(SHAPES), rng.pick(SHAPES)];
    for (column, row) in (0..3).flat_map(|column| (0..2).map(move |row| (column, row))) {
        let shape = rng.pick(shapes);
        let colour = rng.pick(colours.each_ref());
        let turn = rng.between(0, 3) * 90;
        let x = column * TILE + TILE / 2;
        let y = row * TILE + TILE / 2;
        for mirror in ["1 1", "-1 1", "1 -1", "-1 -1"] {
            let centre = format!("translate({} {})", area.width / 2, area.height / 2);
            let transform =
                format!(r#"transform="{centre} scale({mirror}) translate({x} {y}) rotate({turn})""#);
            canvas.group(&transform, |canvas| canvas.fill(shape, colour));
        }
    }
}

pub(super) fn draw_back(canvas: &mut Canvas, system: &System) {
    const GOLD: &str = "#dcae4a";
    let tint = Tint::of_hue(ArtRng::new(&system.name).between(190, 260) as f32);
    frame::border(canvas, [&tint.shade(24.0), &tint.shade(13.0)]);
    let field = CARD.inset(LEFT, LEFT);
    frame::window(canvas, field, |canvas| {
        let lattice: String =
            (-15..15).map(|step| format!("M{0} 0l800 800M{0} 800l800-800", step * 50)).collect();
        canvas.stroke(&lattice, "#dcae4a28", 2);
    });
    canvas.rect(field, 10, &format!(r#"fill="none" stroke="{GOLD}" stroke-width="4""#));
    canvas.disc((CARD.width / 2, 350), 205, &tint.shade(12.0));
    canvas.place((CARD.width / 2, 350), 150, |canvas| {
        canvas.push(include_str!("../../assets/art/compass.svg"))
    });
    let plate = Area::new(90, 620, 450, 130);
    canvas.rect(plate, 10, &format!(r#"fill="{}" stroke="{GOLD}" stroke-width="3""#, tint.shade(12.0)));
    canvas.write(
        &[(Style::Bold, &system.name)],
        plate.inset(20, 10),
        TextStyle { size: 66, align: Align::Centre, colour: GOLD },
    );
}
