//! The links to private pictures that a user's exports hold.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::http::{NoParams, PageParams, Params, Routes, page_by_key, page_of};
use crate::auth::Caller;
use crate::error::Result;
use crate::service::{AppState, picture_links};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(list_picture_links).service(revoke_picture_links);
}

/// All of a user's links to the private pictures of one system.
#[derive(Serialize, ToSchema)]
pub struct PictureLinks {
    system: String,
    /// When the first was made.
    created_at: Timestamp,
}

page_of!(PictureLinksPage, PictureLinks);

impl PictureLinks {
    pub(super) async fn all_of(app: &AppState, caller: &Caller) -> Result<Vec<Self>> {
        let links = picture_links::list(app, caller).await?;
        Ok(links.into_iter().map(|(system, created_at)| Self { system, created_at }).collect())
    }
}

/// List picture links
///
/// An export for Tabletop Simulator or Cockatrice links to private cards' pictures with keys, which need no
/// token. These are the systems in which you have made such links.
#[utoipa::path(tag = "accounts", security(("bearer" = ["catalogue:read"])), params(PageParams), responses(
    (status = 200, description = "By system.", body = PictureLinksPage),
))]
#[get("/me/picture-links")]
async fn list_picture_links(
    app: Data<AppState>,
    caller: Caller,
    Params(params): Params<PageParams>,
) -> Result<Json<PictureLinksPage>> {
    let links = PictureLinks::all_of(&app, &caller).await?;
    let total = Some(links.len());
    let (items, next_cursor) =
        page_by_key(links, params.limit, &params.cursor, |links| links.system.clone())?;
    Ok(Json(PictureLinksPage { items, next_cursor, total }))
}

/// Revoke picture links
#[utoipa::path(tag = "accounts", security(("bearer" = ["catalogue:write"])), params(("system" = String, Path)), responses(
    (status = 204, description = "None of your links in this system works any more. A later export makes new ones."),
))]
#[delete("/me/picture-links/{system}")]
async fn revoke_picture_links(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    picture_links::revoke(&app, &caller, system.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
