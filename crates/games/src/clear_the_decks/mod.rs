//! Clear the Decks!, the cooperative game by Chris Pinyan: one to four gun crews against a ship that
//! runs itself. `docs/games/clear-the-decks.md` gives the rules as they are played here.

mod action;
mod cannon;
mod cards;
mod chart;
mod check;
mod deal;
mod effects;
mod enemy;
mod event;
mod illegal_move;
mod moves;
mod options;
mod redeal;
mod setup;
mod state;
mod strategy;
#[cfg(test)]
mod tests;
mod turn;
mod view;

use std::ops::RangeInclusive;

use self::action::{Action, Move};
use self::check::MoveChecker;
use self::event::Event;
use self::options::Options;
use self::setup::Setup;
use self::state::{Ending, Phase, State};
use crate::engine::{
    Chance, EffectTypes, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use crate::referee::{Adapter, Referee};
use quarterdeck_cards::catalogue::{CardFault, Face};
use quarterdeck_cards::deck::LegalDeck;

pub(super) const REFEREE: &dyn Referee = &Adapter::<ClearTheDecks>::NEW;

struct ClearTheDecks;

/// Applies one move to a state.
struct Resolver<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    chance: &'a mut dyn Chance,
    events: &'a mut Events<Event>,
}

impl Rulebook for ClearTheDecks {
    const SYSTEM: &'static str = "clear-the-decks";
    const REVISION: u32 = 2;
    const SEATS: RangeInclusive<usize> = 1..=4;
    const COOPERATIVE: bool = true;

    type Options = Options;
    type Setup = Setup;
    type State = State;
    type Action = Action;
    type Move = Move;
    type Template = ();
    type View = view::View;
    type Event = Event;

    fn effect_types(types: &mut EffectTypes) {
        types.add::<effects::Power>();
        types.add::<effects::Ability>();
    }

    fn card_text(face: &Face) -> Result<String, CardFault> {
        Ok(cards::Rules::read(face)?.text())
    }

    fn check_options(table: &TableSpec, options: &Options) -> Result<(), SetupError> {
        options.check(table.seats)
    }

    fn prepare(table: &TableSpec, options: &Options, _decks: &[LegalDeck]) -> Result<Setup, SetupError> {
        Setup::new(table, options)
    }

    fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
        let mut state = State::default();
        Resolver { setup, state: &mut state, chance, events }.deal();
        state
    }

    fn to_act(_setup: &Setup, state: &State) -> Seats {
        match state.phase {
            Phase::Over(_) => Seats::NONE,
            Phase::Asking { seat, .. } => Seats::only(seat),
            Phase::Attack | Phase::Consequences | Phase::Discard => Seats::only(state.active),
        }
    }

    fn outcome(setup: &Setup, state: &State) -> Option<Outcome> {
        let Phase::Over(ending) = state.phase else { return None };
        let (winners, reason) = match ending {
            Ending::ShipSunk => (Seat::all(setup.seats).collect(), "ship_sunk"),
            Ending::CannonLost => (Seats::NONE, "cannon_lost"),
            Ending::TurnLimit => (Seats::NONE, "turn_limit"),
        };
        Some(Outcome { winners, reason })
    }

    fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
        MoveChecker { setup, state, seat }.choices(moves);
    }

    fn action(setup: &Setup, _state: &State, _seat: Seat, chosen: &Move) -> Action {
        chosen.written(setup)
    }

    fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Move, Refusal> {
        let chosen = action.read(setup)?;
        MoveChecker { setup, state, seat }.allows(chosen)?;
        Ok(chosen)
    }

    fn apply(
        setup: &Setup,
        state: &mut State,
        seat: Seat,
        chosen: &Move,
        chance: &mut dyn Chance,
        events: &mut Events<Event>,
    ) {
        Resolver { setup, state, chance, events }.make(seat, *chosen);
    }

    fn view(setup: &Setup, state: &State, viewer: Option<Seat>) -> view::View {
        view::View::new(setup, state, viewer)
    }

    fn redeal(setup: &Setup, state: &State, _seat: Seat, chance: &mut dyn Chance) -> State {
        redeal::redeal(setup, state, chance)
    }

    fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
        event.narrate(setup, names)
    }
}
