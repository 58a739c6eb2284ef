//! What a battery can fire at, and with how many dice.

use super::geometry::{Band, Sector};
use super::handles::StateReader;
use super::illegal_move::IllegalMove;
use super::profile::{Battery, Class};
use super::setup::UnitId;

/// A battery that bears on a target.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shot {
    pub unit: UnitId,
    pub battery: u8,
    pub target: UnitId,
    pub band: Band,
    /// After every modifier.
    pub dice: u8,
}

impl StateReader<'_> {
    /// A battery's dice with the firer's bonuses, which never lend it range. A charge forfeits them.
    pub(super) fn firepower(self, id: UnitId, battery: Battery, band: Band) -> u8 {
        let unit = &self.state[id];
        match battery.dice(band, unit.has_charged()) * unit.strength() {
            0 => 0,
            dice if unit.has_charged() && self.setup.charge_forfeits_bonus_dice => dice,
            dice => dice + unit.boosts.dice + u8::from(unit.commanded) + u8::from(self.has_escort_die(id)),
        }
    }

    /// What is left of `firepower` against this target.
    pub(super) fn dice_against(self, unit: UnitId, firepower: u8, target: UnitId) -> u8 {
        let dice = firepower.saturating_sub(self.state[target].boosts.evasion);
        let halved = self.setup[unit].class == Class::Capital && self.setup[target].class.is_squadron();
        if halved { dice / 2 } else { dice }
    }

    pub(super) fn aim(self, unit: UnitId, battery: u8, target: UnitId) -> Result<Shot, IllegalMove> {
        let guns = *self.setup[unit].batteries.get(usize::from(battery)).ok_or(IllegalMove::NoSuchBattery)?;
        if self.state[unit].deeds.has_fired(battery) {
            return Err(IllegalMove::AlreadyFired);
        }
        let from = self.base(unit);
        let to = self.base(target);
        let band = from.band(to).ok_or(IllegalMove::OutOfRange)?;
        if !guns.arc.covers(from.pose.quarter_of(to.pose)) {
            return Err(IllegalMove::OutOfArc);
        }
        let firepower = self.firepower(unit, guns, band);
        match self.dice_against(unit, firepower, target) {
            0 if firepower == 0 => Err(IllegalMove::OutOfRange),
            0 => Err(IllegalMove::NoDice),
            dice => Ok(Shot { unit, battery, target, band, dice }),
        }
    }

    pub(super) fn reachable_regions(self, shot: Shot) -> impl Iterator<Item = Sector> {
        let guns = self.setup[shot.unit].batteries[usize::from(shot.battery)];
        let reach = guns.reach(self.state[shot.unit].has_charged());
        let firer = self.base(shot.unit);
        let target = self.base(shot.target);
        self.setup[shot.target]
            .regions()
            .iter()
            .copied()
            .filter(move |&region| target.exposes(region, firer, reach))
    }

    /// Every shot that the unit can still take.
    pub(super) fn shots(self, unit: UnitId) -> impl Iterator<Item = Shot> {
        let batteries = 0..self.setup[unit].batteries.len() as u8;
        let aimed = batteries.flat_map(move |battery| {
            self.enemies(unit).filter_map(move |target| self.aim(unit, battery, target).ok())
        });
        aimed.filter(move |&shot| {
            !self.setup[shot.target].large || self.reachable_regions(shot).next().is_some()
        })
    }

    pub(super) fn check_fire(
        self,
        unit: UnitId,
        battery: u8,
        target: UnitId,
        region: Option<Sector>,
        split: Option<&[u8]>,
    ) -> Result<(), IllegalMove> {
        self.check_enemy(self.setup.owner(unit), target)?;
        let shot = self.aim(unit, battery, target)?;
        if self.setup[target].class.is_squadron() {
            return if region.is_some() {
                Err(IllegalMove::BadRegion)
            } else {
                self.check_split(shot, split.unwrap_or(&[]))
            };
        }
        if split.is_some() {
            return Err(IllegalMove::CannotSplit);
        }
        let region = region.unwrap_or(Sector::All);
        self.check_region(target, region)?;
        self.reachable_regions(shot)
            .any(|reached| reached == region)
            .then_some(())
            .ok_or(IllegalMove::RegionOutOfReach)
    }

    fn check_split(self, shot: Shot, split: &[u8]) -> Result<(), IllegalMove> {
        let sound = split.len() == usize::from(self.setup[shot.target].craft)
            && split.iter().map(|&dice| u32::from(dice)).sum::<u32>() == u32::from(shot.dice)
            && split.iter().zip(self.state[shot.target].hulls).all(|(&dice, hull)| dice == 0 || hull > 0);
        sound.then_some(()).ok_or(IllegalMove::BadSplit { dice: shot.dice })
    }
}
