//! Moving, turning and charging.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::event::Event;
use super::geometry::{INCH, Pose};
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::setup::UnitId;

/// More turns than any unit can pay for.
pub(super) const MAX_LEGS: usize = 80;

/// A turn on the spot, and then a straight run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Leg {
    /// Degrees added to the heading, from -180 to 180; a positive turn is to port.
    pub turn: i32,
    /// In thousandths of an inch, and never negative.
    pub distance: i32,
}

/// The movement that one turn uses up. The first entry that covers the turn applies.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub(super) struct TurnCost {
    /// The largest turn at this cost, in degrees either way.
    pub up_to: i32,
    /// In thousandths of an inch.
    pub cost: i32,
}

pub(super) const TURN_COSTS: [TurnCost; 5] = [
    TurnCost { up_to: 0, cost: 0 },
    TurnCost { up_to: 33, cost: INCH },
    TurnCost { up_to: 66, cost: 2 * INCH },
    TurnCost { up_to: 100, cost: 3 * INCH },
    TurnCost { up_to: 180, cost: 4 * INCH },
];

/// `None` for more than a half turn.
pub(super) fn turn_cost(turn: i32) -> Option<i32> {
    TURN_COSTS.iter().find(|band| (-band.up_to..=band.up_to).contains(&turn)).map(|band| band.cost)
}

fn path_cost(legs: &[Leg]) -> Result<i64, IllegalMove> {
    let leg_cost = |leg: &Leg| match turn_cost(leg.turn) {
        Some(turning) if leg.distance >= 0 => Ok(i64::from(turning) + i64::from(leg.distance)),
        _ => Err(IllegalMove::BadLeg),
    };
    if legs.len() > MAX_LEGS { Err(IllegalMove::TooManyLegs) } else { legs.iter().map(leg_cost).sum() }
}

/// A length that is not negative, written for a player.
pub(super) struct Inches(pub i64);

impl Inches {
    pub(super) fn number(&self) -> String {
        let inch = i64::from(INCH);
        let exact = format!("{}.{:03}", self.0 / inch, self.0 % inch);
        exact.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.number(), if self.0 == i64::from(INCH) { "inch" } else { "inches" })
    }
}

impl StateReader<'_> {
    /// What the unit can spend on its move.
    pub(super) fn allowance(self, id: UnitId) -> i32 {
        let unit = &self.state[id];
        let printed = self.setup[id].movement * if unit.boosts.double_movement { 2 } else { 1 };
        i32::from(printed + unit.boosts.movement + unit.deeds.charge.unwrap_or(0)) * INCH
    }

    pub(super) fn check_charge(self, unit: UnitId) -> Result<(), IllegalMove> {
        if self.state[unit].has_charged() { Err(IllegalMove::AlreadyCharged) } else { Ok(()) }
    }

    /// Where a legal move ends.
    pub(super) fn destination(self, unit: UnitId, legs: &[Leg]) -> Result<Pose, IllegalMove> {
        let cost = path_cost(legs)?;
        let allowance = self.allowance(unit);
        if cost > allowance.into() {
            return Err(IllegalMove::TooFar { cost, allowance });
        }
        let mut base = self.base(unit);
        for leg in legs {
            base.pose = base.pose.turned(leg.turn).advanced(leg.distance);
            if !base.is_on_table() {
                return Err(IllegalMove::OffTable);
            }
        }
        self.check_clear(unit, base.pose).map(|()| base.pose)
    }
}

impl Resolver<'_> {
    pub(super) fn charge(&mut self, unit: UnitId) {
        let rolls = [self.d6(), self.d6()];
        self.state[unit].deeds.charge = Some(rolls[0] + rolls[1]);
        self.events.public(|| Event::Charged { unit, rolls: rolls.to_vec() });
    }

    pub(super) fn travel(&mut self, unit: UnitId, legs: &[Leg]) {
        self.keep_escort_dice(self.setup.owner(unit));
        let from = self.reader().base(unit).pose;
        let to = legs.iter().fold(from, |pose, leg| pose.turned(leg.turn).advanced(leg.distance));
        self.state[unit].pose = Some(to);
        self.state[unit].deeds.moved = legs.iter().any(|leg| *leg != Leg::default());
        self.events.public(|| Event::Moved {
            unit,
            from,
            to,
            legs: legs.to_vec(),
            cost: path_cost(legs).unwrap_or(0),
        });
    }
}
