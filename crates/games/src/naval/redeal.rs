//! Guesses at what a seat cannot see. The opponent's list is secret, so the guesses come from the
//! system's own cards and never from that list.

use super::card::Kind;
use super::grid::{Space, Spaces};
use super::setup::{CardIndex, Setup};
use super::state::{Pile, State};
use crate::engine::{Chance, Seat};

pub(super) fn redeal(setup: &Setup, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
    let mut world = state.clone();
    let enemy = seat.opponent();
    if setup.shared_deck && setup.deck_holder(enemy) == seat {
        deal_again(setup, &mut world, enemy, chance);
    } else {
        guess(setup, &mut world, enemy, chance);
    }
    if !setup.shared_deck {
        forget_order(&mut world.player_mut(seat).deck, chance);
    }
    world.player_mut(enemy).hand.sort_unstable();
    guess_environment(setup, &mut world, seat, chance);
    world
}

fn pick(cards: &[CardIndex], chance: &mut dyn Chance) -> CardIndex {
    cards[chance.index(cards.len())]
}

/// Sorting first makes the result the same whatever the true order was.
fn forget_order(cards: &mut [CardIndex], chance: &mut dyn Chance) {
    cards.sort_unstable();
    chance.shuffle(cards);
}

fn face_down(world: &State, owner: Seat) -> Spaces {
    world.board.held_by(owner).filter(|at| world.board[*at].face_down).collect()
}

/// Replaces `enemy`'s hidden cards, and the deck that it draws from.
fn guess(setup: &Setup, world: &mut State, enemy: Seat, chance: &mut dyn Chance) {
    let prior = &setup.prior;
    for at in face_down(world, enemy) {
        let rank = usize::from(setup[world.board[at].card].rank);
        world.board[at].card = pick(&prior.fortifications[rank - 1], chance);
    }
    let holder = setup.deck_holder(enemy);
    let in_hand = world.player(enemy).hand.len();
    let in_deck = world.player(holder).deck.len();
    let mut hidden: Pile = (0..in_hand + in_deck).map(|_| pick(&prior.main, chance)).collect();
    if !hidden.is_empty() && !flagship_is_seen(setup, world, enemy) {
        let place = chance.index(hidden.len());
        hidden[place] = pick(&prior.flagships, chance);
    }
    world.player_mut(enemy).hand.copy_from_slice(&hidden[..in_hand]);
    world.player_mut(holder).deck.copy_from_slice(&hidden[in_hand..]);
}

/// Whether the one flagship of the deck that `enemy` draws from can be seen by its opponent.
fn flagship_is_seen(setup: &Setup, world: &State, enemy: Seat) -> bool {
    let holds = |cards: &[CardIndex]| cards.iter().any(|card| setup[*card].kind == Kind::Flagship);
    let is_flagship = |at: Space| holds(&[world.board[at].card]);
    let shows = |seat| holds(&world.player(seat).discard) || world.board.held_by(seat).any(is_flagship);
    let seat = enemy.opponent();
    shows(enemy) || (setup.shared_deck && (shows(seat) || holds(&world.player(seat).hand)))
}

/// The seat that brought a shared deck knows which cards it has not seen, but not where they are.
fn deal_again(setup: &Setup, world: &mut State, enemy: Seat, chance: &mut dyn Chance) {
    let holder = enemy.opponent();
    let concealed = face_down(world, enemy);
    let mut unseen = world.player(holder).deck.clone();
    unseen.extend(world.player(enemy).hand.iter().copied());
    unseen.extend(concealed.map(|at| world.board[at].card));
    forget_order(&mut unseen, chance);
    for at in concealed {
        let rank = setup[world.board[at].card].rank;
        let fits = |card: &CardIndex| setup[*card].kind == Kind::Fortification && setup[*card].rank == rank;
        if let Some(place) = unseen.iter().position(fits) {
            world.board[at].card = unseen.remove(place);
        }
    }
    // Taking the first match biases the front of the pile, so it is shuffled again.
    chance.shuffle(&mut unseen);
    let (hand, deck) = unseen.split_at(world.player(enemy).hand.len());
    world.player_mut(enemy).hand.copy_from_slice(hand);
    world.player_mut(holder).deck.copy_from_slice(deck);
}

/// A seat knows the environment cards that it brought, and takes any such card played for its own.
fn guess_environment(setup: &Setup, world: &mut State, seat: Seat, chance: &mut dyn Chance) {
    let environment = &mut world.environment;
    if environment.deck.is_empty() {
        return;
    }
    let mut own = setup.fleets[seat.index()].environment.clone();
    for played in environment.in_play.iter().map(|played| &played.card).chain(&environment.discard) {
        if let Some(place) = own.iter().position(|card| card == played) {
            own.remove(place);
        }
    }
    for card in &mut environment.deck {
        *card = own.pop().unwrap_or_else(|| pick(&setup.prior.environments, chance));
    }
    chance.shuffle(&mut environment.deck);
}
