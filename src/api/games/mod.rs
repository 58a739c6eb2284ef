//! Games and simulations.

mod game_json;
mod history;
mod listing;
mod play;
mod schemas;
mod simulations;
mod stream;
mod tables;

pub use history::record_routes;
pub use schemas::add_schemas;
pub use simulations::routes as simulation_routes;
use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config
        .configure(play::routes)
        .configure(stream::routes)
        .configure(tables::routes)
        .configure(listing::routes)
        .configure(history::routes);
}
