//! Starts servers and talks to them.

mod client;
mod database;
mod nginx;
mod old_database;
mod server;

pub use client::{Client, Reply};
pub use database::{Database, postgres_server, require_postgres};
pub use nginx::Nginx;
pub use server::{PASSWORD, Server, UNLIMITED, quarterdeck};

/// Waits, for up to a minute, for what happens by itself.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    for _ in 0..2400 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
    panic!("it never happened that {what}");
}

/// Fails a test that cannot run on this machine, and names the program that it lacks.
#[track_caller]
pub fn require_programs(names: &[&str]) {
    let path = std::env::var_os("PATH").unwrap_or_default();
    for name in names {
        let is_installed = std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
        assert!(is_installed, "this test needs `{name}` on the PATH");
    }
}
