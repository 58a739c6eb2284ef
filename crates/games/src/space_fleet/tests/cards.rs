//! Tactics in play, and what a card may say.

use super::*;
use quarterdeck_cards::catalogue::Face;

fn play_card(slug: &str, unit: u8) -> Json {
    json!({"type": "play_card", "card": card(slug).id, "unit": unit})
}

/// The column at fault when one of a card's columns is changed; null removes it.
fn fault(slug: &str, column: &str, value: Json) -> Option<String> {
    let mut face: Face = card(slug).face.clone();
    match (column, value) {
        ("effects", effects) => face.effects = Some(effects),
        (_, Json::Null) => drop(face.attributes.remove(column)),
        (_, value) => drop(face.attributes.insert(column.to_owned(), serde_json::from_value(value).unwrap())),
    }
    SpaceFleet::card_text(&face).err().map(|fault| fault.column)
}

#[test]
fn preparation_cards_follow_the_orders_starter_first_and_last_for_the_round() {
    let mut battle =
        Battle::new(&[CORVETTE, "target-solution", "target-solution"], &[CORVETTE, "sensor-ghosts"])
            .with(1, 2000, 6000, 270);
    assert_eq!(battle.verdict(play_card("target-solution", 0)), "wrong_phase");
    battle.reach(Phase::Preparation);
    for (seat, slug, dice) in [(0, "target-solution", 4), (0, "target-solution", 5), (1, "sensor-ghosts", 4)]
    {
        battle.play_as(Seat(seat), &play_card(slug, seat), &[]);
        assert_eq!(battle.dice(0, 0, 1), dice);
    }
    assert_eq!(battle.phase(), Phase::Movement);
    battle.next_round();
    assert_eq!(battle.dice(0, 0, 1), 3);
}

#[test]
fn a_card_that_is_kept_can_be_played_in_a_later_round_but_only_once() {
    let mut battle = Battle::new(&[FRIGATE, "royal-writ", "sensor-ghosts"], &[CORVETTE, "afterburn"]);
    battle.next_round();
    battle.reach(Phase::Preparation);
    assert_eq!(battle.verdict(play_card("royal-writ", 1)), "not_your_unit");
    battle.play(play_card("royal-writ", 0), &[]);
    assert_eq!((battle.reader().command(UnitId(0)), battle.unit(0).boosts.rerolls), (3, 1));
    assert_eq!(
        ["royal-writ", "afterburn"].map(|slug| battle.verdict(play_card(slug, 0))),
        ["card_not_held"; 2]
    );
}

#[test]
fn a_movement_card_is_played_on_the_unit_about_to_move() {
    let mut battle = Battle::new(&[CORVETTE, FIGHTERS, "afterburn", "gunnery-drill"], &[CORVETTE]).moving(0);
    assert_eq!(battle.verdict(play_card("afterburn", 1)), "not_moving");
    assert_eq!(battle.verdict(play_card("gunnery-drill", 0)), "wrong_phase");
    assert_eq!(battle.clone().firing(0).verdict(play_card("afterburn", 0)), "wrong_phase");
    battle.play(play_card("afterburn", 0), &[]);
    assert_eq!([11_000, 11_001].map(|distance| battle.verdict(path(&[(0, distance)]))), [LEGAL, "too_far"]);
}

#[test]
fn an_action_card_takes_the_place_of_the_action_and_boosts_the_next_round() {
    let mut battle = Battle::new(&[CORVETTE, "gunnery-drill"], &[CORVETTE]).acting();
    battle.play(play_card("gunnery-drill", 0), &[]);
    assert_eq!(battle.actor(), Seat(1));
    battle.reach(Phase::Movement);
    assert_eq!(battle.unit(0).boosts.rerolls, 3);
}

#[test]
fn restored_shields_rise_even_from_0_but_never_past_the_printed_value() {
    let mut battle = Battle::new(&[FRIGATE, "reserve-capacitors"], &[CORVETTE]).acting();
    assert_eq!(battle.verdict(play_card("reserve-capacitors", 0)), "no_effect");
    battle.unit(0).shields = [0, 1, 2, 3];
    battle.play(play_card("reserve-capacitors", 0), &[]);
    assert_eq!(battle.unit(0).shields, [2, 3, 3, 3]);
}

#[test]
fn extra_dice_lend_a_battery_no_range() {
    let mut battle = Battle::duel(FIGHTERS, CORVETTE, 4001);
    battle.unit(0).boosts.dice = 2;
    assert_eq!(battle.verdict(fire(0, 1, "all")), "out_of_range");
}

#[test]
fn text_is_derived_from_effects() {
    assert_eq!(
        card(BOMBERS).face.text,
        "Dice for each craft, all-round battery: 2 at short range. Misses squadrons on 1 to 3."
    );
    assert!(
        card(DREADNOUGHT)
            .face
            .text
            .starts_with("Dice, front battery: 2 at far, 4 at medium, 6 at short range.")
    );
    assert_eq!(
        card("gunnery-drill").face.text,
        "Action: choose one of your units. It has 3 rerolls next round."
    );
}

#[test]
fn a_card_outside_the_vocabulary_is_refused_by_column() {
    let battery = |arc, short| json!({"type": "battery", "arc": arc, "short": short});
    let cases = [
        (CORVETTE, "side", json!("pirates")),
        (CORVETTE, "side", Json::Null),
        (CORVETTE, "cost", json!(7)),
        (CORVETTE, "movement", json!("X")),
        (CORVETTE, "level", json!(2)),
        (CORVETTE, "effects", json!([])),
        (CORVETTE, "effects", json!([battery("front", 0)])),
        (CORVETTE, "effects", json!([battery("front", 7)])),
        (CORVETTE, "effects", json!(vec![battery("front", 1); 9])),
        (CORVETTE, "effects", json!([{"type": "battery", "arc": "front", "short": 1, "long": 1}])),
        (FRIGATE, "level", Json::Null),
        (FIGHTERS, "craft", json!(7)),
        (FIGHTERS, "shields", json!(1)),
        (FIGHTERS, "large", json!(true)),
        (FIGHTERS, "effects", json!([battery("front", 1)])),
        ("afterburn", "phase", json!("fire")),
        ("afterburn", "cost", json!(-1)),
        ("afterburn", "side", json!("pirates")),
        ("afterburn", "effects", json!([battery("all", 1)])),
        ("afterburn", "effects", json!([{"type": "extra_dice", "dice": 5}])),
        ("afterburn", "effects", json!([{"type": "extra_command", "count": 1}])),
    ];
    for (slug, column, value) in cases {
        assert_eq!(fault(slug, column, value.clone()).as_deref(), Some(column), "{slug}: {value}");
    }
    assert_eq!(fault(CORVETTE, "cost", json!(8)), None);
    assert_eq!(fault(CORVETTE, "effects", json!(vec![battery("rear", 6); 8])), None);
}
