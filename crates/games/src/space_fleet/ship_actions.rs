//! The six actions of the action phase.

use super::action::Action;
use super::event::Event;
use super::geometry::Pose;
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::placement::check_heading;
use super::setup::UnitId;
use crate::engine::Seat;

const LEAST_REPAIR_ROLL: u8 = 5;

fn require(holds: bool, illegal: IllegalMove) -> Result<(), IllegalMove> {
    holds.then_some(()).ok_or(illegal)
}

impl StateReader<'_> {
    pub(super) fn check_ship_action(self, seat: Seat, action: &Action) -> Result<(), IllegalMove> {
        let own = |unit: UnitId| self.check_friend(seat, unit).map(|()| &self.state[unit]);
        let is_weakened = |unit, region| self.weakened_regions(unit).any(|weakened| weakened == region);
        match *action {
            Action::ShiftDamage { unit, from, to } => {
                let ship = own(unit)?;
                self.check_region(unit, from).and(self.check_region(unit, to))?;
                require(from != to && is_weakened(unit, from) && ship.shield(to) > 0, IllegalMove::BadShift)
            }
            Action::CallSupport { unit } => {
                own(unit).and_then(|_| require(self.has_commander(unit), IllegalMove::NoCommander))
            }
            Action::CoordinateFire { unit } => own(unit).map(drop),
            Action::FullAhead { unit } => require(!own(unit)?.deeds.moved, IllegalMove::HasMoved),
            Action::ComeAbout { unit, heading } => {
                require(!own(unit)?.deeds.moved, IllegalMove::HasMoved).and(check_heading(heading))
            }
            Action::Repair { unit, region } => {
                require(own(unit)?.deeds.fired == 0, IllegalMove::HasFired)?;
                self.check_region(unit, region)?;
                require(self.damaged_regions(unit).any(|damaged| damaged == region), IllegalMove::NotDamaged)
            }
            Action::Regenerate { unit, region } => require(
                own(unit)?.deeds.favoured.is_none() && is_weakened(unit, region),
                IllegalMove::CannotRegenerate,
            ),
            _ => Err(IllegalMove::WrongPhase),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn take_ship_action(&mut self, action: &Action) {
        let event = match *action {
            Action::ShiftDamage { unit, from, to } => {
                self.state[unit].shields[from.slot()] += 1;
                self.state[unit].shields[to.slot()] -= 1;
                Event::DamageShifted { unit, from, to }
            }
            Action::CallSupport { unit } => {
                self.state[unit].boosts.command += 1;
                Event::SupportCalled { unit }
            }
            Action::CoordinateFire { unit } => {
                self.state[unit].boosts.rerolls += 1;
                Event::FireCoordinated { unit }
            }
            Action::FullAhead { unit } => {
                self.state[unit].boosts.double_movement = true;
                Event::FullAheadOrdered { unit }
            }
            Action::ComeAbout { unit, heading } => {
                self.state[unit].pose = self.state[unit].pose.map(|pose| Pose { heading, ..pose });
                Event::CameAbout { unit, heading }
            }
            Action::Repair { unit, region } => {
                let roll = self.d6();
                let restored = roll >= LEAST_REPAIR_ROLL;
                if restored {
                    self.state[unit].shields[region.slot()] = self.setup[unit].shields;
                }
                Event::RepairRolled { unit, region, roll, restored }
            }
            _ => return,
        };
        self.events.public(|| event);
    }
}
