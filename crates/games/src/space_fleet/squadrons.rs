//! What squadrons alone do or gain: dives, escorts and command.

use super::event::Event;
use super::geometry::{Band, CLOSE};
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::profile::Class;
use super::setup::UnitId;
use super::state::Step;
use crate::engine::Seat;

const DIVE_DAMAGE: u8 = 2;

impl StateReader<'_> {
    fn squadrons_within(self, range: i32, ship: UnitId) -> impl Iterator<Item = UnitId> {
        self.fleet(self.setup.owner(ship)).filter(move |&unit| {
            self.setup[unit].class.is_squadron() && self.base(ship).is_within(range, self.base(unit))
        })
    }

    /// Whether the unit is one of two or more squadrons that are close to a friendly cruiser or corvette.
    fn is_escorted(self, unit: UnitId) -> bool {
        let escorts = |ship: UnitId| {
            matches!(self.setup[ship].class, Class::Cruiser | Class::Corvette)
                && self.base(ship).is_within(CLOSE, self.base(unit))
                && self.squadrons_within(CLOSE, ship).count() >= 2
        };
        self.setup[unit].class.is_squadron()
            && self.state[unit].pose.is_some()
            && self.fleet(self.setup.owner(unit)).any(escorts)
    }

    pub(super) fn has_escort_die(self, unit: UnitId) -> bool {
        self.state[unit].was_escorted || self.is_escorted(unit)
    }

    pub(super) fn has_commander(self, unit: UnitId) -> bool {
        !self.setup[unit].class.is_squadron() && !self.state[unit].commander_lost
    }

    pub(super) fn command(self, unit: UnitId) -> u8 {
        if self.has_commander(unit) { self.setup[unit].command + self.state[unit].boosts.command } else { 0 }
    }

    pub(super) fn commandable(self, ship: UnitId) -> impl Iterator<Item = UnitId> {
        self.squadrons_within(Band::Medium.limit(), ship)
            .filter(move |&squadron| !self.state[squadron].commanded)
    }

    pub(super) fn check_command(self, ship: UnitId, squadron: UnitId) -> Result<(), IllegalMove> {
        self.commandable(ship).any(|near| near == squadron).then_some(()).ok_or(IllegalMove::CannotCommand)
    }

    fn is_last_fighter(self, unit: UnitId) -> bool {
        self.setup[unit].class == Class::Fighter && self.state[unit].strength() == 1
    }

    fn is_dive_target(self, unit: UnitId, target: UnitId) -> bool {
        self.setup[target].level == 2 && self.base(unit).is_within(CLOSE, self.base(target))
    }

    pub(super) fn check_dive(self, seat: Seat, unit: UnitId, target: UnitId) -> Result<(), IllegalMove> {
        self.check_friend(seat, unit)?;
        self.check_enemy(seat, target)?;
        if !self.is_last_fighter(unit) {
            return Err(IllegalMove::NotLastFighter);
        }
        self.is_dive_target(unit, target).then_some(()).ok_or(IllegalMove::BadDiveTarget)
    }

    /// Each fighter that can dive, with its target.
    pub(super) fn dives(self, seat: Seat) -> impl Iterator<Item = (UnitId, UnitId)> {
        let fighters = self.fleet(seat).filter(move |&unit| self.is_last_fighter(unit));
        let pairs = fighters.flat_map(move |unit| self.enemies(unit).map(move |target| (unit, target)));
        pairs.filter(move |&(unit, target)| self.is_dive_target(unit, target))
    }
}

impl Resolver<'_> {
    /// Records which of a seat's squadrons are escorted, before a move or a loss can break up their group.
    pub(super) fn keep_escort_dice(&mut self, seat: Seat) {
        for unit in self.setup.ids().filter(|unit| self.setup.owner(*unit) == seat) {
            self.state[unit].was_escorted = self.reader().has_escort_die(unit);
        }
    }

    /// Opens an activation. The owner is asked only if there are more squadrons than command.
    pub(super) fn offer_command(&mut self, ship: UnitId) -> Step {
        let left = self.reader().command(ship);
        let squadrons: Vec<_> = if left > 0 { self.reader().commandable(ship).collect() } else { Vec::new() };
        if squadrons.len() > left.into() {
            return Step::Command { unit: ship, left };
        }
        squadrons.into_iter().for_each(|squadron| self.command(ship, squadron));
        Step::Movement { unit: ship }
    }

    pub(super) fn command(&mut self, ship: UnitId, squadron: UnitId) {
        if let Step::Command { left, .. } = &mut self.state.step {
            *left -= 1;
        }
        self.state[squadron].commanded = true;
        self.events.public(|| Event::Commanded { unit: ship, squadron });
    }

    pub(super) fn dive(&mut self, unit: UnitId, target: UnitId) {
        let roll = self.d6();
        self.events.public(|| Event::Dived { unit, target, roll });
        self.remove(unit);
        match roll {
            5 => self.damage_hull(target, 0, DIVE_DAMAGE),
            6 => self.roll_for_commander(target),
            _ => {}
        }
    }

    fn roll_for_commander(&mut self, unit: UnitId) {
        let roll = self.d6();
        let saved = 2 * roll < self.setup[unit].movement;
        if !saved {
            self.state[unit].commander_lost = true;
            self.state[unit].skips_activation = true;
        }
        self.events.public(|| Event::SaveRolled { unit, roll, saved });
    }
}
