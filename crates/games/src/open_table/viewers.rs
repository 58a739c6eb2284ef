//! Who sees a card.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::{Deserialize, Serialize};

use crate::engine::{Seat, Seats};

/// A set of seats, with one more bit for the spectators.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Viewers(u8);

impl Viewers {
    pub(super) const NOBODY: Self = Self(0);
    /// Seven bits, since MessagePack stores those in one byte.
    pub(super) const EVERYONE: Self = Self(0x7f);
    const SPECTATORS: Self = Self(0x40);

    pub(super) fn only(seat: Seat) -> Self {
        Self(1 << seat.0)
    }

    /// The seat that a place belongs to, or nobody if it is shared.
    pub(super) fn owner(seat: Option<Seat>) -> Self {
        seat.map_or(Self::NOBODY, Self::only)
    }

    /// Whether a seat, or a spectator (`None`), is among them.
    pub(super) fn includes(self, viewer: Option<Seat>) -> bool {
        !(self & viewer.map_or(Self::SPECTATORS, Self::only)).is_empty()
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::NOBODY
    }

    /// Those of a table's seats that are among them.
    pub(super) fn seats(self, count: usize) -> Seats {
        Seat::all(count).filter(|seat| self.includes(Some(*seat))).collect()
    }
}

impl BitOr for Viewers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Viewers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Viewers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Viewers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
