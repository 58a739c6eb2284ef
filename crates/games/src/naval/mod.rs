//! Naval: two fleets on a grid, each out to destroy the other's port, at three tiers of rules.

mod action;
mod board;
mod card;
mod check;
mod choices;
mod effects;
mod event;
mod grid;
mod play;
mod reader;
mod redeal;
mod setup;
mod state;
mod strategy;
#[cfg(test)]
mod tests;
mod view;

use std::ops::RangeInclusive;

use action::{Action, Move};
use card::CardRules;
use event::Event;
use play::Resolver;
use reader::StateReader;
use setup::{Options, Setup};
use state::State;
use view::View;

use crate::engine::{
    Chance, EffectTypes, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use crate::referee::{Adapter, Referee};
use quarterdeck_cards::catalogue::{CardFault, Face};
use quarterdeck_cards::deck::LegalDeck;

pub(super) const REFEREE: &dyn Referee = &Adapter::<Naval>::NEW;

struct Naval;

impl Rulebook for Naval {
    const SYSTEM: &'static str = "naval";
    const SEATS: RangeInclusive<usize> = 2..=2;
    const FORMATS: &'static [&'static str] = &["ensign", "commander", "captain"];

    type Options = Options;
    type Setup = Setup;
    type State = State;
    type Action = Action;
    type Move = Move;
    type Template = ();
    type View = View;
    type Event = Event;

    fn effect_types(types: &mut EffectTypes) {
        types.add::<effects::Effect>();
    }

    fn card_text(face: &Face) -> Result<String, CardFault> {
        CardRules::read(face).map(|card| effects::card_text(&card))
    }

    fn check_options(table: &TableSpec, options: &Options) -> Result<(), SetupError> {
        options.check(table)
    }

    fn decks_needed(table: &TableSpec, options: &Options) -> usize {
        if options.shared_deck { 1 } else { table.seats }
    }

    fn prepare(table: &TableSpec, options: &Options, decks: &[LegalDeck]) -> Result<Setup, SetupError> {
        Setup::new(table, options, decks)
    }

    fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
        let mut state = State::default();
        Resolver::new(setup, &mut state, chance, events).deal();
        state
    }

    fn to_act(_: &Setup, state: &State) -> Seats {
        if state.is_over() { Seats::NONE } else { Seats::only(state.decider) }
    }

    fn outcome(_: &Setup, state: &State) -> Option<Outcome> {
        state.outcome()
    }

    fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
        if Self::to_act(setup, state).contains(seat) {
            choices::list(StateReader::new(setup, state), moves);
        }
    }

    fn action(setup: &Setup, _: &State, _: Seat, chosen: &Move) -> Action {
        chosen.action(setup)
    }

    fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Move, Refusal> {
        check::check(StateReader::new(setup, state), seat, action)
    }

    fn apply(
        setup: &Setup,
        state: &mut State,
        seat: Seat,
        chosen: &Move,
        chance: &mut dyn Chance,
        events: &mut Events<Event>,
    ) {
        Resolver::new(setup, state, chance, events).apply(seat, *chosen);
    }

    fn view(setup: &Setup, state: &State, viewer: Option<Seat>) -> View {
        View::new(StateReader::new(setup, state), viewer)
    }

    fn redeal(setup: &Setup, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
        redeal::redeal(setup, state, seat, chance)
    }

    fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
        event.narrate(setup, names)
    }
}
