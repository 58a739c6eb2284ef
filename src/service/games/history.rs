//! A game's past, read from what was stored. The rules are never run again.

use std::sync::Arc;

use quarterdeck_games::engine::{Seat, SeatNames};

use super::access::GameViewer;
use super::game::{GameAtVersion, current, versions_after};
use super::step::{Step, StoredEvent, TableEvent};
use super::storage;
use super::table::{Occupant, Table};
use crate::error::{Error, Kind, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::time::Timestamp;

/// How many steps the log reads at once.
const BATCH: usize = 100;

/// An event that the reader may know of, with its sentence.
pub struct NarratedEvent {
    pub version: i32,
    pub at: Timestamp,
    pub text: String,
    pub event: StoredEvent,
}

/// An event's version, and its index among those of that version which the reader sees.
pub type LogKey = (i32, usize);

/// Consecutive versions of a finished game.
pub struct Replay {
    pub versions: Vec<Arc<GameAtVersion>>,
    pub seat: Option<Seat>,
    pub last_version: i32,
}

impl GameAtVersion {
    /// What a seat, or a spectator, is told of this step.
    pub fn events(&self, seat: Option<Seat>) -> Result<Vec<NarratedEvent>> {
        self.events_of(&self.step, seat, &seat_names(&self.table))
    }

    fn events_of(&self, step: &Step, seat: Option<Seat>, names: &SeatNames) -> Result<Vec<NarratedEvent>> {
        let mut narrated = Vec::new();
        for event in &step.events {
            let text = match (event, &self.setup) {
                (StoredEvent::Table(event), _) => narrate(event, names),
                (StoredEvent::Rules(recorded), Some(setup)) if recorded.audience.includes(seat) => {
                    setup.narrate(&recorded.event, names)?
                }
                (StoredEvent::Rules(_), _) => continue,
            };
            narrated.push(NarratedEvent { version: step.version, at: step.at, text, event: event.clone() });
        }
        Ok(narrated)
    }
}

fn seat_names(table: &Table) -> SeatNames {
    let name = |seat: Seat, occupant: &Occupant| {
        let name = match occupant {
            Occupant::User(user) | Occupant::Invited(user) => user.to_string(),
            Occupant::Bot(bot) => format!("{bot} bot"),
            Occupant::Open => return format!("Seat {seat}"),
        };
        let is_ambiguous = table.seats_where(|other| other == occupant).iter().count() > 1;
        if is_ambiguous { format!("{name} (seat {seat})") } else { name }
    };
    SeatNames(table.numbered_seats().map(|(number, seat)| name(number, &seat.occupant)).collect())
}

fn narrate(event: &TableEvent, names: &SeatNames) -> String {
    match event {
        TableEvent::TableOpened { user } => format!("{user} opens the table."),
        TableEvent::TableFilled => "Every seat is taken, and the game begins.".to_owned(),
        TableEvent::TableClosed { reason } => {
            format!("The table is called off: {}.", reason.replace('_', " "))
        }
        TableEvent::SeatTaken { seat, user } => format!("{user} takes seat {seat}."),
        TableEvent::SeatLeft { seat, user } => format!("{user} gives up seat {seat}."),
        TableEvent::SeatResigned { seat } => format!("{} resigns.", names.of(*seat)),
        TableEvent::SeatTimedOut { seat } => format!("{} runs out of time.", names.of(*seat)),
    }
}

/// Up to `limit` events that come after `after`, oldest first, with the key of the last if there are more.
pub async fn log(
    app: &AppState,
    viewer: &GameViewer,
    id: &GameId,
    after: LogKey,
    limit: usize,
) -> Result<(Vec<NarratedEvent>, Option<LogKey>)> {
    let newest = current(app, id).await?;
    let seat = viewer.fixed_seat(app, &newest).await?;
    let found = app.database.read(move |connection| {
        let names = seat_names(&newest.table);
        let mut found = Vec::new();
        let mut last_read = after.0.saturating_sub(1);
        while found.len() <= limit && last_read < newest.step.version {
            let steps = storage::steps(connection, &newest.table.id, last_read, BATCH)?;
            last_read = steps.last().map_or(newest.step.version, |last| last.version);
            for step in steps.iter().filter(|step| step.version <= newest.step.version) {
                let keys = (0..).map(|index| (step.version, index));
                found.extend(keys.zip(newest.events_of(step, seat, &names)?).filter(|(key, _)| *key > after));
            }
        }
        Ok(found)
    });
    let found = found.await?;
    let next = (found.len() > limit).then(|| found[limit - 1].0);
    Ok((found.into_iter().take(limit).map(|(_, event)| event).collect(), next))
}

/// Up to `limit` versions after the version `after`.
pub async fn replay(
    app: &AppState,
    viewer: &GameViewer,
    id: &GameId,
    after: i32,
    limit: usize,
) -> Result<Replay> {
    let last = current(app, id).await?;
    let seat = viewer.fixed_seat(app, &last).await?;
    if !last.is_finished() {
        let detail = "Only a finished game has a replay. Read its log or its events instead.";
        return Err(Error::new(Kind::Conflict, "game_not_finished", detail));
    }
    Ok(Replay {
        versions: versions_after(app, after, &last, limit).await?,
        seat,
        last_version: last.step.version,
    })
}
