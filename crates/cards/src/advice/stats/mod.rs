//! What a list holds: its counts, its curve and its odds.

mod budgets;
mod limits;
mod odds;

use std::collections::BTreeMap;

use budgets::Budget;
pub use budgets::{Costs, costs};
use limits::{AnchorCards, CardsByZone, RuleTotal, ZoneCount};
use odds::Odds;
use serde::{Deserialize, Serialize};

use super::curve_attribute;
use crate::catalogue::{Catalogue, Face};
use crate::deck::{DeckList, Evaluation, Judge, Line};
use crate::json::FieldError;

/// What to work out. A fault in a field is reported at `/<field>`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", into_params(parameter_in = Query))]
pub struct StatsRequest {
    /// The last turn to give odds for: 1 to 50, by default 5.
    pub turn: Option<u32>,
    /// A query, to get the odds of holding a card that matches it.
    pub query: Option<String>,
    /// The integer attribute of the curve: by default `rank`, else `cost`, else the system's first.
    pub(crate) curve: Option<String>,
    /// The cards held before the first turn's draw: 0 to 100. By default the system's `opening_hand`, or 5 if
    /// that is 0 or left out.
    pub(crate) opening_hand: Option<u32>,
}

impl StatsRequest {
    pub(crate) const MAX_TURN: u32 = 50;
    const DEFAULT_TURN: u32 = 5;
    const DEFAULT_OPENING_HAND: u32 = 5;
}

/// What a list holds. As in a verdict, an unknown card counts toward nothing, and a card in a wrong zone
/// counts in its default one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = DeckStats))]
pub struct Stats {
    /// The cards in all zones together.
    pub(crate) total: u32,
    /// Every zone of the system, in its order.
    pub(crate) zones: Vec<ZoneCount>,
    /// Every type of the system, in its order.
    pub(crate) types: Vec<TypeCount>,
    /// Null in a system that has no integer attribute.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub(crate) curve: Option<Curve>,
    pub(crate) odds: Odds,
    /// Each of today's `count` and `sum` rules, with the list's total.
    pub(crate) rules: Vec<RuleTotal>,
    /// What the list uses of each limit that applies to it, and each card's share.
    pub(crate) budgets: Vec<Budget>,
    pub(crate) anchors: Vec<AnchorCards>,
}

/// The cards of one type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct TypeCount {
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) count: u32,
}

/// The cards of the system's first zone, by one integer attribute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct Curve {
    #[cfg_attr(feature = "openapi", schema(examples("rank")))]
    pub(crate) attribute: String,
    /// The values that occur, lowest first.
    pub(crate) points: Vec<CurvePoint>,
    /// The cards with a mark such as `X`, or with no value.
    pub(crate) without_value: u32,
    /// The mean over the cards that have a value; null if none has.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub(crate) mean: Option<f64>,
}

/// The cards with one value of the curve's attribute.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct CurvePoint {
    pub(crate) value: i64,
    pub(crate) count: u32,
}

/// Describes a list, legal or not.
pub fn stats(judge: &Judge, list: &DeckList, request: &StatsRequest) -> Result<Stats, FieldError> {
    let catalogue = judge.catalogue();
    let lines = judge.resolve(list).lines;
    let system = catalogue.system();
    let attribute = match &request.curve {
        Some(asked) => {
            system.check_integer(asked).map_err(|message| FieldError::new("/curve", message))?;
            Some(asked.as_str())
        }
        None => curve_attribute(system),
    };
    let drawn: Vec<Line> = lines.iter().filter(|line| line.zone == 0).copied().collect();
    let of_type = |kind: &String| TypeCount {
        kind: kind.clone(),
        count: copies(lines.iter().filter(|line| face(catalogue, line).kind == *kind)),
    };
    let mut stats = Stats {
        odds: Odds::new(judge, &drawn, request)?,
        total: copies(&lines),
        zones: limits::zone_counts(judge, &lines),
        types: system.types.keys().map(of_type).collect(),
        curve: attribute.map(|attribute| Curve::new(catalogue, &drawn, attribute)),
        rules: Vec::new(),
        budgets: Vec::new(),
        anchors: Vec::new(),
    };
    if let Ok(compiled) = judge.compiled() {
        let deck = Evaluation::new(compiled, catalogue, &lines);
        let by_zone = CardsByZone::new(judge);
        limits::add_zone_limits(&mut stats.zones, &deck, &by_zone, judge.date);
        stats.rules = limits::rule_totals(&deck, judge.date);
        stats.budgets = budgets::budgets(&deck, judge.date);
        stats.anchors = limits::anchor_cards(&deck, &by_zone);
    }
    Ok(stats)
}

impl Curve {
    fn new(catalogue: &Catalogue, lines: &[Line], attribute: &str) -> Self {
        let mut counts = BTreeMap::<Option<i64>, u32>::new();
        let index = catalogue.system().attributes.get_index_of(attribute);
        for line in lines {
            *counts.entry(index.and_then(|index| catalogue.integer(line.card, index))).or_default() +=
                line.count;
        }
        let without_value = counts.get(&None).copied().unwrap_or(0);
        let points: Vec<_> = counts
            .into_iter()
            .filter_map(|(value, count)| Some(CurvePoint { value: value?, count }))
            .collect();
        let sum: i64 = points.iter().map(|point| point.value * i64::from(point.count)).sum();
        let mean = (!points.is_empty()).then(|| sum as f64 / f64::from(copies(lines) - without_value));
        Self { attribute: attribute.to_owned(), points, without_value, mean }
    }
}

fn face<'a>(catalogue: &'a Catalogue, line: &Line) -> &'a Face {
    &catalogue.card(line.card).face
}

fn copies<'a>(lines: impl IntoIterator<Item = &'a Line>) -> u32 {
    lines.into_iter().map(|line| line.count).sum()
}
