//! Writing systems, sets and formats.

mod formats;
mod sets;
mod systems;

use actix_web::HttpResponse;
use actix_web::http::{StatusCode, header};
use serde::Serialize;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::api::PREFIX;

pub fn routes(config: &mut ServiceConfig) {
    config.configure(systems::routes).configure(sets::routes).configure(formats::routes);
}

/// `Location` is always given, since the real id may differ from the one that was asked for.
fn saved(is_new: bool, path: &str, body: &impl Serialize) -> HttpResponse {
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    HttpResponse::build(status).insert_header((header::LOCATION, format!("{PREFIX}{path}"))).json(body)
}
