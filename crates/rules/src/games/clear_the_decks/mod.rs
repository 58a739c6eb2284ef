//! Clear the Decks!.

pub(super) const REFEREE: Option<&dyn crate::engine::Referee> = None;
