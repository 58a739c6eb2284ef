//! A game as Server-Sent Events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use actix_web::web::{Bytes, Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{StreamExt, stream};
use quarterdeck_games::engine::Seat;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::game_json::{GameFrame, uncached};
use crate::api::http::Params;
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::service::games::{Feed, Moment, Onlooker};
use crate::store::games::GameId;

const LAST_EVENT_ID: &str = "Last-Event-ID";
/// Keeps proxies from closing a quiet stream, and finds out when its reader has gone.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const COMMENT: &[u8] = b":\n\n";

pub fn routes(config: &mut ServiceConfig) {
    config.service(stream_game);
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
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
    ),
)]
#[get("/games/{id}/events")]
async fn stream_game(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<GameId>,
    request: HttpRequest,
    Params(StreamParams { seat, after }): Params<StreamParams>,
) -> Result<HttpResponse> {
    let resumed = request.headers().get(LAST_EVENT_ID).filter(|id| !id.is_empty());
    let source = if resumed.is_some() { LAST_EVENT_ID } else { "after" };
    let unknown = || Error::parameter(source, "This is no version of the game.");
    let resumed = resumed.map(|id| id.to_str().ok().and_then(|id| id.parse().ok()).ok_or_else(unknown));
    let after = resumed.transpose()?.or(after).map(i32::from);
    let feed = Feed::open(&app, Onlooker { visitor, seat }, &id, after).await?.ok_or_else(unknown)?;
    let messages = stream::unfold((app, feed), async |(app, mut feed)| {
        let message = next_message(&app, &mut feed).await.unwrap_or_else(|error| {
            if error.kind == Kind::Internal {
                tracing::error!(%error, "a stream failed");
            }
            None
        });
        Some((message?, (app, feed)))
    });
    // The first comment sends the headers off even when there is nothing to tell yet.
    let body = stream::iter([Bytes::from_static(COMMENT)]).chain(messages).map(Ok::<_, Infallible>);
    Ok(uncached()
        .content_type("text/event-stream")
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(body))
}

async fn next_message(app: &AppState, feed: &mut Feed) -> Result<Option<Bytes>> {
    let Ok(next) = tokio::time::timeout(KEEP_ALIVE, feed.next(app)).await else {
        return Ok(Some(Bytes::from_static(COMMENT)));
    };
    let Some((moment, viewer)) = next? else { return Ok(None) };
    Ok(Some(Bytes::from_owner(moment.message(viewer, || message(&moment, viewer))?)))
}

fn message(moment: &Moment, viewer: Option<Seat>) -> Result<Arc<[u8]>> {
    let data = serde_json::to_string(&GameFrame::new(moment, viewer)?).map_err(Error::internal)?;
    Ok(format!("id: {}\ndata: {data}\n\n", moment.step.version).into_bytes().into())
}
