//! Starting, reading and deleting tunings.

use actix_web::http::header;
use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get, post};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::tuner::{DEFAULT_GAMES, DEFAULT_SWAPS, Settings, TuningResult};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use super::game_json::{GameOptions, SeatDeck};
use crate::api::PREFIX;
use crate::api::http::{
    Cursor, Idempotent, Input, NoParams, PageParams, Params, Routes, page_of, split_page,
};
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::ids::{DeckId, TuningId};
use crate::service::AppState;
use crate::service::simulations::tunings::{self, TuningPlan, TuningRequest};
use crate::service::simulations::{Status, random_seed};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(create_tuning).service(list_tunings).service(get_tuning).service(delete_tuning);
}

/// A deck to improve. The `greedy` bot plays both seats.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"deck": "ensign-wolf-pack", "swaps": 3, "keep": ["naval.black-petrel"], "games": 64})))]
struct TuningInput {
    /// Any deck that the caller can see. It is not changed.
    deck: DeckId,
    /// The format by which every deck is judged. By default, the deck's own.
    format: Option<String>,
    #[schema(nullable = false)]
    options: Option<GameOptions>,
    /// By default, the starter decks that are legal in the format.
    #[validate(length(min = 1, max = 8, message = "A tuning has from 1 to 8 opposing decks."))]
    #[schema(min_items = 1, max_items = 8)]
    against: Option<Vec<DeckId>>,
    /// Cards of the deck of which no copy may be removed.
    #[validate(length(max = 1000, message = "A deck has at most 1000 cards to keep."))]
    #[schema(max_items = 1000)]
    keep: Option<Vec<CardId>>,
    /// The most copies to replace; 6 by default.
    #[schema(minimum = 1, maximum = 20)]
    swaps: Option<u32>,
    /// The most games to play; 12,000 by default. A quarter of them measure the gain.
    #[schema(minimum = 64, maximum = 100_000)]
    games: Option<u32>,
    /// By default, a random one.
    seed: Option<u64>,
}

impl Input for TuningInput {}

/// A search for swaps that make a deck win more bot games.
#[derive(Serialize, ToSchema)]
pub struct Tuning {
    id: TuningId,
    status: TuningStatus,
    system: String,
    #[schema(required)]
    format: Option<String>,
    options: GameOptions,
    deck: SeatDeck,
    against: Vec<SeatDeck>,
    keep: Vec<CardId>,
    /// The most copies that may be replaced.
    swaps: u32,
    /// The most games that it plays.
    games: u32,
    played: u64,
    /// The same seed, decks and cards give the same result.
    seed: u64,
    /// Null unless it has finished.
    #[schema(required)]
    result: Option<TuningResult>,
    /// Why it failed, in a sentence. Null unless it has.
    #[schema(required)]
    failure: Option<String>,
    created_at: Timestamp,
    updated_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum TuningStatus {
    Queued,
    Running,
    Finished,
    Failed,
}

impl From<tunings::Tuning> for Tuning {
    fn from(tuning: tunings::Tuning) -> Self {
        let TuningPlan { config, deck, against, settings } = tuning.plan;
        Self {
            id: tuning.id,
            status: match tuning.status {
                Status::Queued => TuningStatus::Queued,
                Status::Running => TuningStatus::Running,
                Status::Finished => TuningStatus::Finished,
                Status::Stopped | Status::Failed => TuningStatus::Failed,
            },
            system: config.system,
            format: config.format,
            options: GameOptions(config.options),
            deck: SeatDeck::from(&deck),
            against: against.iter().map(SeatDeck::from).collect(),
            keep: settings.keep,
            swaps: settings.swaps,
            games: settings.games,
            played: tuning.played,
            seed: settings.seed,
            result: tuning.outcome.result,
            failure: tuning.outcome.failure,
            created_at: tuning.created_at,
            updated_at: tuning.updated_at,
        }
    }
}

page_of!(TuningPage, Tuning);

/// Start a tuning
///
/// It searches the legal decks that are a few swaps from this one, by playing bot games. Read it again for its
/// progress and its result.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), request_body = TuningInput,
    params(("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 202, description = "The tuning, queued.", body = Tuning),
        (status = 404, description = "`not_found`: a deck does not exist, or the caller may not see it"),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`deck_illegal` (with its `verdict`), `format_not_playable`, `unknown_format`, `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/tunings")]
async fn create_tuning(
    app: Data<AppState>,
    caller: Caller,
    _: NoParams,
    request: Result<Idempotent<TuningInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let TuningInput { deck, format, options, against, keep, swaps, games, seed } = request.body;
    let settings = Settings {
        keep: keep.unwrap_or_default(),
        swaps: swaps.unwrap_or(DEFAULT_SWAPS),
        games: games.unwrap_or(DEFAULT_GAMES),
        bot: Bot::Greedy,
        seed: seed.unwrap_or_else(random_seed),
    };
    let request = TuningRequest { deck, format, options: options.unwrap_or_default().0, against, settings };
    let tuning = tunings::create(&app, &caller, request, key).await?;
    let location = (header::LOCATION, format!("{PREFIX}/tunings/{}", tuning.id));
    Ok(HttpResponse::Accepted().insert_header(location).json(Tuning::from(tuning)))
}

/// List your tunings
///
/// Newest first. `total` is null.
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(PageParams),
    responses((status = 200, description = "The tunings.", body = TuningPage)),
)]
#[get("/tunings")]
async fn list_tunings(
    app: Data<AppState>,
    caller: Caller,
    Params(PageParams { limit, cursor }): Params<PageParams>,
) -> Result<Json<TuningPage>> {
    let found = tunings::list(&app, &caller, Cursor::key(&cursor)?, limit.0 + 1).await?;
    let (items, next_cursor) = split_page(found, limit.0, |last| (last.created_at, last.id.clone()));
    Ok(Json(TuningPage { items: items.into_iter().map(Tuning::from).collect(), next_cursor, total: None }))
}

/// Read a tuning
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses((status = 200, description = "Its progress, and its result once it has finished.", body = Tuning)),
)]
#[get("/tunings/{id}")]
async fn get_tuning(
    app: Data<AppState>,
    caller: Caller,
    id: Path<TuningId>,
    _: NoParams,
) -> Result<Json<Tuning>> {
    Ok(Json(tunings::read(&app, &caller, id.into_inner()).await?.into()))
}

/// Cancel or delete a tuning
#[utoipa::path(tag = "simulations", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses((status = 204, description = "Deleted.")),
)]
#[delete("/tunings/{id}")]
async fn delete_tuning(
    app: Data<AppState>,
    caller: Caller,
    id: Path<TuningId>,
    _: NoParams,
) -> Result<HttpResponse> {
    tunings::delete(&app, &caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
