//! Before the first round: placing the fleets, and the initiative.

use std::ops::RangeInclusive;

use super::event::Event;
use super::geometry::{DEPLOYMENT, INCH, Pose, TABLE};
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::setup::UnitId;
use super::state::Step;
use crate::engine::Seat;

pub(super) fn check_heading(heading: i32) -> Result<(), IllegalMove> {
    (0..360).contains(&heading).then_some(()).ok_or(IllegalMove::BadHeading)
}

impl StateReader<'_> {
    /// During placement, the units that `seat` has yet to place.
    pub(super) fn reserve(self, seat: Seat) -> impl Iterator<Item = UnitId> {
        self.setup.roster(seat).filter(move |&unit| self.state[unit].pose.is_none())
    }

    /// Where a unit's centre can be, along either axis, with its base on the table.
    pub(super) fn table_span(self, unit: UnitId) -> RangeInclusive<i32> {
        let radius = self.setup[unit].class.radius();
        radius..=TABLE - radius
    }

    /// The values of `y` at which a unit can be placed.
    pub(super) fn deployment_span(self, unit: UnitId) -> RangeInclusive<i32> {
        let radius = self.setup[unit].class.radius();
        let start = if self.setup.owner(unit) == Seat(0) { 0 } else { TABLE - DEPLOYMENT };
        start + radius..=start + DEPLOYMENT - radius
    }

    pub(super) fn check_placement(self, seat: Seat, unit: UnitId, at: Pose) -> Result<(), IllegalMove> {
        if !self.reserve(seat).any(|waiting| waiting == unit) {
            return Err(IllegalMove::NotInReserve);
        }
        if !self.table_span(unit).contains(&at.x) || !self.deployment_span(unit).contains(&at.y) {
            return Err(IllegalMove::OutsideDeployment);
        }
        check_heading(at.heading)?;
        self.check_clear(unit, at)
    }

    /// Free places on the front line, facing the enemy, from the middle outwards. There is always one.
    pub(super) fn berths(self, unit: UnitId) -> Vec<Pose> {
        let seat = self.setup.owner(unit);
        let span = self.deployment_span(unit);
        let (y, heading) = if seat == Seat(0) { (*span.end(), 90) } else { (*span.start(), 270) };
        let free =
            |x: i32| Some(Pose { x, y, heading }).filter(|&at| self.check_placement(seat, unit, at).is_ok());
        let to_starboard = if seat == Seat(0) { 1 } else { -1 };
        let regular =
            [0, -1, 1, -2, 2, -3, 3, -4, 4, -6, 6].map(|step| TABLE / 2 + step * to_starboard * 5 * INCH / 2);
        let mut berths: Vec<_> = regular.into_iter().filter_map(free).collect();
        if berths.is_empty() {
            // The first gap along the line starts at the table's corner or beside a base.
            let radius = self.setup[unit].class.radius();
            let beside =
                self.fleet(seat).map(|other| self.base(other)).map(|base| base.pose.x + base.radius + radius);
            berths.extend(beside.chain([radius]).find_map(free));
        }
        berths
    }
}

impl Resolver<'_> {
    pub(super) fn place(&mut self, seat: Seat, unit: UnitId, at: Pose) {
        self.state[unit].pose = Some(at);
        self.events.public(|| Event::Placed { unit, at });
        let next =
            [seat.opponent(), seat].into_iter().find(|&seat| self.reader().reserve(seat).next().is_some());
        self.state.step = match next {
            Some(seat) => Step::Placement { seat },
            None => {
                self.settle_initiative();
                self.begin_round()
            }
        };
    }

    fn settle_initiative(&mut self) {
        let costs = [Seat(0), Seat(1)].map(|seat| self.setup.cost(seat));
        let mut lead = costs[1].cmp(&costs[0]);
        while lead.is_eq() {
            let rolls = [self.d6(), self.d6()];
            self.events.public(|| Event::InitiativeRolled { rolls: rolls.to_vec() });
            lead = rolls[0].cmp(&rolls[1]);
        }
        let starter = Seat(lead.is_lt().into());
        self.state.starter = starter;
        self.events.public(|| Event::InitiativeWon { seat: starter, costs: costs.to_vec() });
    }
}
