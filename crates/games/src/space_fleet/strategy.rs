//! How bots evaluate a state, in the points that fleets are bought with. No rule depends on it.

use super::SpaceFleet;
use super::geometry::{Band, Base, INCH, Sector};
use super::handles::StateReader;
use super::setup::{Setup, UnitId};
use super::state::{Boosts, State, Step};
use super::volley::Roll;
use crate::bots::{Effort, Strategy};
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// The share of a unit's cost that only its destruction takes away.
const AFLOAT: f32 = 0.35;
/// A shield point, against a point of hull. One of four regions counts for half of that.
const SHIELD: f32 = 0.6;
/// How much of its expected damage counts for a shot that is about to be taken, and for a later one.
const IMMINENT: f32 = 0.8;
const LATER: f32 = 0.25;
/// The loss for each inch between a unit and short range, and for pointing straight away from the enemy.
const PER_INCH: f32 = 0.012;
const FACING_AWAY: f32 = 0.05;
/// What an unplayed tactic keeps of its cost, and the worth of a point of any boost.
const HELD: f32 = 0.2;
const BOOST: f32 = 0.15;
/// The lead that gives odds of e to 1.
const SCALE: f32 = 18.0;
const MEAN_DAMAGE: f32 = 1.5;

impl Strategy for SpaceFleet {
    const EFFORT: Effort = Effort { work: 12_000, breadth: 6, paired: true, ..Effort::DEFAULT };

    fn evaluate(setup: &Setup, state: &State, seat: Seat) -> f32 {
        StateReader { setup, state }.evaluate(seat)
    }

    fn deck_cards(setup: &Setup, seat: Seat) -> Vec<CardId> {
        setup.deck_cards(seat)
    }

    fn with_blanks(setup: &Setup, seat: Seat, card: &CardId) -> Option<Setup> {
        setup.with_blanks(seat, card)
    }

    fn first_player(_setup: &Setup, state: &State) -> Seat {
        state.starter
    }

    /// An activation is one turn, even while the defender reroutes.
    fn turn(_setup: &Setup, state: &State) -> u32 {
        let unit = state.step.active_unit().map_or(u8::MAX, |unit| unit.0);
        u32::from(u16::from_be_bytes([state.round, unit]))
    }
}

impl StateReader<'_> {
    pub(super) fn evaluate(self, seat: Seat) -> f32 {
        let own_position: f32 = self.fleet(seat).map(|unit| self.prospects(unit)).sum();
        // The enemy's positions are left out. Both sides gain by closing in, so the terms would cancel.
        let threats: f32 = self
            .fleet(seat.opponent())
            .map(|unit| self.threat(unit, self.base(unit), self.is_firing(unit)))
            .sum();
        let lead = self.material(seat) - self.material(seat.opponent()) + own_position - threats;
        1.0 / (1.0 + (-lead / SCALE).exp())
    }

    fn material(self, seat: Seat) -> f32 {
        let cards: f32 = self.hand(seat).map(|index| f32::from(self.setup.tactics[index].rules.cost)).sum();
        self.setup.roster(seat).map(|unit| self.worth(unit)).sum::<f32>() + HELD * cards
    }

    fn shield_weight(self, unit: UnitId) -> f32 {
        if self.setup[unit].large { SHIELD / 2.0 } else { SHIELD }
    }

    /// What one point of a unit's hull is worth.
    fn point(self, unit: UnitId) -> f32 {
        let profile = &self.setup[unit];
        let shields = f32::from(profile.shields) * profile.regions().len() as f32 * self.shield_weight(unit);
        (1.0 - AFLOAT) * f32::from(profile.cost) / (f32::from(profile.hull * profile.craft) + shields)
    }

    fn worth(self, id: UnitId) -> f32 {
        let profile = &self.setup[id];
        let unit = &self.state[id];
        if unit.is_destroyed() {
            return 0.0;
        }
        let sum = |points: &[u8]| points.iter().copied().map(f32::from).sum::<f32>();
        // A region that is down no longer regenerates, and an even shield leaves no weak spot.
        let weakest =
            unit.shields[..profile.regions().len()].iter().min().map_or(0.0, |&least| f32::from(least));
        let shields = 0.75 * sum(&unit.shields) + 0.25 * weakest * profile.regions().len() as f32;
        let health = sum(&unit.hulls) + shields * self.shield_weight(id) - self.damage_in_flight(id);
        let presence =
            f32::from(unit.strength()) / f32::from(profile.craft) - 0.4 * f32::from(unit.skips_activation);
        let Boosts { rerolls, dice, .. } = unit.boosts;
        let boosts = rerolls + dice + u8::from(unit.commanded);
        AFLOAT * f32::from(profile.cost) * presence + health * self.point(id) + BOOST * f32::from(boosts)
    }

    /// Damage that is rolled or being rolled against a unit but not yet dealt, in points of hull.
    fn damage_in_flight(self, unit: UnitId) -> f32 {
        match self.state.step {
            Step::Reroute { target, damage, .. } if target == unit => {
                f32::from(damage) * self.shield_weight(unit)
            }
            Step::Reroll(ref volley) if volley.target == unit => {
                let damage = match volley.roll {
                    Roll::Hit => volley.hits().count() as f32 * MEAN_DAMAGE,
                    Roll::Damage => {
                        volley.damage(self.setup.options.damage_die).into_iter().map(f32::from).sum()
                    }
                };
                self.harm(unit, volley.region, damage)
            }
            _ => 0.0,
        }
    }

    /// What damage to a region comes to, in points of hull.
    fn harm(self, target: UnitId, region: Option<Sector>, damage: f32) -> f32 {
        let unit = &self.state[target];
        let absorbed = region.map_or(0.0, |region| damage.min(unit.shield(region).into()));
        let hull: f32 = unit.hulls.into_iter().map(f32::from).sum();
        absorbed * self.shield_weight(target) + (damage - absorbed).min(hull)
    }

    fn is_firing(self, unit: UnitId) -> bool {
        self.state.step.active_unit() == Some(unit)
            && !matches!(self.state.step, Step::Command { .. } | Step::Movement { .. })
    }

    /// The worth of a unit's position. One that has paid for a better move is judged by where that can end.
    fn prospects(self, id: UnitId) -> f32 {
        let unit = &self.state[id];
        let from = |base: Base, firing: bool| self.threat(id, base, firing) - self.remoteness(id, base);
        if self.state.step == (Step::Movement { unit: id })
            && (unit.has_charged() || unit.boosts != Boosts::default())
        {
            let ends = self.courses(id).into_iter().filter_map(|legs| self.destination(id, &legs).ok());
            ends.map(|pose| from(self.base_at(id, pose), true)).fold(f32::MIN, f32::max)
        } else {
            from(self.base(id), self.is_firing(id))
        }
    }

    fn remoteness(self, unit: UnitId, base: Base) -> f32 {
        let gaps =
            self.enemies(unit).map(|enemy| self.base(enemy)).map(|enemy| (base.gap(enemy), enemy.pose));
        gaps.min_by_key(|&(gap, _)| gap).map_or(0.0, |(gap, nearest)| {
            let inches = (gap - Band::Short.limit()).max(0) as f32 / INCH as f32;
            let away = base.pose.turn_towards(nearest).abs() as f32 / 180.0;
            f32::from(self.setup[unit].cost) * (PER_INCH * inches + FACING_AWAY * away)
        })
    }

    /// The damage that a unit standing on `base` can expect to do, with each battery on its best target.
    fn threat(self, unit: UnitId, base: Base, firing: bool) -> f32 {
        let profile = &self.setup[unit];
        let mut best = [0.0f32; u8::BITS as usize];
        for target in self.enemies(unit) {
            let enemy = self.base(target);
            let Some(band) = base.band(enemy) else { continue };
            let quarter = base.pose.quarter_of(enemy.pose);
            let facing = enemy.pose.quarter_of(base.pose);
            let region = self.setup[target].regions().iter().copied().find(|region| region.covers(facing));
            let per_die = MEAN_DAMAGE * f32::from(6 - profile.misses_up_to(&self.setup[target])) / 6.0;
            for (&battery, best) in
                profile.batteries.iter().zip(&mut best).filter(|(battery, _)| battery.arc.covers(quarter))
            {
                let dice = self.dice_against(unit, self.firepower(unit, battery, band), target);
                *best = best.max(self.harm(target, region, f32::from(dice) * per_die) * self.point(target));
            }
        }
        let is_loaded = |battery: u8| firing && !self.state[unit].deeds.has_fired(battery);
        best.into_iter()
            .zip(0..)
            .map(|(harm, battery)| harm * if is_loaded(battery) { IMMINENT } else { LATER })
            .sum()
    }
}
