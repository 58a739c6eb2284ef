//! [`StateReader`] answers questions about a battle, and [`Resolver`] changes it. Each topic's file adds its
//! rules to both.

use super::event::Event;
use super::geometry::{Base, Pose};
use super::illegal_move::IllegalMove;
use super::setup::{Setup, UnitId};
use super::state::{State, Step};
use crate::engine::{Chance, Events, Outcome, Seat, Seats};

#[derive(Clone, Copy)]
pub(super) struct StateReader<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
}

impl StateReader<'_> {
    /// The units that `seat` has on the table.
    pub(super) fn fleet(self, seat: Seat) -> impl Iterator<Item = UnitId> {
        self.setup.roster(seat).filter(move |&unit| self.state[unit].pose.is_some())
    }

    pub(super) fn enemies(self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.fleet(self.setup.owner(unit).opponent())
    }

    /// The base of a unit that is on the table.
    pub(super) fn base(self, unit: UnitId) -> Base {
        self.base_at(unit, self.state[unit].pose.unwrap_or_default())
    }

    pub(super) fn base_at(self, unit: UnitId, pose: Pose) -> Base {
        Base { pose, radius: self.setup[unit].class.radius() }
    }

    pub(super) fn check_clear(self, unit: UnitId, pose: Pose) -> Result<(), IllegalMove> {
        let base = self.base_at(unit, pose);
        let mut others = self.setup.ids().filter(|&other| other != unit && self.state[other].pose.is_some());
        if others.any(|other| self.base(other).overlaps(base)) {
            Err(IllegalMove::BasesOverlap)
        } else {
            Ok(())
        }
    }

    /// Passes only for a unit of `seat` that is on the table, so a client's id is then safe to index by.
    pub(super) fn check_friend(self, seat: Seat, unit: UnitId) -> Result<(), IllegalMove> {
        self.fleet(seat).any(|own| own == unit).then_some(()).ok_or(IllegalMove::NotYourUnit)
    }

    pub(super) fn check_enemy(self, seat: Seat, unit: UnitId) -> Result<(), IllegalMove> {
        self.check_friend(seat.opponent(), unit).map_err(|_| IllegalMove::NotAnEnemy)
    }

    pub(super) fn to_act(self) -> Seats {
        match self.state.step {
            Step::Over => Seats::NONE,
            Step::Orders => Seat::all(2).filter(|&seat| self.state.orders[seat].is_none()).collect(),
            Step::Reroute { target: unit, .. }
            | Step::Command { unit, .. }
            | Step::Movement { unit }
            | Step::Fire { unit } => Seats::only(self.setup.owner(unit)),
            Step::Reroll(ref volley) => Seats::only(self.setup.owner(volley.unit)),
            Step::Placement { seat }
            | Step::Dives { seat }
            | Step::Preparation { seat }
            | Step::Actions { seat } => Seats::only(seat),
        }
    }

    /// The cost of the enemy units that are destroyed.
    pub(super) fn score(self, seat: Seat) -> u16 {
        let destroyed = self.setup.roster(seat.opponent()).filter(|&unit| self.state[unit].is_destroyed());
        destroyed.map(|unit| u16::from(self.setup[unit].cost)).sum()
    }

    pub(super) fn survives(self, seat: Seat) -> bool {
        self.setup.roster(seat).any(|unit| !self.state[unit].is_destroyed())
    }

    pub(super) fn outcome(self) -> Option<Outcome> {
        (self.state.step == Step::Over).then(|| {
            if Seat::all(2).all(|seat| self.survives(seat)) {
                let ahead = Seat::all(2).filter(|&seat| self.score(seat) > self.score(seat.opponent()));
                Outcome { winners: ahead.collect(), reason: "round_limit" }
            } else {
                let survivors = Seat::all(2).filter(|&seat| self.survives(seat));
                Outcome { winners: survivors.collect(), reason: "fleet_destroyed" }
            }
        })
    }
}

pub(super) struct Resolver<'a> {
    pub setup: &'a Setup,
    pub state: &'a mut State,
    pub chance: &'a mut dyn Chance,
    pub events: &'a mut Events<Event>,
}

impl Resolver<'_> {
    pub(super) fn reader(&self) -> StateReader<'_> {
        StateReader { setup: self.setup, state: self.state }
    }

    pub(super) fn d6(&mut self) -> u8 {
        self.chance.die(6)
    }
}
