//! Setting up, the course of a turn, and the ends of the game.

use std::collections::BTreeSet;

use serde_json::json;

use super::sea::*;
use crate::engine::{Events, Rulebook, Seeded};
use crate::naval::action::Action;
use crate::naval::{Naval, REFEREE};
use crate::testing;

const ENSIGN: [&str; 2] = ["ensign-iron-wall", "ensign-wolf-pack"];

#[test]
fn a_game_opens_with_full_ports_five_cards_each_and_the_starters_first_star_and_draw() {
    let sea = Sea::dealt(forty_card_decks(2, json!({})), THEM);
    let view = json!(sea.view(Some(US)));
    assert_eq!(
        [&view["turn"], &view["phase"], &view["active_seat"]],
        [&json!(1), &json!("launch"), &json!(1)]
    );
    assert_eq!([&view["board"]["rows"], &view["board"]["columns"]], [5, 5]);
    let [waiting, starter] = [&view["players"][0], &view["players"][1]];
    assert_eq!([&waiting["port_hp"], &waiting["hand_size"], &waiting["deck_size"]], [100, 5, 35]);
    assert_eq!([&starter["port_hp"], &starter["hand_size"], &starter["deck_size"]], [100, 6, 34]);
    assert_eq!(waiting["stars"], json!({"face_up": 0, "ready": 0}));
    assert_eq!(starter["stars"], json!({"face_up": 1, "ready": 1}));
}

#[test]
fn the_starter_and_the_shuffle_are_random() {
    let setup = starters(&ENSIGN, json!({}));
    let games: Vec<_> =
        (0..40).map(|seed| Naval::start(&setup, &mut Seeded::new(seed), &mut Events::ignored())).collect();
    assert!((10..30).contains(&games.iter().filter(|game| game.first == US).count()));
    for seat in [US, THEM] {
        assert_eq!(games.iter().map(|game| &game.player(seat).deck).collect::<BTreeSet<_>>().len(), 40);
    }
}

#[test]
fn each_reset_reveals_one_more_star_up_to_five() {
    let mut sea = Sea::dealt(starters(&ENSIGN, json!({})), US);
    for expected in [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5] {
        let player = sea.state.player(sea.state.active());
        assert_eq!((player.stars_face_up, player.stars_ready), (expected, expected));
        sea.pass_turns(1);
    }
}

#[test]
fn reset_readies_only_the_active_players_stars() {
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(launch("hulk", (0, 0)));
    sea.pass_turns(1);
    assert_eq!(sea.state.player(US).stars_ready, 2);
    sea.pass_turns(1);
    assert_eq!(sea.state.player(US).stars_ready, 5);
}

#[test]
fn a_turn_draws_one_card_and_the_hand_has_no_limit() {
    let mut sea = Sea::launching(&[], &[]);
    sea.pass_turns(30);
    assert_eq!([sea.hand(US).len(), sea.hand(THEM).len()], [15, 15]);
}

#[test]
fn launch_comes_before_move() {
    let mut sea = Sea::launching(&[("brig", (1, 1))], &[]);
    sea.refuses(sail((1, 1), (2, 1)), "wrong_phase");
    sea.does(end_phase());
    sea.refuses_to_play(launch("skiff", (0, 0)), "wrong_phase");
    sea.does(sail((1, 1), (2, 1)));
}

#[test]
fn nothing_is_played_on_the_other_players_turn() {
    let mut sea = Sea::launching(&[("brig", (1, 1))], &[]);
    sea.give(THEM, "jab");
    let action = serde_json::from_value(play_on("jab", (1, 1))).unwrap();
    assert_eq!(Naval::check(&sea.setup, &sea.state, THEM, &action).unwrap_err().code, "not_your_turn");
}

#[test]
fn the_owner_of_a_port_at_zero_loses_at_once_and_hp_goes_no_lower() {
    let mut sea = Sea::moving(&[("giant", (4, 0)), ("giant", (4, 1))], &[]);
    sea.does(strike((4, 0)));
    assert_eq!((sea.hp(), sea.result()), ([100, 40], None));
    sea.does(strike((4, 1)));
    assert_eq!((sea.hp(), sea.result()), ([100, 0], Some((vec![US], "port_destroyed"))));
    let late = Naval::check(&sea.setup, &sea.state, US, &Action::EndPhase {});
    assert_eq!(late.unwrap_err().code, "game_over");
}

#[test]
fn two_ports_that_fall_together_make_a_draw() {
    let mut sea = Sea::launching(&[], &[]);
    (sea.state.players[0].port_hp, sea.state.players[1].port_hp) = (10, 4);
    sea.weather(&["flood"]);
    assert_eq!(sea.result(), Some((vec![], "port_destroyed")));
}

#[test]
fn forty_card_decks_give_thirty_five_turns_each_and_equal_ports_a_draw() {
    let mut sea = Sea::dealt(forty_card_decks(2, json!({})), US);
    sea.pass_turns(69);
    assert_eq!((sea.state.turn, sea.state.player(THEM).deck.len(), sea.result()), (70, 0, None));
    sea.pass_turns(1);
    assert_eq!(sea.result(), Some((vec![], "deck_out")));
}

#[test]
fn at_deck_out_the_higher_port_wins_even_if_its_owner_could_not_draw() {
    let mut sea = Sea::launching(&[], &[]);
    sea.state.players[0].port_hp = 99;
    sea.state.players[1].deck.clear();
    sea.pass_turns(1);
    assert_eq!(sea.result(), Some((vec![THEM], "deck_out")));
}

#[test]
fn an_effect_that_draws_from_an_empty_deck_does_not_end_the_game() {
    let mut sea = Sea::launching(&[], &[]);
    sea.state.players[0].deck.clear();
    sea.plays(play("windfall"));
    assert_eq!((sea.hand(US).len(), sea.result()), (0, None));
}

#[test]
fn a_shared_deck_feeds_both_seats_and_each_has_its_own_stars() {
    let mut sea = Sea::dealt(forty_card_decks(1, json!({"shared_deck": true})), US);
    sea.pass_turns(1);
    for player in sea.view(None).players {
        assert_eq!((player.hand_size, player.deck_size, player.stars.face_up), (6, 28, 1));
    }
    sea.pass_turns(28);
    assert_eq!(sea.result(), None);
    sea.pass_turns(1);
    assert_eq!(sea.result(), Some((vec![], "deck_out")));
}

#[test]
fn a_card_of_a_shared_deck_belongs_to_whoever_drew_it() {
    let mut sea = Sea::launching(&[("giant", (3, 0))], &[]);
    sea.setup.shared_deck = true;
    sea.pass_turns(1);
    assert_eq!(sea.state.player(US).deck.len(), 19);
    sea.does(launch("skiff", (3, 0)));
    assert_eq!((sea.discard(US).len(), sea.discard(THEM)), (0, vec!["skiff".to_owned()]));
}

#[test]
fn with_a_shared_deck_each_seat_has_the_support_deck_and_base_but_the_weather_comes_once() {
    let sea = Sea::dealt(starters(&["captain-home-fleet"], json!({"shared_deck": true})), US);
    let view = sea.view(None);
    assert!(view.players[1].base.is_some() && !view.players[1].support_deck.is_empty());
    assert_eq!(view.players[0].support_deck, view.players[1].support_deck);
    assert_eq!(view.environment.deck_size, 5);
}

#[test]
fn options_are_checked_while_the_seats_are_empty() {
    let terms = |format, options| {
        let terms = REFEREE.check_options(&testing::table("naval", Some(format), 2), &options);
        terms.map(|terms| terms.decks_needed).map_err(|error| error.pointer)
    };
    let fault = |name: &str| Err(format!("/options/{name}"));
    for (width, expected) in
        [(2, fault("width")), (3, Ok(2)), (9, Ok(2)), (10, fault("width")), (-1, fault("width"))]
    {
        assert_eq!(terms("ensign", json!({"width": width})), expected);
    }
    assert_eq!(terms("ensign", json!({"shared_deck": true})), Ok(1));
    assert_eq!(terms("ensign", json!({"depth": 7})), fault("depth"));
    let rules =
        |slugs: &[&str]| json!({"alternate_rules": slugs.iter().copied().map(id).collect::<Vec<_>>()});
    assert_eq!(terms("commander", rules(&["blood-moon"; 5])), Ok(2));
    assert_eq!(terms("commander", rules(&["blood-moon"; 6])), fault("alternate_rules"));
    assert_eq!(terms("ensign", rules(&["blood-moon"])), fault("alternate_rules"));
    assert_eq!(terms("captain", rules(&["blood-moon", "squall"])), fault("alternate_rules/1"));
    assert_eq!(terms("captain", rules(&["no-such-card"])), fault("alternate_rules/0"));
}

#[test]
fn an_ensign_deck_may_sit_at_a_captain_table() {
    let mut sea = Sea::dealt(starters(&["captain-home-fleet", "ensign-wolf-pack"], json!({})), US);
    assert_eq!((sea.state.decider, sea.view(None).environment.deck_size), (US, 5));
    sea.does(json!({"type": "place_base", "to": at((0, 0))}));
    assert_eq!(sea.state.turn, 1);
}
