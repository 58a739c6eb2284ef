//! The course of a round: makes a move, then runs through every step that leaves nothing to decide.

use super::action::Action;
use super::event::Event;
use super::handles::Resolver;
use super::setup::UnitId;
use super::state::{Boosts, RoundActivity, Step};
use crate::engine::Seat;

impl Resolver<'_> {
    pub(super) fn apply(&mut self, seat: Seat, action: &Action) {
        match (self.state.step.active_unit(), action) {
            (_, &Action::Place { unit, at }) => self.place(seat, unit, at),
            (_, Action::WriteOrder { units }) => self.write_order(seat, units),
            (_, &Action::Dive { unit, target }) => self.dive(unit, target),
            (_, Action::PlayCard { card, unit }) => {
                self.play_tactic(seat, card, *unit);
                if matches!(self.state.step, Step::Actions { .. }) {
                    self.finish_step();
                }
            }
            (Some(unit), &Action::Command { squadron }) => self.command(unit, squadron),
            (Some(unit), Action::Charge {}) => self.charge(unit),
            (Some(unit), Action::Move { legs }) => {
                self.travel(unit, legs);
                self.finish_step();
            }
            (Some(unit), Action::Fire { battery, target, region, split }) => {
                self.fire(unit, *battery, *target, *region, split.as_deref());
            }
            (_, &Action::Reroll { die }) => self.reroll(die),
            (_, &Action::Reroute { damage }) => self.reroute(damage),
            (_, &Action::Regenerate { unit, region }) => self.state[unit].deeds.favoured = Some(region),
            (_, Action::Pass {}) => {
                let phase = self.state.step.phase();
                self.events.public(|| Event::Passed { seat, phase });
                self.finish_step();
            }
            _ => {
                self.take_ship_action(action);
                self.finish_step();
            }
        }
        self.run_to_decision();
    }

    fn run_to_decision(&mut self) {
        while Seat::all(2).all(|seat| self.reader().survives(seat)) {
            if !self.is_idle() {
                return;
            }
            self.finish_step();
        }
        self.state.step = self.end_battle();
    }

    fn is_idle(&self) -> bool {
        let reader = self.reader();
        match self.state.step {
            Step::Orders => reader.to_act().is_empty(),
            Step::Dives { seat } => reader.dives(seat).next().is_none(),
            Step::Preparation { seat } => reader.tactic_plays(seat).next().is_none(),
            Step::Command { unit, left } => left == 0 || reader.commandable(unit).next().is_none(),
            Step::Fire { unit } => reader.shots(unit).next().is_none(),
            Step::Reroll(ref volley) => volley.dice.is_empty() || self.state[volley.unit].boosts.rerolls == 0,
            _ => false,
        }
    }

    fn finish_step(&mut self) {
        let starter = self.state.starter;
        let second = starter.opponent();
        self.state.step = match std::mem::replace(&mut self.state.step, Step::Over) {
            Step::Orders => Step::Dives { seat: starter },
            Step::Dives { seat } if seat == starter => Step::Dives { seat: second },
            Step::Dives { .. } => Step::Preparation { seat: starter },
            Step::Preparation { seat } if seat == starter => Step::Preparation { seat: second },
            Step::Preparation { .. } => self.activate_next(starter),
            Step::Command { unit, .. } => Step::Movement { unit },
            Step::Movement { unit } => Step::Fire { unit },
            Step::Reroll(volley) => self.accept_roll(volley),
            Step::Fire { unit } => self.activate_next(self.setup.owner(unit).opponent()),
            Step::Actions { seat } if seat == starter => Step::Actions { seat: second },
            Step::Actions { .. } => self.end_round(),
            unskippable @ (Step::Placement { .. } | Step::Reroute { .. } | Step::Over) => unskippable,
        };
    }

    pub(super) fn begin_round(&mut self) -> Step {
        self.state.round += 1;
        self.state.orders = Default::default();
        self.state.units.iter_mut().for_each(|unit| unit.deeds = RoundActivity::default());
        self.events.public(|| Event::RoundStarted { round: self.state.round });
        Step::Orders
    }

    fn write_order(&mut self, seat: Seat, units: &[UnitId]) {
        self.state.orders[seat] = Some(units.iter().copied().collect());
        self.events.secret(seat, |whole| Event::OrderWritten { seat, units: whole.then(|| units.to_vec()) });
    }

    /// Starts the next activation, which is `seat`'s unless its list is finished.
    fn activate_next(&mut self, seat: Seat) -> Step {
        let mut next_of = |seat: Seat| self.state.orders[seat].as_mut()?.pop_at(0);
        let Some(unit) = next_of(seat).or_else(|| next_of(seat.opponent())) else {
            self.state.units.iter_mut().for_each(|unit| unit.boosts = Boosts::default());
            return Step::Actions { seat: self.state.starter };
        };
        self.state[unit].deeds.activated = true;
        if std::mem::take(&mut self.state[unit].skips_activation) {
            self.events.public(|| Event::ActivationSkipped { unit });
            return self.activate_next(self.setup.owner(unit).opponent());
        }
        self.events.public(|| Event::Activated { unit });
        self.offer_command(unit)
    }

    fn end_round(&mut self) -> Step {
        self.regenerate_shields();
        if self.state.round < self.setup.options.rounds { self.begin_round() } else { self.end_battle() }
    }

    fn end_battle(&mut self) -> Step {
        let scores = [Seat(0), Seat(1)].map(|seat| self.reader().score(seat));
        self.events.public(|| Event::BattleEnded { scores: scores.to_vec() });
        Step::Over
    }
}
