//! Players act at the same time, so a move is stale only if something that it touches has changed.

use super::action::Action;
use super::setup::{PlaceId, Setup};
use super::state::{Handle, State};
use crate::engine::Seat;

pub(super) fn is_unaffected(setup: &Setup, state: &State, seat: Seat, action: &Action, missed: u32) -> bool {
    let Some(seen_at) = state.moves.checked_sub(missed) else { return false };
    let own = &setup[seat];
    // A place that does not exist is left for `check` to refuse.
    let stack = |place: &PlaceId| {
        state.stacks.get(usize::from(place.0)).is_none_or(|stack| stack.changed_at <= seen_at)
    };
    // A card that lands in a pile or a hand gets a new handle, so one that is still found there has not moved.
    let card = |handle: &Handle| {
        let found = state.find(setup, *handle, seat);
        found.is_some_and(|found| found.on_table.is_none_or(|card| card.changed_at <= seen_at))
    };
    let is_on_table = |handle: &Handle| state.table.contains_key(handle);
    // The top and the bottom mean the same whatever lies between.
    let landing = |to, position: &Option<i16>| matches!(position, None | Some(0 | -1)) || stack(to);
    match action {
        Action::Draw { from, .. } => stack(&from.unwrap_or(own.draw_pile)),
        Action::Mulligan { .. } => stack(&own.draw_pile) && stack(&own.hand),
        Action::Shuffle { place }
        | Action::Look { pile: place, .. }
        | Action::Search { pile: place }
        | Action::RevealFrom { from: place, .. } => stack(place),
        Action::Move { cards, to, position, .. } => cards.iter().all(card) && landing(to, position),
        Action::MoveFrom { from, to, position, .. } => stack(from) && landing(to, position),
        Action::Attach { cards, to } => cards.iter().all(card) && to.iter().all(is_on_table),
        Action::HandOver { cards, .. }
        | Action::Flip { cards, .. }
        | Action::TurnOver { cards, .. }
        | Action::Rotate { cards, .. }
        | Action::Peek { cards }
        | Action::Reveal { cards, .. } => cards.iter().all(card),
        Action::ChangeCardCounter { cards, .. } => cards.iter().all(is_on_table),
        Action::PassTurn { .. } | Action::SetPhase { .. } => state.turn.changed_at <= seen_at,
        Action::Undo {} => state[seat].acted_at <= seen_at,
        Action::Accept {} | Action::Decline {} => {
            state.proposal.is_some_and(|proposal| proposal.made_at <= seen_at)
        }
        Action::StopLooking { .. }
        | Action::ChangeSeatCounter { .. }
        | Action::CreateToken { .. }
        | Action::Roll { .. }
        | Action::TossCoin { .. }
        | Action::Chat { .. }
        | Action::ProposeResult { .. }
        | Action::ProposeRestart {} => true,
    }
}
