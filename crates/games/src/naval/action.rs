//! Moves as clients write them, and as the rules hold them once checked.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::card::is_default;
use super::grid::{Coordinates, Space};
use super::setup::{CardIndex, Setup};
use quarterdeck_cards::catalogue::CardId;

/// A move in the naval game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Puts a ship in your cove or a fortification in your port. A ship launched onto an enemy battles it.
    Launch {
        card: CardId,
        to: Coordinates,
        /// Fortifications only.
        #[serde(default, skip_serializing_if = "is_default")]
        face_down: bool,
        /// For a launch onto an enemy: the empty space of your cove where the ship goes if both survive.
        /// Without one it returns to your hand.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fallback: Option<Coordinates>,
    },
    /// Plays an Action card.
    Play {
        card: CardId,
        /// The unit chosen, if the card asks for one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Coordinates>,
        /// In the Move phase: your base, or for a swift Action your support craft, that plays it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<Coordinates>,
    },
    /// Plays a Deploy card to bring a craft from your support deck.
    Deploy {
        card: CardId,
        craft: CardId,
        to: Coordinates,
        /// In the Move phase: your base, which plays the card and next to which the craft appears.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<Coordinates>,
    },
    /// Moves a vessel. A ship that ends on an enemy battles it.
    Move { from: Coordinates, to: Coordinates },
    /// Has a support craft or a base battle an adjacent enemy, without advancing.
    Attack { from: Coordinates, to: Coordinates },
    /// Has a vessel in the enemy port damage it.
    StrikePort { from: Coordinates },
    /// Uses a unit's action on a printed ability.
    UseAbility {
        from: Coordinates,
        /// The ability's place among the unit's, from 0.
        #[serde(default)]
        #[schema(required)]
        ability: i64,
        /// The unit chosen, if the ability asks for one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Coordinates>,
    },
    /// Turns your fortification face up.
    Reveal { at: Coordinates },
    /// Uses a slot of your base to draw a card.
    BaseDraw { from: Coordinates },
    /// Places your base in your port, during setup.
    PlaceBase { to: Coordinates },
    /// Answers an environment card with a space.
    Choose { at: Coordinates },
    /// Ends the Launch phase, or the Move phase and with it the turn.
    EndPhase {},
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Launch { card: CardIndex, to: Space, face_down: bool, fallback: Option<Space> },
    Play { card: CardIndex, target: Option<Space>, from: Option<Space> },
    Deploy { card: CardIndex, craft: CardIndex, to: Space, from: Option<Space> },
    Sail { from: Space, to: Space },
    Attack { from: Space, to: Space },
    StrikePort { from: Space },
    UseAbility { from: Space, ability: u8, target: Option<Space> },
    Reveal { at: Space },
    BaseDraw { from: Space },
    PlaceBase { to: Space },
    Choose { at: Space },
    EndPhase,
}

impl Move {
    pub fn action(self, setup: &Setup) -> Action {
        let position = |space: Option<Space>| space.map(Coordinates::from);
        match self {
            Self::Launch { card, to, face_down, fallback } => Action::Launch {
                card: setup.id(card),
                to: to.into(),
                face_down,
                fallback: position(fallback),
            },
            Self::Play { card, target, from } => {
                Action::Play { card: setup.id(card), target: position(target), from: position(from) }
            }
            Self::Deploy { card, craft, to, from } => Action::Deploy {
                card: setup.id(card),
                craft: setup.id(craft),
                to: to.into(),
                from: position(from),
            },
            Self::Sail { from, to } => Action::Move { from: from.into(), to: to.into() },
            Self::Attack { from, to } => Action::Attack { from: from.into(), to: to.into() },
            Self::StrikePort { from } => Action::StrikePort { from: from.into() },
            Self::UseAbility { from, ability, target } => {
                Action::UseAbility { from: from.into(), ability: ability.into(), target: position(target) }
            }
            Self::Reveal { at } => Action::Reveal { at: at.into() },
            Self::BaseDraw { from } => Action::BaseDraw { from: from.into() },
            Self::PlaceBase { to } => Action::PlaceBase { to: to.into() },
            Self::Choose { at } => Action::Choose { at: at.into() },
            Self::EndPhase => Action::EndPhase {},
        }
    }
}
