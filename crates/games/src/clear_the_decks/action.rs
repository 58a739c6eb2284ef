//! Moves as clients write them, and as the rules hold them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cannon::Size;
use super::illegal_move::IllegalMove;
use super::setup::{Card, Setup};
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// A move. `cannon` is a place among the acting seat's own cannon, and `stack` one in the view's `stacks`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Fires at a face-up card whose grid lists the pair. It is destroyed when the attack ends.
    Fire { cannon: u8, ammunition: CardId, stack: u8 },
    /// Uses an officer, marine, tactic or fortune card.
    Play {
        card: CardId,
        /// The cannon that it acts on. A tactic always names the cannon whose crew uses it, if there is one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cannon: Option<u8>,
        /// The stack that it attacks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        stack: Option<u8>,
        /// The cannon that a Cutting Out Attack brings back.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        regain: Option<Size>,
    },
    /// Rolls a cannon to a seat that is short of one.
    Roll { cannon: u8, to: Seat },
    /// Asks a teammate to pass, or to play out of turn, a card in their hand. The game waits for the answer.
    Ask { seat: Seat, card: CardId },
    /// Refuses what was asked.
    Decline {},
    /// Out of turn: passes a card to the active seat.
    Give { card: CardId },
    /// Out of turn: uses a Bow or Stern Chaser to fire.
    Chase { card: CardId, cannon: u8, ammunition: CardId, stack: u8 },
    /// In or out of turn: uses the Surgeon to return another seat's `used` officer or tactic to its hand.
    Recover { card: CardId, used: CardId },
    /// Ends the attack. The rest of the turn follows by itself, stopping only for a choice.
    EndTurn {},
    /// Chooses the neighbour that a consequence silences.
    Silence { stack: u8 },
    /// Discards one card towards the hand limit.
    Discard { card: CardId },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Fire(Firing),
    Play(Card, Targets),
    Roll { cannon: u8, to: Seat },
    Ask { seat: Seat, card: Card },
    Decline,
    Give(Card),
    Chase(Card, Firing),
    Recover { card: Card, used: Card },
    EndTurn,
    Silence(u8),
    Discard(Card),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Firing {
    pub cannon: u8,
    pub ammunition: Card,
    pub stack: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Targets {
    pub cannon: Option<u8>,
    pub stack: Option<u8>,
    pub regain: Option<Size>,
}

impl Action {
    pub(super) fn read(&self, setup: &Setup) -> Result<Move, IllegalMove> {
        let find = |id| setup.find(id).ok_or(IllegalMove::UnknownCard);
        Ok(match *self {
            Self::Fire { cannon, ref ammunition, stack } => {
                Move::Fire(Firing { cannon, ammunition: find(ammunition)?, stack })
            }
            Self::Play { ref card, cannon, stack, regain } => {
                Move::Play(find(card)?, Targets { cannon, stack, regain })
            }
            Self::Roll { cannon, to } => Move::Roll { cannon, to },
            Self::Ask { seat, ref card } => Move::Ask { seat, card: find(card)? },
            Self::Decline {} => Move::Decline,
            Self::Give { ref card } => Move::Give(find(card)?),
            Self::Chase { ref card, cannon, ref ammunition, stack } => {
                Move::Chase(find(card)?, Firing { cannon, ammunition: find(ammunition)?, stack })
            }
            Self::Recover { ref card, ref used } => Move::Recover { card: find(card)?, used: find(used)? },
            Self::EndTurn {} => Move::EndTurn,
            Self::Silence { stack } => Move::Silence(stack),
            Self::Discard { ref card } => Move::Discard(find(card)?),
        })
    }
}

impl Move {
    pub(super) fn written(self, setup: &Setup) -> Action {
        let id = |card| setup.id(card);
        match self {
            Self::Fire(Firing { cannon, ammunition, stack }) => {
                Action::Fire { cannon, ammunition: id(ammunition), stack }
            }
            Self::Play(card, Targets { cannon, stack, regain }) => {
                Action::Play { card: id(card), cannon, stack, regain }
            }
            Self::Roll { cannon, to } => Action::Roll { cannon, to },
            Self::Ask { seat, card } => Action::Ask { seat, card: id(card) },
            Self::Decline => Action::Decline {},
            Self::Give(card) => Action::Give { card: id(card) },
            Self::Chase(card, Firing { cannon, ammunition, stack }) => {
                Action::Chase { card: id(card), cannon, ammunition: id(ammunition), stack }
            }
            Self::Recover { card, used } => Action::Recover { card: id(card), used: id(used) },
            Self::EndTurn => Action::EndTurn {},
            Self::Silence(stack) => Action::Silence { stack },
            Self::Discard(card) => Action::Discard { card: id(card) },
        }
    }

    /// The card with which a teammate helps the active seat.
    pub(super) fn help(self) -> Option<Card> {
        match self {
            Self::Give(card) | Self::Chase(card, _) | Self::Recover { card, .. } => Some(card),
            _ => None,
        }
    }
}
