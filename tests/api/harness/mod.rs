//! Starts servers and talks to them.

mod client;
mod database;
mod server;

pub use client::{Client, Reply};
pub use database::{Database, postgres_server};
pub use server::{PASSWORD, Server, quarterdeck};
