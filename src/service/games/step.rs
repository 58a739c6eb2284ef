//! One version of a game: what led to it, and how the game then stood.
//!
//! Its parts are stored as JSON, once for every move, so what is usual has a short form or is left out.

use quarterdeck_games::engine::{Audience, Seat, Seats};
use quarterdeck_games::referee::RecordedEvent;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::saved_state::SavedState;
use crate::ids::Username;
use crate::time::Timestamp;

#[derive(Debug, Clone)]
pub struct Step {
    /// Counted from 1, without gaps.
    pub version: i32,
    pub rules_revision: i32,
    pub at: Timestamp,
    pub progress: Progress,
    pub action: Option<Move>,
    /// The random numbers that the rules used.
    pub draws: Vec<u32>,
    pub events: Vec<StoredEvent>,
    /// `None` until play begins.
    pub state: Option<SavedState>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub seat: Seat,
    pub action: Value,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    #[serde(default = "Status::active", skip_serializing_if = "Status::is_active")]
    pub status: Status,
    pub to_act: Seats,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
    /// By seat, while the game is active.
    pub seats: Vec<SeatProgress>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SeatProgress {
    /// The oldest version on which the seat may still move.
    #[serde(rename = "since", alias = "fresh_since")]
    pub fresh_since: i32,
    /// When the seat's clock runs out if there is no outage. `Outages::deadline` gives the real time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Waiting,
    Active,
    Finished,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GameResult {
    pub winners: Seats,
    pub reason: String,
    /// Seats that gave up while the game went on. They have lost, even if the others drew.
    #[serde(default)]
    pub forfeited: Seats,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "EventJson", into = "EventJson")]
pub enum StoredEvent {
    Table(TableEvent),
    Rules(RecordedEvent),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventJson {
    Table(TableEvent),
    Rules(RecordedEvent),
    /// An event of the rules whose audience is everyone. Most are, and this form is a third shorter.
    All(Box<RawValue>),
}

impl From<StoredEvent> for EventJson {
    fn from(event: StoredEvent) -> Self {
        match event {
            StoredEvent::Table(event) => Self::Table(event),
            StoredEvent::Rules(RecordedEvent { audience: Audience::Everyone, event }) => Self::All(event),
            StoredEvent::Rules(recorded) => Self::Rules(recorded),
        }
    }
}

impl From<EventJson> for StoredEvent {
    fn from(json: EventJson) -> Self {
        match json {
            EventJson::Table(event) => Self::Table(event),
            EventJson::Rules(recorded) => Self::Rules(recorded),
            EventJson::All(event) => Self::Rules(RecordedEvent { audience: Audience::Everyone, event }),
        }
    }
}

/// Something that can happen in a game of any system.
#[derive(Debug, Clone, Serialize, Deserialize)]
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
    pub(super) const UNFINISHED: [&str; 2] = [Self::Waiting.name(), Self::Active.name()];

    fn active() -> Self {
        Self::Active
    }

    fn is_active(&self) -> bool {
        *self == Self::Active
    }

    /// As the status columns hold it.
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Active => "active",
            Self::Finished => "finished",
        }
    }
}

impl Progress {
    pub(super) fn deadline(&self, seat: Seat) -> Option<Timestamp> {
        self.seats.get(seat.index())?.deadline
    }

    pub(super) fn first_deadline(&self) -> Option<Timestamp> {
        self.seats.iter().filter_map(|seat| seat.deadline).min()
    }
}
