//! One battery's fire, from the hit roll to the damage that it does.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::event::Event;
use super::geometry::Sector;
use super::handles::Resolver;
use super::profile::MAX_CRAFT;
use super::setup::{DamageDie, UnitId};
use super::state::Step;

/// Which of a volley's two rolls this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Roll {
    Hit,
    Damage,
}

/// A die as it fell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(super) struct Die {
    pub face: u8,
    /// The craft at which it is aimed, as a place in the target's `hulls`; 0 for a ship.
    pub craft: u8,
}

/// A volley whose dice are on the table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(super) struct Volley {
    pub unit: UnitId,
    pub target: UnitId,
    /// Null against a squadron.
    pub region: Option<Sector>,
    pub roll: Roll,
    /// The highest face that misses in the hit roll.
    pub misses_up_to: u8,
    pub dice: Vec<Die>,
}

impl Volley {
    pub(super) fn hits(&self) -> impl Iterator<Item = &Die> {
        self.dice.iter().filter(|die| die.face > self.misses_up_to)
    }

    /// What a damage roll does to each craft; a ship is the first.
    pub(super) fn damage(&self, kind: DamageDie) -> [u8; MAX_CRAFT] {
        self.dice.iter().fold([0u8; MAX_CRAFT], |mut damage, die| {
            let craft = usize::from(die.craft);
            damage[craft] = damage[craft].saturating_add(kind.damage(die.face));
            damage
        })
    }
}

impl Resolver<'_> {
    pub(super) fn fire(
        &mut self,
        unit: UnitId,
        battery: u8,
        target: UnitId,
        region: Option<Sector>,
        split: Option<&[u8]>,
    ) {
        let Ok(shot) = self.reader().aim(unit, battery, target) else { return };
        self.state[unit].deeds.fired |= 1 << battery;
        self.state[unit].commanded = false;
        self.state[unit].was_escorted = false;
        let undivided = [shot.dice];
        let aims = (0..MAX_CRAFT as u8).zip(split.unwrap_or(&undivided));
        let aims = aims.flat_map(|(craft, &dice)| std::iter::repeat_n(craft, dice.into()));
        let volley = Volley {
            unit,
            target,
            region: split.is_none().then(|| region.unwrap_or(Sector::All)),
            roll: Roll::Hit,
            misses_up_to: self.setup[unit].misses_up_to(&self.setup[target]),
            dice: aims.map(|craft| Die { face: self.d6(), craft }).collect(),
        };
        self.events.public(|| Event::Fired { battery, band: shot.band, volley: volley.clone() });
        self.state.step = Step::Reroll(volley);
    }

    pub(super) fn reroll(&mut self, die: u8) {
        let Step::Reroll(volley) = &mut self.state.step else { return };
        let unit = volley.unit;
        let roll = volley.roll;
        let to = self.chance.die(if roll == Roll::Hit { 6 } else { self.setup.options.damage_die.sides() });
        let from = std::mem::replace(&mut volley.dice[usize::from(die)].face, to);
        self.state[unit].boosts.rerolls -= 1;
        self.events.public(|| Event::Rerolled { unit, roll, die, from, to });
    }

    /// Lets the dice stand: hits are rolled for damage, and damage is dealt.
    pub(super) fn accept_roll(&mut self, volley: Volley) -> Step {
        let unit = volley.unit;
        let target = volley.target;
        let kind = self.setup.options.damage_die;
        match (volley.roll, volley.region) {
            (Roll::Hit, _) => {
                let dice =
                    volley.hits().map(|hit| Die { face: self.chance.die(kind.sides()), ..*hit }).collect();
                let volley = Volley { roll: Roll::Damage, dice, ..volley };
                if !volley.dice.is_empty() {
                    let damage = || volley.dice.iter().map(|die| u16::from(kind.damage(die.face))).sum();
                    self.events.public(|| Event::DamageRolled {
                        unit,
                        target,
                        dice: volley.dice.clone(),
                        damage: damage(),
                    });
                }
                Step::Reroll(volley)
            }
            (Roll::Damage, Some(region)) => self.strike_shield(unit, target, region, volley.damage(kind)[0]),
            (Roll::Damage, None) => {
                for (craft, damage) in (0..MAX_CRAFT as u8).zip(volley.damage(kind)) {
                    self.damage_hull(target, craft, damage);
                }
                Step::Fire { unit }
            }
        }
    }

    /// Damage beyond what is left of a hull is lost.
    pub(super) fn damage_hull(&mut self, unit: UnitId, craft: u8, damage: u8) {
        let hull = &mut self.state[unit].hulls[usize::from(craft)];
        let damage = damage.min(*hull);
        if damage == 0 {
            return;
        }
        *hull -= damage;
        self.events.public(|| Event::HullDamaged { unit, craft, damage, left: *hull });
        if self.state[unit].is_destroyed() {
            self.remove(unit);
        }
    }

    pub(super) fn remove(&mut self, unit: UnitId) {
        self.keep_escort_dice(self.setup.owner(unit));
        self.state[unit] = Default::default();
        self.state.orders.iter_mut().flatten().for_each(|order| order.retain(|listed| *listed != unit));
        self.events.public(|| Event::Destroyed { unit });
    }
}
