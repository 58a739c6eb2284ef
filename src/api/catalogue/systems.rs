//! Reading systems.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{self as rules};
use quarterdeck_games as games;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::api::http::{Cursor, Limit, NoParams, Params, Routes, Tag, page_by_key, page_of, tag_of_resource};
use crate::auth::Visitor;
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
use crate::service::catalogue::{Listing, LoadedSystem, SystemRow};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(list_systems).service(get_system);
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
    /// Rises with every change to the system, its members, or its owner's sets or formats.
    version: i64,
    updated_at: Timestamp,
    /// An archived system is left out of lists, and keeps working.
    archived: bool,
    /// Whether an admin keeps it private.
    taken_down: bool,
    /// How the service referees the game; null for a system without a rulebook, which is played at an open table.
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
    pub(in crate::api) fn of(system: &LoadedSystem) -> Self {
        Self::new(system.row.clone(), system.catalogue().system().clone())
    }

    pub(super) fn new(row: SystemRow, definition: rules::System) -> Self {
        let play = games::referee(&row.id).map(|referee| Play {
            min_seats: *referee.seats().start(),
            max_seats: *referee.seats().end(),
            cooperative: referee.is_cooperative(),
            formats: referee.formats().to_vec(),
        });
        Self {
            id: row.id.to_string(),
            definition: rules::System { also_private: Default::default(), ..definition },
            owner: row.owner_id,
            version: row.version,
            updated_at: row.updated_at,
            archived: row.is_archived,
            taken_down: row.is_taken_down,
            play,
        }
    }
}

page_of!(SystemPage, System);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ListParams {
    /// Lists the caller's own archived ones instead.
    #[serde(default)]
    pub archived: bool,
    #[serde(default)]
    #[param(inline)]
    pub limit: Limit,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

/// List systems
///
/// The public ones, and those that the caller owns or is a member of, by id.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(ListParams), responses(
    (status = 200, description = "The systems.", body = SystemPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
))]
#[get("/systems")]
async fn list_systems(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<ListParams>,
) -> Result<HttpResponse> {
    let rows = app
        .catalogues
        .systems(Listing { viewer: visitor.catalogue_viewer(), archived: params.archived })
        .await?;
    let tag = Tag::of_inputs(&rows, visitor.catalogue_viewer());
    let total = Some(rows.len());
    let (rows, next_cursor) = page_by_key(rows, params.limit, &params.cursor, |row| row.id.clone())?;
    let rows = app.catalogues.with_definitions(rows).await?;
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
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?;
    let body = System::of(&system);
    Ok(tag_of_resource(&body, system.row.version, viewer)?.json(&request, &body))
}
