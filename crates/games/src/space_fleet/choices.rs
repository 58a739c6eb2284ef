//! A useful sample of the legal moves, for bots and for clients that know no rules.

use std::cmp::Reverse;

use super::action::Action;
use super::geometry::{CLOSE, INCH, Sector};
use super::gunnery::Shot;
use super::handles::StateReader;
use super::movement::{Leg, TURN_COSTS, turn_cost};
use super::setup::UnitId;
use super::state::Step;
use super::volley::Roll;
use crate::engine::Seat;

/// How many of the nearest enemies a unit is offered a course towards.
const QUARRIES: usize = 3;

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

impl StateReader<'_> {
    pub(super) fn choices(self, seat: Seat, moves: &mut Vec<Action>) {
        if !self.to_act().contains(seat) {
            return;
        }
        let is_legal = |action: &Action| self.check(seat, action).is_ok();
        match self.state.step {
            Step::Placement { .. } => {
                let next = self.reserve(seat).take(1);
                moves.extend(next.flat_map(|unit| {
                    self.berths(unit).into_iter().map(move |at| Action::Place { unit, at })
                }));
            }
            Step::Orders => {
                moves.extend(self.orders(seat).into_iter().map(|units| Action::WriteOrder { units }))
            }
            Step::Dives { .. } => {
                moves.extend(self.dives(seat).map(|(unit, target)| Action::Dive { unit, target }))
            }
            Step::Command { unit, .. } => {
                moves.extend(self.commandable(unit).map(|squadron| Action::Command { squadron }))
            }
            Step::Movement { unit } => {
                let courses = self.courses(unit).into_iter().map(|legs| Action::Move { legs });
                moves.extend(courses.chain([Action::Charge {}]).filter(is_legal));
            }
            Step::Fire { unit } => self.shots(unit).for_each(|shot| self.volleys(shot, moves)),
            Step::Reroll(ref volley) => {
                // Of the rerolls, only the worst die's is worth listing.
                let worst = volley.dice.iter().zip(0..=u8::MAX).min_by_key(|(die, _)| die.face);
                let poor_up_to = match volley.roll {
                    Roll::Hit => volley.misses_up_to,
                    Roll::Damage => self.setup.options.damage_die.sides() - 1,
                };
                moves.extend(
                    worst.filter(|(die, _)| die.face <= poor_up_to).map(|(_, die)| Action::Reroll { die }),
                );
            }
            Step::Reroute { target, region, damage, .. } => {
                let spreads = self.spreads(target, region, damage).into_iter();
                moves
                    .extend(spreads.map(|shares| Action::Reroute { damage: shares.into() }).filter(is_legal));
            }
            Step::Actions { .. } => {
                moves.extend(self.fleet(seat).flat_map(|unit| self.ship_actions(unit)).filter(is_legal))
            }
            Step::Preparation { .. } | Step::Over => {}
        }
        moves.extend(self.tactic_plays(seat).map(|(card, unit)| Action::PlayCard { card, unit }));
        moves.extend(Some(Action::Pass {}).filter(is_legal));
    }

    fn enemies_nearest_first(self, unit: UnitId) -> Vec<UnitId> {
        let mut enemies: Vec<_> = self.enemies(unit).collect();
        enemies.sort_by_key(|&enemy| self.base(unit).gap(self.base(enemy)));
        enemies
    }

    /// Most expensive first and last, and nearest to the enemy first and last.
    fn orders(self, seat: Seat) -> Vec<Vec<UnitId>> {
        let by_cost: Vec<_> = self.fleet(seat).collect();
        let mut by_gap = by_cost.clone();
        by_gap.sort_by_cached_key(|&unit| {
            self.enemies(unit).map(|enemy| self.base(unit).gap(self.base(enemy))).min()
        });
        distinct(
            [by_gap, by_cost]
                .into_iter()
                .flat_map(|order| [order.clone(), order.into_iter().rev().collect()]),
        )
    }

    /// Paths that may or may not be legal: at the nearest enemies, ahead, through each band of turn, and none.
    pub(super) fn courses(self, unit: UnitId) -> Vec<Vec<Leg>> {
        let base = self.base(unit);
        let allowance = self.allowance(unit);
        let left_after = |turn: i32| allowance - turn_cost(turn).unwrap_or(0);
        let mut legs = Vec::new();
        for enemy in self.enemies_nearest_first(unit).into_iter().take(QUARRIES) {
            let turn = base.pose.turn_towards(self.base(enemy).pose);
            let gap = base.gap(self.base(enemy));
            // Just inside the reach of a dive, and just inside short range.
            let stops = [CLOSE - INCH / 2, 2 * CLOSE - INCH / 2];
            legs.extend(stops.map(|stop| Leg { turn, distance: (gap - stop).min(left_after(turn)).max(0) }));
        }
        legs.extend([allowance, allowance / 2].map(|distance| Leg { turn: 0, distance }));
        for turn in
            TURN_COSTS[1..].iter().flat_map(|band| [band.up_to, -band.up_to]).filter(|&turn| turn != -180)
        {
            legs.extend([left_after(turn).max(0), 0].map(|distance| Leg { turn, distance }));
        }
        let moving = distinct(legs).into_iter().filter(|&leg| leg != Leg::default());
        moving.map(|leg| vec![leg]).chain([Vec::new()]).collect()
    }

    /// At a ship, each region in reach. At a squadron, the dice dealt among its weakest one, two or more craft.
    fn volleys(self, shot: Shot, moves: &mut Vec<Action>) {
        let Shot { battery, target, dice, .. } = shot;
        let fire = |region, split| Action::Fire { battery, target, region, split };
        moves.extend(self.reachable_regions(shot).map(|region| fire(Some(region), None)));
        if self.setup[target].class.is_squadron() {
            let hulls = &self.state[target].hulls[..self.setup[target].craft.into()];
            let mut flying: Vec<_> = (0..hulls.len()).filter(|&craft| hulls[craft] > 0).collect();
            flying.sort_by_key(|&craft| hulls[craft]);
            for width in (1..=flying.len().min(dice.into())).rev() {
                let mut split = vec![0; hulls.len()];
                flying[..width].iter().cycle().take(dice.into()).for_each(|&craft| split[craft] += 1);
                moves.push(fire(None, Some(split)));
            }
        }
    }

    /// Levelling the shields, sparing the struck region as far as that goes, and all on one region.
    fn spreads(self, target: UnitId, struck: Sector, damage: u8) -> Vec<[u8; 4]> {
        let shields = self.state[target].shields;
        let level = |spare: bool| {
            (0..damage).fold([0; 4], |mut shares, _| {
                let left = |slot: usize| shields[slot] - shares[slot];
                let is_struck = |slot: usize| slot == struck.slot();
                let open = (0..4).filter(|&slot| left(slot) > 0);
                let slot =
                    open.min_by_key(|&slot| (spare && is_struck(slot), Reverse(left(slot)), is_struck(slot)));
                shares[slot.unwrap_or(0)] += 1;
                shares
            })
        };
        let whole = (0..4).map(|chosen| std::array::from_fn(|slot| if slot == chosen { damage } else { 0 }));
        distinct([level(false), level(true)].into_iter().chain(whole))
    }

    /// Actions that may or may not be legal.
    fn ship_actions(self, unit: UnitId) -> Vec<Action> {
        let mut actions =
            vec![Action::CoordinateFire { unit }, Action::CallSupport { unit }, Action::FullAhead { unit }];
        let pose = self.base(unit).pose;
        actions.extend(self.enemies_nearest_first(unit).first().map(|&enemy| Action::ComeAbout {
            unit,
            heading: pose.turned(pose.turn_towards(self.base(enemy).pose)).heading,
        }));
        for region in self.damaged_regions(unit) {
            actions.push(Action::Repair { unit, region });
            actions.extend(Sector::QUARTERS.map(|to| Action::ShiftDamage { unit, from: region, to }));
        }
        actions
    }
}
