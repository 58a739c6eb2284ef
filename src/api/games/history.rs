//! A game's log and replay.

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, get};
use quarterdeck_games::engine::Seat;
use serde::Deserialize;
use utoipa::IntoParams;

use super::frame_json::{GameFrame, LogEntry};
use super::game_json::uncached;
use crate::api::http::{Cursor, Limit, Params, Routes, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::ids::GameId;
use crate::service::AppState;
use crate::service::games::{self, GameViewer, LogKey, Outages};

/// A page of a replay ends early past this, since the view of a crowded open table is large.
const MAX_REPLAY_BYTES: usize = 8 << 20;

pub fn routes(config: &mut Routes) {
    config.service(get_game_log).service(replay_game);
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

page_of!(LogPage, LogEntry);
page_of!(ReplayPage, GameFrame);

/// Read a game's log
///
/// What the caller was told, oldest first, as sentences and as typed events. `total` is null.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), HistoryParams),
    responses(
        (status = 200, description = "The entries.", body = LogPage),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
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
    let (events, next) = games::log(&app, &GameViewer { visitor, seat }, &id, after, limit.0).await?;
    let items = LogEntry::each(events)?;
    Ok(uncached().json(LogPage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}

/// Replay a finished game
///
/// One frame for each version, oldest first, with what the caller could see then and no more.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), HistoryParams),
    responses(
        (status = 200, description = "The frames.", body = ReplayPage),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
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
    let replay = games::replay(&app, &GameViewer { visitor, seat }, &id, after.into(), limit.0).await?;
    let mut items = Vec::new();
    let mut bytes = 0;
    for game in &replay.versions {
        // A replay shows each deadline as it was set, so that a later outage does not change it.
        let frame = GameFrame::new(game, replay.seat, &Outages::default())?;
        bytes += frame.view_bytes();
        items.push(frame);
        if bytes > MAX_REPLAY_BYTES {
            break;
        }
    }
    let next = Some(i32::from(after) + items.len() as i32).filter(|last| *last < replay.last_version);
    Ok(uncached().json(ReplayPage {
        items,
        next_cursor: next.as_ref().map(Cursor::after),
        total: Some(replay.last_version as usize),
    }))
}
