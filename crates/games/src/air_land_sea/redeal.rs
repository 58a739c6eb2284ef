//! Guessing at the cards that a seat has not seen.

use arrayvec::ArrayVec;

use super::cards::{CARDS, Card, Cards};
use super::state::{Pending, State, Step};
use crate::engine::{Chance, Seat};

/// Shuffles the cards that `seat` cannot place among the places where they might be.
pub(super) fn world(state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
    let mut world = state.clone();
    let opponent = seat.opponent();
    let mut hand: ArrayVec<Card, CARDS> = state.hands[opponent].iter().collect();
    let drawn = match &mut world.pending {
        Some(Pending { seat: chooser, step: Step::Reinforce { drawn, .. }, .. }) if *chooser == opponent => {
            Some(drawn)
        }
        _ => None,
    };
    let on_table = world.board.cards.iter_mut().filter(|placed| placed.seat == opponent && placed.face_down);
    let in_deck = world.deck.iter_mut().filter(|lying| lying.lost_by != Some(seat));
    let mut places: ArrayVec<&mut Card, CARDS> = (hand.iter_mut().chain(drawn))
        .chain(on_table.map(|placed| &mut placed.card))
        .chain(in_deck.map(|lying| &mut lying.card))
        .filter(|card| !state.exposed.contains(**card))
        .collect();

    // Collecting them into a set discards their true order.
    let mut unseen: ArrayVec<Card, CARDS> =
        places.iter().map(|card| **card).collect::<Cards>().iter().collect();
    chance.shuffle(&mut unseen);
    places.drain(..).zip(unseen).for_each(|(place, card)| *place = card);
    drop(places);
    world.hands[opponent] = hand.into_iter().collect();
    world
}
