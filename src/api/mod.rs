//! HTTP: one module for each resource, with its types, its OpenAPI text and its handlers side by side.

mod account;
mod catalogue;
mod decks;
mod games;
mod health;
mod http;
mod openapi;
mod server;
mod web;

pub use openapi::document;
pub use server::serve;
use utoipa_actix_web::scope;
use utoipa_actix_web::service_config::ServiceConfig;

pub const PREFIX: &str = "/api/v1";

/// Registers each operation once, for both the router and the OpenAPI document. The router tries routes
/// in order, so the busiest come first.
fn routes(config: &mut ServiceConfig) {
    let versioned = scope(PREFIX)
        .configure(catalogue::routes)
        .configure(decks::routes)
        .configure(games::routes)
        .configure(account::routes);
    config.configure(health::routes).service(versioned).configure(account::root_routes);
}
