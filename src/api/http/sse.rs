//! Server-Sent Events.

use std::convert::Infallible;
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::web::Bytes;
use futures_util::{StreamExt, stream};
use serde::Serialize;

use crate::error::{Error, Kind, Result};

/// Keeps proxies from closing a quiet stream, and finds out when its reader has gone.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

pub fn message(id: Option<i32>, data: &impl Serialize) -> Result<Bytes> {
    let data = serde_json::to_string(data).map_err(Error::internal)?;
    let id = id.map(|id| format!("id: {id}\n")).unwrap_or_default();
    Ok(format!("{id}data: {data}\n\n").into())
}

/// Streams what `next` gives, until that is `None` or an error. `next` has to be cancellation safe.
pub fn respond(next: impl AsyncFnMut() -> Result<Option<Bytes>> + 'static) -> HttpResponse {
    let messages = stream::unfold(next, async |mut next| {
        let message = match tokio::time::timeout(KEEP_ALIVE, next()).await {
            Err(_) => COMMENT,
            Ok(Ok(message)) => message?,
            Ok(Err(error)) => {
                if error.kind == Kind::Internal {
                    tracing::error!(%error, "a stream failed");
                }
                return None;
            }
        };
        Some((message, next))
    });
    // The first comment sends the headers off even when there is nothing to tell yet.
    let body = stream::iter([COMMENT]).chain(messages).map(Ok::<_, Infallible>);
    HttpResponse::Ok()
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .content_type("text/event-stream")
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(body)
}
