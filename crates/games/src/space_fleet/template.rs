//! The ranges of the moves that are too many to list.

use std::ops::RangeInclusive;

use serde::Serialize;
use utoipa::ToSchema;

use super::geometry::{Band, Pose, Sector};
use super::handles::StateReader;
use super::movement::{MAX_LEGS, TURN_COSTS, TurnCost};
use super::setup::UnitId;
use super::shields::Spread;
use super::state::Step;
use crate::engine::Seat;

/// The whole numbers from `min` to `max`, both included.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Span)]
pub(super) struct Bounds {
    min: i32,
    max: i32,
}

impl From<RangeInclusive<i32>> for Bounds {
    fn from(range: RangeInclusive<i32>) -> Self {
        Self { min: *range.start(), max: *range.end() }
    }
}

const HEADINGS: Bounds = Bounds { min: 0, max: 359 };

/// What the action of the same `type` may hold now. Actions that have no template are listed in full.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Template {
    /// The unit can be placed anywhere in these spans where it overlaps no other base.
    Place { unit: UnitId, x: Bounds, y: Bounds, heading: Bounds },
    /// These units can be written in any order.
    WriteOrder { units: Vec<UnitId> },
    /// The active unit can take any path that it can pay for and that ends clear of other bases.
    Move {
        unit: UnitId,
        from: Pose,
        /// The most that the legs' distances and turn costs may add up to.
        allowance: i32,
        turn_costs: Vec<TurnCost>,
        max_legs: usize,
        /// Where the centre must be after each leg.
        x: Bounds,
        /// Where the centre must be after each leg.
        y: Bounds,
    },
    /// A battery bears on a target.
    Fire {
        battery: u8,
        target: UnitId,
        band: Band,
        /// After every modifier. Against a squadron, `split` adds up to this.
        dice: u8,
        /// The highest face that misses.
        misses_up_to: u8,
        /// The shield regions that can be attacked; none for a squadron.
        regions: Vec<Sector>,
    },
    /// Any of these dice can be rerolled.
    Reroll { die: Bounds },
    /// All of `damage` is shared out, with no more than `max` on each region.
    Reroute { unit: UnitId, damage: u8, max: Spread },
    /// The unit can turn to any heading.
    ComeAbout { unit: UnitId, heading: Bounds },
    /// The ship can pick which of these regions regenerates.
    Regenerate { unit: UnitId, regions: Vec<Sector> },
}

impl StateReader<'_> {
    pub(super) fn templates(self, seat: Seat) -> Vec<Template> {
        if !self.to_act().contains(seat) {
            return Vec::new();
        }
        let across = |unit| Bounds::from(self.table_span(unit));
        match self.state.step {
            Step::Placement { .. } => self
                .reserve(seat)
                .map(|unit| Template::Place {
                    unit,
                    x: across(unit),
                    y: self.deployment_span(unit).into(),
                    heading: HEADINGS,
                })
                .collect(),
            Step::Orders => vec![Template::WriteOrder { units: self.fleet(seat).collect() }],
            Step::Movement { unit } => vec![Template::Move {
                unit,
                from: self.base(unit).pose,
                allowance: self.allowance(unit),
                turn_costs: TURN_COSTS.to_vec(),
                max_legs: MAX_LEGS,
                x: across(unit),
                y: across(unit),
            }],
            Step::Fire { unit } => self
                .shots(unit)
                .map(|shot| Template::Fire {
                    battery: shot.battery,
                    target: shot.target,
                    band: shot.band,
                    dice: shot.dice,
                    misses_up_to: self.setup[unit].misses_up_to(&self.setup[shot.target]),
                    regions: self.reachable_regions(shot).collect(),
                })
                .collect(),
            Step::Reroll(ref volley) => {
                vec![Template::Reroll { die: Bounds { min: 0, max: volley.dice.len() as i32 - 1 } }]
            }
            Step::Reroute { target, damage, .. } => {
                vec![Template::Reroute { unit: target, damage, max: self.state[target].shields.into() }]
            }
            Step::Actions { .. } => self.fleet(seat).flat_map(|unit| self.action_templates(unit)).collect(),
            Step::Dives { .. } | Step::Preparation { .. } | Step::Command { .. } | Step::Over => Vec::new(),
        }
    }

    fn action_templates(self, unit: UnitId) -> impl Iterator<Item = Template> {
        let deeds = self.state[unit].deeds;
        let regions = self.weakened_regions(unit).collect::<Vec<_>>();
        let turn = (!deeds.moved).then_some(Template::ComeAbout { unit, heading: HEADINGS });
        let regenerate = (deeds.favoured.is_none() && !regions.is_empty())
            .then_some(Template::Regenerate { unit, regions });
        turn.into_iter().chain(regenerate)
    }
}
