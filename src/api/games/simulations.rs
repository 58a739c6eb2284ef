//! Starting, reading, stopping and deleting simulations.

use actix_web::http::header;
use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get, post};
use quarterdeck_games::bots::Bot;
use serde::Deserialize;
use utoipa::ToSchema;
use validator::Validate;

use super::game_json::GameOptions;
use super::simulation_json::Simulation;
use super::tables::{check_seat_count, requested_config};
use crate::api::PREFIX;
use crate::api::http::{
    Cursor, Idempotent, Input, NoParams, PageParams, Params, Routes, page_of, split_page,
};
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::ids::{DeckId, SimulationId};
use crate::service::AppState;
use crate::service::simulations::{self, SimulationRequest};

pub fn routes(config: &mut Routes) {
    config
        .service(create_simulation)
        .service(list_simulations)
        .service(get_simulation)
        .service(stop_simulation)
        .service(delete_simulation);
}

/// A series of bot games to play. Bots and decks keep their seats; who goes first is the game's own choice.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"system": "naval", "format": "ensign", "games": 100, "seats": [
    {"bot": "greedy", "deck": "ensign-iron-wall"}, {"bot": "greedy", "deck": "ensign-wolf-pack"},
]})))]
struct SimulationInput {
    system: String,
    /// The format by which every deck is judged. By default, the system's simplest.
    format: Option<String>,
    #[schema(nullable = false)]
    options: Option<GameOptions>,
    #[schema(min_items = 1, max_items = 8)]
    seats: Vec<SimulationSeatInput>,
    /// At most 1,000 if a bot is `search`.
    #[validate(range(min = 1, max = 100_000, message = "A simulation has from 1 to 100000 games."))]
    #[schema(minimum = 1, maximum = 100_000)]
    games: u32,
    /// By default, a random one.
    seed: Option<u64>,
    /// Also measure what each card of the first seat's deck does, by playing each game again with blanks in
    /// its place. Those games count towards the 100,000. Not with a `search` bot.
    #[serde(default)]
    impact: bool,
}

impl Input for SimulationInput {}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SimulationSeatInput {
    /// `greedy` by default.
    bot: Option<Bot>,
    /// Any deck that the caller can see. By default, a starter deck.
    deck: Option<DeckId>,
}

page_of!(SimulationPage, Simulation);

/// Start a simulation
///
/// It plays the decks and cards as they are now. Read it again for its progress and its report.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), request_body = SimulationInput,
    params(("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 202, description = "The simulation, queued.", body = Simulation),
        (status = 404, description = "`not_found`: a deck does not exist, or the caller may not see it"),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`deck_illegal` (with its `verdict`), `format_not_playable`, `unknown_system`, `unknown_format`, `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/simulations")]
async fn create_simulation(
    app: Data<AppState>,
    caller: Caller,
    _: NoParams,
    request: Result<Idempotent<SimulationInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let SimulationInput { system, format, options, seats, games, seed, impact } = request.body;
    check_seat_count(seats.len())?;
    let config = requested_config(system, format, options);
    let seats = seats.into_iter().map(|seat| (seat.bot.unwrap_or(Bot::Greedy), seat.deck)).collect();
    let simulation =
        simulations::create(&app, &caller, SimulationRequest { config, seats, games, seed, impact }, key)
            .await?;
    let location = (header::LOCATION, format!("{PREFIX}/simulations/{}", simulation.id));
    Ok(HttpResponse::Accepted().insert_header(location).json(Simulation::from(simulation)))
}

/// List your simulations
///
/// Newest first. `total` is null.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(PageParams),
    responses((status = 200, description = "The simulations.", body = SimulationPage)),
)]
#[get("/simulations")]
async fn list_simulations(
    app: Data<AppState>,
    caller: Caller,
    Params(PageParams { limit, cursor }): Params<PageParams>,
) -> Result<Json<SimulationPage>> {
    let found = simulations::list(&app, &caller, Cursor::key(&cursor)?, limit.0 + 1).await?;
    let (items, next_cursor) = split_page(found, limit.0, |last| (last.created_at, last.id.clone()));
    Ok(Json(SimulationPage {
        items: items.into_iter().map(Simulation::from).collect(),
        next_cursor,
        total: None,
    }))
}

/// Read a simulation
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses((status = 200, description = "Its progress, and its report so far.", body = Simulation)),
)]
#[get("/simulations/{id}")]
async fn get_simulation(
    app: Data<AppState>,
    caller: Caller,
    id: Path<SimulationId>,
    _: NoParams,
) -> Result<Json<Simulation>> {
    Ok(Json(simulations::read(&app, &caller, id.into_inner()).await?.into()))
}

/// Stop a simulation and keep its report
///
/// One that has already ended is answered as it is.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses((status = 200, description = "The simulation, with the report of the games played.", body = Simulation)),
)]
#[post("/simulations/{id}/stop")]
async fn stop_simulation(
    app: Data<AppState>,
    caller: Caller,
    id: Path<SimulationId>,
    _: NoParams,
) -> Result<Json<Simulation>> {
    Ok(Json(simulations::stop(&app, &caller, id.into_inner()).await?.into()))
}

/// Cancel or delete a simulation
///
/// It stops if it is unfinished, and its report goes with it.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses((status = 204, description = "Deleted.")),
)]
#[delete("/simulations/{id}")]
async fn delete_simulation(
    app: Data<AppState>,
    caller: Caller,
    id: Path<SimulationId>,
    _: NoParams,
) -> Result<HttpResponse> {
    simulations::delete(&app, &caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
