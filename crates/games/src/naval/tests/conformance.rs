//! The suite that every game passes, at each kind of table.

use serde_json::{Value as Json, json};

use super::sea::starters;
use crate::conformance::{self, Conformance};
use crate::engine::Seat;
use crate::naval::setup::Setup;
use crate::naval::state::{PORT_HP, STARS, State};
use crate::naval::{Naval, StateReader};

impl Conformance for Naval {
    /// Only the deck that a card belongs to, since a redealt world holds other cards than the true one.
    type Card = Option<Seat>;

    fn cards(setup: &Setup, state: &State) -> Vec<Option<Seat>> {
        let mut cards = Vec::new();
        for seat in Seat::all(2) {
            let player = state.player(seat);
            let board = &state.board;
            let in_play = board.held_by(seat).filter(|at| setup[board[*at].card].kind.is_drawn()).count();
            let count = in_play + player.hand.len() + player.deck.len() + player.discard.len();
            cards.extend(vec![Some(setup.deck_holder(seat)); count]);
        }
        let environment = &state.environment;
        if setup.alternate_rules.is_empty() {
            cards.extend(vec![
                None;
                environment.deck.len() + environment.in_play.len() + environment.discard.len()
            ]);
        }
        cards
    }

    fn secrets(_: &Setup, state: &State, seat: Seat) -> Vec<(&'static str, String)> {
        let enemy = state.player(seat.opponent());
        let board = &state.board;
        let face_down = board.held_by(seat.opponent()).filter(|at| board[*at].face_down);
        let piles = [
            ("own deck", state.player(seat).deck.to_vec()),
            ("enemy deck", enemy.deck.to_vec()),
            ("enemy hand", enemy.hand.to_vec()),
            ("fortification", face_down.map(|at| board[at].card).collect()),
            ("environment deck", state.environment.deck.to_vec()),
        ];
        piles.iter().flat_map(|(name, cards)| cards.iter().map(|card| (*name, format!("{card:?}")))).collect()
    }

    fn assert_invariants(setup: &Setup, state: &State) {
        for player in &state.players {
            assert!(player.hand.is_sorted() && player.port_hp <= PORT_HP);
            assert!(player.stars_ready <= player.stars_face_up && player.stars_face_up <= STARS);
        }
        let reader = StateReader::new(setup, state);
        for at in state.board.occupied().filter(|_| !state.is_over()) {
            let damage = state.board[at].damage;
            assert!(damage == 0 || damage < reader.numbers(at).defense, "a wreck is still afloat");
        }
    }
}

fn conforms(decks: &[&str], options: Json) {
    conformance::run::<Naval>(&starters(decks, options), 2, 0..2);
}

#[test]
fn ensign_conforms() {
    conforms(&["ensign-iron-wall", "ensign-wolf-pack"], json!({}));
}

#[test]
fn commander_conforms_on_the_narrowest_board() {
    conforms(&["commander-boat-swarm", "commander-storm-front"], json!({"width": 3}));
}

#[test]
fn captain_conforms() {
    conforms(&["captain-home-fleet", "captain-free-corsairs"], json!({}));
}

#[test]
fn a_shared_deck_conforms_with_alternate_rules_on_the_widest_board() {
    let rules = ["naval.uncharted-reef", "naval.gulf-current", "naval.pack-ice"];
    conforms(&["captain-home-fleet"], json!({"width": 9, "shared_deck": true, "alternate_rules": rules}));
}
