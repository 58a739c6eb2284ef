//! What has happened: a game's log and replay, and a deck's record.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, get};
use quarterdeck_games::engine::Seat;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::game_json::{GameFrame, uncached};
use crate::api::http::{Cursor, Limit, NoParams, Params, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::games::{self, Entry, LogKey, Onlooker};
use crate::store::games::{GameId, Score};

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_game_log).service(replay_game);
}

pub fn record_routes(config: &mut ServiceConfig) {
    config.service(get_deck_record);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct HistoryParams {
    /// One of the caller's seats. By default, the first.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    /// Start after this version.
    #[serde(default)]
    after: u16,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

page_of!(LogPage, Entry);
page_of!(ReplayPage, GameFrame);

/// How a deck has fared in the hands of users, against users and bots. Practice games are left out.
#[derive(Serialize, ToSchema)]
struct DeckRecord {
    #[serde(flatten)]
    #[schema(inline)]
    total: Score,
    /// Each revision that has finished a game, newest first.
    revisions: Vec<RevisionRecord>,
}

#[derive(Serialize, ToSchema)]
struct RevisionRecord {
    revision: i32,
    #[serde(flatten)]
    #[schema(inline)]
    score: Score,
}

/// Read a game's log
///
/// What the caller was told, oldest first, as sentences and as typed events. `total` is null.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), HistoryParams),
    responses(
        (status = 200, description = "The entries.", body = LogPage),
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
    ),
)]
#[get("/games/{id}/log")]
async fn get_game_log(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<GameId>,
    Params(HistoryParams { seat, after, limit, cursor }): Params<HistoryParams>,
) -> Result<HttpResponse> {
    let after: LogKey = Cursor::key(&cursor)?.unwrap_or((after.into(), usize::MAX));
    let (items, next) = games::log(&app, &Onlooker { visitor, seat }, &id, after, limit.0).await?;
    Ok(uncached().json(LogPage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}

/// Replay a finished game
///
/// One frame for each version, oldest first, with what the caller could see then and no more.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), HistoryParams),
    responses(
        (status = 200, description = "The frames.", body = ReplayPage),
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
        (status = 409, description = "`game_not_finished`"),
    ),
)]
#[get("/games/{id}/replay")]
async fn replay_game(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<GameId>,
    Params(HistoryParams { seat, after, limit, cursor }): Params<HistoryParams>,
) -> Result<HttpResponse> {
    let after = Cursor::key(&cursor)?.unwrap_or(after);
    let (moments, viewer, last) =
        games::replay(&app, &Onlooker { visitor, seat }, &id, after.into(), limit.0).await?;
    let next = moments.last().map(|moment| moment.step.version).filter(|version| *version < last);
    let items = moments.iter().map(|moment| GameFrame::new(moment, viewer)).collect::<Result<_>>()?;
    Ok(uncached().json(ReplayPage {
        items,
        next_cursor: next.as_ref().map(Cursor::after),
        total: Some(last as usize),
    }))
}

/// Read a deck's wins and losses
///
/// Others see only the revisions that were saved while the deck was shared.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses((status = 200, description = "The record, in all and by revision.", body = DeckRecord)),
)]
#[get("/decks/{id}/record")]
async fn get_deck_record(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<DeckId>,
    _: NoParams,
) -> Result<Json<DeckRecord>> {
    let (total, revisions) = games::record(&app, &visitor, id.into_inner()).await?;
    let revisions = revisions.into_iter().rev().map(|(revision, score)| RevisionRecord { revision, score });
    Ok(Json(DeckRecord { total, revisions: revisions.collect() }))
}
