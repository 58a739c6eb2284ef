//! How a system without a rulebook is laid out at an open table.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::System;
use super::system::{check_amount, check_label};
use crate::json::FieldError;

/// How the game is set up at an open table. Every part may be left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TableDefinition {
    /// Options for the piles of the zones and for `discard`. Any other name adds a pile, which starts empty.
    #[cfg_attr(feature = "openapi", schema(max_items = 32))]
    pub piles: Vec<PileDefinition>,
    /// How many cards each seat draws at the start. By default the system's `opening_hand`, or else none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false, maximum = 100))]
    pub opening_hand: Option<u32>,
    /// What each player keeps count of, such as life.
    #[cfg_attr(feature = "openapi", schema(max_items = 8))]
    pub counters: Vec<CounterDefinition>,
    /// The parts of a turn, in order.
    #[cfg_attr(feature = "openapi", schema(max_items = 16))]
    pub phases: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PileDefinition {
    pub name: String,
    /// Whether everyone sees its cards. By default only `discard` is face up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub face_up: Option<bool>,
    /// Whether it is shuffled at the start. By default only the first zone is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub shuffled: Option<bool>,
    /// One pile for all seats. A shared zone holds that zone's cards of every deck.
    #[serde(default)]
    pub shared: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct CounterDefinition {
    pub name: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(minimum = -1_000_000, maximum = 1_000_000))]
    pub start: i32,
}

impl TableDefinition {
    /// No counter goes further from zero.
    pub const MAX_COUNT: i32 = 1_000_000;
    const MAX_PILES: usize = 32;
    /// Those that are no zone.
    const MAX_ADDED_PILES: usize = 16;
    const MAX_COUNTERS: usize = 8;
    const MAX_PHASES: usize = 16;

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl System {
    pub(super) fn table_faults(&self) -> Vec<FieldError> {
        let TableDefinition { piles, opening_hand, counters, phases } = &self.table;
        let mut faults = Vec::new();
        let mut report = |pointer: String, checked: Result<(), String>| {
            faults.extend(checked.err().map(|message| FieldError::new(format!("/table{pointer}"), message)));
        };
        let hand = opening_hand.unwrap_or(0) as usize;
        report("/opening_hand".into(), check_amount(hand, 0, Self::MAX_OPENING_HAND));
        report("/piles".into(), check_amount(piles.len(), 0, TableDefinition::MAX_PILES));
        report("/counters".into(), check_amount(counters.len(), 0, TableDefinition::MAX_COUNTERS));
        report("/phases".into(), check_amount(phases.len(), 0, TableDefinition::MAX_PHASES));

        let mut seen = HashSet::new();
        let mut added = 0;
        for (index, pile) in piles.iter().enumerate().take(TableDefinition::MAX_PILES) {
            added += usize::from(self.zone(&pile.name).is_none());
            let checked =
                check_label(&pile.name, &mut seen).and_then(|()| self.check_pile(&pile.name, added));
            report(format!("/piles/{index}/name"), checked);
        }
        seen.clear();
        for (index, counter) in counters.iter().enumerate().take(TableDefinition::MAX_COUNTERS) {
            report(format!("/counters/{index}/name"), check_label(&counter.name, &mut seen));
            let most = TableDefinition::MAX_COUNT;
            if !(-most..=most).contains(&counter.start) {
                report(format!("/counters/{index}/start"), Err(format!("Give from -{most} to {most}.")));
            }
        }
        seen.clear();
        for (index, phase) in phases.iter().enumerate().take(TableDefinition::MAX_PHASES) {
            report(format!("/phases/{index}"), check_label(phase, &mut seen));
        }
        faults
    }

    /// `added` counts the piles so far that are no zone.
    fn check_pile(&self, name: &str, added: usize) -> Result<(), String> {
        if self.zone(name).is_some() {
            return Ok(());
        }
        // It would add an empty pile, and leave the zone's as it was.
        if let Some(zone) = self.zones.iter().find(|zone| zone.to_lowercase() == name.to_lowercase()) {
            return Err(format!("The zone is spelled `{zone}`."));
        }
        let most = TableDefinition::MAX_ADDED_PILES;
        if added > most { Err(format!("A table adds at most {most} piles to the zones.")) } else { Ok(()) }
    }
}
