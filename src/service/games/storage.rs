//! Converts between the game model and its rows.

use quarterdeck_cards::catalogue::Visibility;

use super::saved_state::SavedState;
use super::step::{Progress, Status, Step};
use super::table::Table;
use super::{bots, clocks, record, user_events};
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::catalogue::hold_format;
use crate::store::games::{self, GameRow, MemberRow, StepRow};
use crate::store::{Connection, Tx, from_json, to_json};

pub(super) fn version(connection: &mut Connection, id: &GameId) -> Result<i32> {
    games::version(connection, id)?.ok_or_else(|| Error::not_found("game"))
}

/// Up to `limit` steps, from the one after version `after`.
pub(super) fn steps(connection: &mut Connection, id: &GameId, after: i32, limit: usize) -> Result<Vec<Step>> {
    let mut steps = Vec::<Step>::new();
    for mut row in games::steps(connection, id, after, limit)? {
        let previous = steps.last().and_then(|step| step.state.as_ref());
        let state = take_state(connection, id, &mut row, previous)?;
        steps.push(step_from_row(row, state)?);
    }
    Ok(steps)
}

/// It reads the row's keyframe, unless `previous` has the same.
fn take_state(
    connection: &mut Connection,
    id: &GameId,
    row: &mut StepRow,
    previous: Option<&SavedState>,
) -> Result<Option<SavedState>> {
    let Some(stored) = row.state.take() else { return Ok(None) };
    let Some(distance) = row.keyframe_distance else {
        return Ok(Some(SavedState::uncompressed(row.version, stored)));
    };
    let base = row.version - distance;
    let keyframe = match previous {
        _ if distance <= 0 => None,
        Some(previous) if previous.keyframe.version == base => Some(previous.keyframe.clone()),
        _ => {
            let missing = || Error::internal(format!("a game lacks its keyframe {base}"));
            Some(step(connection, id, base)?.state.ok_or_else(missing)?.keyframe)
        }
    };
    SavedState::decompress(row.version, stored, keyframe).map(Some)
}

/// The step of a version that the game has reached.
pub(super) fn step(connection: &mut Connection, id: &GameId, version: i32) -> Result<Step> {
    let found = games::steps(connection, id, version - 1, 1)?.pop().filter(|row| row.version == version);
    let mut row = found.ok_or_else(|| Error::internal(format!("a game lacks its step {version}")))?;
    let state = take_state(connection, id, &mut row, None)?;
    step_from_row(row, state)
}

/// These can be read even if the referee cannot read the game's setup or state.
pub(super) fn table_and_newest_step(connection: &mut Connection, id: &GameId) -> Result<(Table, Step)> {
    let version = version(connection, id)?;
    // The table is read last, so that it is never older than the step.
    let step = step(connection, id, version)?;
    let table = games::table(connection, id)?.ok_or_else(|| Error::not_found("game"))?;
    Ok((from_json(&table)?, step))
}

/// Stores a table that has no steps yet. [`append`] gives it its first.
pub(super) fn insert_table(tx: &mut Tx, table: &Table) -> Result<()> {
    if let Some(format) = &table.config.format {
        hold_format(tx, &table.config.system, format)?;
    }
    let row = GameRow {
        id: &table.id,
        system_id: &table.config.system,
        format_id: table.config.format.as_deref(),
        status: Status::Waiting.name(),
        is_public: table.visibility == Visibility::Public,
        has_open_seat: table.open_seat().is_some(),
        rematch_of: table.rematch_of.as_ref(),
        version: 0,
        created_at: table.created_at,
    };
    games::insert(tx, &row, &to_json(table)?)
}

/// The caller holds the game's lock.
pub(super) fn save_table(tx: &mut Tx, table: &Table) -> Result<()> {
    games::update_table(tx, &table.id, &to_json(table)?, table.open_seat().is_some())
}

/// Stores who sits where. The caller holds the game's lock.
pub(super) fn save_seats(tx: &mut Tx, table: &Table, status: Status) -> Result<()> {
    let member = |(user_id, is_invited)| MemberRow {
        game_id: &table.id,
        user_id,
        is_invited,
        status: status.name(),
        created_at: table.created_at,
    };
    let members: Vec<_> = table.members().into_iter().map(member).collect();
    save_table(tx, table)?;
    games::replace_members(tx, &table.id, &members)
}

/// Stores a game's next step and all that follows from it. It is a lost race if another step came first.
pub(super) fn append(tx: &mut Tx, table: &Table, before: &Progress, step: &Step) -> Result<()> {
    let after = &step.progress;
    games::append_step(tx, &table.id, step_to_row(step)?)?;
    if after.status != before.status {
        games::update_status(tx, &table.id, after.status.name())?;
    }
    if let (Status::Active, Some(result)) = (before.status, &after.result) {
        record::add(tx, table, result)?;
    }
    bots::schedule(tx, table, before, step)?;
    clocks::schedule(tx, table, before, step)?;
    user_events::announce(tx, table, before, step);
    Ok(())
}

fn step_to_row(step: &Step) -> Result<StepRow> {
    Ok(StepRow {
        version: step.version,
        rules_revision: step.rules_revision,
        created_at: step.at,
        progress: to_json(&step.progress)?,
        action: step.action.as_ref().map(to_json).transpose()?,
        draws: to_json(&step.draws)?,
        events: to_json(&step.events)?,
        state: step.state.as_ref().map(|state| state.compressed.clone()),
        keyframe_distance: step.state.as_ref().map(|state| step.version - state.keyframe.version),
    })
}

fn step_from_row(row: StepRow, state: Option<SavedState>) -> Result<Step> {
    Ok(Step {
        version: row.version,
        rules_revision: row.rules_revision,
        at: row.created_at,
        progress: from_json(&row.progress)?,
        action: row.action.as_deref().map(from_json).transpose()?,
        draws: from_json(&row.draws)?,
        events: from_json(&row.events)?,
        state,
    })
}
