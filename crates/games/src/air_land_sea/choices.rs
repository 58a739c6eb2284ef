//! Lists every legal move.

use super::action::Move;
use super::check::may_deploy;
use super::setup::Setup;
use super::state::{State, Step};
use crate::engine::Seat;

pub(super) fn list(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
    if state.decider() != Some(seat) {
        return;
    }
    let board = &state.board;
    let Some(pending) = &state.pending else {
        plays(setup, state, seat, moves);
        return moves.push(Move::Withdraw);
    };
    match pending.step {
        Step::Play => plays(setup, state, seat, moves),
        Step::Flip { .. } | Step::FlipOwn { .. } => moves.extend(pending.targets(board).map(Move::Flip)),
        Step::Reinforce { next_to, .. } => moves.extend(board.neighbours(next_to).map(Move::Reinforce)),
        Step::Transport => {
            for place in pending.targets(board) {
                let others = board.row.into_iter().filter(|theater| *theater != board.cards[place].theater);
                moves.extend(others.map(|theater| Move::Transport(place, theater)));
            }
            moves.push(Move::Decline);
        }
        Step::Redeploy => moves.extend(pending.targets(board).map(Move::Redeploy).chain([Move::Decline])),
    }
}

fn plays(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
    let may_deploy = may_deploy(setup, state, seat);
    for card in state.hands[seat].iter() {
        for theater in state.board.row {
            if may_deploy(card, theater) {
                moves.push(Move::Play { card, theater, face_down: false });
            }
            moves.push(Move::Play { card, theater, face_down: true });
        }
    }
}
