//! Games: a table, and one immutable step for each version.

mod listing;
mod record;
mod schema;
mod step;
mod table;

use diesel::prelude::*;
pub use listing::{Filter, ListKey, ListScope, Listed, count_held, ids_after, ids_of, list, waiting_rematch};
pub use record::{Score, record};
use schema::{game_members, game_steps, game_tables, games};
pub use step::{GameResult, Happening, Move, Progress, Standing, Status, Step, TableEvent};
pub use table::{Brought, Contest, GameId, Holder, Place, Table};

use quarterdeck_cards::catalogue::Visibility;

use super::{Change, Connection, Tx, from_json, to_json};
use crate::error::{Error, Race, Result};
use crate::ids::Username;
use crate::time::Timestamp;

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = game_steps, treat_none_as_default_value = false)]
struct StepRow {
    version: i32,
    rules_revision: i32,
    created_at: Timestamp,
    progress: String,
    action: Option<String>,
    draws: String,
    events: String,
    state: Option<Vec<u8>>,
}

impl StepRow {
    fn new(step: &Step) -> Result<Self> {
        Ok(Self {
            version: step.version,
            rules_revision: step.rules_revision,
            created_at: step.at,
            progress: to_json(&step.progress)?,
            action: step.action.as_ref().map(to_json).transpose()?,
            draws: to_json(&step.draws)?,
            events: to_json(&step.events)?,
            state: step.state.clone(),
        })
    }

    fn into_step(self) -> Result<Step> {
        Ok(Step {
            version: self.version,
            rules_revision: self.rules_revision,
            at: self.created_at,
            progress: from_json(&self.progress)?,
            action: self.action.as_deref().map(from_json).transpose()?,
            draws: from_json(&self.draws)?,
            events: from_json(&self.events)?,
            state: self.state,
        })
    }
}

pub fn version(connection: &mut Connection, id: &GameId) -> Result<Option<i32>> {
    Ok(games::table.find(id).select(games::version).first(connection).optional()?)
}

/// Makes other writers of the game, moves included, wait for this transaction.
pub fn lock(tx: &mut Tx, id: &GameId) -> Result<()> {
    diesel::update(games::table.find(id)).set(games::version.eq(games::version)).execute(&mut **tx)?;
    Ok(())
}

pub fn table(connection: &mut Connection, id: &GameId) -> Result<Option<Table>> {
    let content = game_tables::table.find(id).select(game_tables::content);
    content.first::<String>(connection).optional()?.as_deref().map(from_json).transpose()
}

/// The pinned cards of a game that has started.
pub fn setup(connection: &mut Connection, id: &GameId) -> Result<Option<Vec<u8>>> {
    Ok(game_tables::table.find(id).select(game_tables::setup).first(connection).optional()?.flatten())
}

/// Up to `limit` steps, from the one after version `after`.
pub fn steps(connection: &mut Connection, id: &GameId, after: i32, limit: usize) -> Result<Vec<Step>> {
    let later = game_steps::table.filter(game_steps::game_id.eq(id).and(game_steps::version.gt(after)));
    let rows = later.order(game_steps::version).limit(limit as i64).select(StepRow::as_select());
    rows.load(connection)?.into_iter().map(StepRow::into_step).collect()
}

/// Stores a table that has no steps yet. [`append`] gives it its first.
pub fn insert(connection: &mut Connection, table: &Table) -> Result<()> {
    let row = (
        games::id.eq(&table.id),
        games::system_id.eq(&table.contest.system),
        games::status.eq(Status::Waiting.name()),
        games::is_public.eq(table.visibility == Visibility::Public),
        games::has_open_seat.eq(table.open_seat().is_some()),
        games::rematch_of.eq(&table.rematch_of),
        games::version.eq(0),
        games::created_at.eq(table.created_at),
    );
    diesel::insert_into(games::table).values(row).execute(connection)?;
    let content = (game_tables::game_id.eq(&table.id), game_tables::content.eq(to_json(table)?));
    diesel::insert_into(game_tables::table).values(content).execute(connection)?;
    Ok(())
}

/// Stores who sits where. The caller holds the game's lock.
pub fn save_seats(connection: &mut Connection, table: &Table, status: Status) -> Result<()> {
    let id = &table.id;
    diesel::update(game_tables::table.find(id))
        .set(game_tables::content.eq(to_json(table)?))
        .execute(connection)?;
    diesel::update(games::table.find(id))
        .set(games::has_open_seat.eq(table.open_seat().is_some()))
        .execute(connection)?;
    diesel::delete(game_members::table.filter(game_members::game_id.eq(id))).execute(connection)?;
    for (user, is_invited) in table.members() {
        let member = (
            game_members::game_id.eq(id),
            game_members::user_id.eq(user),
            game_members::is_invited.eq(is_invited),
            game_members::status.eq(status.name()),
            game_members::created_at.eq(table.created_at),
        );
        diesel::insert_into(game_members::table).values(member).execute(connection)?;
    }
    Ok(())
}

pub fn save_setup(connection: &mut Connection, id: &GameId, setup: &[u8]) -> Result<()> {
    diesel::update(game_tables::table.find(id)).set(game_tables::setup.eq(setup)).execute(connection)?;
    Ok(())
}

/// Stores the next step of a game that `was` at the version before, or fails with [`Race::StaleVersion`].
pub fn append(tx: &mut Tx, table: &Table, was: Status, step: &Step) -> Result<()> {
    let (id, status) = (&table.id, step.progress.status);
    tx.announce(Change::Game(id.0.clone()));
    let connection = &mut **tx;
    let unchanged = games::table.find(id).filter(games::version.eq(step.version - 1));
    let head = (games::version.eq(step.version), games::due_at.eq(step.due_at(table)));
    if diesel::update(unchanged).set(head).execute(connection)? == 0 {
        return Err(Error::lost_race(Race::StaleVersion));
    }
    diesel::insert_into(game_steps::table)
        .values((game_steps::game_id.eq(id), StepRow::new(step)?))
        .execute(connection)?;
    if status != was {
        diesel::update(games::table.find(id)).set(games::status.eq(status.name())).execute(connection)?;
        diesel::update(game_members::table.filter(game_members::game_id.eq(id)))
            .set(game_members::status.eq(status.name()))
            .execute(connection)?;
    }
    match &step.progress.result {
        Some(result) if was == Status::Active => record::add(connection, table, result),
        _ => Ok(()),
    }
}

/// The games that have waited longest for a bot or have run out of time.
pub fn due(connection: &mut Connection, limit: usize) -> Result<Vec<GameId>> {
    let due = games::table.filter(games::due_at.le(Timestamp::now())).order(games::due_at);
    Ok(due.limit(limit as i64).select(games::id).load(connection)?)
}

pub fn postpone(connection: &mut Connection, id: &GameId, until: Timestamp) -> Result<()> {
    let due = games::table.find(id).filter(games::due_at.lt(until));
    diesel::update(due).set(games::due_at.eq(until)).execute(connection)?;
    Ok(())
}

pub fn delete(tx: &mut Tx, id: &GameId) -> Result<()> {
    tx.announce(Change::Game(id.0.clone()));
    diesel::delete(games::table.find(id)).execute(&mut **tx)?;
    Ok(())
}

/// Whether anyone but `user` has a part in a game.
pub fn has_other_member(connection: &mut Connection, id: &GameId, user: &Username) -> Result<bool> {
    let others = game_members::table.filter(game_members::game_id.eq(id).and(game_members::user_id.ne(user)));
    Ok(others.count().get_result::<i64>(connection)? > 0)
}
