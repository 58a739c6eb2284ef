//! Games and simulations.

use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(_config: &mut ServiceConfig) {}

/// Adds each game's views, actions and events to the document's schemas.
pub fn add_schemas(_schemas: &mut serde_json::Map<String, serde_json::Value>) {}
