//! Games, simulations and tunings.

mod cards;
mod export;
mod frame_json;
mod game_json;
mod history;
mod inbox;
mod listing;
mod play;
mod record;
mod schemas;
mod simulation_json;
mod simulations;
mod stream;
mod tables;
mod tunings;

pub use export::GamesExport;
pub use inbox::{UserEvent, routes as inbox_routes};
pub use record::routes as record_routes;
pub use schemas::add_schemas;
pub use simulations::routes as simulation_routes;
pub use stream::FrameCache;
pub use tunings::routes as tuning_routes;

use crate::api::http::Routes;

pub fn routes(config: &mut Routes) {
    config
        .configure(play::routes)
        .configure(stream::routes)
        .configure(tables::routes)
        .configure(listing::routes)
        .configure(history::routes)
        .configure(cards::routes);
}
