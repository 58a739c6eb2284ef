//! What people do around shared decks, and what they learn from them.

mod authors;
mod comments;
mod export;
mod likes;
mod reports;
mod usage;
mod write_ups;

pub(super) use export::CommunityExport;
use utoipa_actix_web::service_config::ServiceConfig;

/// The routes under `/decks`.
pub fn deck_routes(config: &mut ServiceConfig) {
    config
        .configure(likes::routes)
        .configure(comments::routes)
        .configure(write_ups::routes)
        .service(usage::suggest_cards);
}

pub fn routes(config: &mut ServiceConfig) {
    config.configure(usage::routes).configure(authors::routes).configure(reports::routes);
}
