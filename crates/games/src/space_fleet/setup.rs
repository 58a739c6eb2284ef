//! What never changes during a battle: its options and the two fleets.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::{Index, RangeInclusive};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::profile::{Profile, Side};
use super::tactic::{self, Tactic};
use crate::engine::{Seat, SetupError};
use quarterdeck_cards::catalogue::{Card, CardId};

/// As many of the cheapest units as the budget buys.
pub(super) const MAX_UNITS: usize = 12;
pub(super) const MAX_TACTICS: usize = 3;
const ROUNDS: RangeInclusive<u8> = 1..=30;

/// What is rolled for each hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum DamageDie {
    /// A six-sided die, halved and rounded down: 0 to 3 damage.
    #[default]
    HalfD6,
    /// A three-sided die: 1 to 3 damage.
    D3,
}

impl DamageDie {
    pub(super) fn sides(self) -> u8 {
        match self {
            Self::HalfD6 => 6,
            Self::D3 => 3,
        }
    }

    pub(super) fn damage(self, face: u8) -> u8 {
        match self {
            Self::HalfD6 => face / 2,
            Self::D3 => face,
        }
    }
}

/// What the creator of a battle may choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    /// After this round, the seat that has destroyed more points wins.
    #[schema(minimum = 1, maximum = 30)]
    pub rounds: u8,
    pub damage_die: DamageDie,
}

impl Default for Options {
    fn default() -> Self {
        Self { rounds: 12, damage_die: DamageDie::default() }
    }
}

impl Options {
    pub(super) fn check(self) -> Result<(), SetupError> {
        let limits = || format!("A battle lasts {} to {} rounds.", ROUNDS.start(), ROUNDS.end());
        ROUNDS.contains(&self.rounds).then_some(()).ok_or_else(|| SetupError::option("rounds", limits()))
    }
}

/// A unit's place in the view's `units`, which it keeps all game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub(super) struct UnitId(pub u8);

impl UnitId {
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// One copy of a card in a fleet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct FleetCard<R> {
    pub seat: Seat,
    pub card: CardId,
    /// The card's name, numbered where a fleet has several such units.
    pub name: String,
    pub rules: R,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub options: Options,
    /// Seat 0's and then seat 1's, most expensive first.
    pub units: Vec<FleetCard<Profile>>,
    pub tactics: Vec<FleetCard<Tactic>>,
    /// False in a game that began under revision 1. It keeps that rule, so that its replay shows the dice
    /// that were rolled.
    #[serde(default)]
    pub charge_forfeits_bonus_dice: bool,
    /// By seat, the points spent on blanks. They still count for the initiative.
    #[serde(skip)]
    blank_cost: [u16; 2],
}

impl Setup {
    pub(super) fn new(options: Options) -> Self {
        Self {
            options,
            units: Vec::new(),
            tactics: Vec::new(),
            charge_forfeits_bonus_dice: true,
            blank_cost: [0; 2],
        }
    }

    /// Pins a fleet, given as cards and their counts.
    pub(super) fn enlist<'a>(
        &mut self,
        seat: Seat,
        fleet: impl IntoIterator<Item = (&'a Card, u32)>,
    ) -> Result<(), SetupError> {
        let mut units = Vec::new();
        let mut tactics = Vec::new();
        for (Card { id, face, .. }, count) in fleet {
            for copy in 1..=count {
                let card = id.clone();
                let name = face.name.clone();
                if face.kind == tactic::CARD_TYPE {
                    tactics.push(FleetCard { seat, card, name, rules: Tactic::read(face)? });
                } else {
                    let name = if count > 1 { format!("{name} {copy}") } else { name };
                    units.push(FleetCard { seat, card, name, rules: Profile::read(face)? });
                }
            }
        }
        if !(1..=MAX_UNITS).contains(&units.len()) || tactics.len() > MAX_TACTICS {
            let limits = format!("A fleet has 1 to {MAX_UNITS} units and at most {MAX_TACTICS} tactics.");
            return Err(SetupError::seats(limits));
        }
        units.sort_by_key(|unit| Reverse(unit.rules.cost));
        self.units.append(&mut units);
        self.tactics.append(&mut tactics);
        Ok(())
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.units.len() as u8).map(UnitId)
    }

    pub(super) fn owner(&self, unit: UnitId) -> Seat {
        self.units[unit.index()].seat
    }

    /// The units that `seat` brought, whatever has become of them.
    pub(super) fn roster(&self, seat: Seat) -> impl Iterator<Item = UnitId> {
        self.ids().filter(move |&unit| self.owner(unit) == seat)
    }

    pub(super) fn side(&self, seat: Seat) -> Side {
        self.roster(seat).next().map_or(Side::Crown, |unit| self[unit].side)
    }

    /// What a fleet cost, with its tactics.
    pub(super) fn cost(&self, seat: Seat) -> u16 {
        let tactics =
            self.tactics.iter().filter(|tactic| tactic.seat == seat).map(|tactic| tactic.rules.cost);
        self.roster(seat).map(|unit| self[unit].cost).chain(tactics).map(u16::from).sum::<u16>()
            + self.blank_cost[seat.index()]
    }

    pub(super) fn deck_cards(&self, seat: Seat) -> Vec<CardId> {
        let units = self.units.iter().filter(|unit| unit.seat == seat).map(|unit| &unit.card);
        let tactics = self.tactics.iter().filter(|tactic| tactic.seat == seat).map(|tactic| &tactic.card);
        units.chain(tactics).cloned().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A blank unit never reaches the table, and a blank tactic cannot be played.
    pub(super) fn with_blanks(&self, seat: Seat, card: &CardId) -> Option<Self> {
        let mut setup = self.clone();
        setup.units.retain(|unit| unit.seat != seat || unit.card != *card);
        setup.roster(seat).next()?;
        setup.blank_cost[seat.index()] += self.cost(seat) - setup.cost(seat);
        for tactic in setup.tactics.iter_mut().filter(|tactic| tactic.seat == seat && tactic.card == *card) {
            tactic.rules.effects.clear();
        }
        Some(setup)
    }
}

impl Index<UnitId> for Setup {
    type Output = Profile;

    fn index(&self, unit: UnitId) -> &Profile {
        &self.units[unit.index()].rules
    }
}
