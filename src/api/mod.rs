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

pub use openapi::document;
pub use server::serve;

use self::http::Routes;

pub const PREFIX: &str = "/api/v1";

/// The router tries routes in order and runs a regular expression for each, so the busiest come first or have a
/// scope of their own.
fn routes(config: &mut Routes) {
    config
        .configure(health::routes)
        .scope(PREFIX, "/decks", deck_routes)
        .scope(PREFIX, "/games", games::routes)
        .scope(PREFIX, "", other_routes)
        .configure(account::root_routes);
}

fn deck_routes(config: &mut Routes) {
    config
        .configure(decks::routes)
        .configure(community::deck_routes)
        .configure(catalogue::pictures::print::deck_routes)
        .configure(games::record_routes);
}

fn other_routes(config: &mut Routes) {
    config
        .configure(catalogue::routes)
        .configure(games::simulation_routes)
        .configure(games::tuning_routes)
        .configure(games::inbox_routes)
        .configure(account::routes)
        .configure(collections::routes)
        .configure(community::routes);
}
