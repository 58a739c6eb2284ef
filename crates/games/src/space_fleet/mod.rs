//! The space fleet battle: two fleets of miniatures on a continuous table.

mod action;
mod check;
mod choices;
mod event;
mod geometry;
mod gunnery;
mod handles;
mod illegal_move;
mod movement;
mod narration;
mod placement;
mod profile;
mod redeal;
mod round;
mod setup;
mod shields;
mod ship_actions;
mod squadrons;
mod state;
mod strategy;
mod tactic;
mod template;
#[cfg(test)]
mod tests;
mod view;
mod volley;

use std::ops::RangeInclusive;

use self::action::Action;
use self::event::Event;
use self::handles::{Resolver, StateReader};
use self::profile::Profile;
use self::setup::{Options, Setup};
use self::state::State;
use self::tactic::Tactic;
use self::template::Template;
use self::view::View;
use crate::engine::{
    Chance, EffectTypes, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use crate::referee::{Adapter, Referee};
use quarterdeck_cards::catalogue::{CardFault, Face};
use quarterdeck_cards::deck::LegalDeck;

pub(super) const REFEREE: &dyn Referee = &Adapter::<SpaceFleet>::NEW;

struct SpaceFleet;

impl Rulebook for SpaceFleet {
    const SYSTEM: &'static str = "space-fleet";
    const REVISION: u32 = 2;
    const SEATS: RangeInclusive<usize> = 2..=2;
    const FORMATS: &'static [&'static str] = &["space-fleet"];
    const CONTINUOUS: bool = true;

    type Options = Options;
    type Setup = Setup;
    type State = State;
    type Action = Action;
    /// No action names anything hidden, so each means the same in every redealt world.
    type Move = Action;
    type Template = Template;
    type View = View;
    type Event = Event;

    fn effect_types(types: &mut EffectTypes) {
        types.add::<profile::Armament>();
        types.add::<tactic::Effect>();
    }

    fn card_text(face: &Face) -> Result<String, CardFault> {
        Ok(if face.kind == tactic::CARD_TYPE {
            Tactic::read(face)?.text()
        } else {
            Profile::read(face)?.text()
        })
    }

    fn check_options(_table: &TableSpec, options: &Options) -> Result<(), SetupError> {
        options.check()
    }

    fn prepare(_table: &TableSpec, options: &Options, decks: &[LegalDeck]) -> Result<Setup, SetupError> {
        let mut setup = Setup::new(*options);
        for (seat, deck) in Seat::all(2).zip(decks) {
            setup.enlist(seat, deck.entries().iter().map(|entry| (&*entry.card, entry.count)))?;
        }
        Ok(setup)
    }

    fn start(setup: &Setup, _chance: &mut dyn Chance, _events: &mut Events<Event>) -> State {
        State::new(setup)
    }

    fn to_act(setup: &Setup, state: &State) -> Seats {
        StateReader { setup, state }.to_act()
    }

    fn outcome(setup: &Setup, state: &State) -> Option<Outcome> {
        StateReader { setup, state }.outcome()
    }

    fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Action>) {
        StateReader { setup, state }.choices(seat, moves);
    }

    fn templates(setup: &Setup, state: &State, seat: Seat) -> Vec<Template> {
        StateReader { setup, state }.templates(seat)
    }

    fn action(_setup: &Setup, _state: &State, _seat: Seat, chosen: &Action) -> Action {
        chosen.clone()
    }

    fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Action, Refusal> {
        StateReader { setup, state }.check(seat, action)?;
        Ok(action.clone())
    }

    fn apply(
        setup: &Setup,
        state: &mut State,
        seat: Seat,
        chosen: &Action,
        chance: &mut dyn Chance,
        events: &mut Events<Event>,
    ) {
        Resolver { setup, state, chance, events }.apply(seat, chosen);
    }

    fn is_simultaneous(chosen: &Action) -> bool {
        matches!(chosen, Action::WriteOrder { .. })
    }

    fn view(setup: &Setup, state: &State, viewer: Option<Seat>) -> View {
        StateReader { setup, state }.view(viewer)
    }

    fn redeal(_setup: &Setup, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
        redeal::world(state, seat, chance)
    }

    fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
        narration::narrate(setup, event, names)
    }
}
