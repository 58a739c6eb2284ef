//! Shield regions: taking damage, rerouting it, and regenerating.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::event::Event;
use super::geometry::Sector;
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::setup::UnitId;
use super::state::Step;

/// Points for each of a large ship's shield regions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Spread {
    front: u8,
    port: u8,
    rear: u8,
    starboard: u8,
}

impl Spread {
    fn by_slot(self) -> [u8; 4] {
        [self.front, self.port, self.rear, self.starboard]
    }
}

impl From<[u8; 4]> for Spread {
    fn from([front, port, rear, starboard]: [u8; 4]) -> Self {
        Self { front, port, rear, starboard }
    }
}

impl StateReader<'_> {
    pub(super) fn check_region(self, unit: UnitId, region: Sector) -> Result<(), IllegalMove> {
        self.setup[unit].regions().contains(&region).then_some(()).ok_or(IllegalMove::BadRegion)
    }

    pub(super) fn damaged_regions(self, unit: UnitId) -> impl Iterator<Item = Sector> {
        let profile = &self.setup[unit];
        profile
            .regions()
            .iter()
            .copied()
            .filter(move |&region| self.state[unit].shield(region) < profile.shields)
    }

    /// The regions that are damaged but still up, and so can recover without a repair.
    pub(super) fn weakened_regions(self, unit: UnitId) -> impl Iterator<Item = Sector> {
        self.damaged_regions(unit).filter(move |&region| self.state[unit].shield(region) > 0)
    }

    pub(super) fn check_reroute(self, target: UnitId, damage: u8, spread: Spread) -> Result<(), IllegalMove> {
        let shares = spread.by_slot();
        let sound = shares.into_iter().map(u16::from).sum::<u16>() == u16::from(damage)
            && shares.into_iter().zip(self.state[target].shields).all(|(share, shield)| share <= shield);
        sound.then_some(()).ok_or(IllegalMove::BadReroute { damage })
    }
}

impl Resolver<'_> {
    pub(super) fn strike_shield(&mut self, unit: UnitId, target: UnitId, region: Sector, damage: u8) -> Step {
        let shield = self.state[target].shield(region);
        let regions_up = self.state[target].shields.iter().filter(|&&shield| shield > 0).count();
        if (1..=shield).contains(&damage) && regions_up > 1 {
            return Step::Reroute { unit, target, region, damage };
        }
        self.damage_shield(target, region, damage.min(shield));
        self.damage_hull(target, 0, damage.saturating_sub(shield));
        Step::Fire { unit }
    }

    pub(super) fn reroute(&mut self, spread: Spread) {
        let Step::Reroute { unit, target, .. } = self.state.step else { return };
        for (region, share) in Sector::QUARTERS.into_iter().zip(spread.by_slot()) {
            self.damage_shield(target, region, share);
        }
        self.state.step = Step::Fire { unit };
    }

    fn damage_shield(&mut self, unit: UnitId, region: Sector, damage: u8) {
        if damage > 0 {
            let shield = &mut self.state[unit].shields[region.slot()];
            *shield -= damage;
            self.events.public(|| Event::ShieldDamaged { unit, region, damage, left: *shield });
        }
    }

    pub(super) fn regenerate_shields(&mut self) {
        for unit in self.setup.ids() {
            let ship = self.state[unit];
            let priority = |&region: &Sector| (ship.deeds.favoured != Some(region), ship.shield(region));
            let chosen = self.reader().weakened_regions(unit).min_by_key(priority);
            if let Some(region) = chosen {
                self.state[unit].shields[region.slot()] += 1;
                self.events.public(|| Event::Regenerated { unit, region });
            }
        }
    }
}
