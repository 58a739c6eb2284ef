//! Judges an action by the phase. Each topic checks the details of its own actions.

use super::action::Action;
use super::handles::StateReader;
use super::illegal_move::IllegalMove;
use super::setup::UnitId;
use super::state::Step;
use crate::engine::Seat;

impl StateReader<'_> {
    pub(super) fn check(self, seat: Seat, action: &Action) -> Result<(), IllegalMove> {
        if !self.to_act().contains(seat) {
            return Err(IllegalMove::NotYourTurn);
        }
        match (&self.state.step, action) {
            (Step::Placement { .. }, &Action::Place { unit, at }) => self.check_placement(seat, unit, at),
            (Step::Orders, Action::WriteOrder { units }) => self.check_order(seat, units),
            (Step::Dives { .. }, &Action::Dive { unit, target }) => self.check_dive(seat, unit, target),
            (_, Action::PlayCard { card, unit }) => self.check_tactic(seat, card, *unit),
            (&Step::Command { unit, .. }, &Action::Command { squadron }) => {
                self.check_command(unit, squadron)
            }
            (&Step::Movement { unit }, Action::Charge {}) => self.check_charge(unit),
            (&Step::Movement { unit }, Action::Move { legs }) => self.destination(unit, legs).map(drop),
            (&Step::Fire { unit }, Action::Fire { battery, target, region, split }) => {
                self.check_fire(unit, *battery, *target, *region, split.as_deref())
            }
            (Step::Reroll(volley), &Action::Reroll { die }) => {
                volley.dice.get(usize::from(die)).map(drop).ok_or(IllegalMove::NoSuchDie)
            }
            (&Step::Reroute { target, damage, .. }, &Action::Reroute { damage: spread }) => {
                self.check_reroute(target, damage, spread)
            }
            (Step::Placement { .. } | Step::Orders | Step::Movement { .. } | Step::Reroute { .. }, _) => {
                Err(IllegalMove::WrongPhase)
            }
            (_, Action::Pass {}) => Ok(()),
            (Step::Actions { .. }, _) => self.check_ship_action(seat, action),
            _ => Err(IllegalMove::WrongPhase),
        }
    }

    fn check_order(self, seat: Seat, units: &[UnitId]) -> Result<(), IllegalMove> {
        let complete =
            units.len() == self.fleet(seat).count() && self.fleet(seat).all(|unit| units.contains(&unit));
        complete.then_some(()).ok_or(IllegalMove::BadOrder)
    }
}
