//! Changes to the catalogue, by designers and from the built-in data.

mod edits;
mod seed;

pub use seed::seed;
