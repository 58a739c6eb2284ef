//! Simulations: many bot games between decks, as stored jobs.

mod runner;

use quarterdeck_cards::json::FieldError;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::bots::simulation::Report;
pub(super) use runner::run;
use serde::Serialize;
use utoipa::ToSchema;

use super::AppState;
use super::catalogue::LoadedSystem;
use super::games::venue::{Venue, bring, edition_for};
use super::games::{GameOptions, SeatDeck};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username, random_id};
use crate::settings::Quota;
use crate::store::games::Contest;
use crate::store::idempotency::{self, Key};
use crate::store::simulations::{self, Entrant, Job, Plan, SimulationId, Status};
use crate::store::{Change, Tx};
use crate::time::Timestamp;

const KEPT: Quota = Quota { of: "simulations for each user; delete one to go on", most: 200 };
const UNFINISHED: Quota = Quota { of: "unfinished simulations for each user", most: 3 };
/// A game with a `search` bot costs thousands of times as much as one without.
const MAX_SEARCH_GAMES: u32 = 1000;

/// A simulation as its owner asks for it.
pub struct Request {
    pub contest: Contest,
    pub seats: Vec<(Bot, Option<DeckId>)>,
    pub games: u32,
    pub seed: Option<u64>,
}

/// A series of bot games.
#[derive(Serialize, ToSchema)]
pub struct Simulation {
    pub id: SimulationId,
    status: Status,
    system: String,
    #[schema(required)]
    format: Option<String>,
    options: GameOptions,
    seats: Vec<SimulationSeat>,
    /// How many games were asked for.
    games: u32,
    /// How many of them have been played.
    played: u64,
    /// The same seed, decks and cards give the same report.
    seed: u64,
    /// Over the games played so far; null before the first.
    #[schema(required)]
    report: Option<Report>,
    pub created_at: Timestamp,
    updated_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
struct SimulationSeat {
    bot: Bot,
    #[schema(required)]
    deck: Option<SeatDeck>,
}

impl From<Job> for Simulation {
    fn from(Job { id, status, plan, tally, created_at, updated_at }: Job) -> Self {
        let Plan { contest: Contest { system, format, options }, seats, games, seed } = plan;
        let describe = |Entrant { bot, deck }| SimulationSeat { bot, deck: deck.as_ref().map(Into::into) };
        let (seats, options) = (seats.into_iter().map(describe).collect(), GameOptions(options));
        let (played, report) = (tally.games(), (tally.games() > 0).then(|| tally.report()));
        Self {
            id,
            status,
            system,
            format,
            options,
            seats,
            games,
            played,
            seed,
            report,
            created_at,
            updated_at,
        }
    }
}

/// A seed that JavaScript's numbers hold exactly.
pub fn random_seed() -> u64 {
    rand::random::<u64>() >> 11
}

pub async fn create(
    app: &AppState,
    caller: &Caller,
    request: Request,
    key: Option<Key>,
) -> Result<Simulation> {
    let (user, quotas) = (caller.require(Scope::GamesPlay)?.clone(), app.settings.rate_limit);
    let Request { contest, seats: asked, games, seed } = request;
    if games > MAX_SEARCH_GAMES && asked.iter().any(|(bot, _)| *bot == Bot::Search) {
        let message = format!("A simulation with a `search` bot has at most {MAX_SEARCH_GAMES} games.");
        return Err(FieldError::new("/games", message).into());
    }
    let edition = edition_for(app, caller, &contest).await?;
    let mut seats = Vec::new();
    for (bot, deck) in asked {
        seats.push(Entrant { bot, deck: bring(app, caller, deck).await? });
    }
    let plan = Plan { contest, seats, games, seed: seed.unwrap_or_else(random_seed) };
    let created = app.catalogues.write_on(edition, move |tx, edition| {
        let id = idempotency::once(tx, key.as_ref(), |tx| {
            tx.lock(&format!("simulations of {user}"))?;
            let (kept, unfinished) = simulations::count_owned_by(tx, &user)?;
            quotas.check(KEPT, || Ok(kept))?;
            quotas.check(UNFINISHED, || Ok(unfinished))?;
            queue(tx, edition, &user, plan.clone())
        })?;
        simulations::find(tx, &user, &id)
    });
    created.await?.map(Into::into).ok_or_else(missing)
}

fn queue(tx: &mut Tx, edition: &LoadedSystem, owner: &Username, mut plan: Plan) -> Result<SimulationId> {
    let venue = Venue::new(edition, &plan.contest, plan.seats.len())?;
    plan.contest = venue.contest();
    for (seat, entrant) in plan.seats.iter_mut().enumerate() {
        entrant.deck = venue.deck_for_bot(tx, seat, entrant.deck.take(), &format!("/seats/{seat}/deck"))?;
    }
    let setup = venue.prepare(plan.seats.iter_mut().filter_map(|entrant| entrant.deck.as_mut()))?.save()?;
    let id = SimulationId(random_id());
    simulations::insert(tx, &id, owner, &plan, &setup)?;
    tx.announce(Change::Work);
    Ok(id)
}

fn missing() -> Error {
    Error::not_found("simulation")
}

pub async fn read(app: &AppState, caller: &Caller, id: SimulationId) -> Result<Simulation> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let found = app.database.read(move |connection| simulations::find(connection, &user, &id));
    found.await?.map(Into::into).ok_or_else(missing)
}

/// Up to `limit` of the caller's simulations, newest first.
pub async fn list(
    app: &AppState,
    caller: &Caller,
    after: Option<(Timestamp, SimulationId)>,
    limit: usize,
) -> Result<Vec<Simulation>> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let found = app.database.read(move |connection| {
        Ok(simulations::list(connection, &user, after, limit as i64)?.into_iter().map(Into::into).collect())
    });
    found.await
}

/// The node that is playing it stops when it finds the row gone.
pub async fn delete(app: &AppState, caller: &Caller, id: SimulationId) -> Result<()> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    app.database.write(move |tx| simulations::delete(tx, &user, &id)?.then_some(()).ok_or_else(missing)).await
}
