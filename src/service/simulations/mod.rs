//! Simulations: many bot games between decks, played by a job.

mod job;
mod model;
mod slices;
pub mod tunings;

pub(super) use job::Simulate;
pub use model::{BotSeat, Plan, Simulation, Status};
use quarterdeck_cards::json::FieldError;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::Seat;
use quarterdeck_games::simulation::Tally;

use super::games::GameConfig;
use super::games::table_rules::{TableRules, open_deck};
use super::{AppState, Requester, jobs};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, SimulationId, Username, random_id};
use crate::service::accounts::hold_account;
use crate::service::quotas::{Quota, Quotas};
use crate::store::idempotency::{self, Key};
use crate::store::{Connection, Tx, simulations};
use crate::time::Timestamp;

const KEPT: Quota = Quota { of: "simulations for each user; delete one to go on", most: 200 };
const UNFINISHED: Quota = Quota { of: "unfinished simulations for each user", most: 3 };
/// A game with a `search` bot costs thousands of times as much as one without.
const MAX_SEARCH_GAMES: u32 = 1000;
/// Counting each replay with a card blanked.
const MAX_IMPACT_GAMES: u32 = 100_000;
/// A time slice cannot end before a game has been replayed for every card.
const MAX_IMPACT_CARDS: usize = 99;

/// A simulation as its owner asks for it.
pub struct SimulationRequest {
    pub config: GameConfig,
    pub seats: Vec<(Bot, Option<DeckId>)>,
    pub games: u32,
    pub seed: Option<u64>,
    pub impact: bool,
}

/// A seed that JavaScript's numbers hold exactly.
pub fn random_seed() -> u64 {
    rand::random::<u64>() >> 11
}

pub async fn create(
    app: &AppState,
    caller: &Caller,
    request: SimulationRequest,
    key: Option<Key>,
) -> Result<Simulation> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let quotas = Quotas::of(&app.settings);
    let planned = plan(app, caller, request).await;
    let created = app.database.write(move |tx| {
        // A repeated request gets its simulation, even if it could not be planned a second time.
        let id = idempotency::once(tx, key.as_ref(), |tx| {
            let (plan, setup) = planned?;
            check_quotas(tx, quotas, &user)?;
            insert(tx, &user, plan, &setup)
        })?;
        find(tx, &user, &id)
    });
    created.await
}

/// Checks a request, and pins its cards.
async fn plan(app: &AppState, caller: &Caller, request: SimulationRequest) -> Result<(Plan, Vec<u8>)> {
    let SimulationRequest { config, seats: requested, games, seed, impact } = request;
    if games > MAX_SEARCH_GAMES && requested.iter().any(|(bot, _)| *bot == Bot::Search) {
        let message = format!("A simulation with a `search` bot has at most {MAX_SEARCH_GAMES} games.");
        return Err(FieldError::new("/games", message).into());
    }
    if impact && requested.iter().any(|(bot, _)| *bot == Bot::Search) {
        let message = "Impact plays each game again for every card, which is too slow with a `search` bot.";
        return Err(FieldError::new("/impact", message).into());
    }
    let mut rules = TableRules::proposed(app, caller, &config, requested.len()).await?;
    rules.require_bots("/system")?;
    rules.load_starters(app).await?;
    let mut seats = Vec::new();
    for (bot, deck) in requested {
        seats.push(BotSeat { bot, deck: open_deck(app, caller, deck).await? });
    }
    let judge = move || {
        for (index, seat) in seats.iter_mut().enumerate() {
            seat.deck = rules.deck_or_starter(index, seat.deck.take(), &format!("/seats/{index}/deck"))?;
        }
        let (setup, _) = rules.pin(seats.iter_mut().filter_map(|seat| seat.deck.as_mut()))?;
        if impact {
            check_impact(setup.deck_cards(Seat(0)).len(), games)?;
        }
        Ok((
            Plan { config: rules.config, seats, games, seed: seed.unwrap_or_else(random_seed), impact },
            setup.save()?,
        ))
    };
    app.judging.run(&Requester::user(&caller.user), judge).await
}

fn check_impact(cards: usize, games: u32) -> Result<(), FieldError> {
    if !(1..=MAX_IMPACT_CARDS).contains(&cards) {
        let message =
            format!("Impact needs a first seat whose deck has 1 to {MAX_IMPACT_CARDS} different cards.");
        return Err(FieldError::new("/impact", message));
    }
    let most = MAX_IMPACT_GAMES / (cards as u32 + 1);
    let message =
        format!("Impact plays each game again for each of {cards} cards, so it allows {most} games.");
    if games > most { Err(FieldError::new("/games", message)) } else { Ok(()) }
}

fn check_quotas(tx: &mut Tx, quotas: Quotas, user: &Username) -> Result<()> {
    hold_account(tx, user)?;
    let statuses = simulations::statuses(tx, user)?;
    let unfinished = statuses.iter().filter(|status| Status::UNFINISHED.contains(&status.as_str()));
    quotas.check(KEPT, || Ok(statuses.len() as i64))?;
    quotas.check(UNFINISHED, || Ok(unfinished.count() as i64))
}

fn insert(tx: &mut Tx, owner: &Username, plan: Plan, setup: &[u8]) -> Result<SimulationId> {
    let now = Timestamp::now();
    let simulation = Simulation {
        id: SimulationId(random_id()),
        status: Status::Queued,
        tally: Tally::new(plan.seats.len()),
        plan,
        created_at: now,
        updated_at: now,
    };
    simulations::insert(tx, owner, &simulation.to_row()?, setup)?;
    jobs::schedule(tx, &Simulate::Simulation(simulation.id.clone()), Some(owner), now)?;
    Ok(simulation.id)
}

fn find(connection: &mut Connection, owner: &Username, id: &SimulationId) -> Result<Simulation> {
    Simulation::from_row(simulations::find(connection, owner, id)?.ok_or_else(missing)?)
}

fn missing() -> Error {
    Error::not_found("simulation")
}

pub async fn read(app: &AppState, caller: &Caller, id: SimulationId) -> Result<Simulation> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    app.database.read(move |connection| find(connection, &user, &id)).await
}

/// Up to `limit` of the caller's simulations, newest first.
pub async fn list(
    app: &AppState,
    caller: &Caller,
    after: Option<(Timestamp, SimulationId)>,
    limit: usize,
) -> Result<Vec<Simulation>> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let rows = app.database.read(move |connection| simulations::list(connection, &user, after, limit));
    rows.await?.into_iter().map(Simulation::from_row).collect()
}

/// Keeps the report of the games played so far. A simulation that has ended stays as it is.
pub async fn stop(app: &AppState, caller: &Caller, id: SimulationId) -> Result<Simulation> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let stopped = app.database.write(move |tx| {
        find(tx, &user, &id)?;
        simulations::update_status(tx, &id, &Status::UNFINISHED, Status::Stopped.name())?;
        find(tx, &user, &id)
    });
    stopped.await
}

/// Its job ends when it finds the row gone.
pub async fn delete(app: &AppState, caller: &Caller, id: SimulationId) -> Result<()> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    app.database.write(move |tx| simulations::delete(tx, &user, &id)?.then_some(()).ok_or_else(missing)).await
}

/// Deletes one of a deleted user's simulations. False once there are none.
pub fn delete_some_user_data(tx: &mut Tx, user: &Username) -> Result<bool> {
    let Some(row) = simulations::list(tx, user, None, 1)?.pop() else { return Ok(false) };
    simulations::delete(tx, user, &row.id)?;
    Ok(true)
}
