//! What a game tells the bots beyond its rules.

use crate::engine::{Chance, Rulebook, Seat, Seeded};
use quarterdeck_cards::catalogue::CardId;

/// What bots need to know of a game beyond its rules.
pub(crate) trait Strategy: Rulebook {
    /// False where the players apply the rules themselves, so that a bot could not tell a good move from a bad.
    const HAS_BOTS: bool = true;
    /// Change single fields with `Effort { work: 90_000, ..Effort::DEFAULT }`.
    const EFFORT: Effort = Effort::DEFAULT;

    /// How likely `seat` is to win an unfinished game from here, from 0 to 1. It has to be cheap.
    fn evaluate(setup: &Self::Setup, state: &Self::State, seat: Seat) -> f32;

    /// As [`Self::evaluate`], just after `seat` has made a move. A game can count here what the move
    /// prepares, such as the attack that follows a boost.
    fn evaluate_move(
        setup: &Self::Setup,
        _before: &Self::State,
        after: &Self::State,
        seat: Seat,
        _dice: &Seeded,
    ) -> f32 {
        Self::evaluate(setup, after, seat)
    }

    /// False if these moves compare alike in every world, so that one world is enough to rank them.
    fn needs_many_worlds(_world: &Self::State, _seat: Seat, _moves: &[Self::Move]) -> bool {
        true
    }

    /// Who took the first turn of a game that has been played.
    fn first_player(setup: &Self::Setup, state: &Self::State) -> Seat;

    /// The distinct cards of its own deck that `seat` has drawn so far.
    fn drawn(_setup: &Self::Setup, _state: &Self::State, _seat: Seat) -> Vec<CardId> {
        Vec::new()
    }

    /// The distinct cards that `seat` brought and that can make a difference to a game, in order of id.
    fn deck_cards(_setup: &Self::Setup, _seat: Seat) -> Vec<CardId> {
        Vec::new()
    }

    /// The same table, with `seat`'s copies of one of its [`Self::deck_cards`] replaced by cards that do
    /// nothing. `None` if the seat would have nothing to play with.
    fn with_blanks(_setup: &Self::Setup, _seat: Seat, _card: &CardId) -> Option<Self::Setup> {
        None
    }

    /// Any number that changes when a turn ends, by which [`Effort::horizon`] is counted. The default
    /// is the seat to act, which suits neither a solo game nor one with choices out of turn.
    fn turn(setup: &Self::Setup, state: &Self::State) -> u32 {
        Self::to_act(setup, state).first().map_or(0, |seat| seat.0.into())
    }

    /// A rule of thumb for rollouts: the index of the move to make, of two or more. It is worth having
    /// where it is much cheaper than evaluating them. `None` leaves it to [`Effort::rollout_sample`].
    fn rollout_move(
        _setup: &Self::Setup,
        _state: &Self::State,
        _seat: Seat,
        _moves: &[Self::Move],
        _chance: &mut dyn Chance,
    ) -> Option<usize> {
        None
    }
}

/// How the bots spend their effort on one game.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    /// The redealt worlds over which a move's one-ply value is averaged. Dice call for more.
    pub(crate) worlds: u32,
    /// The budget of one search, roughly in moves tried. Set it to cost at most about 100 ms.
    pub(crate) work: u32,
    /// How many of the moves with the best one-ply values the search compares.
    pub(crate) breadth: usize,
    /// A line is evaluated once this many turns have ended, the present one included. Stopping every
    /// line at the same point of a turn keeps their values comparable.
    pub(crate) horizon: u32,
    /// A line is also evaluated this many moves after it leaves the tree; 0 means no rollout.
    pub(crate) rollout_moves: u32,
    /// A rollout makes the best-looking of this many random moves: 1 is random play, `usize::MAX` greedy.
    pub(crate) rollout_sample: usize,
    /// The weight of trying less visited moves, in standard deviations of the values seen.
    pub(crate) exploration: f32,
    /// Whether a game goes the same way when a move that is never chosen is taken off the list. That costs a
    /// new generator for each decision, and narrows the intervals of card impact.
    pub(crate) paired: bool,
}

impl Effort {
    /// Plays out the rest of this turn and the next one greedily.
    pub(crate) const DEFAULT: Self = Self {
        worlds: 4,
        work: 60_000,
        breadth: 12,
        horizon: 2,
        rollout_moves: 40,
        rollout_sample: usize::MAX,
        exploration: 1.0,
        paired: false,
    };
}
