//! Every difference between SQLite and PostgreSQL.

mod migrations;
mod postgres;
mod sqlite;

use anyhow::{Context, bail, ensure};
use diesel::connection::{AnsiTransactionManager, SimpleConnection, TransactionManager};
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use self::postgres::ConnectionString;
use self::sqlite::SqliteFile;
use crate::error::Result;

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

const CHANNEL: &str = "quarterdeck";
/// The `application_name` of each node's listening connection.
const NODE: &str = "quarterdeck node";

/// Where the database is. It has no `Debug`, since a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(SqliteFile),
    Postgres(ConnectionString),
}

impl Location {
    /// Takes known schemes only: diesel alone would make a SQLite file named after any other URL.
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        let sqlite_schemes = ["sqlite://", "sqlite:", "file://localhost", "file://", "file:"];
        match sqlite_schemes.iter().find_map(|scheme| url.strip_prefix(scheme)) {
            Some(uri) => SqliteFile::parse(uri).map(Self::Sqlite),
            None => ConnectionString::parse(url)
                .map(Self::Postgres)
                .context("the database URL (DATABASE_URL) must start with sqlite:// or postgres://"),
        }
    }

    /// Where `open` would make a SQLite file, this refuses.
    pub fn open_existing(&self) -> anyhow::Result<Connection> {
        match self {
            Self::Sqlite(SqliteFile { path, .. }) if !path.exists() => {
                bail!("there is no database at {}; set --database-url or DATABASE_URL", path.display())
            }
            _ => Ok(self.open()?),
        }
    }

    pub fn open(&self) -> Result<Connection> {
        match self {
            Self::Sqlite(file) => file.open().map(Connection::Sqlite),
            Self::Postgres(server) => server.open().map(Connection::Postgres),
        }
    }
}

impl Connection {
    /// In another encoding, some of users' text could not be stored, or would be compared differently.
    pub(super) fn require_utf8(&mut self) -> anyhow::Result<()> {
        let (query, utf8) = match self {
            Self::Sqlite(_) => ("encoding FROM pragma_encoding", "UTF-8"),
            Self::Postgres(_) => ("current_setting('server_encoding')", "UTF8"),
        };
        let encoding: String = diesel::select(diesel::dsl::sql::<Text>(query)).get_result(self)?;
        ensure!(
            encoding == utf8,
            "the database's encoding is {encoding}, and Quarterdeck needs UTF-8. Create one that is (on PostgreSQL: \
             `createdb --encoding UTF8 --template template0`), and move any data with `backup` and `restore`"
        );
        Ok(())
    }

    /// See [`sqlite::erase_free_space`]. PostgreSQL's files are its administrator's to look after.
    pub(super) fn erase_free_space(&mut self) -> Result<()> {
        let Self::Sqlite(sqlite) = self else { return Ok(()) };
        Ok(sqlite::erase_free_space(sqlite)?)
    }

    /// See [`sqlite::truncate_log`].
    pub(super) fn truncate_log(&mut self) -> Result<bool> {
        let Self::Sqlite(sqlite) = self else { return Ok(true) };
        Ok(sqlite::truncate_log(sqlite)?)
    }

    /// Starts a transaction that will write. On SQLite it takes the write lock at once, since a
    /// transaction that reads first fails on upgrading, whatever the busy timeout.
    pub(super) fn begin_writing(&mut self) -> Result<()> {
        Ok(match self {
            Self::Sqlite(sqlite) => AnsiTransactionManager::begin_transaction_sql(sqlite, "BEGIN IMMEDIATE"),
            Self::Postgres(postgres) => AnsiTransactionManager::begin_transaction(postgres),
        }?)
    }

    /// Starts a transaction in which every read sees the same snapshot.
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

    /// Like [`Self::lock`], but transactions that share a lock do not wait for each other.
    pub fn lock_shared(&mut self, name: &str) -> Result<()> {
        if let Self::Postgres(postgres) = self {
            let lock = diesel::sql_query("SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))");
            lock.bind::<Text, _>(name).execute(postgres)?;
        }
        Ok(())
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

    /// Marks this listening connection as a node's.
    pub(super) fn count_as_node(&mut self) -> Result<()> {
        Ok(self.batch_execute(&format!("SET application_name = '{NODE}'"))?)
    }

    /// How many nodes are listening. One that has stopped pinging does not count, though its connection lingers.
    pub fn count_nodes(&mut self) -> Result<usize> {
        let Self::Postgres(postgres) = self else { return Ok(1) };
        let query = format!(
            "count(*) FROM pg_stat_activity WHERE datname = current_database() \
             AND application_name = '{NODE}' AND state_change > now() - interval '4 seconds'"
        );
        Ok(diesel::select(diesel::dsl::sql::<BigInt>(&query)).get_result::<i64>(postgres)? as usize)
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
