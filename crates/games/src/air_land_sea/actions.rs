//! What a seat may do.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::{Board, Place, Spot};
use super::cards::{Card, Setup, Theater};
use super::state::{Pending, State, Step};
use crate::engine::{Refusal, Seat};
use quarterdeck_cards::catalogue::CardId;

/// A turn is one of `deploy`, `improvise` and `withdraw`. The rest answer the view's `pending`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Plays a card from hand face up, to its own theater unless an ability allows another.
    Deploy { card: CardId, theater: Theater },
    /// Plays a card from hand face down, to any theater.
    Improvise { card: CardId, theater: Theater },
    /// Gives up this battle, though not the war.
    Withdraw {},
    /// Turns over an uncovered card.
    Flip { at: Spot },
    /// Plays the card just taken from the deck face down.
    Reinforce { theater: Theater },
    /// Moves one of your cards to the top of your pile in another theater.
    Transport { at: Spot, theater: Theater },
    /// Takes one of your face-down cards back into your hand. You must then play a card.
    Redeploy { at: Spot },
    /// Leaves an optional ability unused.
    Decline {},
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Move {
    Play { card: Card, theater: Theater, face_down: bool },
    Withdraw,
    Flip(Place),
    Reinforce(Theater),
    Transport(Place, Theater),
    Redeploy(Place),
    Decline,
}

impl Move {
    pub(super) fn action(self, setup: &Setup, board: &Board) -> Action {
        match self {
            Self::Play { card, theater, face_down: false } => {
                Action::Deploy { card: setup.id(card), theater }
            }
            Self::Play { card, theater, face_down: true } => {
                Action::Improvise { card: setup.id(card), theater }
            }
            Self::Withdraw => Action::Withdraw {},
            Self::Flip(place) => Action::Flip { at: board.spot(place) },
            Self::Reinforce(theater) => Action::Reinforce { theater },
            Self::Transport(place, theater) => Action::Transport { at: board.spot(place), theater },
            Self::Redeploy(place) => Action::Redeploy { at: board.spot(place) },
            Self::Decline => Action::Decline {},
        }
    }
}

/// Whether `seat` may now play a given card face up in a given theater.
fn may_deploy(setup: &Setup, state: &State, seat: Seat) -> impl Fn(Card, Theater) -> bool {
    let limit = if state.air_drops[seat] { u8::MAX } else { state.board.free_deploy_limit(setup, seat) };
    move |card, theater| setup[card].theater == theater || setup[card].strength <= limit
}

pub(super) fn choices(setup: &Setup, state: &State, seat: Seat, moves: &mut Vec<Move>) {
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
            let (title, home) = (setup.title(id), setup[card].theater);
            Err(Refusal::new("wrong_theater", format!("{title} can go face up only in {home}.")))
        }
    })
}

fn target(board: &Board, pending: &Pending, at: Spot) -> Result<Place, Refusal> {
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
