//! Cards, the query language, and deck rules. This crate knows no game and no file type, and reads no
//! clock, file or socket.

pub mod advice;
pub mod autocomplete;
pub mod catalogue;
pub mod deck;
pub mod example;
pub mod json;
pub mod markup;
pub mod query;
pub mod snapshot;
pub mod sorting;
#[cfg(test)]
mod testing;
pub mod text;
