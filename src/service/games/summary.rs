//! What is said of a game apart from its view, in lists and exports too.

use std::collections::BTreeMap;

use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::{Seat, Seats};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Moment;
use super::access::foremost;
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::service::AppState;
use crate::store::games::{
    self, Brought, Filter, GameId, GameResult, Holder, ListKey, ListScope, Listed, Place, Progress, Status,
    Table,
};
use crate::time::Timestamp;

/// The options of the game's system.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(value_type = Object)]
pub struct GameOptions(pub Value);

/// A game without its view.
#[derive(Serialize, ToSchema)]
pub struct GameSummary {
    id: GameId,
    system: String,
    /// Null in a system without decks.
    #[schema(required)]
    format: Option<String>,
    options: GameOptions,
    visibility: Visibility,
    status: Status,
    /// Rises by one with each change.
    version: i32,
    /// The seat from which the caller sees the game; null for a spectator.
    #[schema(required)]
    seat: Option<Seat>,
    to_act: Seats,
    /// Null until the game is finished.
    #[schema(required)]
    result: Option<GameResult>,
    seats: Vec<GameSeat>,
    creator: Username,
    /// Whether one user holds several seats.
    practice: bool,
    /// Null without one, and for a spectator.
    #[schema(required)]
    seed: Option<u64>,
    /// How long a user has for each move; null without a clock.
    #[schema(required)]
    turn_seconds: Option<u32>,
    #[schema(required)]
    rematch_of: Option<GameId>,
    created_at: Timestamp,
    updated_at: Timestamp,
}

/// A seat has a `user` or a `bot`, or is still `open` or kept for an `invite`.
#[derive(Default, Serialize, ToSchema)]
struct GameSeat {
    #[schema(required)]
    user: Option<Username>,
    #[schema(required)]
    bot: Option<Bot>,
    open: bool,
    #[schema(required)]
    invite: Option<Username>,
    /// Only for the seat from which the caller sees the game.
    #[schema(required)]
    deck: Option<SeatDeck>,
    /// When the seat loses on time, while its clock runs.
    #[schema(required)]
    deadline: Option<Timestamp>,
}

/// The revision of a deck that a seat plays. The deck may since have changed or been deleted.
#[derive(Serialize, ToSchema)]
pub struct SeatDeck {
    id: DeckId,
    revision: i32,
    name: String,
}

impl From<&Brought> for SeatDeck {
    fn from(deck: &Brought) -> Self {
        Self { id: deck.id.clone(), revision: deck.revision, name: deck.name.clone() }
    }
}

impl GameSummary {
    pub fn of(moment: &Moment, viewer: Option<Seat>) -> Self {
        Self::new(&moment.table, moment.step.version, moment.step.at, &moment.step.progress, viewer)
    }

    pub(super) fn listed(Listed { table, version, at, progress }: &Listed, user: Option<&Username>) -> Self {
        let viewer = user.and_then(|user| foremost(table.seats_of(user), progress.to_act));
        Self::new(table, *version, *at, progress, viewer)
    }

    fn new(table: &Table, version: i32, at: Timestamp, progress: &Progress, viewer: Option<Seat>) -> Self {
        let describe = |(seat, place): (Seat, &Place)| {
            let deck = place.deck.as_ref().filter(|_| viewer == Some(seat)).map(SeatDeck::from);
            let common = GameSeat { deck, deadline: progress.deadline(seat), ..GameSeat::default() };
            match place.holder.clone() {
                Holder::User(user) => GameSeat { user: Some(user), ..common },
                Holder::Bot(bot) => GameSeat { bot: Some(bot), ..common },
                Holder::Open => GameSeat { open: true, ..common },
                Holder::Invited(user) => GameSeat { invite: Some(user), ..common },
            }
        };
        Self {
            id: table.id.clone(),
            system: table.contest.system.clone(),
            format: table.contest.format.clone(),
            options: GameOptions(table.contest.options.clone()),
            visibility: table.visibility,
            status: progress.status,
            version,
            seat: viewer,
            to_act: progress.to_act,
            result: progress.result.clone(),
            seats: table.seated().map(describe).collect(),
            creator: table.creator.clone(),
            practice: table.is_practice(),
            // Every user's seat in a seeded game is its creator's.
            seed: table.seed.filter(|_| viewer.is_some()),
            turn_seconds: table.turn_seconds,
            rematch_of: table.rematch_of.clone(),
            created_at: table.created_at,
            updated_at: at,
        }
    }
}

/// Up to `limit` games from any of the shelves, newest first, with the key of the last if there are more.
pub async fn list(
    app: &AppState,
    user: Option<&Username>,
    shelves: Vec<ListScope>,
    filter: Filter,
    after: Option<ListKey>,
    limit: usize,
) -> Result<(Vec<GameSummary>, Option<ListKey>)> {
    let found = app.database.read(move |connection| {
        let mut found = BTreeMap::new();
        for scope in &shelves {
            found.extend(games::list(connection, scope, &filter, after.as_ref(), limit + 1)?);
        }
        Ok(found)
    });
    let found = found.await?;
    let next = found.keys().rev().nth(limit - 1).filter(|_| found.len() > limit).cloned();
    let readable = found.iter().rev().take(limit).filter_map(|((_, id), listed)| {
        listed
            .as_ref()
            .inspect_err(|error| tracing::error!(%error, game = %id, "a game cannot be listed"))
            .ok()
    });
    Ok((readable.map(|listed| GameSummary::listed(listed, user)).collect(), next))
}
