//! Uploading and removing art.

use actix_web::http::StatusCode;
use actix_web::http::header::{self, Accept, ContentLength};
use actix_web::web::{Bytes, Data, Path, Payload};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, delete, put};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_files::art::{Fit, MAX_PICTURE_BYTES, Side};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use utoipa::{IntoParams, ToSchema};

use crate::api::catalogue::pictures::{ArtJson, Choice};
use crate::api::http::{Binary, NoParams, Params, Problem, Routes, read_bytes, read_to_file, sse};
use crate::auth::Caller;
use crate::error::{Error, Kind, Race, Result};
use crate::service::publishing::Reservation;
use crate::service::publishing::art::{self, ArtBatch, ArtTarget, MAX_ARCHIVE_BYTES, SavedArt};
use crate::service::publishing::sets::SetTarget;
use crate::service::publishing::{Publisher, uploads};
use crate::service::{AppState, Precondition};

pub fn routes(config: &mut Routes) {
    config.service(put_card_art).service(delete_card_art).service(upload_set_art).service(delete_set_art);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PutParams {
    /// The printing. It may be left out for a card that is in one set.
    #[param(nullable = false)]
    set: Option<String>,
    #[serde(default)]
    #[param(inline)]
    face: Side,
    /// Left out, it is `card` for an upright picture with a card's shape, and otherwise `window`.
    #[param(inline, nullable = false)]
    fit: Option<Fit>,
}

/// Upload a printing's art
///
/// It replaces the art that was there, and is no erratum. Only the pixels are kept, at up to 1,400 on a side.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), params(("id" = String, Path), PutParams),
    request_body(description = "A PNG, JPEG or WebP, told apart by content; at most 32 MiB and 40 million pixels.", content(
        (inline(Binary) = "application/octet-stream"),
    )),
    responses(
        (status = 200, description = "The art was replaced, or was this already.", body = ArtJson),
        (status = 201, description = "The printing had no art.", body = ArtJson),
        (status = 409, description = "`quota_exceeded` or `conflict`"),
        (status = 422, description = "`invalid_picture`, `picture_too_large` or `invalid_field`"),
    ),
)]
#[put("/cards/{id}/art")]
async fn put_card_art(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    id: Path<CardId>,
    Params(PutParams { set, face, fit }): Params<PutParams>,
    payload: Payload,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let _room = uploads::make_room(&app, &publisher, request.get_header::<ContentLength>().map(usize::from))?;
    let file = read_bytes(&request, payload, MAX_PICTURE_BYTES).await?;
    let target = ArtTarget::find(&app, publisher, id.clone(), set.as_deref(), face).await?;
    let SavedArt { system, set, is_new } = target.put(&app, file.into(), fit).await?;
    let catalogue = system.catalogue();
    let card = catalogue.card(catalogue.index_of(id.as_str()).ok_or_else(|| Error::not_found("card"))?);
    let art = Choice { system: &system, card, printing: card.printing(&set), side: face }.art_json()?;
    let art = art.ok_or_else(|| Error::lost_race(Race::StaleVersion))?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok(HttpResponse::build(status).insert_header((header::LOCATION, art.url.as_str())).json(&art))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DeleteParams {
    /// The printing. It may be left out for a card that is in one set.
    #[param(nullable = false)]
    set: Option<String>,
    #[serde(default)]
    #[param(inline)]
    face: Side,
}

/// Remove a printing's art
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), params(("id" = String, Path), DeleteParams),
    responses((status = 204, description = "It is gone.")),
)]
#[delete("/cards/{id}/art")]
async fn delete_card_art(
    app: Data<AppState>,
    caller: Caller,
    id: Path<CardId>,
    Params(DeleteParams { set, face }): Params<DeleteParams>,
) -> Result<HttpResponse> {
    let publisher = Publisher::to_delete(&caller)?;
    ArtTarget::find(&app, publisher, id.into_inner(), set.as_deref(), face).await?.remove(&app).await?;
    Ok(HttpResponse::NoContent().finish())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ArchiveParams {
    /// Left out, it is `card` for each upright picture with a card's shape, and `window` for the others.
    #[param(inline, nullable = false)]
    fit: Option<Fit>,
    /// The file's name, where the body is one picture and not a ZIP.
    #[param(nullable = false)]
    name: Option<String>,
}

/// What became of an upload's files.
#[derive(Serialize, ToSchema)]
struct ArtReport {
    stored: usize,
    /// How many of those stored have the fit `card`.
    whole_cards: usize,
    /// How many were their card's art already.
    unchanged: usize,
    skipped: Vec<SkippedFile>,
}

#[derive(Serialize, ToSchema)]
struct SkippedFile {
    file: String,
    reason: String,
}

impl From<art::ArtReport> for ArtReport {
    fn from(art::ArtReport { stored, whole_cards, unchanged, skipped }: art::ArtReport) -> Self {
        let skipped = skipped.into_iter().map(|(file, reason)| SkippedFile { file, reason }).collect();
        Self { stored, whole_cards, unchanged, skipped }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Progress { done: usize, total: usize },
    Report(ArtReport),
    Problem(Box<Problem>),
}

/// Upload a set's art
///
/// Each picture is named by its card's id, name or number, such as `reef-guard.png`, `Reef Guard.jpg` or
/// `007.webp`. A file that names no card, or cannot be read, is skipped and reported. Other art stays.
///
/// With `Accept: text/event-stream` the answer is events: `{"progress": {"done", "total"}}` for each picture, and
/// last `{"report"}` or `{"problem"}`. Its status is then 200 even if the upload fails.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path), ("set" = String, Path), ArchiveParams),
    request_body(description = "A ZIP of at most 1 GiB and 20,000 files; or with `name`, one picture.", content(
        (inline(Binary) = "application/octet-stream"),
    )),
    responses(
        (status = 200, description = "At least one picture was of use.", content(
            (ArtReport = "application/json"),
            (String = "text/event-stream"),
        )),
        (status = 409, description = "`quota_exceeded` or `conflict`. The pictures before that are stored"),
        (status = 422, description = "`invalid_archive`, with `errors` by file"),
    ),
)]
#[put("/systems/{id}/sets/{set}/art")]
async fn upload_set_art(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    path: Path<(String, String)>,
    Params(ArchiveParams { fit, name }): Params<ArchiveParams>,
    payload: Payload,
) -> Result<HttpResponse> {
    let (system, set) = path.into_inner();
    let target =
        SetTarget::find(&app, Publisher::new(&app, &caller)?, &system, &set, Precondition::None).await?;
    let room =
        art::make_room_on_disk(&app, &target, request.get_header::<ContentLength>().map(usize::from)).await?;
    let file = read_to_file(&request, payload, MAX_ARCHIVE_BYTES).await?;
    let mut batch = ArtBatch::open(&app, target, file, name, fit).await?;
    if request
        .get_header::<Accept>()
        .is_some_and(|accept| accept.preference().essence_str() == "text/event-stream")
    {
        return Ok(with_progress(app, batch, room));
    }
    while batch.step(&app).await? {}
    Ok(HttpResponse::Ok().json(ArtReport::from(batch.finish()?)))
}

/// The upload stops if its reader goes away.
fn with_progress(app: Data<AppState>, mut batch: ArtBatch, room: Reservation) -> HttpResponse {
    let (sender, mut events) = mpsc::channel::<Event>(16);
    actix_web::rt::spawn(async move {
        let _room = room;
        let outcome = loop {
            let (done, total) = batch.progress();
            if sender.send(Event::Progress { done, total }).await.is_err() {
                return;
            }
            match batch.step(&app).await {
                Ok(true) => {}
                Ok(false) => break batch.finish(),
                Err(error) => break Err(error),
            }
        };
        if let Some(error) = outcome.as_ref().err().filter(|error| error.kind == Kind::Internal) {
            tracing::error!(%error, "an upload of art failed");
        }
        let last = outcome.map_or_else(
            |error| Event::Problem(Box::new((&error).into())),
            |report| Event::Report(report.into()),
        );
        sender.send(last).await.ok();
    });
    sse::respond(async move || -> Result<Option<Bytes>> {
        events.recv().await.map(|event| sse::message(None, &event)).transpose()
    })
}

/// Remove all of a set's art
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path), ("set" = String, Path)),
    responses((status = 204, description = "It is gone.")),
)]
#[delete("/systems/{id}/sets/{set}/art")]
async fn delete_set_art(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(String, String)>,
    _: NoParams,
) -> Result<HttpResponse> {
    let (system, set) = path.into_inner();
    let target =
        SetTarget::find(&app, Publisher::to_delete(&caller)?, &system, &set, Precondition::None).await?;
    art::remove_all(&app, target).await?;
    Ok(HttpResponse::NoContent().finish())
}
