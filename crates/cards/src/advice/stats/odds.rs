//! The chance of holding a card by each turn.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{StatsRequest, copies};
use crate::catalogue::CardId;
use crate::catalogue::System;
use crate::deck::{Judge, Line};
use crate::json::FieldError;
use crate::query::Filter;
use crate::text::fold;

/// Exact (hypergeometric) odds, for a player who takes an opening hand from the system's first zone and
/// then draws one card a turn, the first turn included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = DeckOdds))]
pub(crate) struct Odds {
    /// The cards that are drawn from.
    pub(crate) deck_size: u32,
    pub(crate) opening_hand: u32,
    /// The last turn in each `by_turn`.
    pub(crate) turn: u32,
    /// For each card that can be drawn, in order of name.
    pub(crate) cards: Vec<CardOdds>,
    /// For the cards that match the request's query; null without one.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub(crate) query: Option<CardOdds>,
}

/// The chance, from 0 to 1, of having drawn at least one of some cards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct CardOdds {
    /// Left out for a query.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) card: Option<CardId>,
    /// How many of them the deck holds.
    pub(crate) count: u32,
    pub(crate) in_opening_hand: f64,
    /// After the draw of turn 1, of turn 2, and so on.
    pub(crate) by_turn: Vec<f64>,
}

impl Odds {
    pub(super) fn new(judge: &Judge, drawn: &[Line], request: &StatsRequest) -> Result<Self, FieldError> {
        let turn = request.turn.unwrap_or(StatsRequest::DEFAULT_TURN);
        let usual_hand = judge.catalogue().system().opening_hand.filter(|cards| *cards > 0);
        let opening_hand = request.opening_hand.or(usual_hand).unwrap_or(StatsRequest::DEFAULT_OPENING_HAND);
        check_range("turn", turn, 1..=StatsRequest::MAX_TURN)?;
        check_range("opening_hand", opening_hand, 0..=System::MAX_OPENING_HAND as u32)?;

        let deck_size = copies(drawn);
        let odds = |card: Option<CardId>, count: u32| {
            let mut chances = chances(deck_size, count).skip(opening_hand as usize);
            let in_opening_hand = chances.next().unwrap_or_default();
            CardOdds { card, count, in_opening_hand, by_turn: chances.take(turn as usize).collect() }
        };
        let of_card = |line: &Line| odds(Some(judge.catalogue().card(line.card).id.clone()), line.count);
        let matching = request.query.as_ref().map(|query| count_matching(judge, drawn, query)).transpose()?;
        let cards = drawn.iter().map(of_card).collect();
        let query = matching.map(|count| odds(None, count));
        Ok(Self { deck_size, opening_hand, turn, cards, query })
    }
}

fn check_range(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<(), FieldError> {
    if range.contains(&value) {
        return Ok(());
    }
    let message = format!("`{field}` is from {} to {}, not {value}.", range.start(), range.end());
    Err(FieldError::new(format!("/{field}"), message))
}

/// The chance of holding one of `count` cards after no draw, one draw, and so on without end.
fn chances(deck_size: u32, count: u32) -> impl Iterator<Item = f64> {
    (0..).scan(1.0, move |all_missed: &mut f64, draws: u32| {
        let chance = 1.0 - *all_missed;
        let left = deck_size.saturating_sub(draws);
        if left > 0 {
            *all_missed *= f64::from(left.saturating_sub(count)) / f64::from(left);
        }
        Some(chance)
    })
}

fn count_matching(judge: &Judge, drawn: &[Line], query: &str) -> Result<u32, FieldError> {
    let snapshot = judge.snapshot;
    let catalogue = judge.catalogue();
    let allowed_in = |id: &str| {
        let format = snapshot.format_named(id).filter(|format| snapshot.can_see(format, judge.viewer))?;
        Some(snapshot.allowed_among(format, drawn.iter().map(|line| line.card), judge.date))
    };
    let filter = match Filter::new(query, catalogue, judge.viewer, judge.date, allowed_in) {
        Ok(filter) => Some(filter),
        // As in a search, a pasted name need not be a valid query.
        Err(_) if catalogue.all_named(query).any(|card| catalogue.is_visible(card, judge.viewer)) => None,
        Err(error) => return Err(FieldError::new("/query", error.to_string())),
    };
    let name = fold(query);
    let matches = |line: &&Line| {
        catalogue.folded_name(line.card) == name
            || filter.as_ref().is_some_and(|filter| filter.matches(line.card, 0))
    };
    Ok(copies(drawn.iter().filter(matches)))
}
