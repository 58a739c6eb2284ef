//! What happens in a war, and how the log words it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::Spot;
use super::cards::Theater;
use super::setup::Setup;
use super::war::{BattleResult, TheaterResult};
use crate::engine::{Seat, SeatNames};
use quarterdeck_cards::catalogue::CardId;

/// Something that happened. Where a card is face down, `card` is null for all but its owner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    /// A battle begins, with the theaters from left to right.
    BattleStarted { battle: u8, theaters: [Theater; 3], first_player: Seat },
    /// A hand for the new battle, told to its owner alone.
    Dealt { seat: Seat, cards: Vec<CardId> },
    /// A card was played, from hand or from the deck.
    Played { seat: Seat, card: Option<CardId>, theater: Theater, face_down: bool },
    /// The card just played went under the deck instead, through the ability of `by`.
    Destroyed { seat: Seat, card: Option<CardId>, by: CardId },
    /// `seat` turned over a card, which everyone saw before or sees now.
    Flipped { seat: Seat, card: CardId, at: Spot, face_down: bool },
    /// The deck's top card was taken, to be played face down.
    Drew { seat: Seat, card: Option<CardId> },
    /// The card that lay `at` a spot moved to `theater`.
    Transported { seat: Seat, card: Option<CardId>, at: Spot, theater: Theater },
    /// The face-down card that lay `at` a spot went back to its owner's hand.
    Returned { seat: Seat, card: Option<CardId>, at: Spot },
    /// The seat's next play may go face up in any theater.
    AirDropReadied { seat: Seat },
    /// An instant ability did nothing for a seat.
    AbilityLapsed { seat: Seat, card: CardId, reason: Lapse },
    /// A seat gave up the battle.
    Withdrew { seat: Seat, hand_size: u8 },
    /// A battle was scored.
    BattleEnded { result: BattleResult },
    /// A seat reached the target. `scores` is by seat.
    WarEnded {
        winner: Seat,
        #[schema(value_type = Vec<u8>, min_items = 2, max_items = 2)]
        scores: [u8; 2],
    },
}

/// Why an ability did nothing: it was optional and `declined`, it was `impossible` for want of a card, or
/// it was `cancelled` by being turned face down before it began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lapse {
    Declined,
    Impossible,
    Cancelled,
}

impl Event {
    pub(super) fn sentence(&self, setup: &Setup, names: &SeatNames) -> String {
        let who = |seat: &Seat| names.of(*seat);
        let what =
            |card: &Option<CardId>| card.as_ref().map_or("a card".to_owned(), |card| setup.title(card));
        let face = |face_down: &bool| if *face_down { "face down" } else { "face up" };
        match self {
            Self::BattleStarted { battle, theaters: [left, middle, right], first_player } => {
                format!(
                    "Battle {battle} is fought over {left}, {middle} and {right}, and {} goes first.",
                    who(first_player)
                )
            }
            Self::Dealt { seat, cards } => {
                let titles: Vec<_> = cards.iter().map(|card| setup.title(card)).collect();
                format!("{} is dealt {}.", who(seat), titles.join(", "))
            }
            Self::Played { seat, card, theater, face_down } => {
                format!("{} plays {} {} in {theater}.", who(seat), what(card), face(face_down))
            }
            Self::Destroyed { seat, card, by } => {
                format!("{} loses {} to {}.", who(seat), what(card), setup.title(by))
            }
            Self::Flipped { seat, card, at, face_down } => {
                let whose =
                    if at.seat == *seat { "their own".to_owned() } else { format!("{}'s", who(&at.seat)) };
                format!(
                    "{} turns {whose} {} {} in {}.",
                    who(seat),
                    setup.title(card),
                    face(face_down),
                    at.theater
                )
            }
            Self::Drew { seat, card } => format!("{} takes {} from the deck.", who(seat), what(card)),
            Self::Transported { seat, card, at, theater } => {
                format!("{} moves {} from {} to {theater}.", who(seat), what(card), at.theater)
            }
            Self::Returned { seat, card, at } => {
                format!("{} takes {} back from {}.", who(seat), what(card), at.theater)
            }
            Self::AirDropReadied { seat } => {
                format!("{}'s next play may go face up in any theater.", who(seat))
            }
            Self::AbilityLapsed { seat, card, reason } => {
                let name = who(seat);
                let title = setup.title(card);
                match reason {
                    Lapse::Declined => format!("{name} leaves {title} unused."),
                    Lapse::Impossible => format!("{name} has no card to use {title} on."),
                    Lapse::Cancelled => format!("{name}'s {title} is face down before it can act."),
                }
            }
            Self::Withdrew { seat, hand_size } => {
                format!("{} withdraws with {} in hand.", who(seat), counted(*hand_size, "card"))
            }
            Self::BattleEnded { result } => battle_sentence(result, &who(&result.winner)),
            Self::WarEnded { winner, scores } => {
                format!("{} wins the war, {} to {}.", who(winner), scores[*winner], scores[winner.opponent()])
            }
        }
    }
}

fn battle_sentence(result: &BattleResult, name: &str) -> String {
    let scored =
        format!("{name} wins battle {} and scores {}", result.battle, counted(result.points, "point"));
    if result.withdrawal {
        return format!("{scored}.");
    }
    let standings = result.theaters.map(|TheaterResult { theater, strengths, .. }| {
        format!("{theater} {}-{}", strengths[result.winner], strengths[result.winner.opponent()])
    });
    format!("{scored}: {}.", standings.join(", "))
}

fn counted(number: u8, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
