use super::state::{Pending, Step};
use super::*;
use crate::conformance::{Conformance, run};

/// The card that has left the deck and not yet reached the table, with who holds it.
fn drawn(state: &State) -> Option<(Seat, Card)> {
    match state.pending? {
        Pending { seat, step: Step::Reinforce { drawn, .. }, .. } => Some((seat, drawn)),
        _ => None,
    }
}

impl Conformance for AirLandSea {
    type Card = Card;

    fn cards(_: &Setup, state: &State) -> Vec<Card> {
        (state.hands.into_iter().flat_map(Cards::iter))
            .chain(state.board.cards.iter().map(|placed| placed.card))
            .chain(state.deck.iter().map(|lying| lying.card))
            .chain(drawn(state).map(|(_, card)| card))
            .collect()
    }

    fn secrets(_: &Setup, state: &State, seat: Seat) -> Vec<(&'static str, String)> {
        let opponent = seat.opponent();
        let face_down = state.board.cards.iter().filter(|placed| placed.seat == opponent && placed.face_down);
        let in_deck = state.deck.iter().filter(|lying| lying.lost_by != Some(seat));
        (state.hands[opponent].iter().map(|card| ("hand", card)))
            .chain(face_down.map(|placed| ("face-down card", placed.card)))
            .chain(in_deck.map(|lying| (lying.lost_by.map_or("deck", |_| "destroyed card"), lying.card)))
            .chain(
                drawn(state).filter(|(holder, _)| *holder == opponent).map(|(_, card)| ("drawn card", card)),
            )
            .filter(|(_, card)| !state.exposed.contains(*card))
            .map(|(name, card)| (name, format!("{card:?}")))
            .collect()
    }

    fn assert_invariants(_: &Setup, state: &State) {
        let is_showing =
            |card: &Card| state.board.cards.iter().any(|placed| placed.card == *card && !placed.face_down);
        assert!(state.queue.iter().all(is_showing), "only face-up cards wait to act");
        if state.pending.is_none() {
            let [first, second] =
                [state.first_player, state.first_player.opponent()].map(|seat| state.hands[seat].count());
            assert_eq!(second - first, u8::from(state.active != state.first_player), "a turn takes one card");
            assert!(state.queue.is_empty());
        }
    }
}

#[test]
fn a_standard_war_conforms() {
    run::<AirLandSea>(&setup(Scoring::Standard), 2, 0..40);
}

#[test]
fn extended_and_beginner_wars_conform() {
    run::<AirLandSea>(&setup(Scoring::Extended), 2, 40..44);
    run::<AirLandSea>(&setup(Scoring::Beginner), 2, 44..48);
}
