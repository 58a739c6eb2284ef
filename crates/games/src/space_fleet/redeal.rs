//! Guesses at the only secret: the order that the opponent has written.

use super::state::State;
use crate::engine::{Chance, Seat};

/// Sorting first makes the result the same whatever the true order was.
pub(super) fn world(state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
    let mut world = state.clone();
    if let Some(order) = &mut world.orders[seat.opponent()] {
        order.sort_unstable();
        chance.shuffle(order);
    }
    world
}
