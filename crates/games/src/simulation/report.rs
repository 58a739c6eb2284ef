//! What a simulation found.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::CardImpact;
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// The normal quantile that leaves 2.5% in each tail.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// The results of a series of bot games.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SimulationReport)]
pub struct Report {
    /// The games played.
    pub games: u64,
    /// The moves made in all of them, forced ones included.
    pub decisions: u64,
    /// The games won, by seat. A cooperative win counts for every seat.
    pub wins: Vec<u64>,
    /// The games that ended level. A lost cooperative game is no draw.
    pub draws: u64,
    /// The games won by whoever took the first turn.
    pub(crate) first_player_wins: u64,
    /// How many games ended for each reason. `decision_limit` counts those stopped unfinished.
    pub endings: BTreeMap<String, u64>,
    /// Each seat's wins out of all games.
    pub win_rates: Vec<WinRate>,
    /// The first player's wins out of the games in which one side beat the other: above one half, going
    /// first is an advantage. Null when there were no such games, as in a cooperative system.
    pub first_player_win_rate: Option<WinRate>,
    pub length: GameLength,
    /// Each card that a seat ever drew from its own deck, by seat and then by id.
    pub cards: Vec<CardRecord>,
    /// Only if it was asked for: what each card of the first seat's deck does, greatest first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub impact: Option<Vec<CardImpact>>,
}

/// A share of games won, with its 95% Wilson score interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WinRate {
    pub wins: u64,
    pub games: u64,
    /// From 0 to 1; 0 when there were no games.
    pub(crate) rate: f64,
    /// The interval's lower end.
    pub(crate) low: f64,
    /// The interval's upper end.
    pub(crate) high: f64,
}

/// The length of a game, in decisions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameLength {
    pub mean: f64,
    pub shortest: u32,
    pub longest: u32,
}

/// How a seat fared when it drew a card and when it did not. This mostly reflects how long its games were;
/// `impact` says what a card does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CardRecord {
    pub seat: Seat,
    pub card: CardId,
    /// Over the games in which the seat drew at least one copy.
    pub drawn: WinRate,
    /// Over the other games.
    pub not_drawn: WinRate,
}

impl WinRate {
    pub fn new(wins: u64, games: u64) -> Self {
        if games == 0 {
            return Self { wins, games, rate: 0.0, low: 0.0, high: 1.0 };
        }
        let won = wins as f64;
        let played = games as f64;
        let rate = won / played;
        let centre = (won + Z * Z / 2.0) / (played + Z * Z);
        let margin = Z * (won * (1.0 - rate) + Z * Z / 4.0).sqrt() / (played + Z * Z);
        // Rounding must not push an end past the rate itself when every game went one way.
        Self {
            wins,
            games,
            rate,
            low: (centre - margin).max(0.0).min(rate),
            high: (centre + margin).min(1.0).max(rate),
        }
    }
}

/// As `52.3% (49.2-55.4)`.
impl fmt::Display for WinRate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|share| share * 100.0);
        formatter.pad(&format!("{rate:.1}% ({low:.1}-{high:.1})"))
    }
}
