//! Checks that every stored game is whole.

use super::step::Status;
use super::{game, storage};
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::store::{Connection, games};

/// How many games, or steps, the check holds at once.
const BATCH: usize = 500;

/// One sentence for each game that is not whole.
pub fn check(connection: &mut Connection) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    let mut after = String::new();
    loop {
        let ids = games::ids_after(connection, &after, BATCH)?;
        let Some(last) = ids.last() else { return Ok(faults) };
        after = last.to_string();
        for id in ids {
            faults.extend(check_game(connection, &id).err().map(|fault| format!("game {id}: {fault}")));
        }
    }
}

/// Every version has its step, and every step can be shown.
fn check_game(connection: &mut Connection, id: &GameId) -> Result<()> {
    let newest = game::load(connection, id, None)?;
    let mut version = 0;
    while version < newest.step.version {
        let limit = BATCH.min((newest.step.version - version) as usize);
        let steps = storage::steps(connection, id, version, limit)?;
        let is_consecutive = steps.iter().zip(version + 1..).all(|(step, expected)| step.version == expected);
        if steps.is_empty() || !is_consecutive {
            return Err(Error::internal(format!("a step after version {version} is missing")));
        }
        for step in steps {
            version = step.version;
            newest.at(step)?.events(None)?;
        }
    }
    let progress = &newest.step.progress;
    let expected = newest.state().map(|state| state.to_act());
    if progress.status == Status::Active && expected != Some(progress.to_act) {
        return Err(Error::internal("it waits for other seats than its state does"));
    }
    Ok(())
}
