//! Judges an action, and names the rule that it breaks.

use super::action::{Action, Move};
use super::board::{Board, BoardIndex, Spot};
use super::cards::{Card, Theater};
use super::setup::Setup;
use super::state::{Pending, State, Step};
use crate::engine::{Refusal, Seat};

/// Whether `seat` may now play a given card face up in a given theater.
pub(super) fn may_deploy(setup: &Setup, state: &State, seat: Seat) -> impl Fn(Card, Theater) -> bool {
    let limit = if state.air_drops[seat] { u8::MAX } else { state.board.free_deploy_limit(setup, seat) };
    move |card, theater| setup[card].theater == theater || setup[card].strength <= limit
}

pub(super) fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Result<Move, Refusal> {
    if state.decider().ok_or_else(Refusal::game_over)? != seat {
        return Err(Refusal::not_your_turn());
    }
    let Some(pending) = &state.pending else {
        return match action {
            Action::Withdraw {} => Ok(Move::Withdraw),
            _ => check_play(setup, state, seat, action).unwrap_or_else(|| {
                Err(Refusal::new(
                    "nothing_pending",
                    "No ability waits for that: deploy, improvise or withdraw.",
                ))
            }),
        };
    };
    let board = &state.board;
    match (pending.step, action) {
        (Step::Flip { .. } | Step::FlipOwn { .. }, Action::Flip { at }) => match target(board, pending, *at)?
        {
            place if board.is_covered(place) => {
                Err(Refusal::new("covered", "Only the top card of a pile can be turned over."))
            }
            place => Ok(Move::Flip(place)),
        },
        (Step::Reinforce { next_to, .. }, &Action::Reinforce { theater }) => board
            .are_adjacent(next_to, theater)
            .then_some(Move::Reinforce(theater))
            .ok_or_else(|| not_next_to(next_to)),
        (Step::Transport, &Action::Transport { at, theater }) => match target(board, pending, at)? {
            _ if at.theater == theater => {
                Err(Refusal::new("same_theater", "The card must go to another theater."))
            }
            place => Ok(Move::Transport(place, theater)),
        },
        (Step::Redeploy, Action::Redeploy { at }) => target(board, pending, *at).map(Move::Redeploy),
        (Step::Transport | Step::Redeploy, Action::Decline {}) => Ok(Move::Decline),
        (_, Action::Decline {}) => Err(Refusal::new("compulsory", "This ability cannot be declined.")),
        (Step::Play, _) if let Some(checked) = check_play(setup, state, seat, action) => checked,
        _ => {
            let source = setup.title(&setup.id(pending.source));
            Err(Refusal::new("choice_pending", format!("{source} has to be resolved first.")))
        }
    }
}

/// `None` if the action plays no card from hand.
fn check_play(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Option<Result<Move, Refusal>> {
    let (id, theater, face_down) = match action {
        Action::Deploy { card, theater } => (card, *theater, false),
        Action::Improvise { card, theater } => (card, *theater, true),
        _ => return None,
    };
    Some(match setup.find(id).filter(|card| state.hands[seat].contains(*card)) {
        None => Err(Refusal::new("not_in_hand", "That card is not in your hand.")),
        Some(card) if face_down || may_deploy(setup, state, seat)(card, theater) => {
            Ok(Move::Play { card, theater, face_down })
        }
        Some(card) => {
            let title = setup.title(id);
            let home = setup[card].theater;
            Err(Refusal::new("wrong_theater", format!("{title} can go face up only in {home}.")))
        }
    })
}

fn target(board: &Board, pending: &Pending, at: Spot) -> Result<BoardIndex, Refusal> {
    let place = board.place(at).ok_or_else(|| Refusal::new("no_card_there", "No card lies at that spot."))?;
    if pending.reaches(board, place) {
        return Ok(place);
    }
    Err(match pending.step {
        Step::Flip { next_to: Some(theater) } => not_next_to(theater),
        _ if at.seat != pending.seat => {
            Refusal::new("not_your_card", "This ability reaches only your own cards.")
        }
        _ => Refusal::new("not_face_down", "Only a face-down card can be taken back."),
    })
}

fn not_next_to(theater: Theater) -> Refusal {
    Refusal::new("not_adjacent", format!("This ability reaches only the theaters next to {theater}."))
}
