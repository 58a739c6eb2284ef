//! Files that people send and receive: card sheets and deck lists.

pub mod sheet;
