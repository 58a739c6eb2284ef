//! Finds games.

use diesel::prelude::*;

use super::has_live_member;
use super::schema::{game_members, game_steps, game_tables, games};
use crate::error::Result;
use crate::ids::{GameId, Username};
use crate::store::Connection;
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
    pub statuses: Vec<&'static str>,
    pub has_open_seat: bool,
    pub is_public: bool,
}

/// When a game was created, and its id.
pub type ListKey = (Timestamp, GameId);

/// A game's table and the progress of its newest step, both as JSON.
#[derive(Queryable)]
pub struct ListedRow {
    pub key: ListKey,
    pub table: String,
    pub version: i32,
    pub updated_at: Timestamp,
    pub progress: String,
}

const LISTED: (
    (games::created_at, games::id),
    game_tables::content,
    games::version,
    game_steps::created_at,
    game_steps::progress,
) = (
    (games::created_at, games::id),
    game_tables::content,
    games::version,
    game_steps::created_at,
    game_steps::progress,
);

#[diesel::dsl::auto_type]
fn with_newest_step() -> _ {
    games::table.inner_join(game_tables::table).inner_join(
        game_steps::table.on(game_steps::game_id.eq(games::id).and(game_steps::version.eq(games::version))),
    )
}

pub fn listed(connection: &mut Connection, id: &GameId) -> Result<Option<ListedRow>> {
    Ok(with_newest_step().filter(games::id.eq(id)).select(LISTED).first(connection).optional()?)
}

/// Up to `limit` games that come after `after`, newest first.
pub fn list(
    connection: &mut Connection,
    scope: &ListScope,
    filter: &Filter,
    after: Option<&ListKey>,
    limit: usize,
) -> Result<Vec<ListedRow>> {
    // The two queries differ in the index that gives their order, and so in their types.
    macro_rules! page {
        ($query:expr, $status:expr, $created_at:expr, $id:expr) => {{
            let mut query = $query;
            for status in &filter.statuses {
                query = query.filter($status.eq(*status));
            }
            if let Some(system) = &filter.system {
                query = query.filter(games::system_id.eq(system));
            }
            if filter.has_open_seat {
                query = query.filter(games::has_open_seat.eq(true));
            }
            if let Some((time, id)) = after {
                query = query.filter($created_at.le(time).and($created_at.lt(time).or($id.lt(id))));
            }
            query.order(($created_at.desc(), $id.desc())).limit(limit as i64).load(connection)?
        }};
    }
    Ok(match scope {
        ListScope::Public => {
            let public = with_newest_step().filter(games::is_public.eq(true)).filter(has_live_member!());
            page!(public.select(LISTED).into_boxed(), games::status, games::created_at, games::id)
        }
        ListScope::Own(user) | ListScope::Invitations(user) => {
            let own =
                with_newest_step().inner_join(game_members::table).filter(game_members::user_id.eq(user));
            let mut own = own.select(LISTED).into_boxed();
            if matches!(scope, ListScope::Invitations(_)) {
                own = own.filter(game_members::is_invited.eq(true));
            }
            if filter.is_public {
                own = own.filter(games::is_public.eq(true));
            }
            page!(own, game_members::status, game_members::created_at, game_members::game_id)
        }
    })
}

/// How many games with one of these statuses a user has created or sits at.
pub fn count_held(connection: &mut Connection, user: &Username, statuses: &[&str]) -> Result<i64> {
    let own =
        game_members::table.filter(game_members::user_id.eq(user).and(game_members::is_invited.eq(false)));
    Ok(own.filter(game_members::status.eq_any(statuses)).count().get_result(connection)?)
}

/// Up to `limit` of the games with a status that a user is a member of.
pub fn ids_of(
    connection: &mut Connection,
    user: &Username,
    status: &str,
    limit: usize,
) -> Result<Vec<GameId>> {
    let own = game_members::table.filter(game_members::user_id.eq(user).and(game_members::status.eq(status)));
    Ok(own.limit(limit as i64).select(game_members::game_id).load(connection)?)
}

/// The next `limit` of all games, in order of id.
pub fn ids_after(connection: &mut Connection, after: &str, limit: usize) -> Result<Vec<GameId>> {
    let later = games::table.filter(games::id.gt(after)).filter(has_live_member!()).order(games::id);
    Ok(later.limit(limit as i64).select(games::id).load(connection)?)
}

/// The newest rematch of a game, among those with one of these statuses.
pub fn rematch_of(connection: &mut Connection, game: &GameId, statuses: &[&str]) -> Result<Option<GameId>> {
    let rematches = games::table.filter(games::rematch_of.eq(game).and(games::status.eq_any(statuses)));
    Ok(rematches.order(games::created_at.desc()).select(games::id).first(connection).optional()?)
}

/// Whether a table in a format waits for players.
pub fn is_waiting_in(connection: &mut Connection, format: &str) -> Result<bool> {
    let waiting = games::table.filter(games::format_id.eq(format)).select(games::id);
    Ok(waiting.first::<GameId>(connection).optional()?.is_some())
}
