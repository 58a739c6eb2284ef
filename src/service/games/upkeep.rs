//! What accounts and operators need of games: exporting a user's, forgetting a user, and checking them all.

use serde::Serialize;
use utoipa::ToSchema;

use super::{GameSummary, moment, progression, seating};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::service::simulations::Simulation;
use crate::store::games::{self, Filter, GameId, ListScope, Status};
use crate::store::{Connection, Tx, simulations};

/// How many games, or steps, the check holds at once.
const BATCH: usize = 500;

/// A user's games and simulations, newest first.
#[derive(Serialize, ToSchema)]
pub struct GamesExport {
    games: Vec<GameSummary>,
    simulations: Vec<Simulation>,
}

pub async fn export_for(app: &AppState, user: &Username) -> Result<GamesExport> {
    let user = user.clone();
    let export = app.database.read(move |connection| {
        let games = games::list(
            connection,
            &ListScope::Own(user.clone()),
            &Filter::default(),
            None,
            i32::MAX as usize,
        )?;
        let games = games.iter().filter_map(|(_, listed)| listed.as_ref().ok());
        Ok(GamesExport {
            games: games.map(|listed| GameSummary::listed(listed, Some(&user))).collect(),
            simulations: simulations::list(connection, &user, None, i64::MAX)?
                .into_iter()
                .map(Into::into)
                .collect(),
        })
    });
    export.await
}

/// Deletes a user's simulations, and the games in which no other user has a part. The user leaves or resigns
/// the rest, which stay whole for the others.
pub fn forget(tx: &mut Tx, user: &Username) -> Result<()> {
    simulations::delete_all_of(tx, user)?;
    for id in games::ids_of(tx, user)? {
        games::lock(tx, &id)?;
        if games::has_other_member(tx, &id, user)? {
            withdraw(tx, &id, user)
        } else {
            games::delete(tx, &id)
        }?;
    }
    Ok(())
}

fn withdraw(tx: &mut Tx, id: &GameId, user: &Username) -> Result<()> {
    let (table, step) = match moment::head(tx, id) {
        // One corrupt game must not keep an account from being deleted.
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, game = %id, "a game cannot be left");
            return Ok(());
        }
        head => head?,
    };
    let seats = table.seats_of(user);
    match step.progress.status {
        Status::Waiting if table.creator == *user => drop(seating::cancel(tx, id, user)?),
        Status::Waiting => drop(seating::leave(tx, id, user)?),
        Status::Active if !seats.is_empty() => {
            games::append(tx, &table, Status::Active, &progression::resignation(&table, &step, seats)?)?;
        }
        Status::Active | Status::Finished => {}
    }
    let (mut table, step) = moment::head(tx, id)?;
    seats.iter().for_each(|seat| table.places[seat.index()].deck = None);
    games::save_seats(tx, &table, step.progress.status)
}

/// One sentence for each game that is not whole.
pub fn check(connection: &mut Connection) -> Result<Vec<String>> {
    let (mut faults, mut after) = (Vec::new(), String::new());
    loop {
        let ids = games::ids_after(connection, &after, BATCH)?;
        let Some(last) = ids.last() else { return Ok(faults) };
        after = last.to_string();
        faults.extend(
            ids.iter().filter_map(|id| Some(format!("game {id}: {}", check_game(connection, id).err()?))),
        );
    }
}

/// Every version has its step, and every step can be shown.
fn check_game(connection: &mut Connection, id: &GameId) -> Result<()> {
    let newest = moment::load(connection, id, None)?;
    let mut version = 0;
    while version < newest.step.version {
        let steps =
            games::steps(connection, id, version, BATCH.min((newest.step.version - version) as usize))?;
        if steps.is_empty()
            || !steps.iter().zip(version + 1..).all(|(step, expected)| step.version == expected)
        {
            return Err(Error::internal(format!("a step after version {version} is missing")));
        }
        for step in steps {
            version = step.version;
            newest.at(step)?.entries(None)?;
        }
    }
    let progress = &newest.step.progress;
    let expected = newest.position().map(|position| position.to_act());
    if progress.status == Status::Active && expected != Some(progress.to_act) {
        return Err(Error::internal("it waits for other seats than its state does"));
    }
    Ok(())
}
