//! What people do around shared decks, and what they learn from them.

mod authors;
mod comments;
mod export;
mod likes;
mod reports;
mod usage;
mod usage_json;
mod write_ups;

pub(super) use export::CommunityExport;

use crate::api::http::Routes;

/// The routes under `/decks`.
pub fn deck_routes(config: &mut Routes) {
    config
        .configure(likes::routes)
        .configure(comments::routes)
        .configure(write_ups::routes)
        .service(usage::suggest_cards);
}

pub fn routes(config: &mut Routes) {
    config.configure(usage::routes).configure(authors::routes).configure(reports::routes);
}
