//! Bots, written once against the rulebook trait. They decide on redealt worlds, never the true state.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::catalogue::CardId;
use crate::engine::{Chance, Events, Outcome, Rulebook, Seat, Seeded};

/// What bots need to know of a game beyond its rules.
pub(crate) trait Strategy: Rulebook {
    /// How likely `seat` is to win an unfinished game from here, from 0 to 1. It has to be cheap.
    fn appraise(setup: &Self::Setup, state: &Self::State, seat: Seat) -> f32;

    /// Who took, or is to take, the first turn; asked right after `start`, and again at the end.
    fn first_player(setup: &Self::Setup, state: &Self::State) -> Seat;

    /// The distinct cards of its own deck that `seat` has drawn so far.
    fn drawn(_setup: &Self::Setup, _state: &Self::State, _seat: Seat) -> Vec<CardId> {
        Vec::new()
    }
}

/// A computer player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bot {
    /// Picks any legal move.
    Random,
    /// Picks the move that looks best at once.
    Greedy,
    /// Searches a tree of moves over many guesses at what is hidden.
    Search,
}

impl Bot {
    pub(crate) fn choose<G: Strategy>(
        self,
        setup: &G::Setup,
        state: &G::State,
        seat: Seat,
        chance: &mut dyn Chance,
    ) -> Option<G::Move> {
        let mut moves = Vec::new();
        G::choices(setup, state, seat, &mut moves);
        (!moves.is_empty()).then(|| moves.swap_remove(chance.index(moves.len())))
    }
}

/// How one bot game went.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Playout {
    pub outcome: Option<Outcome>,
    pub decisions: u32,
}

pub(crate) fn playout<G: Strategy>(setup: &G::Setup, bots: &[Bot], seed: u64) -> Playout {
    let (chance, events) = (&mut Seeded::new(seed), &mut Events::ignored());
    let mut state = G::start(setup, chance, events);
    let mut decisions = 0;
    while let Some(seat) = G::to_act(setup, &state).first()
        && let Some(chosen) = bots[seat].choose::<G>(setup, &state, seat, chance)
    {
        G::apply(setup, &mut state, seat, &chosen, chance, events);
        decisions += 1;
    }
    Playout { outcome: G::outcome(setup, &state), decisions }
}
