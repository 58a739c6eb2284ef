use std::sync::Arc;

use super::super::options::Options;
use super::*;
use crate::engine::SeatNames;
use quarterdeck_cards::catalogue::{self, Face, Value};

fn pool() -> Vec<Arc<catalogue::Card>> {
    testing::table(SYSTEM, None, 1).pool
}

fn face(slug: &str) -> Face {
    pool().iter().find(|card| card.id == id(slug)).expect(slug).face.clone()
}

#[test]
fn the_listed_cards_keep_their_printed_counts() {
    let listed = [
        (1, "captain lojtnant lieutenant teniente surgeon jonah"),
        (2, "midshipman"),
        (15, "light-cannon medium-cannon heavy-cannon"),
        (5, "mizzen-mast main-sail bulwark"),
    ];
    for (copies, slugs) in listed {
        for face in slugs.split(' ').map(face) {
            assert_eq!((face.integer("copies"), face.flag("ours")), (Some(copies), false), "{}", face.name);
        }
    }
}

#[test]
fn every_card_that_the_rulebook_neither_lists_nor_explains_is_marked_as_ours() {
    let printed = "albatross allied-cutter boarders bow-chaser bow-hull bulwark captain chain-shot \
        change-the-watch cutting-out-attack enemy-captain grape-shot gunners-mate heavy-cannon jonah leak \
        lieutenant light-cannon lojtnant main-sail medium-cannon midshipman mizzen-mast round-shot \
        smokey-deck stern-chaser stern-hull surgeon teniente waist-hull";
    let pool = pool();
    let unmarked: Vec<_> =
        pool.iter().filter(|card| !card.face.flag("ours")).map(|card| card.id.slug()).collect();
    assert_eq!(unmarked.join(" "), printed);
}

#[test]
fn a_cards_text_gives_its_grid_and_the_timing_of_each_effect() {
    assert_eq!(
        face("gunners-mate").text,
        "Destroyed by chain shot from an 18 or 24 pounder, or grape shot from any cannon. Counterattack: the next \
         player cannot use tactics. Consequence: a gun card beside it does not counterattack this turn."
    );
    assert_eq!(
        face("captain").text,
        "Planning: take 1 Boarder token off the chosen cannon. Planning: draw 3 cards."
    );
}

#[test]
fn effects_outside_the_vocabulary_or_on_the_wrong_type_are_refused() {
    let fire = json!({"type": "fire", "damage": 1});
    let faults = [
        ("captain", json!([{"type": "mutiny"}])),
        ("captain", json!([{"type": "draw", "cards": 200}])),
        ("captain", json!([{"type": "counterattack", "then": fire}])),
        ("captain", json!([])),
        ("surgeon", json!([{"type": "recover"}, {"type": "brace"}])),
        ("take-cover", json!([{"type": "repel", "tokens": 1}])),
        ("allied-cutter", json!([{"type": "destroy", "targets": ["leak"]}])),
        ("allied-cutter", json!([{"type": "destroy", "targets": ["gun"]}, {"type": "capture"}])),
        ("round-shot", json!([{"type": "brace"}])),
        ("bulwark", json!([{"type": "revealed", "then": fire}])),
        ("light-cannon", json!([{"type": "guarded"}])),
        ("flotsam", json!([{"type": "revealed", "then": {"type": "silence", "target": "gun"}}])),
    ];
    for (slug, effects) in faults {
        let face = Face { effects: Some(effects), ..face(slug) };
        assert_eq!(ClearTheDecks::card_text(&face).unwrap_err().column, "effects", "{face:?}");
    }
}

#[test]
fn a_bad_attribute_is_refused_by_name() {
    let faults = [
        ("bulwark", "grid", Value::List(Vec::new())),
        ("bulwark", "grid", Value::List(vec!["12-round".into()])),
        ("captain", "grid", Value::List(vec!["18-round".into()])),
        ("bulwark", "copies", Value::Integer(41)),
        ("light-cannon", "weight", Value::Text("huge".into())),
        ("round-shot", "shot", Value::Integer(1)),
    ];
    for (slug, column, value) in faults {
        let mut face = face(slug);
        face.attributes.insert(column.into(), value);
        assert_eq!(ClearTheDecks::card_text(&face).unwrap_err().column, column, "{face:?}");
    }
}

#[test]
fn a_catalogue_that_cannot_fill_the_table_is_refused() {
    let shortages = [
        ("ammunition", "ammunition"),
        ("gun", "guns"),
        ("crew", "crew"),
        ("event", "events"),
        ("leak", "leaks"),
    ];
    for (kind, named) in shortages {
        let mut table = testing::table(SYSTEM, None, 1);
        table.pool.retain(|card| card.face.kind != kind);
        assert!(Setup::new(&table, &Options::default()).unwrap_err().message.contains(named), "{kind}");
    }
}

#[test]
fn the_log_tells_a_turn_in_order() {
    let mut game = Game::solo("round-shot", &["bulwark main-sail", "light-cannon"]);
    game.act(0, fire(0, "round", 0)).end_turn();
    let told = game.log.iter().filter(|(audience, _)| audience.includes(None));
    let lines: Vec<_> = told.map(|(_, event)| event.narrate(&game.setup, &SeatNames::default())).collect();
    let expected = [
        "Seat 0 fires Round Shot from the 18 pounder at stack 1.",
        "Bulwark on stack 1 is destroyed.",
        "Light Cannon puts 1 Damage token on Seat 0's 36 pounder.",
        "Seat 0 draws 2 cards.",
        "Main Sail is turned up on stack 1.",
        "Seat 0 begins turn 2.",
    ];
    assert_eq!(lines, expected);
}
