//! Writing systems, sets and formats.

mod art;
mod formats;
mod inspection;
mod sets;
mod systems;
mod upload_report;

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::catalogue::Viewer;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::api::PREFIX;
use crate::api::http::{Routes, tag_of_resource};
use crate::auth::Caller;
use crate::error::Result;

pub fn routes(config: &mut Routes) {
    config
        .configure(systems::routes)
        .configure(sets::routes)
        .configure(formats::routes)
        .configure(inspection::routes)
        .configure(art::routes);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SaveParams {
    /// Refuses whatever the save would, counts the decks that it would make illegal, and stores nothing.
    #[serde(default)]
    dry_run: bool,
}

/// Starts the answer to a save, with the ETag that reading `resource` gives. `Location` is always there, since
/// the real id may differ from the one that was asked for.
fn saved(
    caller: &Caller,
    is_new: bool,
    path: &str,
    resource: &impl Serialize,
    revision: i64,
) -> Result<HttpResponseBuilder> {
    let mut response = HttpResponse::build(if is_new { StatusCode::CREATED } else { StatusCode::OK });
    response.insert_header((header::LOCATION, format!("{PREFIX}{path}")));
    Ok(tag_of_resource(resource, revision, Viewer::User(&caller.user))?.mark(response))
}

/// Ends an answer with its body, or with 204 if the token may not read that.
fn with_body(mut response: HttpResponseBuilder, body: &impl Serialize, may_be_shown: bool) -> HttpResponse {
    if may_be_shown { response.json(body) } else { response.status(StatusCode::NO_CONTENT).finish() }
}
