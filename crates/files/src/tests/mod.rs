//! A small catalogue of awkward cards, and ways to read lists against it.

mod codes;
mod exports;
mod files;
mod layout;
mod lines;
mod other_tools;
mod problems;
pub(super) mod round_trip;

use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use quarterdeck_cards::catalogue::{
    Card, CardId, Catalogue, Face, Printing, Set, System, Viewer, Visibility,
};
use quarterdeck_cards::deck::{DeckList, Judge};
use quarterdeck_cards::snapshot::{Format, Snapshot};
use quarterdeck_cards::text::slug;

fn judge<'a>(snapshot: &'a Snapshot, format: &str) -> Judge<'a> {
    snapshot.judge(format, Viewer::Stranger, chrono::NaiveDate::default()).unwrap()
}

/// A list of `(slug, copies)`.
fn list(system: &str, cards: &[(&str, u32)]) -> DeckList {
    DeckList::from_counts(cards.iter().map(|(slug, count)| (CardId::new(system, slug), None, *count)))
        .unwrap()
}

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1805), failure_persistence: None, ..Config::default() }
}

fn card(slug: &str, name: &str, kind: &str, printings: &[(&str, &str)]) -> Card {
    let printing =
        |(set, number): &(&str, &str)| Printing { number: Some((*number).into()), ..Printing::of(set) };
    Card {
        id: CardId::new("tide", slug),
        revision: 1,
        face: Face { name: name.into(), kind: kind.into(), ..Face::default() },
        printings: printings.iter().map(printing).collect(),
    }
}

/// The system `tide`. The format `standard` has the owner's sets, and `reef` adds Alice's; Bob's is private.
fn tide(zones: [&str; 3], cards: Vec<Card>) -> Snapshot {
    let [main, stars, side] = zones;
    let types = json!({"ship": [main, side], "action": main, "star": stars, "base": [side, stars, main]});
    let system: System = serde_json::from_value(
        json!({"name": "Tidewater", "visibility": "public", "zones": zones, "types": types}),
    )
    .unwrap();
    let set = |id: &str, name: &str, visibility| Set { visibility, ..Set::public(id, name) };
    let sets = vec![
        set("core", "Core Set", Visibility::Public),
        set("gale", "Gale & Storm", Visibility::Public),
        set("alice~reef", "Reef", Visibility::Public),
        set("bob~deep", "Deep", Visibility::Private),
    ];
    let format = |id: &str, sets: &[&str]| {
        let spec = json!({"system": "tide", "name": id, "visibility": "public", "sets": sets});
        Format::new(id.into(), 1, serde_json::from_value(spec).unwrap())
    };
    let catalogue =
        Catalogue::new("tide".into(), system, sets, cards, |card| card.id.author() == Some("bob"));
    Snapshot::new(1, None, catalogue, vec![format("standard", &[]), format("reef", &["alice~reef"])])
}

static TIDE: LazyLock<Snapshot> = LazyLock::new(|| {
    let names = "Harbor Sloop|Cutter|12 Pounder|Pounder|Pier 9|Pier|Signal (Red)|Signal|Cut // Run|Cut|R&R|Mk 1.0|\
        Bosun's Café|Fore–Aft|Nelson, Hero of the Nile|Nelson|Xebec|X Marks|#1 Fan|\"Ace\" Pilot|Order: Fire!|=Sum|\
        Two Decker|1805|[Classified]";
    let plain = names.split('|').map(|name| card(&slug(name), name, "ship", &[("core", "1")]));
    let special = [
        card("star", "Star", "star", &[("core", "2")]),
        card("volley", "Volley", "action", &[("core", "3"), ("gale", "1")]),
        card("base", "Base", "base", &[("core", "4")]),
        card("scout-a", "Scout", "ship", &[("core", "5")]),
        card("scout-b", "Scout", "ship", &[("gale", "6")]),
        card("scout-c", "Scout", "ship", &[("gale", "7")]),
        card("old-cutter", "Cutter", "ship", &[]),
        card("hulk", "Hulk", "ship", &[]),
        card("alice~kraken", "Kraken", "ship", &[("alice~reef", "1")]),
        card("alice~xebec", "Xebec", "ship", &[("alice~reef", "2")]),
        card("bob~secret", "Secret", "ship", &[("bob~deep", "1")]),
    ];
    tide(["main", "stars", "side"], plain.chain(special).collect())
});

fn standard() -> Judge<'static> {
    judge(&TIDE, "standard")
}

fn read(file: impl AsRef<[u8]>) -> Imported {
    import(file.as_ref(), Charset::default(), &standard()).unwrap()
}

/// A list and its problems in short: `3 cutter, 1 base@main, 4:unknown_card`.
fn brief(imported: &Imported) -> String {
    let cards = imported.cards.entries().iter().map(|entry| {
        let zone = entry.zone.as_ref().map(|zone| format!("@{zone}")).unwrap_or_default();
        format!("{} {}{zone}", entry.count.get(), entry.card.slug())
    });
    let problems = imported.problems.iter().map(|problem| format!("{}:{}", problem.line, problem.code));
    cards.chain(problems).collect::<Vec<_>>().join(", ")
}

/// Checks that each file reads as the [`brief`] beside it, and names all that do not.
#[track_caller]
fn assert_reads<'a>(cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    assert_reads_in(&standard(), cases);
}

#[track_caller]
fn assert_reads_in<'a>(judge: &Judge, cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let read = |file: &str| import(file.as_bytes(), Charset::default(), judge).unwrap();
    let results = cases.into_iter().map(|(file, expected)| (file, expected, brief(&read(file))));
    let wrong: Vec<_> =
        results.filter(|(_, expected, found)| expected != found).map(|case| format!("{case:?}")).collect();
    assert!(wrong.is_empty(), "(file, expected, found):\n{}", wrong.join("\n"));
}

/// A server on which another game has a card named Volley.
struct Site;

impl Environment for Site {
    fn picture_url(&self, card: &Card, _: Option<&str>) -> String {
        format!("https://cards.example/{}.png?a&b", card.id)
    }

    fn card_back_url(&self) -> String {
        "https://cards.example/back.png".to_owned()
    }

    fn is_name_taken(&self, card: &Card) -> bool {
        card.face.name == "Volley"
    }
}

fn write(name: &str, list: &DeckList, kind: ExportKind, judge: &Judge) -> Result<String, ExportError> {
    let deck = Exported {
        name,
        description: "Maybeboard\n3 Cutter & <more>",
        tags: &["fast".to_owned()],
        meta: &Default::default(),
        list,
    };
    let file = export(&deck, kind, judge, &Site)?;
    Ok(String::from_utf8(file.bytes).unwrap())
}
