//! A database that lasts for one test.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use diesel::connection::SimpleConnection;
use diesel::sql_types::BigInt;
use diesel::{Connection, PgConnection, RunQueryDsl, SqliteConnection};
use tempfile::TempDir;

use super::Server;

/// A SQLite file that is migrated and seeded.
static SEEDED_FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let server = Server::on(&Arc::new(Database::sqlite()), &[]);
    let copy = server.database.folder().join("seeded.db");
    server.database.execute(&format!("VACUUM INTO '{}'", copy.display()));
    fs::read(copy).unwrap()
});

pub struct Database {
    pub url: String,
    folder: TempDir,
    postgres: Option<OnPostgres>,
}

struct OnPostgres {
    /// The URL of the server that has the database.
    server: String,
    name: String,
}

/// The URL of a database from which others can be created, when the suite runs on PostgreSQL.
pub fn postgres_server() -> Option<String> {
    std::env::var("QUARTERDECK_TEST_POSTGRES").ok()
}

/// Fails a test that cannot run on SQLite. Mark that test `#[ignore = "needs PostgreSQL"]`; CI includes it.
#[track_caller]
pub fn require_postgres() -> String {
    postgres_server().expect("this test needs PostgreSQL: set QUARTERDECK_TEST_POSTGRES")
}

impl Database {
    /// An empty database of the kind that the suite runs on.
    pub fn new() -> Self {
        Self::with_options("")
    }

    /// For a test that does not mind whether a node has run on it before. A copy spares migrating and seeding.
    /// On PostgreSQL it is of the database that `QUARTERDECK_TEST_TEMPLATE` names, if any.
    pub fn for_a_server() -> Self {
        if postgres_server().is_none() {
            let database = Self::sqlite();
            fs::write(database.folder().join("test.db"), &*SEEDED_FILE).unwrap();
            return database;
        }
        let template = std::env::var("QUARTERDECK_TEST_TEMPLATE").map(|name| format!("TEMPLATE {name}"));
        Self::with_options(&template.unwrap_or_default())
    }

    /// The options are those of PostgreSQL's `CREATE DATABASE`.
    pub fn with_options(options: &str) -> Self {
        let mut database = Self::sqlite();
        if let Some(server) = postgres_server() {
            let name = format!("quarterdeck_test_{:016x}", rand::random::<u64>());
            PgConnection::establish(&server)
                .unwrap()
                .batch_execute(&format!("CREATE DATABASE {name} {options}"))
                .unwrap();
            let mut url = url::Url::parse(&server).unwrap();
            url.set_path(&name);
            database.url = url.into();
            database.postgres = Some(OnPostgres { server, name });
        }
        database
    }

    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { url: format!("sqlite://{}", folder.path().join("test.db").display()), folder, postgres: None }
    }

    /// A scratch folder, which holds the database if that is SQLite.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs SQL directly, to backdate or corrupt what the service has stored.
    pub fn execute(&self, sql: &str) {
        match self.url.strip_prefix("sqlite://") {
            Some(path) => SqliteConnection::establish(path)
                .unwrap()
                .batch_execute(&format!("PRAGMA busy_timeout = 10000; {sql}")),
            None => PgConnection::establish(&self.url).unwrap().batch_execute(sql),
        }
        .unwrap();
    }

    /// Counts the rows of a table, which may be followed by a `WHERE` clause.
    pub fn count(&self, rows: &str) -> i64 {
        let query = diesel::select(diesel::dsl::sql::<BigInt>(&format!("count(*) FROM {rows}")));
        match self.url.strip_prefix("sqlite://") {
            Some(path) => {
                let mut sqlite = SqliteConnection::establish(path).unwrap();
                sqlite.batch_execute("PRAGMA busy_timeout = 10000").unwrap();
                query.get_result(&mut sqlite)
            }
            None => query.get_result(&mut PgConnection::establish(&self.url).unwrap()),
        }
        .unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Some(OnPostgres { server, name }) = &self.postgres
            && let Ok(mut connection) = PgConnection::establish(server)
        {
            connection.batch_execute(&format!("DROP DATABASE {name} WITH (FORCE)")).ok();
        }
    }
}
