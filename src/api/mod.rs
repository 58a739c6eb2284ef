//! HTTP: one module for each resource, with its types, its OpenAPI text and its handlers side by side.

mod account;
mod catalogue;
mod collections;
mod community;
mod decks;
mod games;
mod health;
mod http;
mod openapi;
mod previews;
mod server;
mod sitemap;
mod web;

use actix_web::guard::fn_guard;
pub use openapi::document;
pub use server::serve;
use utoipa_actix_web::scope;
use utoipa_actix_web::service_config::ServiceConfig;

pub const PREFIX: &str = "/api/v1";

/// Registers each operation once, for both the router and the OpenAPI document. The router tries routes
/// in order and runs a regular expression for each, so the busiest come first or have a guarded scope.
fn routes(config: &mut ServiceConfig) {
    let guarded_scope = |start: &'static str| {
        scope(PREFIX).guard(fn_guard(move |request| {
            request.head().uri.path().strip_prefix(PREFIX).is_some_and(|path| path.starts_with(start))
        }))
    };
    let others = scope(PREFIX)
        .configure(catalogue::routes)
        .configure(games::simulation_routes)
        .configure(games::tuning_routes)
        .configure(games::inbox_routes)
        .configure(account::routes)
        .configure(collections::routes)
        .configure(community::routes);
    config
        .configure(health::routes)
        .service(
            guarded_scope("/decks")
                .configure(decks::routes)
                .configure(community::deck_routes)
                .configure(catalogue::pictures::print::deck_routes)
                .configure(games::record_routes),
        )
        .service(guarded_scope("/games").configure(games::routes))
        .service(others)
        .configure(account::root_routes);
}
