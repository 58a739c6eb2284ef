//! Systems, sets, cards and formats.

mod card_json;
mod cards;
mod formats;
mod systems;

use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config.configure(cards::routes).configure(systems::routes).configure(formats::routes);
}
