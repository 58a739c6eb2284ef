//! A game as Server-Sent Events.

use actix_web::web::{Bytes, Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_games::engine::Seat;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde::Deserialize;
use utoipa::IntoParams;

use super::frame_json::GameFrame;
use crate::api::http::{Address, Params, Routes, sse};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::service::games::{Feed, FeedStart, GameAtVersion, GameViewer, Outages};
use crate::time::Timestamp;

const LAST_EVENT_ID: &str = "Last-Event-ID";
const CACHE_BYTES: u64 = 8 << 20;
const TYPICAL_FRAME_BYTES: u64 = 4 << 10;

pub fn routes(config: &mut Routes) {
    config.service(stream_game);
}

/// Recent messages, so that a frame is serialised once for all of a game's spectators.
pub struct FrameCache(Cache<FrameKey, Bytes, ByLength>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct FrameKey {
    game: GameId,
    version: i32,
    seat: Option<Seat>,
    /// An outage moves it without a new version.
    deadline: Option<Timestamp>,
    /// It is erased, without a new version, when its writer deletes their account.
    chat: Option<String>,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<FrameKey, Bytes> for ByLength {
    fn weight(&self, _: &FrameKey, message: &Bytes) -> u64 {
        message.len() as u64
    }
}

impl FrameCache {
    pub fn new() -> Self {
        Self(Cache::with_weighter((CACHE_BYTES / TYPICAL_FRAME_BYTES) as usize, CACHE_BYTES, ByLength))
    }

    fn message(&self, game: &GameAtVersion, seat: Option<Seat>, outages: &Outages) -> Result<Bytes> {
        let version = game.step.version;
        let deadline = outages.first_deadline(&game.table, &game.step.progress);
        let chat = game.step.action.as_ref().and_then(|made| made.chat_message()).map(str::to_owned);
        let key = FrameKey { game: game.table.id.clone(), version, seat, deadline, chat };
        self.0.get_or_insert_with(&key, || sse::message(Some(version), &GameFrame::new(game, seat, outages)?))
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct StreamParams {
    /// One of the caller's seats. By default, the first.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    /// Start after this version; 0 for the whole game. `Last-Event-ID` overrides it.
    after: Option<u16>,
}

/// Follow a game live
///
/// Server-Sent Events: one message for each version, in order. Its `id` is the version, and its `data` is a
/// `GameFrame`. The first is the game as it stands, unless the request says where to resume. The stream ends
/// after the frame whose `status` is `finished`; if it ends sooner, connect again with `Last-Event-ID`.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(
        ("id" = String, Path),
        StreamParams,
        ("Last-Event-ID" = Option<u16>, Header, description = "The last version that was received."),
    ),
    responses(
        (status = 200, description = "The stream.", content_type = "text/event-stream", body = String),
        (status = 204, description = "The game is over and has no later version. An `EventSource` stops reconnecting."),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}/events")]
async fn stream_game(
    app: Data<AppState>,
    frames: Data<FrameCache>,
    visitor: Visitor,
    Address(address): Address,
    id: Path<GameId>,
    request: HttpRequest,
    Params(StreamParams { seat, after }): Params<StreamParams>,
) -> Result<HttpResponse> {
    let resumed = request.headers().get(LAST_EVENT_ID).filter(|id| !id.is_empty());
    let source = if resumed.is_some() { LAST_EVENT_ID } else { "after" };
    let unknown = || Error::parameter(source, "This is no version of the game.");
    let resumed = resumed.map(|id| id.to_str().ok().and_then(|id| id.parse().ok()).ok_or_else(unknown));
    let after = resumed.transpose()?.or(after).map(i32::from);
    let mut feed = match Feed::open(&app, GameViewer { visitor, seat }, address, &id, after).await? {
        FeedStart::Open(feed) => feed,
        FeedStart::Exhausted => return Ok(HttpResponse::NoContent().finish()),
        FeedStart::UnknownVersion => return Err(unknown()),
    };
    Ok(sse::respond(async move || {
        let next = feed.next(&app).await?;
        next.map(|(game, seat)| frames.message(&game, seat, &app.games.outages())).transpose()
    }))
}
