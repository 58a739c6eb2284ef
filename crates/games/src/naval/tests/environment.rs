//! The environment deck, priority, LASTING cards and Alternate Rules.

use std::collections::BTreeSet;

use serde_json::json;

use super::sea::*;
use crate::engine::{Events, Rulebook, Seeded};
use crate::naval::Naval;
use crate::naval::event::Event;
use crate::naval::state::Phase;

const COMMANDER: [&str; 2] = ["commander-boat-swarm", "commander-storm-front"];

#[test]
fn all_environment_cards_brought_are_shuffled_into_one_deck_and_one_opens_the_game() {
    let setup = starters(&COMMANDER, json!({}));
    let opening = |seed| {
        let environment = Naval::start(&setup, &mut Seeded::new(seed), &mut Events::ignored()).environment;
        assert_eq!((environment.deck.len(), environment.in_play.len()), (9, 1));
        environment.in_play[0].card
    };
    let brought: BTreeSet<_> = setup.fleets.iter().flat_map(|fleet| fleet.environment.clone()).collect();
    assert_eq!((0..200).map(opening).collect::<BTreeSet<_>>(), brought);
}

#[test]
fn the_top_card_is_played_before_the_rounds_first_reset() {
    let mut sea = Sea::launching(&[], &[]);
    sea.weather(&["mist", "gloom"]);
    let told: Vec<_> = sea.told.iter().map(|(_, event)| event).collect();
    assert!(matches!(told[..2], [Event::EnvironmentPlayed { .. }, Event::TurnBegan { .. }]), "{told:?}");
    assert_eq!(sea.conditions(), ["mist"]);
}

#[test]
fn a_card_affects_both_players_for_one_round_and_the_deck_is_never_reshuffled() {
    let mut sea = Sea::launching(&[("brig", (0, 0))], &[("brig", (4, 0))]);
    sea.weather(&["mist"]);
    for expected in [-3, -3, 0, 0, 0] {
        assert_eq!([sea.change((0, 0))[0], sea.change((4, 0))[0]], [expected; 2]);
        sea.pass_turns(1);
    }
    let environment = sea.view(None).environment;
    assert_eq!((environment.deck_size, environment.discard), (0, vec![id("mist")]));
}

#[test]
fn a_lasting_card_stays_for_the_game_or_its_printed_rounds() {
    let mut sea = Sea::launching(&[], &[]);
    sea.weather(&["gloom", "drizzle"]);
    sea.pass_turns(5);
    assert_eq!(sea.conditions(), ["gloom", "drizzle"]);
    sea.pass_turns(1);
    assert_eq!(sea.conditions(), ["gloom"]);
    sea.pass_turns(20);
    assert_eq!(sea.conditions(), ["gloom"]);
}

#[test]
fn modifiers_add_up_with_a_floor_of_zero() {
    let mut sea = Sea::launching(&[("brig", (0, 0)), ("skiff", (0, 1))], &[]);
    sea.weather(&["gloom", "mist"]);
    sea.pass_turns(2);
    assert_eq!([sea.unit((0, 0)).attack, sea.unit((0, 1)).attack], [Some(3), Some(0)]);
    sea.put(US, "beacon", (0, 4));
    assert_eq!([sea.unit((0, 0)).attack, sea.unit((0, 1)).attack], [Some(4), Some(0)]);
}

#[test]
fn a_current_carries_both_sides_along_the_neutral_row_until_they_run_out_of_room() {
    let mut sea = Sea::launching(&[("skiff", (2, 1)), ("brig", (1, 0))], &[("hulk", (2, 2))]);
    sea.weather(&["eastward"]);
    assert_eq!([(2, 2), (2, 3), (1, 0)].map(|at| sea.on(at)), ["skiff", "hulk", "brig"]);
    sea.pass_turns(3);
    assert_eq!([(2, 3), (2, 4)].map(|at| sea.on(at)), ["skiff", "hulk"]);
}

#[test]
fn of_two_currents_the_newest_wins() {
    let mut sea = Sea::launching(&[], &[]);
    sea.weather(&["eastward", "westward"]);
    sea.pass_turns(2);
    sea.put(US, "skiff", (2, 2));
    sea.pass_turns(1);
    assert_eq!((sea.on((2, 1)), json!(sea.view(None).board.current)), ("skiff".into(), json!("west")));
}

#[test]
fn nothing_enters_or_crosses_a_blocked_space() {
    let mut sea = Sea::launching(&[("crab", (1, 1)), ("admiral", (1, 2))], &[("skiff", (2, 4))]);
    sea.support(&["gig"]);
    sea.weather(&["shoal"]);
    sea.refuses(choose((1, 0)), "invalid_target");
    sea.refuses(choose((2, 4)), "invalid_target");
    sea.does(choose((2, 2)));
    assert_eq!(json!(sea.view(None).board.blocked), json!([at((2, 2))]));
    sea.refuses_to_play(deploy("sortie", "gig", (2, 2)), "space_blocked");
    sea.does(end_phase());
    sea.refuses(sail((1, 1), (2, 2)), "space_blocked");
    sea.refuses(sail((1, 1), (3, 3)), "out_of_reach");
}

#[test]
fn priority_alternates_each_round_and_makes_the_choices_while_turn_order_stays() {
    let mut sea = Sea::launching(&[("hulk", (1, 1))], &[]);
    sea.weather(&["bolt", "bolt", "bolt"]);
    for priority in [THEM, US, THEM] {
        let choice = sea.view(None).choice.unwrap();
        assert_eq!((choice.seat, choice.card, sea.state.decider), (priority, id("bolt"), priority));
        sea.refuses(end_phase(), "wrong_phase");
        let before = sea.hand(THEM).len();
        sea.does(choose((1, 1)));
        assert_eq!(sea.hand(THEM).len() - before, usize::from(priority == THEM));
        assert_eq!((sea.state.decider, sea.state.phase, sea.unit((1, 1)).damage), (US, Phase::Launch, 5));
        sea.pass_turns(2);
    }
    sea.refuses(choose((1, 1)), "wrong_phase");
}

#[test]
fn a_card_with_nothing_to_choose_does_nothing() {
    let mut sea = Sea::launching(&[], &[]);
    sea.weather(&["bolt"]);
    assert_eq!((sea.state.phase, sea.hand(THEM).len()), (Phase::Launch, 1));
}

#[test]
fn a_card_whose_aura_sinks_its_only_target_asks_no_choice() {
    let mut sea = Sea::launching(&[("gig", (1, 1))], &[]);
    sea.piece((1, 1)).damage = 7;
    sea.weather(&["rot"]);
    assert_eq!((sea.state.phase, sea.on((1, 1))), (Phase::Launch, String::new()));
}

#[test]
fn alternate_rules_start_in_play_in_place_of_the_environment_deck() {
    let rules =
        json!({"alternate_rules": ["naval.uncharted-reef", "naval.blood-moon", "naval.uncharted-reef"]});
    let mut sea = Sea::dealt(starters(&COMMANDER, rules), THEM);
    for column in [0, 1] {
        assert_eq!(sea.state.decider, THEM);
        sea.does(choose((2, column)));
    }
    sea.pass_turns(6);
    assert_eq!(sea.conditions(), ["uncharted-reef", "blood-moon", "uncharted-reef"]);
    assert_eq!((sea.view(None).environment.deck_size, sea.view(None).board.blocked.len()), (0, 2));
}
