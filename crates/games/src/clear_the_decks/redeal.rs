//! Guesses at the hidden cards. Every seat sees the same things, so one guess serves for all of them.

use super::effects::EnemyDeck;
use super::setup::{Card, Setup};
use super::state::{Layer, State};
use crate::engine::Chance;

pub(super) fn redeal(setup: &Setup, state: &State, chance: &mut dyn Chance) -> State {
    let mut world = state.clone();
    forget_order(&mut world.player_deck.cards, chance);

    // Hulls and Leaks belong to no deck, and everyone knows where they lie.
    let mut hidden: Vec<&mut Card> = (world.stacks.iter_mut().flat_map(|stack| &mut stack.layers))
        .filter_map(|layer| match layer {
            Layer::Down(card) if setup[*card].kind.deck().is_some() => Some(card),
            _ => None,
        })
        .collect();
    let mut dealt = Vec::with_capacity(hidden.len());
    for (name, deck) in EnemyDeck::ALL.into_iter().zip(&mut world.enemy_decks) {
        let size = deck.cards.len();
        deck.cards
            .extend(hidden.iter().map(|card| **card).filter(|card| setup[*card].kind.deck() == Some(name)));
        forget_order(&mut deck.cards, chance);
        dealt.extend(deck.cards.drain(size..));
    }
    chance.shuffle(&mut dealt);
    hidden.iter_mut().zip(dealt).for_each(|(place, card)| **place = card);
    world
}

/// Sorting first makes the result depend on the draws alone.
fn forget_order(cards: &mut [Card], chance: &mut dyn Chance) {
    cards.sort_unstable();
    chance.shuffle(cards);
}
