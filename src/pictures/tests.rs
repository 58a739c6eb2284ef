//! Pictures are checked by what the renderer makes of them, not by the sums that laid them out.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, System, Value};
use quarterdeck_files::art::Side;
use resvg::tiny_skia::{Color, Pixmap};
use resvg::usvg::{Group, Node, Rect, Text, Tree};
use serde_json::json;

use super::canvas::Target;
use super::{Design, Encoding, LARGE_PIXELS, RenderError, Subject, back, back_markup};

const LONG: &str = "The quick brown fox jumps over the lazy dog. ";

fn system() -> System {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("seed-data/naval/system.json");
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn card(name: &str, kind: &str, text: &str) -> Card {
    let attributes = json!({"rank": 3, "movement": 2, "attack": 14, "defense": 16, "arrows": ["n", "se"], "flavor": "Ahoy."});
    let name = name.to_owned();
    let kind = kind.to_owned();
    let text = text.to_owned();
    let face =
        Face { name, kind, text, attributes: serde_json::from_value(attributes).unwrap(), ..Face::default() };
    Card { id: CardId::from("naval.test"), revision: 1, face, printings: Vec::new() }
}

fn design(system_id: &str, system: &System) -> Design {
    Design::new(&Catalogue::empty(system_id.into(), system.clone()))
}

fn card_markup(system_id: &str, system: &System, card: &Card, encoding: Encoding) -> String {
    let design = design(system_id, system);
    let subject = Subject::new(&design, card, None, Side::Front, None).unwrap();
    super::card_markup(&design, &subject, None, encoding.target())
}

fn svg(system_id: &str, system: &System, card: &Card) -> String {
    card_markup(system_id, system, card, Encoding::Svg)
}

fn parse(svg: &str) -> Result<Tree, RenderError> {
    super::parse(svg, None)
}

fn render(svg: &str) -> Result<Pixmap, RenderError> {
    super::render(svg, None, LARGE_PIXELS, Color::TRANSPARENT)
}

/// Each line of text as the renderer read it, with the box around its ink in tenths of a millimetre.
fn lines(svg: &str) -> Vec<(String, Rect)> {
    fn gather(nodes: &[Node], lines: &mut Vec<(String, Rect)>) {
        for node in nodes {
            match node {
                Node::Group(group) => gather(group.children(), lines),
                Node::Text(text) => {
                    let words = text.chunks().iter().map(|chunk| chunk.text()).collect();
                    lines.push((words, text.flattened().bounding_box().unwrap()));
                }
                Node::Path(_) | Node::Image(_) => {}
            }
        }
    }
    let mut lines = Vec::new();
    gather(parse(svg).unwrap().root().children(), &mut lines);
    lines
}

fn prose(svg: &str) -> String {
    lines(svg).into_iter().map(|(words, _)| words).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_naval_card_shows_all_that_the_rulebook_lists() {
    let picture = svg("naval", &system(), &card("Harbor Sloop", "ship", "Draw a card."));
    let expected = "Harbor Sloop Ship 2 Movement 14 Attack 16 Defense Draw a card. Ahoy. Naval withdrawn";
    assert_eq!(prose(&picture), expected);
    assert_eq!(picture.matches(r#"class="rank""#).count(), 3);
    assert_eq!(picture.matches(r#"class="arrow-"#).count(), 2);
    assert!(picture.contains(r#""arrow-n""#) && picture.contains(r#""arrow-se""#));
    assert!(picture.len() < 60_000, "{} bytes", picture.len());
}

#[test]
fn each_type_has_its_own_colour_and_ships_are_brown() {
    let frame = |system_id: &str, kind: &str| {
        let picture = svg(system_id, &system(), &card("Test", kind, ""));
        picture.split("stop-color=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    for system_id in ["naval", "other"] {
        let colours: HashSet<_> = system().types.keys().map(|kind| frame(system_id, kind)).collect();
        assert_eq!(colours.len(), 9);
    }
    let rgb = |kind: &str| {
        let [_, red, green, blue] =
            u32::from_str_radix(&frame("naval", kind)[1..], 16).unwrap().to_be_bytes();
        [red, green, blue]
    };
    assert!(matches!(rgb("ship"), [100..=160, 60..=110, 0..=59]));
    assert!(matches!(rgb("flagship"), [170..=255, 0..=60, 0..=60]));
    assert!(matches!(rgb("fortification"), [240..=255, 240..=255, 240..=255]));
    assert!(matches!(rgb("action"), [0..=70, 0..=120, 160..=255]));
}

#[test]
fn the_artwork_follows_the_card_and_nothing_else() {
    let mut other = card("Test", "ship", "");
    let first = svg("naval", &system(), &card("Test", "ship", ""));
    other.face.image_url = Some("https://example.com/art.png".to_owned());
    assert_eq!(svg("naval", &system(), &other), first);
    other.id = CardId::from("naval.other");
    assert_ne!(svg("naval", &system(), &other), first);
}

#[test]
fn every_type_and_size_makes_a_sound_picture_whatever_its_numbers() {
    let cases = [
        ("Test", i64::MIN),
        ("Steam Tower", 2),
        ("Sloop Wall", 3),
        ("Galley Battle", 4),
        ("Boat Dock", i64::MAX),
    ];
    for (kind, (name, number)) in system().types.keys().flat_map(|kind| cases.map(|case| (kind, case))) {
        let mut card = card(name, kind, "");
        card.face.attributes =
            ["rank", "attack"].map(|name| (name.to_owned(), Value::Integer(number))).into();
        let picture = svg("naval", &system(), &card);
        assert!(prose(&picture).starts_with(name), "{kind}");
        assert!(!picture.contains("--"), "a doubled sign breaks the path of {kind} {name}");
    }
}

#[test]
fn markup_in_a_card_stays_text() {
    let markup = r#"</text><script>x("&amp;")</script>]]>"#;
    let mut hostile = card(markup, markup, &format!("{markup}\0\u{202e}\u{ffff}"));
    hostile.face.attributes.insert("flavor".to_owned(), Value::Text(markup.to_owned()));
    let system = System { name: markup.to_owned(), ..system() };
    for (picture, times) in [
        (svg("naval", &system, &hostile), 4),
        (svg("other", &system, &hostile), 5),
        (back_markup(&design("other", &system), Target::Browser), 1),
    ] {
        assert!(!picture.contains("<script") && !picture.contains('\u{202e}'));
        assert_eq!(prose(&picture).replace(' ', "").matches(markup).count(), times);
    }
}

#[test]
fn text_of_any_length_keeps_within_the_panels_and_off_other_lines() {
    let cases = [
        ("W".repeat(200), "m".repeat(10_000)),
        (LONG.repeat(4), LONG.repeat(12)),
        ("Marked".to_owned(), "**Bold** then *italic*, <b><i>both</i></b>: ".repeat(30)),
        ("龍".repeat(200), "Ωμέγα корабль 龍の船\n".repeat(300)),
        (format!("Z{}", "\u{301}".repeat(199)), String::new()),
    ];
    for (system_id, (name, text)) in cases.iter().flat_map(|case| [("naval", case), ("other", case)]) {
        let lines = lines(&svg(system_id, &system(), &card(name, "ship", text)));
        for (index, (words, ink)) in lines.iter().enumerate() {
            assert!(
                ink.left() > 42.0 && ink.right() < 588.0 && ink.top() > 36.0 && ink.bottom() < 862.0,
                "{words}: {ink:?}"
            );
            let overlap = |other: &Rect| {
                ink.intersect(other).is_some_and(|both| both.height() > 2.0 && both.width() > 2.0)
            };
            assert!(!lines[..index].iter().any(|(_, other)| overlap(other)), "{words}");
        }
    }
}

#[test]
fn text_shrinks_before_it_is_cut_and_a_cut_is_marked() {
    let shown =
        |sentences: usize| prose(&svg("other", &system(), &card("Test", "ship", &LONG.repeat(sentences))));
    let whole = shown(20);
    assert!(whole.contains(&LONG.repeat(20)) && !whole.contains('…'));
    assert!(shown(200).contains('…'));
}

#[test]
fn the_larger_font_file_is_embedded_only_where_a_letter_needs_it() {
    let size = |name: &str| svg("other", &system(), &card(name, "ship", "")).len();
    assert!(size("Корабль") > size("“Bosun’s” Ship") + 10_000);
}

#[test]
fn a_png_has_the_size_of_a_card_and_shows_its_text() {
    let picture = svg("other", &system(), &card("MMMMMMMMMM", "ship", ""));
    let title =
        render(&picture).unwrap().clone_rect(resvg::tiny_skia::IntRect::from_xywh(100, 55, 545, 55).unwrap());
    let ink = title.unwrap().pixels().iter().filter(|pixel| pixel.red() < 80).count();
    assert!((3000..15_000).contains(&ink), "{ink} dark pixels");

    let bytes = back(&design("other", &system()), Encoding::Png).unwrap();
    assert_eq!(bytes[..4], *b"\x89PNG");
    assert_eq!(bytes[16..24], [745_u32.to_be_bytes(), 1040_u32.to_be_bytes()].concat());
    assert!(render("<svg").is_err());
}

fn texts_in(group: &Group) -> Vec<&Text> {
    let texts = group.children().iter().flat_map(|node| match node {
        Node::Text(text) => vec![&**text],
        Node::Group(inner) => texts_in(inner),
        _ => Vec::new(),
    });
    texts.collect()
}

/// The glyphs that the renderer draws for a card's name in a PNG, and the text that they stand for.
fn title_glyphs(name: &str) -> (Vec<u32>, String) {
    let tree = parse(&card_markup("other", &system(), &card(name, "ship", ""), Encoding::Png)).unwrap();
    let texts = texts_in(tree.root());
    let texts = texts.iter().filter(|text| text.bounding_box().top() < 90.0);
    let glyphs = texts.clone().flat_map(|text| text.layouted()).flat_map(|span| &span.positioned_glyphs);
    let chunks = texts.flat_map(|text| text.chunks()).map(|chunk| chunk.text());
    (glyphs.map(|glyph| glyph.id.0).collect(), chunks.collect::<Vec<_>>().join("|"))
}

#[test]
#[ignore = "needs DejaVu Sans"]
fn a_png_takes_missing_letters_from_the_systems_fonts() {
    // The ligature in `fish` is what defeats the renderer's own fallback.
    let (glyphs, runs) = title_glyphs("fish דג 2 ♞");
    // The knight joins the Hebrew run where one font has both.
    assert!(["fish|דג 2|♞", "fish|דג 2 ♞"].contains(&runs.as_str()), "{runs}");
    assert!(glyphs.len() > 6 && !glyphs.contains(&0), "{glyphs:?}");
}

#[test]
fn a_letter_that_no_font_has_is_drawn_as_a_placeholder() {
    // Unicode has not assigned this code point.
    let (glyphs, runs) = title_glyphs("A\u{50000}\u{fe0f}");
    assert!(["A?", "A\u{fffd}", "A|\u{fffd}"].contains(&runs.as_str()), "{runs}");
    assert!(glyphs.len() == 2 && !glyphs.contains(&0), "{glyphs:?}");
}

#[test]
#[ignore = "needs Noto CJK and Noto Color Emoji"]
fn a_png_shows_chinese_and_colour_emoji() {
    let needs = "this test needs Noto's CJK and Color Emoji fonts, as the Docker image has";
    let (glyphs, runs) = title_glyphs("龍の船 🦑");
    assert_eq!(runs, "龍の船|🦑", "{needs}");
    assert!(glyphs.len() == 4 && !glyphs.contains(&0), "{glyphs:?}");

    let green_pixels = |name: &str| {
        let picture =
            render(&card_markup("other", &system(), &card(name, "ship", ""), Encoding::Png)).unwrap();
        let is_green = |red: u8, green: u8| green.saturating_sub(red) > 50;
        picture.pixels().iter().filter(|pixel| is_green(pixel.red(), pixel.green())).count()
    };
    assert!(green_pixels("🥦") > green_pixels("🦑") + 200, "{needs}");
}

/// The naval system with some of its fields replaced.
fn system_with(fields: serde_json::Value) -> System {
    let mut system = json!(system());
    system.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    serde_json::from_value(system).unwrap()
}

#[test]
fn emphasis_and_symbols_are_drawn_and_other_tags_stay_text() {
    let symbols = json!({"[coin]": {"label": "coin", "text": "¢"}, "{R}": {"label": "red", "text": "R", "colour": "#ff0000"}});
    let text = "**Rush:** gain <em>2[coin]</em> ***now*** {R} <u>x</u>";
    let picture = svg("other", &system_with(json!({"symbols": symbols})), &card("*Name*", "ship", text));
    let tree = parse(&picture).unwrap();
    let styles: Vec<_> = texts_in(tree.root())
        .iter()
        .flat_map(|text| text.chunks())
        .map(|chunk| {
            let font = chunk.spans()[0].font();
            (chunk.text(), font.weight() == 700, font.style() == resvg::usvg::FontStyle::Italic)
        })
        .collect();
    let expected = [
        ("Rush:", true, false),
        ("gain", false, false),
        ("2¢", false, true),
        ("now", true, true),
        ("R", true, false),
        ("<u>x</u>", false, false),
    ];
    assert!(styles.windows(expected.len()).any(|window| window == expected), "{styles:?}");
    assert_eq!(styles[0].0, "*Name*");
    assert!(picture.contains(r#"fill="rgb(255,0,0)""#));
}

#[test]
fn the_designer_chooses_labels_and_what_is_on_the_face() {
    let fields =
        json!({"attack": {"label": "Might"}, "defense": {"on_face": false}, "flavor": {"private": true}});
    let shown = prose(&svg("other", &system_with(json!({"fields": fields})), &card("Test", "ship", "")));
    assert!(shown.contains("14 Might"), "{shown}");
    assert!(!["Attack", "Defense", "16", "Ahoy"].iter().any(|hidden| shown.contains(hidden)), "{shown}");
}

#[test]
fn an_attribute_colours_the_frame_and_each_value_differs() {
    let frame = json!({"attribute": "flavor", "colours": {"Sun": "#ffe066"}});
    let system = system_with(json!({"frame": frame, "fields": {"flavor": {"on_face": false}}}));
    let values = ["sun", "Red", "coral", "deep", "kelp", "sand", "ice", "gull", "fog"];
    let cards = values.map(|value| {
        let mut card = card(value, "ship", "");
        card.id = CardId::new("other", value);
        card.printings.push(quarterdeck_cards::catalogue::Printing::of("core"));
        card.face.attributes.insert("flavor".to_owned(), Value::Text(value.to_owned()));
        card
    });
    let design = Design::new(&Catalogue::new("other".into(), system, Vec::new(), cards.to_vec(), |_| false));
    let colours = cards.each_ref().map(|card| {
        let subject = Subject::new(&design, card, None, Side::Front, None).unwrap();
        let svg = super::card_markup(&design, &subject, None, Target::Raster);
        let pixel = super::render(&svg, None, (126, 176), Color::WHITE).unwrap().pixel(6, 6).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    });
    assert!(matches!(colours[0], [250..=255, 219..=229, 92..=107]), "{colours:?}");
    assert!(matches!(colours[1], [170..=255, 0..=60, 0..=60]), "{colours:?}");
    assert_eq!(HashSet::from(colours).len(), values.len());
}
