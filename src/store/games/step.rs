//! One version of a game: what led to it, and how the game then stood.

use std::time::Duration;

use quarterdeck_games::engine::{Seat, Seats};
use quarterdeck_games::referee::Told;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Table;
use crate::ids::Username;
use crate::time::Timestamp;

/// The node that stores a step has this long to answer with a bot's move, before any other tries.
const BOT_LEASE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone)]
pub struct Step {
    /// Counted from 1, without gaps.
    pub version: i32,
    pub rules_revision: i32,
    pub at: Timestamp,
    pub progress: Progress,
    pub action: Option<Move>,
    pub draws: Vec<u32>,
    pub events: Vec<Happening>,
    /// `None` until play begins.
    pub state: Option<Vec<u8>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub seat: Seat,
    pub action: Value,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub status: Status,
    pub to_act: Seats,
    pub result: Option<GameResult>,
    /// By seat, while the game is active.
    pub seats: Vec<Standing>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Standing {
    /// The oldest version on which the seat may still move.
    pub fresh_since: i32,
    pub deadline: Option<Timestamp>,
}

/// A table is `waiting` until its seats are full. One that is called off is `finished`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = GameStatus)]
pub enum Status {
    #[default]
    Waiting,
    Active,
    Finished,
}

/// How a game ended.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct GameResult {
    /// Empty for a draw, a cooperative game that was lost, and a table that was called off.
    pub winners: Seats,
    /// One of the system's own reasons, or `resigned`, `timeout` or `move_limit`. A table that never
    /// started has `cancelled`, `declined` or `deck_illegal`. New reasons may be added.
    #[schema(examples("port_destroyed"))]
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Table(TableEvent),
    Rules(Told),
}

/// Something that can happen in a game of any system. Everyone is told of it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TableEvent {
    TableOpened { user: Username },
    TableFilled,
    TableClosed { reason: String },
    SeatTaken { seat: Seat, user: Username },
    SeatLeft { seat: Seat, user: Username },
    SeatResigned { seat: Seat },
    SeatTimedOut { seat: Seat },
}

impl Status {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Active => "active",
            Self::Finished => "finished",
        }
    }
}

impl Progress {
    pub fn deadline(&self, seat: Seat) -> Option<Timestamp> {
        self.seats.get(seat.index())?.deadline
    }

    /// When the first clock runs out.
    pub fn first_deadline(&self) -> Option<Timestamp> {
        self.seats.iter().filter_map(|standing| standing.deadline).min()
    }
}

impl Step {
    /// When any node should look at the game, if nobody moves before.
    pub(super) fn due_at(&self, table: &Table) -> Option<Timestamp> {
        let bot = table.bot_among(self.progress.to_act).map(|_| self.at + BOT_LEASE);
        bot.into_iter().chain(self.progress.first_deadline()).min()
    }
}
