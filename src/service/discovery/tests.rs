//! The index after random changes, against a plain count of the same decks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use quarterdeck_cards::catalogue::{CardId, Viewer, Visibility};
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::example;
use quarterdeck_cards::snapshot::{Format, Snapshot};
use rand::prelude::*;
use serde_json::{Value, json};

use super::index::DeckIndex;
use super::judged::Rules;
use super::usage::DeckCount;
use super::{CardUsage, Conditions};
use crate::ids::{DeckId, Username};
use crate::store::catalogue::SystemRow;
use crate::store::decks::{Content, Deck, Filter, Reactions, Sort};
use crate::time::Timestamp;

const CARDS: [&str; 4] = ["crab", "eel", "gull", "admiral"];

fn deck(id: usize, author: usize, entries: &[(&str, u32)]) -> Deck {
    let content = Content {
        name: format!("Deck {id}"),
        description: String::new(),
        tags: Vec::new(),
        visibility: Visibility::Public,
        system: "tide".into(),
        format: "standard".into(),
        cards: example::list(entries),
        meta: Default::default(),
    };
    let start = Timestamp::from(chrono::DateTime::UNIX_EPOCH);
    Deck {
        id: DeckId(id.to_string()),
        owner: Some(Username(author.to_string())),
        parent: None,
        created_at: start + Duration::from_secs(id as u64 % 7),
        is_taken_down: false,
        revision: 1,
        updated_at: start,
        content,
        reactions: Reactions::default(),
    }
}

fn random_deck(random: &mut StdRng) -> Deck {
    let mut entries = vec![("crab", random.random_range(2..=3)), ("eel", random.random_range(1..=2))];
    entries.extend(random.random_bool(0.9).then_some(("admiral", 1)));
    entries.extend(random.random_bool(0.1).then_some(("gull", 1)));
    entries.shuffle(random);
    let mut deck = deck(random.random_range(0..150), random.random_range(0..25), &entries);
    deck.updated_at = deck.created_at + Duration::from_secs(random.random_range(0..20));
    deck.reactions.likes = random.random_range(0..3);
    deck
}

/// The example's cards, in a format with other rules.
fn with_rules(rules: Value) -> Snapshot {
    let mut snapshot = example::snapshot();
    let format = json!({"system": "tide", "name": "Other", "visibility": "public", "rules": rules});
    snapshot.put_format(Format::new("standard".into(), 2, serde_json::from_value(format).unwrap()));
    snapshot
}

fn holds(deck: &Deck, card: &str) -> bool {
    deck.content.cards.entries().iter().any(|entry| entry.card.as_str() == card)
}

fn recount<'a>(decks: impl Iterator<Item = &'a Deck>, judge: &Judge, card: &str) -> CardUsage {
    let legal = decks.filter(|deck| judge.verdict(&deck.content.cards).legal);
    let lists: BTreeSet<(_, BTreeSet<_>)> = legal
        .map(|deck| {
            (
                &deck.owner,
                deck.content.cards.entries().iter().map(|entry| (&entry.card, entry.count)).collect(),
            )
        })
        .collect();
    let holding: Vec<_> =
        lists.iter().filter(|(_, list)| list.iter().any(|(held, _)| held.as_str() == card)).collect();
    let mut others = BTreeMap::<&CardId, u64>::new();
    for (other, _) in holding.iter().flat_map(|(_, list)| list).filter(|(other, _)| other.as_str() != card) {
        *others.entry(other).or_default() += 1;
    }
    let mut played_with: Vec<_> =
        others.into_iter().map(|(card, decks)| DeckCount { card: card.clone(), decks }).collect();
    played_with.sort_by_key(|tally| Reverse(tally.decks));
    CardUsage { decks: holding.len() as u64, of: lists.len() as u64, played_with }
}

#[test]
fn counts_and_pages_follow_every_change() {
    let snapshot = example::snapshot();
    let judge = snapshot.judge("standard", Viewer::Stranger, Default::default()).unwrap();
    let mut random = StdRng::seed_from_u64(22);
    let mut index = DeckIndex::default();
    let mut decks = BTreeMap::new();
    index.sort();
    for _ in 0..400 {
        let deck = random_deck(&mut random);
        if random.random_bool(0.2) {
            index.remove(&deck.id);
            decks.remove(&deck.id);
        } else {
            index.put(deck.clone());
            decks.insert(deck.id.clone(), deck);
        }
        if random.random_bool(0.7) {
            continue;
        }
        while index.judge_some("standard", Some(&judge), Duration::ZERO) {}
        let card = format!("tide.{}", CARDS.choose(&mut random).unwrap());
        assert_eq!(index.card_usage("standard", &card, 10), recount(decks.values(), &judge, &card));

        let sort = *[Sort::Updated, Sort::Created, Sort::Likes].choose(&mut random).unwrap();
        let is_held = random.random();
        let is_legal = *[None, Some(true), Some(false)].choose(&mut random).unwrap();
        let mut filter = Filter::default();
        if is_held { &mut filter.cards } else { &mut filter.without }.push(card.clone());
        let matches = |deck: &&Deck| {
            holds(deck, &card) == is_held
                && is_legal.is_none_or(|legal| judge.verdict(&deck.content.cards).legal == legal)
        };
        let mut expected: Vec<_> = decks.values().filter(matches).map(|deck| sort.key(deck)).collect();
        expected.sort_by_key(|key| Reverse((key.rank, key.id.clone())));
        let matching = index.matching(&filter, &Conditions { is_legal, leader: None }, None);
        let mut found = Vec::new();
        while let page @ [_, ..] = &index.page(&matching, "", sort, found.last(), 7)[..] {
            found.extend_from_slice(page);
        }
        assert_eq!(found, expected);
    }
    assert!(index.card_usage("standard", "tide.crab", 10).decks > 32, "some rows were kept and updated");
}

#[test]
fn the_nearest_deck_is_found_through_a_rare_card_however_many_newer_ones_there_are() {
    let snapshot = with_rules(json!([]));
    let judge = snapshot.judge("standard", Viewer::Stranger, Default::default()).unwrap();
    let mut index = DeckIndex::default();
    index.put(deck(0, 0, &[("crab", 1), ("kraken", 1), ("gull", 2)]));
    (1..3000).for_each(|id| index.put(deck(id, id, &[("crab", 1), ("eel", 3), ("admiral", 1)])));
    while index.judge_some("standard", Some(&judge), Duration::MAX) {}

    let mine = deck(9000, 9000, &[("crab", 1), ("kraken", 1)]);
    assert_eq!(index.similar(&mine, 2), [DeckId("0".into()), DeckId("2999".into())]);
    let suggestions = index.played_by_similar("standard", &mine.content.cards, true);
    let played = suggestions.played.iter().map(|played| (played.card.slug(), played.decks, played.copies));
    let expected = [("crab", 50, 1), ("admiral", 49, 1), ("eel", 49, 3), ("gull", 1, 2), ("kraken", 1, 1)];
    assert_eq!((played.collect::<Vec<_>>(), suggestions.of), (expected.to_vec(), 50));
}

#[test]
fn decks_that_share_only_a_staple_are_not_drawn_on_where_there_are_nearer_ones() {
    let snapshot = with_rules(json!([]));
    let judge = snapshot.judge("standard", Viewer::Stranger, Default::default()).unwrap();
    let mut index = DeckIndex::default();
    (0..6).for_each(|id| index.put(deck(id, id, &[("crab", 1), ("kraken", 1), ("gull", 2)])));
    (6..20).for_each(|id| index.put(deck(id, id, &[("crab", 1), ("eel", 3), ("admiral", 1)])));
    while index.judge_some("standard", Some(&judge), Duration::MAX) {}
    assert_eq!(
        index.played_by_similar("standard", &example::list(&[("crab", 1), ("kraken", 1)]), true).of,
        6
    );
}

#[test]
fn a_ban_counts_from_its_first_day_without_any_edit() {
    let snapshot =
        with_rules(json!([{"kind": "forbid", "code": "banned", "of": "id:eel", "from": "2027-03-02"}]));
    let system = SystemRow {
        id: "tide".into(),
        owner_id: None,
        visibility: "public".into(),
        is_archived: false,
        is_taken_down: false,
        version: 1,
        updated_at: Timestamp::now(),
    };
    let mut index = DeckIndex::default();
    index.put(deck(0, 0, &[("crab", 1), ("eel", 1)]));
    index.put(deck(1, 1, &[("crab", 1)]));
    for (day, legal) in [("2027-03-01", 2), ("2027-03-02", 1)] {
        let date = day.parse().unwrap();
        let rules = Rules { system: system.clone(), fan_versions: Vec::new(), date };
        let decks = index.formats.get_mut("standard").unwrap();
        // It may still be resting from the day before.
        let began = Instant::now();
        while !decks.set_rules(rules.clone()) {
            assert!(began.elapsed() < Duration::from_secs(60), "{day} was never judged");
        }
        while index.judge_some(
            "standard",
            snapshot.judge("standard", Viewer::Stranger, date).as_ref(),
            Duration::MAX,
        ) {}
        assert_eq!(index.card_usage("standard", "tide.crab", 1).decks, legal);
        assert!(!index.formats.get_mut("standard").unwrap().set_rules(rules));
    }
}
