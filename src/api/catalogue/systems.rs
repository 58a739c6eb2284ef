//! Reading systems and their sets.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_rules::catalogue::{self as rules, Visibility};
use quarterdeck_rules::games;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::api::http::{NoParams, PageParams, Params, Tag, page_by_key, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::ids::Username;
use crate::service::Node;
use crate::service::library::Edition;
use crate::store::catalogue::{self, SystemRow};
use crate::time::Timestamp;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_systems).service(get_system).service(list_sets);
}

/// One tabletop game: its card types, attributes and deck zones.
#[derive(Serialize, ToSchema)]
pub struct System {
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: rules::System,
    /// Null for a built-in system.
    #[schema(required)]
    owner: Option<Username>,
    /// Rises with every change to the system, its sets or its formats.
    version: i64,
    updated_at: Timestamp,
    /// How the service referees the game; null for a system that has cards and decks but no play.
    #[schema(required)]
    play: Option<Play>,
}

#[derive(Serialize, ToSchema)]
struct Play {
    min_seats: usize,
    max_seats: usize,
    /// Whether the seats win and lose together.
    cooperative: bool,
    /// The built-in formats, simplest first. A game that needs no deck has none.
    formats: Vec<&'static str>,
}

impl System {
    pub(super) fn new(row: SystemRow, definition: rules::System) -> Self {
        let play = games::referee(&row.id).map(|referee| Play {
            min_seats: *referee.seats().start(),
            max_seats: *referee.seats().end(),
            cooperative: referee.is_cooperative(),
            formats: referee.formats().to_vec(),
        });
        Self {
            id: row.id,
            definition,
            owner: row.owner_id,
            version: row.version,
            updated_at: row.updated_at,
            play,
        }
    }
}

page_of!(SystemPage, System);

/// List systems
///
/// The public ones, and the caller's own, by id.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(PageParams), responses(
    (status = 200, description = "The systems.", body = SystemPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
))]
#[get("/systems")]
async fn list_systems(
    node: Data<Node>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<PageParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer().map(str::to_owned);
    let rows = node
        .database
        .read(move |connection| catalogue::visible_systems(connection, viewer.as_deref()))
        .await?;
    let versions: Vec<_> = rows.iter().map(|(row, _)| (&row.id, row.version, row.updated_at)).collect();
    let (tag, total) = (Tag::of_inputs(versions, visitor.catalogue_viewer()), Some(rows.len()));
    let (rows, next_cursor) = page_by_key(rows, params.limit, &params.cursor, |(row, _)| row.id.clone())?;
    let items = rows.into_iter().map(|(row, definition)| System::new(row, definition)).collect();
    Ok(tag.json(&request, &SystemPage { items, next_cursor, total }))
}

/// Read a system
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "The system.", body = System),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}")]
async fn get_system(
    node: Data<Node>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let edition = node.library.system(&id, viewer).await?;
    let system = System::new(edition.row.clone(), edition.catalogue().system().clone());
    Ok(Tag::of(&edition, viewer).json(&request, &system))
}

/// A release of cards.
#[derive(Serialize, ToSchema)]
#[schema(as = CardSet)]
pub struct Set {
    /// `<author>~<slug>` for a fan set.
    id: String,
    system: String,
    name: String,
    /// Null for a built-in set.
    #[schema(required)]
    owner: Option<String>,
    /// The system owner's sets are public within their system.
    visibility: Visibility,
    card_count: usize,
}

impl Set {
    pub(super) fn new(edition: &Edition, set: &rules::Set) -> Self {
        Self {
            id: set.id.clone(),
            system: edition.row.id.clone(),
            name: set.name.clone(),
            owner: edition.owner_of(&set.id).map(str::to_owned),
            visibility: set.visibility,
            card_count: edition.catalogue().in_set(&set.id).len(),
        }
    }
}

page_of!(CardSetPage, Set);

/// List a system's sets
///
/// The owner's sets, public fan sets and the caller's own, oldest first.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), PageParams),
    responses(
        (status = 200, description = "The sets.", body = CardSetPage),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/sets")]
async fn list_sets(
    node: Data<Node>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<PageParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let edition = node.library.system(&id, viewer).await?;
    let is_listed =
        |set: &&rules::Set| set.visibility == Visibility::Public || edition.owner_of(&set.id) == viewer;
    let sets: Vec<_> = edition.catalogue().sets().iter().filter(is_listed).collect();
    let total = Some(sets.len());
    let (sets, next_cursor) = page_by_key(sets, params.limit, &params.cursor, |set| set.id.clone())?;
    let items = sets.into_iter().map(|set| Set::new(&edition, set)).collect();
    Ok(Tag::of(&edition, viewer).json(&request, &CardSetPage { items, next_cursor, total }))
}
