//! Air, Land & Sea, by Jon Perry, under the rules of its Revised Edition.

mod action;
mod battle;
mod board;
mod cards;
mod check;
mod choices;
mod event;
mod redeal;
mod setup;
mod state;
mod strategy;
#[cfg(test)]
mod tests;
mod view;
mod war;

use std::ops::RangeInclusive;

use self::action::{Action, Move};
use self::battle::Resolver;
use self::cards::CardRules;
use self::event::Event;
use self::setup::{Options, Setup};
use self::state::State;
use self::view::View;
use crate::engine::{
    Chance, EffectTypes, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use crate::referee::{Adapter, Referee};
use quarterdeck_cards::catalogue::{CardFault, Face};
use quarterdeck_cards::deck::LegalDeck;

pub(super) const REFEREE: &dyn Referee = &Adapter::<AirLandSea>::NEW;

struct AirLandSea;

impl Rulebook for AirLandSea {
    const SYSTEM: &'static str = "air-land-sea";
    const SEATS: RangeInclusive<usize> = 2..=2;

    type Options = Options;
    type Setup = Setup;
    type State = State;
    type Action = Action;
    type Move = Move;
    type Template = ();
    type View = View;
    type Event = Event;

    fn effect_types(types: &mut EffectTypes) {
        types.add::<cards::Ability>();
    }

    fn card_text(face: &Face) -> Result<String, CardFault> {
        Ok(CardRules::read(face)?.ability.map(|ability| ability.text()).unwrap_or_default())
    }

    fn prepare(table: &TableSpec, options: &Options, _: &[LegalDeck]) -> Result<Setup, SetupError> {
        Setup::new(&table.pool, options.scoring)
    }

    fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
        war::start(setup, chance, events)
    }

    fn to_act(_: &Setup, state: &State) -> Seats {
        state.decider().map_or(Seats::NONE, Seats::only)
    }

    fn outcome(_: &Setup, state: &State) -> Option<Outcome> {
        state.victor.map(|victor| Outcome { winners: Seats::only(victor), reason: "points" })
    }

    fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
        choices::list(setup, state, seat, moves);
    }

    fn action(setup: &Setup, state: &State, _: Seat, chosen: &Move) -> Action {
        chosen.action(setup, &state.board)
    }

    fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Move, Refusal> {
        check::check(setup, state, seat, action)
    }

    fn apply(
        setup: &Setup,
        state: &mut State,
        seat: Seat,
        chosen: &Move,
        chance: &mut dyn Chance,
        events: &mut Events<Event>,
    ) {
        let battle_end = Resolver { setup, state, events }.make(seat, *chosen);
        if let Some(end) = battle_end {
            war::end_battle(setup, state, end, chance, events);
        }
    }

    fn view(setup: &Setup, state: &State, viewer: Option<Seat>) -> View {
        View::new(setup, state, viewer)
    }

    fn redeal(_: &Setup, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
        redeal::world(state, seat, chance)
    }

    fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
        event.sentence(setup, names)
    }
}
