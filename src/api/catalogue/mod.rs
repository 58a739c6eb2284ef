//! Systems, sets, cards and formats.

pub(super) mod card_json;
pub(super) mod cards;
mod cockatrice;
mod downloads;
mod fields;
pub(super) mod formats;
mod lookup;
pub(super) mod members;
pub(super) mod pictures;
mod publishing;
mod sets;
pub(super) mod systems;

use crate::api::http::Routes;

/// `lookup` has fixed paths that `/cards/{id}` would take.
pub fn routes(config: &mut Routes) {
    config
        .configure(lookup::routes)
        .configure(cards::routes)
        .configure(pictures::routes)
        .configure(systems::routes)
        .configure(members::routes)
        .configure(fields::routes)
        .configure(sets::routes)
        .configure(formats::routes)
        .configure(downloads::routes)
        .configure(cockatrice::routes)
        .configure(publishing::routes);
}
