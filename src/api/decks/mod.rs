//! Decks: checking lists, saving them, their history, and files in and out.

mod advice;
mod batch;
mod candidates;
mod catalogue;
mod changes;
mod deck_json;
mod files;
mod history;
mod search;
mod stored;

pub(super) use deck_json::FIELDS as DECK_FIELDS;

use crate::api::http::Routes;

/// `changes` has a fixed path that `/decks/{id}` would take.
pub fn routes(config: &mut Routes) {
    config
        .configure(advice::routes)
        .configure(batch::routes)
        .configure(candidates::routes)
        .configure(changes::routes)
        .configure(files::routes)
        .configure(search::routes)
        .configure(stored::routes)
        .configure(history::routes)
        .configure(catalogue::routes);
}
