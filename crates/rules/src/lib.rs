//! The rules of Quarterdeck: cards and queries, deck formats and verdicts, deck lists and card sheets,
//! game engines and bots. Nothing here reads a clock, a file or a socket.

pub mod advice;
pub mod bots;
pub mod bundle;
pub mod catalogue;
pub mod deck;
pub mod engine;
pub mod games;
pub mod interchange;
pub mod json;
pub mod query;
pub mod snapshot;
#[cfg(test)]
mod testing;
pub mod text;
