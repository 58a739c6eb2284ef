//! Moves as clients write them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::geometry::{Pose, Sector};
use super::movement::Leg;
use super::setup::UnitId;
use super::shields::Spread;
use quarterdeck_cards::catalogue::CardId;

/// A move in a space fleet battle. Lengths are in thousandths of an inch, and angles in whole degrees.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Puts a unit on the table, wholly within 3 inches of its owner's edge.
    Place { unit: UnitId, at: Pose },
    /// Writes, in secret, the order in which all the seat's units will activate in this round.
    WriteOrder { units: Vec<UnitId> },
    /// Crashes a squadron's last fighter into a level 2 capital ship.
    Dive { unit: UnitId, target: UnitId },
    /// Plays a tactic on a friendly unit.
    PlayCard { card: CardId, unit: UnitId },
    /// Has the active ship give a squadron a die for its next volley.
    Command { squadron: UnitId },
    /// Adds two dice of inches to the active unit's movement, and leaves it only its short-range dice.
    Charge {},
    /// Makes the active unit's whole move. With no legs it holds still.
    Move { legs: Vec<Leg> },
    /// Fires one of the active unit's batteries.
    Fire {
        /// Its place in the unit's `batteries`.
        battery: u8,
        target: UnitId,
        /// The shield region attacked. Needed against a ship that has four.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        region: Option<Sector>,
        /// The dice aimed at each craft, in the order of its `hulls`. Needed against a squadron.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        split: Option<Vec<u8>>,
    },
    /// Spends a reroll on one of the pending volley's `dice`, counted from 0.
    Reroll { die: u8 },
    /// Shares out a volley's damage among the target's shield regions.
    Reroute { damage: Spread },
    /// Action phase: moves one point of damage between two shield regions that are up.
    ShiftDamage { unit: UnitId, from: Sector, to: Sector },
    /// Action phase: +1 command in the next round.
    CallSupport { unit: UnitId },
    /// Action phase: one reroll in the next round.
    CoordinateFire { unit: UnitId },
    /// Action phase, for a unit that has not moved: double movement in the next round.
    FullAhead { unit: UnitId },
    /// Action phase, for a unit that has not moved: turns to any heading.
    ComeAbout { unit: UnitId, heading: i32 },
    /// Action phase, for a ship that has not fired: on a 5 or 6, a shield region is restored in full.
    Repair { unit: UnitId, region: Sector },
    /// Before the seat's action, and besides it: picks the region that regenerates in place of the weakest.
    Regenerate { unit: UnitId, region: Sector },
    /// Declines to dive, play a card, command, fire, reroll or take an action.
    Pass {},
}
