//! Keeps the true state from a bot.

use crate::engine::{Chance, Rulebook, Seat};

/// A game as one seat knows it. No other module can read `true_state`, and the conformance suite shows
/// that neither method below gives away a secret.
pub(super) struct PlayerKnowledge<'a, G: Rulebook> {
    pub(super) setup: &'a G::Setup,
    pub(super) seat: Seat,
    true_state: &'a G::State,
}

impl<'a, G: Rulebook> PlayerKnowledge<'a, G> {
    pub(super) fn new(setup: &'a G::Setup, true_state: &'a G::State, seat: Seat) -> Self {
        Self { setup, seat, true_state }
    }

    /// Replaces `moves` with what the seat may do, which is the same in every world.
    pub(super) fn choices(&self, moves: &mut Vec<G::Move>) {
        moves.clear();
        G::choices(self.setup, self.true_state, self.seat, moves);
    }

    /// A fresh guess at everything that the seat cannot see.
    pub(super) fn world(&self, chance: &mut dyn Chance) -> G::State {
        G::redeal(self.setup, self.true_state, self.seat, chance)
    }
}
