//! The space fleet battle.

pub(super) const REFEREE: Option<&dyn crate::engine::Referee> = None;
