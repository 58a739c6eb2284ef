//! The greedy bot plays cards that pay off only with a second move, and keeps them when they would not.

use serde_json::json;

use super::sea::*;
use crate::bots::Bot;
use crate::engine::{Rulebook, Seeded};
use crate::naval::Naval;

/// Our turn, played by `greedy` with these cards in hand.
fn after_turn(mut sea: Sea, hand: &[&str]) -> Sea {
    hand.iter().for_each(|card| sea.give(US, card));
    let chance = &mut Seeded::new(1);
    while let Some(chosen) = Bot::Greedy.choose::<Naval>(&sea.setup, &sea.state, US, chance) {
        sea.does(json!(Naval::action(&sea.setup, &sea.state, US, &chosen)));
    }
    sea
}

#[test]
fn a_card_that_wins_a_battle_is_played_before_it() {
    // A brig deals 10, one short of sinking another.
    for card in ["double-shot", "line-of-battle", "poke"] {
        let sea = after_turn(Sea::launching(&[("brig", (1, 0))], &[("brig", (2, 0))]), &[card]);
        assert_eq!((sea.discard(US), sea.discard(THEM)), (vec![card.into()], vec!["brig".into()]));
    }
}

#[test]
fn a_card_that_changes_no_battle_is_kept() {
    for card in ["double-shot", "poke"] {
        let sea = after_turn(Sea::launching(&[("brig", (1, 0))], &[("skiff", (2, 0))]), &[card]);
        assert_eq!((sea.hand(US), sea.discard(THEM)), (vec![card.into()], vec!["skiff".into()]));
    }
}

#[test]
fn a_second_action_strikes_the_port_again() {
    let sea = after_turn(Sea::moving(&[("admiral", (4, 0))], &[]), &["second-wind"]);
    assert_eq!(sea.hp(), [100, 40]);
}

#[test]
fn stars_are_readied_for_a_ship_that_they_pay_for() {
    let mut sea = Sea::launching(&[], &[]);
    sea.state.player_mut(US).stars_ready = 1;
    assert!(after_turn(sea, &["press-gang", "hulk"]).discard(US).contains(&"press-gang".into()));
}

#[test]
fn two_ships_sink_what_neither_can_alone() {
    let ours = [("brig", (1, 0)), ("brig", (1, 1))];
    assert_eq!(after_turn(Sea::moving(&ours, &[("brig", (2, 0))]), &[]).discard(THEM), ["brig"]);
}
