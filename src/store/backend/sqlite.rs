//! Finds and opens a SQLite file, and keeps what is in it private.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use diesel::connection::{Connection as _, SimpleConnection};
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::Integer;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::{Error, Result};
use crate::store::failure::SQLITE_BUSY;

const WAIT_FOR_LOCKS: &str = "PRAGMA busy_timeout = 10000";
/// With a write-ahead log, only `synchronous = FULL` makes a commit outlast a power cut.
/// `secure_delete` overwrites deleted content with zeros.
const SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
                        PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY";

#[derive(Clone)]
pub struct SqliteFile {
    pub(super) path: PathBuf,
    /// The URL's query string, which SQLite reads itself.
    parameters: String,
}

impl SqliteFile {
    /// Reads what follows the URL's scheme as SQLite reads a `file:` URI: percent-encoded, up to `?` or `#`.
    pub(super) fn parse(uri: &str) -> anyhow::Result<Self> {
        // Release 0.1 took the whole text as the name, and such a file must not be abandoned for an empty one.
        if Path::new(uri).is_file() {
            return Ok(Self { path: uri.into(), parameters: String::new() });
        }
        let uri = uri.split('#').next().unwrap_or_default();
        let (path, parameters) = uri.split_once('?').unwrap_or((uri, ""));
        let path = percent_decode_str(path).decode_utf8().context("the SQLite URL's path is not UTF-8")?;
        let is_in_memory = parameters.split('&').any(|pair| matches!(pair, "mode=memory" | "vfs=memdb"));
        if matches!(&*path, "" | ":memory:") || is_in_memory {
            bail!("a SQLite URL needs a file, as in sqlite://quarterdeck.db");
        }
        ensure!(!path.contains('\0'), "the SQLite URL's path holds NUL");
        Ok(Self { path: PathBuf::from(&*path), parameters: parameters.to_owned() })
    }

    pub(super) fn open(&self) -> Result<SqliteConnection> {
        let cannot_open =
            |cause: String| Error::unavailable(format!("cannot open {}: {cause}", self.path.display()));
        if !self.parameters.split('&').any(|pair| matches!(pair, "mode=ro" | "mode=rw")) {
            owner_only::create(&self.path).map_err(|error| cannot_open(error.to_string()))?;
        }
        // In a shared cache, readers and the writer would fail on each other's table locks.
        let path = self.path.to_string_lossy();
        let uri = format!(
            "file:{}?{}&cache=private",
            utf8_percent_encode(&path, NON_ALPHANUMERIC),
            self.parameters
        );
        let mut sqlite = SqliteConnection::establish(&uri).map_err(|error| cannot_open(error.to_string()))?;
        if let Err(error) = owner_only::restrict(&self.path) {
            tracing::warn!(%error, "other users of this machine may be able to read the database");
        }
        sqlite.batch_execute(WAIT_FOR_LOCKS)?;
        sqlite.batch_execute(SETTINGS)?;
        use_write_ahead_log(&mut sqlite)?;
        Ok(sqlite)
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

/// A file that was written without `secure_delete` has deleted text in its free space. This rewrites it, once.
pub(super) fn erase_free_space(sqlite: &mut SqliteConnection) -> QueryResult<()> {
    let user_version = sql::<Integer>("user_version FROM pragma_user_version");
    if diesel::select(user_version).get_result::<i32>(sqlite)? != 0 {
        return Ok(());
    }
    // The copy that VACUUM makes is as large as the database, so it must not go to memory.
    let rewritten = sqlite.batch_execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA user_version = 1");
    sqlite.batch_execute(SETTINGS).and(rewritten)
}

#[derive(QueryableByName)]
struct Checkpoint {
    #[diesel(sql_type = Integer)]
    busy: i32,
}

/// Copies the write-ahead log into the file and empties it, so that neither holds an old page.
/// False if a long read, such as a backup, still needs the log. Writes wait meanwhile, so it gives up soon.
pub(super) fn truncate_log(sqlite: &mut SqliteConnection) -> QueryResult<bool> {
    sqlite.batch_execute("PRAGMA busy_timeout = 20")?;
    let checkpoint = diesel::sql_query("PRAGMA wal_checkpoint(TRUNCATE)").get_result::<Checkpoint>(sqlite);
    sqlite.batch_execute(WAIT_FOR_LOCKS)?;
    Ok(checkpoint?.busy == 0)
}

/// The file holds password hashes and the signing secret. SQLite gives the files beside it the same mode.
#[cfg(unix)]
mod owner_only {
    use std::fs::{self, OpenOptions, Permissions};
    use std::io;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    use std::path::Path;

    /// It never opens an existing file: closing that would drop this process's POSIX locks on it.
    pub fn create(path: &Path) -> io::Result<()> {
        match OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    }

    pub fn restrict(path: &Path) -> io::Result<()> {
        let path = path.canonicalize()?;
        for suffix in ["", "-wal", "-shm", "-journal"] {
            let mut file = path.clone().into_os_string();
            file.push(suffix);
            if let Ok(found) = fs::metadata(&file)
                && found.is_file()
                && found.permissions().mode() & 0o077 != 0
            {
                fs::set_permissions(&file, Permissions::from_mode(found.permissions().mode() & 0o700))?;
            }
        }
        Ok(())
    }
}

/// Elsewhere a file inherits the access rules of its folder.
#[cfg(not(unix))]
mod owner_only {
    pub fn create(_: &std::path::Path) -> std::io::Result<()> {
        Ok(())
    }

    pub use create as restrict;
}
