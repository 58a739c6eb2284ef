//! What a card may say, and the text derived from it.

use serde_json::{Value as Json, json};

use super::sea::*;
use crate::engine::Rulebook;
use crate::naval::Naval;

fn ship() -> Json {
    json!({"type": "ship", "rank": 1, "movement": 1, "attack": 1, "defense": 1, "arrows": ["n"]})
}

fn ship_with(effect: Json) -> Json {
    with(ship(), "effects", json!([effect]))
}

fn action(step: Json) -> Json {
    json!({"type": "action", "rank": 1, "effects": [{"kind": "play", "steps": [step]}]})
}

fn environment(effects: Json) -> Json {
    json!({"type": "environment", "effects": effects})
}

/// The text, or the column at fault.
fn read(row: &Json) -> Result<String, String> {
    Naval::card_text(&face(row)).map_err(|fault| fault.column)
}

#[test]
fn a_card_of_any_type_may_have_no_effects_and_then_has_no_text() {
    for kind in ["ship", "flagship", "support_craft"] {
        assert_eq!(read(&with(ship(), "type", kind)), Ok(String::new()));
    }
    for kind in ["fortification", "base"] {
        assert_eq!(read(&json!({"type": kind, "rank": 1, "defense": 5, "movement": "-"})), Ok(String::new()));
    }
    for kind in ["action", "deploy", "star", "environment"] {
        assert_eq!(read(&json!({"type": kind, "rank": 1, "effects": []})), Ok(String::new()));
    }
}

#[test]
fn each_number_is_checked_on_both_sides_of_its_range() {
    let ranges =
        [("rank", 1, 5), ("movement", 0, 9), ("attack", 0, 999), ("defense", 1, 999), ("energy", 0, 9)];
    for (name, min, max) in ranges {
        for allowed in [min, max] {
            assert_eq!(read(&with(ship(), name, allowed)), Ok(String::new()), "{name} {allowed}");
        }
        for refused in [json!(min - 1), json!(max + 1), json!(1_000_000_000), json!("X")] {
            assert_eq!(read(&with(ship(), name, refused)), Err(name.to_owned()));
        }
    }
}

#[test]
fn an_attribute_that_the_type_cannot_use_is_refused() {
    let fort = || json!({"type": "fortification", "rank": 1, "defense": 5});
    for (column, row) in [
        ("type", with(ship(), "type", "submarine")),
        ("arrows", with(ship(), "arrows", json!(["n", "up"]))),
        ("swift", with(ship(), "swift", true)),
        ("lasting", with(ship(), "lasting", true)),
        ("movement", with(fort(), "movement", 1)),
        ("arrows", with(fort(), "arrows", json!(["n"]))),
        ("energy", json!({"type": "base", "defense": 5, "energy": 1})),
        ("attack", json!({"type": "action", "rank": 1, "attack": 1})),
        ("defense", json!({"type": "star", "defense": 1})),
    ] {
        assert_eq!(read(&row), Err(column.to_owned()), "{row}");
    }
}

#[test]
fn a_faulty_effect_is_refused_with_its_cause() {
    let draw = json!({"kind": "draw", "who": "you", "cards": 1});
    let armor = json!({"kind": "armor", "amount": 1});
    let trigger = |when, step| ship_with(json!({"kind": "trigger", "when": when, "steps": [step]}));
    let aura = |units, by| json!({"kind": "aura", "units": units, "by": by});
    let all = json!({"each": {}});
    for (cause, row) in [
        ("unknown variant `teleport`", ship_with(json!({"kind": "teleport"}))),
        ("unknown field `colour`", ship_with(with(armor.clone(), "colour", 1))),
        ("unknown field `sied`", ship_with(aura(json!({"sied": "enemy"}), json!({"attack": 1})))),
        ("type star cannot", json!({"type": "star", "effects": [armor]})),
        ("type ship cannot", ship_with(json!({"kind": "play", "steps": [draw]}))),
        ("clashes", with(ship(), "effects", json!([armor, armor]))),
        ("clashes", environment(json!([{"kind": "block"}, {"kind": "play", "steps": [draw]}]))),
        ("effects must be from 0 to 4", with(ship(), "effects", vec![armor.clone(); 5])),
        ("steps must be from 1 to 4", ship_with(json!({"kind": "ability", "steps": vec![&draw; 5]}))),
        ("steps must be from 1 to 4", ship_with(json!({"kind": "ability", "steps": []}))),
        ("energy must be from 0 to 0", ship_with(json!({"kind": "ability", "energy": 1, "steps": [draw]}))),
        ("amount must be from 1 to 99", ship_with(with(armor.clone(), "amount", 100))),
        ("cards must be from 1 to 5", action(with(draw.clone(), "cards", 6))),
        ("spaces must be from 1 to 4", action(json!({"kind": "push", "on": all, "spaces": 5}))),
        ("attack must be from -50 to 50", ship_with(aura(json!({}), json!({"attack": -51})))),
        ("A modifier changes", ship_with(aura(json!({}), json!({})))),
        ("No target", action(json!({"kind": "destroy", "on": "target"}))),
        ("not on the board", action(json!({"kind": "destroy", "on": "self"}))),
        ("not on the board", trigger("destruction", json!({"kind": "recall", "on": "self"}))),
        ("within needs", action(json!({"kind": "destroy", "on": {"each": {"within": 1}}}))),
        ("Only an Action may rally", trigger("port_strike", json!({"kind": "rally", "on": "self"}))),
        ("both players alike", environment(json!([aura(json!({"side": "enemy"}), json!({"attack": 1}))]))),
        ("Only a lasting card", environment(json!([{"kind": "duration", "rounds": 2}]))),
    ] {
        let fault = Naval::card_text(&face(&row)).unwrap_err();
        assert!(fault.column == "effects" && fault.message.contains(cause), "{row}: {fault}");
    }
}

#[test]
fn text_says_what_the_effects_do() {
    let choosy =
        json!({"side": "enemy", "class": "ship", "max_rank": 2, "waters": "your_cove", "damaged": true});
    let splash = json!({"kind": "damage", "on": {"each": {"within": 1}}, "amount": 4});
    let steps = json!([{"kind": "destroy", "on": "target"}, splash]);
    let lasting = |effects| with(environment(effects), "lasting", true);
    for (row, text) in [
        (
            json!({"type": "action", "rank": 1, "swift": true, "effects": [{"kind": "play", "target": choosy, "steps": steps}]}),
            "Swift. Choose a damaged enemy ship of rank 2 or less in your cove. Destroy it. Deal 4 damage to each unit next to it.",
        ),
        (
            ship_with(json!({"kind": "trigger", "when": "destruction", "steps": [splash]})),
            "When destroyed: Deal 4 damage to each unit next to this unit.",
        ),
        (
            ship_with(
                json!({"kind": "aura", "units": {"side": "friendly"}, "by": {"attack": 2, "defense": -1, "movement": 1}}),
            ),
            "Each other friendly unit has +2 attack, -1 defense and +1 movement.",
        ),
        (
            with(
                ship_with(
                    json!({"kind": "ability", "energy": 2, "target": {}, "steps": [{"kind": "tow", "on": "target", "spaces": 2}]}),
                ),
                "energy",
                2,
            ),
            "Ability (2 energy): Choose another unit. Tow it 2 spaces away from its own port.",
        ),
        (
            lasting(
                json!([{"kind": "duration", "rounds": 3}, {"kind": "play", "steps": [{"kind": "discard", "who": "enemy", "cards": 2}]}]),
            ),
            "LASTING (3 rounds). Priority player: Your opponent discards 2 cards at random.",
        ),
        (
            json!({"type": "deploy", "rank": 1, "effects": [{"kind": "deploy", "max_rank": 2}]}),
            "Deploy a support craft of rank 2 or less.",
        ),
    ] {
        assert_eq!(read(&row).as_deref(), Ok(text));
    }
}
