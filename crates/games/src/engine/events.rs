//! What happened in a move, and who may know.

use serde::{Deserialize, Serialize};

use super::Seat;

/// Who is told of an event.
///
/// ```
/// use quarterdeck_games::engine::{Audience, Seat};
///
/// let spectator = None;
/// assert!(Audience::AllBut(Seat(0)).includes(spectator));
/// assert!(!Audience::Only(Seat(0)).includes(Some(Seat(1))));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Everyone,
    /// Every seat, but no spectator.
    Players,
    Spectators,
    Only(Seat),
    /// The other seats, and spectators.
    AllBut(Seat),
}

impl Audience {
    /// Whether a seat, or a spectator (`None`), is told.
    pub fn includes(self, viewer: Option<Seat>) -> bool {
        match self {
            Self::Everyone => true,
            Self::Players => viewer.is_some(),
            Self::Spectators => viewer.is_none(),
            Self::Only(seat) => viewer == Some(seat),
            Self::AllBut(seat) => viewer != Some(seat),
        }
    }
}

/// Where rules report events. They are built lazily, so that playouts pay nothing for them.
#[derive(Debug)]
pub(crate) struct Events<E>(Option<Vec<(Audience, E)>>);

impl<E> Events<E> {
    pub(crate) fn recorded() -> Self {
        Self(Some(Vec::new()))
    }

    pub(crate) fn ignored() -> Self {
        Self(None)
    }

    pub(crate) fn tell(&mut self, audience: Audience, event: impl FnOnce() -> E) {
        if let Some(events) = &mut self.0 {
            events.push((audience, event()));
        }
    }

    pub(crate) fn public(&mut self, event: impl FnOnce() -> E) {
        self.tell(Audience::Everyone, event);
    }

    /// Tells `seat` the whole of an event (`event(true)`) and everyone else its public part.
    pub(crate) fn secret(&mut self, seat: Seat, event: impl Fn(bool) -> E) {
        self.tell(Audience::Only(seat), || event(true));
        self.tell(Audience::AllBut(seat), || event(false));
    }

    pub(crate) fn into_vec(self) -> Vec<(Audience, E)> {
        self.0.unwrap_or_default()
    }
}

/// What the log calls each seat.
#[derive(Debug, Clone, Default)]
pub struct SeatNames(pub Vec<String>);

impl SeatNames {
    pub fn of(&self, seat: Seat) -> String {
        self.0.get(seat.index()).cloned().unwrap_or_else(|| format!("Seat {seat}"))
    }
}
