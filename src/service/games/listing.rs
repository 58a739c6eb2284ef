//! Finds games, without decoding their states.

use std::collections::BTreeMap;

use quarterdeck_games::engine::Seat;

use super::access::default_seat;
use super::step::{Progress, Status};
use super::table::Table;
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;

use crate::store::games::{self, Filter, ListKey, ListScope, ListedRow};
use crate::store::{Connection, from_json};
use crate::time::Timestamp;

/// A game as it stands, without its state.
pub struct ListedGame {
    pub table: Table,
    pub version: i32,
    pub updated_at: Timestamp,
    pub progress: Progress,
    /// The seat of the user who asked; `None` for a spectator.
    pub seat: Option<Seat>,
}

/// A game has to match every part.
#[derive(Default)]
pub struct GameQuery {
    pub is_own: bool,
    pub is_invitation: bool,
    pub is_public: bool,
    pub has_open_seat: bool,
    pub status: Option<Status>,
    pub system: Option<String>,
}

impl ListedGame {
    /// A corrupt game is logged and left out, so that it does not fail a whole list.
    pub(super) fn from_row(row: &ListedRow, user: Option<&Username>) -> Option<Self> {
        let decode = || -> Result<Self> {
            let table: Table = from_json(&row.table)?;
            let progress: Progress = from_json(&row.progress)?;
            let seat = user.and_then(|user| default_seat(table.seats_of(user), progress.to_act));
            Ok(Self { table, version: row.version, updated_at: row.updated_at, progress, seat })
        };
        decode()
            .inspect_err(|error| tracing::error!(%error, game = %row.key.1, "a game cannot be listed"))
            .ok()
    }
}

/// Up to `limit` games, newest first, with the key of the last if there are more.
pub async fn list(
    app: &AppState,
    visitor: &Visitor,
    query: GameQuery,
    after: Option<ListKey>,
    limit: usize,
) -> Result<(Vec<ListedGame>, Option<ListKey>)> {
    let user = visitor.0.as_ref().and_then(|caller| caller.with(Scope::GamesPlay));
    let player = || visitor.signed_in()?.require(Scope::GamesPlay).cloned();
    let scopes = if query.is_invitation {
        vec![ListScope::Invitations(player()?)]
    } else if query.is_own {
        vec![ListScope::Own(player()?)]
    } else {
        let own = user.filter(|_| !query.is_public).cloned().map(ListScope::Own);
        own.into_iter().chain([ListScope::Public]).collect()
    };
    let implied_status = (query.is_invitation || query.has_open_seat).then_some(Status::Waiting);
    let filter = Filter {
        system: query.system,
        statuses: query.status.into_iter().chain(implied_status).map(Status::name).collect(),
        has_open_seat: query.has_open_seat,
        is_public: query.is_public,
    };
    let found = app.database.read(move |connection| {
        let mut found = BTreeMap::new();
        for scope in &scopes {
            let rows = games::list(connection, scope, &filter, after.as_ref(), limit + 1)?;
            found.extend(rows.into_iter().map(|row| (row.key.clone(), row)));
        }
        Ok(found)
    });
    let found = found.await?;
    let next = found.keys().rev().nth(limit - 1).filter(|_| found.len() > limit).cloned();
    let page = found.values().rev().take(limit).filter_map(|row| ListedGame::from_row(row, user));
    Ok((page.collect(), next))
}

/// Up to `limit` of a user's games, newest first.
pub(super) fn list_for(
    connection: &mut Connection,
    user: &Username,
    scope: fn(Username) -> ListScope,
    status: Option<Status>,
    limit: usize,
) -> Result<Vec<ListedGame>> {
    let filter = Filter { statuses: status.into_iter().map(Status::name).collect(), ..Filter::default() };
    let rows = games::list(connection, &scope(user.clone()), &filter, None, limit)?;
    Ok(rows.iter().filter_map(|row| ListedGame::from_row(row, Some(user))).collect())
}
