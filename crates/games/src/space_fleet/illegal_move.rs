//! Every way to break a rule. They are cheap to make, since listing choices tries many that fail.

use super::movement::{Inches, MAX_LEGS};
use crate::engine::Refusal;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum IllegalMove {
    #[error("{}", Refusal::not_your_turn())]
    NotYourTurn,
    #[error("That cannot be done in this phase of the round.")]
    WrongPhase,
    #[error("That is not one of your units on the table.")]
    NotYourUnit,
    #[error("The target must be an enemy unit on the table.")]
    NotAnEnemy,
    #[error("Place one of your own units that is not yet on the table.")]
    NotInReserve,
    #[error("The whole base must be on the table and within 3 inches of your edge.")]
    OutsideDeployment,
    #[error("A heading is 0 to 359 degrees.")]
    BadHeading,
    #[error("A base may not come to rest on another.")]
    BasesOverlap,
    #[error("An order names each of your units on the table exactly once.")]
    BadOrder,
    #[error("Only the last craft of a fighter squadron can dive.")]
    NotLastFighter,
    #[error("A dive needs a level 2 capital ship within 2 inches.")]
    BadDiveTarget,
    #[error("You hold no unplayed copy of that card.")]
    CardNotHeld,
    #[error("A movement card is played on the unit that is about to move.")]
    NotMoving,
    #[error("That card would do nothing for that unit.")]
    NoEffect,
    #[error("Command goes to a friendly squadron within medium range that holds no command die yet.")]
    CannotCommand,
    #[error("A unit charges at most once in a round.")]
    AlreadyCharged,
    #[error("A move has at most {MAX_LEGS} legs.")]
    TooManyLegs,
    #[error("A leg turns by at most 180 degrees either way, and then goes forward, never back.")]
    BadLeg,
    #[error("That move costs {} with its turns, and the unit has {}.", Inches(*cost), Inches((*allowance).into()))]
    TooFar { cost: i64, allowance: i32 },
    #[error("The whole base must stay on the table throughout a move.")]
    OffTable,
    #[error("The unit has no such battery.")]
    NoSuchBattery,
    #[error("Each battery fires once in an activation.")]
    AlreadyFired,
    #[error("A battery fires only at a unit whose centre is in its own arc.")]
    OutOfArc,
    #[error("That battery has no dice at that range. After a charge only its short-range dice count.")]
    OutOfRange,
    #[error("No dice are left after the target's evasion and a capital ship's halving against squadrons.")]
    NoDice,
    #[error("Name a shield region that the unit has. A squadron has none.")]
    BadRegion,
    #[error("A shield region can be attacked only if its middle faces the firer and is in range.")]
    RegionOutOfReach,
    #[error("A volley at a ship cannot be divided.")]
    CannotSplit,
    #[error(
        "Give a number of dice for each craft of the squadron: {dice} in all, and 0 for a destroyed one."
    )]
    BadSplit { dice: u8 },
    #[error("The volley has no such die.")]
    NoSuchDie,
    #[error("Share out exactly {damage} damage, taking no region below 0.")]
    BadReroute { damage: u8 },
    #[error("Damage moves from a damaged shield region to another region, and both must be up.")]
    BadShift,
    #[error("Only a ship that has its commander can have command.")]
    NoCommander,
    #[error("That action needs a unit that has neither moved nor turned in this round.")]
    HasMoved,
    #[error("Repairs need a ship that has not fired in this round.")]
    HasFired,
    #[error("That shield region is not damaged.")]
    NotDamaged,
    #[error("Once a round, a ship may pick a damaged region that is still up to regenerate.")]
    CannotRegenerate,
}

impl IllegalMove {
    fn code(self) -> &'static str {
        match self {
            Self::NotYourTurn => Refusal::not_your_turn().code,
            Self::WrongPhase => "wrong_phase",
            Self::NotYourUnit => "not_your_unit",
            Self::NotAnEnemy => "not_an_enemy",
            Self::NotInReserve => "not_in_reserve",
            Self::OutsideDeployment => "outside_deployment",
            Self::BadHeading => "bad_heading",
            Self::BasesOverlap => "bases_overlap",
            Self::BadOrder => "bad_order",
            Self::NotLastFighter => "not_last_fighter",
            Self::BadDiveTarget => "bad_dive_target",
            Self::CardNotHeld => "card_not_held",
            Self::NotMoving => "not_moving",
            Self::NoEffect => "no_effect",
            Self::CannotCommand => "cannot_command",
            Self::AlreadyCharged => "already_charged",
            Self::TooManyLegs => "too_many_legs",
            Self::BadLeg => "bad_leg",
            Self::TooFar { .. } => "too_far",
            Self::OffTable => "off_table",
            Self::NoSuchBattery => "no_such_battery",
            Self::AlreadyFired => "already_fired",
            Self::OutOfArc => "out_of_arc",
            Self::OutOfRange => "out_of_range",
            Self::NoDice => "no_dice",
            Self::BadRegion => "bad_region",
            Self::RegionOutOfReach => "region_out_of_reach",
            Self::CannotSplit => "cannot_split",
            Self::BadSplit { .. } => "bad_split",
            Self::NoSuchDie => "no_such_die",
            Self::BadReroute { .. } => "bad_reroute",
            Self::BadShift => "bad_shift",
            Self::NoCommander => "no_commander",
            Self::HasMoved => "has_moved",
            Self::HasFired => "has_fired",
            Self::NotDamaged => "not_damaged",
            Self::CannotRegenerate => "cannot_regenerate",
        }
    }
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Self {
        Self::new(illegal.code(), illegal.to_string())
    }
}
