//! A random state that a seat cannot tell from the true one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::setup::CopyId;
use super::state::{Handle, Piece, StackCard, State, TableCard};
use crate::engine::{Chance, Seat};

/// The cards that `seat` does not see trade places, in what can be undone as well.
pub(super) fn world(state: &State, seat: Seat, chance: &mut dyn Chance) -> State {
    let mut world = state.clone();
    let mut hidden = Vec::new();
    let stacked = world.stacks.iter_mut().flat_map(|stack| &mut stack.cards);
    for card in stacked.filter(|card| !card.seen_by.includes(Some(seat))) {
        hidden.push(card.copy);
        card.handle = card.handle.map(|_| Handle::random(chance));
    }
    hidden.extend(world.table.values().filter_map(|card| match card.piece {
        Piece::Copy(copy) if !card.seen_by.includes(Some(seat)) => Some(copy),
        _ => None,
    }));
    let mut shuffled = hidden.clone();
    shuffled.sort();
    chance.shuffle(&mut shuffled);
    let trades: BTreeMap<_, _> = hidden.into_iter().zip(shuffled).collect();

    trade(&trades, world.stacks.iter_mut().map(|stack| &mut stack.cards), world.table.values_mut());
    for before in world.players.iter_mut().flat_map(|player| &mut player.undoable).map(Arc::make_mut) {
        trade(&trades, before.stacks.values_mut(), before.table.values_mut().flatten());
    }
    world
}

fn trade<'a>(
    trades: &BTreeMap<CopyId, CopyId>,
    stacks: impl Iterator<Item = &'a mut Vec<StackCard>>,
    table: impl Iterator<Item = &'a mut TableCard>,
) {
    let on_table = table.filter_map(|card| match &mut card.piece {
        Piece::Copy(copy) => Some(copy),
        _ => None,
    });
    for copy in stacks.flatten().map(|card| &mut card.copy).chain(on_table) {
        *copy = *trades.get(copy).unwrap_or(copy);
    }
}
