//! Both sides of every limit of the three naval tiers.

use super::codes;
use crate::catalogue::CardId;
use crate::deck::{DeckList, Verdict};
use crate::testing::{catalogue, judge, snapshot};

const TIERS: [&str; 3] = ["ensign", "commander", "captain"];
const SOUND: [(&str, usize); 3] = [("ship", 45), ("flagship", 1), ("star", 5)];

/// So many cards of each type, spread over as many different cards as the type has.
fn naval(amounts: &[(&str, usize)]) -> Vec<CardId> {
    let of_type = |(kind, amount): &(&str, usize)| {
        let cards = catalogue("naval").cards().filter(|card| card.face.kind == *kind);
        cards.cycle().take(*amount).map(|card| card.id.clone()).collect::<Vec<_>>()
    };
    amounts.iter().flat_map(of_type).collect()
}

fn verdict(tier: &str, cards: &[CardId]) -> Verdict {
    let list = DeckList::from_counts(cards.iter().map(|card| (card.clone(), None, 1))).unwrap();
    judge(snapshot("naval"), tier).verdict(&list)
}

/// A sound deck with some amounts replaced.
fn changed(changes: &[(&str, usize)]) -> Vec<CardId> {
    let kept = SOUND.iter().filter(|(kind, _)| changes.iter().all(|(changed, _)| changed != kind));
    naval(&kept.chain(changes).copied().collect::<Vec<_>>())
}

#[track_caller]
fn check(tiers: &[&str], changes: &[(&str, usize)], expected: &[&str]) {
    for tier in tiers {
        assert_eq!(codes(&verdict(tier, &changed(changes))), expected, "{tier} with {changes:?}");
    }
}

#[test]
fn the_main_deck_holds_40_to_60_cards_with_the_flagship() {
    check(&TIERS, &[("ship", 38)], &["deck_size"]);
    check(&TIERS, &[("ship", 39)], &[]);
    check(&TIERS, &[("ship", 59)], &[]);
    check(&TIERS, &[("ship", 60)], &["deck_size"]);
}

#[test]
fn fortifications_actions_and_deploy_cards_count_toward_the_main_deck() {
    check(&TIERS, &[("ship", 37), ("fortification", 1), ("action", 1)], &[]);
    check(&TIERS[1..], &[("ship", 38), ("deploy", 1)], &[]);
    check(&TIERS[1..], &[("ship", 59), ("deploy", 1)], &["deck_size"]);
}

#[test]
fn craft_environment_cards_and_the_base_do_not() {
    let extras = [("deploy", 1), ("support_craft", 20), ("environment", 5), ("base", 1)];
    check(&["captain"], &[&[("ship", 58)], extras.as_slice()].concat(), &[]);
    check(&["captain"], &[&[("ship", 37)], extras.as_slice()].concat(), &["deck_size"]);
}

#[test]
fn a_deck_has_exactly_five_stars_and_one_flagship() {
    check(&TIERS, &[("star", 4)], &["star_count"]);
    check(&TIERS, &[("star", 6)], &["star_count"]);
    check(&TIERS, &[("flagship", 0)], &["flagship_count"]);
    check(&TIERS, &[("flagship", 2)], &["flagship_count"]);
}

#[test]
fn three_copies_are_the_most_in_any_zone() {
    for kind in ["fortification", "action", "deploy", "support_craft", "environment"] {
        for copies in [3, 4] {
            let cards = [changed(&[]), vec![naval(&[(kind, 1)]).remove(0); copies]].concat();
            let tiers = if matches!(kind, "fortification" | "action") { &TIERS[..] } else { &TIERS[1..] };
            for tier in tiers {
                assert_eq!(
                    codes(&verdict(tier, &cards)).contains(&"copy_limit"),
                    copies == 4,
                    "{tier}: {kind}"
                );
            }
        }
    }
}

#[test]
fn flagships_are_exempt_from_the_copy_limit() {
    let cards = [changed(&[]), vec![naval(&[("flagship", 1)]).remove(0); 3]].concat();
    TIERS.iter().for_each(|tier| assert_eq!(codes(&verdict(tier, &cards)), ["flagship_count"]));
}

#[test]
fn each_tier_bars_the_types_of_those_above_it() {
    for extra in [("deploy", 1), ("support_craft", 1), ("environment", 5), ("base", 1)] {
        check(&["ensign"], &[extra], &["tier"]);
    }
    check(&["commander"], &[("base", 1)], &["tier"]);
    // The rulebook gives the tiers their order, and it is in another crate.
    let legal_in = |changes: &[(&str, usize)]| {
        let mut formats = verdict("ensign", &changed(changes)).legal_in;
        formats.sort_by_key(|format| TIERS.iter().position(|tier| format == tier));
        formats
    };
    assert_eq!(legal_in(&[]), TIERS);
    assert_eq!(legal_in(&[("environment", 5)]), TIERS[1..]);
    assert_eq!(legal_in(&[("base", 1)]), TIERS[2..]);
}

#[test]
fn environment_cards_come_five_or_not_at_all() {
    for amount in 0..=6 {
        let expected: &[&str] = if amount % 5 == 0 { &[] } else { &["environment_count"] };
        check(&TIERS[1..], &[("environment", amount)], expected);
    }
}

#[test]
fn craft_need_a_deploy_card_and_a_deploy_card_without_craft_is_only_doubtful() {
    check(&TIERS[1..], &[("support_craft", 1)], &["deploy_required"]);
    check(&TIERS[1..], &[("support_craft", 1), ("deploy", 1)], &[]);
    let doubtful = verdict("commander", &changed(&[("deploy", 1)]));
    assert!(doubtful.legal);
    assert_eq!(doubtful.warnings[0].code, "deploy_without_craft");
}

#[test]
fn a_captain_has_at_most_one_base() {
    check(&["captain"], &[("base", 1)], &[]);
    check(&["captain"], &[("base", 2)], &["base_count"]);
}
