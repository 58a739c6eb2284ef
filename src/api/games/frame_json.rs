//! One version of a game, and its events, as clients see them.

use quarterdeck_games::engine::{Seat, Seats};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::game_json::{GameAction, GameResult, GameStatus, GameView};
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::service::games::{self, GameAtVersion, NarratedEvent, Outages, StoredEvent};
use crate::time::Timestamp;

/// One version of a game: what happened, and how the game then stood.
#[derive(Serialize, ToSchema)]
pub(super) struct GameFrame {
    version: i32,
    at: Timestamp,
    status: GameStatus,
    /// The seat from which it is seen; null for a spectator.
    #[schema(required)]
    seat: Option<Seat>,
    to_act: Seats,
    /// When the first running clock runs out.
    #[schema(required)]
    deadline: Option<Timestamp>,
    #[schema(required)]
    result: Option<GameResult>,
    /// The seat whose move led here; null if no move did.
    #[schema(required)]
    actor: Option<Seat>,
    /// That move, for its own seat only.
    #[schema(required)]
    action: Option<GameAction>,
    log: Vec<LogEntry>,
    /// Null until play begins.
    #[schema(required)]
    view: Option<GameView>,
}

/// Something that happened, as far as the reader may know it.
#[derive(Serialize, ToSchema)]
pub struct LogEntry {
    /// The version of the game that it led to. Several entries may share one.
    version: i32,
    at: Timestamp,
    /// The event as an English sentence.
    text: String,
    event: GameEvent,
}

/// An event of the table, or of the game's system.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object)]
struct GameEvent(Box<RawValue>);

/// Something that can happen in a game of any system. Everyone is told of it.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum TableEvent {
    TableOpened { user: Username },
    TableFilled,
    TableClosed { reason: String },
    SeatTaken { seat: Seat, user: Username },
    SeatLeft { seat: Seat, user: Username },
    SeatResigned { seat: Seat },
    SeatTimedOut { seat: Seat },
}

impl GameFrame {
    pub(super) fn view_bytes(&self) -> usize {
        self.view.as_ref().map_or(0, GameView::bytes)
    }

    pub(super) fn new(game: &GameAtVersion, seat: Option<Seat>, outages: &Outages) -> Result<Self> {
        let step = &game.step;
        let own_move = step.action.as_ref().filter(|made| seat == Some(made.seat));
        Ok(Self {
            version: step.version,
            at: step.at,
            status: step.progress.status.into(),
            seat,
            to_act: step.progress.to_act,
            deadline: outages.first_deadline(&game.table, &step.progress),
            result: step.progress.result.as_ref().map(GameResult::from),
            actor: step.action.as_ref().map(|made| made.seat),
            action: own_move.map(|made| GameAction(made.action.clone())),
            log: LogEntry::each(game.events(seat)?)?,
            view: GameView::of(game, seat)?,
        })
    }
}

impl LogEntry {
    pub(super) fn each(events: Vec<NarratedEvent>) -> Result<Vec<Self>> {
        events.into_iter().map(Self::new).collect()
    }

    fn new(NarratedEvent { version, at, text, event }: NarratedEvent) -> Result<Self> {
        let event = match event {
            StoredEvent::Table(event) => to_raw_value(&TableEvent::from(event)).map_err(Error::internal)?,
            StoredEvent::Rules(recorded) => recorded.event,
        };
        Ok(Self { version, at, text, event: GameEvent(event) })
    }
}

impl From<games::TableEvent> for TableEvent {
    fn from(event: games::TableEvent) -> Self {
        use games::TableEvent as Stored;
        match event {
            Stored::TableOpened { user } => Self::TableOpened { user },
            Stored::TableFilled => Self::TableFilled,
            Stored::TableClosed { reason } => Self::TableClosed { reason },
            Stored::SeatTaken { seat, user } => Self::SeatTaken { seat, user },
            Stored::SeatLeft { seat, user } => Self::SeatLeft { seat, user },
            Stored::SeatResigned { seat } => Self::SeatResigned { seat },
            Stored::SeatTimedOut { seat } => Self::SeatTimedOut { seat },
        }
    }
}
