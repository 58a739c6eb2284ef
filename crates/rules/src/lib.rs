//! The rules of Quarterdeck: cards and queries, deck formats and verdicts, deck lists and card sheets,
//! game engines and bots. Nothing here reads a clock, a file or a socket.

pub mod bots;
pub mod catalogue;
pub mod deck;
pub mod engine;
pub mod games;
pub mod json;
pub mod text;
