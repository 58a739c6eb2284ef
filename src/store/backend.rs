//! Every difference between SQLite and PostgreSQL.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use diesel::backend::Backend as AnyBackend;
use diesel::connection::{AnsiTransactionManager, Connection as _, SimpleConnection, TransactionManager};
use diesel::migration::MigrationSource;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::failure::SQLITE_BUSY;
use crate::error::{Error, Result};

#[derive(diesel::MultiConnection)]
pub enum Connection {
    Postgres(PgConnection),
    Sqlite(SqliteConnection),
}

/// Compiles one query for each backend, for upserts and batch inserts, which `MultiConnection` lacks.
macro_rules! on_backend {
    ($connection:ident => $query:expr) => {
        match &mut *$connection {
            $crate::store::Connection::Postgres($connection) => $query,
            $crate::store::Connection::Sqlite($connection) => $query,
        }
    };
}
pub(super) use on_backend;

const SQLITE_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/postgres");
const CHANNEL: &str = "quarterdeck";

/// Where the database is. It has no `Debug`, since a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

impl Location {
    /// Takes known schemes only: diesel alone would make a SQLite file named after any other URL.
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        match url.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            Some(("sqlite", "" | ":memory:")) => {
                bail!("a SQLite URL needs a file, as in sqlite://quarterdeck.db")
            }
            Some(("sqlite", path)) => Ok(Self::Sqlite(path.into())),
            _ => bail!("the database URL (DATABASE_URL) must start with sqlite:// or postgres://"),
        }
    }

    /// Where `open` would make a SQLite file, this refuses.
    pub fn open_existing(&self) -> anyhow::Result<Connection> {
        match self {
            Self::Sqlite(path) if !path.exists() => {
                bail!("there is no database at {}; set --database-url or DATABASE_URL", path.display())
            }
            _ => Ok(self.open()?),
        }
    }

    pub fn open(&self) -> Result<Connection> {
        match self {
            Self::Sqlite(path) => {
                let cannot = |error| Error::unavailable(format!("cannot open {}: {error}", path.display()));
                let mut sqlite = SqliteConnection::establish(&path.to_string_lossy()).map_err(cannot)?;
                // With a write-ahead log, only FULL makes a commit outlast a power cut.
                sqlite.batch_execute(
                    "PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
                     PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY;",
                )?;
                use_write_ahead_log(&mut sqlite)?;
                Ok(Connection::Sqlite(sqlite))
            }
            Self::Postgres(url) => {
                let cannot = |error| Error::unavailable(format!("cannot connect to PostgreSQL: {error}"));
                PgConnection::establish(&with_timeouts(url)).map(Connection::Postgres).map_err(cannot)
            }
        }
    }
}

/// Of two processes that switch a new file at once, SQLite refuses one, whatever its busy timeout.
fn use_write_ahead_log(sqlite: &mut SqliteConnection) -> QueryResult<()> {
    let mut tries_left = 100;
    loop {
        match sqlite.batch_execute("PRAGMA journal_mode = WAL") {
            Err(error) if tries_left > 0 && error.to_string() == SQLITE_BUSY => tries_left -= 1,
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Without these, a connection to a host that has vanished hangs for minutes. The URL's own values win.
fn with_timeouts(url: &str) -> String {
    const TIMEOUTS: &str = "connect_timeout=5&tcp_user_timeout=10000&keepalives_idle=5&keepalives_interval=2";
    match url.split_once('?') {
        Some((address, own)) => format!("{address}?{TIMEOUTS}&{own}"),
        None => format!("{url}?{TIMEOUTS}"),
    }
}

impl Connection {
    /// Starts a transaction that will write. On SQLite it takes the write lock at once, since a
    /// transaction that reads first fails on upgrading, whatever the busy timeout.
    pub(super) fn begin_writing(&mut self) -> Result<()> {
        Ok(match self {
            Self::Sqlite(sqlite) => AnsiTransactionManager::begin_transaction_sql(sqlite, "BEGIN IMMEDIATE"),
            Self::Postgres(postgres) => AnsiTransactionManager::begin_transaction(postgres),
        }?)
    }

    /// Starts a transaction in which every read sees one moment.
    pub(super) fn begin_reading(&mut self) -> Result<()> {
        Ok(match self {
            Self::Sqlite(sqlite) => AnsiTransactionManager::begin_transaction(sqlite),
            Self::Postgres(postgres) => AnsiTransactionManager::begin_transaction_sql(
                postgres,
                "BEGIN ISOLATION LEVEL REPEATABLE READ",
            ),
        }?)
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        let connection = self;
        Ok(on_backend!(connection => AnsiTransactionManager::commit_transaction(connection))?)
    }

    /// Makes other writers that take the same lock wait for this transaction. SQLite has one writer anyway.
    pub fn lock(&mut self, name: &str) -> Result<()> {
        if let Self::Postgres(postgres) = self {
            let lock = diesel::sql_query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))");
            lock.bind::<Text, _>(name).execute(postgres)?;
        }
        Ok(())
    }

    /// Brings the tables up to date. Nodes that start together take turns.
    pub(super) fn migrate(&mut self) -> anyhow::Result<()> {
        self.begin_writing()?;
        self.lock("migrations")?;
        self.apply_migrations(None)?;
        Ok(self.commit()?)
    }

    /// Applies the pending migrations, or those of them that a backup lists.
    pub(super) fn apply_migrations(&mut self, only: Option<&[String]>) -> anyhow::Result<()> {
        match self {
            Self::Sqlite(sqlite) => migrate(sqlite, SQLITE_MIGRATIONS, only),
            Self::Postgres(postgres) => migrate(postgres, POSTGRES_MIGRATIONS, only),
        }
    }

    pub(super) fn applied_migrations(&mut self) -> anyhow::Result<Vec<String>> {
        let connection = self;
        on_backend!(connection => applied(connection))
    }

    /// Tells other nodes, if and when the transaction commits.
    pub(super) fn notify(&mut self, payload: &str) -> Result<()> {
        if let Self::Postgres(postgres) = self {
            let notify = diesel::sql_query("SELECT pg_notify($1, $2)");
            notify.bind::<Text, _>(CHANNEL).bind::<Text, _>(payload).execute(postgres)?;
        }
        Ok(())
    }

    pub(super) fn listen(&mut self) -> Result<()> {
        Ok(self.batch_execute(&format!("LISTEN {CHANNEL}"))?)
    }

    /// The notifications that have arrived. It does not wait for any.
    pub(super) fn notifications(&mut self) -> Result<Vec<String>> {
        let Self::Postgres(postgres) = self else { return Ok(Vec::new()) };
        postgres.notifications_iter().map(|notification| Ok(notification?.payload)).collect()
    }

    /// On SQLite, a number that moves whenever another connection commits.
    pub(super) fn data_version(&mut self) -> Result<i64> {
        let query = diesel::dsl::sql::<BigInt>("data_version FROM pragma_data_version");
        Ok(diesel::select(query).get_result(self)?)
    }
}

fn applied<DB: AnyBackend>(connection: &mut impl MigrationHarness<DB>) -> anyhow::Result<Vec<String>> {
    Ok(connection
        .applied_migrations()
        .map_err(|error| anyhow!(error))?
        .iter()
        .map(ToString::to_string)
        .collect())
}

fn migrate<DB: AnyBackend>(
    connection: &mut impl MigrationHarness<DB>,
    migrations: EmbeddedMigrations,
    only: Option<&[String]>,
) -> anyhow::Result<()> {
    let known = MigrationSource::<DB>::migrations(&migrations).map_err(|error| anyhow!(error))?;
    let known: BTreeMap<_, _> =
        known.into_iter().map(|migration| (migration.name().version().to_string(), migration)).collect();
    let applied = applied(connection)?;
    if let Some(newer) =
        applied.iter().chain(only.unwrap_or_default()).find(|version| !known.contains_key(*version))
    {
        bail!("the data is newer than this binary (it has migration {newer}); run a newer Quarterdeck");
    }
    for (version, migration) in &known {
        if !applied.contains(version) && only.is_none_or(|only| only.contains(version)) {
            let run = connection.run_migration(migration).map_err(|error| anyhow!(error));
            run.with_context(|| format!("migration {version} failed"))?;
        }
    }
    Ok(())
}
