//! What each seat may know.

use serde_json::{Value as Json, json};

use super::sea::*;
use crate::engine::{Rulebook, Seat, SeatNames, Seeded};
use crate::naval::Naval;
use crate::naval::card::Kind;
use crate::naval::setup::Setup;
use crate::naval::state::State;
use crate::testing;

/// All that a viewer was told of the last move, events and sentences alike.
fn heard(sea: &Sea, viewer: Option<Seat>) -> String {
    let events = sea.told.iter().filter(|(audience, _)| audience.includes(viewer));
    let lines = events
        .map(|(_, event)| format!("{} {}", json!(event), event.narrate(&sea.setup, &SeatNames::default())));
    lines.collect::<String>().to_lowercase()
}

#[track_caller]
fn assert_only_we_heard(sea: &Sea, card: &str) {
    assert!(heard(sea, Some(US)).contains(card));
    for viewer in [Some(THEM), None] {
        assert!(
            !heard(sea, viewer).is_empty() && !heard(sea, viewer).contains(card),
            "{}",
            heard(sea, viewer)
        );
    }
}

fn redealt(sea: &Sea, seat: Seat, seed: u64) -> State {
    Naval::redeal(&sea.setup, &sea.state, seat, &mut Seeded::new(seed))
}

#[test]
fn a_hand_is_shown_to_its_owner_only_and_discards_to_everyone() {
    let mut sea = Sea::launching(&[], &[]);
    sea.give(US, "brig");
    sea.plays(play("hail"));
    for (viewer, hand) in [(Some(US), Some(&json!(["naval.brig"]))), (Some(THEM), None), (None, None)] {
        let player = json!(sea.view(viewer).players[0]);
        assert_eq!((player.get("hand"), &player["hand_size"]), (hand, &json!(1)));
        assert_eq!(player["discard"], json!(["naval.hail"]));
    }
}

#[test]
fn a_face_down_fortification_shows_its_rank_and_nothing_else() {
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(with(launch("beacon", (0, 0)), "face_down", true));
    for viewer in [Some(THEM), None] {
        let unit = json!(sea.view(viewer).board.units[0]);
        assert_eq!(["card", "attack", "defense", "energy"].map(|field| &unit[field]), [&Json::Null; 4]);
        assert_eq!((&unit["rank"], &unit["abilities"]), (&json!(2), &json!([])));
    }
}

#[test]
fn the_log_names_a_concealed_card_only_to_its_owner() {
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(with(launch("wall", (0, 0)), "face_down", true));
    assert_only_we_heard(&sea, "wall");
    sea.plays(play_on("lull", (0, 0)));
    assert_only_we_heard(&sea, "wall");
    sea.plays(play_on("homing", (0, 0)));
    assert_only_we_heard(&sea, "wall");
    sea.pass_turns(2);
    assert_only_we_heard(&sea, "skiff");
}

#[test]
fn a_refusal_does_not_tell_whether_the_game_knows_a_card() {
    let mut sea = Sea::launching(&[], &[]);
    sea.give(THEM, "giant");
    sea.give(US, "sortie");
    let refusal = |action| {
        Naval::check(&sea.setup, &sea.state, US, &serde_json::from_value(action).unwrap()).unwrap_err()
    };
    assert_eq!(refusal(launch("giant", (0, 0))), refusal(launch("unheard-of", (0, 0))));
    assert_eq!(refusal(play("giant")), refusal(play("unheard-of")));
    assert_eq!(refusal(deploy("sortie", "giant", (0, 0))), refusal(deploy("sortie", "unheard-of", (0, 0))));
}

#[test]
fn a_redeal_is_the_same_whatever_the_opponent_brought_and_however_the_decks_lie() {
    let rivals = [("captain-free-corsairs", "sea-wall", 0), ("captain-home-fleet", "lighthouse", 5)];
    let worlds = rivals.map(|(theirs, fortification, cut)| {
        let mut sea = Sea::dealt(starters(&["captain-home-fleet", theirs], json!({})), US);
        sea.put(THEM, fortification, (4, 0));
        sea.piece((4, 0)).face_down = true;
        sea.state.players[0].deck.rotate_left(cut);
        sea.state.environment.deck.rotate_left(cut);
        redealt(&sea, US, 7)
    });
    assert_eq!(worlds[0], worlds[1]);
}

#[test]
fn a_redeal_guesses_one_flagship_and_only_the_systems_own_cards_of_the_tier() {
    let mut table = testing::table("naval", Some("ensign"), 2);
    // Out of the pool, the sloop is known only from a deck, as a fan card is.
    table.pool.retain(|card| card.id != id("harbor-sloop"));
    let decks = ["ensign-iron-wall", "ensign-wolf-pack"].map(|deck| testing::starter("naval", deck));
    let sea = Sea::dealt(Setup::new(&table, &Default::default(), &decks).unwrap(), US);
    for seed in 0..50 {
        let world = redealt(&sea, US, seed);
        let guessed: Vec<_> =
            world.player(THEM).hand.iter().chain(&world.player(THEM).deck).copied().collect();
        let count = |kind| guessed.iter().filter(|card| sea.setup[**card].kind == kind).count();
        assert_eq!((count(Kind::Flagship), count(Kind::Deploy)), (1, 0));
        assert!(!guessed.contains(&sea.index("harbor-sloop")));
    }
}

#[test]
fn a_redeal_keeps_the_cards_that_the_seat_brought() {
    let sea = Sea::dealt(starters(&["captain-home-fleet", "captain-free-corsairs"], json!({})), US);
    let world = redealt(&sea, US, 3);
    let [mut guessed, mut truth] = [&world, &sea.state].map(|state| state.player(US).deck.clone());
    guessed.sort();
    truth.sort();
    assert_eq!(guessed, truth);
    assert!(sea.setup.fleets[0].environment.iter().all(|card| world.environment.deck.contains(card)));
}

#[test]
fn only_the_seat_that_brought_a_shared_deck_knows_its_list() {
    let sea = Sea::dealt(starters(&["ensign-iron-wall"], json!({"shared_deck": true})), US);
    let list = |world: State| {
        let mut cards = [&world.players[0].hand[..], &world.players[0].deck, &world.players[1].hand].concat();
        cards.sort();
        cards
    };
    assert_eq!(list(redealt(&sea, US, 1)), sea.setup.fleets[0].main);
    assert_ne!(list(redealt(&sea, THEM, 1)), sea.setup.fleets[0].main);
}
