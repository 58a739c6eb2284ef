//! What the log records. Every die that is rolled is shown.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::geometry::{Band, Pose, Sector};
use super::movement::Leg;
use super::setup::UnitId;
use super::view::Phase;
use super::volley::{Die, Roll, Volley};
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// Something that happened in a space fleet battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    /// A unit was put on the table.
    Placed { unit: UnitId, at: Pose },
    /// Fleets of equal cost rolled for the initiative; `rolls` is by seat.
    InitiativeRolled { rolls: Vec<u8> },
    /// A seat goes first in every round; `costs` is by seat.
    InitiativeWon { seat: Seat, costs: Vec<u16> },
    /// A round began.
    RoundStarted { round: u8 },
    /// A seat wrote its order. Only that seat is shown `units`.
    OrderWritten { seat: Seat, units: Option<Vec<UnitId>> },
    /// A last fighter crashed into a capital ship.
    Dived { unit: UnitId, target: UnitId, roll: u8 },
    /// After a dive of 6, the ship rolled to keep its commander and its next activation.
    SaveRolled { unit: UnitId, roll: u8, saved: bool },
    /// A tactic was played on a unit.
    CardPlayed { seat: Seat, card: CardId, unit: UnitId },
    /// A unit's activation began.
    Activated { unit: UnitId },
    /// A ship that had lost its commander missed its activation.
    ActivationSkipped { unit: UnitId },
    /// A ship gave a squadron a die for its next volley.
    Commanded { unit: UnitId, squadron: UnitId },
    /// A unit charged, and gained the sum of `rolls` in inches.
    Charged { unit: UnitId, rolls: Vec<u8> },
    /// A unit moved or held still, at a `cost` in thousandths of an inch.
    Moved { unit: UnitId, from: Pose, to: Pose, legs: Vec<Leg>, cost: i64 },
    /// A battery rolled to hit.
    Fired { battery: u8, band: Band, volley: Volley },
    /// The hits were rolled again, for `damage` in all before any reroll.
    DamageRolled { unit: UnitId, target: UnitId, dice: Vec<Die>, damage: u16 },
    /// One die of the last roll changed its face.
    Rerolled { unit: UnitId, roll: Roll, die: u8, from: u8, to: u8 },
    /// A shield region took damage.
    ShieldDamaged { unit: UnitId, region: Sector, damage: u8, left: u8 },
    /// A ship's hull or a squadron's craft took damage; `craft` is a place in its `hulls`.
    HullDamaged { unit: UnitId, craft: u8, damage: u8, left: u8 },
    /// A unit left the table for good.
    Destroyed { unit: UnitId },
    /// A point of damage moved between two shield regions.
    DamageShifted { unit: UnitId, from: Sector, to: Sector },
    /// A ship gained +1 command for the next round.
    SupportCalled { unit: UnitId },
    /// A unit gained a reroll for the next round.
    FireCoordinated { unit: UnitId },
    /// A unit gained double movement for the next round.
    FullAheadOrdered { unit: UnitId },
    /// A unit turned to a new heading.
    CameAbout { unit: UnitId, heading: i32 },
    /// A ship tried to restore a shield region.
    RepairRolled { unit: UnitId, region: Sector, roll: u8, restored: bool },
    /// A shield region regained a point at the end of the round.
    Regenerated { unit: UnitId, region: Sector },
    /// A seat declined what the phase offered.
    Passed { seat: Seat, phase: Phase },
    /// The battle is over; `scores` is the cost that each seat destroyed.
    BattleEnded { scores: Vec<u16> },
}
