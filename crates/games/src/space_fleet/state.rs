//! The full state of a battle. Its only secrets are the written orders.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::geometry::{Pose, Sector};
use super::profile::{MAX_CRAFT, Profile, Side};
use super::setup::{MAX_TACTICS, MAX_UNITS, Setup, UnitId};
use super::volley::Volley;
use crate::engine::Seat;

/// The decision that the battle waits for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Placement { seat: Seat },
    Orders,
    Dives { seat: Seat },
    Preparation { seat: Seat },
    Command { unit: UnitId, left: u8 },
    Movement { unit: UnitId },
    Fire { unit: UnitId },
    Reroll(Volley),
    Reroute { unit: UnitId, target: UnitId, region: Sector, damage: u8 },
    Actions { seat: Seat },
    Over,
}

impl Step {
    /// The unit whose activation this is.
    pub(super) fn active_unit(&self) -> Option<UnitId> {
        match *self {
            Self::Command { unit, .. }
            | Self::Movement { unit }
            | Self::Fire { unit }
            | Self::Reroll(Volley { unit, .. })
            | Self::Reroute { unit, .. } => Some(unit),
            _ => None,
        }
    }
}

/// What tactics and actions have given a unit. All of it lapses when an action phase begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(super) struct Boosts {
    /// Whether its printed movement counts twice.
    pub double_movement: bool,
    /// Whole inches of extra movement.
    pub movement: u8,
    /// Dice added to each of its volleys.
    pub dice: u8,
    /// Dice taken from each volley at it.
    pub evasion: u8,
    /// Rerolls left.
    pub rerolls: u8,
    /// Extra command.
    pub command: u8,
}

/// What a unit has done in this round.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RoundActivity {
    pub activated: bool,
    /// The inches that a charge added.
    pub charge: Option<u8>,
    pub moved: bool,
    /// A bit for each battery.
    pub fired: u8,
    /// The region that its owner wants to regenerate.
    pub favoured: Option<Sector>,
}

impl RoundActivity {
    pub(super) fn has_fired(self, battery: u8) -> bool {
        self.fired & (1 << battery) != 0
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Unit {
    /// `None` before it is placed and after it is destroyed.
    pub pose: Option<Pose>,
    /// Of each craft; a ship uses the first.
    pub hulls: [u8; MAX_CRAFT],
    /// By `Sector::slot`.
    pub shields: [u8; 4],
    #[serde(skip_serializing_if = "is_default")]
    pub boosts: Boosts,
    #[serde(skip_serializing_if = "is_default")]
    pub deeds: RoundActivity,
    /// Whether a ship has given this squadron a die for its next volley.
    #[serde(skip_serializing_if = "is_default")]
    pub commanded: bool,
    /// Whether this squadron has been escorted since its last volley, and so keeps a die for its next.
    #[serde(skip_serializing_if = "is_default")]
    pub was_escorted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub commander_lost: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub skips_activation: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Unit {
    fn new(profile: &Profile) -> Self {
        let mut unit = Self::default();
        unit.hulls[..profile.craft.into()].fill(profile.hull);
        unit.shields[..profile.regions().len()].fill(profile.shields);
        unit
    }

    pub(super) fn is_destroyed(&self) -> bool {
        self.hulls == [0; MAX_CRAFT]
    }

    /// How many craft still fly; 1 for a ship.
    pub(super) fn strength(&self) -> u8 {
        self.hulls.iter().filter(|&&hull| hull > 0).count() as u8
    }

    pub(super) fn shield(&self, region: Sector) -> u8 {
        self.shields[region.slot()]
    }

    pub(super) fn has_charged(&self) -> bool {
        self.deeds.charge.is_some()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State {
    /// 0 during placement.
    pub round: u8,
    /// Who has the initiative; until that is settled, who places first.
    pub starter: Seat,
    pub step: Step,
    pub units: Vec<Unit>,
    /// For each seat that has written this round's order, the units still to activate.
    pub orders: [Option<ArrayVec<UnitId, MAX_UNITS>>; 2],
    /// For each of the setup's tactics.
    pub played: [bool; 2 * MAX_TACTICS],
}

impl State {
    pub(super) fn new(setup: &Setup) -> Self {
        let seat = Seat::all(2).find(|&seat| setup.side(seat) == Side::Crown).unwrap_or_default();
        Self {
            round: 0,
            starter: seat,
            step: Step::Placement { seat },
            units: setup.units.iter().map(|unit| Unit::new(&unit.rules)).collect(),
            orders: Default::default(),
            played: Default::default(),
        }
    }
}

impl Index<UnitId> for State {
    type Output = Unit;

    fn index(&self, unit: UnitId) -> &Unit {
        &self.units[unit.index()]
    }
}

impl IndexMut<UnitId> for State {
    fn index_mut(&mut self, unit: UnitId) -> &mut Unit {
        &mut self.units[unit.index()]
    }
}
