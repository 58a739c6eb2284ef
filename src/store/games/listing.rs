//! Finds games, newest first.

use diesel::prelude::*;

use super::schema::{game_members, game_steps, game_tables, games};
use super::{GameId, Progress, Status, Table};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, from_json};
use crate::time::Timestamp;

/// Which games a list looks through.
#[derive(Debug, Clone)]
pub enum ListScope {
    Public,
    /// Those that a user has created, sits at or is invited to.
    Own(Username),
    Invitations(Username),
}

/// A game has to match every part.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub system: Option<String>,
    pub status: Option<Status>,
    pub has_open_seat: bool,
}

/// When a game was created, and its id.
pub type ListKey = (Timestamp, GameId);

/// A game as it stands, without its state.
pub struct Listed {
    pub table: Table,
    pub version: i32,
    pub at: Timestamp,
    pub progress: Progress,
}

/// The key of each of up to `limit` games that come after `after`, with the game if it can be read.
pub fn list(
    connection: &mut Connection,
    scope: &ListScope,
    filter: &Filter,
    after: Option<&ListKey>,
    limit: usize,
) -> Result<Vec<(ListKey, Result<Listed>)>> {
    let newest =
        game_steps::table.on(game_steps::game_id.eq(games::id).and(game_steps::version.eq(games::version)));
    let whole = games::table.inner_join(game_tables::table).inner_join(newest);
    let columns = (
        (games::created_at, games::id),
        game_tables::content,
        games::version,
        game_steps::created_at,
        game_steps::progress,
    );
    let needs_waiting = filter.has_open_seat || matches!(scope, ListScope::Invitations(_));

    // The two queries differ in the index that gives their order, and so in their types.
    macro_rules! page {
        ($query:expr, $status:expr, $created_at:expr, $id:expr) => {{
            let mut query = $query;
            for status in filter.status.into_iter().chain(needs_waiting.then_some(Status::Waiting)) {
                query = query.filter($status.eq(status.name()));
            }
            if let Some(system) = &filter.system {
                query = query.filter(games::system_id.eq(system));
            }
            if filter.has_open_seat {
                query = query.filter(games::has_open_seat.eq(true));
            }
            if let Some((moment, id)) = after {
                query = query.filter($created_at.le(moment).and($created_at.lt(moment).or($id.lt(id))));
            }
            query.order(($created_at.desc(), $id.desc())).limit(limit as i64).load(connection)?
        }};
    }
    let rows: Vec<(_, String, _, _, String)> = match scope {
        ListScope::Public => {
            let public = whole.filter(games::is_public.eq(true)).select(columns).into_boxed();
            page!(public, games::status, games::created_at, games::id)
        }
        ListScope::Own(user) | ListScope::Invitations(user) => {
            let own = whole.inner_join(game_members::table).filter(game_members::user_id.eq(user));
            let mut own = own.select(columns).into_boxed();
            if matches!(scope, ListScope::Invitations(_)) {
                own = own.filter(game_members::is_invited.eq(true));
            }
            page!(own, game_members::status, game_members::created_at, game_members::game_id)
        }
    };
    let read = |table: &str, version, at, progress: &str| {
        Ok(Listed { table: from_json(table)?, version, at, progress: from_json(progress)? })
    };
    Ok(rows
        .into_iter()
        .map(|(key, table, version, at, progress)| (key, read(&table, version, at, &progress)))
        .collect())
}

/// How many games with one of these statuses a user has created or sits at.
pub fn count_held(connection: &mut Connection, user: &Username, statuses: &[Status]) -> Result<i64> {
    let own =
        game_members::table.filter(game_members::user_id.eq(user).and(game_members::is_invited.eq(false)));
    let names: Vec<_> = statuses.iter().map(|status| status.name()).collect();
    Ok(own.filter(game_members::status.eq_any(names)).count().get_result(connection)?)
}

/// Every game in which a user has a part, in order of id.
pub fn ids_of(connection: &mut Connection, user: &Username) -> Result<Vec<GameId>> {
    let own = game_members::table.filter(game_members::user_id.eq(user));
    Ok(own.order(game_members::game_id).select(game_members::game_id).load(connection)?)
}

/// The next `limit` of all games, in order of id.
pub fn ids_after(connection: &mut Connection, after: &str, limit: usize) -> Result<Vec<GameId>> {
    let later = games::table.filter(games::id.gt(after)).order(games::id);
    Ok(later.limit(limit as i64).select(games::id).load(connection)?)
}

/// The rematch of a game, while it waits for its players.
pub fn waiting_rematch(connection: &mut Connection, of: &GameId) -> Result<Option<GameId>> {
    let waiting = games::table.filter(games::rematch_of.eq(of).and(games::status.eq(Status::Waiting.name())));
    Ok(waiting.select(games::id).first(connection).optional()?)
}
