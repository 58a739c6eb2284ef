//! A whole system at once, and what has changed since, so that an editor can work offline.

use std::borrow::Cow;
use std::io::{self, BufWriter, Read};
use std::sync::Arc;

use actix_web::http::header::{self, ContentEncoding, ContentType};
use actix_web::web::{Bytes, Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use chrono::NaiveDate;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use futures_util::{Stream, stream};
use quarterdeck_cards::catalogue::CardIndex;
use quarterdeck_cards::snapshot::Legality;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::card_json::{CachedBytes, Card, CardWriter};
use super::formats::Format;
use super::sets::Set;
use super::systems::System;
use crate::api::http::{Cursor, Limit, NoParams, Params, Routes, Tag, accepts_gzip, requester};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::{self, LoadedSystem};

const CHUNK_BYTES: u64 = 64 << 10;

pub fn routes(config: &mut Routes) {
    config.service(download_system).service(list_changes);
}

/// A system with its owner's sets, formats and cards. Fans' work is left out.
#[derive(Serialize, ToSchema)]
struct SystemCopy<'a> {
    /// What to pass as `since` when next asking for changes.
    version: i64,
    /// The day, in UTC, for which `legal_in` holds. Pass it as `date` when next asking for changes.
    date: NaiveDate,
    system: System,
    sets: Vec<Set>,
    formats: Vec<Format>,
    /// Withdrawn cards too, marked as such.
    #[schema(value_type = Vec<Card>)]
    items: Vec<Cow<'a, RawValue>>,
    /// Always null.
    #[schema(required, value_type = Option<String>)]
    next_cursor: Option<Cursor>,
    /// How many cards there are.
    total: usize,
}

/// What brings a copy of a system up to date. `system`, `sets` and `formats` are left out while the version is
/// the copy's. Otherwise each is whole, and replaces the copy's.
#[derive(Serialize, ToSchema)]
struct SystemChanges<'a> {
    /// What to pass as `since` next time, once every page has been applied.
    version: i64,
    /// What to pass as `date` next time.
    date: NaiveDate,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    system: Option<System>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    sets: Option<Vec<Set>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    formats: Option<Vec<Format>>,
    /// For each format that the copy lacks, what it allows. Its cards are not sent again for that.
    legality: Vec<Legality>,
    /// The changed cards. Withdrawn cards too, marked as such.
    #[schema(value_type = Vec<Card>)]
    items: Vec<Cow<'a, RawValue>>,
    /// Pass it as `cursor` to get the next page; null on the last.
    #[schema(required, value_type = Option<String>)]
    next_cursor: Option<Cursor>,
    /// How many cards all pages hold.
    total: usize,
}

/// The same for all who can see the system.
fn sets_of(system: &LoadedSystem) -> Vec<Set> {
    let sets = system.catalogue().sets_of(None).iter();
    let visible = sets.filter(|set| set.visibility.is_shared());
    visible.map(|set| Set::new(system, set)).collect()
}

fn formats_of(system: &LoadedSystem) -> Vec<Format> {
    system.official_formats(system.anyone()).map(|format| Format::new(system, format)).collect()
}

fn pack(system: &LoadedSystem) -> Result<Arc<[u8]>> {
    // A request that was ahead in the queue may have packed it.
    let bulk = &CachedBytes::of(system)?.bulk;
    if let Some(packed) = bulk.get() {
        return Ok(Arc::clone(packed));
    }
    let catalogue = system.catalogue();
    let cards = catalogue.cards_of(None).filter(|card| catalogue.is_visible(*card, system.anyone()));
    let items = CardWriter::new(system, system.anyone()).each(cards)?;
    let copy = SystemCopy {
        version: system.row.version,
        date: system.date,
        system: System::of(system),
        sets: sets_of(system),
        formats: formats_of(system),
        next_cursor: None,
        total: items.len(),
        items,
    };
    let mut gzip = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut gzip, &copy).map_err(Error::internal)?;
    let packed = gzip.into_inner().map_err(Error::internal)?.finish().map_err(Error::internal)?;
    Ok(Arc::clone(bulk.get_or_init(|| packed.into())))
}

/// A chunk at a time, so that a slow client holds little memory and a quick one does not hold its thread.
fn unpack(packed: Arc<[u8]>) -> impl Stream<Item = io::Result<Bytes>> {
    stream::try_unfold(GzDecoder::new(io::Cursor::new(packed)), async |mut decoder| {
        tokio::task::yield_now().await;
        let mut chunk = Vec::new();
        decoder.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)?;
        Ok((!chunk.is_empty()).then(|| (Bytes::from(chunk), decoder)))
    })
}

/// Download a whole system
///
/// In gzip, for a client that accepts it.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "Every card, by name.", body = SystemCopy),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/bulk")]
async fn download_system(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?.with_private_values_for(viewer);
    let is_gzip = accepts_gzip(&request);
    let tag = Tag::of_inputs((system.row.version, system.row.updated_at, system.date, is_gzip), viewer);
    if let Some(unchanged) = tag.not_modified(&request) {
        return Ok(unchanged);
    }
    let packed = match CachedBytes::of(&system)?.bulk.get() {
        Some(packed) => Arc::clone(packed),
        None => app.packing.run(&requester(&request, &visitor), move || pack(&system)).await?,
    };
    let mut response = tag.ok();
    response.insert_header(ContentType::json()).append_header((header::VARY, "Accept-Encoding"));
    Ok(match is_gzip {
        true => response.insert_header(ContentEncoding::Gzip).body(Bytes::from_owner(packed)),
        false => response.streaming(unpack(packed)),
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ChangeParams {
    /// The `version` of the copy that the caller has; 0, the default, for none.
    #[serde(default)]
    since: u32,
    /// The `date` of that copy, since dated rules change what is legal. Left out, it is the day of the version.
    date: Option<NaiveDate>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// List what has changed in a system
///
/// Each card whose face, printings or legality differ from how they were at a version, as it is today. A
/// new format comes as `legality` instead.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), ChangeParams),
    responses(
        (status = 200, description = "The changed cards, by id.", body = SystemChanges),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 422, description = "`unknown_version`: start again from the bulk download"),
    ),
)]
#[get("/systems/{id}/changes")]
async fn list_changes(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(ChangeParams { since, date, limit: Limit(limit), cursor }): Params<ChangeParams>,
) -> Result<HttpResponse> {
    // The caller's version may have come from a node that is ahead of this one.
    app.catalogues.refresh(&id).await?;
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?.with_private_values_for(viewer);
    let tag = Tag::of(&system, viewer);
    if let Some(unchanged) = tag.not_modified(&request) {
        return Ok(unchanged);
    }
    // Every page gives the first one's version and date, so that a change made between pages is not missed.
    let start = (system.row.version, system.date, String::new());
    let (version, first_date, last) = Cursor::key(&cursor)?.unwrap_or(start);
    let requester = requester(&request, &visitor);
    let changes = catalogue::changed_since(&app, &requester, &system, since.into(), date).await?;
    let id_at = |index: &CardIndex| system.catalogue().card(*index).id.as_str();
    let rest = &changes.cards[changes.cards.partition_point(|index| id_at(index) <= last.as_str())..];
    let is_edited = system.row.version != i64::from(since);
    Ok(tag.ok().json(SystemChanges {
        version,
        date: first_date,
        system: is_edited.then(|| System::of(&system)),
        sets: is_edited.then(|| sets_of(&system)),
        formats: is_edited.then(|| formats_of(&system)),
        legality: changes.legality,
        items: CardWriter::new(&system, system.anyone()).each(rest.iter().copied().take(limit))?,
        next_cursor: (rest.len() > limit)
            .then(|| Cursor::after(&(version, first_date, id_at(&rest[limit - 1])))),
        total: changes.cards.len(),
    }))
}
