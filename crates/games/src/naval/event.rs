//! What happens in a game, and how the log words it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::effects::Modifier;
use super::grid::Coordinates;
use super::setup::Setup;
use crate::engine::{Seat, SeatNames};
use quarterdeck_cards::catalogue::CardId;

/// Something that happened in a naval game. `card` is null where the reader may not know it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    /// The decks are shuffled, and `first` is to take the first turn.
    Started { first: Seat },
    /// A seat placed its base.
    BasePlaced { seat: Seat, card: CardId, at: Coordinates },
    /// The priority player turned up an environment card, or an Alternate Rule came into play.
    EnvironmentPlayed { seat: Seat, card: CardId },
    /// The priority player closed a space.
    SpaceBlocked { seat: Seat, card: CardId, at: Coordinates },
    /// An environment card was discarded.
    EnvironmentEnded { card: CardId },
    /// A turn began, with `stars` ready.
    TurnBegan { turn: u16, seat: Seat, stars: u8 },
    /// A seat drew a card.
    Drew { seat: Seat, card: Option<CardId> },
    /// A seat could not make the draw of its turn, which ends the game.
    DeckOut { seat: Seat },
    /// A seat launched a ship or fortification.
    Launched { seat: Seat, card: Option<CardId>, rank: u8, at: Coordinates, face_down: bool },
    /// A seat played an Action, by the unit at `from` if there is one.
    ActionPlayed { seat: Seat, card: CardId, target: Option<Coordinates>, from: Option<Coordinates> },
    /// A seat played the Deploy card `card`.
    Deployed { seat: Seat, card: CardId, craft: CardId, at: Coordinates },
    /// A seat ended its Launch phase.
    MovePhaseBegan { seat: Seat },
    /// A vessel moved, or was moved.
    Moved { seat: Seat, card: CardId, from: Coordinates, to: Coordinates },
    /// A unit used an ability.
    AbilityUsed { seat: Seat, card: CardId, at: Coordinates, ability: u8, target: Option<Coordinates> },
    /// A fortification was turned face up.
    Revealed { seat: Seat, card: CardId, at: Coordinates },
    /// A unit of `seat` attacked, dealing and taking damage. For a launch attack `from` equals `at`.
    Battle {
        seat: Seat,
        attacker: CardId,
        defender: CardId,
        from: Coordinates,
        at: Coordinates,
        dealt: u16,
        taken: u16,
    },
    /// An effect changed a unit of `seat`.
    UnitChanged { seat: Seat, card: Option<CardId>, at: Coordinates, change: Change },
    /// A unit of `seat` was destroyed. A beaten attacker falls on the space that it attacked.
    Destroyed { seat: Seat, card: CardId, at: Coordinates },
    /// A unit went back to its owner's hand or support deck.
    Returned { seat: Seat, card: Option<CardId>, at: Coordinates, to_support_deck: bool },
    /// The port of `seat` was struck, or damaged by an effect.
    PortDamaged { seat: Seat, source: CardId, amount: u16, port_hp: u8 },
    /// The port of `seat` regained HP.
    PortRepaired { seat: Seat, amount: u8, port_hp: u8 },
    /// A seat lost a card from its hand.
    Discarded { seat: Seat, card: CardId },
    /// A seat took a ship back from its discard pile.
    Salvaged { seat: Seat, card: CardId },
    /// A seat readied exhausted stars.
    StarsReadied { seat: Seat, stars: u8 },
}

/// What an effect did to a unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Change {
    /// It took damage.
    Damaged { amount: u16 },
    /// Damage was removed from it.
    Repaired { amount: u16 },
    /// It regained energy.
    Recharged { amount: u8 },
    /// Its numbers changed until the end of the turn.
    Boosted { by: Modifier },
    /// Its numbers changed for as long as it stays in play.
    Refitted { by: Modifier },
    /// It cannot act in its owner's next turn.
    Stalled,
    /// It may act again.
    Rallied,
}

impl Change {
    fn narrate(self) -> String {
        match self {
            Self::Damaged { amount } => format!("takes {amount} damage"),
            Self::Repaired { amount } => format!("is repaired by {amount}"),
            Self::Recharged { amount } => format!("regains {amount} energy"),
            Self::Boosted { by } => format!("has {by} this turn"),
            Self::Refitted { by } => format!("has {by} from now on"),
            Self::Stalled => "is stalled".to_owned(),
            Self::Rallied => "may act again".to_owned(),
        }
    }
}

impl Event {
    pub fn narrate(&self, setup: &Setup, names: &SeatNames) -> String {
        let who = |seat: &Seat| names.of(*seat);
        let name = |card: &CardId| setup.name(card).to_owned();
        let unit = |seat, card: Option<&CardId>| {
            format!("{}'s {}", who(seat), card.map_or("face-down fortification".to_owned(), name))
        };
        let aim = |target: &Option<Coordinates>| target.map_or(String::new(), |at| format!(" on {at}"));
        match self {
            Self::Started { first } => format!("{} goes first.", who(first)),
            Self::BasePlaced { seat, card, at } => format!("{} places {} at {at}.", who(seat), name(card)),
            Self::EnvironmentPlayed { seat, card } => {
                format!("{} comes into play, and {} has priority.", name(card), who(seat))
            }
            Self::SpaceBlocked { seat, card, at } => {
                format!("{} blocks {at} with {}.", who(seat), name(card))
            }
            Self::EnvironmentEnded { card } => format!("{} ends.", name(card)),
            Self::TurnBegan { turn, seat, stars } => {
                format!("{} begins turn {turn} with {stars} of 5 stars.", who(seat))
            }
            Self::Drew { seat, card } => {
                format!("{} draws {}.", who(seat), card.as_ref().map_or("a card".to_owned(), name))
            }
            Self::DeckOut { seat } => format!("{} has no card to draw.", who(seat)),
            Self::Launched { seat, card, rank, at, face_down } => format!(
                "{} launches {}{} at {at}.",
                who(seat),
                card.as_ref().map_or(format!("a rank {rank} fortification"), name),
                if *face_down { " face down" } else { "" }
            ),
            Self::ActionPlayed { seat, card, target, .. } => {
                format!("{} plays {}{}.", who(seat), name(card), aim(target))
            }
            Self::Deployed { seat, card, craft, at } => {
                format!("{} plays {} and deploys {} at {at}.", who(seat), name(card), name(craft))
            }
            Self::MovePhaseBegan { seat } => format!("{} begins the Move phase.", who(seat)),
            Self::Moved { seat, card, to, .. } => format!("{} moves to {to}.", unit(seat, Some(card))),
            Self::AbilityUsed { seat, card, target, .. } => {
                format!("{} uses its ability{}.", unit(seat, Some(card)), aim(target))
            }
            Self::Revealed { seat, card, at } => format!("{} is revealed at {at}.", unit(seat, Some(card))),
            Self::Battle { seat, attacker, defender, at, dealt, taken, .. } => format!(
                "{} attacks {} at {at}, dealing {dealt} and taking {taken}.",
                unit(seat, Some(attacker)),
                name(defender)
            ),
            Self::UnitChanged { seat, card, change, .. } => {
                format!("{} {}.", unit(seat, card.as_ref()), change.narrate())
            }
            Self::Destroyed { seat, card, .. } => format!("{} is destroyed.", unit(seat, Some(card))),
            Self::Returned { seat, card, to_support_deck, .. } => {
                let place = if *to_support_deck { "the support deck" } else { "hand" };
                format!("{} returns to {place}.", unit(seat, card.as_ref()))
            }
            Self::PortDamaged { seat, source, amount, port_hp } => {
                format!("{} deals {amount} to {}'s port, leaving {port_hp} HP.", name(source), who(seat))
            }
            Self::PortRepaired { seat, amount, port_hp } => {
                format!("{}'s port regains {amount} HP and has {port_hp}.", who(seat))
            }
            Self::Discarded { seat, card } => format!("{} discards {}.", who(seat), name(card)),
            Self::Salvaged { seat, card } => format!("{} salvages {}.", who(seat), name(card)),
            Self::StarsReadied { seat, stars } => format!("{} readies {stars} of their stars.", who(seat)),
        }
    }
}
