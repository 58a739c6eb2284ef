//! Air, Land & Sea.

pub(super) const REFEREE: Option<&dyn crate::engine::Referee> = None;
