//! Starts servers and talks to them.

mod client;
mod database;
mod nginx;
mod server;

pub use client::{Client, Reply};
pub use database::{Database, postgres_server, require_postgres};
pub use nginx::Nginx;
pub use server::{PASSWORD, Server, UNLIMITED, quarterdeck};

/// Fails a test that cannot run on this machine, and names the program that it lacks.
#[track_caller]
pub fn require_programs(names: &[&str]) {
    let path = std::env::var_os("PATH").unwrap_or_default();
    for name in names {
        let is_installed = std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
        assert!(is_installed, "this test needs `{name}` on the PATH");
    }
}
