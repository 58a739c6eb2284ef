//! A tiny trick-taking game for testing the suite and the bots, with faults that can be switched on.
//!
//! Ten numbered cards, four to each seat and two unseen. Seat 0 always leads, and the higher card takes
//! the trick. Opposed, more tricks win; together, the seats must take two each.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU8, Ordering};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Conformance;
use crate::bots::{Effort, Strategy};
use crate::engine::{
    Chance, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError, TableSpec,
};
use quarterdeck_cards::catalogue::{CardFault, CardId, Face};
use quarterdeck_cards::deck::LegalDeck;

pub(crate) struct Tricks<const TOGETHER: bool>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) enum Fault {
    #[default]
    None,
    NeverEnds,
    LosesACard,
    OffersTooMuch,
    AcceptsTooMuch,
    Overflows,
    ForgetsAField,
    HasItsOwnDice,
    LeaksInView,
    LeaksInRefusal,
    LeaksInOrder,
    RedealsNothing,
    RedealsInPart,
    SaysNothing,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) hands: [Vec<u8>; 2],
    pub(crate) unseen: Vec<u8>,
    pub(crate) played: Vec<u8>,
    pub(crate) tricks: [u8; 2],
    #[serde(skip)]
    pub(crate) unsaved: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Action {
    Play { card: u8 },
}

#[derive(Serialize, ToSchema)]
pub(crate) struct View {
    hand: Option<Vec<u8>>,
    played: Vec<u8>,
    unseen: Option<u8>,
}

impl<const TOGETHER: bool> Rulebook for Tricks<TOGETHER> {
    const SYSTEM: &'static str = "tricks";
    const SEATS: RangeInclusive<usize> = 2..=2;
    const COOPERATIVE: bool = TOGETHER;

    type Options = Fault;
    type Setup = Fault;
    type State = State;
    type Action = Action;
    type Move = u8;
    type Template = ();
    type View = View;
    type Event = Action;

    fn card_text(_: &Face) -> Result<String, CardFault> {
        Ok(String::new())
    }

    fn prepare(_: &TableSpec, fault: &Fault, _: &[LegalDeck]) -> Result<Fault, SetupError> {
        Ok(*fault)
    }

    fn start(_: &Fault, chance: &mut dyn Chance, _: &mut Events<Action>) -> State {
        let mut unseen: Vec<u8> = (0..10).collect();
        chance.shuffle(&mut unseen);
        let hands = [unseen.split_off(6), unseen.split_off(2)];
        State { hands, unseen, ..State::default() }
    }

    fn to_act(_: &Fault, state: &State) -> Seats {
        let seat = Seat(state.played.len() as u8 % 2);
        if state.hands[seat].is_empty() { Seats::NONE } else { Seats::only(seat) }
    }

    fn outcome(_: &Fault, state: &State) -> Option<Outcome> {
        let winners = Seat::all(2)
            .filter(|&seat| if TOGETHER { state.tricks[seat] == 2 } else { state.tricks[seat] > 2 });
        state.hands[1].is_empty().then(|| Outcome { winners: winners.collect(), reason: "played_out" })
    }

    fn choices(fault: &Fault, state: &State, seat: Seat, moves: &mut Vec<u8>) {
        if Self::to_act(fault, state).contains(seat) || *fault == Fault::OffersTooMuch {
            moves.extend(&state.hands[seat]);
        }
        if *fault == Fault::LeaksInOrder && state.unseen[0] < 5 {
            moves.reverse();
        }
    }

    fn action(_: &Fault, _: &State, _: Seat, &card: &u8) -> Action {
        Action::Play { card }
    }

    fn check(
        fault: &Fault,
        state: &State,
        seat: Seat,
        &Action::Play { card }: &Action,
    ) -> Result<u8, Refusal> {
        if *fault == Fault::Overflows {
            std::hint::black_box(card + 1);
        }
        if !Self::to_act(fault, state).contains(seat) && *fault != Fault::AcceptsTooMuch {
            Err(Refusal::not_your_turn())
        } else if *fault == Fault::LeaksInRefusal && state.unseen.contains(&card) {
            Err(Refusal::new("not_dealt", "Nobody holds that card."))
        } else if !state.hands[seat].contains(&card) {
            Err(Refusal::new("not_in_hand", "You do not hold that card."))
        } else {
            Ok(card)
        }
    }

    fn apply(
        fault: &Fault,
        state: &mut State,
        seat: Seat,
        &card: &u8,
        _: &mut dyn Chance,
        events: &mut Events<Action>,
    ) {
        static ROLLS: AtomicU8 = AtomicU8::new(0);
        match fault {
            Fault::NeverEnds => return,
            Fault::LosesACard => _ = state.unseen.pop(),
            Fault::ForgetsAField => state.unsaved = true,
            Fault::HasItsOwnDice => state.tricks[0] = ROLLS.fetch_add(1, Ordering::Relaxed),
            _ => {}
        }
        events.public(|| Action::Play { card });
        state.hands[seat].retain(|held| *held != card);
        if let (Seat(1), Some(&led)) = (seat, state.played.last()) {
            state.tricks[usize::from(card > led)] += 1;
        }
        state.played.push(card);
    }

    fn view(fault: &Fault, state: &State, viewer: Option<Seat>) -> View {
        let unseen = (*fault == Fault::LeaksInView && viewer.is_none()).then(|| state.unseen[0]);
        View { hand: viewer.map(|seat| state.hands[seat].clone()), played: state.played.clone(), unseen }
    }

    fn redeal(fault: &Fault, state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
        let mut world = state.clone();
        if *fault != Fault::RedealsNothing {
            let kept = usize::from(*fault == Fault::RedealsInPart);
            world.unseen.append(&mut world.hands[seat.opponent()]);
            world.unseen[kept..].sort();
            chance.shuffle(&mut world.unseen[kept..]);
            world.hands[seat.opponent()] = world.unseen.split_off(state.unseen.len());
        }
        world
    }

    fn narrate(fault: &Fault, Action::Play { card }: &Action, _: &SeatNames) -> String {
        if *fault == Fault::SaysNothing { String::new() } else { format!("The {card} is played.") }
    }
}

impl<const TOGETHER: bool> Strategy for Tricks<TOGETHER> {
    const EFFORT: Effort = Effort { work: 1_500, horizon: 8, rollout_sample: 1, ..Effort::DEFAULT };

    fn evaluate(_: &Fault, state: &State, seat: Seat) -> f32 {
        let lead = f32::from(state.tricks[seat]) - f32::from(state.tricks[seat.opponent()]);
        0.5 + if TOGETHER { -lead.abs() } else { lead } / 8.0
    }

    fn first_player(_: &Fault, _: &State) -> Seat {
        Seat(0)
    }

    fn drawn(_: &Fault, state: &State, seat: Seat) -> Vec<CardId> {
        let cards = state.played.iter().skip(seat.index()).step_by(2);
        cards.map(|card| CardId::new("tricks", &card.to_string())).collect()
    }
}

impl<const TOGETHER: bool> Conformance for Tricks<TOGETHER> {
    type Card = u8;

    fn cards(_: &Fault, state: &State) -> Vec<u8> {
        [&state.hands[0][..], &state.hands[1], &state.unseen, &state.played].concat()
    }

    fn secrets(_: &Fault, state: &State, _: Seat) -> Vec<(&'static str, String)> {
        state.unseen.iter().map(|card| ("unseen", card.to_string())).collect()
    }
}
