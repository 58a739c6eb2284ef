//! The service as its users meet it: the real binary, on a database of its own for each test.
//!
//! That is SQLite, or a new database on the PostgreSQL server named by `QUARTERDECK_TEST_POSTGRES`.
#![cfg(test)]

mod account;
mod basics;
mod community;
mod decks;
mod games;
mod harness;
mod operations;
mod publishing;
