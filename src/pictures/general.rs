//! The layout for any system, and the card back.

use quarterdeck_cards::catalogue::{AttributeKind, Card, System, Value};

use super::art_rng::ArtRng;
use super::canvas::{Align, Area, CARD, Canvas, TextStyle};
use super::font::Style;
use super::frame::{self, BADGE_HEIGHT, BOTTOM, GAP, INK, LEFT, PAPER, STRIP, WIDTH, caption};

/// Further numbers go in the text box.
const MAX_BADGES: usize = 6;
const FLAVOUR: [&str; 4] = ["flavor", "flavour", "flavor_text", "flavour_text"];

pub(super) fn draw(canvas: &mut Canvas, system: &System, card: &Card) {
    let face = &card.face;
    // Steps of the golden angle keep any number of types far apart in colour.
    let hue = (system.types.get_index_of(&face.kind).unwrap_or(0) as i32 * 137 + 205) % 360;
    frame::border(canvas, [&shade(hue, 36), &shade(hue, 22)]);
    frame::title(canvas, &face.name);
    canvas.write(
        &[(Style::Bold, &caption(&face.kind))],
        STRIP,
        TextStyle { size: 28, align: Align::Centre, colour: PAPER },
    );
    frame::footer(canvas, &system.name, card, PAPER);

    let mut badges = Vec::new();
    let mut facts = Vec::new();
    let mut flavour = String::new();
    for (name, kind) in &system.attributes {
        match face.attributes.get(name) {
            None | Some(Value::Boolean(false)) => {}
            Some(Value::Boolean(true)) => facts.push(caption(name)),
            Some(value) if *kind == AttributeKind::Integer && badges.len() < MAX_BADGES => {
                badges.push((name.as_str(), value.to_string(), INK));
            }
            Some(value) if FLAVOUR.contains(&name.as_str()) => flavour = value.to_string(),
            Some(value) => facts.push(format!("{}: {value}", caption(name))),
        }
    }
    let facts = facts.join(" · ");
    let passages = [(Style::Bold, facts.as_str()), (Style::Regular, &face.text), (Style::Italic, &flavour)];

    let art = frame::art_area(&passages, 320);
    frame::window(canvas, art, |canvas| ornament(canvas, art, hue, &mut ArtRng::new(card.id.as_str())));
    let top = art.y + art.height + GAP;
    let bottom = if badges.is_empty() { BOTTOM } else { BOTTOM - BADGE_HEIGHT - GAP };
    frame::text_box(canvas, &passages, Area::new(LEFT, top, WIDTH, bottom - top), Align::Left);
    frame::badges(canvas, &badges, Area::new(LEFT, BOTTOM - BADGE_HEIGHT, WIDTH, BADGE_HEIGHT));
}

fn shade(hue: i32, lightness: i32) -> String {
    format!("hsl({},48%,{lightness}%)", hue.rem_euclid(360))
}

/// A symmetrical pattern of tiles, which tells a card from its neighbours and suits any theme.
fn ornament(canvas: &mut Canvas, area: Area, hue: i32, rng: &mut ArtRng) {
    const TILE: i32 = 92;
    const SHAPES: [&str; 5] = [
        "M-46-46H46A92 92 0 0 1-46 46z",
        "M-46-46H46L-46 46z",
        "M-46-46a46 46 0 0 0 92 0zM-46 0a46 46 0 0 0 92 0z",
        "M0-32a32 32 0 1 0 .1 0z",
        "M-46 46A92 92 0 0 1 46-46A92 92 0 0 1-46 46z",
    ];
    let accent = hue + rng.pick([-60, -35, 35, 60, 150, 180]);
    let colours = [shade(hue, 42), shade(hue, 64), shade(accent, 58), shade(accent, 82)];
    canvas.rect(Area { x: 0, y: 0, ..area }, 0, &format!(r#"fill="{}""#, shade(hue, 16)));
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
    let hue = ArtRng::new(&system.name).between(190, 260);
    frame::border(canvas, [&shade(hue, 24), &shade(hue, 13)]);
    let field = CARD.inset(LEFT, LEFT);
    frame::window(canvas, field, |canvas| {
        let lattice: String =
            (-15..15).map(|step| format!("M{0} 0l800 800M{0} 800l800-800", step * 50)).collect();
        canvas.stroke(&lattice, "#dcae4a28", 2);
    });
    canvas.rect(field, 10, &format!(r#"fill="none" stroke="{GOLD}" stroke-width="4""#));
    canvas.disc((CARD.width / 2, 350), 205, &shade(hue, 12));
    canvas.place((CARD.width / 2, 350), 150, |canvas| {
        canvas.push(include_str!("../../assets/art/compass.svg"))
    });
    let plate = Area::new(90, 620, 450, 130);
    canvas.rect(plate, 10, &format!(r#"fill="{}" stroke="{GOLD}" stroke-width="3""#, shade(hue, 12)));
    canvas.write(
        &[(Style::Bold, &system.name)],
        plate.inset(20, 10),
        TextStyle { size: 66, align: Align::Centre, colour: GOLD },
    );
}
