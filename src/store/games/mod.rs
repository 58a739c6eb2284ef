//! The rows of games: a table, its members, and one immutable step for each version.

mod listing;
mod record;
mod schema;

use diesel::prelude::*;
pub use listing::{
    Filter, ListKey, ListScope, ListedRow, count_held, ids_after, ids_of, is_waiting_in, list, listed,
    rematch_of,
};
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
pub use record::{ResultCount, ResultRow, count_results, insert_result};
use schema::{game_members, game_steps, game_tables, games};

use super::{Change, Connection, Tx};
use crate::error::{Error, Race, Result};
use crate::ids::{GameId, Username};
use crate::time::Timestamp;

/// The columns by which games are found.
#[derive(Insertable)]
#[diesel(table_name = games, treat_none_as_default_value = false)]
pub struct GameRow<'a> {
    pub id: &'a GameId,
    pub system_id: &'a str,
    /// Only while the table waits.
    pub format_id: Option<&'a str>,
    pub status: &'a str,
    pub is_public: bool,
    pub has_open_seat: bool,
    pub rematch_of: Option<&'a GameId>,
    pub version: i32,
    pub created_at: Timestamp,
}

#[derive(Insertable)]
#[diesel(table_name = game_members)]
pub struct MemberRow<'a> {
    pub game_id: &'a GameId,
    pub user_id: &'a Username,
    pub is_invited: bool,
    pub status: &'a str,
    pub created_at: Timestamp,
}

/// The text columns hold JSON.
#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = game_steps, treat_none_as_default_value = false)]
pub struct StepRow {
    pub version: i32,
    pub rules_revision: i32,
    pub created_at: Timestamp,
    pub progress: String,
    pub action: Option<String>,
    pub draws: String,
    pub events: String,
    pub state: Option<Vec<u8>>,
    pub keyframe_distance: Option<i32>,
}

diesel::alias!(game_members as members: Members);

/// A game counts as deleted from the moment when its last member's account is, though its rows go later.
macro_rules! has_live_member {
    () => {{
        use $crate::store::accounts::users;
        use $crate::store::games::members;
        let member = users::table.find(members.field(game_members::user_id));
        let is_live = diesel::dsl::exists(member.filter(users::password_hash.is_not_null()));
        diesel::dsl::exists(
            members.filter(members.field(game_members::game_id).eq(games::id)).filter(is_live),
        )
    }};
}
use has_live_member;

/// `None` if there is no such game.
pub fn version(connection: &mut Connection, id: &GameId) -> Result<Option<i32>> {
    Ok(games::table
        .find(id)
        .filter(has_live_member!())
        .select(games::version)
        .first(connection)
        .optional()?)
}

/// Makes other writers of the game, moves included, wait for this transaction.
pub fn lock(tx: &mut Tx, id: &GameId) -> Result<()> {
    diesel::update(games::table.find(id)).set(games::version.eq(games::version)).execute(&mut **tx)?;
    Ok(())
}

/// Waits as a move would for any lock on the tables that moves write. It changes nothing.
pub fn wait_until_writable(tx: &mut Tx) -> Result<()> {
    diesel::delete(games::table.find("")).execute(&mut **tx)?;
    diesel::delete(game_steps::table.find(("", 0))).execute(&mut **tx)?;
    Ok(())
}

/// The table as JSON.
pub fn table(connection: &mut Connection, id: &GameId) -> Result<Option<String>> {
    Ok(game_tables::table.find(id).select(game_tables::content).first(connection).optional()?)
}

/// What the referee saved when the game started.
pub fn setup(connection: &mut Connection, id: &GameId) -> Result<Option<Vec<u8>>> {
    let row = game_tables::table.find(id).select((game_tables::setup, game_tables::is_compressed));
    match row.first::<(Option<Vec<u8>>, bool)>(connection).optional()? {
        Some((Some(stored), true)) => decompress_size_prepended(&stored).map(Some).map_err(Error::internal),
        row => Ok(row.and_then(|(setup, _)| setup)),
    }
}

/// The pinned cards as JSON, if the game recorded them.
pub fn pinned_cards(connection: &mut Connection, id: &GameId) -> Result<Option<String>> {
    Ok(game_tables::table.find(id).select(game_tables::cards).first(connection).optional()?.flatten())
}

/// When play began.
pub fn started_at(connection: &mut Connection, id: &GameId) -> Result<Option<Timestamp>> {
    let played = game_steps::table.filter(game_steps::game_id.eq(id).and(game_steps::state.is_not_null()));
    Ok(played.order(game_steps::version).select(game_steps::created_at).first(connection).optional()?)
}

/// Up to `limit` steps, from the one after version `after`.
pub fn steps(connection: &mut Connection, id: &GameId, after: i32, limit: usize) -> Result<Vec<StepRow>> {
    let later = game_steps::table.filter(game_steps::game_id.eq(id).and(game_steps::version.gt(after)));
    Ok(later.order(game_steps::version).limit(limit as i64).select(StepRow::as_select()).load(connection)?)
}

/// In order. `text` holds no `%` or `_`.
pub fn steps_whose_action_has(connection: &mut Connection, id: &GameId, text: &str) -> Result<Vec<StepRow>> {
    let matching = game_steps::game_id.eq(id).and(game_steps::action.like(format!("%{text}%")));
    let steps = game_steps::table.filter(matching).order(game_steps::version);
    Ok(steps.select(StepRow::as_select()).load(connection)?)
}

/// The one change that a step can undergo, which erases what a deleted user wrote.
pub fn rewrite_step(
    connection: &mut Connection,
    id: &GameId,
    version: i32,
    action: &str,
    events: &str,
) -> Result<()> {
    let texts = (game_steps::action.eq(action), game_steps::events.eq(events));
    diesel::update(game_steps::table.find((id, version))).set(texts).execute(connection)?;
    Ok(())
}

pub fn insert(connection: &mut Connection, game: &GameRow, table: &str) -> Result<()> {
    diesel::insert_into(games::table).values(game).execute(connection)?;
    let content = (game_tables::game_id.eq(game.id), game_tables::content.eq(table));
    diesel::insert_into(game_tables::table).values(content).execute(connection)?;
    Ok(())
}

/// The caller holds the game's lock.
pub fn update_table(
    connection: &mut Connection,
    id: &GameId,
    table: &str,
    has_open_seat: bool,
) -> Result<()> {
    diesel::update(game_tables::table.find(id)).set(game_tables::content.eq(table)).execute(connection)?;
    diesel::update(games::table.find(id)).set(games::has_open_seat.eq(has_open_seat)).execute(connection)?;
    Ok(())
}

/// The caller holds the game's lock.
pub fn replace_members(connection: &mut Connection, id: &GameId, rows: &[MemberRow]) -> Result<()> {
    diesel::delete(game_members::table.filter(game_members::game_id.eq(id))).execute(connection)?;
    for row in rows {
        diesel::insert_into(game_members::table).values(row).execute(connection)?;
    }
    Ok(())
}

pub fn delete_member(connection: &mut Connection, id: &GameId, user: &Username) -> Result<()> {
    diesel::delete(game_members::table.find((id, user))).execute(connection)?;
    Ok(())
}

pub fn save_setup(connection: &mut Connection, id: &GameId, setup: &[u8], pinned_cards: &str) -> Result<()> {
    let row = (
        game_tables::setup.eq(compress_prepend_size(setup)),
        game_tables::is_compressed.eq(true),
        game_tables::cards.eq(pinned_cards),
    );
    diesel::update(game_tables::table.find(id)).set(row).execute(connection)?;
    Ok(())
}

/// Optimistic concurrency: fails with [`Race::StaleVersion`] unless the game is at the version before `step`.
pub fn append_step(tx: &mut Tx, id: &GameId, step: StepRow) -> Result<()> {
    tx.announce(Change::Game(id.clone()));
    let unchanged = games::table.find(id).filter(games::version.eq(step.version - 1));
    if diesel::update(unchanged).set(games::version.eq(step.version)).execute(&mut **tx)? == 0 {
        return Err(Error::lost_race(Race::StaleVersion));
    }
    diesel::insert_into(game_steps::table).values((game_steps::game_id.eq(id), step)).execute(&mut **tx)?;
    Ok(())
}

/// For a game that has started or ended, and so no longer depends on its format.
pub fn update_status(connection: &mut Connection, id: &GameId, status: &str) -> Result<()> {
    let row = (games::status.eq(status), games::format_id.eq(None::<String>));
    diesel::update(games::table.find(id)).set(row).execute(connection)?;
    let own_members = game_members::table.filter(game_members::game_id.eq(id));
    diesel::update(own_members).set(game_members::status.eq(status)).execute(connection)?;
    Ok(())
}

pub fn delete(tx: &mut Tx, id: &GameId) -> Result<()> {
    tx.announce(Change::Game(id.clone()));
    diesel::delete(games::table.find(id)).execute(&mut **tx)?;
    Ok(())
}

/// Deletes up to `limit` of a game's steps, and the game with the last of them.
pub fn delete_in_part(tx: &mut Tx, id: &GameId, limit: usize) -> Result<()> {
    let steps = game_steps::table.filter(game_steps::game_id.eq(id));
    let last_kept = steps.order(game_steps::version.desc()).offset(limit as i64).select(game_steps::version);
    let Some(last_kept) = last_kept.first::<i32>(&mut **tx).optional()? else { return delete(tx, id) };
    diesel::delete(steps.filter(game_steps::version.gt(last_kept))).execute(&mut **tx)?;
    Ok(())
}
