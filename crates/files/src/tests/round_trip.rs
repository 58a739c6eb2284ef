use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::*;
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};

pub(super) const KINDS: [ExportKind; 9] = [
    ExportKind::Text,
    ExportKind::Json,
    ExportKind::Csv,
    ExportKind::Code,
    ExportKind::Arena,
    ExportKind::Mtgo,
    ExportKind::Forge,
    ExportKind::Octgn,
    ExportKind::Cockatrice,
];

/// Few enough that names often match, or are the start of, one another.
const PIECES: [&str; 53] = [
    "Pier",
    "pier",
    " ",
    " ",
    " ",
    "1",
    "2",
    "12",
    "x",
    "x2",
    "(",
    ")",
    "(core)",
    "[",
    "]",
    "//",
    "#",
    ":",
    ",",
    ";",
    "|",
    "\"",
    "'",
    "’",
    "&",
    "&amp;",
    "<",
    "=",
    "-",
    "*",
    "@",
    ".",
    "é",
    "龍",
    "Deck",
    "main",
    "Maybeboard",
    "Commander",
    "About",
    "[Sideboard]",
    "+",
    "[metadata]",
    "name",
    "count",
    "Name:",
    "tide.c1",
    "c2",
    "[tide.c0]",
    "[zone: side]",
    "{",
    "\\",
    "```",
    "QD1aaaaaaaa",
];

pub(crate) fn awkward_name() -> impl Strategy<Value = String> {
    let name = vec(select(&PIECES[..]), 1..5).prop_map(|pieces| pieces.concat().trim().to_owned());
    name.prop_filter("a valid name", |name| check_name(name, MAX_NAME_LENGTH).is_ok())
}

fn catalogue() -> impl Strategy<Value = Snapshot> {
    let zones = [
        "main",
        "stars",
        "side",
        "sideboard",
        "Deck",
        "maybe",
        "commander",
        "companion",
        "tokens",
        "Row 1",
        "Row 2",
        "[?]",
        "ship",
        "Pier",
        "total",
    ];
    let sets = select(&["core", "core", "gale", "alice~reef", ""][..]);
    let cards = vec((any::<Index>(), select(&["ship", "action", "star", "base"][..]), sets), 1..16);
    (subsequence(zones.to_vec(), 3).prop_shuffle(), vec(awkward_name(), 12), cards).prop_map(
        |(zones, names, cards)| {
            let cards = cards.into_iter().enumerate().map(|(index, (name, kind, set))| {
                let slug = format!("{}c{index}", if set.contains('~') { "alice~" } else { "" });
                card(&slug, name.get::<String>(&names), kind, &[(set, "1")][..usize::from(!set.is_empty())])
            });
            tide([zones[0], zones[1], zones[2]], cards.collect())
        },
    )
}

/// Copies by card and zone, however the entries are split and whether or not they name a default zone.
fn totals(list: &DeckList, catalogue: &Catalogue) -> BTreeMap<(CardId, String), u32> {
    let mut totals = BTreeMap::new();
    for entry in list.entries() {
        let default = catalogue.zones_of(catalogue.find(entry.card.as_str(), Viewer::Stranger).unwrap())[0];
        let zone = entry.zone.as_ref().unwrap_or(&catalogue.system().zones[default]);
        *totals.entry((entry.card.clone(), zone.clone())).or_default() += entry.count.get();
    }
    totals
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_exported_imports_as_the_same_deck(
        snapshot in catalogue(),
        entries in vec((any::<Index>(), 0..6_usize, select(&[1_u32, 1, 2, 12, 999][..])), 0..12),
        name in awkward_name(),
        format in select(&["standard", "reef"][..]),
    ) {
        let judge = judge(&snapshot, format);
        let catalogue = snapshot.catalogue();
        let counts = entries.iter().map(|(card, zone, count)| {
            (card.get(&catalogue.cards().collect::<Vec<_>>()).id.clone(), catalogue.system().zones.get(*zone).cloned(), *count)
        });
        let list = DeckList::from_counts(counts).unwrap();
        for kind in KINDS {
            let file = write(&name, &list, kind, &judge).unwrap();
            let imported = import(file.as_bytes(), Charset::default(), &judge).unwrap();
            let codes: Vec<_> = imported.problems.iter().map(|problem| &problem.code).collect();
            prop_assert_eq!(codes, Vec::from_iter(entries.is_empty().then_some("nothing_read")), "{}", file);
            prop_assert_eq!(totals(&imported.cards, catalogue), totals(&list, catalogue), "{}", file);
            let has_name = match kind {
                ExportKind::Code | ExportKind::Mtgo | ExportKind::Octgn => false,
                ExportKind::Csv => !entries.is_empty(),
                _ => true,
            };
            prop_assert_eq!(imported.name.as_ref(), has_name.then_some(&name), "{}", file);
        }
    }

    #[test]
    fn any_text_is_read_and_every_suggestion_imports(snapshot in catalogue(), lines in vec(awkward_name(), 1..8)) {
        let judge = judge(&snapshot, "reef");
        let problems = import(lines.join("\n").as_bytes(), Charset::default(), &judge).map(|imported| imported.problems);
        for suggestion in problems.iter().flatten().flat_map(|problem| &problem.suggestions) {
            let imported = import(suggestion.as_bytes(), Charset::default(), &judge).unwrap();
            prop_assert_eq!((imported.cards.entries().len(), imported.problems.len()), (1, 0), "{}", suggestion);
        }
    }
}
