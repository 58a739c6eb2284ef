//! Applies the migrations that are built into the binary.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail};
use diesel::backend::Backend as AnyBackend;
use diesel::migration::MigrationSource;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::{Connection, on_backend};

const SQLITE_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/postgres");

impl Connection {
    /// Brings the tables up to date. Nodes that start together take turns.
    pub(in crate::store) fn migrate(&mut self) -> anyhow::Result<()> {
        self.begin_writing()?;
        self.lock("migrations")?;
        self.apply_migrations(None)?;
        Ok(self.commit()?)
    }

    /// Applies the pending migrations, or those of them that a backup lists.
    pub(in crate::store) fn apply_migrations(&mut self, only: Option<&[String]>) -> anyhow::Result<()> {
        match self {
            Self::Sqlite(sqlite) => migrate(sqlite, SQLITE_MIGRATIONS, only),
            Self::Postgres(postgres) => migrate(postgres, POSTGRES_MIGRATIONS, only),
        }
    }

    pub(in crate::store) fn applied_migrations(&mut self) -> anyhow::Result<Vec<String>> {
        let connection = self;
        on_backend!(connection => applied(connection))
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
            // A new database has nothing to migrate, so its start stays quiet.
            if !applied.is_empty() {
                tracing::info!(version, "migrating the database");
            }
            let run = connection.run_migration(migration).map_err(|error| anyhow!(error));
            run.with_context(|| format!("migration {version} failed"))?;
        }
    }
    Ok(())
}
