//! Repairs in the built-in formats, which are always proven minimal.

use std::collections::BTreeSet;

use super::{changes, checked_repair, size};
use crate::advice::{StatsRequest, stats};
use crate::deck::DeckList;
use crate::deck::tests::random::Dice;
use crate::testing::{judge, seed_files, snapshot};

#[test]
fn any_list_gets_a_proven_repair() {
    for (system, format) in
        [("naval", "ensign"), ("naval", "commander"), ("naval", "captain"), ("space-fleet", "space-fleet")]
    {
        let judge = judge(snapshot(system), format);
        let dice = &mut Dice::new(4);
        let catalogue = judge.catalogue();
        for round in 0..60 {
            let entries = dice.pick(&[2, 8, 30, 300]);
            let most = dice.pick(&[1, 4, 999]);
            let entry = |_| {
                let zone = dice.one_in(20).then(|| dice.pick(&catalogue.system().zones));
                (
                    dice.pick(&catalogue.cards().collect::<Vec<_>>()).id.clone(),
                    zone,
                    1 + dice.below(most) as u32,
                )
            };
            let list = DeckList::from_counts((0..entries).map(entry)).unwrap();
            assert!(checked_repair(&judge, &list).minimal, "{format}, round {round}");
        }
    }
}

#[test]
fn an_empty_list_becomes_a_playable_deck() {
    for tier in ["ensign", "commander", "captain"] {
        let judge = judge(snapshot("naval"), tier);
        let repair = checked_repair(&judge, &DeckList::default());
        assert_eq!((size(&repair.add), repair.verdict.warnings), (45, Vec::new()));

        let stats = stats(&judge, &repair.cards, &StatsRequest::default()).unwrap();
        let of_type = |kind: &str| stats.types.iter().find(|count| count.kind == kind).unwrap().count;
        assert!(
            of_type("ship") >= 18 && of_type("fortification") >= 3 && of_type("action") >= 6,
            "{:?}",
            stats.types
        );
        let curve = stats.curve.unwrap();
        let ranks: BTreeSet<_> = curve.points.iter().map(|point| point.value).collect();
        assert!(ranks == (1..=5).collect() && curve.mean.unwrap() < 2.8, "{curve:?}");
    }
}

#[test]
fn a_starter_deck_loses_only_what_a_lower_tier_bars() {
    let judge = judge(snapshot("naval"), "ensign");
    for (id, starter) in seed_files("naval", "decks") {
        let cards: DeckList = serde_json::from_value(starter["cards"].clone()).unwrap();
        let verdict = judge.verdict(&cards);
        let barred = verdict
            .violations
            .iter()
            .find(|violation| violation.code == "tier")
            .map_or(0, |tier| tier.actual);
        let repair = checked_repair(&judge, &cards);
        assert_eq!(i64::from(size(&repair.remove)), barred, "{id}");
        assert_eq!(changes(&repair) == 0, starter["format"] == "ensign", "{id}");
    }
}
