//! Decks: checking lists, saving them, their history, and files in and out.

mod advice;
mod candidates;
mod deck_json;
mod files;
mod history;
mod search;
mod stored;

use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config
        .configure(advice::routes)
        .configure(candidates::routes)
        .configure(files::routes)
        .configure(search::routes)
        .configure(stored::routes)
        .configure(history::routes);
}
