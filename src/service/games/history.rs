//! A game's past, read from what was stored. The rules are never run again.

use std::collections::BTreeMap;
use std::sync::Arc;

use quarterdeck_games::engine::{Seat, SeatNames};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::moment::{between, current};
use super::{Moment, Onlooker};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Kind, Result};
use crate::ids::DeckId;
use crate::service::{AppState, decks};
use crate::store::games::{self, GameId, Happening, Holder, Score, Step, Table, TableEvent};
use crate::time::Timestamp;

/// How many steps the log reads at once.
const BATCH: usize = 100;

/// An event of the table, or of the game's system.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object)]
pub struct GameEvent(Box<RawValue>);

/// Something that happened, as far as the reader may know it.
#[derive(Serialize, ToSchema)]
#[schema(as = LogEntry)]
pub struct Entry {
    /// The version of the game that it led to. Several entries may share one.
    version: i32,
    at: Timestamp,
    /// The event as an English sentence.
    text: String,
    event: GameEvent,
}

/// An entry's version, and its place among those of that version which the reader sees.
pub type LogKey = (i32, usize);

impl Moment {
    /// What a seat, or a spectator, is told of this step.
    pub fn entries(&self, viewer: Option<Seat>) -> Result<Vec<Entry>> {
        self.entries_of(&self.step, viewer, &names(&self.table))
    }

    fn entries_of(&self, step: &Step, viewer: Option<Seat>, names: &SeatNames) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for happening in &step.events {
            let (text, event) = match (happening, &self.prepared) {
                (Happening::Table(event), _) => {
                    (narrate(event, names), to_raw_value(event).map_err(Error::internal)?)
                }
                (Happening::Rules(told), Some(prepared)) if told.audience.includes(viewer) => {
                    (prepared.narrate(&told.event, names)?, told.event.clone())
                }
                (Happening::Rules(_), _) => continue,
            };
            entries.push(Entry { version: step.version, at: step.at, text, event: GameEvent(event) });
        }
        Ok(entries)
    }
}

fn names(table: &Table) -> SeatNames {
    let name = |seat: Seat, holder: &Holder| {
        let name = match holder {
            Holder::User(user) | Holder::Invited(user) => user.to_string(),
            Holder::Bot(bot) => format!("{bot} bot"),
            Holder::Open => return format!("Seat {seat}"),
        };
        let is_shared = table.seats_where(|other| other == holder).iter().count() > 1;
        if is_shared { format!("{name} (seat {seat})") } else { name }
    };
    SeatNames(table.seated().map(|(seat, place)| name(seat, &place.holder)).collect())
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

/// Up to `limit` entries that come after `after`, oldest first, with the key of the last if there are more.
pub async fn log(
    app: &AppState,
    onlooker: &Onlooker,
    id: &GameId,
    after: LogKey,
    limit: usize,
) -> Result<(Vec<Entry>, Option<LogKey>)> {
    let newest = current(app, id).await?;
    let viewer = onlooker.steady_viewer(&newest)?;
    let found = app.database.read(move |connection| {
        let (names, mut found, mut read) = (names(&newest.table), Vec::new(), after.0.saturating_sub(1));
        while found.len() <= limit && read < newest.step.version {
            let steps = games::steps(connection, &newest.table.id, read, BATCH)?;
            read = steps.last().map_or(newest.step.version, |last| last.version);
            for step in steps.iter().filter(|step| step.version <= newest.step.version) {
                let keys = (0..).map(|place| (step.version, place));
                found.extend(
                    keys.zip(newest.entries_of(step, viewer, &names)?).filter(|(key, _)| *key > after),
                );
            }
        }
        Ok(found)
    });
    let found = found.await?;
    let next = (found.len() > limit).then(|| found[limit - 1].0);
    Ok((found.into_iter().take(limit).map(|(_, entry)| entry).collect(), next))
}

/// Up to `limit` moments of a finished game after the version `after`, with the seat that sees them and
/// the game's last version.
pub async fn replay(
    app: &AppState,
    onlooker: &Onlooker,
    id: &GameId,
    after: i32,
    limit: usize,
) -> Result<(Vec<Arc<Moment>>, Option<Seat>, i32)> {
    let last = current(app, id).await?;
    let viewer = onlooker.steady_viewer(&last)?;
    if !last.is_finished() {
        let detail = "Only a finished game has a replay. Read its log or its events instead.";
        return Err(Error::new(Kind::Conflict, "game_not_finished", detail));
    }
    Ok((between(app, after, &last, limit).await?, viewer, last.step.version))
}

/// A deck's score in all and by revision, over the revisions that the visitor may see.
pub async fn record(app: &AppState, visitor: &Visitor, id: DeckId) -> Result<(Score, BTreeMap<i32, Score>)> {
    let is_own = decks::open(app, visitor, id.clone(), Scope::DecksRead).await?.is_own;
    app.database.read(move |connection| games::record(connection, &id, !is_own)).await
}
