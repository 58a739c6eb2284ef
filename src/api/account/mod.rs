//! Accounts, and the tokens that act for them.

mod export;
mod grants;
mod me;
mod oauth;
mod picture_links;
mod published_json;
mod sessions;

use crate::api::http::Routes;

pub fn routes(config: &mut Routes) {
    config
        .configure(sessions::routes)
        .configure(me::routes)
        .configure(grants::routes)
        .configure(picture_links::routes)
        .configure(export::routes);
}

/// The routes that lie outside the API's prefix.
pub fn root_routes(config: &mut Routes) {
    config.configure(oauth::routes);
}
