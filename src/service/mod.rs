//! Use cases: who may, then one transaction, then tell those who listen.

pub mod accounts;
pub mod admin;
pub mod authentication;
pub mod decks;
pub mod games;
pub mod grants;
mod housekeeping;
mod lane;
pub mod library;
pub mod limits;
pub mod oauth;
pub mod publishing;
pub mod sessions;
pub mod simulations;

use std::sync::Arc;

use anyhow::Context;

use self::authentication::Authenticator;
use self::lane::Lane;
use self::library::Library;
use self::limits::Limits;
use crate::settings::Settings;
use crate::store::Database;

/// One running instance. It holds nothing that the database does not.
pub struct Node {
    pub settings: Settings,
    pub database: Arc<Database>,
    pub library: Arc<Library>,
    pub authenticator: Arc<Authenticator>,
    pub limits: Arc<Limits>,
    pub games: games::Runtime,
    /// Password hashing.
    hashing: Lane,
    /// Imports, repairs and other sums over one deck.
    pub advising: Lane,
    /// Drawing cards.
    pub drawing: Lane,
    /// Reading sheets and packing whole catalogues.
    pub packing: Lane,
}

impl Node {
    /// Opens the database, brings the built-in data up to date and starts the background work.
    pub async fn start(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let database = Arc::new(Database::open(settings.database.database_url.expose())?);
        let authenticator = Authenticator::start(&database, settings.jwt_secret.clone()).await?;
        let built_in = publishing::seed(&database).await.context("the built-in data cannot be loaded")?;
        let library =
            Library::start(&database, settings.catalogue_memory.saturating_mul(1 << 20), &built_in).await?;
        let node = Arc::new(Self {
            games: games::Runtime::new(&database),
            hashing: Lane::new("sign-ins"),
            advising: Lane::new("imports and repairs"),
            drawing: Lane::new("card pictures"),
            packing: Lane::new("uploads and downloads"),
            limits: Arc::new(Limits::new(settings.rate_limit)),
            settings,
            database,
            library,
            authenticator,
        });
        tokio::spawn(housekeeping::run(Arc::clone(&node.database)));
        games::start(&node);
        Ok(node)
    }

    /// Each lane, under its name in the metrics.
    pub fn lanes(&self) -> [(&'static str, &Lane); 5] {
        [
            ("hashing", &self.hashing),
            ("advising", &self.advising),
            ("drawing", &self.drawing),
            ("packing", &self.packing),
            ("bots", self.games.thinking()),
        ]
    }

    /// Ends streams and held requests, which would otherwise keep the server from draining.
    pub fn begin_shutdown(&self) {
        self.games.shut_down();
    }
}
