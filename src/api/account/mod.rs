//! Accounts, and the tokens that act for them.

mod me;
mod sessions;

use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config.configure(sessions::routes).configure(me::routes);
}

/// The routes that lie outside the API's prefix.
pub fn root_routes(_config: &mut ServiceConfig) {}
