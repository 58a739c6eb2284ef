//! One whole game between bots.

use super::{Bot, PlayerKnowledge, Strategy};
use crate::engine::{Events, Outcome, Seat, Seeded};
use quarterdeck_cards::catalogue::CardId;

/// Far beyond any real game; it stops only a game that would never end.
const DECISION_LIMIT: u32 = 100_000;

/// How one bot game went.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Playout {
    /// `None` if the game was stopped at the limit of 100,000 decisions.
    pub(crate) outcome: Option<Outcome>,
    pub(crate) decisions: u32,
    pub(crate) first_player: Seat,
    /// Whether the seats won or lost together.
    pub(crate) cooperative: bool,
    /// By seat, the distinct cards of its own deck that it drew.
    pub(crate) drawn: Vec<Vec<CardId>>,
}

impl Playout {
    pub(crate) fn is_won_by(&self, seat: Seat) -> bool {
        self.outcome.is_some_and(|outcome| outcome.winners.contains(seat))
    }
}

pub(crate) fn playout<G: Strategy>(setup: &G::Setup, bots: &[Bot], seed: u64) -> Playout {
    // Bots draw from a stream of their own, so that a seed deals the same opening whoever plays.
    let dice = &mut Seeded::stream(seed, 0);
    let choice_rng = &mut Seeded::stream(seed, 1);
    let events = &mut Events::ignored();
    let mut state = G::start(setup, dice, events);
    let mut moves = Vec::new();
    let mut decisions = 0;
    while decisions < DECISION_LIMIT
        && let Some(seat) = G::to_act(setup, &state).first()
        && let Some(bot) = bots.get(seat.index())
        && let Some(chosen) =
            bot.decide(&PlayerKnowledge::<G>::new(setup, &state, seat), &mut moves, choice_rng)
    {
        G::apply(setup, &mut state, seat, &chosen, dice, events);
        decisions += 1;
        if G::EFFORT.paired {
            *choice_rng = Seeded::stream(seed, 1 + u64::from(decisions));
        }
    }
    Playout {
        outcome: G::outcome(setup, &state),
        decisions,
        first_player: G::first_player(setup, &state),
        cooperative: G::COOPERATIVE,
        drawn: Seat::all(bots.len()).map(|seat| G::drawn(setup, &state, seat)).collect(),
    }
}
