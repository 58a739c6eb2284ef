//! What happens, and how the log says it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cannon::Size;
use super::effects::{Amount, EnemyDeck, Hindrance};
use super::setup::Setup;
use super::state::{Ending, Vessel};
use crate::engine::{Seat, SeatNames};
use quarterdeck_cards::catalogue::CardId;

/// What the enemy puts on a cannon.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Token {
    Damage,
    Boarder,
}

/// Something that happened. `size` names a cannon of `seat`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    /// A vessel's stacks were laid out after any already there.
    VesselArrived { vessel: Vessel, stacks: u8 },
    /// Cards were left out of the game.
    PrizeCrewLeft { cards: Vec<CardId> },
    /// A seat's turn began.
    TurnBegan { seat: Seat, turn: u16 },
    /// A seat drew cards. Spectators are not told which.
    Drew { seat: Seat, count: usize, cards: Option<Vec<CardId>> },
    /// A seat discarded from its hand.
    Discarded { seat: Seat, cards: Vec<CardId> },
    /// A cannon fired.
    Fired { seat: Seat, size: Size, ammunition: CardId, stack: u8 },
    /// A card other than ammunition was used.
    Played { seat: Seat, card: CardId, size: Option<Size> },
    /// A cannon changed hands.
    Rolled { seat: Seat, to: Seat, size: Size },
    /// The active seat asked for help.
    Asked { seat: Seat, teammate: Seat, card: CardId },
    /// A seat refused its help.
    Declined { seat: Seat },
    /// A card was passed.
    Gave { seat: Seat, to: Seat, card: CardId },
    /// A used card went back to its owner's hand.
    Recovered { seat: Seat, card: CardId },
    /// A capture brought a cannon back.
    CannonRegained { seat: Seat, size: Size },
    /// An enemy card was destroyed.
    Destroyed { stack: u8, card: CardId },
    /// A gun was cut out.
    Captured { stack: u8, card: CardId },
    /// An enemy card lost this turn's counterattack.
    Silenced { stack: u8, card: CardId },
    /// An enemy card attacked a cannon. `count` is 0 if the cannon was braced.
    CannonStruck { card: CardId, stack: u8, seat: Seat, size: Size, token: Token, count: u8 },
    /// A cannon took its third token.
    CannonLost { seat: Seat, size: Size },
    /// A card was put on a stack; `card` is null if it lies face down.
    Added { stack: u8, deck: EnemyDeck, card: Option<CardId> },
    /// An enemy card handicapped the next attack.
    Hindered { card: CardId, hindrance: Hindrance },
    /// A stack's top card was turned up.
    Revealed { stack: u8, card: CardId },
    /// The game ended.
    Ended { ending: Ending },
}

impl Event {
    pub(super) fn narrate(&self, setup: &Setup, names: &SeatNames) -> String {
        let who = |seat: &Seat| names.of(*seat);
        let what = |card| setup.name(card);
        let list = |cards: &[CardId]| match cards {
            [] => "nothing".to_owned(),
            _ => cards.iter().map(|card| setup.name(card)).collect::<Vec<_>>().join(", "),
        };
        let at = |stack: &u8| format!("stack {}", u16::from(*stack) + 1);
        match self {
            Self::VesselArrived { vessel, stacks } => {
                let vessel = match vessel {
                    Vessel::Ship => "The enemy",
                    Vessel::LongBoat => "A long boat",
                    Vessel::Reinforcement => "A second ship",
                };
                format!("{vessel} comes alongside with {stacks} stacks.")
            }
            Self::PrizeCrewLeft { cards } => format!("Away with the prize: {}.", list(cards)),
            Self::TurnBegan { seat, turn } => format!("{} begins turn {turn}.", who(seat)),
            Self::Drew { seat, cards: Some(cards), .. } => format!("{} draws {}.", who(seat), list(cards)),
            Self::Drew { seat, count: 1, .. } => format!("{} draws a card.", who(seat)),
            Self::Drew { seat, count, .. } => format!("{} draws {count} cards.", who(seat)),
            Self::Discarded { seat, cards } => format!("{} discards {}.", who(seat), list(cards)),
            Self::Fired { seat, size, ammunition, stack } => {
                format!("{} fires {} from the {size} pounder at {}.", who(seat), what(ammunition), at(stack))
            }
            Self::Played { seat, card, size: None } => format!("{} uses {}.", who(seat), what(card)),
            Self::Played { seat, card, size: Some(size) } => {
                format!("{} uses {} at the {size} pounder.", who(seat), what(card))
            }
            Self::Rolled { seat, to, size } => {
                format!("{} rolls the {size} pounder to {}.", who(seat), who(to))
            }
            Self::Asked { seat, teammate, card } => {
                format!("{} asks {} to help with {}.", who(seat), who(teammate), what(card))
            }
            Self::Declined { seat } => format!("{} declines.", who(seat)),
            Self::Gave { seat, to, card } => format!("{} passes {} to {}.", who(seat), what(card), who(to)),
            Self::Recovered { seat, card } => format!("{} takes back {}.", who(seat), what(card)),
            Self::CannonRegained { seat, size } => format!("{} regains the {size} pounder.", who(seat)),
            Self::Destroyed { stack, card } => format!("{} on {} is destroyed.", what(card), at(stack)),
            Self::Captured { stack, card } => format!("{} on {} is captured.", what(card), at(stack)),
            Self::Silenced { stack, card } => format!("{} on {} is silenced.", what(card), at(stack)),
            Self::CannonStruck { card, seat, size, token, count, .. } => {
                let tokens =
                    Amount(*count).of(if *token == Token::Damage { "Damage token" } else { "Boarder token" });
                format!("{} puts {tokens} on {}'s {size} pounder.", what(card), who(seat))
            }
            Self::CannonLost { seat, size } => format!("{} loses the {size} pounder.", who(seat)),
            Self::Added { stack, card: Some(card), .. } => format!("{} joins {}.", what(card), at(stack)),
            Self::Added { stack, deck, .. } => format!("A card from the {deck} deck goes on {}.", at(stack)),
            Self::Hindered { card, hindrance } => format!("{}: {}.", what(card), hindrance.text()),
            Self::Revealed { stack, card } => format!("{} is turned up on {}.", what(card), at(stack)),
            Self::Ended { ending: Ending::ShipSunk } => "The enemy sinks.".into(),
            Self::Ended { ending: Ending::CannonLost } => {
                "No cannon can be worked, and the enemy wins.".into()
            }
            Self::Ended { ending: Ending::TurnLimit } => "Night falls, and the enemy escapes.".into(),
        }
    }
}
