//! What the players settle among themselves: undoing a move, ending the game, and going on without a seat.

use std::sync::Arc;

use super::Resolver;
use crate::engine::{Events, Seat, Seats};
use crate::open_table::event::Event;
use crate::open_table::state::{Before, Ending, Proposal, Request, State, Turn};
use crate::open_table::viewers::Viewers;

/// How many of a seat's moves can be undone in a row.
const UNDO_DEPTH: usize = 5;

impl Resolver<'_> {
    /// Ends a move: keeps it for undo, and notes who has seen something.
    pub(super) fn finish(mut self) {
        let now = self.state.moves;
        let before = self.take_changes(self.seat);
        if !before.is_empty() {
            let player = &mut self.state[self.seat];
            player.undoable.drain(..(player.undoable.len() + 1).saturating_sub(UNDO_DEPTH));
            player.undoable.push(Arc::new(before));
            player.acted_at = now;
        }
        if !self.shown_to.is_empty() {
            for seat in (self.shown_to | Viewers::only(self.seat)).seats(self.state.players.len()).iter() {
                self.state[seat].saw_at = now;
            }
        }
        if let Some(Proposal { seat, request: Request::Undo { made_at }, .. }) = self.state.proposal
            && self.state[seat].undoable.last().is_none_or(|last| last.made_at != made_at)
        {
            self.state.proposal = None;
            self.events.public(|| Event::ProposalLapsed);
        }
    }

    /// What has been changed so far for `seat`. The others can no longer undo a move that changed the same things,
    /// nor any before it.
    fn take_changes(&mut self, seat: Seat) -> Before {
        let before = std::mem::take(&mut self.before);
        for other in Seat::all(self.state.players.len()).filter(|other| *other != seat) {
            let undoable = &mut self.state[other].undoable;
            let overtaken = undoable.iter().rposition(|earlier| earlier.overlaps(&before));
            undoable.drain(..overtaken.map_or(0, |index| index + 1));
        }
        before
    }

    pub(super) fn ask_to_undo(&mut self) {
        let seat = self.seat;
        let Some(last) = self.state[seat].undoable.last() else { return };
        if self.state.must_consent(seat, last).is_empty() {
            return self.undo(seat);
        }
        let made_at = last.made_at;
        self.events.public(|| Event::UndoProposed { seat });
        self.propose(Request::Undo { made_at });
    }

    fn undo(&mut self, seat: Seat) {
        let Some(last) = self.state[seat].undoable.pop() else { return };
        let Before { stacks, table, counters, turn, .. } = Arc::unwrap_or_clone(last);
        for (place, cards) in stacks {
            *self.restack(place) = cards;
        }
        for (handle, card) in table {
            self.replace_on_table(handle, card);
        }
        if let Some((of, counters)) = counters {
            *self.counters_mut(of) = counters;
        }
        if let Some(turn) = turn {
            let current = self.turn_mut();
            *current = Turn { changed_at: current.changed_at, ..turn };
        }
        self.detach_orphans();
        // An undo cannot itself be undone.
        self.take_changes(seat);
        self.state[seat].acted_at = self.state.moves;
        self.events.public(|| Event::Undone { seat });
    }

    pub(super) fn propose(&mut self, request: Request) {
        let seat = self.seat;
        let waiting_for = self.state.playing().without(seat);
        self.settle(Proposal { seat, request, waiting_for, made_at: self.state.moves });
    }

    pub(super) fn accept(&mut self) {
        let seat = self.seat;
        let Some(proposal) = self.state.proposal.take() else { return };
        self.events.public(|| Event::Accepted { seat });
        self.settle(Proposal { waiting_for: proposal.waiting_for.without(seat), ..proposal });
    }

    fn settle(&mut self, proposal: Proposal) {
        match proposal.request {
            _ if !proposal.waiting_for.is_empty() => self.state.proposal = Some(proposal),
            Request::Undo { .. } => self.undo(proposal.seat),
            Request::End(ending) => self.state.ending = Some(ending),
        }
    }
}

/// The others play on for as long as there are two of them.
pub(in crate::open_table) fn forfeit(state: &State, seats: Seats, events: &mut Events<Event>) -> State {
    let mut state = state.clone();
    state.moves += 1;
    for (seat, player) in Seat::all(state.players.len()).zip(&mut state.players) {
        player.has_left |= seats.contains(seat);
        // An undo could give the turn back to a seat that has left.
        player.undoable.clear();
    }
    if state.proposal.take().is_some() {
        events.public(|| Event::ProposalLapsed);
    }
    let playing = state.playing();
    if playing.iter().count() < 2 {
        state.ending = Some(Ending::Forfeited { winners: playing });
    } else if !playing.contains(state.turn.seat) {
        let seat = state.seat_after(state.turn.seat);
        let number = state.turn.number + 1;
        state.turn = Turn { number, seat, phase: 0, changed_at: state.moves };
        events.public(|| Event::TurnBegan { seat, number, passed_by: None });
    }
    state
}
