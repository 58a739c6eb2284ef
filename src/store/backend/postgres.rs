//! Connects to PostgreSQL. libpq reads the connection string; this only adds defaults to it.

use diesel::connection::{Connection as _, SimpleConnection};
use diesel::{ConnectionError, PgConnection};

use crate::error::{Error, Result};

/// Without these, a connection to a host that has vanished hangs for minutes.
const TCP_TIMEOUTS: [&str; 3] = ["tcp_user_timeout=10000", "keepalives_idle=5", "keepalives_interval=2"];
const CONNECT_TIMEOUT: &str = "connect_timeout=5";

/// A URL or a list of `keyword=value`, as libpq takes them.
#[derive(Clone)]
pub struct ConnectionString(String);

impl ConnectionString {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_keyword =
            |word: &str| word.trim().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let is_list = text.split_once('=').is_some_and(|(first, _)| is_keyword(first));
        (is_url(text) || is_list).then(|| Self(text.to_owned()))
    }

    pub(super) fn open(&self) -> Result<PgConnection> {
        let mut defaults = Vec::from(TCP_TIMEOUTS);
        // A value in the string would override libpq's own variable.
        if std::env::var_os("PGCONNECT_TIMEOUT").is_none() {
            defaults.push(CONNECT_TIMEOUT);
        }
        let connected = PgConnection::establish(&self.with_defaults(&defaults));
        let mut postgres = connected.map_err(|error| Error::unavailable(self.explain(&error)))?;
        // A writer takes a lock and then reads. At a stricter default level it would read from before the lock.
        postgres
            .batch_execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED")?;
        Ok(postgres)
    }

    /// The defaults go first, because libpq keeps the last value of a parameter.
    fn with_defaults(&self, defaults: &[&str]) -> String {
        if !is_url(&self.0) {
            return format!("{} {}", defaults.join(" "), self.0);
        }
        let (credentials, rest) = self.0.split_at(self.end_of_credentials());
        let (address, own) = rest.split_once('?').unwrap_or((rest, ""));
        format!("{credentials}{address}?{}&{own}", defaults.join("&"))
    }

    /// Where a URL's host starts. For libpq the credentials end at an `@` before any `/`, so they may hold `?`.
    fn end_of_credentials(&self) -> usize {
        let start = self.0.find("://").map_or(0, |scheme| scheme + "://".len());
        let authority = self.0[start..].split('/').next().unwrap_or_default();
        start + authority.find('@').map_or(0, |at| at + 1)
    }

    fn explain(&self, error: &ConnectionError) -> String {
        let mut cause = error.to_string().trim_end().to_owned();
        // libpq quotes a URL, or the part of it, that it cannot read.
        let credentials = self.0[..self.end_of_credentials()].strip_suffix('@').unwrap_or_default();
        if let Some(password) = credentials.splitn(3, ':').nth(2) {
            cause = cause
                .replace(&format!(":{password}@"), ":***@")
                .replace(&format!("\"{password}\""), "\"***\"");
        }
        let needs_tls =
            ["SSL support is not compiled in", "no encryption"].iter().any(|sign| cause.contains(sign));
        if needs_tls && !cfg!(feature = "postgres-tls") {
            cause += ". This binary has no TLS to PostgreSQL: build it with `--features postgres-tls`";
        }
        format!("cannot connect to PostgreSQL: {cause}")
    }
}

fn is_url(text: &str) -> bool {
    text.starts_with("postgres://") || text.starts_with("postgresql://")
}

#[cfg(test)]
mod tests {
    use super::ConnectionString;

    #[test]
    fn defaults_go_before_the_strings_own_parameters() {
        for (given, expected) in [
            ("postgres://db/decks", "postgres://db/decks?a=1&b=2&"),
            ("postgres://me:wh?t@db/decks?a=9", "postgres://me:wh?t@db/decks?a=1&b=2&a=9"),
            ("postgresql:///decks?user=me@home", "postgresql:///decks?a=1&b=2&user=me@home"),
            ("host=db password='wh?t'", "a=1 b=2 host=db password='wh?t'"),
        ] {
            assert_eq!(ConnectionString::parse(given).unwrap().with_defaults(&["a=1", "b=2"]), expected);
        }
    }
}
