//! A shared table for any system, at which the players apply the game's rules themselves. It shuffles, keeps
//! the secrets, and logs all that is done.
//!
//! Three things keep the secrets:
//!
//! - Each card lists who sees it, and views and events are built from that list alone.
//! - Clients name a card by a random handle. It gets a new one whenever the old would let anyone follow it, and
//!   has none while it lies unseen in a pile.
//! - When a card leaves a hand or a face-down pile, other players lose sight of the rest. They could otherwise
//!   tell which one had left.

mod action;
mod check;
mod choices;
mod event;
mod narration;
mod play;
mod redeal;
mod setup;
mod staleness;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod viewers;

use std::ops::RangeInclusive;

use quarterdeck_cards::catalogue::{CardFault, CardId, Face};
use quarterdeck_cards::deck::LegalDeck;

use self::action::Action;
use self::event::Event;
use self::setup::{Options, Setup};
use self::state::State;
use self::view::View;
use crate::bots::Strategy;
use crate::engine::{
    Chance, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use crate::referee::{Adapter, Referee};

pub(super) const REFEREE: &dyn Referee = &Adapter::<OpenTable>::NEW;

struct OpenTable;

impl Rulebook for OpenTable {
    const SYSTEM: &'static str = "open-table";
    const SEATS: RangeInclusive<usize> = 1..=6;

    type Options = Options;
    type Setup = Setup;
    type State = State;
    type Action = Action;
    /// An action names only what its seat sees, so it needs no other form.
    type Move = Action;
    type Template = ();
    type View = View;
    type Event = Event;

    fn card_text(face: &Face) -> Result<String, CardFault> {
        Ok(face.text.clone())
    }

    fn check_options(table: &TableSpec, options: &Options) -> Result<(), SetupError> {
        if (1..=table.seats).contains(&Self::decks_needed(table, options)) {
            return Ok(());
        }
        Err(SetupError::option("decks", format!("From 1 to {} seats bring a deck.", table.seats)))
    }

    fn decks_needed(table: &TableSpec, options: &Options) -> usize {
        options.decks.map_or(table.seats, usize::from)
    }

    fn prepare(table: &TableSpec, _: &Options, decks: &[LegalDeck]) -> Result<Setup, SetupError> {
        Setup::new(table, decks)
    }

    fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
        play::start(setup, chance, events)
    }

    /// Any seat may act at any time. The game waits for the one whose turn it is, and for answers to a proposal.
    fn to_act(_: &Setup, state: &State) -> Seats {
        if state.ending.is_some() {
            return Seats::NONE;
        }
        let asked = state.proposal.iter().flat_map(|proposal| proposal.waiting_for.iter());
        asked.chain([state.turn.seat]).collect()
    }

    fn outcome(_: &Setup, state: &State) -> Option<Outcome> {
        state.ending.map(|ending| ending.outcome())
    }

    fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Action>) {
        moves.extend(choices::sample(setup, state, seat));
    }

    fn action(_: &Setup, _: &State, _: Seat, chosen: &Action) -> Action {
        chosen.clone()
    }

    fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Action, Refusal> {
        check::check(setup, state, seat, action).map(|()| action.clone())
    }

    fn apply(
        setup: &Setup,
        state: &mut State,
        seat: Seat,
        chosen: &Action,
        chance: &mut dyn Chance,
        events: &mut Events<Event>,
    ) {
        play::apply(setup, state, seat, chosen, chance, events);
    }

    fn is_unaffected(setup: &Setup, state: &State, seat: Seat, action: &Action, missed: u32) -> bool {
        staleness::is_unaffected(setup, state, seat, action, missed)
    }

    fn forfeit(_: &Setup, state: &State, seats: Seats, events: &mut Events<Event>) -> Option<State> {
        Some(play::forfeit(state, seats, events))
    }

    fn forfeited(state: &State) -> Seats {
        state.seats_where(|player| player.has_left)
    }

    fn known_cards(setup: &Setup, state: &State, viewer: Option<Seat>) -> Option<Vec<CardId>> {
        let known = setup.cards.iter().zip(&state.known_to).filter(|(_, viewers)| viewers.includes(viewer));
        Some(known.map(|(card, _)| card.id.clone()).collect())
    }

    fn view(setup: &Setup, state: &State, viewer: Option<Seat>) -> View {
        View::new(setup, state, viewer)
    }

    fn redeal(_: &Setup, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
        redeal::world(state, seat, chance)
    }

    fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
        narration::sentence(setup, event, names)
    }
}

impl Strategy for OpenTable {
    const HAS_BOTS: bool = false;

    /// Without the game's rules, no position is better than another.
    fn evaluate(_: &Setup, _: &State, _: Seat) -> f32 {
        0.5
    }

    fn first_player(_: &Setup, _: &State) -> Seat {
        Seat(0)
    }
}
