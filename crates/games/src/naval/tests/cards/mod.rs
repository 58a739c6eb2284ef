//! The core set. Each card with an effect has a test that starts with its name.

mod actions;
mod environments;
mod ships;
mod structures;
mod support;

use super::sea::*;
use crate::naval::card::CardRules;
use crate::naval::effects::Order;
use crate::testing;

/// The damage that a giant takes from attacking `card`, beyond the card's printed attack.
fn extra_damage_to_attacker(card: &str, face_down: bool) -> u16 {
    let mut sea = Sea::moving(&[("giant", (3, 0))], &[(card, (4, 0))]);
    sea.piece((4, 0)).face_down = face_down;
    sea.does(sail((3, 0), (4, 0)));
    // A base survives, and the giant goes back.
    let giant = if sea.on((4, 0)) == "giant" { (4, 0) } else { (3, 0) };
    sea.unit(giant).damage - sea.attack_of(card)
}

/// How much less than a brig's 10 the card takes from its attack.
fn armor(card: &str) -> u16 {
    let mut sea = Sea::moving(&[("brig", (1, 0))], &[(card, (2, 0))]);
    sea.does(sail((1, 0), (2, 0)));
    10 - sea.unit((2, 0)).damage
}

/// How much more than its attack the card takes off a port.
fn siege(card: &str) -> u16 {
    let mut sea = Sea::moving(&[(card, (4, 0))], &[]);
    sea.does(strike((4, 0)));
    100 - sea.hp()[1] - sea.attack_of(card)
}

/// What our `card` in the port changes on: an adjacent ship, a far ship, an adjacent craft, an
/// adjacent fortification, an adjacent enemy, and itself.
fn aura(card: &str) -> [[i32; 3]; 6] {
    let ours = [(card, (0, 1)), ("brig", (1, 1)), ("brig", (3, 4)), ("gig", (1, 0)), ("wall", (0, 0))];
    let sea = Sea::moving(&ours, &[("brig", (1, 2))]);
    [(1, 1), (3, 4), (1, 0), (0, 0), (1, 2), (0, 1)].map(|at| sea.change(at))
}

const SAME: [i32; 3] = [0; 3];

/// The position after our `card` at (2, 0) has sunk itself against a giant at (3, 0).
fn sunk(card: &str, ours: &[(&str, At)], theirs: &[(&str, At)]) -> Sea {
    let mut sea = Sea::moving(ours, theirs);
    sea.put(US, card, (2, 0));
    sea.put(THEM, "giant", (3, 0));
    sea.does(sail((2, 0), (3, 0)));
    sea
}

#[test]
fn every_card_with_an_effect_has_a_test() {
    let sources = [
        include_str!("actions.rs"),
        include_str!("environments.rs"),
        include_str!("ships.rs"),
        include_str!("structures.rs"),
        include_str!("support.rs"),
    ]
    .concat();
    for card in testing::table("naval", Some("captain"), 2).pool {
        let test = format!("#[test]\nfn {}_", card.id.slug().replace('-', "_"));
        assert_eq!(sources.contains(&test), !card.face.text.is_empty(), "{}", card.id);
    }
}

#[test]
fn each_plain_unit_fights_with_its_printed_numbers_and_each_vessel_can_make_way() {
    for card in testing::table("naval", Some("captain"), 2).pool {
        let slug = card.id.slug();
        let printed = CardRules::read(&card.face).unwrap();
        if printed.kind.is_unit() && printed.effects.is_empty() {
            assert_eq!(extra_damage_to_attacker(slug, false), 0, "{slug}");
        }
        if printed.obeys(Order::Move) {
            let reach = Sea::moving(&[(slug, (0, 2))], &[]).reach((0, 2));
            assert_eq!(reach.iter().map(|(row, _)| *row).max(), Some(printed.movement.into()), "{slug}");
        }
    }
}

#[test]
fn the_set_has_every_type_and_plain_ships_at_each_rank() {
    let pool = testing::table("naval", Some("captain"), 2).pool;
    let least = [
        ("ship", 40),
        ("flagship", 6),
        ("fortification", 12),
        ("action", 20),
        ("star", 1),
        ("deploy", 4),
        ("support_craft", 8),
        ("environment", 12),
        ("base", 4),
    ];
    for (kind, least) in least {
        assert!(pool.iter().filter(|card| card.face.kind == kind).count() >= least, "{kind}");
    }
    for rank in 1..=5 {
        let plain = pool.iter().filter(|card| card.face.kind == "ship" && card.face.text.is_empty());
        assert!(plain.filter(|card| card.face.integer("rank") == Some(rank)).count() >= 3, "rank {rank}");
    }
}

#[test]
fn each_tier_has_three_legal_starter_decks_that_use_its_cards() {
    let higher = ["deploy", "support_craft", "environment", "base"];
    for (format, used) in [("ensign", &higher[..0]), ("commander", &higher[..3]), ("captain", &higher[..])] {
        let decks = testing::bundle("naval").decks.iter().filter(|(_, deck)| deck.format == format);
        let decks: Vec<_> = decks.map(|(id, _)| testing::starter("naval", id)).collect();
        assert!(decks.len() >= 3, "{format}");
        for deck in decks {
            assert!(used.iter().all(|kind| deck.entries().iter().any(|entry| entry.card.face.kind == *kind)));
        }
    }
}
