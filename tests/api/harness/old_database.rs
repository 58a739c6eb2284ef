//! A database as an earlier release left it, of the kind that the suite runs on.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use diesel::sql_types::Text;
use diesel::{Connection, QueryableByName, RunQueryDsl, SqliteConnection};
use flate2::read::GzDecoder;

use super::{Database, postgres_server};

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = Text)]
    text: String,
}

impl Database {
    /// From a gzipped SQLite file. On PostgreSQL it gets the same migrations, and then the same rows.
    pub fn recorded(file: &Path) -> Self {
        let sqlite = Self::sqlite();
        let path = sqlite.url.strip_prefix("sqlite://").unwrap();
        io::copy(&mut GzDecoder::new(File::open(file).unwrap()), &mut File::create(path).unwrap()).unwrap();
        if postgres_server().is_none() {
            return sqlite;
        }
        let postgres = Self::new();
        let source = &mut SqliteConnection::establish(path).unwrap();
        postgres.execute(&migrations_of(source));
        postgres.execute(&rows_of(source));
        postgres
    }
}

fn texts(connection: &mut SqliteConnection, query: &str) -> Vec<String> {
    diesel::sql_query(query).load::<Row>(connection).unwrap().into_iter().map(|row| row.text).collect()
}

fn migrations_of(source: &mut SqliteConnection) -> String {
    let applied = texts(source, "SELECT version AS text FROM __diesel_schema_migrations");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations/postgres");
    let mut names: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.retain(|name| {
        applied.iter().any(|version| name.to_str().unwrap().replace('-', "").starts_with(version))
    });
    names.sort();
    let scripts = names.iter().map(|name| fs::read_to_string(folder.join(name).join("up.sql")).unwrap());
    scripts.chain([diesel::migration::CREATE_MIGRATIONS_TABLE.to_owned()]).collect()
}

fn rows_of(source: &mut SqliteConnection) -> String {
    // This turns foreign keys off, so that the tables can come in any order.
    let mut script = "SET session_replication_role = replica;".to_owned();
    for table in texts(source, "SELECT name AS text FROM sqlite_schema WHERE type = 'table'") {
        let columns = texts(source, &format!("SELECT name AS text FROM pragma_table_info('{table}')"));
        let field =
            |name| format!(r"'{name}', iif(typeof([{name}]) = 'blob', '\x' || hex([{name}]), [{name}])");
        let fields = columns.iter().map(field).collect::<Vec<_>>().join(", ");
        let rows =
            texts(source, &format!("SELECT json_group_array(json_object({fields})) AS text FROM {table}"));
        script += &format!(
            "DELETE FROM {table}; INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, $rows${}$rows$);",
            rows[0]
        );
    }
    script
}
